//! The flags that say how to read recordings.

use clap::{Args, ValueEnum};
use walkon::{DecimalMark, ReadOptions};

/// What the columns are. Names match in any letter case, and `*` stands for any text.
#[derive(Args)]
#[command(next_help_heading = "Columns (lists, in any letter case; * stands for any text)")]
pub(crate) struct Roles {
    /// The actions [default: columns named action, action_*, discrete_N or continuous_N]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    action: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns that are senses although they look like bookkeeping
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    sense: Vec<String>,
    /// Senses or actions whose numbers are only labels
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    category: Vec<String>,
    /// Actions that are analogue although they took few values
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    analogue: Vec<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Format {
    /// The names of the columns of a file that has no header
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Frames a second, for a file without times
    #[arg(long, value_name = "N")]
    fps: Option<f32>,
    /// The decimal mark, where 1,234 is ambiguous
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    /// The text's encoding, such as windows-1252, where it is not Unicode
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

/// People put a space after a comma.
pub(crate) fn trimmed(names: Vec<String>) -> Vec<String> {
    names.iter().map(|name| name.trim().to_owned()).collect()
}

impl Roles {
    pub(crate) fn options(self) -> ReadOptions {
        let mut options = self.format.options();
        options.actions = trimmed(self.action);
        options.ignore = trimmed(self.ignore);
        options.senses = trimmed(self.sense);
        options.categories = trimmed(self.category);
        options.analogue = trimmed(self.analogue);
        options
    }
}

impl Format {
    pub(crate) fn options(self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.columns = trimmed(self.columns);
        options.fps = self.fps;
        options.decimal = self.decimal.map(|mark| match mark {
            Mark::Point => DecimalMark::Point,
            Mark::Comma => DecimalMark::Comma,
        });
        options.encoding = self.encoding;
        options.sheet = self.sheet;
        options
    }
}

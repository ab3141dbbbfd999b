//! Rewriting recordings as one clean CSV file.

use std::fmt::Write;
use std::path::Path;

use super::log::{self, Log};
use super::roles::{Bookkeeping, Role};
use super::table::{Cell, Column};
use super::{ReadOptions, pool};
use crate::names::{NameIndex, listed, loose, quoted};
use crate::{Result, csv_text, files, refuse};

/// Which frames [`convert`] keeps. Episodes go by [`Episode::name`](crate::Episode::name).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The episodes to keep; all if this is empty.
    pub keep: Vec<String>,
    /// Episodes to drop.
    pub drop: Vec<String>,
    /// Frames to cut from the start of each episode.
    pub trim_start: usize,
    /// Frames to cut from the end of each episode.
    pub trim_end: usize,
}

/// What [`convert`] wrote.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// How many frames.
    pub rows: usize,
    /// How many episodes.
    pub episodes: usize,
    /// What the reader skipped, repaired or assumed.
    pub notes: Vec<String>,
}

/// Pools recordings into a CSV file in UTF-8, with commas, decimal points and an `episode` column.
///
/// Every column that is not ignored is kept, with all of its digits. Text that a spreadsheet would
/// run as a formula gets an apostrophe in front, which walkon removes when it reads the file.
pub fn convert(
    inputs: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    read: &ReadOptions,
    options: &ConvertOptions,
) -> Result<Converted> {
    files::check_apart(inputs, output.as_ref())?;
    let logs = log::read_all(inputs, read)?;
    let recording = pool::recording(&logs, read)?;
    let all: Vec<_> = log::named_episodes(&logs).collect();
    if let Some(unknown) =
        options.keep.iter().chain(&options.drop).find(|name| !all.iter().any(|episode| episode.2 == **name))
    {
        refuse!(
            "there is no episode {}; the episodes are {}",
            quoted(unknown),
            listed(all.iter().map(|episode| &episode.2))
        );
    }
    let wanted =
        |name: &String| (options.keep.is_empty() || options.keep.contains(name)) && !options.drop.contains(name);
    let trimmed = all.iter().filter(|episode| wanted(&episode.2)).filter_map(|(log, episode, name)| {
        let rows = episode.rows.get(options.trim_start..episode.rows.len().checked_sub(options.trim_end)?)?;
        (!rows.is_empty()).then_some((*log, rows, name))
    });
    let episodes: Vec<_> = trimmed.collect();
    if episodes.is_empty() {
        refuse!("no frame is left after dropping and trimming");
    }
    let (names, sources) = columns(&logs);
    files::write_atomically(output.as_ref(), |out| {
        // Only the comment keeps a game's own actions and the order of its categories.
        if logs[0].table.from_recorder {
            out.write_all(csv_text::declaration(recording.schema()).as_bytes())?;
        }
        out.write_all(csv_text::header(std::iter::once("episode").chain(names.iter().map(String::as_str))).as_bytes())?;
        let mut line = String::new();
        for &(log, rows, name) in &episodes {
            for &row in rows {
                line.clear();
                csv_text::push_text(&mut line, name);
                sources[log].iter().for_each(|column| push_cell(&mut line, *column, row as usize));
                line.push('\n');
                out.write_all(line.as_bytes())?;
            }
        }
        Ok(())
    })?;
    let rows = episodes.iter().map(|episode| episode.1.len()).sum();
    Ok(Converted { rows, episodes: episodes.len(), notes: log::notes(&logs) })
}

/// The names of the columns after `episode`, and where each log has them.
fn columns(logs: &[Log]) -> (Vec<String>, Vec<Vec<Option<&Column>>>) {
    let mut names = Vec::<String>::new();
    let mut sources = Vec::new();
    for log in logs {
        let (known, mut source) = (NameIndex::new(&names), Vec::new());
        let renumbered = log.episodes.iter().any(|episode| episode.name.is_none());
        for (column, role) in log.table.columns.iter().zip(&log.roles) {
            let name = match loose(&column.name).as_str() {
                _ if *role == Role::LeftOut(Bookkeeping::Ignored) => continue,
                "episode" if !renumbered => continue,
                "episode" => "source_episode",
                _ => &column.name,
            };
            let at = known.find(name).or_else(|| names.iter().position(|known| known == name)).unwrap_or(names.len());
            if at == names.len() {
                names.push(name.to_owned());
            }
            source.resize(names.len(), None);
            source[at] = Some(column);
        }
        sources.push(source);
    }
    sources.iter_mut().for_each(|source| source.resize(names.len(), None));
    (names, sources)
}

fn push_cell(line: &mut String, column: Option<&Column>, row: usize) {
    line.push(',');
    let _ = match column.map(|column| (column.get(row), column.single)) {
        Some((Cell::Number(value), _)) if value != 0.0 && !(1e-9..1e16).contains(&value.abs()) => {
            write!(line, "{value:e}")
        }
        Some((Cell::Number(value), true)) => write!(line, "{}", value as f32),
        Some((Cell::Number(value), false)) => write!(line, "{value}"),
        Some((Cell::Text(text), _)) => return csv_text::push_text(line, text),
        _ => Ok(()),
    };
}

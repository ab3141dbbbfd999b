//! Reading recordings as people have them.
//!
//! Each format's reader gives a [`table::Table`] of cells. A [`log::Log`] adds what each column is
//! for and where the episodes lie. Pooled logs become a [`Recording`] or one clean CSV file.

mod convert;
mod delimited;
mod episodes;
mod grid;
mod json;
mod kinds;
mod log;
mod number;
mod options;
mod parquet;
mod pool;
mod roles;
mod table;
mod text;
mod unity;
mod workbook;

use std::cell::Cell;
use std::path::Path;

pub use convert::{ConvertOptions, Converted, convert};
pub use options::{DecimalMark, ReadOptions};

use crate::{Error, Recording, Result, files, limits, refuse};
use table::Table;

impl Recording {
    /// Reads one file, or pools several that have the same senses and actions.
    ///
    /// Takes CSV and other delimited text, xlsx, Parquet, JSON, JSON Lines and Unity `.demo`.
    pub fn read(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        pool::recording(&log::read_all(paths, options)?, options)
    }
}

/// Reads a file in the format that its first bytes, or else its name, show.
fn read_table(path: &Path, options: &ReadOptions) -> Result<Table> {
    let bytes = files::read(path, limits::FILE_BYTES)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let table = match bytes.as_slice() {
        [] => refuse!("the file is empty"),
        [b'P', b'K', 3, 4, ..] => guarded("xlsx workbook", || workbook::read(&bytes, options))?,
        [b'P', b'A', b'R', b'1', ..] => guarded("Parquet file", || parquet::read(bytes))?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            refuse!("it is an old or encrypted workbook; save it as xlsx or CSV")
        }
        [0x1f, 0x8b, ..] => refuse!("it is compressed with gzip; unpack it first"),
        _ if extension == "demo" => unity::read(&bytes)?,
        _ if ["xlsx", "parquet"].contains(&extension.as_str()) => {
            refuse!("it is named .{extension}, but does not start as such a file does")
        }
        _ => {
            let (text, note) = text::decode(&bytes, options.encoding.as_deref())?;
            let text = text::without_code_fence(&text);
            let mut table = match json::looks_like(text, &extension) {
                true => json::read(text)?,
                false => delimited::read(text, options)?,
            };
            table.notes.extend(note);
            table
        }
    };
    if table.rows() == 0 {
        refuse!("it has no rows of data");
    }
    Ok(table)
}

thread_local! {
    static DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would be caught and reported as a damaged file.
pub fn is_decoding() -> bool {
    DECODING.get()
}

/// The crates that decode binary formats panic on some damaged files.
fn guarded(format: &str, read: impl FnOnce() -> Result<Table>) -> Result<Table> {
    DECODING.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
    DECODING.set(false);
    outcome.unwrap_or_else(|_| Err(damaged(format, "its contents contradict each other")))
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("it is not a whole {format}: {}", crate::names::tidy(&cause.to_string())))
}

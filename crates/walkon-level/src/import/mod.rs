//! Reading levels from the files of other programs.
//!
//! Flat formats give a [`plan::Plan`] or a [`grid::Grid`], and 3D formats give triangles.

mod blocking;
mod geojson;
mod geometry;
mod gltf;
mod grid;
mod image;
mod moving_ai;
mod obj;
mod plan;
mod tile_layer;
mod tiled;
mod wkt;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use walkon_data::{Error, Result, files, names, refuse};

use crate::{Level, LevelOptions};

const MOST_BYTES: usize = 256 << 20;
const FORMATS: &str = "use WKT, GeoJSON, Moving AI .map, Tiled .tmx, PNG, OBJ, glTF or GLB";

impl Level {
    /// Reads WKT, GeoJSON, a Moving AI map, a Tiled map, a PNG image, OBJ, glTF or GLB.
    pub fn load(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Self> {
        let path = path.as_ref();
        options.check()?;
        let bytes = read_file(path)?;
        let level = guarded(|| read(&bytes, path, options));
        level
            .unwrap_or_else(|| Err(damaged("level", "its contents contradict each other")))
            .map_err(|error| error.in_file(path))
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut limit = walkon_data::limits::FILE_BYTES;
    limit.most = MOST_BYTES;
    files::read(path, limit)
}

/// Reads a file in the format that its first bytes, or else its name, show.
fn read(bytes: &[u8], path: &Path, options: &LevelOptions) -> Result<Level> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => return image::read(bytes, options),
        [b'g', b'l', b'T', b'F', ..] => return geometry::level(gltf::read(bytes, path)?, options),
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => refuse!("it is compressed; unpack it first"),
        _ => {}
    }
    let text = decode(bytes)?;
    let start = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let start = start.chars().take(100).collect::<String>().to_lowercase();
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if start.is_empty() => refuse!("the file is empty"),
        "gltf" => geometry::level(gltf::read(text.as_bytes(), path)?, options),
        "obj" => geometry::level(obj::read(&text)?, options),
        "tmj" => refuse!("it is a Tiled map in JSON; save it from Tiled as .tmx"),
        "geojson" | "json" => geojson::read(&text)?.into_gis_level(options),
        _ if start.starts_with('{') => geojson::read(&text)?.into_gis_level(options),
        _ if start.starts_with('<') => tiled::read(&text, options),
        "map" => moving_ai::read(&text, options),
        "wkt" => wkt::read(&text)?.into_gis_level(options),
        _ if start.starts_with("type") => moving_ai::read(&text, options),
        _ if start.contains("polygon") || start.contains("geometrycollection") => {
            wkt::read(&text)?.into_gis_level(options)
        }
        _ => refuse!("it is in no format that walkon reads as a level; {FORMATS}"),
    }
}

/// The text with `\n` ending every line, and with blank lines for the fence that text copied from a README has.
fn decode(bytes: &[u8]) -> Result<String> {
    let fallback = if std::str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let text: Cow<str> = Encoding::for_bom(bytes).map_or(fallback, |found| found.0).decode(bytes).0;
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\0') {
        refuse!("it is binary data in a format that walkon does not read; {FORMATS}");
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    Ok(text.lines().flat_map(|line| [if line.starts_with("```") { "" } else { line }, "\n"]).collect())
}

thread_local! {
    static DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would be caught and reported as a fault in a level.
pub fn is_decoding() -> bool {
    DECODING.get()
}

/// Gives `None` if `work` panics, as the crates that decode files and make meshes do on some damaged input.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    DECODING.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    DECODING.set(false);
    outcome.ok()
}

fn damaged(format: &str, cause: impl Display) -> Error {
    let cause = names::tidy(&cause.to_string().chars().take(300).collect::<String>());
    Error::invalid(format!("it is not a whole {format}: {}; mend it, or export it again", cause.trim_end_matches('.')))
}

/// Where in a file something is, for messages.
#[derive(Clone, Copy)]
enum Place {
    Line(usize),
    Feature(usize),
}

impl Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Line(line) => write!(out, "line {line}"),
            Self::Feature(number) => write!(out, "feature {number}"),
        }
    }
}

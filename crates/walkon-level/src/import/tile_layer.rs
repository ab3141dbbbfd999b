//! The encodings of a Tiled layer's tiles.

use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::Node;
use walkon_data::{Error, Result, names};

/// The four bits above these flip and turn a tile.
const TILE_BITS: u32 = u32::MAX >> 4;

/// The number of the tile in each of the `cells` in `contents`, or 0 for none. `data` names the encoding.
pub(super) fn tiles(data: Node, contents: Node, cells: usize) -> Result<Vec<u32>> {
    let text: String = contents.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
    let tile_number = |number: &str| match number.trim().parse::<u32>() {
        Ok(tile) => Ok(tile & TILE_BITS),
        Err(_) => Err(damaged(format!("{} is not a tile's number", names::quoted(number.trim())))),
    };
    let tiles: Vec<u32> = match data.attribute("encoding") {
        None => {
            let tiles = contents.children().filter(|child| child.has_tag_name("tile"));
            tiles.map(|tile| tile_number(tile.attribute("gid").unwrap_or("0"))).collect::<Result<_>>()?
        }
        Some("csv") => text.trim().split_terminator(',').map(tile_number).collect::<Result<_>>()?,
        Some("base64") => {
            let bytes = unpack(&text, data.attribute("compression"), 4 * cells)?;
            bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile) & TILE_BITS).collect()
        }
        Some(other) => return Err(damaged(format!("{} is not an encoding", names::quoted(other)))),
    };
    if tiles.len() != cells {
        return Err(damaged(format!("its size is {cells} tiles, and it holds another number")));
    }
    Ok(tiles)
}

/// Stops one tile past `size`, however much the data would unpack to.
fn unpack(text: &str, compression: Option<&str>, size: usize) -> Result<Vec<u8>> {
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(damaged)?;
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression.unwrap_or_default() {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed).map_err(damaged)?),
        other => return Err(damaged(format!("{} is not a compression", names::quoted(other)))),
    };
    let mut bytes = Vec::new();
    reader.take(size as u64 + 4).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

fn damaged(cause: impl Display) -> Error {
    super::damaged("tile layer", cause)
}

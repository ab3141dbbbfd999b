//! The layers and tiles of a Tiled map that the user says are walls.

use std::ops::RangeInclusive;

use roxmltree::{Node, NodeId};
use walkon_data::{Result, names, refuse};

const EVERY_TILE: RangeInclusive<u32> = 1..=u32::MAX;

/// Layers and groups, each with the numbers of its tiles that block.
pub(super) struct Blocking(Vec<(NodeId, RangeInclusive<u32>)>);

impl Blocking {
    /// Each of `wanted` is a layer's name, which a colon and a list such as `1-8,12` may follow.
    pub(super) fn find(map: Node, wanted: &[String]) -> Result<Self> {
        let is_layer = |node: &Node| ["layer", "objectgroup", "group"].contains(&node.tag_name().name());
        let layers = map.descendants().filter(|node| is_layer(node) && is_on_the_map(*node));
        let layers: Vec<_> = layers.map(|layer| (layer.id(), layer.attribute("name").unwrap_or_default())).collect();
        let choices = names::listed(layers.iter().map(|(_, name)| name));
        let called = |wanted: &str| -> Vec<NodeId> {
            layers.iter().filter(|(_, name)| names::folded(name) == names::folded(wanted)).map(|&(id, _)| id).collect()
        };
        if wanted.is_empty() {
            refuse!(
                "a Tiled map does not say what blocks the way; set `blocking` to one or more of its layers: {choices}"
            );
        }
        let mut blocking = Vec::new();
        for wanted in wanted {
            let (name, tiles) = match wanted.rsplit_once(':').filter(|_| called(wanted).is_empty()) {
                Some((name, list)) => (name, list.split(',').map(tile_numbers).collect::<Result<_>>()?),
                None => (wanted.as_str(), vec![EVERY_TILE]),
            };
            if called(name).is_empty() {
                refuse!("it has no layer called {}; its layers are {choices}", names::quoted(name));
            }
            for layer in called(name) {
                blocking.extend(tiles.iter().map(|numbers| (layer, numbers.clone())));
            }
        }
        Ok(Self(blocking))
    }

    /// The numbers of the tiles that block in the layer that holds `node`.
    pub(super) fn tiles_in(&self, node: Node) -> Vec<RangeInclusive<u32>> {
        let above = self.0.iter().filter(|(layer, _)| node.ancestors().any(|above| above.id() == *layer));
        above.map(|(_, numbers)| numbers.clone()).collect()
    }

    /// Whether `node` is in a layer that blocks as a whole.
    pub(super) fn covers(&self, node: Node) -> bool {
        self.tiles_in(node).contains(&EVERY_TILE)
    }
}

/// Tilesets and images hold objects and data too.
pub(super) fn is_on_the_map(node: Node) -> bool {
    node.is_element() && !node.ancestors().any(|above| above.has_tag_name("tileset") || above.has_tag_name("image"))
}

fn tile_numbers(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => refuse!("{} in `blocking` names no tiles; write them as in `Ground:1-8,12`", names::quoted(text)),
    }
}

//! Tiled's maps. The tiled crate is not used: it needs the tilesets, and unpacks layers without a limit.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::DVec2;
use roxmltree::{Document, Node, ParsingOptions};
use walkon_data::{Error, Result, limits, names, refuse};

use super::blocking::{Blocking, is_on_the_map};
use super::grid::{self, Grid};
use super::plan::{Figure, Plan, Role};
use super::{Place, damaged, tile_layer};
use crate::area::Area;
use crate::{Level, LevelOptions};

/// The sides of the polygon that stands for an ellipse.
const ELLIPSE_SIDES: u8 = 24;

pub(super) fn read(text: &str, options: &LevelOptions) -> Result<Level> {
    // Early versions of Tiled name a document type.
    let parsing = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let blank_lines = text.len() - text.trim_start().len();
    let document =
        Document::parse_with_options(&text[blank_lines..], parsing).map_err(|cause| damaged("Tiled map", cause))?;
    let line_starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let place = |node: Node| Place::Line(1 + line_starts.partition_point(|&at| at < blank_lines + node.range().start));
    let map = document.root_element();
    for node in map.descendants() {
        limits::NESTING.check(node.ancestors().count()).map_err(|error| error.at(place(node)))?;
    }
    let tile = tile_size(map).map_err(|error| error.at(place(map)))?;
    let blocking = Blocking::find(map, &options.blocking)?;

    let (mut tiles, mut plan) = (Tiles::default(), Plan::default());
    for node in map.descendants().filter(|node| is_on_the_map(*node)) {
        let added = match node.tag_name().name() {
            "data" => offset(node).and_then(|offset| tiles.add(node, offset / tile, &blocking.tiles_in(node))),
            "object" => add_object(node, blocking.covers(node), place(node), &mut plan),
            _ => Ok(()),
        };
        added.map_err(|error| error.at(place(node)))?;
    }
    if map.attribute("infinite") != Some("1") {
        tiles.painted = Grid::default();
        tiles.painted.add_rectangle(DVec2::ZERO, pair(map, "width", "height")?)?;
    }
    let in_metres = |cell| options.place(cell);
    let floor = Area::union_less([&tiles.painted.area(in_metres)?], [&tiles.blocked.area(in_metres)?]);
    if floor.is_empty() {
        refuse!(
            "blocking tiles cover the whole map; name another layer, or only some of its tiles, as in `Ground:1-8,12`"
        );
    }
    plan.into_level(floor, |pixel| in_metres(pixel / tile), options)
}

#[derive(Default)]
struct Tiles {
    painted: Grid,
    blocked: Grid,
    cells: usize,
}

impl Tiles {
    /// Adds a layer's `data`. Its `walls` are these numbers of tiles, and are moved by `offset` tiles.
    fn add(&mut self, data: Node, offset: DVec2, walls: &[RangeInclusive<u32>]) -> Result<()> {
        let layer = data.parent().unwrap_or(data);
        let is_infinite = data.document().root_element().attribute("infinite") == Some("1");
        let blocks = match is_infinite {
            true => data.children().filter(|child| child.has_tag_name("chunk")).map(|chunk| (chunk, chunk)).collect(),
            false if !walls.is_empty() => vec![(layer, data)],
            false => Vec::new(),
        };
        for (frame, contents) in blocks {
            let (width, height): (usize, usize) = (number(frame, "width")?, number(frame, "height")?);
            self.cells = self.cells.saturating_add(width.saturating_mul(height));
            grid::check_size(self.cells, 1)?;
            let first = pair(frame, "x", "y")?;
            let tiles = tile_layer::tiles(data, contents, width * height)?;
            for (row, cells) in tiles.chunks(width.max(1)).enumerate() {
                let first = first + DVec2::Y * row as f64;
                let is_wall = |tile: &u32| walls.iter().any(|numbers| numbers.contains(tile));
                self.blocked.add_row(first + offset, cells.iter().map(is_wall))?;
                self.painted.add_row(first, cells.iter().map(|&tile| tile != 0))?;
            }
        }
        Ok(())
    }
}

fn tile_size(map: Node) -> Result<DVec2> {
    if !map.has_tag_name("map") {
        refuse!("it is XML, but not a Tiled map; give the .tmx file");
    }
    if let Some(other) = map.attribute("orientation").filter(|&orientation| orientation != "orthogonal") {
        refuse!("the map's orientation is {}, and walkon reads only orthogonal maps", names::quoted(other));
    }
    let tile = pair(map, "tilewidth", "tileheight")?;
    if !tile.cmpgt(DVec2::ZERO).all() {
        refuse!("the map's tiles have no size; give `tilewidth` and `tileheight`");
    }
    Ok(tile)
}

/// How far the layer and groups that hold `node` move it, in pixels.
fn offset(node: Node) -> Result<DVec2> {
    node.ancestors().map(|layer| pair(layer, "offsetx", "offsety")).sum()
}

fn add_object(object: Node, blocks: bool, place: Place, plan: &mut Plan) -> Result<()> {
    let given = |text: &&str| !text.trim().is_empty();
    let properties = object.children().filter(|child| child.has_tag_name("properties"));
    let surface = properties.flat_map(|all| all.children()).find(|each| each.attribute("name") == Some("surface"));
    let roles = [
        blocks.then_some(Role::Wall),
        object.attribute("name").filter(given).map(|name| Role::Region(name.to_owned())),
        surface.and_then(|found| found.attribute("value")).filter(given).map(|name| Role::Surface(name.to_owned())),
    ];
    for role in roles.into_iter().flatten() {
        plan.items.push((place, role, figure(object)?));
    }
    Ok(())
}

/// An object's figure, in the map's pixels.
fn figure(object: Node) -> Result<Figure> {
    if object.has_attribute("template") {
        refuse!("the object's shape is in a template; export the map with Tiled's option to detach templates");
    }
    let (origin, size) = (pair(object, "x", "y")? + offset(object)?, pair(object, "width", "height")?);
    let (sin, cos) = libm::sincos(number::<f64>(object, "rotation")?.to_radians());
    let placed = |corners: Vec<DVec2>| corners.into_iter().map(|at| origin + DVec2::new(cos, sin).rotate(at)).collect();
    let child = |name: &str| object.children().find(|child| child.has_tag_name(name));
    Ok(if let Some(polygon) = child("polygon") {
        Figure::Polygon(vec![placed(points(polygon)?)])
    } else if let Some(line) = child("polyline") {
        Figure::Line(placed(points(line)?))
    } else if size.x == 0.0 || size.y == 0.0 {
        Figure::Line(placed(vec![DVec2::ZERO, size]))
    } else if child("ellipse").is_some() {
        let turns = (0..ELLIPSE_SIDES).map(|side| libm::sincos(TAU * f64::from(side) / f64::from(ELLIPSE_SIDES)));
        Figure::Polygon(vec![placed(turns.map(|(sin, cos)| (DVec2::new(cos, sin) + 1.0) * size / 2.0).collect())])
    } else {
        // A tile placed as an object stands on its origin, and other rectangles hang from it.
        let far = if object.has_attribute("gid") { size.with_y(-size.y) } else { size };
        Figure::Polygon(vec![placed(vec![DVec2::ZERO, far.with_y(0.0), far, far.with_x(0.0)])])
    })
}

fn points(figure: Node) -> Result<Vec<DVec2>> {
    let point = |text: &str| {
        let point = text.split_once(',').and_then(|(x, y)| Some(DVec2::new(x.parse().ok()?, y.parse().ok()?)));
        point.ok_or_else(|| Error::invalid(format!("{} is not a point; write it as x,y", names::quoted(text))))
    };
    figure.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn pair(node: Node, x: &str, y: &str) -> Result<DVec2> {
    Ok(DVec2::new(number(node, x)?, number(node, y)?))
}

/// Tiled leaves out an attribute that is 0.
fn number<T: FromStr>(node: Node, name: &str) -> Result<T> {
    let text = node.attribute(name).unwrap_or("0");
    text.trim().parse().map_err(|_| damaged("Tiled map", format!("`{name}` is {}", names::quoted(text))))
}

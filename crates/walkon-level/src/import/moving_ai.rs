//! The grid maps of the Moving AI benchmarks.

use glam::DVec2;
use walkon_data::{Error, Result, names, refuse};

use super::Place;
use super::grid::{self, Grid};
use crate::{Level, LevelOptions};

const FREE: &str = ".GS";
const BLOCKED: &str = "@OTW";

pub(super) fn read(text: &str, options: &LevelOptions) -> Result<Level> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let [width, height] = header(&mut lines)?;
    grid::check_size(width, height)?;
    let (mut free, mut rows) = (Grid::default(), 0);
    for (line, cells) in lines {
        check_row(cells, width).map_err(|error| error.at(Place::Line(line)))?;
        free.add_row(DVec2::Y * rows as f64, cells.chars().map(|cell| FREE.contains(cell)))?;
        rows += 1;
    }
    if rows != height {
        refuse!("it has {}, and its header says `height {height}`; make them agree", names::counted(rows, "row"));
    }
    Level::flat(free.area(|cell| options.place(cell))?, options)
}

fn header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<[usize; 2]> {
    let (mut width, mut height) = (None, None);
    for (line, text) in lines {
        let size = |value: &str| {
            let fault = format!("{} is not a number of cells; give a whole number", names::quoted(value));
            value.parse().map_err(|_| Error::invalid(fault).at(Place::Line(line)))
        };
        match (text.to_lowercase().split_whitespace().collect::<Vec<_>>().as_slice(), width, height) {
            (["width", value], ..) => width = Some(size(value)?),
            (["height", value], ..) => height = Some(size(value)?),
            (["map"], Some(width), Some(height)) => return Ok([width, height]),
            _ => {}
        }
    }
    refuse!("it is not a Moving AI map, which starts with the lines `type octile`, `height N`, `width N` and `map`")
}

fn check_row(cells: &str, width: usize) -> Result<()> {
    if let Some(cell) = cells.chars().find(|&cell| !FREE.contains(cell) && !BLOCKED.contains(cell)) {
        refuse!(
            "{cell:?} is no kind of cell; use one of {FREE} for a free one, and one of {BLOCKED} for a blocked one"
        );
    }
    if cells.len() != width {
        refuse!(
            "the row has {}, and the header says `width {width}`; make them agree",
            names::counted(cells.len(), "cell")
        );
    }
    Ok(())
}

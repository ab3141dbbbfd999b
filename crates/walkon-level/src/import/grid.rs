//! Maps of square cells.

use glam::DVec2;
use walkon_data::Result;

use crate::area::Area;
use crate::limits;

/// Refuses a map of too many cells, before any is stored.
pub(super) fn check_size(columns: usize, rows: usize) -> Result<()> {
    limits::check(columns.saturating_mul(rows), 64 << 20, "cells or pixels", "scale the map down, or crop it")
}

/// Marked cells, as rectangles along the rows.
#[derive(Default)]
pub(super) struct Grid {
    rectangles: Vec<[DVec2; 2]>,
}

impl Grid {
    /// Adds the row that starts at the cell `first`, with whether each cell is marked.
    pub(super) fn add_row(&mut self, first: DVec2, marks: impl Iterator<Item = bool>) -> Result<()> {
        let mut start = None;
        for (column, marked) in marks.chain([false]).enumerate() {
            let cell = first + DVec2::X * column as f64;
            if marked {
                start.get_or_insert(cell);
            } else if let Some(start) = start.take() {
                self.add_rectangle(start, cell + DVec2::Y)?;
            }
        }
        Ok(())
    }

    pub(super) fn add_rectangle(&mut self, low: DVec2, high: DVec2) -> Result<()> {
        self.rectangles.push([low, high]);
        limits::check(self.rectangles.len(), 1_000_000, "runs of like cells", "clean the map of speckles, or crop it")
    }

    /// The marked cells, moved to metres by `place`, which must not mirror them.
    pub(super) fn area(&self, place: impl Fn(DVec2) -> DVec2) -> Result<Area> {
        let ring = |&[low, high]: &[DVec2; 2]| [low, low.with_x(high.x), high, low.with_y(high.y)].map(&place).to_vec();
        Area::of_rings(&self.rectangles.iter().map(ring).collect::<Vec<_>>())
    }
}

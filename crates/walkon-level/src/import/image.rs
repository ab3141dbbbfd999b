//! Floor plans as PNG images, in which white is free.

use std::io::Cursor;

use glam::DVec2;
use png::{Decoder, Transformations};
use walkon_data::{Result, refuse};

use super::damaged;
use super::grid::{self, Grid};
use crate::area::{Area, Ring};
use crate::{Level, LevelOptions, plane};

/// The darkest free pixel. The grey of unexplored space in robots' maps, 205, is blocked.
const WHITE: u32 = 230;
/// Smoothing takes time in the square of this many corners.
const LONGEST_STRETCH: usize = 512;

pub(super) fn read(bytes: &[u8], options: &LevelOptions) -> Result<Level> {
    let broken = |cause| damaged("PNG image", cause);
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(broken)?;
    let (width, height) = reader.info().size();
    grid::check_size(width as usize, height as usize)?;
    if options.unit.is_none() {
        refuse!("an image does not say how large the place is; set `unit` to the metres for each pixel");
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(broken)?;
    let mut free = Grid::default();
    // The image is seen from above, so its bottom row is the first.
    for (row, pixels) in pixels[..frame.buffer_size()].chunks_exact(frame.line_size).rev().enumerate() {
        free.add_row(DVec2::Y * row as f64, pixels.chunks_exact(frame.color_type.samples()).map(is_white))?;
    }
    let floor = free.area(|pixel| options.place(pixel))?;
    if floor.is_empty() {
        refuse!("the image has no white; paint the floor white and the walls black");
    }
    let rings: Vec<Ring> = floor.rings().map(|ring| smoothed(ring, options.scale())).collect();
    Level::flat(Area::of_rings(&rings)?, options)
}

/// Whether the pixel is white when it lies on white paper.
fn is_white(pixel: &[u8]) -> bool {
    let (colour, opacity) =
        if pixel.len().is_multiple_of(2) { pixel.split_at(pixel.len() - 1) } else { (pixel, &[255][..]) };
    let darkness = 255 - colour.iter().map(|&channel| u32::from(channel)).sum::<u32>() / colour.len() as u32;
    darkness * u32::from(opacity[0]) <= (255 - WHITE) * 255
}

/// The ring with its stairs of pixels made straight. Only floor is cut away, so no wall opens.
fn smoothed(ring: &[DVec2], pixel: f64) -> Ring {
    let corner = |number: usize| ring[number % ring.len()];
    let can_skip = |from: usize, to: usize| {
        let ends = [corner(from), corner(to)];
        (from + 1..to).map(corner).all(|skipped| {
            // The allowance is for the grid that corners lie on.
            let into_floor = (ends[1] - ends[0]).normalize_or_zero().perp_dot(skipped - ends[0]) > 0.02 * pixel;
            !into_floor && plane::nearest_on_segment(ends, skipped).distance(skipped) < 1.4 * pixel
        })
    };
    // A stair has a riser of one pixel. Other corners are the plan's own.
    let is_stair =
        |at: usize| corner(at).distance(corner(at - 1)).min(corner(at).distance(corner(at + 1))) < 1.5 * pixel;
    let mut kept = Vec::new();
    let mut from = 0;
    while from < ring.len() {
        kept.push(ring[from]);
        let last = ring.len().min(from + LONGEST_STRETCH);
        let last = (from + 1..last).find(|&at| !is_stair(at)).unwrap_or(last);
        from = (from + 2..=last).rfind(|&to| can_skip(from, to)).unwrap_or(from + 1);
    }
    if kept.len() < 3 { ring.to_vec() } else { kept }
}

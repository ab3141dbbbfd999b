//! Parts of the ground, and their unions, differences and margins.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use walkon_data::{Result, refuse};

use crate::{limits, plane, triangulate};

/// Corners lie on a grid of this many steps a metre, where operations on areas are exact.
const STEPS: f64 = 10_000.0;
/// An edge shorter than this may owe its direction to the grid.
const CRUMB: f64 = 10.0 / STEPS;

/// The corners of a closed line, without a repeat of the first.
pub(crate) type Ring = Vec<DVec2>;

/// Rings that do not cross, each with the inside on its left.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Area {
    rings: Vec<Ring>,
}

impl Area {
    /// What a user's outline encloses, whichever way round it runs.
    pub(crate) fn inside(outline: &[DVec2]) -> Result<Self> {
        check(outline)?;
        let steps: Ring = outline.iter().map(|&corner| to_steps(corner)).collect();
        if let Some(corner) = triangulate::crossing(&steps) {
            let DVec2 { x, y } = corner / STEPS;
            refuse!("the outline crosses itself on an edge that ends at ({x}, {y}); give its corners in order");
        }
        let area = combine([outline], [], FillRule::EvenOdd);
        if area.is_empty() {
            refuse!("the outline encloses nothing; give three or more corners that are not in one line");
        }
        Ok(area)
    }

    /// The union of anticlockwise rings, less their clockwise holes.
    pub(crate) fn of_rings(rings: &[Ring]) -> Result<Self> {
        rings.iter().try_for_each(|ring| check(ring))?;
        Ok(combine(rings.iter().map(Vec::as_slice), [], FillRule::Positive))
    }

    /// The union of `parts`, less that of `cuts`.
    pub(crate) fn union_less<'a>(
        parts: impl IntoIterator<Item = &'a Self>,
        cuts: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        combine(parts.into_iter().flat_map(Self::rings), cuts.into_iter().flat_map(Self::rings), FillRule::Positive)
    }

    /// This area with every corner moved by `place`, which must not mirror it.
    pub(crate) fn placed(&self, place: impl Fn(DVec2) -> DVec2) -> Result<Self> {
        let rings: Vec<Ring> = self.rings().map(|ring| ring.iter().copied().map(&place).collect()).collect();
        Self::of_rings(&rings)
    }

    /// What this area surrounds, and does not cover.
    pub(crate) fn holes(&self) -> Self {
        combine(self.rings().filter(|ring| plane::signed_area(ring) > 0.0), self.rings(), FillRule::Positive)
    }

    /// The part that is at least `margin` from every edge.
    pub(crate) fn shrunk(&self, margin: f64) -> Self {
        let mut lengths: Vec<f64> = self.edges().map(|[from, to]| from.distance(to)).collect();
        lengths.sort_by(f64::total_cmp);
        // A margin far wider than the edges are long would make each cross thousands of others, so it grows in stages.
        let mut stage = lengths.get(lengths.len() / 2).map_or(margin, |median| (4.0 * median).max(0.05));
        let (mut area, mut left) = (self.clone(), margin);
        while left > 0.0 {
            let by = if left < 1.5 * stage { left } else { stage };
            let rings: Vec<Ring> = area.rings().map(|ring| offset(ring, by)).collect();
            area = combine(rings.iter().map(Vec::as_slice), [], FillRule::Positive);
            (left, stage) = (left - by, 2.0 * stage);
        }
        let rings: Vec<Ring> = area.rings().map(without_notches).collect();
        combine(rings.iter().map(Vec::as_slice), [], FillRule::Positive)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rings.is_empty()
    }

    pub(crate) fn rings(&self) -> impl Iterator<Item = &[DVec2]> {
        self.rings.iter().map(Vec::as_slice)
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings().flat_map(plane::edges)
    }

    /// Counts the edge as inside, with room for the grid and for rounding to `f32`.
    pub(crate) fn contains(&self, point: DVec2) -> bool {
        if !point.is_finite() {
            return false;
        }
        let room = 1.0 / STEPS + point.abs().max_element() * f64::from(f32::EPSILON);
        let mut inside = false;
        for [from, to] in self.edges() {
            if point.y < from.y.min(to.y) - room || point.y > from.y.max(to.y) + room {
                continue;
            }
            if plane::nearest_on_segment([from, to], point).distance_squared(point) <= room * room {
                return true;
            }
            let spans = (from.y > point.y) != (to.y > point.y);
            inside ^= spans && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y);
        }
        inside
    }

    /// A constrained Delaunay triangulation, anticlockwise. Triangles that share a corner share its bits.
    pub(crate) fn triangles(&self) -> Vec<[DVec2; 3]> {
        let triangles = triangulate::inside(self.edges().map(|edge| edge.map(to_steps)));
        triangles.into_iter().map(|corners| corners.map(|corner| corner / STEPS)).collect()
    }
}

fn check(ring: &[DVec2]) -> Result<()> {
    limits::check_corners(ring.len())?;
    ring.iter().flat_map(DVec2::to_array).try_for_each(limits::check_coordinate)
}

/// Adding zero turns -0 into 0, so that equal corners have equal bits.
fn to_steps(point: DVec2) -> DVec2 {
    (point * STEPS).round() + 0.0
}

fn combine<'a>(
    parts: impl IntoIterator<Item = &'a [DVec2]>,
    cuts: impl IntoIterator<Item = &'a [DVec2]>,
    fill: FillRule,
) -> Area {
    let on_grid = |&corner: &DVec2| {
        let steps = to_steps(corner);
        IntPoint::new(steps.x as i32, steps.y as i32)
    };
    let mut overlay = Overlay::new(0);
    parts.into_iter().for_each(|ring| overlay.add_path_iter(ring.iter().map(on_grid), ShapeType::Subject));
    cuts.into_iter().for_each(|ring| overlay.add_path_iter(ring.iter().map(on_grid), ShapeType::Clip));
    let rings = overlay.overlay(OverlayRule::Difference, fill).into_iter().flatten();
    let in_metres = |corner: IntPoint| DVec2::new(corner.x.into(), corner.y.into()) / STEPS;
    Area { rings: rings.map(|ring| ring.into_iter().map(in_metres).collect()).collect() }
}

/// The ring moved to its left. It may cross itself; what it winds round positively is clear of the ring.
///
/// i_overlay's own offset uses the platform's trigonometry, and cuts inside the circle at a corner.
fn offset(ring: &[DVec2], margin: f64) -> Ring {
    // A small arc is not worth many corners.
    let widest_turn = if margin < 0.02 { FRAC_PI_2 } else { FRAC_PI_4 };
    let mut moved = Vec::new();
    for ([before, corner], [_, after]) in plane::edges(ring).zip(plane::edges(ring).chain(plane::edges(ring)).skip(1)) {
        let (first, last) = ((corner - before).normalize().perp(), (after - corner).normalize().perp());
        let turn = libm::atan2(first.perp_dot(last), first.dot(last));
        // At an inner corner the moved edges overlap. A detour by the corner cancels that even where edges are short,
        // but one thinner than the grid could turn inside out and leave a slit.
        if turn > FRAC_PI_4 || turn * margin > CRUMB {
            moved.extend([corner + first * margin, corner, corner + last * margin]);
            continue;
        }
        let pieces = (-turn / widest_turn - 0.01).ceil().max(1.0);
        let reach = margin / libm::cos(turn / pieces / 2.0);
        for piece in 0..pieces as u32 {
            let (sin, cos) = libm::sincos(turn * (f64::from(piece) + 0.5) / pieces);
            moved.push(corner + DVec2::new(cos, sin).rotate(first) * reach);
        }
    }
    moved
}

/// The ring without the tiny steps that the grid leaves in a wall, on which a sliding body would catch.
fn without_notches(ring: &[DVec2]) -> Ring {
    let mut kept = Ring::new();
    for [corner, after] in plane::edges(ring) {
        let before = kept.last().copied().unwrap_or(ring[ring.len() - 1]);
        let is_tiny = corner.distance(before).min(corner.distance(after)) < CRUMB;
        if !is_tiny || plane::nearest_on_segment([before, after], corner).distance(corner) > 3.0 / STEPS {
            kept.push(corner);
        }
    }
    kept
}

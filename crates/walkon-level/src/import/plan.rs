//! Figures in a file's own units, each with a role, and the flat level that they make.

use glam::DVec2;
use walkon_data::{Result, names, refuse};

use super::Place;
use crate::area::{Area, Ring};
use crate::{Level, LevelOptions, Shape, limits, plane};

/// Lines and points are given this width, in metres.
const LINE_WIDTH: f64 = 0.1;
/// A level narrower than this many units is taken to be in degrees.
const MOST_DEGREES: f64 = 0.5;

#[derive(Clone)]
pub(super) enum Figure {
    /// The outline, and then the holes.
    Polygon(Vec<Ring>),
    /// With one corner, it is a point.
    Line(Vec<DVec2>),
}

#[derive(Clone, PartialEq)]
pub(super) enum Role {
    Floor,
    Wall,
    Region(String),
    Surface(String),
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) items: Vec<(Place, Role, Figure)>,
}

impl Plan {
    /// The level of a format that may hold longitudes and latitudes.
    pub(super) fn into_gis_level(self, options: &LevelOptions) -> Result<Level> {
        let corners = || self.items.iter().flat_map(|(_, _, figure)| figure.corners());
        let (low, high) =
            (corners().fold(DVec2::INFINITY, DVec2::min), corners().fold(DVec2::NEG_INFINITY, DVec2::max));
        let on_the_globe = low.abs().max(high.abs()).cmple(DVec2::new(180.0, 90.0)).all();
        if options.unit.is_none() && on_the_globe && (high - low).max_element() < MOST_DEGREES {
            let scale = metres_per_degree((low.y + high.y) / 2.0);
            return self.into_level(Area::default(), |degrees| options.place((degrees - low) * scale), options);
        }
        self.into_level(Area::default(), |corner| options.place(corner), options)
    }

    /// The level of these figures, moved to metres by `place`, and of more `floor` that is in metres already.
    pub(super) fn into_level(
        self,
        floor: Area,
        place: impl Fn(DVec2) -> DVec2,
        options: &LevelOptions,
    ) -> Result<Level> {
        limits::check_corners(self.items.iter().map(|(_, _, figure)| figure.corners().count()).sum())?;
        let named = self.items.iter().filter(|(_, role, _)| matches!(role, Role::Region(_) | Role::Surface(_)));
        limits::check(named.count(), 10_000, "named shapes", "name only those that are needed")?;
        let mut areas = Vec::new();
        for (at, role, figure) in self.items {
            areas.push((role, figure.area(&place).map_err(|error| error.at(at))?));
        }
        let with = |wanted: Role| areas.iter().filter(move |(role, _)| *role == wanted).map(|(_, area)| area);
        let mut level = Level::flat(Area::union_less(with(Role::Floor).chain([&floor]), with(Role::Wall)), options)?;
        for (role, area) in areas {
            match role {
                Role::Region(name) => level.add_region(&names::tidy(&name), Shape(area)),
                Role::Surface(name) => level.add_surface(&names::tidy(&name), Shape(area)),
                Role::Floor | Role::Wall => {}
            }
        }
        Ok(level)
    }
}

impl Figure {
    fn corners(&self) -> impl Iterator<Item = DVec2> {
        match self {
            Self::Polygon(rings) => rings.as_slice(),
            Self::Line(corners) => std::slice::from_ref(corners),
        }
        .iter()
        .flatten()
        .copied()
    }

    fn area(&self, place: impl Fn(DVec2) -> DVec2) -> Result<Area> {
        let placed = |corners: &Ring| corners.iter().copied().map(&place).collect::<Ring>();
        let area = match self {
            Self::Polygon(rings) => {
                let areas = rings.iter().map(|ring| Area::inside(&placed(ring))).collect::<Result<Vec<_>>>()?;
                Area::union_less(areas.first(), areas.iter().skip(1))
            }
            Self::Line(corners) => {
                let corners = placed(corners);
                let segments = plane::edges(&corners).take(corners.len().saturating_sub(1).max(1));
                Area::of_rings(
                    &segments.map(|ends| plane::stroke(ends, LINE_WIDTH / 2.0).to_vec()).collect::<Vec<_>>(),
                )?
            }
        };
        if area.is_empty() {
            refuse!("the shape covers nothing; give its outer outline first, and then its holes");
        }
        Ok(area)
    }
}

/// East and north, on the WGS 84 ellipsoid.
fn metres_per_degree(latitude: f64) -> DVec2 {
    const EQUATOR_RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / squeeze) * (EQUATOR_RADIUS / squeeze.sqrt()).to_radians()
}

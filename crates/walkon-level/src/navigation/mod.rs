//! Where a body of one radius can go.

mod mesh;
mod search;
mod slide;

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use walkon_data::{Result, refuse};

use crate::area::Area;
use crate::bvh::{Bounds, Bvh};
use crate::level::widen;
use crate::{Point, plane};
use mesh::{Mesh, Spot};

/// A path's end is snapped onto the mesh from this far, plus the body's radius.
const SNAP: f64 = 1.0;

/// A navigation mesh for bodies of one radius, as the level was when it was made. Clones share it.
#[derive(Clone)]
pub struct Navigation(Arc<Shared>);

struct Shared {
    mesh: Mesh,
    tree: Bvh,
    radius: f64,
}

impl Navigation {
    /// `centres` is where a body's centre can be.
    pub(crate) fn flat(centres: &Area, radius: f64) -> Result<Self> {
        let triangles = centres.triangles();
        let names = triangles.iter().flatten().map(|corner| corner.to_array().map(f64::to_bits)).collect::<Vec<_>>();
        let mesh = Mesh::new(triangles, &names);
        if mesh.triangles() == 0 {
            refuse!("a body of radius {} m fits nowhere in the level; check the radius and `unit`", radius as f32);
        }
        let boxes = (0..mesh.triangles()).map(|triangle| Bounds::of(mesh.corners(triangle).map(|at| at.extend(0.0))));
        Ok(Self(Arc::new(Shared { tree: Bvh::new(boxes.enumerate()), mesh, radius })))
    }

    /// The corners of the shortest way after `from`, ending at `to`, or `None` if there is no way.
    ///
    /// An end that is off the mesh by up to the radius plus 1 m is snapped onto it. Its z picks the storey.
    pub fn path(&self, from: Point, to: Point) -> Option<Vec<Point>> {
        let within = self.0.radius + SNAP;
        let corners = search::shortest(&self.0.mesh, self.locate(from, within)?, self.locate(to, within)?)?;
        Some(corners.into_iter().map(|corner| self.on_floor(corner)).collect())
    }

    /// The mesh's nearest point, if it is no farther than `within`.
    pub fn nearest(&self, point: Point, within: f32) -> Option<Point> {
        self.locate(point, within.into()).map(|spot| self.on_floor(spot))
    }

    /// Moves a body's centre by `step`, sliding along the walls that it meets and following the floor's height.
    ///
    /// A start off the mesh is first brought to its nearest point. A step that is not finite is no step,
    /// and a start that is not finite is given back.
    pub fn slide(&self, from: Point, step: [f32; 2]) -> Point {
        let Some(start) = self.locate(from, f64::INFINITY) else { return from };
        let step = Some(plane::widen(step)).filter(|step| step.is_finite()).unwrap_or(DVec2::ZERO);
        self.on_floor(slide::slide(&self.0.mesh, start, step))
    }

    fn locate(&self, point: Point, within: f64) -> Option<Spot> {
        let point = Some(widen(point)).filter(|point| point.is_finite() && within >= 0.0)?;
        let point = point.with_z(0.0);
        let spot = |triangle| Spot {
            triangle,
            at: plane::nearest_in_triangle(self.0.mesh.corners(triangle), point.truncate()),
        };
        let least = |bounds: &Bounds| (bounds.low - point).max(point - bounds.high).max(DVec3::ZERO).length_squared();
        let cost = |triangle| spot(triangle).at.distance_squared(point.truncate());
        self.0.tree.cheapest(within * within, least, cost).map(|(triangle, _)| spot(triangle))
    }

    fn on_floor(&self, spot: Spot) -> Point {
        spot.at.extend(0.0).as_vec3().into()
    }
}

impl fmt::Debug for Navigation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shared { mesh, radius, .. } = &*self.0;
        out.debug_struct("Navigation").field("radius", &(*radius as f32)).field("triangles", &mesh.triangles()).finish()
    }
}

//! The height of the floor under a mesh that is not flat.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::bvh::Bounds;
use crate::plane;
use crate::solids::{Ray, Solids, Triangle};

/// The real floor is looked for this far above and below the rough one.
const ROUGHNESS: f64 = 0.6;

pub(crate) struct Relief {
    /// For each of the mesh's triangles, one or more that cover it, face up and roughly follow the floor.
    pub(crate) patches: Vec<Vec<Triangle>>,
    pub(crate) floors: Arc<Solids>,
}

impl Relief {
    pub(super) fn bounds(&self, triangle: usize) -> Bounds {
        Bounds::of(self.patches[triangle].iter().flatten().copied())
    }

    pub(super) fn rough_height(&self, triangle: usize, at: DVec2) -> f64 {
        let nearest_points = self.patches[triangle].iter().map(|&[a, b, c]| {
            let nearest = plane::nearest_in_triangle([a, b, c].map(DVec3::truncate), at);
            let normal = (b - a).cross(c - a);
            let rise = if normal.z > 1e-9 { (a.truncate() - nearest).dot(normal.truncate()) / normal.z } else { 0.0 };
            (nearest.distance_squared(at), a.z + rise)
        });
        nearest_points.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, height)| height)
    }

    /// The real floor's height, or the rough one over a crack.
    pub(super) fn height(&self, triangle: usize, at: DVec2) -> f64 {
        let rough = self.rough_height(triangle, at);
        let down = Ray::new(at.extend(rough + ROUGHNESS), DVec3::NEG_Z);
        down.and_then(|ray| self.floors.hit(&ray, 2.0 * ROUGHNESS)).map_or(rough, |drop| rough + ROUGHNESS - drop)
    }
}

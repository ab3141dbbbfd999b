//! Constrained Delaunay triangulation of edges whose ends are whole numbers.

use std::collections::BTreeMap;

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::plane;

type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// An end of an edge that crosses another edge of the ring.
pub(crate) fn crossing(ring: &[DVec2]) -> Option<DVec2> {
    triangulate(plane::edges(ring)).1
}

/// The anticlockwise triangles that are behind an odd number of `edges`, seen from outside.
pub(crate) fn inside(edges: impl Iterator<Item = [DVec2; 2]>) -> Vec<[DVec2; 3]> {
    let (triangles, _) = triangulate(edges);
    let mut is_inside = vec![None; triangles.num_all_faces()];
    let mut entrances: Vec<_> = triangles.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, from_inside)) = entrances.pop() {
        let face = edge.face();
        if !face.is_outer() && is_inside[face.index()].is_none() {
            let inside = from_inside != edge.is_constraint_edge();
            is_inside[face.index()] = Some(inside);
            entrances.extend([(edge.next().rev(), inside), (edge.prev().rev(), inside)]);
        }
    }
    let faces = triangles.inner_faces().filter(|face| is_inside[face.index()] == Some(true));
    faces.map(|face| face.positions().map(|corner| DVec2::new(corner.x, corner.y))).collect()
}

fn triangulate(edges: impl Iterator<Item = [DVec2; 2]>) -> (Triangles, Option<DVec2>) {
    let mut corners = Vec::new();
    let mut numbers = BTreeMap::new();
    let mut number = |corner: DVec2| {
        *numbers.entry([corner.x as i64, corner.y as i64]).or_insert_with(|| {
            corners.push(Point2::new(corner.x, corner.y));
            corners.len() - 1
        })
    };
    let edges = edges.map(|edge| edge.map(&mut number)).filter(|[from, to]| from != to).collect();
    let mut crossing = None;
    let triangles = Triangles::try_bulk_load_cdt(corners.clone(), edges, |[end, _]| {
        crossing.get_or_insert(DVec2::new(corners[end].x, corners[end].y));
    });
    (triangles.expect("spade takes any whole number of 32 bits"), crossing)
}

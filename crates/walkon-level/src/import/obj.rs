//! Wavefront OBJ.

use glam::{DVec2, DVec3};
use tobj::{LoadError, LoadOptions};
use walkon_data::Result;

use super::geometry::check_triangles;
use super::{Place, damaged};
use crate::solids::Triangle;
use crate::{limits, plane};

pub(super) fn read(text: &str) -> Result<Vec<Triangle>> {
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let mut rest = text.as_bytes();
    let (models, _) =
        tobj::load_obj_buf(&mut rest, &options, |_| Ok(Default::default())).map_err(|cause| match cause {
            // These are found only at the end of an object.
            LoadError::FaceVertexOutOfBounds
            | LoadError::FaceTexCoordOutOfBounds
            | LoadError::FaceNormalOutOfBounds => damaged("OBJ file", cause),
            _ => damaged("OBJ file", cause).at(Place::Line(text[..text.len() - rest.len()].lines().count())),
        })?;
    let mut triangles = Vec::new();
    for mesh in models.iter().map(|model| &model.mesh) {
        let positions = mesh.positions.as_chunks::<3>().0;
        let mut corners = mesh.indices.iter().map(|&number| DVec3::from(positions[number as usize]));
        // There are no sizes if all faces are triangles.
        let sizes = mesh.face_arities.iter().map(|&size| size as usize).chain(std::iter::repeat(3));
        for face in
            sizes.map(|size| corners.by_ref().take(size).collect::<Vec<_>>()).take_while(|face| !face.is_empty())
        {
            limits::check(face.len(), 1_000, "corners in a face", "export it as triangles")?;
            cut_into_triangles(face, &mut triangles);
            check_triangles(triangles.len())?;
        }
    }
    Ok(triangles)
}

/// Cuts off ears. tobj's own fans would cover the notch of a concave face, such as a doorway.
fn cut_into_triangles(mut face: Vec<DVec3>, triangles: &mut Vec<Triangle>) {
    let normal: DVec3 = face.windows(2).map(|pair| (pair[0] - face[0]).cross(pair[1] - face[0])).sum();
    let Some((across, up)) = normal.try_normalize().map(|normal| normal.any_orthonormal_pair()) else {
        // Such a face covers nothing, unless its numbers are at fault, which is reported later.
        triangles.extend(face.iter().map(|&corner| [corner; 3]));
        return;
    };
    let flat = |corner: DVec3| DVec2::new(corner.dot(across), corner.dot(up));
    let (mut tip, mut misses) = (0, 0);
    while face.len() >= 3 {
        let ear = [face.len() - 1, 0, 1].map(|step| face[(tip + step) % face.len()]);
        let outline = ear.map(flat);
        let is_inside = |corner: &DVec3| plane::triangle_holds(outline, flat(*corner)) && !ear.contains(corner);
        // A face that crosses itself may have no ear.
        if misses >= face.len() || (plane::signed_area(&outline) > 0.0 && !face.iter().any(is_inside)) {
            triangles.push(ear);
            face.remove(tip);
            misses = if misses > face.len() { misses } else { 0 };
        } else {
            (tip, misses) = (tip + 1, misses + 1);
        }
        tip %= face.len();
    }
}

//! Triangles for floors and blocks.

use walkon_view::Point;

pub(crate) fn floor([left, right]: [f32; 2], [near, far]: [f32; 2], z: f32) -> [[Point; 3]; 2] {
    quad([[left, near, z], [right, near, z], [right, far, z], [left, far, z]])
}

/// Four walls and a roof.
pub(crate) fn block(x: [f32; 2], y: [f32; 2], [bottom, top]: [f32; 2]) -> Vec<[Point; 3]> {
    let corners = [[x[0], y[0]], [x[1], y[0]], [x[1], y[1]], [x[0], y[1]]];
    let wall = |side: usize| {
        let ([x0, y0], [x1, y1]) = (corners[side], corners[(side + 1) % 4]);
        quad([[x0, y0, bottom], [x1, y1, bottom], [x1, y1, top], [x0, y0, top]])
    };
    (0..4).flat_map(wall).chain(floor(x, y, top)).collect()
}

fn quad([a, b, c, d]: [Point; 4]) -> [[Point; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

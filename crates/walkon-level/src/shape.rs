//! Polygons that users give.

use walkon_data::{Result, refuse};

use crate::area::{Area, Ring};
use crate::plane;

/// A polygon on the ground, which may have holes. Corners are kept to a tenth of a millimetre.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(crate) Area);

impl Shape {
    /// What `outline` encloses. It may run either way round and may repeat its first corner, but not cross itself.
    pub fn new(outline: &[[f32; 2]]) -> Result<Self> {
        Area::inside(&outline.iter().copied().map(plane::widen).collect::<Ring>()).map(Self)
    }

    /// The rectangle between its lowest and its highest corner.
    pub fn rectangle(low: [f32; 2], high: [f32; 2]) -> Result<Self> {
        if low[0] >= high[0] || low[1] >= high[1] {
            refuse!("the rectangle from {low:?} to {high:?} is empty; give the corner with the lower x and y first");
        }
        Self::new(&[low, [high[0], low[1]], high, [low[0], high[1]]])
    }

    /// This shape less what `outline` encloses.
    pub fn with_hole(self, outline: &[[f32; 2]]) -> Result<Self> {
        let rest = Area::union_less([&self.0], [&Self::new(outline)?.0]);
        if rest.is_empty() {
            refuse!("the hole covers the whole shape; give the outer outline first");
        }
        Ok(Self(rest))
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(&self, point: [f32; 2]) -> bool {
        self.0.contains(plane::widen(point))
    }
}

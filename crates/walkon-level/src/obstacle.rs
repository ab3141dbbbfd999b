//! Solid blocks that come and go.

use std::sync::Arc;

use walkon_data::{Result, refuse};

use crate::area::Area;
use crate::solids::{self, Solids};
use crate::{Shape, limits};

/// The headroom that a body needs, in metres.
pub(crate) const HEADROOM: f64 = 1.8;

/// Names an obstacle in the level that gave it, and in that level's later clones. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub(crate) u64);

#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub(crate) id: ObstacleId,
    pub(crate) area: Area,
    pub(crate) solids: Arc<Solids>,
    base: f64,
    top: f64,
}

impl Obstacle {
    pub(crate) fn new(id: ObstacleId, Shape(area): Shape, base: f32, height: f32) -> Result<Self> {
        if height.is_nan() || height <= 0.0 {
            refuse!("the obstacle's height is {height}; give a number of metres above 0");
        }
        let (base, top) = (f64::from(base), f64::from(base) + f64::from(height));
        [base, top].into_iter().try_for_each(limits::check_coordinate)?;
        let sides = area.edges().flat_map(|[from, to]| solids::wall([to, from], base, top));
        let underside = solids::sheet(&area, base).map(|[a, b, c]| [c, b, a]);
        let solids = Arc::new(Solids::new(sides.chain(underside).chain(solids::sheet(&area, top)).collect()));
        Ok(Self { id, area, solids, base, top })
    }

    /// The heights of the floors on which it is in a body's way.
    pub(crate) fn blocked_floors(&self) -> std::ops::Range<f64> {
        self.base - HEADROOM..self.top
    }
}

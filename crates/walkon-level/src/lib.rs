//! Internal to walkon: levels, navigation meshes, paths and rays.

mod area;
mod bvh;
mod level;
mod limits;
mod navigation;
mod obstacle;
mod options;
mod plane;
mod region;
mod shape;
mod solids;
mod triangulate;

pub use level::Level;
pub use navigation::Navigation;
pub use obstacle::ObstacleId;
pub use options::{LevelOptions, Up};
pub use region::Region;
pub use shape::Shape;

/// A position or a direction in metres. The ground is x, y and up is z.
pub type Point = [f32; 3];

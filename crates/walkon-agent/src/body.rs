//! What passes between a host and a population.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use walkon_data::{Result, refuse};

/// Names an agent or an object. It is never valid again once that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Id {
    /// A small number that no other present agent or object has, for the host's own arrays.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Where something is and how it moves, in metres, seconds and radians. Up is z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The middle of its base.
    pub position: [f32; 3],
    /// Where it faces, from +x toward +y.
    pub heading: f32,
    /// How fast it moves.
    pub velocity: [f32; 3],
    /// Half its width. Paths keep this far from walls.
    pub radius: f32,
    /// From its front to its back, which for a car is more than its width.
    pub length: f32,
    /// It sees from nine tenths of this, and is seen at half of it.
    pub height: f32,
}

impl Body {
    /// A body of a person's size, at rest.
    pub fn at(position: [f32; 3], heading: f32) -> Self {
        Self { position, heading, velocity: [0.0; 3], radius: 0.25, length: 0.5, height: 1.7 }
    }

    /// Its speed over the ground.
    pub fn speed(&self) -> f32 {
        length([self.velocity[0], self.velocity[1]])
    }

    /// How far `point` is ahead of it and to its left.
    pub fn relative(&self, point: [f32; 3]) -> [f32; 2] {
        turned(self.offset(point), direction(self.heading))
    }

    pub(crate) fn offset(&self, point: [f32; 3]) -> [f32; 2] {
        [point[0] - self.position[0], point[1] - self.position[1]]
    }

    pub(crate) fn at_height(&self, share: f32) -> [f32; 3] {
        [self.position[0], self.position[1], self.position[2] + share * self.height]
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_point(self.position)?;
        if !self
            .velocity
            .iter()
            .chain([&self.heading, &self.radius, &self.length, &self.height])
            .all(|value| value.abs() < 1e7)
            || self.radius < 0.0
        {
            refuse!("a body's heading, velocity and size must be ordinary numbers, but it is {self:?}");
        }
        Ok(())
    }
}

pub(crate) fn check_point(point: [f32; 3]) -> Result<()> {
    if !point.iter().all(|value| value.abs() < 1e7) {
        refuse!("{point:?} is not a position within 10,000 km of the origin");
    }
    Ok(())
}

/// What an agent wants of its body until the next step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// The agent.
    pub id: Id,
    /// How it wants to move.
    pub velocity: [f32; 3],
    /// Where it wants to face.
    pub heading: f32,
    /// Whether it made a decision in this step, which may have changed its action.
    pub decided: bool,
}

/// A question for whoever knows the walls: how far does this ray get?
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub from: [f32; 3],
    /// Its direction, of length 1.
    pub direction: [f32; 3],
    /// Nothing beyond this distance matters.
    pub reach: f32,
}

impl Ray {
    /// From one body's eyes to just short of another.
    pub(crate) fn of_sight(viewer: &Body, target: &Body) -> Self {
        let (from, to) = (viewer.at_height(0.9), target.at_height(0.5));
        let distance = distance(from, to).max(1e-6);
        Self {
            from,
            direction: [0, 1, 2].map(|axis| (to[axis] - from[axis]) / distance),
            reach: (distance - target.radius - 0.05).max(0.0),
        }
    }
}

pub(crate) fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

pub(crate) fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    length([length([to[0] - from[0], to[1] - from[1]]), to[2] - from[2]])
}

pub(crate) fn direction(heading: f32) -> [f32; 2] {
    let (sin, cos) = libm::sincosf(heading);
    [cos, sin]
}

/// `offset` as ahead and left, for someone who faces in `direction`.
pub(crate) fn turned([x, y]: [f32; 2], [cos, sin]: [f32; 2]) -> [f32; 2] {
    [x * cos + y * sin, y * cos - x * sin]
}

/// The same angle, from -π to π.
pub(crate) fn wrapped(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

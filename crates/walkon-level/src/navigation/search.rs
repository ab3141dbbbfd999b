//! Shortest paths at any angle: A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A cone spreads from its root through one triangle at a time, and each pivot that it sees may become a root.
//! The polyanya crate knows roots by x and y alone, which confuses storeys, and gives up after a set effort.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::mesh::{Edge, Mesh, Spot};

/// The angle by which a turn may go the wrong way, so that rounding loses no corner in a straight row.
const SLACK: f64 = 1e-7;

/// The start, or a corner that the search has bent round.
#[derive(Clone, Copy)]
struct Root {
    spot: Spot,
    travelled: f64,
    parent: Option<usize>,
}

/// The directions from a root, anticlockwise from `right` to `left`.
#[derive(Clone, Copy)]
struct Cone {
    root: usize,
    right: DVec2,
    left: DVec2,
}

impl Cone {
    fn holds(&self, direction: DVec2) -> bool {
        self.right.perp_dot(direction) >= 0.0 && direction.perp_dot(self.left) >= 0.0
    }
}

#[derive(Clone, Copy)]
enum Task {
    Enter { cone: Cone, by: Edge },
    Bend { pivot: usize, parent: usize, travelled: f64 },
    Finish { root: usize },
}

struct Search<'a> {
    mesh: &'a Mesh,
    goal: Spot,
    roots: Vec<Root>,
    /// The shortest known way to each pivot.
    travelled: Vec<f64>,
    tasks: Vec<Task>,
    /// The bits of each task's least total length, which sort as the lengths do, and its number.
    queue: BinaryHeap<(Reverse<u64>, usize)>,
}

/// The corners after `from`, ending at `to`.
pub(super) fn shortest(mesh: &Mesh, from: Spot, to: Spot) -> Option<Vec<Spot>> {
    if from.triangle == to.triangle {
        return Some(vec![to]);
    }
    if !mesh.connects(from, to) {
        return None;
    }
    let start = off_the_edges(mesh, from);
    let mut search = Search {
        mesh,
        goal: off_the_edges(mesh, to),
        roots: vec![Root { spot: start, travelled: 0.0, parent: None }],
        travelled: vec![f64::INFINITY; mesh.pivots.len()],
        tasks: Vec::new(),
        queue: BinaryHeap::new(),
    };
    for edge in Edge::all_of(from.triangle) {
        search.look_through(0, edge);
    }
    loop {
        let (_, task) = search.queue.pop()?;
        match search.tasks[task] {
            Task::Enter { cone, by } => search.enter(cone, by),
            Task::Bend { pivot, parent, travelled } => search.bend(pivot, parent, travelled),
            Task::Finish { root } => return Some(search.corners(root, to)),
        }
    }
}

/// An end on an edge would see that edge as a cone of no width.
fn off_the_edges(mesh: &Mesh, spot: Spot) -> Spot {
    let [a, b, c] = mesh.corners(spot.triangle);
    Spot { at: spot.at + ((a + b + c) / 3.0 - spot.at) * 1e-6, ..spot }
}

impl Search<'_> {
    fn push(&mut self, least_length: f64, task: Task) {
        self.queue.push((Reverse(least_length.to_bits()), self.tasks.len()));
        self.tasks.push(task);
    }

    /// Looks from a root at the whole of an edge of its own triangle.
    fn look_through(&mut self, root: usize, edge: Edge) {
        let eye = self.roots[root].spot.at;
        self.see_start(root, edge);
        self.see_start(root, edge.next());
        self.leave(Cone { root, right: self.mesh.start(edge) - eye, left: self.mesh.start(edge.next()) - eye }, edge);
    }

    fn enter(&mut self, cone: Cone, by: Edge) {
        let eye = self.roots[cone.root].spot.at;
        if by.triangle() == self.goal.triangle && cone.holds(self.goal.at - eye) {
            self.see_goal(cone.root);
        }
        let (right_exit, left_exit) = (by.next(), by.previous());
        let apex = self.mesh.start(left_exit) - eye;
        if cone.holds(apex) {
            self.see_start(cone.root, left_exit);
            self.leave(Cone { left: apex, ..cone }, right_exit);
            self.leave(Cone { right: apex, ..cone }, left_exit);
        } else {
            // The cone passes the apex on the side where it meets the far edges.
            let middle = cone.right.normalize() + cone.left.normalize();
            self.leave(cone, if middle.perp_dot(apex) > 0.0 { right_exit } else { left_exit });
        }
    }

    fn leave(&mut self, cone: Cone, exit: Edge) {
        let Some(by) = self.mesh.twin(exit).filter(|_| cone.right.perp_dot(cone.left) > 0.0) else { return };
        let Root { spot, travelled, .. } = self.roots[cone.root];
        let (start, along) = (self.mesh.start(exit) - spot.at, self.mesh.along(exit));
        // A way through the edge to a goal on this side is as long as one to the goal's mirror image.
        let mut goal = self.goal.at - spot.at;
        let this_side = along.perp_dot(goal - start);
        if this_side > 0.0 {
            goal -= along.perp() * (2.0 * this_side / along.length_squared());
        }
        let by_way_of = |side: DVec2| {
            let share = start.perp_dot(side) / side.perp_dot(along);
            let crossing = start + along * if share > 0.0 { share.min(1.0) } else { 0.0 };
            crossing.length() + crossing.distance(goal)
        };
        let rest = if cone.holds(goal) { goal.length() } else { by_way_of(cone.right).min(by_way_of(cone.left)) };
        self.push(travelled + rest, Task::Enter { cone, by });
    }

    fn see_goal(&mut self, root: usize) {
        let Root { spot, travelled, .. } = self.roots[root];
        self.push(travelled + spot.at.distance(self.goal.at), Task::Finish { root });
    }

    fn see_start(&mut self, root: usize, edge: Edge) {
        let Some(pivot) = self.mesh.pivot_at_start(edge) else { return };
        let at = self.mesh.start(edge);
        let travelled = self.roots[root].travelled + self.roots[root].spot.at.distance(at);
        if travelled < self.travelled[pivot] {
            self.travelled[pivot] = travelled;
            self.push(travelled + at.distance(self.goal.at), Task::Bend { pivot, parent: root, travelled });
        }
    }

    /// A taut path turns towards the pivot's walls, so only the triangles on that side are searched.
    fn bend(&mut self, pivot: usize, parent: usize, travelled: f64) {
        if travelled > self.travelled[pivot] {
            return;
        }
        let mesh = self.mesh;
        let (wall, sides) = (mesh.pivots[pivot].wall, mesh.pivots[pivot].sides);
        let spot = Spot { triangle: wall.triangle(), at: mesh.start(wall) };
        let heading = (spot.at - self.roots[parent].spot.at).normalize_or_zero();
        let is_on = |hand: f64, direction: DVec2| hand * heading.perp_dot(direction) >= -SLACK * direction.length();
        let turns = [1.0, -1.0].map(|hand| sides.iter().all(|&side| is_on(hand, side)).then_some(hand));
        let root = self.roots.len();
        self.roots.push(Root { spot, travelled, parent: Some(parent) });
        for edge in mesh.fan(wall) {
            let (right, left) = (mesh.along(edge), -mesh.along(edge.previous()));
            if turns.iter().flatten().any(|&hand| is_on(hand, right) || is_on(hand, left)) {
                if edge.triangle() == self.goal.triangle {
                    self.see_goal(root);
                }
                self.look_through(root, edge.next());
            }
        }
    }

    /// The roots that lead to `last`, without those where the path goes straight on.
    fn corners(&self, last: usize, goal: Spot) -> Vec<Spot> {
        let mut corners = vec![goal];
        let mut root = self.roots[last];
        while let Some(parent) = root.parent.map(|parent| self.roots[parent]) {
            let (before, after) = (parent.spot.at, corners[corners.len() - 1].at);
            if crate::plane::nearest_on_segment([before, after], root.spot.at).distance(root.spot.at) > 1e-5 {
                corners.push(root.spot);
            }
            root = parent;
        }
        corners.reverse();
        corners
    }
}

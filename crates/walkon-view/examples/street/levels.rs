//! Levels that are unlike a street: a wide maze with a crowd, and a building with storeys.

use std::f32::consts::FRAC_PI_2;

use walkon_view::{Look, Replay};

use crate::shapes::{block, floor};
use crate::street::COLOURS;

const PERSON: [f32; 3] = [0.4, 0.5, 1.75];

pub(crate) fn maze() -> Replay {
    let mut replay = Replay::new("Maze");
    replay.ground([150, 156, 164], &floor([0.0, 251.0], [0.0, 251.0], 0.0));
    let corner = |cell: usize| [(cell % 25) as f32 * 10.0, (cell / 25) as f32 * 10.0];
    for cell in 0..625 {
        let [x, y] = corner(cell);
        let (long, wide) = if ((cell * cell) as f64 * 0.618_034).fract() < 0.5 { (11.0, 1.0) } else { (1.0, 11.0) };
        replay.walls(&block([x, x + long], [y, y + wide], [0.0, 3.0]));
    }
    let crowd: Vec<_> = (0..2000)
        .map(|number| replay.actor(&format!("Walker {}", number + 1), Look::Walker, PERSON, COLOURS[number % 5]))
        .collect();
    for frame in 0..=20 {
        let seconds = frame as f32 / 5.0;
        replay.frame(seconds);
        for (number, &walker) in crowd.iter().enumerate() {
            let ([x, y], angle) = (corner((number * 7 + 312) % 625), number as f32 + seconds * 0.4);
            replay.pose(walker, [x + 5.5 + 3.5 * angle.cos(), y + 5.5 + 3.5 * angle.sin(), 0.0], angle + FRAC_PI_2);
        }
    }
    replay
}

pub(crate) fn storeys() -> Replay {
    let mut replay = Replay::new("Storeys");
    replay.walls(&block([0.0, 20.0], [0.0, 12.0], [0.0, 9.6]));
    let mut cast = Vec::new();
    for (storey, look) in [Look::Box, Look::Ball, Look::Cylinder].into_iter().enumerate() {
        let z = storey as f32 * 3.2;
        replay.ground([196, 160, 118], &floor([0.0, 20.0], [0.0, 12.0], z));
        let thing = replay.actor(&format!("{look:?}"), look, [1.2; 3], COLOURS[storey + 1]);
        let walkers = [0, 1, 2].map(|number| {
            replay.actor(&format!("Walker {}", storey * 3 + number + 1), Look::Walker, PERSON, COLOURS[number])
        });
        cast.push((z, thing, walkers));
    }
    for frame in 0..=200 {
        let seconds = frame as f32 / 10.0;
        replay.frame(seconds);
        for &(z, thing, walkers) in &cast {
            replay.pose(thing, [10.0, 6.0, z], 0.0);
            for (number, walker) in walkers.into_iter().enumerate() {
                let angle = z + number as f32 * 2.0 + seconds * 0.3;
                replay.pose(walker, [10.0 + 4.5 * angle.cos(), 6.0 + 4.5 * angle.sin(), z], angle + FRAC_PI_2);
            }
        }
    }
    replay
}

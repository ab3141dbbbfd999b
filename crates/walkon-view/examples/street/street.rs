//! A street with a crossing, and scripted walkers and cars.

use std::f32::consts::PI;

use walkon_view::{Actor, Look, Replay};

use crate::HOSTILE;
use crate::shapes::{block, floor};

const STEP: f32 = 0.1;
const RED: [u8; 3] = [255, 60, 45];
const GREEN: [u8; 3] = [40, 220, 110];
pub(crate) const COLOURS: [[u8; 3]; 6] =
    [[232, 93, 60], [52, 120, 220], [245, 190, 60], [40, 165, 135], [165, 105, 210], [235, 235, 238]];

pub(crate) fn street() -> Replay {
    let mut replay = Replay::new("Street");
    build(&mut replay);
    let lights = [[27.3, 7.6], [32.7, 16.4]].map(|at| (replay.actor("Light", Look::Light, [0.3, 0.3, 3.0], RED), at));
    let mut walkers: Vec<_> = (0..20).map(|number| Walker::new(&mut replay, number)).collect();
    let mut cars: Vec<_> = (0..4)
        .map(|number| {
            let actor = replay.actor(&format!("Car {}", number + 1), Look::Car, [4.3, 1.8, 1.45], COLOURS[number]);
            (actor, [4.0_f32, 10.0, 16.0, 42.0][number])
        })
        .collect();
    for frame in 0..=400 {
        let seconds = frame as f32 * STEP;
        let phase = seconds % 24.0;
        let green = (8.0..14.0).contains(&phase);
        replay.frame(seconds);
        for (light, [x, y]) in lights {
            replay.pose(light, [x, y, 0.0], 0.0);
            replay.tint(light, if green { GREEN } else { RED });
        }
        for walker in &mut walkers {
            walker.step(&mut replay, green);
        }
        let before = cars.clone();
        for (number, (actor, along)) in cars.iter_mut().enumerate() {
            let gap = (before[(number + 2) % 4].1 - *along - 6.0).rem_euclid(56.0);
            let to_line = if (6.0..22.0).contains(&phase) && *along <= 22.5 { 22.5 - *along } else { f32::MAX };
            *along = (*along + gap.min(to_line).min(8.0) * STEP) % 56.0;
            let (x, y, heading) = if number % 2 == 0 { (2.0 + *along, 10.0, 0.0) } else { (58.0 - *along, 14.0, PI) };
            replay.pose(*actor, [x, y, 0.0], heading);
        }
    }
    replay
}

fn build(replay: &mut Replay) {
    replay.ground([200, 197, 190], &floor([0.0, 60.0], [0.0, 24.0], 0.0));
    replay.ground([78, 83, 92], &floor([0.0, 60.0], [8.0, 16.0], 0.0));
    replay.stripes([240, 240, 235], &floor([28.0, 32.0], [8.0, 16.0], 0.0));
    for left in [0.0, 12.2, 24.4, 36.6, 48.8] {
        for y in [[0.0, 4.0], [20.0, 24.0]] {
            replay.walls(&block([left, left + 11.2], y, [0.0, 6.0]));
        }
    }
}

struct Walker {
    actor: Actor,
    at: [f32; 2],
    heading: f32,
    speed: f32,
    /// The places still to reach, last first.
    route: Vec<[f32; 2]>,
    explained: bool,
}

impl Walker {
    fn new(replay: &mut Replay, number: usize) -> Self {
        let name = if number == 1 { HOSTILE.to_owned() } else { format!("Walker {}", number + 1) };
        let vary = |turns: f32| (number as f32 * turns).fract();
        let actor = replay.actor(&name, Look::Walker, [0.4, 0.5, 1.62 + 0.25 * vary(0.37)], COLOURS[number % 6]);
        let side = if number.is_multiple_of(2) { -1.0 } else { 1.0 };
        let (lane, path) = (28.4 + 3.2 * vary(0.43), side * (4.8 + 2.5 * vary(0.29)));
        let start = 2.0 + 56.0 * (0.37 + vary(0.618)).fract();
        let end = if start < 30.0 { 52.0 } else { 8.0 };
        let route = vec![[end, 12.0 - path], [lane, 12.0 - path], [lane, 12.0 + side * 4.4], [lane, 12.0 + path]];
        Self {
            actor,
            at: [start, 12.0 + path],
            heading: 0.0,
            speed: 1.2 + 0.4 * vary(0.71),
            route,
            explained: number < 3,
        }
    }

    fn step(&mut self, replay: &mut Replay, green: bool) {
        let Some(&[x, y]) = self.route.last() else { return };
        let kerb = (self.at[1] - 12.0).abs() - 4.0;
        let waiting = self.route.len() == 2 && !green && (0.2..0.6).contains(&kerb) && (y - self.at[1]).abs() > 8.0;
        self.heading = (y - self.at[1]).atan2(x - self.at[0]);
        if !waiting {
            self.at[0] += self.heading.cos() * self.speed * STEP;
            self.at[1] += self.heading.sin() * self.speed * STEP;
        }
        if (x - self.at[0]).hypot(y - self.at[1]) < 0.1 {
            self.route.pop();
            if self.route.len() == 1 {
                replay.event(self.actor, if self.explained && y < 12.0 { HOSTILE } else { "crossed" });
            }
        }
        replay.pose(self.actor, [self.at[0], self.at[1], 0.0], self.heading);
        if self.explained {
            let (headline, rule) = match (waiting, kerb < 0.0) {
                (true, _) => ("Waits for the light", "wait if kerb < 0.6 m and light is red"),
                (false, true) => ("Crosses the road", "walk if on_road"),
                (false, false) => ("Walks along the pavement", "walk otherwise"),
            };
            let senses = [
                ("light".to_owned(), if green { "green" } else { "red" }.to_owned()),
                ("kerb".to_owned(), format!("{:.1} m", kerb.abs())),
                (HOSTILE.to_owned(), HOSTILE.to_owned()),
            ];
            replay.explain(self.actor, headline, &senses, &[rule.to_owned()]);
        }
    }
}

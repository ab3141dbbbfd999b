//! A game that records a scripted pilot, learns from it, and lets the skill fly.
//!
//! `cargo run --release --example drone` keeps nothing. With a file name after it, the recording
//! goes to that file, or is added to it.

mod game;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use game::{Dice, FRAMES, Game};
use walkon::{LearnOptions, Learning, ReadOptions, Recorder, Recording};

/// A script with a person's faults: it reacts four frames late, and now and then slips.
struct ScriptedPilot {
    seen: VecDeque<[f32; 4]>,
    dice: Dice,
}

impl ScriptedPilot {
    fn new(seed: u64) -> Self {
        Self { seen: VecDeque::new(), dice: Dice(!seed) }
    }

    fn fly(&mut self, senses: [f32; 4]) -> [f32; 2] {
        self.seen.push_back(senses);
        if self.seen.len() > 5 {
            self.seen.pop_front();
        }
        let [x, y, speed_x, speed_y] = self.seen[0];
        if self.dice.roll() < 0.05 {
            return [(3.0 * self.dice.roll()).floor(), self.dice.roll().round()];
        }
        let lead = x - 0.4 * speed_x;
        [1.0 + f32::from(lead > 0.3) - f32::from(lead < -0.3), f32::from(y > 0.3 * speed_y)]
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let path = std::env::args_os().nth(1).map_or_else(|| scratch.path().join("drone.csv"), PathBuf::from);

    let mut recorder = Recorder::open(&path, game::schema())?;
    let mut shown = 0.0;
    for seed in 0..4 {
        let (mut game, mut pilot) = (Game::new(seed), ScriptedPilot::new(seed));
        for _ in 0..FRAMES {
            let senses = game.senses();
            let action = pilot.fly(senses);
            let reward = game.step(action);
            recorder.record(&senses, &action, reward)?;
            shown += reward / 4.0;
        }
        recorder.end_episode();
    }

    let learning = Learning::start(Recording::read(&[&path], &ReadOptions::default())?, LearnOptions::default())?;
    while !learning.is_finished() {
        // A real game draws its frames here, with `learning.progress().fraction()` for a bar.
        std::thread::sleep(Duration::from_millis(5));
    }
    let learned = learning.finish()?;
    println!("{}\n{}", learned.report, learned.skill.explain());

    let mut collected = 0.0;
    for seed in 100..120 {
        let (mut game, mut state, mut action) = (Game::new(seed), learned.skill.start(seed), [0.0; 2]);
        for _ in 0..FRAMES {
            learned.skill.act(&mut state, &game.senses(), &mut action)?;
            collected += game.step(action) / 20.0;
        }
    }
    println!("Parcels in 20 seconds: the scripted pilot {shown:.1}, the skill {collected:.1} in new games.");
    Ok(())
}

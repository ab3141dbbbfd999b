//! A small game and scripted demonstrators for the tests.

use walkon::Random;
use walkon::{LearnOptions, Learned, Method, Recording, Schema, Skill};

pub(crate) const FRAMES: usize = 300;

/// A paddle with inertia follows a target that jumps now and then.
pub(crate) struct Chase {
    random: Random,
    gap: f32,
    speed: f32,
}

impl Chase {
    pub(crate) fn schema() -> Schema {
        Schema::new()
            .sense("gap")
            .sense("speed")
            .sense("noise")
            .choice("move", &["left", "stay", "right"])
            .at_rate(30.0)
    }

    pub(crate) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, 1);
        Self { gap: 2.0 * random.normal(), speed: 0.0, random }
    }

    pub(crate) fn senses(&mut self) -> [f32; 3] {
        [self.gap, self.speed, self.random.normal()]
    }

    pub(crate) fn step(&mut self, action: f32) -> f32 {
        self.speed += 0.4 * (action - 1.0) - 0.03 * self.speed;
        self.gap -= self.speed / 15.0;
        if self.random.uniform() < 0.02 {
            self.gap = 2.0 * self.random.normal();
        }
        -self.gap.abs()
    }
}

pub(crate) fn steer(senses: &[f32], slack: f32) -> f32 {
    let lead = senses[0] - 0.35 * senses[1];
    1.0 + f32::from(lead > slack) - f32::from(lead < -slack)
}

/// A scripted way to play the chase.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) delay: usize,
    pub(crate) slip: f32,
    pub(crate) hold: f32,
    pub(crate) slack: f32,
}

pub(crate) const PLAIN: Style = Style { delay: 0, slip: 0.0, hold: 0.0, slack: 0.2 };

impl Style {
    pub(crate) fn player(self, seed: u64) -> impl FnMut(&[f32; 3]) -> f32 {
        let (mut random, mut seen, mut last) = (Random::new(seed, 2), Vec::new(), 1.0);
        move |senses| {
            seen.push(*senses);
            if random.uniform() < self.slip {
                last = random.below(3) as f32;
            } else if random.uniform() >= self.hold {
                last = steer(&seen[seen.len().saturating_sub(1 + self.delay)], self.slack);
            }
            last
        }
    }

    pub(crate) fn record(self, seeds: std::ops::Range<u64>) -> Recording {
        let mut recording = Recording::new(Chase::schema()).unwrap();
        seeds.for_each(|seed| add_episode(&mut recording, seed, self.player(seed)));
        recording
    }
}

pub(crate) fn add_episode(recording: &mut Recording, seed: u64, mut player: impl FnMut(&[f32; 3]) -> f32) {
    let mut game = Chase::new(seed);
    for _ in 0..FRAMES {
        let senses = game.senses();
        let action = player(&senses);
        recording.record(&senses, &[action], game.step(action)).unwrap();
    }
    recording.end_episode();
}

/// What a skill does in games of its own.
pub(crate) fn played_by(skill: &Skill) -> Recording {
    let mut recording = Recording::new(Chase::schema()).unwrap();
    for seed in 1000..1020 {
        let mut state = skill.start(seed);
        add_episode(&mut recording, seed, |senses| {
            let mut action = [0.0];
            skill.act(&mut state, senses, &mut action).unwrap();
            action[0]
        });
    }
    recording
}

pub(crate) fn mean_distance(recording: &Recording) -> f32 {
    -recording.episodes().iter().map(|episode| episode.outcome.unwrap()).sum::<f32>() / recording.len() as f32
}

pub(crate) fn learn(recording: &Recording, set: impl FnOnce(&mut LearnOptions)) -> Learned {
    let mut options = LearnOptions::default();
    set(&mut options);
    walkon::learn(recording, &options).unwrap()
}

pub(crate) fn rules_only(options: &mut LearnOptions) {
    options.method = Some(Method::Rules);
}

/// One decision of a fresh agent.
pub(crate) fn decide(skill: &Skill, senses: &[f32]) -> Vec<f32> {
    let mut action = vec![0.0; skill.schema().actions.len()];
    skill.act(&mut skill.start(0), senses, &mut action).unwrap();
    action
}

/// Independent frames, in five episodes.
pub(crate) fn frames(
    schema: Schema,
    count: usize,
    mut frame: impl FnMut(&mut Random) -> (Vec<f32>, Vec<f32>),
) -> Recording {
    let (mut recording, mut random) = (Recording::new(schema).unwrap(), Random::new(7, 0));
    for at in 1..=count {
        let (senses, action) = frame(&mut random);
        recording.record(&senses, &action, 0.0).unwrap();
        if at % (count / 5) == 0 {
            recording.end_episode();
        }
    }
    recording
}

pub(crate) const HAND_WRITTEN: &str = r#"{
  "format": "walkon skill", "version": 1, "rate": 10,
  "senses": [{"name": "gap", "seen": [0, 10]}, {"name": "light", "kind": {"category": ["red", "green"]}}],
  "actions": [
    {"name": "move", "kind": {"choice": ["wait", "walk", "run"]}, "rules": [
      {"when": ["light is green"], "for": "walk", "add": 2},
      {"when": ["light is green", "gap < 3"], "for": "run", "add": 6, "weights": {"gap": -1}}
    ]},
    {"name": "lean", "kind": "analogue", "range": [0, 1], "rules": [{"add": 0.1, "weights": {"gap": 0.2}}]}
  ]
}"#;

//! A scripted lander pilot with 8 senses and 4 options, who is 2 frames late and slips on 1 frame in 10.

use walkon::{Recording, Result, Schema};
use walkon_math::Random;

const SENSES: [&str; 8] = ["x", "y", "speed_x", "speed_y", "tilt", "spin", "wind", "fuel"];

fn intended([x, y, speed_x, speed_y, tilt, spin, _, fuel]: [f32; 8]) -> usize {
    let turn = (0.5 * x + speed_x).clamp(-0.6, 0.6) - tilt - spin;
    let lift = 0.5 * x.abs() - y - speed_y - if fuel < -1.0 { 1.0 } else { 0.0 };
    match turn {
        _ if lift > turn.abs() && lift > 0.1 => 2,
        ..-0.1 => 3,
        0.1.. => 1,
        _ => 0,
    }
}

/// The senses drift at random, so that every part of the script is shown.
pub fn record(frames: usize) -> Result<Recording> {
    let schema =
        SENSES.into_iter().fold(Schema::new(), Schema::sense).choice("engine", &["off", "left", "main", "right"]);
    let (mut recording, mut random, mut seen) =
        (Recording::new(schema.at_rate(60.0))?, Random::new(1, 0), [[0.0; 8]; 3]);
    for frame in 1..=frames {
        seen = [seen[0].map(|value: f32| 0.95 * value + 0.2 * random.normal()), seen[0], seen[1]];
        let action = if random.uniform() < 0.1 { random.below(4) } else { intended(seen[2]) };
        recording.record(&seen[0], &[action as f32], 0.0)?;
        if frame % 600 == 0 {
            recording.end_episode();
        }
    }
    Ok(recording)
}

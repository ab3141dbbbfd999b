//! Implicit imitation: learning from someone who does not know that they teach.
//!
//! The watcher imagines its own senses in the teacher's place, and takes as the teacher's action
//! whichever of its own would have moved it most alike. It learns nothing of the teacher's goal or
//! inner values, and nothing while the teacher is out of sight.

use walkon_data::Recording;

use crate::body::{Body, Id, Ray, direction, turned, wrapped};
use crate::character::Definition;
use crate::motor::Motor;
use crate::senses::{Surroundings, View};

#[derive(Clone, Debug)]
pub(crate) struct Shadow {
    teacher: Id,
    /// Its last ray is the watcher's own line of sight.
    pub(crate) view: View,
    /// The teacher at the last decision, if it was seen then, and the frame imagined for it.
    before: Option<Body>,
    frame: Vec<f32>,
}

impl Shadow {
    pub(crate) fn new(teacher: Id, character: &Definition) -> Self {
        Self {
            teacher,
            view: View::default(),
            before: None,
            frame: vec![0.0; character.schema.senses.len() + character.schema.actions.len()],
        }
    }

    pub(crate) fn look(&mut self, character: &Definition, around: Surroundings, watcher: &Body) {
        self.view.rays.clear();
        if let Ok(teacher) = around.world.get(self.teacher)
            && character.senses.could_see(watcher, &teacher.body)
        {
            character.senses.look(around, self.teacher, &teacher.body, &mut self.view);
            self.view.rays.push(Ray::of_sight(watcher, &teacher.body));
        }
    }

    /// Records what the teacher did in the `seconds` since the last decision, if it was seen throughout.
    pub(crate) fn note(
        &mut self,
        character: &Definition,
        around: Surroundings,
        seconds: f32,
        recording: &mut Recording,
    ) {
        let is_seen = self.view.rays.last().zip(self.view.hits.last()).is_some_and(|(ray, hit)| *hit >= ray.reach);
        let now = around.world.get(self.teacher).ok().filter(|_| is_seen).map(|teacher| teacher.body);
        let (senses, before) = (character.schema.senses.len(), std::mem::replace(&mut self.before, now));
        match (before, now, &character.motor) {
            // A leap that its speed does not explain is a new start.
            (Some(before), Some(now), Some(motor))
                if crate::body::distance(before.position, now.position)
                    <= 1.0 + 2.0 * seconds * before.speed().max(now.speed()) =>
            {
                infer(character, motor, [&before, &now], seconds, &mut self.frame);
                let recorded = recording.record(&self.frame[..senses], &self.frame[senses..], 0.0);
                debug_assert!(recorded.is_ok(), "a character's frames fit its own schema");
            }
            _ => recording.end_episode(),
        }
        if let Some(now) = now {
            character.senses.read(around, &now, None, None, &mut self.view, &mut self.frame[..senses]);
        }
    }
}

/// Fills in the actions of `frame` that best explain a movement. One that has no bearing on
/// movement stays unknown.
fn infer(character: &Definition, motor: &Motor, [before, now]: [&Body; 2], seconds: f32, frame: &mut [f32]) {
    let forward = |body: &Body| match motor.turn {
        Some(_) => turned([body.velocity[0], body.velocity[1]], direction(body.heading))[0],
        None => body.speed(),
    };
    let turn = if motor.turn.is_some() { wrapped(now.heading - before.heading) / seconds } else { 0.0 };
    let miss = |frame: &[f32]| {
        let [wanted_speed, wanted_turn] = motor.wanted(frame);
        let speed = motor.accelerated(forward(before), wanted_speed, seconds);
        // Of actions that the body's limits make alike, the mildest is believed.
        let plain = (wanted_speed - forward(now)).powi(2) + (wanted_turn - turn).powi(2);
        (speed - forward(now)).powi(2) + (motor.limited(wanted_turn, speed) - turn).powi(2) + 1e-3 * plain
    };
    let (senses, branches) = (character.schema.senses.len(), &character.schema.actions);
    frame[senses..].fill(0.0);
    let mut matters = vec![false; branches.len()];
    for (at, branch) in branches.iter().enumerate().cycle().take(2 * branches.len()) {
        let mut try_value = |value: f32| {
            frame[senses + at] = value;
            (miss(frame), value)
        };
        let mut best = try_value(0.0);
        let mut consider = |tried: (f32, f32), best: &mut (f32, f32)| {
            matters[at] |= tried.0 != best.0;
            *best = if tried.0 < best.0 { tried } else { *best };
        };
        (1..branch.option_count()).for_each(|option| consider(try_value(option as f32), &mut best));
        // An analogue value is closed in on by ever smaller steps.
        for step in (-10..8).rev().filter(|_| branch.option_count() == 0).map(|power| libm::exp2f(power as f32)) {
            [best.1 - step, best.1 + step].into_iter().for_each(|value| consider(try_value(value), &mut best));
        }
        frame[senses + at] = best.1;
    }
    frame[senses..].iter_mut().zip(matters).filter(|(_, matters)| !matters).for_each(|(action, _)| *action = f32::NAN);
}

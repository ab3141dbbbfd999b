//! One agent's recent past, and the inputs computed from it. Learning and acting share this code.

use serde::{Deserialize, Serialize};
use walkon_data::is_measurement;

use crate::input::Input;

/// How many of a branch's last options are remembered.
pub(crate) const RUNS: usize = 4;
/// A missing value, as conditions see it: below every threshold's lower bound.
pub(crate) const MISSING: f32 = f32::MIN;
/// Where counts of frames stop, and their value for what never happened.
pub(crate) const LONG_AGO: f32 = 1000.0;

/// Turns senses into the inputs that a skill reads.
#[derive(Clone, Debug)]
pub(crate) struct Reader {
    /// The input in each slot, the senses first.
    pub(crate) slots: Vec<Input>,
    typical: Vec<f32>,
    /// How many frames late the senses arrive.
    delay: usize,
    /// How many frames of senses must be kept, or zero.
    pub(crate) depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct History {
    pub(crate) frames: u64,
    /// The latest frames of senses, in a ring.
    pub(crate) senses: Vec<f32>,
    pub(crate) branches: Vec<Presses>,
}

/// What one branch has done lately. Choices go by their option's position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Presses {
    /// The latest frame's action. The host may still correct it, so it is not in `runs` yet.
    pub(crate) latest: Option<f32>,
    /// The actions before it, newest first, each once however long it was held.
    pub(crate) runs: [Option<f32>; RUNS],
    /// For how many frames the newest of those was held.
    pub(crate) held: u32,
}

impl Presses {
    pub(crate) fn settle(&mut self) {
        if self.latest.is_some() && self.latest != self.runs[0] {
            self.runs = [self.latest, self.runs[0], self.runs[1], self.runs[2]];
            self.held = 0;
        }
        self.held = self.held.saturating_add(u32::from(self.latest.is_some()));
    }
}

impl Reader {
    pub(crate) fn new(slots: Vec<Input>, typical: Vec<f32>, delay: usize) -> Self {
        let span = |input: &Input| if let Input::Change { frames, .. } = input { *frames } else { 0 };
        let reach = delay + slots.iter().map(span).max().unwrap_or(0);
        Self { slots, typical, delay, depth: if reach == 0 { 0 } else { reach + 1 } }
    }

    /// An empty past. `values` is set to match it.
    pub(crate) fn start(&self, branches: usize, values: &mut [f32]) -> History {
        values.fill(LONG_AGO);
        History {
            frames: 0,
            senses: vec![0.0; self.depth * self.typical.len()],
            branches: vec![Presses::default(); branches],
        }
    }

    /// Takes a frame of senses. `values` gets each input for sums, and must be as the last call
    /// left it. `tested` gets the same for conditions, with [`MISSING`] where there is no value.
    #[inline]
    pub(crate) fn read(&self, history: &mut History, senses: &[f32], values: &mut [f32], tested: &mut [f32]) {
        let width = senses.len();
        let known = |value: f32| if is_measurement(value) { value } else { MISSING };
        // Before the first frames have passed, the first stands for all that is older.
        let start_of = |ago: usize| (history.frames.saturating_sub(ago as u64) % self.depth as u64) as usize * width;
        let mut senses = senses;
        if self.depth > 0 {
            let newest = &mut history.senses[start_of(0)..][..width];
            newest.iter_mut().zip(senses).for_each(|(kept, &value)| *kept = known(value));
            senses = &history.senses[start_of(self.delay)..][..width];
        }
        for ((value, tested), (&sensed, &typical)) in
            values.iter_mut().zip(tested.iter_mut()).zip(senses.iter().zip(&self.typical))
        {
            *tested = known(sensed);
            *value = if is_measurement(sensed) { sensed } else { typical };
        }
        history.branches.iter_mut().for_each(Presses::settle);
        for (slot, input) in self.slots.iter().enumerate().skip(width) {
            let one_more = (values[slot] + 1.0).min(LONG_AGO);
            let took =
                |branch: usize, option: usize, ago: usize| history.branches[branch].runs[ago] == Some(option as f32);
            tested[slot] = match *input {
                Input::Sense(sense) => tested[sense],
                Input::Is { sense, category } => f32::from(tested[sense] == category as f32),
                Input::Missing(sense) => f32::from(tested[sense] == MISSING),
                Input::Size(sense) | Input::Change { sense, .. } if tested[sense] == MISSING => MISSING,
                Input::Size(sense) => tested[sense].abs(),
                Input::Change { sense, frames } => {
                    known(tested[sense] - history.senses[start_of(self.delay + frames) + sense])
                }
                Input::SinceSensed { sense, value } if tested[sense] == value as f32 => 0.0,
                Input::Took { branch, option, ago } => f32::from(took(branch, option, ago)),
                Input::SinceTook { branch, option } if took(branch, option, 0) => 1.0,
                Input::SinceSensed { .. } | Input::SinceTook { .. } => one_more,
                Input::Held(branch) => (history.branches[branch].held as f32).min(LONG_AGO),
            };
            values[slot] = if tested[slot] == MISSING { 0.0 } else { tested[slot] };
        }
        history.frames = history.frames.saturating_add(1);
    }
}

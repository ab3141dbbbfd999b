//! Choosing among intentions without dithering.

use serde::{Deserialize, Serialize};

/// An intention is wanted from this urge on.
const THRESHOLD: f32 = 0.5;

/// How one intention competes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// A wanted intention interrupts any of lower priority at once.
    pub priority: i32,
    /// Once begun, it goes on for this many seconds unless it is interrupted.
    pub persistence: f32,
    /// While it goes on, its urge counts for this much more.
    pub hysteresis: f32,
}

/// One agent's present intention.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selector {
    current: Option<usize>,
    seconds: f32,
}

impl Selector {
    /// The position of the present intention, if any is wanted.
    pub fn current(&self) -> Option<usize> {
        self.current
    }

    /// Chooses after `seconds` have passed. An intention is wanted if its urge is at least 0.5. The
    /// highest priority wins, then the greatest urge, then the first.
    pub fn choose(&mut self, seconds: f32, intentions: impl IntoIterator<Item = (Claim, f32)>) -> Option<usize> {
        self.seconds += seconds;
        let mut best = None;
        for (at, (claim, urge)) in intentions.into_iter().enumerate() {
            let urge = match self.current == Some(at) {
                true if self.seconds < claim.persistence => f32::INFINITY,
                true => urge + claim.hysteresis,
                false => urge,
            };
            if urge >= THRESHOLD && best.is_none_or(|(_, rank)| (claim.priority, urge) > rank) {
                best = Some((at, (claim.priority, urge)));
            }
        }
        let current = best.map(|(at, _)| at);
        if current != self.current {
            *self = Self { current, seconds: 0.0 };
        }
        current
    }
}

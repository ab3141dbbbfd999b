//! Boxes: each gives a range or a set for some senses, and says what to do inside.

mod classifiers;
mod file;

use serde::{Deserialize, Serialize};
use walkon_data::SenseKind;

pub use classifiers::AdaptOptions;
pub(crate) use classifiers::Classifiers;
pub(crate) use file::BoxFile;

use crate::format::SenseFile;
use crate::history::MISSING;

/// The strength of a box that does not give one, and the mean strength of learned boxes.
pub(crate) const USUAL_STRENGTH: f32 = 20.0;

/// How one sense is measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Axis {
    /// A flag or a category.
    Labels,
    /// A number, with its demonstrated range.
    Span(f32),
}

impl Axis {
    pub(crate) fn of(sense: &SenseFile) -> Self {
        match (&sense.kind, sense.seen) {
            (SenseKind::Number, Some([low, high])) if high > low => Self::Span(high - low),
            (SenseKind::Number, _) => Self::Span(1.0),
            _ => Self::Labels,
        }
    }
}

/// The values of one sense that a box admits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bound {
    pub(crate) sense: usize,
    pub(crate) low: f32,
    pub(crate) high: f32,
    /// One bit for each label. Those from the 64th on share the last.
    pub(crate) labels: u64,
    pub(crate) missing: bool,
}

fn bit(label: f32) -> u64 {
    if label < 0.0 { 0 } else { 1 << (label as u32).min(63) }
}

impl Bound {
    pub(crate) fn empty(sense: usize) -> Self {
        Self { sense, low: f32::MAX, high: f32::MIN, labels: 0, missing: false }
    }

    pub(crate) fn at(sense: usize, axis: Axis, value: f32) -> Self {
        match axis {
            _ if value == MISSING => Self { missing: true, ..Self::empty(sense) },
            Axis::Labels => Self { labels: bit(value), ..Self::empty(sense) },
            Axis::Span(_) => Self { low: value, high: value, ..Self::empty(sense) },
        }
    }

    #[cfg(feature = "learn")]
    pub(crate) fn joined(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        Self { low, high, labels: self.labels | other.labels, missing: self.missing | other.missing, ..self }
    }

    pub(crate) fn admits(&self, value: f32) -> bool {
        if value == MISSING {
            self.missing
        } else {
            self.low <= value && value <= self.high || self.labels & bit(value) != 0
        }
    }

    /// How far outside a value is, from 0 to 1.
    fn gap(&self, axis: Axis, value: f32) -> f32 {
        match axis {
            _ if self.admits(value) => 0.0,
            Axis::Span(span) if value != MISSING => ((self.low - value).max(value - self.high) / span).min(1.0),
            _ => 1.0,
        }
    }
}

/// Where a box came from. Of those that match, only the latest in this order count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// Made up for a situation that nothing matched, or bred from such boxes.
    Covered,
    #[default]
    Demonstrated,
    /// Made for a situation that was penalised.
    Exception,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Case {
    /// Senses that have no bound may have any value.
    pub(crate) bounds: Vec<Bound>,
    /// An option's position, or an analogue value.
    pub(crate) action: f32,
    pub(crate) strength: f32,
    pub(crate) origin: Origin,
}

impl Case {
    pub(crate) fn admits(&self, senses: &[f32]) -> bool {
        self.bounds.iter().all(|bound| bound.admits(senses[bound.sense]))
    }

    /// The squared distance from the box.
    pub(crate) fn distance(&self, axes: &[Axis], senses: &[f32]) -> f32 {
        self.bounds.iter().map(|bound| bound.gap(axes[bound.sense], senses[bound.sense])).map(|gap| gap * gap).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BoxSet {
    pub(crate) axes: Vec<Axis>,
    pub(crate) cases: Vec<Case>,
}

impl BoxSet {
    /// The boxes that match and count. `senses` are as conditions see them.
    pub(crate) fn matching(&self, senses: &[f32]) -> impl Iterator<Item = usize> {
        let top = self.cases.iter().filter(|case| case.admits(senses)).map(|case| case.origin).max();
        (0..self.cases.len()).filter(move |&at| Some(self.cases[at].origin) == top && self.cases[at].admits(senses))
    }

    /// The nearest demonstrated box or, if there is none, the nearest box. Of equals, the strongest.
    pub(crate) fn nearest(&self, senses: &[f32]) -> Option<usize> {
        let rank =
            |case: &Case| (case.origin != Origin::Demonstrated, case.distance(&self.axes, senses), -case.strength);
        let ranked = self.cases.iter().map(rank).enumerate();
        ranked.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(std::cmp::Ordering::Equal)).map(|(at, _)| at)
    }

    /// The boxes that decide: those that match, or else the nearest.
    pub(crate) fn deciding(&self, senses: &[f32]) -> impl Iterator<Item = usize> {
        let mut matching = self.matching(senses).peekable();
        let fallback = if matching.peek().is_none() { self.nearest(senses) } else { None };
        matching.chain(fallback)
    }

    /// Adds the log of each option's share of the deciding strength, or their mean analogue value.
    /// `room` holds one number for each score.
    pub(crate) fn add_to(&self, senses: &[f32], is_analogue: bool, room: &mut [f32], scores: &mut [f32]) {
        let (sums, mut total) = (&mut room[..scores.len()], f32::MIN_POSITIVE);
        sums.fill(0.0);
        for case in self.deciding(senses).map(|at| &self.cases[at]) {
            let (output, value) = if is_analogue { (0, case.action) } else { (case.action as usize, 1.0) };
            sums[output] += value * case.strength;
            total += case.strength;
        }
        for (score, sum) in scores.iter_mut().zip(sums) {
            *score += if is_analogue { *sum / total } else { libm::logf(*sum / total + 1e-4) };
        }
    }
}

//! One action's learning problem: a sample of examples, with inputs brought to one scale.

use walkon_math::{Random, mean_and_spread};

use super::examples::Examples;
use super::likelihood::Target;
use crate::history::MISSING;
use crate::input::Input;

/// One column that a learner may use.
pub(super) struct Feature {
    /// `None` for a column that only serves a comparison, and is never part of a skill.
    pub(super) input: Option<Input>,
    /// Its values as conditions see them. Empty if it cannot be a condition.
    pub(super) tested: Vec<f32>,
    /// Its values with gaps filled, less `centre`, over `scale`.
    pub(super) standard: Vec<f32>,
    pub(super) centre: f32,
    pub(super) scale: f32,
    pub(super) is_flag: bool,
    /// The one score that it may add to, if it may not add to all.
    pub(super) only_for: Option<usize>,
}

impl Feature {
    /// A column that is used as it is, for one score.
    pub(super) fn probe(values: Vec<f32>, output: usize) -> Self {
        Self {
            input: None,
            tested: Vec::new(),
            standard: values,
            centre: 0.0,
            scale: 1.0,
            is_flag: false,
            only_for: Some(output),
        }
    }

    /// Whether a rule for `output` may weigh it. Counts of frames only make sense as thresholds.
    pub(super) fn can_weigh(&self, output: usize) -> bool {
        self.only_for.is_none_or(|only| only == output) && !self.input.is_some_and(Input::is_count)
    }
}

pub(super) struct Lesson {
    pub(super) features: Vec<Feature>,
    pub(super) target: Target,
}

/// Some rows of the examples, and for how many rows each stands.
pub(super) struct Sample {
    pub(super) rows: Vec<usize>,
    pub(super) stands_for: Vec<f32>,
}

impl Sample {
    pub(super) fn whole(rows: Vec<usize>) -> Self {
        Self { stands_for: vec![1.0; rows.len()], rows }
    }

    /// About `most` of `rows`. The most common options are thinned first, so rare ones stay whole.
    pub(super) fn thinned(
        examples: &Examples,
        branch: usize,
        rows: &[usize],
        most: usize,
        random: &mut Random,
    ) -> Self {
        let options = examples.demonstration.schema.actions[branch].option_count();
        let group = |row: usize| if options == 0 { 0 } else { examples.action(row, branch, 0) as usize };
        let mut counts = vec![0usize; options.max(1)];
        rows.iter().for_each(|&row| counts[group(row)] += 1);
        let mut sorted = counts.clone();
        sorted.sort_unstable();
        let (mut left, mut cap) = (most, usize::MAX);
        for (done, &count) in sorted.iter().enumerate() {
            if count > left / (sorted.len() - done) {
                cap = (left / (sorted.len() - done)).max(1);
                break;
            }
            left -= count;
        }
        let stands_for = |row: usize| (counts[group(row)] as f32 / cap as f32).max(1.0);
        let rows: Vec<_> = rows.iter().copied().filter(|&row| random.uniform() * stands_for(row) < 1.0).collect();
        Self { stands_for: rows.iter().map(|&row| stands_for(row)).collect(), rows }
    }
}

impl Lesson {
    /// Inputs that never vary in the sample are left out.
    pub(super) fn new(examples: &Examples, branch: usize, inputs: &[Input], sample: &Sample) -> Self {
        let features = inputs.iter().map(|&input| feature(examples, input, sample, None));
        let features = features
            .filter(|feature| feature.tested.iter().any(|&value| value != feature.tested[0]) && feature.scale > 0.0);
        Self { features: features.collect(), target: Target::new(examples, branch, sample) }
    }

    /// The same features, on the same scales, for another sample.
    pub(super) fn resampled(&self, examples: &Examples, branch: usize, sample: &Sample) -> Self {
        let again = |known: &Feature| Some(feature(examples, known.input?, sample, Some((known.centre, known.scale))));
        Self {
            features: self.features.iter().filter_map(again).collect(),
            target: Target { stick: self.target.stick, ..Target::new(examples, branch, sample) },
        }
    }

    /// Takes away all that would let scores bend.
    pub(super) fn straightened(mut self) -> Self {
        self.features.retain(|feature| !matches!(feature.input, Some(Input::Size(_))));
        self.target.stick.iter_mut().for_each(|stick| stick.saturates = false);
        self
    }

    /// Makes the senses explain every frame, also those of a long press.
    pub(super) fn without_holding(mut self) -> Self {
        self.target.most_hold = 0.0;
        self
    }

    /// Lets a model simply repeat the last action, so that other inputs must earn their place.
    pub(super) fn with_repetition(mut self) -> Self {
        for output in 0..self.target.outputs {
            let repeat = |&last: &f32| match self.target.stick {
                Some(_) if last.is_nan() => 0.0,
                Some(_) => last,
                None => f32::from(last == output as f32),
            };
            self.features.push(Feature::probe(self.target.previous.iter().map(repeat).collect(), output));
        }
        self
    }
}

fn feature(examples: &Examples, input: Input, sample: &Sample, scaling: Option<(f32, f32)>) -> Feature {
    let column = examples.column(input);
    let tested: Vec<_> = sample.rows.iter().map(|&row| column[row]).collect();
    let typical = if let Input::Sense(sense) = input { examples.senses[sense].typical } else { 0.0 };
    let filled = |&value: &f32| match value {
        MISSING => typical,
        _ if input.is_count() => libm::log1pf(value),
        _ => value,
    };
    let mut standard: Vec<_> = tested.iter().map(filled).collect();
    let is_flag = input.is_flag(examples.demonstration.schema);
    let (centre, scale) = scaling.unwrap_or_else(|| {
        let (mean, spread) = mean_and_spread(standard.iter().copied());
        // A rare flag has a tiny spread, which would make it look enormous when it is true.
        (
            mean,
            if is_flag {
                0.5
            } else if spread > 1e-12 {
                spread
            } else {
                0.0
            },
        )
    });
    standard.iter_mut().for_each(|value| *value = (*value - centre) / scale);
    Feature { input: Some(input), tested, standard, centre, scale, is_flag, only_for: None }
}

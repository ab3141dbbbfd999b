//! How likely the demonstrated actions are under given scores, allowing for slips.
//!
//! A choice is the intended option, drawn by a softmax of the scores; or the last one, still held
//! because the person has not reconsidered; or a slip, which has its own chance for each option.
//! An analogue value is the score plus normal noise, except that a lone spike may be a slip, and a
//! value at the end of its range may have been meant to go further.

use walkon_math::Kernels;

use super::demonstration::Extent;
use super::examples::Examples;
use super::lesson::Sample;

/// The factor on the chance of a slip, for a frame whose neighbours have the same option.
pub(super) const STEADY_SLIPS: f32 = 0.3;

/// The demonstrated actions of a lesson.
#[derive(Clone)]
pub(super) struct Target {
    /// One score for each option, or one for an analogue value.
    pub(super) outputs: usize,
    /// The option's position, or the standardised value.
    pub(super) values: Vec<f32>,
    pub(super) weights: Vec<f32>,
    /// The same for the frame before, or NaN.
    pub(super) previous: Vec<f32>,
    /// For an analogue action: the rows that are lone spikes.
    pub(super) spikes: Vec<bool>,
    /// For a choice: each row's factor on the chance of a slip, which is less likely inside a long press.
    pub(super) slip_factors: Vec<f32>,
    /// For a choice: the greatest share of frames that mere holding may explain.
    pub(super) most_hold: f32,
    pub(super) stick: Option<StickScale>,
}

/// How an analogue value was standardised, and its standardised range.
#[derive(Clone, Copy, Debug)]
pub(super) struct StickScale {
    pub(super) centre: f32,
    pub(super) scale: f32,
    pub(super) low: f32,
    pub(super) high: f32,
    /// Whether a value at the end of the range may have been meant to go further.
    pub(super) saturates: bool,
}

/// How far the demonstrator's actions stray from what the scores say.
#[derive(Clone, Debug)]
pub(super) enum Noise {
    /// The chances of slipping onto each option, and of holding on without a thought.
    Keys { slips: Vec<f32>, hold: f32 },
    /// The standard deviation of an analogue value.
    Spread(f32),
}

impl Noise {
    /// False for a model that allows no slips at all.
    pub(super) fn is_present(&self) -> bool {
        !matches!(self, Self::Keys { slips, .. } if slips.iter().all(|&slip| slip == 0.0))
    }

    /// Moves a little toward an estimate from one small batch.
    pub(super) fn drift_toward(&mut self, estimate: &Self) {
        let drift = |own: &mut f32, estimate: &f32| *own += 0.02 * (estimate - *own);
        match (self, estimate) {
            (Self::Keys { slips, hold }, Self::Keys { slips: estimates, hold: estimate }) => slips
                .iter_mut()
                .zip(estimates)
                .chain([(hold, estimate)])
                .for_each(|(own, estimate)| drift(own, estimate)),
            (Self::Spread(own), Self::Spread(estimate)) => drift(own, estimate),
            _ => unreachable!("an action has one kind of noise"),
        }
    }
}

/// The likelihood and its derivatives. What is by output is stored one output after another.
#[derive(Clone, Default)]
pub(super) struct Assessment {
    /// The weighted sum of `losses`.
    pub(super) loss: f64,
    /// Minus the log-likelihood of each row.
    pub(super) losses: Vec<f32>,
    /// For each row, the chance that it was meant rather than a slip.
    pub(super) meant: Vec<f32>,
    /// By output: the chance of the option, or the clipped value.
    pub(super) chances: Vec<f32>,
    /// By output: how much the weighted log-likelihood rises with the score.
    pub(super) pulls: Vec<f32>,
    /// For each row, the factor in its second derivatives.
    pub(super) curvatures: Vec<f32>,
}

impl Target {
    pub(super) fn new(examples: &Examples, branch: usize, sample: &Sample) -> Self {
        let options = examples.demonstration.schema.actions[branch].option_count();
        let mut values: Vec<_> = sample.rows.iter().map(|&row| examples.action(row, branch, 0)).collect();
        let weights =
            sample.rows.iter().zip(&sample.stands_for).map(|(&row, count)| examples.weight(row) * count).collect();
        let mut previous: Vec<_> = sample.rows.iter().map(|&row| examples.action(row, branch, -1)).collect();
        if options > 0 {
            let factor = |&row: &usize| {
                let same = |offset: isize| {
                    usize::from(examples.action(row, branch, offset) == examples.action(row, branch, 0))
                };
                [1.0, 0.55, STEADY_SLIPS][same(-1) + same(1)]
            };
            // Someone whose presses often last a single frame does not hold keys without a thought.
            let most_hold = (2.4 - 6.0 * examples.demonstration.flicker(branch)).clamp(0.0, 0.85);
            let slip_factors = sample.rows.iter().map(factor).collect();
            return Self {
                outputs: options,
                values,
                weights,
                previous,
                slip_factors,
                most_hold,
                spikes: Vec::new(),
                stick: None,
            };
        }
        let Extent { mean: centre, spread, low, high } = examples.demonstration.extents[branch];
        let scale = if spread > 0.0 { spread } else { 1.0 };
        let is_spike = |&row: &usize| {
            let own = examples.action(row, branch, 0);
            let mut near = [-2, -1, 0, 1, 2]
                .map(|offset| examples.action(row, branch, offset))
                .map(|value| if value.is_nan() { own } else { value });
            near.sort_by(f32::total_cmp);
            (own - near[2]).abs() > 0.2 * scale
        };
        values.iter_mut().chain(&mut previous).for_each(|value| *value = (*value - centre) / scale);
        let stick =
            StickScale { centre, scale, low: (low - centre) / scale, high: (high - centre) / scale, saturates: true };
        Self {
            outputs: 1,
            values,
            weights,
            previous,
            slip_factors: Vec::new(),
            most_hold: 0.0,
            spikes: sample.rows.iter().map(is_spike).collect(),
            stick: Some(stick),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn total_weight(&self) -> f32 {
        self.weights.iter().map(|&weight| f64::from(weight)).sum::<f64>() as f32
    }

    /// The noise to start fitting from.
    pub(super) fn first_noise(&self) -> Noise {
        match self.stick {
            Some(_) => Noise::Spread(1.0),
            None => Noise::Keys { slips: vec![0.02 / self.outputs as f32; self.outputs], hold: 0.5 * self.most_hold },
        }
    }

    /// Assesses `scores`, which are stored one output after another.
    pub(super) fn assess(&self, kernels: Kernels, scores: &[f32], noise: &Noise, out: &mut Assessment) {
        for (column, length) in
            [(&mut out.losses, self.len()), (&mut out.meant, self.len()), (&mut out.curvatures, self.len())]
        {
            column.resize(length, 0.0);
        }
        out.pulls.resize(scores.len(), 0.0);
        out.chances.resize(scores.len(), 0.0);
        match (noise, self.stick) {
            (Noise::Keys { slips, hold }, _) => self.assess_choice(kernels, scores, slips, *hold, out),
            (Noise::Spread(spread), Some(stick)) => self.assess_stick(scores, *spread, stick, out),
            (Noise::Spread(_), None) => unreachable!("a choice's noise is its slips"),
        }
        let parts = out.losses.chunks(4096).zip(self.weights.chunks(4096));
        out.loss = parts.map(|(losses, weights)| f64::from(kernels.dot(losses, weights))).sum();
    }

    fn assess_choice(&self, kernels: Kernels, scores: &[f32], slips: &[f32], hold: f32, out: &mut Assessment) {
        let rows = self.len().max(1);
        softmax(kernels, scores, &mut out.chances, &mut out.losses);
        let kept = 1.0 - hold - slips.iter().sum::<f32>();
        kernels.run(
            #[inline(always)]
            || {
                for (option, (chances, &slip)) in out.chances.chunks_exact(rows).zip(slips).enumerate() {
                    let cells = out.meant.iter_mut().zip(&mut out.losses);
                    for ((meant, likelihood), ((&chance, &taken), factor)) in
                        cells.zip(chances.iter().zip(&self.values).zip(&self.slip_factors))
                    {
                        let is_taken = taken == option as f32;
                        *meant = if is_taken { kept * chance } else { *meant };
                        *likelihood = if is_taken { kept * chance + slip * factor } else { *likelihood };
                    }
                }
                for (likelihood, (taken, previous)) in out.losses.iter_mut().zip(self.values.iter().zip(&self.previous))
                {
                    *likelihood += if taken == previous { hold } else { 0.0 };
                }
                let cells = out.meant.iter_mut().zip(&mut out.curvatures);
                for ((meant, curvature), (likelihood, weight)) in cells.zip(out.losses.iter_mut().zip(&self.weights)) {
                    *likelihood = 1.0 / *likelihood;
                    *meant *= *likelihood;
                    *curvature = weight * *meant;
                }
                for (option, (pulls, chances)) in
                    out.pulls.chunks_exact_mut(rows).zip(out.chances.chunks_exact(rows)).enumerate()
                {
                    for ((pull, chance), (curvature, &taken)) in
                        pulls.iter_mut().zip(chances).zip(out.curvatures.iter().zip(&self.values))
                    {
                        *pull = curvature * (f32::from(taken == option as f32) - chance);
                    }
                }
            },
        );
        kernels.ln(&mut out.losses);
    }

    fn assess_stick(&self, scores: &[f32], spread: f32, stick: StickScale, out: &mut Assessment) {
        let (precision, log_spread) = (1.0 / (spread * spread), libm::logf(spread));
        // The density of a slip, which may land anywhere in the range, on the scale of the normal's.
        let anywhere = std::f32::consts::TAU.sqrt() / (stick.high - stick.low).max(1.0);
        for (row, (&score, &value)) in scores.iter().zip(&self.values).enumerate() {
            let is_beyond =
                stick.saturates && (value >= stick.high && score > value || value <= stick.low && score < value);
            let error = if is_beyond { 0.0 } else { value - score };
            let mut loss = 0.5 * precision * error * error + log_spread;
            let mut meant = 1.0;
            if self.spikes[row] {
                let intended = libm::expf(-loss.min(40.0));
                (loss, meant) = (-libm::logf(0.5 * (intended + anywhere)), intended / (intended + anywhere));
            }
            let curvature = self.weights[row] * meant * precision;
            (out.losses[row], out.meant[row], out.chances[row]) = (loss, meant, score.clamp(stick.low, stick.high));
            (out.pulls[row], out.curvatures[row]) =
                (curvature * error, if is_beyond { 0.05 * curvature } else { curvature });
        }
    }

    /// The noise that best explains an assessment's misses: one step of expectation-maximisation.
    pub(super) fn estimate_noise(&self, noise: &Noise, assessment: &Assessment) -> Noise {
        /// Beyond this share of slips, it is more likely the model that is wrong.
        const MOST_SLIPS: f32 = 0.35;
        /// A fit this close, in standard deviations of the action, is as good as exact.
        const LEAST_SPREAD: f32 = 0.05;
        let rows = self.values.iter().zip(&self.weights).zip(&assessment.meant);
        let Noise::Keys { slips: old_slips, hold: old_hold } = noise else {
            let (mut squares, mut total) = (1.0, 1.0);
            for (((value, weight), meant), fitted) in rows.zip(&assessment.chances) {
                squares += f64::from(weight * meant * (value - fitted) * (value - fitted));
                total += f64::from(weight * meant);
            }
            return Noise::Spread(((squares / total).sqrt() as f32).max(LEAST_SPREAD));
        };
        // A little imagined evidence keeps a short demonstration from settling on no slips or on many.
        let imagined = 20.0;
        let (mut slips, mut total) = (vec![imagined * 0.05 / self.outputs as f32; self.outputs], imagined);
        let mut hold = 0.0;
        for ((((&value, weight), meant), &previous), factor) in rows.zip(&self.previous).zip(&self.slip_factors) {
            let (slip, held) = (old_slips[value as usize] * factor, if value == previous { *old_hold } else { 0.0 });
            let unmeant = weight * (1.0 - meant) / (slip + held);
            slips[value as usize] += unmeant * slip;
            hold += unmeant * held;
            total += weight;
        }
        let hold = (hold / total).min(self.most_hold);
        let total = total.max(slips.iter().sum::<f32>() / (MOST_SLIPS * (1.0 - hold)));
        Noise::Keys { slips: slips.into_iter().map(|slip| slip / total).collect(), hold }
    }
}

/// Turns scores into chances, each stored one output after another. `room` has one number a row.
pub(super) fn softmax(kernels: Kernels, scores: &[f32], chances: &mut [f32], room: &mut [f32]) {
    /// Chances stop at e to this power, which keeps their products out of the slow subnormal range.
    const FLOOR: f32 = -18.0;
    let rows = room.len().max(1);
    kernels.run(
        #[inline(always)]
        || {
            room.fill(f32::MIN);
            for scores in scores.chunks_exact(rows) {
                room.iter_mut()
                    .zip(scores)
                    .for_each(|(best, &score)| *best = if score > *best { score } else { *best });
            }
            for (chances, scores) in chances.chunks_exact_mut(rows).zip(scores.chunks_exact(rows)) {
                for (chance, (score, best)) in chances.iter_mut().zip(scores.iter().zip(&*room)) {
                    *chance = if score - best > FLOOR { score - best } else { FLOOR };
                }
            }
            kernels.exp(chances);
            room.fill(0.0);
            for chances in chances.chunks_exact(rows) {
                room.iter_mut().zip(chances).for_each(|(total, chance)| *total += chance);
            }
            room.iter_mut().for_each(|total| *total = 1.0 / *total);
            for chances in chances.chunks_exact_mut(rows) {
                chances.iter_mut().zip(&*room).for_each(|(chance, share)| *chance *= share);
            }
        },
    );
}

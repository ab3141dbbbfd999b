//! Looking for the regions in which a model goes wrong.

use std::rc::Rc;

use walkon_math::LANES;

use super::cuts::{BINS, Cuts};
use super::fit::Fitter;
use super::model::{Condition, Model, Region};
use crate::learn::likelihood::Noise;

/// A region worth trying.
#[derive(Clone, Debug)]
pub(super) struct Lead {
    pub(super) conditions: Vec<Condition>,
    /// An option that is taken there far more often than slips would explain.
    pub(super) overlooked: Option<usize>,
    pub(super) promise: f32,
}

/// Sums over rows, for the rows of one parent region.
struct Tally {
    rows: Vec<usize>,
    /// For each row, `width` numbers.
    numbers: Vec<f32>,
    width: usize,
}

impl Fitter<'_> {
    /// Regions within `parents` where a new constant or a slope on one of `features` promises to
    /// fit better. At most one for each parent and cut feature, the best first.
    pub(super) fn bends(&self, parents: &[Rc<Region>], cuts: &[Cuts], features: &[usize]) -> Vec<Lead> {
        let (rows, outputs) = (self.lesson.target.len(), self.outputs());
        let mut couplings = vec![0.0; rows * self.lesson.target.outputs];
        for (output, coupling) in couplings.chunks_exact_mut(rows).enumerate() {
            self.coupling((output, output), 0, coupling);
        }
        // For each output: the pull, and the curvature once and twice, times 1 and each feature.
        let mut tally = Tally { rows: Vec::new(), numbers: Vec::new(), width: 3 * LANES * outputs.len() };
        for row in 0..rows {
            let of_output =
                |output: usize| (self.assessment.pulls[output * rows + row], couplings[output * rows + row]);
            // Rows that the model is sure of, rightly or as slips, add nothing.
            if outputs
                .clone()
                .map(of_output)
                .all(|(pull, coupling)| pull.abs() + coupling < 2e-3 * self.lesson.target.weights[row])
            {
                continue;
            }
            let mut lanes = [1.0; LANES];
            lanes[1..]
                .iter_mut()
                .zip(features)
                .for_each(|(lane, &feature)| *lane = self.lesson.features[feature].standard[row]);
            for (pull, coupling) in outputs.clone().map(of_output) {
                tally.numbers.extend(
                    [lanes.map(|x| pull * x), lanes.map(|x| coupling * x), lanes.map(|x| coupling * x * x)]
                        .as_flattened(),
                );
            }
            tally.rows.push(row);
        }
        let price = self.term_price as f32;
        self.scan(parents, cuts, &tally, |sums| {
            let gain = |sums: &[f32]| {
                let (pulls, once, twice) = (&sums[..LANES], &sums[LANES..2 * LANES], &sums[2 * LANES..]);
                let level = pulls[0] / (once[0] + 0.5);
                let slope = |lane: usize| {
                    let (pull, spread) =
                        (pulls[lane] - level * once[lane], twice[lane] - once[lane] * once[lane] / (once[0] + 0.5));
                    (0.5 * pull * pull / (spread.max(0.0) + 0.5) - price).max(0.0)
                };
                (0.5 * level * pulls[0] - price).max(0.0) + (1..LANES).map(slope).fold(0.0, f32::max)
            };
            (sums.chunks_exact(3 * LANES).map(gain).sum(), None)
        })
    }

    /// Regions within `parents` where one option is taken much more than the model expects.
    ///
    /// A sharp model writes such frames off as slips and feels no pull from them, so
    /// [`Fitter::bends`] cannot see them.
    pub(super) fn surprises(&self, model: &Model, parents: &[Rc<Region>], cuts: &[Cuts]) -> Vec<Lead> {
        let Noise::Keys { slips, hold } = &model.noise else { return Vec::new() };
        let (target, kept) = (&self.lesson.target, 1.0 - hold - slips.iter().sum::<f32>());
        // For each option: how often it was taken and expected, where it is not expected much.
        let width = (2 * target.outputs).next_multiple_of(LANES);
        let mut tally = Tally { rows: (0..target.len()).collect(), numbers: vec![0.0; width * target.len()], width };
        for (option, (chances, slip)) in self.assessment.chances.chunks_exact(target.len()).zip(slips).enumerate() {
            for (row, (numbers, chance)) in tally.numbers.chunks_exact_mut(width).zip(chances).enumerate() {
                let weight = target.weights[row] * (1.0 - chance);
                numbers[2 * option] = weight * f32::from(target.values[row] == option as f32);
                numbers[2 * option + 1] =
                    weight * (kept * chance + slip + hold * f32::from(target.previous[row] == option as f32));
            }
        }
        self.scan(parents, cuts, &tally, |sums| {
            let surprise = |option: usize| {
                let (taken, expected) = (sums[2 * option], sums[2 * option + 1] + 0.2);
                // The signed root of Poisson's deviance is close to this, and needs no logarithm.
                (2.0 * (taken.max(expected).sqrt() - expected.sqrt()).powi(2), Some(option))
            };
            (0..target.outputs).map(surprise).fold((0.0, None), |best, next| if next.0 > best.0 { next } else { best })
        })
    }

    /// Tries both sides of every cut in every parent, judging each by the sums of its rows.
    fn scan(
        &self,
        parents: &[Rc<Region>],
        cuts: &[Cuts],
        tally: &Tally,
        judge: impl Fn(&[f32]) -> (f32, Option<usize>),
    ) -> Vec<Lead> {
        let width = tally.width;
        let (mut leads, mut numbers, mut bins) = (Vec::new(), Vec::new(), Vec::new());
        let (mut totals, mut running) = (vec![0.0; (BINS + 1) * width], vec![0.0; width]);
        for parent in parents {
            let inside: Vec<_> = (0..tally.rows.len()).filter(|&at| parent.mask[tally.rows[at]] > 0.0).collect();
            numbers.clear();
            inside.iter().for_each(|at| numbers.extend_from_slice(&tally.numbers[at * width..][..width]));
            for cuts in cuts {
                bins.clear();
                bins.extend(inside.iter().map(|&at| cuts.bins[tally.rows[at]]));
                totals.fill(0.0);
                self.kernels.add_to_bins(&mut totals, &bins, &numbers, width);
                let mut best: Option<(f32, Option<usize>, Condition)> = None;
                for below in [true, false] {
                    running.fill(0.0);
                    for step in 0..cuts.thresholds.len() {
                        let (cut, bin) = if below {
                            (step, step)
                        } else {
                            (cuts.thresholds.len() - 1 - step, cuts.thresholds.len() - step)
                        };
                        self.kernels.add_scaled(&mut running, 1.0, &totals[bin * width..][..width]);
                        let (promise, overlooked) = judge(&running);
                        if promise > best.map_or(0.0, |best| best.0) {
                            best = Some((
                                promise,
                                overlooked,
                                Condition { feature: cuts.feature, threshold: cuts.thresholds[cut], below },
                            ));
                        }
                    }
                }
                leads.extend(best.map(|(promise, overlooked, condition)| {
                    let conditions: Vec<_> = parent.conditions.iter().copied().chain([condition]).collect();
                    Lead {
                        promise: promise - 0.5 * self.condition_price as f32 * conditions.len() as f32,
                        conditions,
                        overlooked,
                    }
                }));
            }
        }
        leads.retain(|lead| lead.promise > 0.0);
        leads.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        leads
    }
}

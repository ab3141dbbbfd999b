//! Where a feature can be cut, and placing a region's thresholds exactly.

use std::rc::Rc;

use walkon_math::shortest_between;

use super::fit::Fitter;
use super::model::{Condition, Model, Region, Term};
use crate::history::MISSING;
use crate::learn::lesson::Lesson;
use crate::learn::likelihood::Assessment;

/// A rule has at most this many conditions.
pub(super) const MOST_CONDITIONS: usize = 3;
/// The search for new regions tries this many cuts on a feature. One more bin holds missing values.
pub(super) const BINS: usize = 32;

/// One feature's rows in order of value, and in bins of about equal size.
pub(super) struct Cuts {
    pub(super) feature: usize,
    /// The rows that have a value.
    order: Vec<u32>,
    pub(super) bins: Vec<u8>,
    /// The threshold above each bin but the last.
    pub(super) thresholds: Vec<f32>,
}

impl Cuts {
    pub(super) fn new(lesson: &Lesson, feature: usize) -> Self {
        let values = &lesson.features[feature].tested;
        let mut sorted: Vec<_> = values
            .iter()
            .zip(0u32..)
            .filter(|(value, _)| **value != MISSING)
            .map(|(&value, row)| (value, row))
            .collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut bins, mut thresholds) = (vec![BINS as u8; values.len()], Vec::new());
        let groups = sorted.chunk_by(|a, b| a.0 == b.0);
        let size = if groups.clone().nth(BINS).is_none() { 1 } else { sorted.len().div_ceil(BINS) };
        let (mut filled, mut below) = (0, 0.0);
        for group in groups {
            // A value that is very common gets a bin of its own.
            if (filled >= size || filled > 0 && group.len() >= size) && thresholds.len() + 1 < BINS {
                thresholds.push(shortest_between(below, group[0].0));
                filled = 0;
            }
            group.iter().for_each(|&(_, row)| bins[row as usize] = thresholds.len() as u8);
            (filled, below) = (filled + group.len(), group[0].0);
        }
        Self { feature, order: sorted.into_iter().map(|(_, row)| row).collect(), bins, thresholds }
    }

    /// The threshold that lets in the most `benefits` among the rows of `mask`, and their sum.
    ///
    /// Where several are about as good, it is the median of their likelihood.
    fn place(&self, lesson: &Lesson, mask: &[f32], benefits: &[f32], below: bool) -> Option<(f64, f32)> {
        let values = &lesson.features[self.feature].tested;
        let mut gaps = Vec::new();
        let (mut sum, mut last) = (0.0, None);
        for row in self.order.iter().map(|&row| row as usize).filter(|&row| mask[row] > 0.0) {
            if let Some(last) = last.filter(|&last| last < values[row]) {
                gaps.push((sum, last, values[row]));
            }
            sum += f64::from(benefits[row]);
            last = Some(values[row]);
        }
        gaps.iter_mut().filter(|_| !below).for_each(|gap| gap.0 = sum - gap.0);
        let best = gaps.iter().map(|gap| gap.0).max_by(f64::total_cmp)?;
        gaps.retain(|gap| gap.0 > best - 4.0);
        let mass = |&(benefit, low, high): &(f64, f32, f32)| libm::exp(benefit - best) * f64::from(high - low);
        let mut left = 0.5 * gaps.iter().map(mass).sum::<f64>();
        let &(benefit, low, high) = gaps.iter().find(|gap| {
            left -= mass(gap);
            left <= 0.0
        })?;
        Some((benefit, shortest_between(low, high)))
    }
}

impl Fitter<'_> {
    /// Moves each threshold of `region` to its best place, drops conditions that do not earn their
    /// price, and adds one that does. The weights stay as they are.
    pub(super) fn reshape(&mut self, model: &mut Model, region: &Region, cuts: &[Cuts]) {
        let benefits = self.benefits(model, region);
        let mask_of = |conditions: &[Condition]| Region::new(self.lesson, conditions).mask.clone();
        let total = |mask: &Rc<[f32]>| f64::from(self.kernels.dot(mask, &benefits));
        let mut conditions = region.conditions.clone();
        for at in (0..conditions.len()).rev() {
            let condition = conditions.remove(at);
            let others = mask_of(&conditions);
            let own = cuts.iter().find(|cuts| cuts.feature == condition.feature);
            match own.and_then(|cuts| cuts.place(self.lesson, &others, &benefits, condition.below)) {
                Some((benefit, _)) if !conditions.is_empty() && benefit - total(&others) < self.condition_price => {}
                Some((_, threshold)) => conditions.insert(at, Condition { threshold, ..condition }),
                None if conditions.is_empty() => conditions.push(condition),
                None => {}
            }
        }
        if conditions.len() < MOST_CONDITIONS {
            let mask = mask_of(&conditions);
            let best = cuts.iter().flat_map(|cuts| {
                [true, false].map(|below| (binned_benefit(cuts, &mask, &benefits, below), cuts, below))
            });
            if let Some((_, cuts, below)) = best.max_by(|a, b| a.0.total_cmp(&b.0))
                && let Some((benefit, threshold)) = cuts.place(self.lesson, &mask, &benefits, below)
                && benefit - total(&mask) > self.condition_price
            {
                conditions.push(Condition { feature: cuts.feature, threshold, below });
            }
        }
        model.replace(self.lesson, region, &Region::new(self.lesson, &conditions));
    }

    /// For each row, inside `region` or not, how much the region's terms would lower its loss.
    fn benefits(&self, model: &Model, region: &Region) -> Vec<f32> {
        let (own, mut terms): (Vec<Term>, Vec<Term>) =
            model.terms.iter().cloned().partition(|term| term.region.conditions == region.conditions);
        let (mut scores, mut assessment) = (Vec::new(), Assessment::default());
        let mut losses = |terms: &[Term]| {
            self.write_scores(terms, &mut scores);
            self.lesson.target.assess(self.kernels, &scores, &model.noise, &mut assessment);
            assessment.losses.clone()
        };
        let without = losses(&terms);
        let everywhere = Region::new(self.lesson, &[]);
        terms.extend(own.iter().map(|term| term.moved(self.lesson, &everywhere)));
        let with = losses(&terms);
        without
            .iter()
            .zip(with)
            .zip(&self.lesson.target.weights)
            .map(|((without, with), weight)| weight * (without - with))
            .collect()
    }
}

/// Roughly what [`Cuts::place`] would find, from the bins alone.
fn binned_benefit(cuts: &Cuts, mask: &[f32], benefits: &[f32], below: bool) -> f32 {
    let mut sums = [0.0; BINS + 1];
    for ((&bin, inside), benefit) in cuts.bins.iter().zip(mask).zip(benefits) {
        sums[usize::from(bin)] += inside * benefit;
    }
    let sums = &mut sums[..=cuts.thresholds.len()];
    if !below {
        sums.reverse();
    }
    let running = sums[..cuts.thresholds.len()].iter().scan(0.0, |total, sum| {
        *total += sum;
        Some(*total)
    });
    running.fold(f32::MIN, f32::max)
}

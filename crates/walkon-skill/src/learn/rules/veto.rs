//! Ruling out what was never meant in a situation that was shown often enough.
//!
//! Likelihood only asks for rules that explain the frames shown. If a pilot never steered on the
//! ground, and never was tilted there, it has no quarrel with steering there when tilted. People
//! expect the opposite: what they never did while a flag held is not to be done then.

use super::fit::Fitter;
use super::model::{Condition, Model, Region, Term};
use crate::input::Input;
use crate::learn::likelihood::STEADY_SLIPS;

/// An option's absence counts once its usual share would have filled this many frames.
const LEAST_EXPECTED: f32 = 6.0;
/// It may have been meant in a few frames, since slips are never certain.
const MOST_MEANT: f32 = 2.0;
const MOST_VETOES: usize = 6;

impl Fitter<'_> {
    /// Adds the best-founded vetoes that would change what the model does in frames like those shown.
    pub(super) fn veto(&mut self, model: &mut Model) {
        self.evaluate(model);
        let target = &self.lesson.target;
        let meant = |option: usize| -> Vec<f32> {
            let rows = target.values.iter().zip(&target.weights).zip(&target.slip_factors);
            // It was meant if the model expects it, and in the middle of a long press in any case.
            let meant = |(((&taken, weight), &factor), &chance): (((&f32, &f32), &f32), &f32)| {
                weight * f32::from(taken == option as f32 && (chance > 0.2 || factor <= STEADY_SLIPS))
            };
            rows.zip(&self.assessment.chances[option * target.len()..]).map(meant).collect()
        };
        let meant: Vec<_> = (0..target.outputs).filter(|_| target.stick.is_none()).map(meant).collect();
        let (mut vetoes, total) = (Vec::new(), target.total_weight());
        let flags = self.lesson.features.iter().enumerate();
        for (feature, _) in flags.filter(|(_, flag)| flag.is_flag && flag.input.is_some_and(|input| !input.is_past())) {
            for below in [false, true] {
                let region = Region::new(self.lesson, &[Condition { feature, threshold: 0.5, below }]);
                let share = self.kernels.dot(&region.mask, &target.weights) / total;
                for (option, meant) in meant.iter().enumerate() {
                    let expected = share * meant.iter().sum::<f32>();
                    if expected >= LEAST_EXPECTED
                        && self.kernels.dot(&region.mask, meant) <= MOST_MEANT.min(0.08 * expected)
                    {
                        vetoes.push((expected, region.clone(), option));
                    }
                }
            }
        }
        vetoes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let most = model.terms.len() + MOST_VETOES;
        for (_, region, option) in vetoes {
            let lead =
                if model.terms.len() < most { self.greatest_lead(model, region.conditions[0], option) } else { 0.0 };
            let (output, sign) = if self.outputs().contains(&option) { (option, -1.0) } else { (1, 1.0) };
            model.terms.extend(
                (lead > 0.0)
                    .then(|| Term { weight: sign * (lead + 1.0), ..Term::new(self.lesson, &region, None, output) }),
            );
        }
    }

    /// How far `option` would lead the others, at most, if `flag` held in the frames where it does not.
    fn greatest_lead(&self, model: &Model, flag: Condition, option: usize) -> f32 {
        let (rows, feature) = (self.lesson.target.len(), &self.lesson.features[flag.feature]);
        let sense = |at: usize| self.lesson.features[at].input.and_then(Input::sense);
        // Where one of a sense's categories holds, its others do not.
        let supposed = |at: usize| match at == flag.feature {
            true => Some(f32::from(!flag.below)),
            false => {
                (!flag.below && self.lesson.features[at].is_flag && sense(at) == sense(flag.feature)).then_some(0.0)
            }
        };
        let lead = |row: usize| {
            let mut scores = vec![0.0; self.lesson.target.outputs];
            let tested = |at: usize| supposed(at).unwrap_or(self.lesson.features[at].tested[row]);
            let standard = |at: usize| {
                let feature = &self.lesson.features[at];
                supposed(at).map_or(feature.standard[row], |value| (value - feature.centre) / feature.scale)
            };
            for term in model
                .terms
                .iter()
                .filter(|term| term.region.conditions.iter().all(|own| own.holds(tested(own.feature))))
            {
                scores[term.output] +=
                    term.weight * term.slope.map_or(1.0, |slope| standard(slope.feature) - slope.centre);
            }
            scores.remove(option) - scores.into_iter().fold(f32::MIN, f32::max)
        };
        (0..rows)
            .step_by(rows.div_ceil(2000))
            .filter(|&row| !flag.holds(feature.tested[row]))
            .map(lead)
            .fold(f32::MIN, f32::max)
    }
}

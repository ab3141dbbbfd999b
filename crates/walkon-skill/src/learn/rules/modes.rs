//! Finding the flags that switch a way of playing off, as being on the ground does to flying.
//!
//! Regions add to the scores, so they would need a term for each slope just to cancel it. Here all
//! slopes are confined at once to where a flag has its usual value.

use super::cuts::MOST_CONDITIONS;
use super::fit::Fitter;
use super::model::{Condition, Model, Region, Term};

impl Fitter<'_> {
    /// Confines the slopes of a fitted linear model by one flag after another, while that pays.
    pub(super) fn confine_to_mode(&mut self, model: &mut Model) {
        let (importance, features) = (self.importance(model), &self.lesson.features);
        let mut flags: Vec<_> =
            (0..features.len()).filter(|&at| features[at].is_flag && importance[at] > 0.0).collect();
        flags.sort_by(|&a, &b| importance[b].total_cmp(&importance[a]));
        flags.truncate(MOST_CONDITIONS);
        let (mut mode, mut current) = (Vec::new(), model.clone());
        // Two flags may only pay together, so each step goes on from the last, paid or not.
        while !flags.is_empty() {
            let trials = (0..flags.len()).map(|at| {
                let usual = Condition { feature: flags[at], threshold: 0.5, below: features[flags[at]].centre < 0.5 };
                (self.confined(&current, &mode, usual), usual)
            });
            let Some((best, usual)) = trials.min_by(|a, b| a.0.objective.total_cmp(&b.0.objective)) else { break };
            flags.retain(|&flag| flag != usual.feature);
            mode.push(usual);
            current = best;
            if current.objective < model.objective {
                *model = current.clone();
            }
        }
        self.evaluate(model);
    }

    /// `model` with what it has in `mode`, flags aside, narrowed by `usual`, and fitted again.
    fn confined(&mut self, model: &Model, mode: &[Condition], usual: Condition) -> Model {
        let (region, mut trial) = (Region::new(self.lesson, &[mode, &[usual]].concat()), model.clone());
        let is_flag = |term: &Term| term.slope.is_some_and(|slope| self.lesson.features[slope.feature].is_flag);
        for term in
            trial.terms.iter_mut().filter(|term| term.region.conditions == mode && !term.is_base() && !is_flag(term))
        {
            *term = term.moved(self.lesson, &region);
        }
        trial.terms.extend(self.candidates(&trial, &region, &[]));
        self.fit(&mut trial, 8);
        self.enrich(&mut trial, &(0..self.lesson.features.len()).collect::<Vec<_>>());
        self.prune(&mut trial);
        trial
    }
}

//! Adding the terms that are worth their price and removing those that are not.
//!
//! Both judge many terms at once on the parabola that Newton's method fits, which is cheap, and
//! then check the outcome on the true objective.

use std::rc::Rc;

use walkon_math::Symmetric;

use super::fit::Fitter;
use super::model::{Model, Region, Slope, Term};

/// A model stops growing at this many terms, beside its starting scores.
const MOST_TERMS: usize = 96;

impl Fitter<'_> {
    /// Terms that `model` lacks in `region`: a constant and a slope on each of `features`, for each output.
    pub(super) fn candidates(&self, model: &Model, region: &Rc<Region>, features: &[usize]) -> Vec<Term> {
        let size = self.kernels.dot(&region.mask, &region.mask).max(1.0);
        let slope = |&feature: &usize| {
            let column = &self.lesson.features[feature];
            // A slope that starts at its own threshold bends the score there without a jump.
            let centre = match region.conditions.iter().find(|condition| condition.feature == feature) {
                Some(condition) => (condition.threshold - column.centre) / column.scale,
                None => self.kernels.dot(&region.mask, &column.standard) / size,
            };
            Some(Slope { feature, centre })
        };
        let is_fixed = |feature: usize| {
            self.lesson.features[feature].is_flag
                && region.conditions.iter().any(|condition| condition.feature == feature)
        };
        let mut candidates = Vec::new();
        for slope in std::iter::once(None).chain(features.iter().filter(|&&feature| !is_fixed(feature)).map(slope)) {
            let first = Term::new(self.lesson, region, slope, 0);
            let allowed =
                |output: &usize| slope.is_none_or(|slope| self.lesson.features[slope.feature].can_weigh(*output));
            let terms = self.outputs().filter(allowed).map(|output| Term { output, ..first.clone() });
            candidates.extend(terms.filter(|term| !model.terms.iter().any(|known| known.is_like(term))));
        }
        candidates
    }

    /// The `most` candidates that would each gain most alone, for the model evaluated last.
    pub(super) fn shortlist(&self, candidates: Vec<Term>, most: usize) -> Vec<Term> {
        if candidates.len() <= most {
            return candidates;
        }
        let rows = self.lesson.target.len();
        let (mut couplings, mut weighted) = (vec![0.0; rows * self.lesson.target.outputs], vec![0.0; rows]);
        for (output, coupling) in couplings.chunks_exact_mut(rows).enumerate() {
            self.coupling((output, output), 0, coupling);
        }
        let pulls = self.downhill(&candidates);
        let gain = |(term, pull): (Term, f64)| {
            self.kernels.multiply(&mut weighted, &couplings[term.output * rows..][..rows], &term.column);
            (pull * pull / (1.0 + f64::from(self.kernels.dot(&weighted, &term.column))), term)
        };
        let mut ranked: Vec<_> = candidates.into_iter().zip(pulls).map(gain).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(most).map(|(_, term)| term).collect()
    }

    /// The parabola around the model evaluated last, whose terms are the first `known` of `terms`.
    /// They are swept in, so the last column has their best weights and the others' pulls.
    fn parabola(&self, terms: &[Term], known: usize) -> Symmetric {
        let last = terms.len();
        let mut matrix = self.curvature(terms, last + 1);
        for (row, pull) in self.downhill(terms).into_iter().enumerate() {
            let held: f64 = (0..known).map(|column| matrix[(row, column)] * f64::from(terms[column].weight)).sum();
            matrix.add(row, last, pull + held);
        }
        (0..known).for_each(|pivot| matrix.sweep(pivot));
        matrix
    }

    /// Adds the best of `candidates` to the model evaluated last, with no weight yet, for as long
    /// as each promises more than its price. Returns what they promise in all, less their prices.
    pub(super) fn add_worthwhile(&self, model: &mut Model, candidates: Vec<Term>) -> f64 {
        let known = model.terms.len();
        let terms: Vec<_> = model.terms.iter().cloned().chain(candidates).collect();
        let mut matrix = self.parabola(&terms, known);
        let mut waiting: Vec<_> = (known..terms.len()).collect();
        let mut promised = 0.0;
        while model.terms.len() < MOST_TERMS + self.lesson.target.outputs {
            let gain =
                |&at: &usize| (0.5 * matrix[(at, terms.len())].powi(2) / matrix[(at, at)] - self.price(&terms[at]), at);
            let best = waiting.iter().map(gain).filter(|best| best.0.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((gain, at)) = best.filter(|best| best.0 > 0.0) else {
                break;
            };
            matrix.sweep(at);
            waiting.retain(|&other| other != at);
            model.terms.push(terms[at].clone());
            promised += gain;
        }
        promised
    }

    /// Removes terms from the fitted model that was evaluated last, while that lowers its objective.
    pub(super) fn prune(&mut self, model: &mut Model) {
        /// Where scores are sharp the parabola undervalues terms, so a removal may have to be undone.
        const MOST_FAILURES: usize = 3;
        let (mut most, mut failures, mut needed) = (usize::MAX, 0, Vec::<Term>::new());
        while failures < MOST_FAILURES {
            let (mut smaller, removed) = self.without_weakest(model, most, &needed);
            let Some(first) = removed.first() else { return };
            self.fit(&mut smaller, 4);
            if smaller.objective < model.objective {
                *model = smaller;
                continue;
            }
            if removed.len() == 1 {
                needed.push(first.clone());
                failures += 1;
            }
            most = removed.len().div_ceil(3);
            self.evaluate(model);
        }
    }

    /// The model without up to `most` terms that seem not to earn their price, and those terms.
    fn without_weakest(&self, model: &Model, most: usize, needed: &[Term]) -> (Model, Vec<Term>) {
        let (terms, last) = (&model.terms, model.terms.len());
        let mut matrix = self.parabola(terms, last);
        let (mut kept, mut removed): (Vec<_>, _) = ((0..last).collect(), Vec::new());
        while removed.len() < most {
            let profit = |&at: &usize| {
                let region = &terms[at].region.conditions;
                let is_alone = kept.iter().filter(|&&other| terms[other].region.conditions == *region).count() == 1;
                let price =
                    self.price(&terms[at]) + if is_alone { self.condition_price * region.len() as f64 } else { 0.0 };
                (-0.5 * matrix[(at, last)].powi(2) / matrix[(at, at)] - price, at)
            };
            let free =
                kept.iter().filter(|&&at| !terms[at].is_base() && !needed.iter().any(|term| term.is_like(&terms[at])));
            let Some((_, at)) = free.map(profit).filter(|weakest| weakest.0 < 0.0).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            matrix.sweep(at);
            kept.retain(|&other| other != at);
            removed.push(terms[at].clone());
        }
        let terms =
            kept.into_iter().map(|at| Term { weight: matrix[(at, last)] as f32, ..terms[at].clone() }).collect();
        (Model { terms, ..model.clone() }, removed)
    }
}

//! Growing a model: sparse linear scores first, then one region at a time.

use std::rc::Rc;

use walkon_data::Result;
use walkon_math::LANES;

use super::cuts::{BINS, Cuts, MOST_CONDITIONS};
use super::fit::Fitter;
use super::model::{Model, Region, Term};
use super::scan::Lead;
use crate::input::Input;
use crate::learn::Progress;

/// This many candidate terms are weighed against each other at once.
const SHORTLIST: usize = 48;
/// Conditions are sought on at most this many features.
const MOST_CUT_FEATURES: usize = 48;
/// How many leads of each kind are tried for a new region.
const BENDS: usize = 3;
const SURPRISES: usize = 2;

impl Fitter<'_> {
    /// Linear scores with every promising term, not yet pruned.
    pub(super) fn linear(&mut self) -> Model {
        let mut model = self.blank();
        let everywhere = model.terms[0].region.clone();
        let is_plain = |&at: &usize| !matches!(self.lesson.features[at].input, Some(Input::Size(_)));
        let features: Vec<_> = (0..self.lesson.features.len()).filter(is_plain).collect();
        let mut candidates = self.candidates(&model, &everywhere, &features);
        if candidates.len() <= SHORTLIST {
            model.terms.append(&mut candidates);
            self.fit(&mut model, 25);
            return model;
        }
        self.fit(&mut model, 3);
        for _ in 0..4 {
            candidates.retain(|term| !model.terms.iter().any(|known| known.is_like(term)));
            if self.add_worthwhile(&mut model, self.shortlist(candidates.clone(), SHORTLIST)) <= 0.0 {
                break;
            }
            self.fit(&mut model, 8);
        }
        model
    }

    /// Prunes a fitted model, and adds up to `rounds` regions to it.
    pub(super) fn grow(&mut self, model: &mut Model, rounds: usize, progress: &Progress) -> Result<()> {
        self.fit(model, 10);
        self.prune(model);
        self.enrich(model, &[]);
        self.prune(model);
        if rounds > 0 && model.regions().len() == 1 {
            self.confine_to_mode(model);
        }
        let cuts = if rounds > 0 { self.cuts(model) } else { Vec::new() };
        for _ in 0..rounds {
            progress.check()?;
            let features = self.leading_features(model);
            let parents = self.parents(model);
            let mut leads = self.bends(&parents, &cuts, &features);
            leads.truncate(BENDS);
            leads.extend(self.surprises(model, &parents, &cuts).into_iter().take(SURPRISES));
            let trials: Vec<_> = leads.iter().filter_map(|lead| self.try_lead(model, lead, &features)).collect();
            let Some((mut best, region)) = trials.into_iter().min_by(|a, b| a.0.objective.total_cmp(&b.0.objective))
            else {
                break;
            };
            self.reshape(&mut best, &region, &cuts);
            self.fit(&mut best, 6);
            self.enrich(&mut best, &features);
            self.prune(&mut best);
            if best.objective > model.objective - 0.1 * self.term_price {
                break;
            }
            *model = best;
        }
        let mut reshaped = model.clone();
        for region in model.regions().iter().filter(|region| !region.is_everywhere()) {
            self.reshape(&mut reshaped, region, &cuts);
        }
        self.fit(&mut reshaped, 8);
        self.prune(&mut reshaped);
        if reshaped.objective < model.objective + self.term_price {
            *model = reshaped;
        }
        self.evaluate(model);
        Ok(())
    }

    /// The model with terms in the lead's region, roughly fitted, if any are worth adding.
    fn try_lead(&mut self, model: &Model, lead: &Lead, features: &[usize]) -> Option<(Model, Rc<Region>)> {
        let region = Region::new(self.lesson, &lead.conditions);
        let mut trial = model.clone();
        if let Some(option) = lead.overlooked {
            self.overrule(&mut trial, &region, option);
        }
        self.evaluate(&mut trial);
        let mut features = features.to_vec();
        features
            .extend(lead.conditions.last().map(|condition| condition.feature).filter(|own| !features.contains(own)));
        let candidates = self.shortlist(self.candidates(&trial, &region, &features), SHORTLIST);
        self.add_worthwhile(&mut trial, candidates);
        (trial.terms.len() > model.terms.len()).then(|| {
            self.fit(&mut trial, 3);
            (trial, region)
        })
    }

    /// Gives `option` a bonus in `region`, as large as it takes to outweigh sharp scores.
    fn overrule(&mut self, model: &mut Model, region: &Rc<Region>, option: usize) {
        let (output, sign) = if self.outputs().contains(&option) { (option, 1.0) } else { (1, -1.0) };
        model.terms.push(Term::new(self.lesson, region, None, output));
        let last = model.terms.len() - 1;
        let objective = |size: f32| {
            model.terms[last].weight = sign * size;
            self.evaluate(model);
            (model.objective, sign * size)
        };
        let tried = [2.0, 5.0, 12.0, 30.0, 70.0].map(objective);
        model.terms[last].weight = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1);
    }

    /// Offers the fitted model's regions more terms, which a new region may have made worthwhile.
    pub(super) fn enrich(&mut self, model: &mut Model, features: &[usize]) {
        let all: Vec<_> = (0..self.lesson.features.len()).collect();
        let offer =
            |region: &Rc<Region>| self.candidates(model, region, if region.is_everywhere() { &all } else { features });
        let candidates = self.shortlist(model.regions().iter().flat_map(offer).collect(), SHORTLIST / 2);
        if self.add_worthwhile(model, candidates) > 0.0 {
            self.fit(model, 6);
        }
    }

    /// The regions that may be narrowed: the model's own, and what their last conditions leave out.
    fn parents(&self, model: &Model) -> Vec<Rc<Region>> {
        let mut parents = model.regions();
        parents.retain(|region| region.conditions.len() < MOST_CONDITIONS);
        for at in 0..parents.len() {
            if let Some((last, rest)) = parents[at].conditions.split_last() {
                let sibling = [rest, &[last.opposite()]].concat();
                if parents.iter().all(|known| known.conditions != sibling) {
                    parents.push(Region::new(self.lesson, &sibling));
                }
            }
        }
        parents
    }

    /// How much each feature matters to the model.
    pub(super) fn importance(&self, model: &Model) -> Vec<f32> {
        let mut importance = vec![0.0; self.lesson.features.len()];
        for term in &model.terms {
            let size = term.weight.abs() * self.kernels.dot(&term.column, &term.column).sqrt();
            term.slope.iter().for_each(|slope| importance[slope.feature] += size);
        }
        importance
    }

    /// The features that get slopes in new regions: the most important, numbers before flags.
    fn leading_features(&self, model: &Model) -> Vec<usize> {
        let (importance, features) = (self.importance(model), &self.lesson.features);
        let mut leading: Vec<_> = (0..features.len())
            .filter(|&at| {
                features[at].only_for.is_none()
                    && features[at].can_weigh(0)
                    && !matches!(features[at].input, Some(Input::Size(_)))
            })
            .collect();
        let rank = |at: usize| importance[at] * if features[at].is_flag { 0.25 } else { 1.0 };
        leading.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        leading.truncate(LANES - 1);
        leading
    }

    /// The features to seek conditions on: those in the model, and those whose bins differ most in
    /// what was done.
    fn cuts(&self, model: &Model) -> Vec<Cuts> {
        let features = (0..self.lesson.features.len()).filter(|&at| !self.lesson.features[at].tested.is_empty());
        let mut cuts: Vec<_> = features.map(|feature| Cuts::new(self.lesson, feature)).collect();
        if cuts.len() > MOST_CUT_FEATURES {
            let importance = self.importance(model);
            let mut ranked: Vec<_> =
                cuts.into_iter().map(|cuts| (importance[cuts.feature] > 0.0, self.unevenness(&cuts), cuts)).collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            // Half of the places go by unevenness alone.
            ranked[MOST_CUT_FEATURES / 2..].sort_by_key(|entry| !entry.0);
            cuts = ranked.into_iter().take(MOST_CUT_FEATURES).map(|entry| entry.2).collect();
        }
        cuts
    }

    /// The greatest standardised sum of the last evaluated model's misses on one side of a cut.
    fn unevenness(&self, cuts: &Cuts) -> f32 {
        let target = &self.lesson.target;
        let mut most = 0.0f32;
        for (output, fitted) in self.assessment.chances.chunks_exact(target.len()).enumerate() {
            let mut bins = [(0.0, 0.0); BINS + 1];
            for ((&bin, fitted), &value) in cuts.bins.iter().zip(fitted).zip(&target.values) {
                let miss = if target.stick.is_some() { value } else { f32::from(value == output as f32) } - fitted;
                let (sum, squares) = &mut bins[usize::from(bin)];
                (*sum, *squares) = (*sum + miss, *squares + miss * miss);
            }
            let whole = bins.iter().fold((0.0, 0.0), |total, bin| (total.0 + bin.0, total.1 + bin.1));
            let mut side = (0.0, 0.0);
            for bin in &bins[..cuts.thresholds.len()] {
                side = (side.0 + bin.0, side.1 + bin.1);
                for (sum, squares) in [side, (whole.0 - side.0, whole.1 - side.1)] {
                    most = most.max(sum * sum / (squares + 1.0));
                }
            }
        }
        most
    }
}

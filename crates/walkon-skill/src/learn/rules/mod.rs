//! The rule learner. `docs/learning.md` gives the method.

mod cuts;
mod fit;
mod grow;
mod model;
mod modes;
mod scan;
mod stepwise;
mod veto;
mod write;

use walkon_data::{Result, Schema};
use walkon_math::correlation;

use super::Progress;
use super::lesson::Lesson;
use super::likelihood::{Assessment, Noise};
use crate::format::RuleFile;
use fit::Fitter;
use model::{Model, Region, Slope, Term};

/// A model, with its lesson.
pub(super) struct Fitted {
    pub(super) lesson: Lesson,
    pub(super) model: Model,
    /// What a frame counts for as evidence.
    worth: f32,
}

impl Fitted {
    /// Linear scores alone, not pruned: quick, for comparing ways to read a demonstration.
    pub(super) fn linear(lesson: Lesson) -> Self {
        let model = Fitter::new(&lesson).linear();
        Self { lesson, model, worth: 1.0 }
    }

    /// Counts frames for less where the model's misses run in streaks. A person's neighbouring
    /// frames are not independent evidence, and taking them so would turn whims into rules.
    pub(super) fn discounted(mut self) -> Self {
        let (target, assessment) = (&self.lesson.target, self.assess().1);
        let is_holding = matches!(self.model.noise, Noise::Keys { hold, .. } if hold > 0.1);
        let misses: Vec<_> = (assessment.chances.chunks_exact(target.len()).enumerate())
            .flat_map(|(output, fitted)| {
                let shown = move |value: f32| {
                    if target.stick.is_some() { value } else { f32::from(value == output as f32) }
                };
                // Holding a key is in the model already, so those frames are no streak of misses.
                let rows = fitted.iter().zip(&target.values).zip(&target.previous).zip(&assessment.meant);
                rows.map(move |(((fitted, &value), &previous), &meant)| {
                    (shown(value) - fitted) * if is_holding && value == previous { meant } else { 1.0 }
                })
            })
            .collect();
        let streakiness = correlation(misses.windows(2).map(|pair| (pair[0], pair[1]))).max(0.0);
        self.worth = (1.0 - streakiness).max(0.1);
        self.lesson.target.weights.iter_mut().for_each(|weight| *weight *= self.worth);
        self
    }

    /// Prunes the model and adds up to `rounds` regions.
    pub(super) fn grown(mut self, rounds: usize, progress: &Progress) -> Result<Self> {
        Fitter::new(&self.lesson).grow(&mut self.model, rounds, progress)?;
        Ok(self)
    }

    /// The same rules with their weights fitted to a larger sample.
    pub(super) fn refitted(self, mut lesson: Lesson) -> Self {
        lesson.target.weights.iter_mut().for_each(|weight| *weight *= self.worth);
        let mut model = self.model.moved(&lesson);
        Fitter::new(&lesson).fit(&mut model, 8);
        Self { lesson, model, ..self }
    }

    /// Rules out the options that were never meant while a flag held.
    pub(super) fn with_vetoes(mut self) -> Self {
        Fitter::new(&self.lesson).veto(&mut self.model);
        self
    }

    /// The scores, one output after another, and their assessment.
    pub(super) fn assess(&self) -> (Vec<f32>, Assessment) {
        let mut fitter = Fitter::new(&self.lesson);
        fitter.evaluate(&mut self.model.clone());
        (fitter.scores, fitter.assessment)
    }

    pub(super) fn noise(&self) -> &Noise {
        &self.model.noise
    }

    /// The rules, with `offsets` added to each option's score.
    pub(super) fn write(mut self, offsets: &[f32], schema: &Schema, branch: usize) -> Vec<RuleFile> {
        // Of two options only the second has rules, so it takes the first one's offset too.
        let shift = if offsets.len() == 2 { offsets[0] } else { 0.0 };
        for term in self.model.terms.iter_mut().filter(|term| term.is_base()) {
            term.weight += offsets.get(term.output).map_or(0.0, |offset| offset - shift);
        }
        write::rules(&self.model, &self.lesson, schema, branch)
    }
}

/// Fits a plain softmax, with no slips, to a lesson whose features each serve one option.
/// Returns each option's bias, each feature's weight, and the misfit.
pub(super) fn fit_probes(lesson: &Lesson) -> (Vec<f32>, Vec<f32>, f64) {
    let everywhere = Region::new(lesson, &[]);
    let biases = (0..lesson.target.outputs).map(|output| Term::new(lesson, &everywhere, None, output));
    let probes = lesson.features.iter().enumerate().map(|(feature, probe)| {
        Term::new(lesson, &everywhere, Some(Slope { feature, centre: 0.0 }), probe.only_for.unwrap_or(0))
    });
    let mut model = Model {
        terms: biases.chain(probes).collect(),
        noise: Noise::Keys { slips: vec![0.0; lesson.target.outputs], hold: 0.0 },
        objective: 0.0,
    };
    Fitter::new(lesson).fit(&mut model, 20);
    let mut biases: Vec<_> = model.terms.iter().map(|term| term.weight).collect();
    let weights = biases.split_off(lesson.target.outputs);
    (biases, weights, model.objective)
}

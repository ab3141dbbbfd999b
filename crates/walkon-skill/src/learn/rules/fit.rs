//! Fitting a model's weights by Newton's method.

use walkon_math::{Kernels, Symmetric};

use super::model::{Model, Region, Term};
use crate::input::Input;
use crate::learn::lesson::Lesson;
use crate::learn::likelihood::Assessment;

/// Second derivatives are summed over this many rows at a time, which stay in the nearest cache.
const CHUNK: usize = 512;

/// What a term, the size of a sense on top of that, and a condition must gain in log-likelihood.
const TERM_PRICE: f64 = 0.4;
const SIZE_PRICE: f64 = 0.5;
const CONDITION_PRICE: f64 = 3.0;
const PRICE_PER_FRAME: f64 = 5e-4;

/// A prior on standardised weights: Student's t, times a wide normal that keeps them finite.
#[derive(Clone, Copy)]
struct Prior {
    /// The size of weight from which it hardly minds a larger one.
    scale: f64,
    ridge: f64,
}

const TAIL: f64 = 0.75;
const CHOICE_PRIOR: Prior = Prior { scale: 3.0, ridge: 0.02 };
const ANALOGUE_PRIOR: Prior = Prior { scale: 1.0, ridge: 0.003 };

/// Fits models to one lesson.
pub(super) struct Fitter<'a> {
    pub(super) lesson: &'a Lesson,
    pub(super) kernels: Kernels,
    /// What a term and a condition must each gain in log-likelihood to be worth having.
    pub(super) term_price: f64,
    pub(super) condition_price: f64,
    size_price: f64,
    prior: Prior,
    /// For the model that was evaluated last.
    pub(super) scores: Vec<f32>,
    pub(super) assessment: Assessment,
}

impl<'a> Fitter<'a> {
    pub(super) fn new(lesson: &'a Lesson) -> Self {
        let evidence = f64::from(lesson.target.total_weight());
        let choices = libm::log(2.0 + lesson.features.len() as f64);
        Self {
            lesson,
            kernels: Kernels::best(),
            // Prices rise with a long demonstration, so that its rules stay few.
            term_price: TERM_PRICE + evidence * PRICE_PER_FRAME,
            // A short demonstration stays mostly on one side of zero, where a size mimics its sense.
            size_price: SIZE_PRICE + 6.0 * libm::exp(-(lesson.target.len() as f64) / 500.0),
            condition_price: choices + CONDITION_PRICE + evidence * PRICE_PER_FRAME,
            prior: if lesson.target.stick.is_some() { ANALOGUE_PRIOR } else { CHOICE_PRIOR },
            scores: Vec::new(),
            assessment: Assessment::default(),
        }
    }

    /// The outputs that terms may add to. Of two options, one can stay at zero.
    pub(super) fn outputs(&self) -> std::ops::Range<usize> {
        usize::from(self.lesson.target.outputs == 2)..self.lesson.target.outputs
    }

    /// A model with only a starting score for each output.
    pub(super) fn blank(&mut self) -> Model {
        let everywhere = Region::new(self.lesson, &[]);
        let terms = self.outputs().map(|output| Term::new(self.lesson, &everywhere, None, output)).collect();
        let mut model = Model { terms, noise: self.lesson.target.first_noise(), objective: 0.0 };
        self.evaluate(&mut model);
        model
    }

    /// What a term must gain. The size of a sense costs more, so that the sense itself wins a tie.
    pub(super) fn price(&self, term: &Term) -> f64 {
        let input = term.slope.and_then(|slope| self.lesson.features[slope.feature].input);
        self.term_price + if matches!(input, Some(Input::Size(_))) { self.size_price } else { 0.0 }
    }

    /// Minus the log of a heavy-tailed prior: it keeps weak terms small and lets strong ones be sharp.
    fn penalty(&self, term: &Term) -> f64 {
        let weight = f64::from(term.weight);
        let tail = if term.is_base() {
            0.0
        } else {
            TAIL * libm::log1p((weight / self.prior.scale).powi(2)) + self.price(term)
        };
        tail + 0.5 * self.prior.ridge * weight * weight
    }

    /// The curvature of a parabola that touches the prior at this weight and lies above it.
    fn stiffness(&self, term: &Term) -> f64 {
        let tail = 2.0 * TAIL / (self.prior.scale.powi(2) + f64::from(term.weight).powi(2));
        self.prior.ridge + if term.is_base() { 0.0 } else { tail }
    }

    pub(super) fn write_scores(&self, terms: &[Term], scores: &mut Vec<f32>) {
        let rows = self.lesson.target.len();
        scores.clear();
        scores.resize(rows * self.lesson.target.outputs, 0.0);
        for term in terms {
            self.kernels.add_scaled(&mut scores[term.output * rows..][..rows], term.weight, &term.column);
        }
    }

    /// Sets the model's objective, and this fitter's scores and assessment.
    pub(super) fn evaluate(&mut self, model: &mut Model) {
        let mut scores = std::mem::take(&mut self.scores);
        self.write_scores(&model.terms, &mut scores);
        self.lesson.target.assess(self.kernels, &scores, &model.noise, &mut self.assessment);
        self.scores = scores;
        let conditions: usize = model.regions().iter().map(|region| region.conditions.len()).sum();
        let penalties: f64 = model.terms.iter().map(|term| self.penalty(term)).sum();
        model.objective = self.assessment.loss + penalties + self.condition_price * conditions as f64;
    }

    /// Takes up to `steps` Newton steps. Afterwards the model is the one evaluated last.
    pub(super) fn fit(&mut self, model: &mut Model, steps: usize) {
        self.evaluate(model);
        for _ in 0..steps {
            let before = model.clone();
            let curvature = self.curvature(&model.terms, model.terms.len());
            let Some(step) = curvature.solve(&self.downhill(&model.terms)) else { return };
            if model.noise.is_present() {
                model.noise = self.lesson.target.estimate_noise(&model.noise, &self.assessment);
            }
            // Slips make the true curvature lower than the one used, so a longer step is tried first.
            let longest = if self.lesson.target.stick.is_some() { 1.0 } else { 1.5 };
            let improved = [longest, 0.6, 0.15, 0.03].into_iter().any(|length| {
                for ((term, old), step) in model.terms.iter_mut().zip(&before.terms).zip(&step) {
                    term.weight = old.weight + length * *step as f32;
                }
                self.evaluate(model);
                model.objective < before.objective
            });
            if !improved {
                *model = before;
                return self.evaluate(model);
            }
            if before.objective - model.objective < 0.1 * self.term_price {
                return;
            }
        }
    }

    /// Minus the gradient of the objective, for the model that was evaluated last.
    pub(super) fn downhill(&self, terms: &[Term]) -> Vec<f64> {
        let rows = self.lesson.target.len();
        let pull = |term: &Term| {
            f64::from(self.kernels.dot(&term.column, &self.assessment.pulls[term.output * rows..][..rows]))
        };
        terms.iter().map(|term| pull(term) - self.stiffness(term) * f64::from(term.weight)).collect()
    }

    /// Writes the second derivative between two outputs' scores, for the rows from `start`.
    pub(super) fn coupling(&self, (one, other): (usize, usize), start: usize, out: &mut [f32]) {
        let (rows, curvatures) = (self.lesson.target.len(), &self.assessment.curvatures[start..][..out.len()]);
        if self.lesson.target.stick.is_some() {
            return out.copy_from_slice(curvatures);
        }
        let [ones, others] = [one, other].map(|output| &self.assessment.chances[output * rows + start..][..out.len()]);
        let same = f32::from(one == other);
        for ((out, curvature), (one, other)) in out.iter_mut().zip(curvatures).zip(ones.iter().zip(others)) {
            *out = curvature * one * (same - other);
        }
    }

    /// The objective's second derivatives, in a matrix of `size`, for the model evaluated last.
    pub(super) fn curvature(&self, terms: &[Term], size: usize) -> Symmetric {
        let mut by_output = vec![Vec::new(); self.lesson.target.outputs];
        terms.iter().enumerate().for_each(|(at, term)| by_output[term.output].push(at));
        let mut matrix = Symmetric::zeros(size);
        let (mut coupling, mut weighted) = ([0.0; CHUNK], [0.0; CHUNK]);
        for start in (0..self.lesson.target.len()).step_by(CHUNK) {
            let length = CHUNK.min(self.lesson.target.len() - start);
            let part = |at: usize| &terms[at].column[start..][..length];
            for (one, ones) in by_output.iter().enumerate().filter(|(_, ones)| !ones.is_empty()) {
                for (other, others) in by_output[..=one].iter().enumerate().filter(|(_, others)| !others.is_empty()) {
                    self.coupling((one, other), start, &mut coupling[..length]);
                    for &row in ones {
                        self.kernels.multiply(&mut weighted, &coupling, part(row));
                        for &column in others.iter().filter(|&&column| one != other || column <= row) {
                            matrix.add(row, column, self.kernels.dot(&weighted[..length], part(column)).into());
                        }
                    }
                }
            }
        }
        for (at, term) in terms.iter().enumerate() {
            // The sums were made in single precision; the extra sliver outweighs their rounding.
            matrix.add(at, at, self.stiffness(term) + 1e-5 * matrix[(at, at)]);
        }
        matrix
    }
}

//! Rules while they are being learned: weighted terms, each confined to a region.

use std::rc::Rc;

use crate::history::MISSING;
use crate::learn::lesson::Lesson;
use crate::learn::likelihood::Noise;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Condition {
    pub(super) feature: usize,
    pub(super) threshold: f32,
    /// Whether it asks for less than the threshold, or for at least it.
    pub(super) below: bool,
}

impl Condition {
    pub(super) fn holds(self, value: f32) -> bool {
        ((value < self.threshold) == self.below) & (value != MISSING)
    }

    pub(super) fn opposite(self) -> Self {
        Self { below: !self.below, ..self }
    }
}

/// Where all of some conditions hold.
#[derive(Debug)]
pub(super) struct Region {
    pub(super) conditions: Vec<Condition>,
    /// For each row of the lesson, 1 inside and 0 outside.
    pub(super) mask: Rc<[f32]>,
}

impl Region {
    /// Of two conditions on one side of one feature, only the stricter is kept.
    pub(super) fn new(lesson: &Lesson, given: &[Condition]) -> Rc<Self> {
        let mut conditions = Vec::<Condition>::new();
        for &condition in given {
            match conditions
                .iter_mut()
                .find(|known| (known.feature, known.below) == (condition.feature, condition.below))
            {
                Some(known) if condition.below == (condition.threshold < known.threshold) => *known = condition,
                Some(_) => {}
                None => conditions.push(condition),
            }
        }
        let mut mask = vec![1.0; lesson.target.len()];
        for condition in &conditions {
            for (inside, &value) in mask.iter_mut().zip(&lesson.features[condition.feature].tested) {
                *inside = if condition.holds(value) { *inside } else { 0.0 };
            }
        }
        Rc::new(Self { conditions, mask: mask.into() })
    }

    pub(super) fn is_everywhere(&self) -> bool {
        self.conditions.is_empty()
    }
}

/// A standardised feature, measured from `centre`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slope {
    pub(super) feature: usize,
    pub(super) centre: f32,
}

/// Adds `weight`, or `weight` times a slope, to one output inside a region.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) region: Rc<Region>,
    pub(super) slope: Option<Slope>,
    pub(super) output: usize,
    pub(super) weight: f32,
    /// What the weight multiplies in each row.
    pub(super) column: Rc<[f32]>,
}

impl Term {
    pub(super) fn new(lesson: &Lesson, region: &Rc<Region>, slope: Option<Slope>, output: usize) -> Self {
        let column = match slope {
            Some(Slope { feature, centre }) => lesson.features[feature]
                .standard
                .iter()
                .zip(region.mask.iter())
                .map(|(value, inside)| (value - centre) * inside)
                .collect(),
            None => region.mask.clone(),
        };
        Self { region: region.clone(), slope, output, weight: 0.0, column }
    }

    /// The same term in another region or lesson.
    pub(super) fn moved(&self, lesson: &Lesson, region: &Rc<Region>) -> Self {
        Self { weight: self.weight, ..Self::new(lesson, region, self.slope, self.output) }
    }

    /// Whether it is an output's starting score, which every model has.
    pub(super) fn is_base(&self) -> bool {
        self.region.is_everywhere() && self.slope.is_none()
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let feature = |term: &Self| term.slope.map(|slope| slope.feature);
        (self.output, feature(self)) == (other.output, feature(other))
            && self.region.conditions == other.region.conditions
    }
}

#[derive(Clone, Debug)]
pub(in crate::learn) struct Model {
    pub(super) terms: Vec<Term>,
    pub(in crate::learn) noise: Noise,
    /// Minus the log-likelihood, plus the prior and the price of each term and condition.
    pub(in crate::learn) objective: f64,
}

impl Model {
    /// Its regions, in order of their first term.
    pub(super) fn regions(&self) -> Vec<Rc<Region>> {
        let mut regions = Vec::<Rc<Region>>::new();
        for term in &self.terms {
            if regions.iter().all(|known| known.conditions != term.region.conditions) {
                regions.push(term.region.clone());
            }
        }
        regions
    }

    /// The same model for the rows of another lesson with the same features.
    pub(super) fn moved(&self, lesson: &Lesson) -> Self {
        let mut moved = self.clone();
        for region in self.regions() {
            moved.replace(lesson, &region, &Region::new(lesson, &region.conditions));
        }
        moved
    }

    pub(super) fn replace(&mut self, lesson: &Lesson, old: &Region, new: &Rc<Region>) {
        for term in self.terms.iter_mut().filter(|term| term.region.conditions == old.conditions) {
            *term = term.moved(lesson, new);
        }
    }
}

//! Learning boxes by version spaces (Mitchell 1978), in the four stages of Abdul Karim and Sanza.
//!
//! Only each version space's most specific box is kept, since the general boundary grows
//! exponentially. Where growing a box would contradict the demonstration, another is opened.

use walkon_data::Result;
use walkon_math::round_to_digits;

use super::Progress;
use super::examples::Examples;
use crate::boxes::{Axis, Bound, BoxSet, Case, Origin, USUAL_STRENGTH};
use crate::history::MISSING;

const MOST_OBSERVATIONS: usize = 2000;
/// A box may hold this much of other actions, against its own frames, since people slip.
const TOLERANCE: f32 = 0.12;
/// A number that moved by less than this share of its range has not changed.
const UNCHANGED: f32 = 0.01;
/// An analogue action is learned as this many steps over its range.
const STEPS: f32 = 8.0;
/// This many of the nearest boxes are tried before another is opened.
const TRIED: usize = 3;

/// Frames in a row with the same senses and action.
#[derive(Clone)]
struct Observation {
    senses: Vec<f32>,
    action: f32,
    frames: f32,
}

/// Boxes for one action over the given senses, the strongest first.
pub(super) fn learn(
    examples: &Examples,
    branch: usize,
    senses: &[usize],
    rows: &[usize],
    progress: &Progress,
) -> Result<Vec<Case>> {
    let axes: Vec<_> = examples.senses.iter().map(Axis::of).collect();
    let mut observations = observe(examples, branch, senses, &axes, rows);
    observations =
        observations.iter().step_by(observations.len().div_ceil(MOST_OBSERVATIONS).max(1)).cloned().collect();
    let (early, late) = observations.split_at(3 * observations.len() / 4);
    let agreement = |tolerance: f32| {
        let set = BoxSet {
            cases: Space { axes: &axes, senses, observations: early, tolerance }.boxes(progress)?,
            axes: axes.clone(),
        };
        let strongest = |senses: &[f32]| {
            set.deciding(senses).map(|at| &set.cases[at]).max_by(|a, b| a.strength.total_cmp(&b.strength))
        };
        let agreeing =
            late.iter().filter(|shown| strongest(&shown.senses).is_some_and(|case| case.action == shown.action));
        Result::Ok(agreeing.map(|shown| shown.frames).sum::<f32>())
    };
    // Tolerating slips blurs the boxes of someone who makes none.
    let (strict, tolerant) = rayon::join(|| agreement(0.0), || agreement(TOLERANCE));
    let tolerance = if strict? > 1.01 * tolerant? { 0.0 } else { TOLERANCE };
    Space { axes: &axes, senses, observations: &observations, tolerance }.boxes(progress)
}

/// Drops the frames in which nothing changed.
fn observe(examples: &Examples, branch: usize, wanted: &[usize], axes: &[Axis], rows: &[usize]) -> Vec<Observation> {
    let (demonstration, mut observations) = (examples.demonstration, Vec::<Observation>::new());
    let extent = demonstration.extents[branch];
    let step = (extent.high - extent.low) / STEPS;
    for &row in rows {
        let prompt = demonstration.prompt(examples.span(row), examples.sources[row].frame as usize, examples.delay);
        let senses: Vec<_> = prompt.iter().map(|&value| if value.is_nan() { MISSING } else { value }).collect();
        let mut action = examples.action(row, branch, 0);
        if demonstration.schema.actions[branch].option_count() == 0 && step > 0.0 {
            action = round_to_digits(extent.low + step * ((action - extent.low) / step).round(), 4);
        }
        let is_same = |last: &Observation, sense: usize| match axes[sense] {
            Axis::Labels => last.senses[sense] == senses[sense],
            Axis::Span(span) => (last.senses[sense] - senses[sense]).abs() <= UNCHANGED * span,
        };
        match observations.last_mut() {
            Some(last) if last.action == action && wanted.iter().all(|&sense| is_same(last, sense)) => {
                last.frames += examples.weight(row)
            }
            _ => observations.push(Observation { senses, action, frames: examples.weight(row) }),
        }
    }
    observations
}

struct Space<'a> {
    axes: &'a [Axis],
    senses: &'a [usize],
    observations: &'a [Observation],
    tolerance: f32,
}

impl Space<'_> {
    fn boxes(&self, progress: &Progress) -> Result<Vec<Case>> {
        let mut cases = self.grow(progress)?;
        self.merge(&mut cases, progress)?;
        self.weigh(&mut cases);
        self.share_labels(&mut cases);
        cases.iter_mut().for_each(|case| self.simplify(case));
        Ok(cases)
    }

    fn around(&self, observation: &Observation) -> Case {
        let bound = |&sense: &usize| Bound::at(sense, self.axes[sense], observation.senses[sense]);
        Case {
            bounds: self.senses.iter().map(bound).collect(),
            action: observation.action,
            strength: 0.0,
            origin: Origin::Demonstrated,
        }
    }

    /// The smallest box around two, unless that holds too much of another action.
    fn join(&self, one: &Case, other: &Case) -> Option<Case> {
        let bounds = one.bounds.iter().zip(&other.bounds).map(|(one, other)| one.joined(*other)).collect();
        let joined = Case { bounds, ..*one };
        let (mut own, mut slips, mut longest) = (0.0, 0.0, 0.0f32);
        for inside in self.observations.iter().filter(|observation| joined.admits(&observation.senses)) {
            if inside.action == joined.action {
                own += inside.frames;
            } else {
                slips += inside.frames;
                longest = longest.max(inside.frames);
            }
        }
        // However large the box, it must not swallow much of a rare action, nor a long press.
        let others: f32 =
            self.observations.iter().filter(|other| other.action != joined.action).map(|other| other.frames).sum();
        (slips <= self.tolerance * own.min(others) && longest <= 3.0).then_some(joined)
    }

    /// Joins `case` to one of the nearest boxes of its action, if any will take it.
    fn absorb(&self, cases: &mut [Case], case: &Case, distance: impl Fn(&Case) -> f32) -> bool {
        let alike = cases.iter().enumerate().filter(|(_, other)| other.action == case.action);
        let mut nearest: Vec<_> = alike.map(|(at, other)| (distance(other), at)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let joined = nearest.iter().take(TRIED).find_map(|&(_, at)| Some((at, self.join(&cases[at], case)?)));
        joined.map(|(at, joined)| cases[at] = joined).is_some()
    }

    fn grow(&self, progress: &Progress) -> Result<Vec<Case>> {
        let mut cases = Vec::<Case>::new();
        for observation in self.observations {
            progress.check()?;
            if !cases.iter().any(|case| case.action == observation.action && case.admits(&observation.senses)) {
                let point = self.around(observation);
                if !self.absorb(&mut cases, &point, |case| case.distance(self.axes, &observation.senses)) {
                    cases.push(point);
                }
            }
        }
        Ok(cases)
    }

    /// Generalises: the most specific boxes, which are the latest, join others where they can.
    fn merge(&self, cases: &mut Vec<Case>, progress: &Progress) -> Result<()> {
        for at in (0..cases.len()).rev() {
            progress.check()?;
            let case = cases.remove(at);
            let member = self.observations.iter().find(|observation| case.admits(&observation.senses));
            if !self
                .absorb(cases, &case, |other| member.map_or(0.0, |member| other.distance(self.axes, &member.senses)))
            {
                cases.insert(at, case);
            }
        }
        Ok(())
    }

    /// Lets the strongest boxes admit the labels under which their action was also shown, where
    /// nothing contradicts that. Someone who walked on the road at green walks on if it turns red.
    fn share_labels(&self, cases: &mut [Case]) {
        let strongest = cases.len().min(12);
        for (own, other) in (0..strongest).flat_map(|own| (0..strongest).map(move |other| (own, other))) {
            for at in (0..self.senses.len()).filter(|&at| self.axes[self.senses[at]] == Axis::Labels) {
                let mut wider = cases[own].clone();
                wider.bounds[at] = cases[other].bounds[at];
                if cases[own].action == cases[other].action
                    && let Some(joined) = self.join(&cases[own], &wider)
                {
                    cases[own] = joined;
                }
            }
        }
    }

    /// Gives each box a strength from the count and the duration of its observations, and drops
    /// those that hold nothing but slips.
    fn weigh(&self, cases: &mut Vec<Case>) {
        let all_frames: f32 = self.observations.iter().map(|observation| observation.frames).sum();
        cases.retain_mut(|case| {
            let inside = self.observations.iter().filter(|observation| case.admits(&observation.senses));
            let (own, others): (Vec<_>, Vec<_>) = inside.partition(|observation| observation.action == case.action);
            let [frames, against] =
                [&own, &others].map(|list| list.iter().map(|observation| observation.frames).sum::<f32>());
            // Slips are many short observations, so the count must not outweigh the duration.
            case.strength = frames / all_frames * (1.0 + own.len() as f32 / self.observations.len() as f32);
            let of_action =
                self.observations.iter().filter(|other| other.action == case.action).map(|other| other.frames);
            frames > 0.5 * against && (self.tolerance == 0.0 || frames > 2.0 || 20.0 * frames > of_action.sum())
        });
        let mean = cases.iter().map(|case| case.strength).sum::<f32>() / cases.len() as f32;
        cases.iter_mut().for_each(|case| case.strength = (case.strength * USUAL_STRENGTH / mean).max(0.01));
        cases.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    }

    /// Frees the senses whose bounds admit everything shown, and shortens the others' numbers.
    fn simplify(&self, case: &mut Case) {
        case.bounds
            .retain(|bound| !self.observations.iter().all(|observation| bound.admits(observation.senses[bound.sense])));
        for bound in case.bounds.iter_mut().filter(|bound| bound.low <= bound.high) {
            let Axis::Span(span) = self.axes[bound.sense] else { continue };
            let slack = 0.5 * UNCHANGED * span;
            bound.low = walkon_math::shortest_between(bound.low - slack, bound.low).min(bound.low);
            bound.high = walkon_math::shortest_between(bound.high, bound.high + slack).max(bound.high);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges(points: &[([f32; 2], f32)]) -> Vec<[[f32; 2]; 2]> {
        let observations: Vec<_> = points
            .iter()
            .map(|&(senses, action)| Observation { senses: senses.to_vec(), action, frames: 1.0 })
            .collect();
        let space =
            Space { axes: &[Axis::Span(10.0); 2], senses: &[0, 1], observations: &observations, tolerance: 0.0 };
        let cases = space.grow(&Progress::default()).unwrap();
        cases
            .iter()
            .filter(|case| case.action == 1.0)
            .map(|case| [0, 1].map(|at| [case.bounds[at].low, case.bounds[at].high]))
            .collect()
    }

    #[test]
    fn the_specific_box_is_the_known_one_and_a_contradiction_opens_a_second() {
        let points = [([4.0, 4.0], 1.0), ([6.0, 5.0], 1.0), ([2.0, 4.0], 0.0), ([8.0, 8.0], 0.0), ([5.0, 4.0], 0.0)];
        assert_eq!(ranges(&points[..4]), [[[4.0, 6.0], [4.0, 5.0]]]);
        assert_eq!(ranges(&points), [[[4.0, 4.0], [4.0, 4.0]], [[6.0, 6.0], [5.0, 5.0]]]);
    }
}

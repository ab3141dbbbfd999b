//! Learning the demonstrator's manner: how they strayed from what they meant.

use indexmap::IndexMap;
use walkon_math::round_to_digits;

use super::agreement::{Comparison, Past, replay};
use super::demonstration::Demonstration;
use super::lesson::{Feature, Lesson};
use super::likelihood::{Noise, Target};
use super::rules::fit_probes;
use crate::Skill;
use crate::format::{HOLD_LENGTHS, Habit, MannerFile, Stick};
use crate::manner::{hold_length, intention};
use crate::policy::log_sum_exp;

/// A manner has few numbers, and this many frames pin them down.
const MOST_FRAMES: usize = 8000;

/// Each action's manner, given the skill that says what was meant and the slips found with it.
pub(super) fn manners(
    skill: &Skill,
    demonstration: &Demonstration,
    noises: &[Option<Noise>],
) -> Vec<Option<MannerFile>> {
    let stride = demonstration.len().div_ceil(MOST_FRAMES).min(demonstration.spans.len());
    let wanted: std::collections::HashSet<_> =
        demonstration.spans.iter().step_by(stride).map(|span| span.frames.start).collect();
    let (mut scores, mut held) = (Vec::new(), Vec::new());
    let comparisons = replay(
        skill,
        demonstration,
        Past::Demonstrators,
        |span| wanted.contains(&span.frames.start),
        |state, _| {
            scores.extend_from_slice(state.scores(&skill.0));
            held.extend(state.history.branches.iter().map(|presses| presses.held));
        },
    );
    let manner = |(branch, comparisons): (usize, &Vec<Comparison>)| {
        let comparisons = &comparisons[..comparisons.len().min(MOST_FRAMES)];
        let Some(Noise::Keys { slips, hold }) = &noises[branch] else {
            return stick(comparisons).map(MannerFile::Stick);
        };
        let own_scores = |frame: &Comparison| {
            &scores[frame.decision * skill.0.score_count..][skill.0.policies[branch].scores.clone()]
        };
        let own_held = |frame: &Comparison| held[frame.decision * noises.len() + branch];
        let sharpnesses = [1.0, 2.0, 4.0].into_iter().filter(|_| !comparisons.is_empty());
        let fits = sharpnesses.map(|sharpness| keys(comparisons, (slips, *hold), sharpness, own_scores, own_held));
        let (habits, _) = fits.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(MannerFile::Keys(
            skill.schema().actions[branch].labels().into_iter().zip(habits).collect::<IndexMap<_, _>>(),
        ))
    };
    comparisons.iter().enumerate().map(manner).collect()
}

/// Fits how much each option's chance follows the intention, and how much holding it adds. Also gives the misfit.
fn keys<'a>(
    frames: &[Comparison],
    (slips, hold): (&[f32], f32),
    sharpness: f32,
    scores: impl Fn(&Comparison) -> &'a [f32],
    held: impl Fn(&Comparison) -> u32,
) -> (Vec<Habit>, f64) {
    let against_meant = |chance: f32| round_to_digits(chance / (1.0 - hold - slips.iter().sum::<f32>()), 3);
    let (slips, cling) =
        (slips.iter().map(|&slip| against_meant(slip).min(1.0)).collect::<Vec<_>>(), against_meant(hold));
    let sharpened = |frame: &Comparison| scores(frame).iter().map(|score| score * sharpness).collect::<Vec<_>>();
    let totals: Vec<_> = frames.iter().map(|frame| log_sum_exp(&sharpened(frame))).collect();
    // For each option: its intention, whether it is held, and whether it is held for each length.
    let mut features = Vec::new();
    for (option, &slip) in slips.iter().enumerate() {
        let intentions = frames.iter().zip(&totals).map(|(frame, &total)| {
            intention(sharpness * scores(frame)[option], total, slip + cling * f32::from(frame.before == option as f32))
        });
        features.push(Feature::probe(intentions.collect(), option));
        for length in std::iter::once(None).chain((0..HOLD_LENGTHS).map(Some)) {
            let is_held = |frame: &Comparison| {
                frame.before == option as f32 && length.is_none_or(|length| hold_length(held(frame)) == length)
            };
            features.push(Feature::probe(frames.iter().map(|frame| f32::from(is_held(frame))).collect(), option));
        }
    }
    let values = frames.iter().map(|frame| frame.shown).collect();
    let target = Target {
        outputs: slips.len(),
        values,
        weights: frames.iter().map(|frame| frame.weight).collect(),
        previous: vec![f32::NAN; frames.len()],
        slip_factors: vec![1.0; frames.len()],
        most_hold: 0.0,
        spikes: Vec::new(),
        stick: None,
    };
    let (biases, weights, misfit) = fit_probes(&Lesson { features, target });
    let short = |value: f32| (value * 1000.0).round() / 1000.0;
    let habit = |((weights, bias), slip): ((&[f32], f32), f32)| Habit {
        sharpness,
        bias: short(bias),
        heed: short(weights[0]),
        slip,
        cling,
        hold: std::array::from_fn(|length| short(weights[1] + weights[2 + length])),
    };
    (weights.chunks_exact(2 + HOLD_LENGTHS).zip(biases).zip(slips).map(habit).collect(), misfit)
}

/// Fits how often a stick rests, and how it moves toward the intended value when it does not.
fn stick(frames: &[Comparison]) -> Option<Stick> {
    // Resting on the intended value says nothing about holding.
    let off_target: Vec<_> =
        frames.iter().filter(|frame| !frame.before.is_nan() && frame.before != frame.played).collect();
    let moves = off_target.iter().filter(|frame| frame.shown != frame.before);
    let moves: Vec<_> =
        moves.map(|frame| (f64::from(frame.played - frame.before), f64::from(frame.shown - frame.before))).collect();
    if moves.is_empty() {
        return None;
    }
    let follow = (moves.iter().map(|(gap, step)| gap * step).sum::<f64>()
        / moves.iter().map(|(gap, _)| gap * gap).sum::<f64>())
    .clamp(0.0, 1.0);
    let variance = moves.iter().map(|(gap, step)| (step - follow * gap).powi(2)).sum::<f64>() / moves.len() as f64;
    let hold = 1.0 - moves.len() as f64 / off_target.len() as f64;
    let [hold, follow, noise] = [hold, follow, variance.sqrt()].map(|value| round_to_digits(value as f32, 3));
    Some(Stick { hold, follow, noise })
}

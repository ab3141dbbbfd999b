//! Deciding whether a skill may use the past.
//!
//! The last action predicts the next one very well, and recent changes in the senses give it away
//! too. A skill that leans on either agrees with the recording and then, playing alone, holds one
//! key forever. So the past has to pass three tests: it must explain what repeating the last action
//! does not, miss less on held-out frames, and do no worse when it remembers its own actions.

use rayon::prelude::*;
use walkon_data::Result;

use super::Progress;
use super::agreement::{Comparison, Misses, Past};
use super::demonstration::Demonstration;
use super::examples::{Examples, InputGroups};
use super::lesson::{Lesson, Sample};
use super::rules::Fitted;
use super::validate::{Trial, Validator};
use crate::format::SenseFile;
use crate::input::Input;

const SCREEN_ROWS: usize = 2500;
const SCREEN_ROUNDS: usize = 2;
/// The past must remove this share of the held-out misses.
const LEAST_CUT: f64 = 0.2;
/// A skill that can copy its last action gets near repeating for free, so it must leave that far behind.
const LEAST_CUT_OF_REPEATING: f64 = 0.5;

/// For each action, the inputs from the past that explain what repeating it does not.
pub(super) fn screen(
    demonstration: &Demonstration,
    senses: &[SenseFile],
    groups: &InputGroups,
    delay: usize,
    progress: &Progress,
) -> Result<Vec<Vec<Input>>> {
    // Some logs store an action beside the senses that it led to, so that their change gives it
    // away. One frame earlier, a change that the demonstrator really acted on is still there.
    let tests = [(&groups.past_senses, delay + 1), (&groups.past_actions, delay)];
    let passed = tests.par_iter().map(|&(group, delay)| {
        let inputs = [groups.present.as_slice(), group].concat();
        let examples = Examples::new(demonstration, senses, &inputs, delay, SCREEN_ROWS);
        let helps = |branch: usize| helps(&examples, branch, &groups.present, &inputs, progress);
        (0..demonstration.schema.actions.len()).into_par_iter().map(helps).collect::<Result<Vec<_>>>()
    });
    let passed: Vec<_> = passed.collect::<Result<_>>()?;
    let inputs = |branch: usize| {
        tests.iter().zip(&passed).filter(|(_, passed)| passed[branch]).flat_map(|(test, _)| test.0.clone()).collect()
    };
    Ok((0..demonstration.schema.actions.len()).map(inputs).collect())
}

fn helps(
    examples: &Examples,
    branch: usize,
    present: &[Input],
    with_past: &[Input],
    progress: &Progress,
) -> Result<bool> {
    let sample = Sample::whole(examples.rows(branch));
    if sample.rows.is_empty() || with_past.len() == present.len() {
        return Ok(false);
    }
    let fit = |inputs: &[Input]| {
        let lesson = Lesson::new(examples, branch, inputs, &sample).with_repetition();
        let (evidence, is_stick) = (f64::from(lesson.target.total_weight()), lesson.target.stick.is_some());
        let objective = Fitted::linear(lesson).grown(SCREEN_ROUNDS, progress)?.model.objective;
        // For an analogue action, 0.15 a frame is a quarter of the variance.
        Ok((objective, if is_stick { 0.15 * evidence } else { 0.1 * objective }))
    };
    let (without, with): (Result<_>, Result<_>) = rayon::join(|| fit(present), || fit(with_past));
    let ((without, margin), (with, _)) = (without?, with?);
    Ok(without - with > margin.max(10.0))
}

/// Replaces trials in `plain` by those in `remembering` that prove better.
pub(super) fn adopt(validator: &Validator, plain: &mut [Trial], mut remembering: Vec<Trial>) -> Result<()> {
    let options = |trial: &Trial| validator.examples.demonstration.schema.actions[trial.recipe.branch].option_count();
    let reads_actions = |trial: &Trial| trial.recipe.inputs.iter().any(|input| input.sense().is_none());
    remembering.retain(|trial| {
        let without = &plain[trial.recipe.branch];
        let beats = |own: &[Comparison], other: &[Comparison], guess: fn(&Comparison) -> f32, cut: f64| {
            let other = Misses::new(options(trial), other, guess);
            Misses::new(options(trial), own, |frame| frame.played).beats(&other, cut * other.total())
        };
        let beats_repeating =
            beats(&trial.comparisons, &trial.comparisons, |frame| frame.before, LEAST_CUT_OF_REPEATING);
        // Someone who holds keys for long is predicted best by repeating, whatever they act on.
        // Earlier senses that they did act on also foretell the moments when they change.
        let changes = |frames: &Trial| changes(options(trial), frames);
        let foretells = || beats(&changes(trial), &changes(without), |frame| frame.played, LEAST_CUT);
        beats(&trial.comparisons, &without.comparisons, |frame| frame.played, LEAST_CUT)
            && (beats_repeating || !reads_actions(trial) && foretells())
    });
    // Actions may wait for each other, so they are played together, again after each one is dropped.
    while remembering.iter().any(reads_actions) {
        let mut alone = vec![Vec::new(); plain.len()];
        for fold in 0..validator.folds() {
            let actions: Vec<_> =
                plain.iter().chain(&remembering).map(|trial| (trial.recipe.branch, &trial.actions[fold])).collect();
            alone.iter_mut().zip(validator.replay(fold, &actions, Past::Own)?).for_each(|(all, fold)| all.extend(fold));
        }
        let before = remembering.len();
        remembering.retain(|trial| {
            let branch = trial.recipe.branch;
            drift(options(trial), &alone[branch]) <= 1.1 * drift(options(trial), &plain[branch].comparisons)
        });
        if remembering.len() == before {
            break;
        }
    }
    for trial in remembering {
        let branch = trial.recipe.branch;
        plain[branch] = trial;
    }
    Ok(())
}

/// How far what was played is from what was shown, stretch by stretch, whatever the exact frames.
/// A skill that keeps a cooldown may be out of step with the demonstrator and still be right.
fn drift(options: usize, comparisons: &[Comparison]) -> f32 {
    const STRETCH: usize = 60;
    let stretch = |frames: &[Comparison]| {
        let mut surplus = vec![0.0f32; options.max(1)];
        for frame in frames {
            if options == 0 {
                surplus[0] += frame.played - frame.shown;
            } else {
                surplus[frame.played as usize] += 1.0;
                surplus[frame.shown as usize] -= 1.0;
            }
        }
        surplus.iter().map(|surplus| surplus.abs()).sum::<f32>()
    };
    comparisons.chunk_by(|a, b| a.span == b.span).flat_map(|span| span.chunks(STRETCH)).map(stretch).sum()
}

/// The frames in which the demonstrator changed the action, weighted by the size of the change.
fn changes(options: usize, trial: &Trial) -> Vec<Comparison> {
    let changed = trial.comparisons.iter().filter(|frame| !frame.before.is_nan() && frame.before != frame.shown);
    let size = |frame: &Comparison| if options == 0 { (frame.shown - frame.before).powi(2) } else { 1.0 };
    changed.map(|frame| Comparison { weight: frame.weight * size(frame), ..*frame }).collect()
}

//! Weighing episodes by how they went.
//!
//! An episode can go badly through bad play or through bad luck, and the unlucky ones show how to
//! get out of trouble. So an episode counts for less only if it went badly and also departs from
//! what was done in the episodes that went well.

use walkon_data::{Episode, Result};

use super::Progress;
use super::examples::Examples;
use super::lesson::{Lesson, Sample};
use super::rules::Fitted;
use crate::input::Input;

/// The worst episode counts e to the minus this, as against the best.
const STEEPNESS: f32 = 4.0;
/// A model of all episodes is spoiled if it misses in the good ones by this factor more, and then this much.
const SPOILED: (f64, f64) = (1.3, 0.03);

/// A weight for each episode, at most 1.
pub(super) fn weigh(
    episodes: &[Episode],
    examples: &Examples,
    inputs: &[Input],
    progress: &Progress,
) -> Result<Vec<f32>> {
    /// An episode that misses this much more than the good ones starts to count for less, and with
    /// this much more again it counts as its outcome alone says.
    const MARGIN: f64 = 0.05;
    const SPAN: f64 = 0.15;
    let equal = vec![1.0; episodes.len()];
    let Some(merits) = merits(episodes) else { return Ok(equal) };
    let (by_all, by_good) =
        rayon::join(|| misses(examples, inputs, &equal, progress), || misses(examples, inputs, &merits, progress));
    let (by_all, by_good) = (by_all?, by_good?);
    let among_good = |misses: &[Misses]| {
        let weighted = |part: fn(&Misses) -> f64| {
            misses.iter().zip(&merits).map(|(misses, &merit)| part(misses) * f64::from(merit * merit)).sum::<f64>()
        };
        weighted(|misses| misses.sum) / weighted(|misses| misses.frames)
    };
    // A model of the good episodes alone also misses what they never met. It is the judge only if
    // the bad ones cannot be fitted without spoiling the good.
    let misses = if among_good(&by_all) > SPOILED.0 * among_good(&by_good) + SPOILED.1 { by_good } else { by_all };
    let usual = among_good(&misses);
    let departure = |&Misses { frames, sum, squares }: &Misses| {
        let doubt = ((squares / frames - (sum / frames).powi(2)).max(0.0) / frames).sqrt();
        (frames > 0.0).then(|| ((sum / frames - usual - 2.0 * doubt - MARGIN) / SPAN).clamp(0.0, 1.0) as f32)
    };
    // An episode that thinning passed over goes by its outcome as much as the other poor ones do.
    let poor: Vec<_> = misses
        .iter()
        .zip(&merits)
        .filter(|(_, merit)| **merit < 0.5)
        .filter_map(|(misses, _)| departure(misses))
        .collect();
    let typical = poor.iter().sum::<f32>() / poor.len().max(1) as f32;
    Ok(misses
        .iter()
        .zip(&merits)
        .map(|(misses, &merit)| libm::powf(merit, departure(misses).unwrap_or(typical)))
        .collect())
}

/// How far one episode's frames are from a model, each by 0 to 1 for each action.
#[derive(Clone, Copy, Default)]
struct Misses {
    frames: f64,
    sum: f64,
    squares: f64,
}

/// Each episode's misses under a quick model, for which the episodes have the given weights.
fn misses(examples: &Examples, inputs: &[Input], weights: &[f32], progress: &Progress) -> Result<Vec<Misses>> {
    let mut by_row = vec![0.0; examples.sources.len()];
    for branch in 0..examples.demonstration.schema.actions.len() {
        let rows = examples.rows(branch);
        if rows.is_empty() {
            continue;
        }
        let sample = Sample { stands_for: rows.iter().map(|&row| weights[examples.span(row).episode]).collect(), rows };
        let fitted = Fitted::linear(Lesson::new(examples, branch, inputs, &sample)).grown(1, progress)?;
        let (target, chances) = (&fitted.lesson.target, fitted.assess().1.chances);
        for (at, (&row, &value)) in sample.rows.iter().zip(&target.values).enumerate() {
            by_row[row] += match target.stick {
                Some(_) => (0.5 * (value - chances[at]).powi(2)).min(1.0),
                None => 1.0 - chances[value as usize * target.len() + at],
            };
        }
    }
    let mut misses = vec![Misses::default(); weights.len()];
    for (row, miss) in by_row.into_iter().map(f64::from).enumerate() {
        let own = &mut misses[examples.span(row).episode];
        *own = Misses { frames: own.frames + 1.0, sum: own.sum + miss, squares: own.squares + miss * miss };
    }
    Ok(misses)
}

/// What each episode would count for by its outcome alone, or `None` if outcomes do not differ.
fn merits(episodes: &[Episode]) -> Option<Vec<f32>> {
    let mut outcomes: Vec<_> =
        episodes.iter().filter_map(|episode| episode.outcome).filter(|outcome| outcome.is_finite()).collect();
    outcomes.sort_by(f32::total_cmp);
    let (worst, best) = (*outcomes.first()?, *outcomes.last()?);
    // Rank counts as well as distance, so that one freak episode does not flatten the scale.
    let shortfall = |outcome: f32| {
        let better = outcomes.len() - outcomes.partition_point(|&other| other <= outcome);
        let worst_rank = outcomes.len() - outcomes.partition_point(|&other| other <= worst);
        0.5 * (better as f32 / worst_rank as f32
            + ((f64::from(best) - f64::from(outcome)) / (f64::from(best) - f64::from(worst))) as f32)
    };
    let merit = |episode: &Episode| {
        libm::expf(-STEEPNESS * episode.outcome.filter(|outcome| outcome.is_finite()).map_or(0.25, shortfall))
    };
    (best > worst).then(|| episodes.iter().map(merit).collect())
}

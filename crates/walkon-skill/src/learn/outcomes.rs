//! Weighing episodes by how they went.
//!
//! An episode can go badly through bad play or through bad luck, and the unlucky ones show how to
//! get out of trouble. So an episode counts for less only if it went badly and also departs from
//! what was done in the episodes that went well.

use walkon_data::{Episode, Result};

use super::examples::Examples;
use super::lesson::{Lesson, Sample};
use super::rules::Fitted;
use super::{Progress, tune};
use crate::input::Input;

/// The worst episode counts e to the minus this, as against the best.
const STEEPNESS: f32 = 4.0;

/// A weight for each episode, at most 1.
pub(super) fn weigh(
    episodes: &[Episode],
    examples: &Examples,
    inputs: &[Input],
    progress: &Progress,
) -> Result<Vec<f32>> {
    let Some(merits) = merits(episodes) else { return Ok(vec![1.0; episodes.len()]) };
    // For each episode: the weight of its frames, their summed loss, and its square.
    let mut sums = vec![[0.0f64; 3]; episodes.len()];
    let mut losses = vec![0.0; examples.sources.len()];
    for branch in 0..examples.demonstration.schema.actions.len() {
        let rows = examples.rows(branch);
        if rows.is_empty() {
            continue;
        }
        let sample = Sample {
            stands_for: rows.iter().map(|&row| merits[examples.span(row).episode]).collect(),
            rows,
        };
        let fitted = Fitted::linear(Lesson::new(examples, branch, inputs, &sample))
            .grown(tune("orounds", 1.0) as usize, progress)?;
        let (target, chances) = (&fitted.lesson.target, fitted.assess().1.chances);
        for (at, (&row, &value)) in sample.rows.iter().zip(&target.values).enumerate() {
            losses[row] += match target.stick {
                Some(_) => (0.5 * (value - chances[at]).powi(2)).min(1.0),
                None => 1.0 - chances[value as usize * target.len() + at],
            };
        }
    }
    for (row, &loss) in losses.iter().enumerate() {
        let sums = &mut sums[examples.span(row).episode];
        *sums = [sums[0] + 1.0, sums[1] + f64::from(loss), sums[2] + f64::from(loss * loss)];
    }
    let weighted = |part: usize| {
        sums.iter().zip(&merits).map(|(sums, &merit)| sums[part] * f64::from(merit)).sum::<f64>()
    };
    let usual = weighted(1) / weighted(0);
    let departure = |[frames, loss, squares]: [f64; 3]| {
        let doubt = ((squares / frames - (loss / frames).powi(2)).max(0.0) / frames).sqrt();
        ((loss / frames - usual - 2.0 * doubt - f64::from(tune("omargin", 0.05)))
            / f64::from(tune("ospan", 0.15)))
        .clamp(0.0, 1.0) as f32
    };
    // An episode that thinning passed over goes by its outcome as much as the others do.
    let seen: Vec<_> = sums
        .iter()
        .zip(&merits)
        .filter(|(sums, merit)| sums[0] > 0.0 && **merit < 0.5)
        .map(|(sums, _)| departure(*sums))
        .collect();
    let typical = seen.iter().sum::<f32>() / seen.len().max(1) as f32;
    Ok(sums
        .iter()
        .zip(&merits)
        .map(|(&sums, &merit)| {
            libm::powf(merit, if sums[0] > 0.0 { departure(sums) } else { typical })
        })
        .collect())
}

/// What each episode would count for by its outcome alone, or `None` if outcomes do not differ.
fn merits(episodes: &[Episode]) -> Option<Vec<f32>> {
    let mut outcomes: Vec<_> = episodes
        .iter()
        .filter_map(|episode| episode.outcome)
        .filter(|outcome| outcome.is_finite())
        .collect();
    outcomes.sort_by(f32::total_cmp);
    let (worst, best) = (*outcomes.first()?, *outcomes.last()?);
    // Rank counts as well as distance, so that one freak episode does not flatten the scale.
    let shortfall = |outcome: f32| {
        let better = outcomes.len() - outcomes.partition_point(|&other| other <= outcome);
        let worst_rank = outcomes.len() - outcomes.partition_point(|&other| other <= worst);
        0.5 * (better as f32 / worst_rank as f32
            + ((f64::from(best) - f64::from(outcome)) / (f64::from(best) - f64::from(worst)))
                as f32)
    };
    let merit = |episode: &Episode| {
        libm::expf(
            -STEEPNESS
                * episode.outcome.filter(|outcome| outcome.is_finite()).map_or(0.25, shortfall),
        )
    };
    (best > worst).then(|| episodes.iter().map(merit).collect())
}

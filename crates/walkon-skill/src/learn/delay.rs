//! Estimating how late the demonstrator reacted.
//!
//! Each candidate delay gets a quick model of the actions from the senses that many frames before.
//! A held action shows in the senses that follow it, which would make every demonstrator look
//! instant. A choice's model allows for holding; an analogue action gets a second model, which may
//! repeat its last value.

use rayon::prelude::*;
use walkon_data::Result;

use super::Progress;
use super::demonstration::Demonstration;
use super::examples::Examples;
use super::lesson::{Lesson, Sample};
use super::rules::Fitted;
use crate::format::SenseFile;
use crate::input::Input;

/// The longest delay that is tried: in seconds, and in frames where the rate is unknown.
const LONGEST_SECONDS: f32 = 0.6;
const LONGEST_FRAMES: usize = 30;
/// The same for a person's usual delay.
const USUAL_SECONDS: f32 = 0.15;
const USUAL_FRAMES: f64 = 3.0;
const ROWS: usize = 3000;
/// Frames count for less here, so that the delay with the sparsest rules stands out.
const FRAME_WORTH: f32 = 0.4;
/// Every candidate gets a few regions, and the best candidates get more.
const FIRST_ROUNDS: usize = 2;
const FINALISTS: usize = 4;
const FINAL_ROUNDS: usize = 5;

pub(super) fn estimate(
    demonstration: &Demonstration,
    senses: &[SenseFile],
    inputs: &[Input],
    least: usize,
    progress: &Progress,
) -> Result<usize> {
    let episodes = demonstration.spans.iter().filter(|span| span.frames.start == span.origin).count();
    let longest = demonstration
        .schema
        .rate
        .map_or(LONGEST_FRAMES, |rate| ((LONGEST_SECONDS * rate).ceil() as usize).clamp(4, 200));
    let longest = longest.min(demonstration.len() / episodes / 4).max(least);
    let usual = demonstration.schema.rate.map_or(USUAL_FRAMES, |rate| f64::from(USUAL_SECONDS * rate));
    let misfit = |delay: usize, rounds: usize| -> Result<(f64, usize)> {
        let examples = Examples::new(demonstration, senses, inputs, delay, ROWS);
        // Of two delays that fit alike, the one nearer a person's is believed.
        let mut misfit = 0.5 * libm::log((1.0 + delay as f64) / (1.0 + usual)).abs();
        for (branch, declared) in demonstration.schema.actions.iter().enumerate() {
            progress.check()?;
            let rows: Vec<_> = examples.known_rows(branch).collect();
            let sample = Sample { stands_for: vec![FRAME_WORTH; rows.len()], rows };
            if sample.rows.is_empty() {
                continue;
            }
            let lesson = || Lesson::new(&examples, branch, inputs, &sample);
            let repeating = (declared.option_count() == 0).then(|| lesson().with_repetition());
            for lesson in repeating.into_iter().chain([lesson()]) {
                misfit += Fitted::linear(lesson).grown(rounds, progress)?.model.objective;
            }
        }
        Ok((misfit, delay))
    };
    let try_all = |delays: &[usize], rounds: usize| {
        delays.par_iter().map(|&delay| misfit(delay, rounds)).collect::<Result<Vec<_>>>()
    };
    let rank = |tried: &mut Vec<(f64, usize)>| tried.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    // Steps widen as the delay grows, and stop once several in a row have been no better.
    let candidates: Vec<_> = std::iter::successors(Some(least), |delay| Some(delay + 1 + delay / 5))
        .take_while(|&delay| delay <= longest)
        .collect();
    let mut tried = Vec::new();
    for pair in candidates.chunks(2) {
        tried.extend(try_all(pair, FIRST_ROUNDS)?);
        rank(&mut tried);
        if tried.iter().filter(|other| other.1 > tried[0].1).count() >= 4 {
            break;
        }
    }
    let best = tried[0].1;
    let is_new = |delay: &usize| (least..=longest).contains(delay) && tried.iter().all(|other| other.1 != *delay);
    let neighbours: Vec<_> = (best.saturating_sub(best / 5)..=best + best / 5).filter(is_new).collect();
    tried.extend(try_all(&neighbours, FIRST_ROUNDS)?);
    rank(&mut tried);

    // Too few rules can mistake a threshold for a lead or a lag.
    let finalists: Vec<_> = tried.iter().take(FINALISTS).map(|tried| tried.1).collect();
    if finalists.len() > 1 {
        tried = try_all(&finalists, FINAL_ROUNDS)?;
        rank(&mut tried);
    }
    Ok(tried[0].1)
}

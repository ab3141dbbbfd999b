//! Estimating how late the demonstrator reacted.
//!
//! Each candidate delay gets a quick model of the actions from the senses that many frames before.
//! The models may also repeat the last action: a held key shows in the senses that follow it, and
//! would otherwise make every demonstrator look instant.

use rayon::prelude::*;
use walkon_data::Result;

use super::demonstration::Demonstration;
use super::examples::Examples;
use super::lesson::{Lesson, Sample};
use super::rules::Fitted;
use super::{Progress, tune};
use crate::format::SenseFile;
use crate::input::Input;

/// The longest delay that is tried: in seconds, and in frames where the rate is unknown.
const LONGEST_SECONDS: f32 = 0.6;
const LONGEST_FRAMES: usize = 30;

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
    let misfit = |delay: usize, rounds: usize| -> Result<(f64, usize)> {
        let examples = Examples::new(demonstration, senses, inputs, delay, tune("drows", 3000.0) as usize);
        // Of two delays that fit alike, the shorter is believed.
        let mut misfit = f64::from(tune("dprior", 2.0)) * libm::log1p(delay as f64);
        for branch in 0..demonstration.schema.actions.len() {
            progress.check()?;
            let sample = Sample::whole(examples.known_rows(branch).collect());
            if !sample.rows.is_empty() {
                let lesson = Lesson::new(&examples, branch, inputs, &sample);
                let fitted = Fitted::linear(if tune("drep", 1.0) > 0.0 { lesson.with_repetition() } else { lesson });
                misfit += if rounds > 0 { fitted.grown(rounds, progress)? } else { fitted }.model.objective;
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
        tried.extend(try_all(pair, tune("d1", 0.0) as usize)?);
        rank(&mut tried);
        if tried.iter().filter(|other| other.1 > tried[0].1).count() >= 4 {
            break;
        }
    }
    let best = tried[0].1;
    let is_new = |delay: &usize| (least..=longest).contains(delay) && tried.iter().all(|other| other.1 != *delay);
    let neighbours: Vec<_> = (best.saturating_sub(best / 5)..=best + best / 5).filter(is_new).collect();
    tried.extend(try_all(&neighbours, tune("d1", 0.0) as usize)?);
    rank(&mut tried);

    // Linear scores can mistake a threshold for a lead or a lag, so the best few get some rules.
    let finalists: Vec<_> = tried.iter().take(tune("finalists", 4.0) as usize).map(|tried| tried.1).collect();
    if finalists.len() > 1 {
        tried = try_all(&finalists, tune("drounds", 2.0) as usize)?;
        rank(&mut tried);
    }
    Ok(tried[0].1)
}

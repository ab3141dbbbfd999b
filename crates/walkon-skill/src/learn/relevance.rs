//! Which senses an action depends on, and where the demonstration cannot tell two of them apart.
//!
//! Someone who waits for a light also waits with the crowd. A learner that sees both may follow
//! either, and only a demonstration in which they disagree can settle it.

use rayon::prelude::*;
use walkon_data::Result;

use super::demonstration::Demonstration;
use super::examples::Examples;
use super::lesson::{Feature, Lesson, Sample};
use super::rules::Fitted;
use super::{LearnOptions, Progress};
use crate::format::SenseFile;
use crate::history::MISSING;
use crate::input::Input;

/// A sense must remove this much misfit, and this share of what is left.
const LEAST_GAIN: f64 = 6.0;
const LEAST_SHARE: f64 = 0.08;
/// Only this many senses, the best by themselves, are tried together.
const SHORTLIST: usize = 14;
/// Two senses explain equally well if one does this share of the other's work.
const AS_GOOD: f64 = 0.7;

/// The senses that any action depends on, in order, and all warnings. If none stands out, all may matter.
pub(super) fn inquire(
    demonstration: &Demonstration,
    senses: &[SenseFile],
    inputs: &[Input],
    delay: usize,
    options: &LearnOptions,
    progress: &Progress,
) -> Result<Findings> {
    let is_thorough = options.select_senses;
    let examples = &Examples::new(demonstration, senses, inputs, delay, if is_thorough { 4000 } else { 1200 });
    let mut all = Findings::default();
    for branch in 0..demonstration.schema.actions.len() {
        let findings = Inquiry { examples, inputs, branch, is_thorough, progress }.run()?;
        all.senses.extend(findings.senses);
        all.warnings.extend(findings.warnings);
    }
    if all.senses.is_empty() {
        all.senses.extend(0..senses.len());
    }
    all.senses.sort_unstable();
    all.senses.dedup();
    Ok(all)
}

/// The search for one action's senses.
struct Inquiry<'a> {
    examples: &'a Examples<'a>,
    inputs: &'a [Input],
    branch: usize,
    /// Whether the result will limit learning, which is worth more time than advice is.
    is_thorough: bool,
    progress: &'a Progress,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) senses: Vec<usize>,
    pub(super) warnings: Vec<String>,
}

impl Inquiry<'_> {
    fn run(&self) -> Result<Findings> {
        let sample = Sample::whole(self.examples.rows(self.branch));
        let is_choice = self.examples.demonstration.schema.actions[self.branch].option_count() > 0;
        if sample.rows.is_empty() || !is_choice && !self.is_thorough {
            return Ok(Findings::default());
        }
        let mut shortlist: Vec<_> = (0..self.examples.senses.len()).collect();
        let (mut senses, mut misfit) = (Vec::new(), self.fit(&sample, &[])?.model.objective);
        while senses.len() < if self.is_thorough { SHORTLIST } else { 3 } {
            let ranked = self.additions(&sample, &senses, &shortlist)?;
            shortlist = ranked.iter().take(SHORTLIST).map(|entry| entry.1).collect();
            let Some(&(better, sense)) = ranked.first().filter(|best| matters(misfit, best.0, is_choice)) else {
                break;
            };
            senses.push(sense);
            misfit = better;
        }
        // An early choice may only have stood in for later ones.
        for sense in senses.clone() {
            let without = self.fit(&sample, &except(&senses, sense))?.model.objective;
            if !matters(without, misfit, is_choice) {
                (senses, misfit) = (except(&senses, sense), without);
            }
        }
        let warnings =
            senses.iter().filter(|_| is_choice).filter_map(|&sense| self.rival(&sample, &senses, sense).transpose());
        Ok(Findings { warnings: warnings.collect::<Result<_>>()?, senses })
    }

    fn lesson(&self, sample: &Sample, senses: &[usize]) -> Lesson {
        let inputs = self.inputs.iter().filter(|input| input.sense().is_some_and(|sense| senses.contains(&sense)));
        Lesson::new(self.examples, self.branch, &inputs.copied().collect::<Vec<_>>(), sample)
    }

    fn fit(&self, sample: &Sample, senses: &[usize]) -> Result<Fitted> {
        self.progress.check()?;
        let fitted = Fitted::linear(self.lesson(sample, senses).without_holding());
        if self.is_thorough { fitted.grown(1, self.progress) } else { Ok(fitted) }
    }

    /// The misfit with each of `candidates` added to `senses`, the least first.
    fn additions(&self, sample: &Sample, senses: &[usize], candidates: &[usize]) -> Result<Vec<(f64, usize)>> {
        let new = candidates.par_iter().filter(|sense| !senses.contains(sense));
        let mut ranked: Vec<_> = new
            .map(|&sense| Ok((self.fit(sample, &[senses, &[sense]].concat())?.model.objective, sense)))
            .collect::<Result<_>>()?;
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(ranked)
    }

    /// A warning if another sense could stand in for `sense`.
    fn rival(&self, sample: &Sample, senses: &[usize], sense: usize) -> Result<Option<String>> {
        let others = except(senses, sense);
        let (with, without) = (self.fit(sample, senses)?, self.fit(sample, &others)?);
        let candidates: Vec<_> = (0..self.examples.senses.len()).filter(|&other| other != sense).collect();
        let work = without.model.objective - with.model.objective;
        let ranked = self.additions(sample, &others, &candidates)?;
        let Some(&(_, rival)) = ranked.first().filter(|best| without.model.objective - best.0 >= AS_GOOD * work) else {
            return Ok(None);
        };
        // The frames that `sense` explains, weighed for or against the option that gains most from it.
        let gains: Vec<_> = without
            .assess()
            .1
            .losses
            .iter()
            .zip(with.assess().1.losses)
            .map(|(old, new)| (old - new).max(0.0))
            .collect();
        let (taken, mut by_option) = (&with.lesson.target.values, vec![0.0; with.lesson.target.outputs]);
        taken.iter().zip(&gains).for_each(|(&option, gain)| by_option[option as usize] += gain);
        let option = (0..by_option.len()).max_by(|&a, &b| by_option[a].total_cmp(&by_option[b])).unwrap_or(0);
        let against = by_option.iter().sum::<f32>() - by_option[option] + 1e-9;
        let vote = |(&taken, gain): (&f32, &f32)| {
            if taken == option as f32 { gain / by_option[option] } else { -gain / against }
        };
        let votes: Vec<_> = taken.iter().zip(&gains).map(vote).collect();
        let schema = self.examples.demonstration.schema;
        let [own, rivals] = [sense, rival].map(|sense| self.sign(&self.lesson(sample, &[sense]), &votes));
        Ok(own.zip(rivals).map(|(own, rivals)| {
            format!(
                "{} and {} explain {} about equally well, so a skill may follow either; to settle it, show what to do when {} but {}, and when {} but {}",
                schema.senses[sense].name, schema.senses[rival].name, schema.actions[self.branch].name, own[0], rivals[1], own[1], rivals[0]
            )
        }))
    }

    /// The condition that best tells the frames with positive `votes`, and its opposite.
    fn sign(&self, lesson: &Lesson, votes: &[f32]) -> Option<[String; 2]> {
        let cut = |feature: &Feature| {
            let mut rows: Vec<_> = feature.tested.iter().zip(votes).filter(|row| *row.0 != MISSING).collect();
            rows.sort_by(|a, b| a.0.total_cmp(b.0));
            let (whole, mut below, mut best) = (rows.iter().map(|row| row.1).sum::<f32>(), 0.0, (0.0f32, 0.0));
            for pair in rows.windows(2) {
                below += pair[0].1;
                if pair[0].0 < pair[1].0 && (whole - 2.0 * below).abs() > best.0.abs() {
                    best = (whole - 2.0 * below, walkon_math::shortest_between(*pair[0].0, *pair[1].0));
                }
            }
            best
        };
        let cuts = lesson.features.iter().map(|feature| (cut(feature), feature));
        let ((lean, threshold), feature) = cuts.max_by(|a, b| a.0.0.abs().total_cmp(&b.0.0.abs()))?;
        let (input, schema) = (feature.input?, self.examples.demonstration.schema);
        Some([lean > 0.0, lean <= 0.0].map(|is_above| match feature.is_flag {
            true => input.statement(schema, is_above),
            false => format!("{} {} {threshold}", input.name(schema), if is_above { ">=" } else { "<" }),
        }))
    }
}

fn matters(without: f64, with: f64, is_choice: bool) -> bool {
    // The misfit of an analogue action never comes near zero, so a smaller share of it counts.
    without - with > LEAST_GAIN.max(if is_choice { LEAST_SHARE } else { 0.25 * LEAST_SHARE } * with.abs())
}

fn except(senses: &[usize], sense: usize) -> Vec<usize> {
    senses.iter().copied().filter(|&other| other != sense).collect()
}

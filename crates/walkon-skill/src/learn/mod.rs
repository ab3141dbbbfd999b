//! Learning a skill from a recording. `docs/learning.md` gives the method.

mod advice;
mod agreement;
mod coverage;
mod delay;
mod demonstration;
mod examples;
mod habits;
mod lesson;
mod likelihood;
mod mirror;
mod network;
mod options;
mod outcomes;
mod past;
mod progress;
mod rare;
mod report;
mod rules;
mod score;
mod teach;
mod validate;

use rayon::prelude::*;
use walkon_data::names::{counted, listed, quoted};
use walkon_data::{Recording, Result, limits, refuse};

pub use agreement::Agreement;
pub use mirror::Mirror;
pub use options::{LearnOptions, Method};
pub use progress::{Learning, Progress};
pub use report::{ActionReport, CurvePoint, Report};
pub use score::Score;

use crate::Skill;
use crate::format::{FORMAT, SkillFile, VERSION};
use crate::input::Input;
use advice::Adviser;
use agreement::Misses;
use demonstration::Demonstration;
use examples::{Examples, InputGroups};
use teach::Taught;
use validate::{Recipe, Trial, Validator};

pub(crate) fn tune(name: &str, default: f32) -> f32 {
    static ALL: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::var("TUNE")
            .unwrap_or_default()
            .split(',')
            .filter_map(|p| p.split_once('='))
            .map(|(k, v)| (k.to_owned(), v.parse().unwrap()))
            .collect()
    });
    ALL.iter().rev().find(|p| p.0 == name).map_or(default, |p| p.1)
}

/// The fewest frames that anything can be learned from and checked on.
const LEAST_FRAMES: usize = 4;

/// A skill, and what was found while learning it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The skill.
    pub skill: Skill,
    /// How it was learned and how well it should do.
    pub report: Report,
}

/// Learns a skill from a recording. [`Learning`] does the same while a game goes on.
pub fn learn(recording: &Recording, options: &LearnOptions) -> Result<Learned> {
    learn_with(recording, options, &Progress::default())
}

/// [`learn`], which another thread can watch and cancel through `progress`.
pub fn learn_with(recording: &Recording, options: &LearnOptions, progress: &Progress) -> Result<Learned> {
    check(recording, options)?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if options.threads == 0 { cores } else { options.threads.min(4 * cores) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(progress::no_threads)?;
    pool.install(|| run(recording, options, progress))
}

fn check(recording: &Recording, options: &LearnOptions) -> Result<()> {
    let schema = recording.schema();
    if schema.actions.is_empty() {
        refuse!(
            "no column is an action; name one with --action, from {}",
            listed(schema.senses.iter().map(|sense| &sense.name))
        );
    }
    if schema.senses.is_empty() {
        refuse!("no column is a sense; if one that looks like bookkeeping is, name it with --sense");
    }
    let delay = options.delay.unwrap_or(recording.least_delay());
    limits::DELAY.check(delay)?;
    for (at, branch) in schema.actions.iter().enumerate() {
        let answering = recording.episodes().iter().flat_map(|episode| episode.frames.clone().skip(delay));
        let known = answering
            .filter(|frame| !recording.actions()[frame * schema.actions.len() + at].is_nan())
            .take(LEAST_FRAMES)
            .count();
        if known < LEAST_FRAMES {
            let after =
                if delay > 0 { format!(" after the delay of {}", counted(delay, "frame")) } else { String::new() };
            refuse!(
                "{} is known in only {}{after}; learning needs at least {LEAST_FRAMES}",
                quoted(&branch.name),
                counted(known, "frame")
            );
        }
    }
    Ok(())
}

fn run(recording: &Recording, options: &LearnOptions, progress: &Progress) -> Result<Learned> {
    let t0 = std::time::Instant::now();
    let lap = |name: &str| {
        if tune("time", 0.0) > 0.0 {
            eprintln!("{name} {:?}", t0.elapsed())
        }
    };
    let schema = recording.schema();
    let mirror = options
        .mirror
        .as_ref()
        .map(|mirror| mirror.resolve(schema))
        .transpose()
        .map_err(|error| error.at("--mirror"))?;
    let mut demonstration = Demonstration::new(recording, mirror.as_ref());
    let frames: Vec<_> = (0..demonstration.len()).collect();
    let senses = coverage::describe_senses(&demonstration, &frames);
    let mut groups = InputGroups::new(&demonstration, &senses);
    let delay = match options.delay {
        Some(delay) => delay,
        None => delay::estimate(&demonstration, &senses, &groups.present, recording.least_delay(), progress)?,
    };
    if delay < recording.least_delay() {
        // The senses already show the action's effect, so their change would give it away.
        groups.past_senses.clear();
    }
    progress.reach(0.15);
    lap("delay");
    if !options.equal_episodes {
        let most_rows = (100 * recording.episodes().len()).clamp(4000, 100_000);
        let examples = Examples::new(&demonstration, &senses, &groups.present, delay, most_rows);
        demonstration.episode_weights = outcomes::weigh(recording.episodes(), &examples, &groups.present, progress)?;
    }
    progress.reach(0.2);
    lap("outcomes");
    let past = match options.no_past {
        true => vec![Vec::new(); schema.actions.len()],
        false => past::screen(&demonstration, &senses, &groups, delay, progress)?,
    };
    progress.reach(0.3);
    lap("past");

    let is_offered = |input: &&Input| past.iter().any(|inputs| inputs.contains(input));
    let inputs: Vec<_> = groups
        .present
        .iter()
        .chain(groups.past_senses.iter().chain(&groups.past_actions).filter(is_offered))
        .copied()
        .collect();
    let examples = Examples::new(&demonstration, &senses, &inputs, delay, usize::MAX);
    let (format, version, rate) = (FORMAT.to_owned(), VERSION, schema.rate);
    let mut file = SkillFile {
        format,
        version,
        rate,
        delay,
        like_me: false,
        senses: senses.clone(),
        actions: Vec::new(),
        familiar: Vec::new(),
    };
    let validator = Validator { examples: &examples, outline: &file, seed: options.seed, progress };
    let choices = choose(&validator, options.method, &groups.present, &past)?;
    progress.reach(0.6);
    lap("choose");
    let finished: Vec<_> =
        choices.par_iter().with_max_len(1).map(|choice| finish(&validator, choice)).collect::<Result<_>>()?;
    progress.reach(0.9);
    lap("finish");

    let (taught, reports): (Vec<Taught>, Vec<ActionReport>) = finished.into_iter().unzip();
    let noises: Vec<_>;
    (file.actions, noises) = taught.into_iter().map(|taught| (taught.action, taught.noise)).unzip();
    let plain = Skill::compile(file.clone())?;
    let used = groups
        .present
        .iter()
        .filter_map(|input| if let Input::Sense(sense) = *input { plain.0.used[sense].then_some(sense) } else { None });
    let used: Vec<_> = used.collect();
    let adviser =
        Adviser { demonstration: &demonstration, episodes: recording.episodes(), skill: &plain.0.file, used: &used };
    let (manners, advice) =
        rayon::join(|| habits::manners(&plain, &demonstration, &noises), || adviser.advise(&reports));
    file.actions.iter_mut().zip(manners).for_each(|(action, manner)| action.manner = manner);
    file.familiar = coverage::boxes(&demonstration, &frames, used.iter().copied());
    file.like_me = options.like_me;
    let discounted =
        recording.episodes().iter().zip(&demonstration.episode_weights).filter(|(_, weight)| **weight < 0.5);
    let report = Report {
        frames: recording.len(),
        episodes: recording.episodes().len(),
        delay,
        delay_estimated: options.delay.is_none(),
        rate,
        held_out_by_time: demonstration.by_time,
        discounted_episodes: discounted.map(|(episode, _)| episode.name.clone()).collect(),
        actions: reports,
        advice: advice?,
    };
    progress.check()?;
    progress.reach(1.0);
    lap("end");
    Ok(Learned { skill: Skill::compile(file)?, report })
}

/// The way to learn one action that did best, and the other learner's trial if there was one.
struct Choice {
    chosen: Trial,
    alternative: Option<Trial>,
    uses_past: bool,
}

/// Settles for each action whether it uses the past, and then which learner it uses.
fn choose(
    validator: &Validator,
    method: Option<Method>,
    present: &[Input],
    past: &[Vec<Input>],
) -> Result<Vec<Choice>> {
    let first = method.unwrap_or(Method::Rules);
    let recipe = |branch: usize, method: Method, past: &[Input]| Recipe {
        branch,
        method,
        inputs: [present, past].concat(),
        share: 1.0,
    };
    let tried = |method: Method, with_past: bool| {
        let wanted = (0..past.len()).filter(|&branch| !with_past || !past[branch].is_empty());
        validator
            .try_all(wanted.map(|branch| recipe(branch, method, if with_past { &past[branch] } else { &[] })).collect())
    };
    let best_of = |method: Method| {
        let (plain, remembering) = rayon::join(|| tried(method, false), || tried(method, true));
        let mut trials = plain?;
        past::adopt(validator, &mut trials, remembering?).map(|()| trials)
    };
    let (firsts, networks) =
        rayon::join(|| best_of(first), || method.is_none().then(|| best_of(Method::Network)).transpose());
    let mut networks = networks?.into_iter().flatten();
    let choice = |first: Trial| {
        let options = validator.examples.demonstration.schema.actions[first.recipe.branch].option_count();
        let misses = |trial: &Trial| Misses::new(options, &trial.comparisons, |frame| frame.played);
        let (chosen, alternative) = match networks.next() {
            Some(network)
                if misses(&network)
                    .beats(&misses(&first), f64::from(tune("close", 0.01)).max(0.1 * misses(&first).total())) =>
            {
                (network, Some(first))
            }
            network => (first, network),
        };
        Choice { uses_past: chosen.recipe.inputs.len() > present.len(), chosen, alternative }
    };
    Ok(firsts?.into_iter().map(choice).collect())
}

/// Learns an action from everything, and its learning curve from less.
fn finish(validator: &Validator, choice: &Choice) -> Result<(Taught, ActionReport)> {
    let recipe = &choice.chosen.recipe;
    let smaller = if tune("curve", 1.0) > 0.0 {
        [0.25, 0.5].map(|share| Recipe { share, ..recipe.clone() }).to_vec()
    } else {
        Vec::new()
    };
    let (taught, smaller) = rayon::join(|| validator.teach(recipe), || validator.try_all(smaller));
    let (taught, demonstration) = (taught?, validator.examples.demonstration);
    let agreement = |trial: &Trial| Agreement::new(&demonstration.schema.actions[recipe.branch], &trial.comparisons);
    let point = |trial: &Trial| CurvePoint { frames: trial.frames, agreement: agreement(trial).skill };
    let report = ActionReport {
        method: recipe.method,
        rules: taught.action.rules.len(),
        uses_past: choice.uses_past,
        held_out: agreement(&choice.chosen),
        alternative: choice.alternative.as_ref().map(|trial| agreement(trial).skill),
        curve: smaller?.iter().chain([&choice.chosen]).map(point).collect(),
    };
    Ok((taught, report))
}

//! Replaying a skill beside a demonstration, and measuring how well they agree.

use serde::Serialize;

use super::demonstration::{Demonstration, Span};
use crate::Skill;

/// How well a skill's actions match a demonstrator's, beside two things that need no learning.
///
/// For a choice each figure is a share of frames. For an analogue action it is R²: 1 is exact, and
/// 0 is no better than the mean.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The action's name.
    pub action: String,
    /// Whether the figures are R².
    pub analogue: bool,
    /// How many frames were compared.
    pub frames: usize,
    /// The skill's agreement.
    pub skill: f32,
    /// For a choice: the skill's agreement with each option counting equally, however rare.
    pub balanced: Option<f32>,
    /// That of always taking the most common option, or the mean value.
    pub most_common: f32,
    /// That of repeating the demonstrator's last action, which nothing that plays alone could do.
    pub repeat_last: f32,
}

/// One frame of one action. Choices go by their option's position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Comparison {
    pub(super) span: usize,
    /// How many compared decisions of the replay came before this one.
    pub(super) decision: usize,
    pub(super) shown: f32,
    /// What the demonstrator did one frame earlier.
    pub(super) before: f32,
    pub(super) played: f32,
    pub(super) weight: f32,
}

/// Whose earlier actions a replayed skill remembers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Past {
    Demonstrators,
    Own,
}

/// Plays `skill` on the senses of the wanted spans, and lists each action's frames.
/// `each_frame` sees the skill's state after every decision that is compared.
pub(super) fn replay(
    skill: &Skill,
    demonstration: &Demonstration,
    past: Past,
    wanted: impl Fn(&Span) -> bool,
    mut each_frame: impl FnMut(&crate::SkillState, &[f32]),
) -> Vec<Vec<Comparison>> {
    let branches = demonstration.schema.actions.len();
    let (mut comparisons, mut action, mut state) = (vec![Vec::new(); branches], vec![0.0; branches], skill.start(0));
    let mut decision = 0;
    for (at, span) in demonstration.spans.iter().enumerate().filter(|(_, span)| !span.mirrored && wanted(span)) {
        state.forget(&skill.0);
        // A block of time starts a little early, so that the skill has a past.
        for frame in span.frames.start.saturating_sub(100).max(span.origin)..span.frames.end {
            let senses = demonstration.prompt(span, frame, skill.delay());
            skill.0.decide(&mut state, senses, &mut action);
            let counts = frame >= span.frames.start.max(span.origin + skill.delay());
            if counts {
                each_frame(&state, senses);
            }
            for (branch, (presses, &shown)) in
                state.history.branches.iter_mut().zip(demonstration.actions(frame)).enumerate()
            {
                if counts && !shown.is_nan() {
                    let before = if frame > span.origin { demonstration.actions(frame - 1)[branch] } else { f32::NAN };
                    let weight = demonstration.frame_weights[frame] * demonstration.episode_weights[span.episode];
                    comparisons[branch].push(Comparison {
                        span: at,
                        decision,
                        shown,
                        before,
                        played: presses.latest.unwrap_or_default(),
                        weight,
                    });
                }
                if past == Past::Demonstrators {
                    presses.latest = Some(shown).filter(|shown| !shown.is_nan());
                }
            }
            decision += usize::from(counts);
        }
    }
    comparisons
}

/// The share of equal pairs of what was shown and played or, with no `options`, their R².
pub(super) fn measure(options: usize, pairs: &[(f32, f32)]) -> f32 {
    let count = pairs.len().max(1) as f64;
    if options > 0 {
        return (pairs.iter().filter(|(shown, played)| shown == played).count() as f64 / count) as f32;
    }
    let spread = f64::from(walkon_math::mean_and_spread(pairs.iter().map(|pair| pair.0)).1);
    let squares = pairs
        .iter()
        .map(|(shown, played)| f64::from(shown - played).powi(2))
        .filter(|square| !square.is_nan())
        .sum::<f64>()
        / count;
    if spread > 0.0 { (1.0 - squares / (spread * spread)) as f32 } else { f32::from(squares == 0.0) }
}

/// How often each option was shown.
pub(super) fn counts(comparisons: &[Comparison]) -> Vec<usize> {
    let mut counts = Vec::new();
    for option in comparisons.iter().map(|comparison| comparison.shown as usize) {
        counts.resize(counts.len().max(option + 1), 0);
        counts[option] += 1;
    }
    counts
}

impl Agreement {
    pub(super) fn new(branch: &walkon_data::Branch, comparisons: &[Comparison]) -> Self {
        let options = branch.option_count();
        let against = |guess: fn(&Comparison) -> f32| {
            measure(options, &comparisons.iter().map(|frame| (frame.shown, guess(frame))).collect::<Vec<_>>())
        };
        let (mut balanced, mut most_common) = (None, 0.0);
        if options > 0 {
            let shown = counts(comparisons);
            let mut matched = vec![0usize; shown.len()];
            comparisons
                .iter()
                .filter(|frame| frame.shown == frame.played)
                .for_each(|frame| matched[frame.shown as usize] += 1);
            let recalls: Vec<_> = matched
                .iter()
                .zip(&shown)
                .filter(|(_, shown)| **shown > 0)
                .map(|(&matched, &shown)| matched as f32 / shown as f32)
                .collect();
            balanced = Some(recalls.iter().sum::<f32>() / recalls.len().max(1) as f32);
            most_common = shown.iter().max().map_or(0.0, |&most| most as f32 / comparisons.len() as f32);
        }
        Self {
            action: branch.name.clone(),
            analogue: options == 0,
            frames: comparisons.len(),
            skill: against(|frame| frame.played),
            balanced,
            most_common,
            repeat_last: against(|frame| frame.before),
        }
    }
}

/// How much one way of playing misses a demonstration, for telling two ways apart.
pub(super) struct Misses {
    /// The miss in each stretch of frames. Together they make at most about 1.
    stretches: Vec<f64>,
    /// The same for each episode or block of time.
    spans: Vec<f64>,
}

impl Misses {
    /// Decisions in a stretch tend to miss together, so only stretches count as separate evidence.
    const STRETCH: usize = 16;

    /// A rare option's frames weigh more, by the square root of its rarity.
    pub(super) fn new(options: usize, comparisons: &[Comparison], guess: impl Fn(&Comparison) -> f32) -> Self {
        let shown = if options > 0 { counts(comparisons) } else { Vec::new() };
        let variance =
            f64::from(walkon_math::mean_and_spread(comparisons.iter().map(|frame| frame.shown)).1).powi(2).max(1e-30);
        let weight = |frame: &Comparison| {
            f64::from(frame.weight) / if options > 0 { (shown[frame.shown as usize] as f64).sqrt() } else { 1.0 }
        };
        let miss = |frame: &Comparison| match guess(frame) {
            guess if options > 0 => f64::from(guess != frame.shown),
            guess if guess.is_nan() => 1.0,
            guess => f64::from(guess - frame.shown).powi(2) / variance,
        };
        let total = comparisons.iter().map(weight).sum::<f64>().max(1e-30);
        let stretch =
            |frames: &[Comparison]| frames.iter().map(|frame| weight(frame) * miss(frame)).sum::<f64>() / total;
        let stretches = comparisons.chunk_by(|a, b| a.decision / Self::STRETCH == b.decision / Self::STRETCH);
        Self {
            stretches: stretches.map(stretch).collect(),
            spans: comparisons.chunk_by(|a, b| a.span == b.span).map(stretch).collect(),
        }
    }

    pub(super) fn total(&self) -> f64 {
        self.stretches.iter().sum()
    }

    /// Whether these misses are fewer than `other`'s by `margin`, by more than chance would give,
    /// and not through one odd episode alone.
    pub(super) fn beats(&self, other: &Self, margin: f64) -> bool {
        let gain = other.total() - self.total();
        let doubt = |others: &[f64], own: &[f64]| {
            let squares = others.iter().zip(own).map(|(other, part)| (other - part - gain / own.len() as f64).powi(2));
            (own.len() >= 4).then(|| squares.sum::<f64>().sqrt())
        };
        doubt(&other.stretches, &self.stretches).is_some_and(|doubt| gain > margin.max(2.0 * doubt))
            && doubt(&other.spans, &self.spans).is_none_or(|doubt| gain > 1.5 * doubt)
    }
}

//! Trying ways to learn on parts of the demonstration that they have not seen.

use rayon::prelude::*;
use walkon_data::Result;

use super::Progress;
use super::agreement::{Comparison, Past, replay};
use super::examples::Examples;
use super::teach::{Course, Form, Taught, blank_action};
use crate::Skill;
use crate::format::{ActionFile, SkillFile};
use crate::input::Input;

/// One way to learn one action.
#[derive(Clone, Debug)]
pub(super) struct Recipe {
    pub(super) branch: usize,
    pub(super) form: Form,
    pub(super) inputs: Vec<Input>,
    /// The share of the frames outside the held-out fold that it learns from.
    pub(super) share: f32,
}

/// A recipe's results on the held-out folds.
#[derive(Clone)]
pub(super) struct Trial {
    pub(super) recipe: Recipe,
    /// What it learned without each fold.
    pub(super) actions: Vec<ActionFile>,
    /// How many frames it learned from, on average.
    pub(super) frames: usize,
    pub(super) comparisons: Vec<Comparison>,
}

pub(super) struct Validator<'a> {
    pub(super) examples: &'a Examples<'a>,
    /// The skill without its actions.
    pub(super) outline: &'a SkillFile,
    pub(super) seed: u64,
    pub(super) progress: &'a Progress,
}

impl Validator<'_> {
    /// How many folds are held out in turn. One fold of a long demonstration is evidence enough.
    pub(super) fn folds(&self) -> usize {
        let demonstration = self.examples.demonstration;
        let frames: usize =
            demonstration.spans.iter().filter(|span| !span.mirrored).map(|span| span.frames.len()).sum();
        (8000 / frames).clamp(1, demonstration.folds)
    }

    fn course<'a>(&'a self, recipe: &'a Recipe) -> Course<'a> {
        Course {
            examples: self.examples,
            branch: recipe.branch,
            inputs: &recipe.inputs,
            seed: self.seed,
            progress: self.progress,
        }
    }

    /// Learns from everything, for the skill itself.
    pub(super) fn teach(&self, recipe: &Recipe) -> Result<Taught> {
        self.course(recipe).teach(recipe.form, &self.examples.rows(recipe.branch), true)
    }

    pub(super) fn try_all(&self, recipes: Vec<Recipe>) -> Result<Vec<Trial>> {
        recipes.into_par_iter().with_max_len(1).map(|recipe| self.try_one(recipe)).collect()
    }

    fn try_one(&self, recipe: Recipe) -> Result<Trial> {
        let fold = |fold: usize| {
            let rows = self.training_rows(&recipe, fold);
            let action = self.course(&recipe).teach(recipe.form, &rows, false)?.action;
            let mut comparisons = self.replay(fold, &[(recipe.branch, &action)], Past::Demonstrators)?;
            let frames = rows.iter().filter(|&&row| !self.examples.span(row).mirrored).count();
            Ok((action, frames, comparisons.swap_remove(recipe.branch)))
        };
        let folds: Vec<_> = (0..self.folds()).into_par_iter().with_max_len(1).map(fold).collect::<Result<_>>()?;
        let frames = folds.iter().map(|fold| fold.1).sum::<usize>() / folds.len();
        let comparisons = folds.iter().flat_map(|fold| fold.2.iter().copied()).collect();
        Ok(Trial { recipe, frames, comparisons, actions: folds.into_iter().map(|fold| fold.0).collect() })
    }

    /// The first `share` of the rows outside a fold, as if the person had stopped earlier.
    fn training_rows(&self, recipe: &Recipe, fold: usize) -> Vec<usize> {
        let mut rows = self.examples.rows(recipe.branch);
        rows.retain(|&row| self.examples.span(row).fold != fold);
        let (real, mirrored) = rows.split_at(rows.partition_point(|&row| !self.examples.span(row).mirrored));
        [real, mirrored]
            .map(|rows| &rows[..(rows.len() as f32 * recipe.share).ceil().min(rows.len() as f32) as usize])
            .concat()
    }

    /// Plays the given actions together on a held-out fold.
    pub(super) fn replay(
        &self,
        fold: usize,
        actions: &[(usize, &ActionFile)],
        past: Past,
    ) -> Result<Vec<Vec<Comparison>>> {
        let mut file = self.outline.clone();
        file.actions = (0..self.examples.demonstration.schema.actions.len())
            .map(|branch| blank_action(self.examples, branch))
            .collect();
        actions.iter().for_each(|(branch, action)| file.actions[*branch] = (*action).clone());
        Ok(replay(&Skill::compile(file)?, self.examples.demonstration, past, |span| span.fold == fold, |_, _| {}))
    }
}

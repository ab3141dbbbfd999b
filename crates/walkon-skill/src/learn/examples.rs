//! Frames as columns of inputs, each beside the actions that it prompted.

use walkon_data::SenseKind;
use walkon_data::names::loose;

use super::demonstration::Demonstration;
use crate::format::SenseFile;
use crate::history::Reader;
use crate::input::Input;

/// Columns may take this many numbers in all. A larger recording is thinned.
const MOST_CELLS: usize = 100_000_000;
/// Thinning keeps stretches of this many frames, so that neighbours stay neighbours.
const STRETCH: usize = 32;
/// Of a sense's categories, only the most common become inputs.
const MOST_CATEGORIES: usize = 48;

/// The inputs that learning may use, in three groups.
#[derive(Clone, Debug, Default)]
pub(super) struct InputGroups {
    pub(super) present: Vec<Input>,
    pub(super) past_senses: Vec<Input>,
    pub(super) past_actions: Vec<Input>,
}

impl InputGroups {
    pub(super) fn new(demonstration: &Demonstration, senses: &[SenseFile]) -> Self {
        let schema = demonstration.schema;
        let common: Vec<_> = (0..senses.len()).map(|sense| common_categories(demonstration, sense)).collect();
        let mut named: Vec<_> =
            Input::all(schema).into_iter().map(|input| (loose(&input.name(schema)), input)).collect();
        // Sorting by name makes the skill independent of the order of a file's columns.
        named.sort_by(|a, b| a.0.cmp(&b.0));
        let mut groups = Self::default();
        for same_name in named.chunk_by(|a, b| a.0 == b.0) {
            // A derived input is of no use if a file could not tell it from another by name.
            for &(_, input) in
                same_name.iter().filter(|(_, input)| same_name.len() == 1 || matches!(input, Input::Sense(_)))
            {
                let is_category = |sense: usize| matches!(senses[sense].kind, SenseKind::Category(_));
                match input {
                    Input::Sense(sense) if is_category(sense) => {}
                    Input::Size(sense)
                        if senses[sense].seen.is_none_or(|[low, high]| (-low).min(high) <= 0.05 * (high - low)) => {}
                    Input::Missing(sense) if !senses[sense].may_be_missing => {}
                    Input::Is { sense, category: value } | Input::SinceSensed { sense, value }
                        if is_category(sense) && !common[sense].contains(&value) => {}
                    Input::Sense(_) | Input::Is { .. } | Input::Missing(_) | Input::Size(_) => {
                        groups.present.push(input)
                    }
                    Input::Change { .. } | Input::SinceSensed { .. } => groups.past_senses.push(input),
                    Input::Took { .. } | Input::SinceTook { .. } | Input::Held(_) => groups.past_actions.push(input),
                }
            }
        }
        groups
    }
}

fn common_categories(demonstration: &Demonstration, sense: usize) -> Vec<usize> {
    let mut counts = vec![0usize; demonstration.schema.senses[sense].categories().len()];
    if !counts.is_empty() {
        demonstration.sense(sense).filter(|value| !value.is_nan()).for_each(|value| counts[value as usize] += 1);
    }
    let mut common: Vec<_> = (0..counts.len()).filter(|&category| counts[category] > 0).collect();
    common.sort_by_key(|&category| std::cmp::Reverse(counts[category]));
    common.truncate(MOST_CATEGORIES);
    common
}

/// Where an example comes from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub(super) span: u32,
    pub(super) frame: u32,
}

pub(super) struct Examples<'a> {
    pub(super) demonstration: &'a Demonstration<'a>,
    pub(super) senses: &'a [SenseFile],
    pub(super) delay: usize,
    inputs: Vec<Input>,
    /// Each input in each row, as conditions see it.
    columns: Vec<Vec<f32>>,
    pub(super) sources: Vec<Source>,
}

impl<'a> Examples<'a> {
    /// About `most_rows` frames, which are the same ones for every `delay`.
    pub(super) fn new(
        demonstration: &'a Demonstration<'a>,
        senses: &'a [SenseFile],
        inputs: &[Input],
        delay: usize,
        most_rows: usize,
    ) -> Self {
        let derived = inputs.iter().filter(|input| !matches!(input, Input::Sense(_)));
        let slots: Vec<_> = (0..senses.len()).map(Input::Sense).chain(derived.copied()).collect();
        let mut next = senses.len()..;
        let places: Vec<_> = inputs
            .iter()
            .map(|input| if let Input::Sense(sense) = input { *sense } else { next.next().unwrap_or(0) })
            .collect();
        let remembers = slots.iter().any(|input| input.is_past());
        let reader = Reader::new(slots, senses.iter().map(|sense| sense.typical).collect(), 0);
        let share = (most_rows.min(MOST_CELLS / inputs.len().max(1)) as f64 / demonstration.len() as f64).min(1.0);
        let is_kept = |frame: usize| ((frame / STRETCH) as f64 * share).fract() < share;

        let mut examples = Self {
            demonstration,
            senses,
            delay,
            inputs: inputs.to_vec(),
            columns: vec![Vec::new(); inputs.len()],
            sources: Vec::new(),
        };
        let (mut values, mut tested) = (vec![0.0; reader.slots.len()], vec![0.0; reader.slots.len()]);
        let mut history = reader.start(0, &mut values);
        for (at, span) in demonstration.spans.iter().enumerate() {
            if span.frames.start == span.origin {
                history = reader.start(demonstration.schema.actions.len(), &mut values);
            }
            for frame in span.frames.clone().filter(|&frame| remembers || is_kept(frame)) {
                reader.read(&mut history, demonstration.prompt(span, frame, delay), &mut values, &mut tested);
                for (presses, &action) in history.branches.iter_mut().zip(demonstration.actions(frame)) {
                    presses.latest = Some(action).filter(|action| !action.is_nan());
                }
                if is_kept(frame) {
                    examples.columns.iter_mut().zip(&places).for_each(|(column, &place)| column.push(tested[place]));
                    examples.sources.push(Source { span: at as u32, frame: frame as u32 });
                }
            }
        }
        examples
    }

    pub(super) fn column(&self, input: Input) -> &[f32] {
        let at = self
            .inputs
            .iter()
            .position(|&known| known == input)
            .expect("lessons use the inputs that the examples were made with");
        &self.columns[at]
    }

    pub(super) fn span(&self, row: usize) -> &'a super::demonstration::Span {
        &self.demonstration.spans[self.sources[row].span as usize]
    }

    /// A row's action, or that of the frame `offset` from it in its episode. NaN if there is none.
    pub(super) fn action(&self, row: usize, branch: usize, offset: isize) -> f32 {
        let span = self.span(row);
        match (self.sources[row].frame as usize).checked_add_signed(offset) {
            Some(frame) if (span.origin..span.frames.end).contains(&frame) => self.demonstration.actions(frame)[branch],
            _ => f32::NAN,
        }
    }

    pub(super) fn weight(&self, row: usize) -> f32 {
        self.demonstration.frame_weights[self.sources[row].frame as usize]
            * self.demonstration.episode_weights[self.span(row).episode]
    }

    /// The rows with a known action that answers senses of its own episode. Before the person can
    /// have reacted, an action counts only if it already is their first response.
    pub(super) fn rows(&self, branch: usize) -> Vec<usize> {
        let answers =
            |&row: &usize| match (self.span(row).origin + self.delay).checked_sub(self.sources[row].frame as usize) {
                Some(early) => self.action(row, branch, early as isize) == self.action(row, branch, 0),
                None => true,
            };
        self.known_rows(branch).filter(answers).collect()
    }

    /// The rows with a known action, which are the same for every delay.
    pub(super) fn known_rows(&self, branch: usize) -> impl Iterator<Item = usize> {
        (0..self.sources.len()).filter(move |&row| !self.action(row, branch, 0).is_nan())
    }
}

//! What rules and networks can read: the senses, and facts derived from them and from the past.

use walkon_data::names::{NameIndex, listed, quoted};
use walkon_data::{Error, Result, Schema, SenseKind};

use crate::history::RUNS;

/// The spans, in frames, over which a change in a sense can be read.
const CHANGE_SPANS: [usize; 2] = [1, 8];

/// One number that a skill can read. Senses, actions and their values go by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    Sense(usize),
    Is {
        sense: usize,
        category: usize,
    },
    Missing(usize),
    /// How far a number is from zero, either way.
    Size(usize),
    Change {
        sense: usize,
        frames: usize,
    },
    /// Frames since a flag was true or a category was sensed.
    SinceSensed {
        sense: usize,
        value: usize,
    },
    /// Whether an option was the last one taken, or that many before it. A held key counts once.
    Took {
        branch: usize,
        option: usize,
        ago: usize,
    },
    /// Frames since an option was taken.
    SinceTook {
        branch: usize,
        option: usize,
    },
    /// Frames for which the last option has been held.
    Held(usize),
}

impl Input {
    /// Everything that can be read under `schema`, the senses first.
    pub(crate) fn all(schema: &Schema) -> Vec<Self> {
        let mut all: Vec<_> = (0..schema.senses.len()).map(Self::Sense).collect();
        for (sense, declared) in schema.senses.iter().enumerate() {
            all.push(Self::Missing(sense));
            match &declared.kind {
                SenseKind::Category(names) => all.extend(
                    (0..names.len())
                        .flat_map(|at| [Self::Is { sense, category: at }, Self::SinceSensed { sense, value: at }]),
                ),
                SenseKind::Flag => all.push(Self::SinceSensed { sense, value: 1 }),
                _ => {
                    all.push(Self::Size(sense));
                    all.extend(CHANGE_SPANS.map(|frames| Self::Change { sense, frames }));
                }
            }
        }
        for (branch, declared) in schema.actions.iter().enumerate() {
            for option in 0..declared.option_count() {
                all.extend((0..RUNS).map(|ago| Self::Took { branch, option, ago }));
                all.push(Self::SinceTook { branch, option });
            }
            all.extend((declared.option_count() > 0).then_some(Self::Held(branch)));
        }
        all
    }

    /// The sense that it is derived from, if any.
    pub(crate) fn sense(self) -> Option<usize> {
        match self {
            Self::Sense(sense) | Self::Missing(sense) | Self::Size(sense) => Some(sense),
            Self::Is { sense, .. } | Self::Change { sense, .. } | Self::SinceSensed { sense, .. } => Some(sense),
            Self::Took { .. } | Self::SinceTook { .. } | Self::Held(_) => None,
        }
    }

    /// Whether it depends on earlier frames.
    #[cfg(feature = "learn")]
    pub(crate) fn is_past(self) -> bool {
        !matches!(self, Self::Sense(_) | Self::Is { .. } | Self::Missing(_) | Self::Size(_))
    }

    /// Whether it counts frames.
    pub(crate) fn is_count(self) -> bool {
        matches!(self, Self::SinceSensed { .. } | Self::SinceTook { .. } | Self::Held(_))
    }

    /// Whether it is 0 or 1.
    pub(crate) fn is_flag(self, schema: &Schema) -> bool {
        match self {
            Self::Sense(sense) => schema.senses[sense].kind == SenseKind::Flag,
            _ => matches!(self, Self::Is { .. } | Self::Missing(_) | Self::Took { .. }),
        }
    }

    pub(crate) fn name(self, schema: &Schema) -> String {
        match self {
            Self::Sense(sense) => schema.senses[sense].name.clone(),
            _ => self.statement(schema, true),
        }
    }

    /// For a flag, the condition that it is true or that it is false. For others, the name.
    pub(crate) fn statement(self, schema: &Schema, holds: bool) -> String {
        let is = if holds { "is" } else { "is not" };
        let sense_name = |sense: usize| &schema.senses[sense].name;
        let option_name = |branch: usize, option: usize| {
            let branch = &schema.actions[branch];
            (&branch.name, branch.label(branch.value_of(option)))
        };
        match self {
            Self::Sense(sense) => format!("{} is {holds}", sense_name(sense)),
            Self::Is { sense, category } => {
                format!("{} {is} {}", sense_name(sense), schema.senses[sense].label(category as f32))
            }
            Self::Missing(sense) => {
                format!("{} {}", sense_name(sense), if holds { "has no value" } else { "has a value" })
            }
            Self::Size(sense) => format!("|{}|", sense_name(sense)),
            Self::Change { sense, frames: 1 } => format!("change in {}", sense_name(sense)),
            Self::Change { sense, frames } => {
                format!("change in {} over {frames} frames", sense_name(sense))
            }
            Self::SinceSensed { sense, value } => {
                let value = schema.senses[sense].categories().get(value).map_or("true", String::as_str);
                format!("frames since {} was {value}", sense_name(sense))
            }
            Self::Took { branch, option, ago } => {
                let (branch, option) = option_name(branch, option);
                format!("{}last {branch} {is} {option}", ["", "2nd ", "3rd ", "4th "][ago])
            }
            Self::SinceTook { branch, option } => {
                let (branch, option) = option_name(branch, option);
                format!("frames since {branch} was {option}")
            }
            Self::Held(branch) => format!("frames {} was held", schema.actions[branch].name),
        }
    }
}

/// Finds inputs by name while a skill is compiled, and gives each one that is read a slot.
pub(crate) struct Catalogue<'a> {
    schema: &'a Schema,
    all: Vec<Input>,
    names: NameIndex,
    flags: Vec<(Input, bool)>,
    statements: NameIndex,
    /// The input in each slot. Every sense has the slot of its own position.
    pub(crate) slots: Vec<Input>,
    /// For each sense, whether it or a fact about it is read.
    pub(crate) used: Vec<bool>,
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(schema: &'a Schema) -> Self {
        let all = Input::all(schema);
        let flags: Vec<_> = all
            .iter()
            .filter(|input| input.is_flag(schema))
            .flat_map(|&input| [(input, true), (input, false)])
            .collect();
        let names = NameIndex::new(all.iter().map(|input| input.name(schema)));
        let statements = NameIndex::new(flags.iter().map(|(input, holds)| input.statement(schema, *holds)));
        Self {
            schema,
            slots: all[..schema.senses.len()].to_vec(),
            used: vec![false; schema.senses.len()],
            all,
            names,
            flags,
            statements,
        }
    }

    /// The input of this name, which must be a number or a flag.
    pub(crate) fn find(&self, name: &str) -> Result<Input> {
        let Some(input) = self.names.find(name).map(|at| self.all[at]) else {
            let senses = listed(self.schema.senses.iter().map(|sense| &sense.name));
            return Err(Error::invalid(format!(
                "{} is not a sense or a fact about one; the senses are {senses}",
                quoted(name)
            )));
        };
        match input {
            Input::Sense(sense) if matches!(self.schema.senses[sense].kind, SenseKind::Category(_)) => {
                let example = Input::Is { sense, category: 0 }.name(self.schema);
                Err(Error::invalid(format!(
                    "{} is a category, not a number; write it as in {}",
                    quoted(name),
                    quoted(&example)
                )))
            }
            _ => Ok(input),
        }
    }

    /// The flag that a statement such as `light is not red` is about, and whether it says true.
    pub(crate) fn find_statement(&self, text: &str) -> Option<(Input, bool)> {
        self.statements.find(text).map(|at| self.flags[at])
    }

    pub(crate) fn slot(&mut self, input: Input) -> usize {
        if let Some(sense) = input.sense() {
            self.used[sense] = true;
        }
        self.slots.iter().position(|&known| known == input).unwrap_or_else(|| {
            self.slots.push(input);
            self.slots.len() - 1
        })
    }
}

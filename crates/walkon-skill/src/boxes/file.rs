//! Boxes as they are saved, and in words.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use walkon_data::names::{NameIndex, quoted};
use walkon_data::{Branch, Error, Result, json, refuse};
use walkon_math::round_to_digits;

use super::{Axis, Bound, BoxSet, Case, Origin, USUAL_STRENGTH, bit};
use crate::format::{SenseFile, check_bounds, check_numbers, find_option, option_value, plain};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoxFile {
    /// For each sense: its labels, or a low and a high number. `null` admits a missing value.
    #[serde(default)]
    when: IndexMap<String, Vec<Value>>,
    #[serde(rename = "do")]
    action: Value,
    #[serde(default = "usual_strength")]
    strength: f32,
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    origin: Origin,
}

fn usual_strength() -> f32 {
    USUAL_STRENGTH
}

fn labels(sense: &SenseFile) -> Vec<Value> {
    match &sense.kind {
        walkon_data::SenseKind::Category(names) => names.iter().cloned().map(Value::String).collect(),
        _ => vec![false.into(), true.into()],
    }
}

impl BoxSet {
    pub(crate) fn compile(boxes: &[BoxFile], senses: &[SenseFile], branch: &Branch) -> Result<Self> {
        let names = NameIndex::new(senses.iter().map(|sense| &sense.name));
        let case = |file: &BoxFile| {
            check_numbers([file.strength])?;
            if file.strength <= 0.0 {
                refuse!("its strength must be above zero");
            }
            let action = match (branch.option_count(), file.action.as_f64()) {
                (0, Some(value)) => check_numbers([value as f32]).map(|()| value as f32)?,
                (0, None) => refuse!("\"do\" must be a number, since the action is analogue"),
                _ => find_option(branch, &plain(&file.action))? as f32,
            };
            let bound = |(name, values): (&String, &Vec<Value>)| {
                let known = || senses.iter().map(|sense| &sense.name);
                let at = names.find(name).ok_or_else(|| Error::unknown("sense", name, known()))?;
                compile_bound(at, &senses[at], values).map_err(|error| error.at(quoted(name)))
            };
            let bounds = file.when.iter().map(bound).collect::<Result<_>>()?;
            Ok(Case { bounds, action, strength: file.strength, origin: file.origin })
        };
        let cases = boxes
            .iter()
            .zip(1..)
            .map(|(file, number)| case(file).map_err(|error| error.at(format_args!("box {number}"))));
        Ok(Self { axes: senses.iter().map(Axis::of).collect(), cases: cases.collect::<Result<_>>()? })
    }
}

fn compile_bound(at: usize, sense: &SenseFile, values: &[Value]) -> Result<Bound> {
    let mut bound = Bound { missing: values.contains(&Value::Null), ..Bound::empty(at) };
    let given: Vec<_> = values.iter().filter(|value| !value.is_null()).collect();
    if Axis::of(sense) == Axis::Labels {
        let known: Vec<_> = labels(sense).iter().map(plain).collect();
        for label in given.into_iter().map(plain) {
            let found = walkon_data::names::position_of(&known, &label);
            bound.labels |= bit(found.ok_or_else(|| Error::unknown("value", &label, &known))? as f32);
        }
        return Ok(bound);
    }
    match given.iter().map(|value| value.as_f64()).collect::<Vec<_>>()[..] {
        [] => {}
        [Some(low), Some(high)] => {
            (bound.low, bound.high) = (low as f32, high as f32);
            check_bounds([bound.low, bound.high])?;
        }
        _ => refuse!("give its least and its greatest value, as in [2, 5]"),
    }
    Ok(bound)
}

impl BoxFile {
    pub(crate) fn new(case: &Case, senses: &[SenseFile], branch: &Branch) -> Self {
        let bound = |bound: &Bound| {
            let sense = &senses[bound.sense];
            let admitted = labels(sense).into_iter().enumerate().filter(|(at, _)| bound.labels & bit(*at as f32) != 0);
            let range = [bound.low, bound.high].into_iter().filter(|_| bound.low <= bound.high);
            let values = admitted.map(|(_, label)| label).chain(range.map(|value| json::to_value(&value)));
            (sense.name.clone(), values.chain(bound.missing.then_some(Value::Null)).collect())
        };
        Self {
            when: case.bounds.iter().map(bound).collect(),
            action: if branch.option_count() == 0 {
                json::to_value(&case.action)
            } else {
                option_value(branch, case.action as usize)
            },
            strength: round_to_digits(case.strength, 3),
            origin: case.origin,
        }
    }
}

impl fmt::Display for BoxFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let condition = |(name, values): (&String, &Vec<Value>)| {
            let (numbers, others): (Vec<_>, Vec<_>) = values.iter().partition(|value| value.is_number());
            let range = (!numbers.is_empty()).then(|| numbers.into_iter().map(plain).collect::<Vec<_>>().join(" to "));
            let others =
                others.into_iter().map(|value| if value.is_null() { "missing".to_owned() } else { plain(value) });
            format!("{name} is {}", range.into_iter().chain(others).collect::<Vec<_>>().join(" or "))
        };
        match self.when.iter().map(condition).collect::<Vec<_>>().join(", ") {
            when if when.is_empty() => write!(out, "always")?,
            when => write!(out, "if {when}")?,
        }
        let origin = match self.origin {
            Origin::Covered => ", made up",
            Origin::Demonstrated => "",
            Origin::Exception => ", an exception",
        };
        write!(out, ": {} (strength {}{origin})", plain(&self.action), self.strength)
    }
}

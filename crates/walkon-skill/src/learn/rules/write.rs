//! Writing a model as rules, in the user's own names and units.

use indexmap::IndexMap;
use walkon_data::Schema;
use walkon_math::round_to_digits;

use super::model::{Condition, Model, Term};
use crate::format::{RuleFile, option_value};
use crate::learn::lesson::Lesson;

/// One rule for each region and output that has terms.
pub(super) fn rules(model: &Model, lesson: &Lesson, schema: &Schema, branch: usize) -> Vec<RuleFile> {
    let mut rules = Vec::new();
    for region in model.regions() {
        for output in 0..lesson.target.outputs {
            let terms: Vec<_> = model
                .terms
                .iter()
                .filter(|term| term.output == output && term.region.conditions == region.conditions)
                .collect();
            if !terms.is_empty() {
                let (add, weights) = sum(&terms, lesson, schema);
                let when =
                    region.conditions.iter().map(|condition| condition_text(condition, lesson, schema)).collect();
                let option = lesson.target.stick.is_none().then(|| option_value(&schema.actions[branch], output));
                rules.push(RuleFile { when, option, add, weights });
            }
        }
    }
    rules
}

/// The constant and the weights of a rule, with the standardising undone. The weightiest come first.
fn sum(terms: &[&Term], lesson: &Lesson, schema: &Schema) -> (f32, IndexMap<String, f32>) {
    let (origin, unit) = lesson.target.stick.map_or((0.0, 1.0), |stick| (stick.centre, stick.scale));
    let mut add = if terms[0].region.is_everywhere() { f64::from(origin) } else { 0.0 };
    let mut terms = terms.to_vec();
    terms.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    let mut weights = IndexMap::new();
    for term in terms {
        let Some((slope, feature)) = term.slope.map(|slope| (slope, &lesson.features[slope.feature])) else {
            add += f64::from(term.weight * unit);
            continue;
        };
        // The constant is worked out from the rounded weight, so rounding only tilts the score a little.
        let weight = round_to_digits(term.weight * unit / feature.scale, 3);
        add -= f64::from(weight) * f64::from(feature.centre + slope.centre * feature.scale);
        if let Some(input) = feature.input {
            *weights.entry(input.name(schema)).or_insert(0.0) += weight;
        }
    }
    let precision = f64::from(unit) * if lesson.target.stick.is_some() { 1e-3 } else { 1e-2 };
    let digits = (libm::log10(add.abs() / precision).floor() + 1.0).max(0.0) as usize;
    (if digits == 0 { 0.0 } else { round_to_digits(add as f32, digits.min(9)) }, weights)
}

fn condition_text(condition: &Condition, lesson: &Lesson, schema: &Schema) -> String {
    let feature = &lesson.features[condition.feature];
    let input = feature.input.expect("only inputs can be conditions");
    if feature.is_flag {
        return input.statement(schema, !condition.below);
    }
    let threshold = if input.is_count() { condition.threshold.ceil() } else { condition.threshold };
    format!("{} {} {threshold}", input.name(schema), if condition.below { "<" } else { ">=" })
}

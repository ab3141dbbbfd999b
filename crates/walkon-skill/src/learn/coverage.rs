//! Describing what was demonstrated, so that a skill can tell what was not.

use indexmap::IndexMap;
use walkon_data::SenseKind;
use walkon_math::round_to_digits;

use super::demonstration::{Demonstration, Extent};
use crate::format::SenseFile;

/// The demonstration is wrapped in 2 to this power boxes, over at most this many senses.
const SPLITS: usize = 4;
const MOST_SENSES: usize = 12;
/// How far a box reaches past its frames, as a share of each sense's whole range.
const MARGIN: f32 = 0.1;

/// Each sense's kind, typical value and range, over the given frames.
pub(super) fn describe_senses(demonstration: &Demonstration, frames: &[usize]) -> Vec<SenseFile> {
    let describe = |(at, sense): (usize, &walkon_data::Sense)| {
        let values = frames.iter().map(|&frame| demonstration.senses(frame)[at]);
        let extent = Extent::of(values.clone());
        let mut file = SenseFile {
            name: sense.name.clone(),
            kind: sense.kind.clone(),
            may_be_missing: values.clone().any(f32::is_nan),
            ..SenseFile::default()
        };
        if let SenseKind::Category(names) = &sense.kind {
            let mut seen = vec![false; names.len()];
            values.filter(|value| !value.is_nan()).for_each(|value| seen[value as usize] = true);
            file.unseen = names.iter().zip(seen).filter(|(_, seen)| !seen).map(|(name, _)| name.clone()).collect();
        } else {
            let digits = digits_for(extent);
            file.typical = round_to_digits(extent.mean, digits);
            file.seen = Some([extent.low, extent.high].map(|bound| round_to_digits(bound, digits)));
        }
        file
    };
    demonstration.schema.senses.iter().enumerate().map(describe).collect()
}

/// Enough digits to place a value within a hundredth of the range.
fn digits_for(extent: Extent) -> usize {
    let size = extent.low.abs().max(extent.high.abs()) / (extent.high - extent.low);
    if size.is_finite() { (3.0 + libm::log10f(size).ceil().max(0.0)) as usize } else { 9 }
}

/// A skill file holds no number that is too large to be a measurement.
const FARTHEST: f32 = 9.99e17;

/// Boxes around the given frames, over the first few numbers and flags among `senses`.
pub(super) fn boxes(
    demonstration: &Demonstration,
    frames: &[usize],
    senses: impl Iterator<Item = usize>,
) -> Vec<IndexMap<String, [f32; 2]>> {
    let value = |frame: usize, sense: usize| demonstration.senses(frame)[sense];
    let extent = |frames: &[usize], sense: usize| Extent::of(frames.iter().map(|&frame| value(frame, sense)));
    let frames: Vec<_> = frames.iter().copied().step_by(frames.len().div_ceil(20_000).max(1)).collect();
    let senses = senses.filter(|&sense| demonstration.schema.senses[sense].categories().is_empty());
    let senses: Vec<_> = senses
        .map(|sense| (sense, extent(&frames, sense)))
        .filter(|(_, whole)| whole.high > whole.low)
        .take(MOST_SENSES)
        .collect();
    if senses.len() < 2 {
        return Vec::new();
    }
    let mut groups = vec![frames];
    for _ in 0..SPLITS {
        let halve = |group: Vec<usize>| {
            let spread = |(sense, whole): &(usize, Extent)| {
                let own = extent(&group, *sense);
                (own.spread / whole.spread, *sense, own.mean)
            };
            let (_, sense, middle) = senses.iter().map(spread).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            <[Vec<usize>; 2]>::from(group.iter().partition::<Vec<_>, _>(|&&frame| value(frame, sense) < middle))
        };
        groups = groups.into_iter().flat_map(halve).filter(|group| !group.is_empty()).collect();
    }
    let bounds = |group: &Vec<usize>| {
        let bound = |&(sense, whole): &(usize, Extent)| {
            // A box with few frames is less sure of its edges.
            let (own, margin) = (extent(group, sense), (MARGIN + 0.5 / group.len() as f32) * (whole.high - whole.low));
            let bounds = [own.low - margin, own.high + margin]
                .map(|bound| round_to_digits(bound, digits_for(whole)).clamp(-FARTHEST, FARTHEST));
            (demonstration.schema.senses[sense].name.clone(), bounds)
        };
        senses
            .iter()
            .filter(|(sense, _)| group.iter().any(|&frame| !value(frame, *sense).is_nan()))
            .map(bound)
            .collect()
    };
    groups.iter().map(bounds).collect()
}

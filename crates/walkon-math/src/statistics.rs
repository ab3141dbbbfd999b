//! Summaries of samples, and numbers rounded for people to read.

/// The mean and standard deviation of the values that are not NaN; zeros if there are none.
pub fn mean_and_spread(values: impl IntoIterator<Item = f32>) -> (f32, f32) {
    let mut known = values.into_iter().filter(|value| !value.is_nan()).map(f64::from);
    // Measuring from the first value keeps the squares small when the mean is far from zero.
    let Some(first) = known.next() else { return (0.0, 0.0) };
    let (mut count, mut sum, mut squares) = (1.0, 0.0, 0.0);
    for value in known {
        count += 1.0;
        sum += value - first;
        squares += (value - first) * (value - first);
    }
    let mean = sum / count;
    ((first + mean) as f32, (squares / count - mean * mean).max(0.0).sqrt() as f32)
}

/// Pearson's correlation of the pairs, or zero if either side never varies.
pub fn correlation(pairs: impl IntoIterator<Item = (f32, f32)>) -> f32 {
    let mut sums = [0.0; 6];
    for (x, y) in pairs {
        let (x, y) = (f64::from(x), f64::from(y));
        for (sum, term) in sums.iter_mut().zip([1.0, x, y, x * x, y * y, x * y]) {
            *sum += term;
        }
    }
    let [n, x, y, xx, yy, xy] = sums;
    let spreads = (n * xx - x * x) * (n * yy - y * y);
    if spreads > 0.0 { ((n * xy - x * y) / spreads.sqrt()) as f32 } else { 0.0 }
}

/// The value below which `share` of `values` lie. It reorders them.
pub fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let last = values.len().checked_sub(1)?;
    let at = ((share * last as f32).round() as usize).min(last);
    Some(*values.select_nth_unstable_by(at, f32::total_cmp).1)
}

/// `value` with `digits` significant decimal digits.
pub fn round_to_digits(value: f32, digits: usize) -> f32 {
    format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value)
}

/// A number with few digits, near the middle of the gap, that is above `low` and at most `high`.
pub fn shortest_between(low: f32, high: f32) -> f32 {
    let middle = low.midpoint(high);
    let near = |value: &f32| *value > low && (value - middle).abs() <= 0.3 * (high - low);
    let candidates = (1..9).map(|digits| round_to_digits(middle, digits));
    std::iter::once(0.0).chain(candidates).find(near).unwrap_or(high)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn spread_survives_a_large_offset() {
        assert_eq!(mean_and_spread([1e7 - 1.0, f32::NAN, 1e7 + 1.0]), (1e7, 1.0));
    }

    #[test]
    fn thresholds_are_short() {
        assert_eq!(shortest_between(-0.9012, -0.8985), -0.9);
        assert_eq!(shortest_between(-0.002, 0.003), 0.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_threshold_separates_its_neighbours(low in -1e6..1e6f32, gap in 0.0..10.0f32) {
            let high = (low + gap).next_up();
            let threshold = shortest_between(low, high);
            prop_assert!(low < threshold && threshold <= high);
        }
    }
}

//! Keeping rare actions from being swamped.
//!
//! Always taking the likeliest option loses every press whose exact frame is uncertain: a jump
//! that has a chance of a third in each of three frames is never the likeliest. So an option's
//! score is raised until the skill takes it about as often as the demonstrator meant to.

use walkon_math::Kernels;

use super::likelihood::{Target, softmax};

/// What to add to each option's score. `scores` are stored one option after another.
pub(super) fn offsets(target: &Target, scores: &[f32]) -> Vec<f32> {
    if target.stick.is_some() {
        return Vec::new();
    }
    let rows = target.len();
    let mut chances = vec![0.0; scores.len()];
    softmax(Kernels::best(), scores, &mut chances, &mut vec![0.0; rows]);
    let meant: Vec<_> =
        chances.chunks_exact(rows).map(|chances| Kernels::best().dot(chances, &target.weights)).collect();
    let most = meant.iter().copied().fold(0.0, f32::max);
    let mut offsets = vec![0.0; target.outputs];
    for _ in 0..2 {
        for option in (0..target.outputs).filter(|&option| meant[option] < most) {
            let score = |option: usize, row: usize| scores[option * rows + row] + offsets[option];
            let rival = |row: usize| {
                (0..target.outputs)
                    .filter(|&other| other != option)
                    .map(|other| score(other, row))
                    .fold(f32::MIN, f32::max)
            };
            let mut shortfalls: Vec<_> =
                (0..rows).map(|row| (rival(row) - scores[option * rows + row], target.weights[row])).collect();
            // It must stay less than all options being equally common would give, or an option
            // that nothing predicts would be taken all the time.
            let limit = 0.75 * libm::logf(most / meant[option].max(1e-6));
            shortfalls.retain(|shortfall| shortfall.0 < limit);
            shortfalls.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut left = meant[option];
            let reached = shortfalls.iter().take_while(|shortfall| {
                left -= shortfall.1;
                left > 0.0
            });
            offsets[option] = reached.last().map_or(0.0, |shortfall| shortfall.0.max(0.0));
        }
    }
    offsets
}

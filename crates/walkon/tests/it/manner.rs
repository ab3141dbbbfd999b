use walkon::Recording;

use crate::play::*;

/// How often keys change, how often none is down, how far off the paddle is, and how fast it goes.
fn signature(recording: &Recording) -> [f32; 4] {
    let (actions, frames) = (recording.actions(), recording.len() as f32);
    [
        actions.windows(2).filter(|pair| pair[0] != pair[1]).count() as f32 / frames,
        actions.iter().filter(|&&action| action == 1.0).count() as f32 / frames,
        mean_distance(recording),
        recording.senses().chunks(3).map(|senses| senses[1].abs()).sum::<f32>() / frames,
    ]
}

fn distance(one: [f32; 4], other: [f32; 4]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one / other).ln().abs()).sum()
}

#[test]
fn each_like_me_skill_is_nearest_its_own_teacher() {
    // All three mean the same, so only their manner tells them apart.
    let styles = [Style { slip: 0.3, ..PLAIN }, Style { hold: 0.75, ..PLAIN }, Style { delay: 5, slip: 0.02, ..PLAIN }];
    let teachers = styles.map(|style| signature(&style.record(1000..1020)));
    for (own, style) in styles.iter().enumerate() {
        let skill = learn(&style.record(0..8), |options| options.like_me = true).skill;
        let distances = teachers.map(|teacher| distance(signature(&played_by(&skill)), teacher));
        assert!(
            (0..3).all(|other| other == own || distances[own] < 0.5 * distances[other]),
            "style {own}: {distances:?}"
        );
        assert!(distances[own] < distance(signature(&played_by(&skill.with_like_me(false))), teachers[own]));
    }
}

#[test]
fn a_restored_state_goes_on_exactly_as_the_original() {
    let skill =
        learn(&Style { delay: 2, slip: 0.2, hold: 0.3, ..PLAIN }.record(0..3), rules_only).skill.with_like_me(true);
    let (mut game, mut state, mut action, mut copied) = (Chase::new(9), skill.start(4), [0.0], [0.0]);
    for _ in 0..20 {
        skill.act(&mut state, &game.senses(), &mut action).unwrap();
    }
    let mut copy = skill.restore_state(&skill.save_state(&state).unwrap()).unwrap();
    for _ in 0..200 {
        let senses = game.senses();
        skill.act(&mut state, &senses, &mut action).unwrap();
        skill.act(&mut copy, &senses, &mut copied).unwrap();
        assert_eq!(action, copied);
        game.step(action[0]);
    }
}

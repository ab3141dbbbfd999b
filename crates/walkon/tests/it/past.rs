use walkon::Random;
use walkon::{Recording, Schema, Skill};

use crate::play::*;

/// An enemy comes into reach for a while. Only jab, kick, uppercut, in that order, knocks it out.
fn fight(seed: u64, mut fighter: impl FnMut(&[f32]) -> f32) -> (usize, usize) {
    let (mut random, mut knockouts) = (Random::new(seed, 0), 0);
    for _ in 0..12 {
        for _ in 0..5 + random.below(15) {
            fighter(&[0.0, random.normal()]);
        }
        let mut presses = Vec::new();
        while presses.len() < 12 && !presses.ends_with(&[1.0, 2.0, 3.0]) {
            presses.push(fighter(&[1.0, random.normal()]));
        }
        knockouts += usize::from(presses.ends_with(&[1.0, 2.0, 3.0]));
    }
    (knockouts, 12)
}

fn player(skill: &Skill) -> impl FnMut(&[f32]) -> f32 {
    let mut state = skill.start(0);
    move |senses| {
        let mut action = [0.0];
        skill.act(&mut state, senses, &mut action).unwrap();
        action[0]
    }
}

#[test]
fn a_three_press_combo_is_learned() {
    let schema =
        Schema::new().flag_sense("in_reach").sense("crowd").choice("press", &["none", "jab", "kick", "uppercut"]);
    let mut recording = Recording::new(schema).unwrap();
    for seed in 0..5 {
        let (mut random, mut last) = (Random::new(seed, 1), 0.0);
        fight(seed, |senses| {
            let meant = if senses[0] == 1.0 { last % 3.0 + 1.0 } else { 0.0 };
            last = if random.uniform() < 0.03 { random.below(4) as f32 } else { meant };
            recording.record(senses, &[last], 0.0).unwrap();
            last
        });
        recording.end_episode();
    }
    let learned = learn(&recording, |_| {});
    assert!(learned.report.actions[0].uses_past);
    let (knockouts, enemies) = fight(99, player(&learned.skill));
    assert_eq!(knockouts, enemies, "{}", learned.skill.explain());
    assert_eq!(fight(99, player(&learn(&recording, |options| options.no_past = true).skill)).0, 0);
}

#[test]
fn a_cooldown_is_learned() {
    let mut recording = Recording::new(Schema::new().flag_sense("target").button("fire")).unwrap();
    let mut random = Random::new(5, 0);
    for _ in 0..5 {
        let (mut target, mut since) = (false, 100);
        for _ in 0..500 {
            target ^= random.uniform() < 0.03;
            let fires = target && since >= 10;
            since = if fires { 1 } else { since + 1 };
            recording.record(&[f32::from(target)], &[f32::from(fires)], 0.0).unwrap();
        }
        recording.end_episode();
    }
    let skill = learn(&recording, |_| {}).skill;
    let mut player = player(&skill);
    assert!((0..30).all(|_| player(&[0.0]) == 0.0));
    let shots: Vec<_> = (0..45).filter(|_| player(&[1.0]) == 1.0).collect();
    assert_eq!(shots, [0, 10, 20, 30, 40], "{}", skill.explain());
}

#[test]
fn holding_keys_is_no_reason_to_use_the_past() {
    let learned = learn(&Style { hold: 0.7, delay: 2, ..PLAIN }.record(0..8), |_| {});
    assert!(!learned.report.actions[0].uses_past);
    assert!(mean_distance(&played_by(&learned.skill)) < 1.15 * mean_distance(&PLAIN.record(1000..1020)));
}

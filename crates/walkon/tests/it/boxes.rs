use walkon::{AdaptOptions, Blend, Method, Random, Recording, Schema, Skill};

use crate::play::*;

fn boxes(recording: &Recording) -> Skill {
    learn(recording, |options| (options.method, options.delay) = (Some(Method::Boxes), Some(0))).skill
}

/// Two of six numbers say which of the other four decides.
fn multiplexer(random: &mut Random) -> (Vec<f32>, Vec<f32>) {
    let senses = [(); 6].map(|()| random.uniform());
    let bit = |at: usize| usize::from(senses[at] >= 0.5);
    (senses.to_vec(), vec![bit(2 + 2 * bit(0) + bit(1)) as f32])
}

#[test]
fn boxes_learn_the_real_multiplexer_about_as_well_as_is_known() {
    let schema = ["a", "b", "c", "d", "e", "f"].into_iter().fold(Schema::new(), Schema::sense).button("out");
    for (examples, least) in [(100, 0.62), (500, 0.85), (2000, 0.96)] {
        let (skill, mut random) = (boxes(&frames(schema.clone(), examples, multiplexer)), Random::new(99, 0));
        let right =
            (0..2000).map(|_| multiplexer(&mut random)).filter(|(senses, action)| decide(&skill, senses) == *action);
        let share = right.count() as f32 / 2000.0;
        assert!(share >= least, "{share} from {examples}");
    }
}

const HAND_WRITTEN_BOXES: &str = r#"{"format": "walkon skill", "version": 1,
  "senses": [{"name": "gap", "seen": [0, 20]}, {"name": "light", "kind": {"category": ["red", "amber", "green"]}}],
  "actions": [{"name": "move", "kind": {"choice": ["wait", "walk"]}, "boxes": [
    {"when": {"light": ["red", "amber"], "gap": [0, 5]}, "do": "wait"},
    {"when": {"gap": [15, 20, null]}, "do": "walk"},
    {"when": {"light": ["green"]}, "do": "walk"}
  ]}]}"#;

#[test]
fn the_nearest_box_decides_where_none_matches() {
    let skill = Skill::from_json(HAND_WRITTEN_BOXES).unwrap();
    let actions =
        [[2.0, 1.0], [2.0, 2.0], [f32::NAN, 0.0], [7.0, 0.0], [13.0, 0.0]].map(|senses| decide(&skill, &senses)[0]);
    assert_eq!(actions, [0.0, 1.0, 1.0, 0.0, 1.0]);
    let mut state = skill.start(0);
    skill.act(&mut state, &[7.0, 0.0], &mut [0.0]).unwrap();
    assert_eq!(
        skill.why(&state).unwrap().actions[0].boxes,
        ["nearest: if light is red or amber, gap is 0.0 to 5.0: wait (strength 20)"]
    );
    let error = Skill::from_json(&HAND_WRITTEN_BOXES.replace("[\"green\"]", "[\"blue\"]")).unwrap_err();
    assert!(error.to_string().contains("box 3, \"light\": there is no value \"blue\""), "{error}");
}

#[test]
fn boxes_learn_an_analogue_action_in_steps() {
    let skill = boxes(&frames(Schema::new().sense("x").analogue("y"), 500, |random| {
        let x = random.uniform();
        (vec![x], vec![8.0 * x])
    }));
    assert!([0.1, 0.5, 0.9].iter().all(|&x| (decide(&skill, &[x])[0] - 8.0 * x).abs() <= 0.6));
}

#[test]
fn penalties_make_exceptions_and_leave_what_was_demonstrated() {
    let skill = Skill::from_json(HAND_WRITTEN_BOXES).unwrap();
    let (mut state, mut action, mut random) =
        (skill.start_adapting(1, &AdaptOptions::default()).unwrap(), [0.0], Random::new(0, 0));
    for _ in 0..3000 {
        let senses = [20.0 * random.uniform(), random.below(3) as f32];
        skill.act(&mut state, &senses, &mut action).unwrap();
        skill.reward(&mut state, -f32::from(action == [1.0] && senses[1] == 0.0)).unwrap();
    }
    let restored = skill.restore_state(&skill.save_state(&state).unwrap()).unwrap();
    let adapted = skill.adapted(&restored).unwrap();
    assert_eq!(
        [[18.0, 0.0], [18.0, 1.0], [2.0, 2.0], [2.0, 0.0]].map(|senses| decide(&adapted, &senses)[0]),
        [0.0, 1.0, 1.0, 0.0]
    );
    let demonstrated = adapted.explain().actions[0]
        .boxes
        .iter()
        .filter(|case| !case.contains("made up") && !case.contains("exception"))
        .count();
    assert_eq!(demonstrated, 3);
    assert!(Skill::from_json(HAND_WRITTEN).unwrap().start_adapting(0, &AdaptOptions::default()).is_err());
}

const WOODS: [&[u8; 5]; 5] = [b".....", b".OOF.", b".OOO.", b".OOO.", b"....."];
const MOVES: [[usize; 2]; 8] = [[4, 0], [4, 1], [0, 1], [1, 1], [1, 0], [1, 4], [0, 4], [4, 4]];

/// The mean steps to food over the last fifth of `trials`.
fn woods1(seed: u64, trials: usize) -> f32 {
    let senses: Vec<_> = (0..16).map(|bit| format!(r#"{{"name": "bit{bit}", "kind": "flag"}}"#)).collect();
    let action = r#"{"name": "move", "kind": {"numbered": [0, 1, 2, 3, 4, 5, 6, 7]}, "boxes": []}"#;
    let skill = Skill::from_json(&format!(
        r#"{{"format": "walkon skill", "version": 1, "senses": [{}], "actions": [{action}]}}"#,
        senses.join(",")
    ))
    .unwrap();
    let (mut state, mut random, mut steps) =
        (skill.start_adapting(seed, &AdaptOptions::wilson()).unwrap(), Random::new(seed, 9), 0);
    let beside = |[row, column]: [usize; 2], way: usize| [(row + MOVES[way][0]) % 5, (column + MOVES[way][1]) % 5];
    let cell = |[row, column]: [usize; 2]| WOODS[row][column];
    for trial in 0..trials {
        let mut at =
            std::iter::repeat_with(|| [random.below(5), random.below(5)]).find(|&at| cell(at) == b'.').unwrap();
        while cell(at) != b'F' {
            let senses: Vec<_> = (0..8)
                .map(|way| cell(beside(at, way)))
                .flat_map(|cell| [f32::from(cell != b'.'), f32::from(cell == b'F')])
                .collect();
            let mut action = [0.0];
            skill.act(&mut state, &senses, &mut action).unwrap();
            at = Some(beside(at, action[0] as usize)).filter(|&next| cell(next) != b'O').unwrap_or(at);
            steps += usize::from(5 * trial >= 4 * trials);
        }
        skill.reward(&mut state, 1000.0).unwrap();
        skill.restart(&mut state).unwrap();
    }
    5.0 * steps as f32 / trials as f32
}

#[test]
fn the_classifier_system_solves_woods1() {
    let steps: Vec<_> = (0..5).map(|seed| woods1(seed, 10_000)).collect();
    let mean = steps.iter().sum::<f32>() / 5.0;
    println!("Woods1: {steps:?}");
    // The optimum is 1.6875, and a random walk takes 29.
    assert!((1.6..4.0).contains(&mean), "{steps:?}");
}

/// The crowd follows the light, except in the share `apart` of situations.
fn with_a_crowd(apart: f32) -> Recording {
    let schema = Schema::new()
        .sense("birds")
        .sense("crowd_speed")
        .category_sense("light", &["red", "green"])
        .choice("move", &["wait", "walk"]);
    frames(schema, 1000, |random| {
        let green = random.below(2) as f32;
        let crowd = if random.uniform() < apart { 1.0 - green } else { green };
        (vec![random.normal(), 1.3 * crowd + 0.2 * random.uniform(), green], vec![green])
    })
}

#[test]
fn two_senses_that_explain_alike_are_named_with_the_situation_that_settles_it() {
    let advice = learn(&with_a_crowd(0.01), |_| {}).report.advice.join("\n");
    assert!(
        advice.contains("light and crowd_speed explain move about equally well") && advice.contains("but crowd_speed"),
        "{advice}"
    );
    let settled = learn(&with_a_crowd(0.25), |options| options.select_senses = true);
    assert!(settled.report.advice.iter().all(|advice| !advice.contains("equally well")));
    assert_eq!(
        (settled.report.selected_senses.unwrap(), settled.skill.explain().unused.len()),
        (vec!["light".to_owned()], 2)
    );
}

#[test]
fn a_blend_averages_values_and_follows_one_teacher_at_a_time_by_its_mix() {
    let bold = HAND_WRITTEN
        .replace("\"for\": \"walk\", \"add\": 2", "\"for\": \"run\", \"add\": 2")
        .replace("\"add\": 0.1", "\"add\": -0.3");
    let skills = [HAND_WRITTEN, &bold].map(|text| Skill::from_json(text).unwrap());
    let blend = Blend::new(&skills, skills[0].schema()).unwrap();
    let runs = (0..400).filter(|&seed| {
        let (mut state, mut action) = (blend.start(seed), [0.0; 2]);
        state.set_mix(&[3.0, 1.0]).unwrap();
        let choices: Vec<_> =
            (0..30).map(|_| blend.act(&mut state, &[4.0, 1.0], &mut action).map(|_| action[0]).unwrap()).collect();
        assert!(choices.iter().all(|&choice| choice == choices[0]) && (action[1] - 0.8).abs() < 1e-5);
        choices[0] == 2.0
    });
    assert!((75..125).contains(&runs.count()));
    assert_ne!(blend.start(1).mix(), blend.start(2).mix());
}

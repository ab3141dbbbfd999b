use proptest::prelude::*;
use walkon::{Method, Skill};

use crate::play::*;

#[test]
fn a_saved_skill_opens_whole_and_acts_alike() {
    let folder = tempfile::tempdir().unwrap();
    for method in [Method::Rules, Method::Network] {
        let skill = learn(&PLAIN.record(0..2), |options| options.method = Some(method)).skill;
        skill.save(folder.path().join("skill.json")).unwrap();
        let loaded = Skill::load(folder.path().join("skill.json")).unwrap();
        assert_eq!(loaded.to_json(), skill.to_json());
        assert_eq!(played_by(&loaded).actions(), played_by(&skill).actions());
    }
}

#[test]
fn mistakes_in_an_edited_file_are_named() {
    for (old, new, message) in [
        ("gap < 3", "gpa < 3", "rule 2: \"gpa\" is not a sense"),
        ("gap < 3", "gap about 3", "is not a condition"),
        ("\"for\": \"run\"", "\"for\": \"sprint\"", "the options are wait, walk, run"),
        ("\"add\": 6", "\"ad\": 6", "line 7"),
        ("\"add\": 6", "\"add\": 1e30", "too large"),
        ("[0, 1], \"rules", "[1, 0], \"rules", "wrong way round"),
        ("\"version\": 1", "\"version\": 99", "update walkon"),
    ] {
        let error = Skill::from_json(&HAND_WRITTEN.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(message), "{new}: {error}");
    }
}

#[test]
fn comments_and_trailing_commas_are_fine() {
    let edited = HAND_WRITTEN.replace("\"add\": 2}", "\"add\": 2,} /* mine */").replace("10,\n", "10, // hertz\r\n");
    assert_eq!(Skill::from_json(&edited).unwrap().to_json(), Skill::from_json(HAND_WRITTEN).unwrap().to_json());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_allowed_actions(at in 0..HAND_WRITTEN.len(), cut in 0..6usize, put in "[-0-9e.,:\"{}\\[\\]a-z <]{0,3}", gap in any::<f32>()) {
        let text = format!("{}{put}{}", &HAND_WRITTEN[..at], &HAND_WRITTEN[(at + cut).min(HAND_WRITTEN.len())..]);
        if let Ok(skill) = Skill::from_json(&text) {
            let action = decide(&skill, &vec![gap; skill.schema().senses.len()]);
            prop_assert!(skill.schema().actions.iter().zip(action).all(|(branch, value)| branch.allows(value)));
        }
    }
}

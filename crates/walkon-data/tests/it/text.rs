use proptest::prelude::*;
use serde_json::{Value, json};
use walkon_data::{BranchKind, DecimalMark, ErrorKind, SenseKind};

use crate::sample::*;

#[test]
fn the_sample_reads_as_written() {
    let recording = read("a.csv", CSV).unwrap();
    let (schema, owned) = (recording.schema(), |names: [&str; 2]| names.map(str::to_owned).to_vec());
    let kinds: Vec<_> = schema.senses.iter().map(|sense| sense.kind.clone()).collect();
    assert_eq!(kinds, [SenseKind::Number, SenseKind::Category(owned(["grün", "red"])), SenseKind::Flag]);
    assert_eq!((&schema.actions[0].kind, schema.rate), (&BranchKind::Choice(owned(["go", "stop"])), Some(10.0)));
    assert_eq!(recording.senses()[..6], [1.25, 0.0, 1.0, -2.5, 1.0, 0.0]);
    assert!(recording.senses()[6].is_nan());
    assert_eq!(recording.episodes().iter().map(|episode| episode.outcome).collect::<Vec<_>>(), [Some(1.0), Some(4.0)]);
}

#[test]
fn everyday_ways_of_saving_text_give_the_same_recording() {
    let european = CSV.replace(',', ";").replace('.', ",");
    let quoted: String = rows().iter().map(|row| format!("\"{}\"\n", row.join("\",\""))).collect();
    for (what, text) in [
        ("tabs", CSV.replace(',', "\t")),
        ("bars", CSV.replace(',', "|")),
        ("padding", CSV.replace(',', " , ")),
        ("decimal commas", european.clone()),
        ("a hint", format!("sep=;\n{european}")),
        ("thousands", european.replace("1234,75", "1.234,75")),
        ("quotes", quoted),
        ("CRLF and a mark", format!("\u{feff}{}", CSV.replace('\n', "\r\n"))),
        ("CR", CSV.replace('\n', "\r")),
        ("capitals", CSV.to_uppercase()),
        ("a title", format!("Tuesday's run\n\n{CSV}")),
        ("comments", format!("# mine, by me\n{}", CSV.replace("\n1,0.0", "\n# again\n1,0.0"))),
        ("empty rows", CSV.replace('\n', "\n,,,,,,\n\n")),
        ("a word for missing", CSV.replace("0.2,,", "0.2,N/A,")),
        ("no last line end", CSV.trim_end().to_owned()),
    ] {
        assert_is_sample(what, read("a.csv", text));
    }
    let utf16: Vec<_> = format!("\u{feff}{CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_is_sample("UTF-16", read("a.txt", utf16));
    assert_is_sample("Latin-1", read("a.csv", CSV.chars().map(|c| c as u8).collect::<Vec<_>>()));
}

#[test]
fn a_file_without_a_header_needs_its_columns_named() {
    let body = CSV.split_once('\n').unwrap().1;
    assert!(refusal("a.csv", body).contains("--columns"));
    assert_is_sample(
        "named",
        read_with("a.csv", body, |options| options.columns = rows()[0].iter().map(|&name| name.into()).collect()),
    );
}

#[test]
fn what_could_be_misread_is_a_message() {
    let ambiguous = "x\taction\n1,234\t0\n2,500\t1\n";
    assert!(refusal("a.tsv", ambiguous).contains("--decimal"));
    assert_eq!(
        read_with("a.tsv", ambiguous, |options| options.decimal = Some(DecimalMark::Comma)).unwrap().senses(),
        [1.234, 2.5]
    );
    for (text, message) in [
        (CSV.replace("-2.5", "-2.5 m"), "line 3, column \"speed\""),
        (CSV.replace("-2.5", "-2,5"), "line 3: it has 8 fields"),
        (CSV.replace("wet", "speed"), "two columns are named"),
        (CSV.replace("-2.5", "\"-2.5"), "quote"),
        (String::new(), "empty"),
    ] {
        assert!(refusal("a.csv", &text).contains(message), "{}", refusal("a.csv", &text));
    }
}

fn steps() -> Vec<Value> {
    let cell = |text: &str| if text.is_empty() { Value::Null } else { text.parse().unwrap_or_else(|_| text.into()) };
    rows()[1..].iter().map(|row| rows()[0].iter().zip(row).map(|(name, text)| (*name, cell(text))).collect()).collect()
}

#[test]
fn json_as_steps_lines_or_episodes_gives_the_same_recording() {
    let mut bare = steps();
    bare.iter_mut().for_each(|step| drop(step.as_object_mut().unwrap().shift_remove("episode")));
    assert_is_sample("lines", read("a.jsonl", steps().iter().map(|step| format!("{step}\n")).collect::<String>()));
    for (what, value) in [
        ("steps", json!(steps())),
        ("wrapped", json!({"game": "mine", "steps": steps()})),
        ("lists", json!([bare[..3], bare[3..]])),
        ("episodes", json!({"episodes": [{"seed": 1, "steps": bare[..3]}, {"seed": 2, "steps": bare[3..]}]})),
    ] {
        assert_is_sample(what, read("a.json", format!("{value:#}")));
    }
}

#[test]
fn json_arrays_and_objects_become_columns() {
    let step = r#"{"observation": [1, 2], "ball": {"x": 3}, "action": [0.5, 1], "next_observation": [4, 5]}"#;
    let recording = read("a.jsonl", format!("{step}\n{}\n", step.replace('1', "7"))).unwrap();
    assert_eq!(sense_names(&recording), ["observation_0", "observation_1", "ball_x"]);
    assert_eq!(recording.actions(), [0.5, 1.0, 0.5, 7.0]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let wide = (0..10_002).map(|at| format!("c{at}")).collect::<Vec<_>>().join(",");
    for (name, text) in [("a.json", "[".repeat(100_000)), ("a.csv", wide + "\n1,2\n"), ("a.csv", "x".repeat(17 << 20))]
    {
        assert_eq!(read(name, text).unwrap_err().kind(), ErrorKind::Limit);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_text_is_refused_or_gives_whole_frames(is_json: bool, edits in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, "[-0-9e.,;#\"{}\\[\\]é \n\t]{0,3}"), 1..4)) {
        let mut bytes = if is_json { json!(steps()).to_string() } else { CSV.to_owned() }.into_bytes();
        for (at, cut, put) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + cut).min(bytes.len()), put.bytes());
        }
        if let Ok(recording) = read("a", bytes) {
            prop_assert_eq!(recording.senses().len(), recording.len() * recording.schema().senses.len());
            prop_assert!(recording.schema().validate().is_ok());
        }
    }
}

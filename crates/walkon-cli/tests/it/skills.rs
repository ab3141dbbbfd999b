use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::run::Folder;

const DRONE: &str = include_str!("../../../walkon/examples/drone/drone.csv");

fn with_skill() -> Folder {
    let folder = Folder::new();
    folder.write("drone.csv", DRONE);
    folder.ok("learn drone.csv -o skill.json --method rules");
    folder
}

#[test]
fn the_shipped_recording_is_inspected_learned_explained_and_scored() {
    let folder = with_skill();
    let inspected = folder.json("inspect drone.csv");
    assert_eq!(
        (&inspected["rows"], &inspected["episodes"], &inspected["actions"]),
        (&json!(2400), &json!(4), &json!(["steer", "thrust"]))
    );
    let report = folder.ok("learn drone.csv -o again.json");
    assert!(
        report.contains("Reaction delay: 4 frames")
            && report.contains("Left out")
            && report.contains("chosen over a network"),
        "{report}"
    );
    assert!(folder.ok("explain skill.json").contains("parcel_x"));
    assert!(folder.json("score skill.json drone.csv")["actions"][0]["skill"].as_f64().unwrap() > 0.9);
}

#[test]
fn act_answers_each_line_before_the_next_comes() {
    let folder = with_skill();
    let mut child = folder.command("act skill.json").spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |x: f32, forbid: Value| {
        writeln!(input, "{}", json!({"parcel_x": x, "parcel_y": 2, "speed_x": 0, "speed_y": 0, "forbid": forbid}))
            .unwrap();
        output.next().unwrap().unwrap().parse::<Value>().unwrap()
    };
    assert_eq!(ask(3.0, Value::Null), json!({"steer": "right", "thrust": true}));
    assert_eq!(ask(-3.0, json!({"thrust": true})), json!({"steer": "left", "thrust": false}));
    writeln!(input, "not json").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("input line 3"));
}

#[test]
fn a_recording_saved_in_other_ways_gives_the_same_skill() {
    let folder = Folder::new();
    let lines: Vec<_> = DRONE.lines().filter(|line| !line.starts_with('#')).take(900).collect();
    let step = |line: &&str| {
        let cell = |text: &str| text.parse::<Value>().unwrap_or_else(|_| text.into());
        lines[0].split(',').zip(line.split(',').map(cell)).collect::<Value>()
    };
    folder.write("plain.csv", lines.join("\n"));
    folder.write(
        "excel.csv",
        format!("\u{feff}Flights\r\n\r\n{}", lines.join("\r\n").replace(',', ";").replace('.', ",")),
    );
    folder.write("steps.json", lines[1..].iter().map(step).collect::<Value>().to_string());
    let skills = ["plain.csv", "excel.csv", "steps.json"].map(|name| {
        folder.ok(&format!("learn {name} --action steer,thrust -o skill.json"));
        folder.read("skill.json")
    });
    assert!(skills[0] == skills[1] && skills[0] == skills[2]);
}

#[test]
fn bad_input_names_its_cause_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("skill.json", "older");
    folder.write("typo.csv", "x,action\n1,0\n2,1\n3.o,1\n4,0\n");
    folder.write("keys.csv", "x,key\n1,0\n2,1\n3,1\n4,0\n");
    for (line, message) in [
        ("learn typo.csv -o skill.json", "typo.csv, line 4, column \"x\""),
        ("learn keys.csv -o skill.json", "--action"),
        ("learn none.csv -o skill.json", "none.csv: cannot read"),
        ("learn keys.csv --action key -o keys.csv", "would replace this input"),
        ("explain skill.json", "not a walkon skill"),
    ] {
        assert!(folder.refusal(line).contains(message), "{}", folder.refusal(line));
    }
    assert_eq!(folder.read("skill.json"), "older");
}

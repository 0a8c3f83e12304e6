//! Wishes, conflicts by case, warm starts, and the pictures of schedules and rosters.

use serde_json::{Value, json};

use crate::Scratch;

fn roster(constraints: Value) -> Scratch {
    let (scratch, shape) = (Scratch::new(), ["len(nurses)", "len(days)"]);
    let model = json!({
        "puzzle": "constraints",
        "data": {"nurses": ["Ann", "<Bo>"], "days": ["Mon", "Tue", "Wed"]},
        "variables": {"shift": {"names": ["off", "day"], "shape": shape}},
        "constraints": constraints,
    });
    scratch.write("m.json", model.to_string());
    scratch
}

fn svg(scratch: &Scratch, words: &str) -> String {
    scratch.run(&format!("solve {words} --svg out.svg")).text(0);
    std::fs::read_to_string(scratch.path("out.svg")).unwrap()
}

const COVER: &str = "all(sum(week[d] == 'day' for week in shift) == 1 for d in range(3))";

#[test]
fn the_cheapest_wishes_are_broken_and_listed() {
    let scratch = roster(json!([
        COVER,
        {"name": "Ann rests", "rule": "all(shift[0][d] == 'off' for d in range(3))", "penalty": 2},
        {"rule": "all(shift[1][d] == 'off' for d in range(1, 3))", "penalty": 5},
    ]));
    let mut result = scratch.run("solve m.json --json").json(0);
    let broken = |turn| json!({"constraint": 1, "name": "Ann rests", "where": turn, "penalty": 2});
    assert_eq!(
        (&result["status"], &result["objective"]),
        (&json!("optimal"), &json!(4))
    );
    assert_eq!(
        result["solutions"][0]["broken"],
        json!([broken("d = 1"), broken("d = 2")])
    );
    assert_eq!(scratch.run("count m.json").text(0), "8\n");
    let text = scratch.run("solve m.json").text(0);
    assert!(
        text.contains("       Mon Tue Wed\n  Ann  off day day\n"),
        "{text}"
    );
    assert!(
        text.contains("at a cost of 2: Ann rests where d = 2"),
        "{text}"
    );
    let picture = svg(&scratch, "m.json");
    assert!(picture.contains(">Tue<") && picture.contains(">&lt;Bo&gt;<"));

    let gain = scratch.run("solve m.json -D maximise=9 --json").json(0);
    assert_eq!(gain["objective"], 5);
    result["solutions"][0]["broken"] = json!([]);
    scratch.write("r.json", result.to_string());
    assert!(
        scratch
            .run("check m.json r.json")
            .text(1)
            .contains("`broken`")
    );
}

#[test]
fn a_wish_with_no_value_is_broken_and_is_no_constraint() {
    let variables = json!({"i": [0, 3], "b": {"range": [0, 1], "shape": [2]}});
    let model = json!({"puzzle": "constraints", "variables": variables, "constraints": ["i > 1", {"rule": "b[i]", "penalty": 3}]});
    let result = Scratch::new()
        .run_with("solve - --json", &model.to_string())
        .json(0);
    assert_eq!(result["objective"], 3);
}

#[test]
fn why_names_the_nurse_and_the_day() {
    let scratch = roster(json!([
        {"name": "cover", "rule": COVER},
        {"rule": "False", "penalty": 1},
        {"name": "leave", "rule": "all(week[d] == 'off' for nurse, week in zip(nurses, shift) for d in range(3) if d == 1 or nurse == 'Ann')"},
    ]));
    let result = scratch.run("solve m.json --why --json").json(1);
    assert_eq!(result["conflict"], json!([0, 2]));
    let cases = [
        "`cover` holds where d = 1",
        "`leave` holds where nurse = Ann, d = 1",
        "`leave` holds where nurse = <Bo>, d = 1",
    ];
    assert_eq!(result["conflict_cases"], json!(cases));
}

#[test]
fn a_warm_start_is_tried_first_even_if_the_model_has_changed() {
    let scratch = roster(json!([COVER]));
    let shift = json!([["day", "off", "day"], ["off", "day", "off"]]);
    scratch.write(
        "r.json",
        json!({"solutions": [{"values": {"shift": shift, "gone": 1}}], "stats": {"seconds": 0.5}})
            .to_string(),
    );
    let found = |words: &str| {
        scratch
            .run(&format!("solve m.json --warm-start r.json --json{words}"))
            .json(0)["solutions"][0]["values"]["shift"]
            .clone()
    };
    assert_eq!(found(""), shift);
    let changed = found(r#" -D constraints=["shift[0][0]=='off'"]"#);
    assert_eq!(
        changed,
        json!([["off", "off", "day"], ["off", "day", "off"]])
    );
    scratch.write("r.json", "{}");
    scratch
        .run("solve m.json --warm-start r.json")
        .is_refusal(&["warm_start"]);
}

#[test]
fn a_schedule_has_a_band_for_each_machine() {
    let picture = svg(&Scratch::new(), "--example job-shop");
    assert!(picture.contains(">resource 2<") && !picture.contains(">resource 3<"));
}

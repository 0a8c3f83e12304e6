//! What each command prints, and its exit code.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use crate::Scratch;

fn run(words: &str) -> crate::Run {
    Scratch::new().run(words)
}

fn solutions(result: &Value) -> &[Value] {
    result["solutions"].as_array().unwrap()
}

#[test]
fn each_status_has_its_exit_code_and_only_the_fields_that_apply() {
    let fields = |words: &str, code| {
        let result = run(&format!("{words} --json")).json(code);
        let names = result.as_object().unwrap().keys();
        let names =
            names.filter(|name| !["puzzle", "backend", "model", "stats"].contains(&name.as_str()));
        names.fold(result["status"].to_string(), |all, name| all + " " + name)
    };
    let expected = [
        (
            "solve --example toggle",
            0,
            "\"optimal\" solutions status objective bound",
        ),
        ("solve --example queens", 0, "\"solved\" solutions status"),
        (
            "solve --example queens -D size=3",
            1,
            "\"unsolvable\" solutions status reason",
        ),
        (
            "solve --example queens --time-limit 0",
            3,
            "\"unknown\" solutions status stopped message",
        ),
        ("count --example queens", 0, "\"solved\" status count"),
        (
            "count --example queens -D size=3",
            1,
            "\"unsolvable\" status count reason",
        ),
        (
            "count --example queens -D size=30 --time-limit 0.05",
            3,
            "\"unknown\" status at_least stopped message",
        ),
    ];
    for (words, code, wanted) in expected {
        assert_eq!(fields(words, code), wanted, "{words}");
    }
}

#[test]
fn a_list_has_each_solution_once_and_ends_at_its_limit() {
    for (flag, wanted) in [("--all", 92), ("--limit 5", 5), ("--limit 500", 92)] {
        let result = run(&format!("solve --example queens -D size=8 --json {flag}")).json(0);
        let distinct: HashSet<_> = solutions(&result).iter().map(Value::to_string).collect();
        assert_eq!((solutions(&result).len(), distinct.len()), (wanted, wanted));
    }
}

#[test]
fn uniqueness_is_settled_either_way() {
    assert_eq!(
        run("solve --example toggle --unique --json").json(0)["unique"],
        true
    );
    let result = run("solve --example queens -D size=4 --unique --json").json(0);
    assert_eq!(
        (&result["unique"], &result["differs_at"]),
        (&json!(false), &json!("columns[0]"))
    );
    assert_ne!(solutions(&result)[0], solutions(&result)[1]);
    assert!(
        run("solve --example queens -D size=4 --unique")
            .text(0)
            .contains('^')
    );
}

#[test]
fn counts_take_symmetry_and_shards() {
    let count = |flags: &str| run(&format!("count --example queens -D size=8 {flags}")).text(0);
    assert_eq!(count("--up-to-symmetry"), "12\n");
    let parts = (1..=3).map(|part| {
        count(&format!("--shard {part}/3"))
            .trim()
            .parse::<u32>()
            .unwrap()
    });
    assert_eq!(parts.sum::<u32>(), 92);
    run("count --example queens --shard 4/3").is_refusal(&["K/N"]);
    let stopped =
        run("count --example queens -D size=30 --shard 2/3 --time-limit 0.05 --json").json(3);
    assert_eq!(
        (&stopped["shard"]["part"], &stopped["count"]),
        (&json!(2), &Value::Null)
    );
}

#[test]
fn every_example_is_exported_solved_checked_and_fits_its_schema() {
    let scratch = Scratch::new();
    for puzzle in scratch.run("list --json").json(0)["puzzles"]
        .as_array()
        .unwrap()
    {
        assert_ne!(puzzle["backends"], json!([]));
        let schema = scratch
            .run(&format!("schema {}", puzzle["name"].as_str().unwrap()))
            .json(0);
        for example in puzzle["examples"].as_array().unwrap() {
            let model = scratch
                .run(&format!("export --example {}", example.as_str().unwrap()))
                .json(0);
            let mut fields = model.as_object().unwrap().keys();
            assert!(
                fields.all(|name| schema["properties"][name].is_object()),
                "{example}"
            );
            scratch.write("model", model.to_string());
            scratch.write("result", scratch.run("solve model --json").text(0));
            assert!(
                scratch
                    .run("check model result")
                    .text(0)
                    .starts_with("valid")
            );
        }
    }
}

#[test]
fn a_wrong_answer_is_invalid_and_a_malformed_one_is_refused() {
    let check = |answer| Scratch::new().run_with("check --example toggle -", answer);
    assert_eq!(
        check(r#"{"presses":[0,2,4,6,8]}"#).text(0),
        "valid, at a cost of 5\n"
    );
    for wrong in [
        r#"{"presses":[0]}"#,
        r#"{"presses":[9]}"#,
        r#"{"presses":[-1]}"#,
        r#"{"presses":[99999999999999999999999]}"#,
        r#"{"solutions":[{"presses":[0,2,4,6,8]},{"presses":[]}]}"#,
    ] {
        assert!(check(wrong).text(1).starts_with("invalid: "));
    }
    check(r#"{"solutions":[]}"#).is_refusal(&["solutions"]);
    check(r#"{"solutions":[{"presses":"a"}]}"#).is_refusal(&["solutions[0].presses", "column 16"]);
    check(r#"{"puzzle":"queens","solutions":[{}]}"#).is_refusal(&["queens", "toggle"]);
}

#[test]
fn a_hint_holds_one_step_and_counts_those_left() {
    let hint = run("hint --example toggle --json").json(0);
    assert_eq!(solutions(&hint)[0]["presses"].as_array().unwrap().len(), 1);
    assert_eq!(hint["objective"], 5);
    assert_eq!(
        run("hint --example sat --json").json(2)["error"]["kind"],
        "unsupported"
    );
}

#[test]
fn a_generated_puzzle_follows_its_seed_and_is_hard_enough() {
    let deal = |flags: &str| {
        run(&format!(
            "generate toggle -D rows=7 -D cols=7 --min-moves {flags}"
        ))
        .text(0)
    };
    assert_eq!(deal("27 --seed 1"), deal("27 --seed 1"));
    assert_ne!(deal("1"), deal("1"));
    let result = Scratch::new()
        .run_with("solve - --json", &deal("27 --seed 1"))
        .json(0);
    assert!(result["objective"].as_u64().unwrap() >= 27);
}

#[test]
fn an_export_keeps_the_count_and_warns_of_a_lost_objective() {
    let scratch = Scratch::new();
    let dlx = scratch
        .run("export --example queens -D size=6 --to dlx")
        .text(0);
    assert_eq!(scratch.run_with("count -", &dlx).text(0), "4\n");
    let cnf = scratch.run("export --example toggle --to cnf");
    assert!(cnf.err.contains("objective"), "{cnf:?}");
    assert_eq!(scratch.run_with("count -", &cnf.text(0)).text(0), "1\n");
    scratch
        .run("export --example colour-sort --to dlx")
        .is_refusal(&["state-space"]);
}

#[test]
fn a_picture_is_written_over_nothing_but_a_picture() {
    let (scratch, model) = (Scratch::new(), r#"{"puzzle":"queens","size":5}"#);
    scratch
        .write("a.json", model)
        .run("solve a.json --svg a.svg")
        .text(0);
    assert!(
        fs::read_to_string(scratch.path("a.svg"))
            .unwrap()
            .ends_with("</svg>\n")
    );
    fs::hard_link(scratch.path("a.json"), scratch.path("link")).unwrap();
    for out in ["./a.json", "link"] {
        scratch
            .run(&format!("solve a.json --svg {out}"))
            .is_refusal(&["not written over"]);
    }
    // As in `engine solve --svg *.json`.
    scratch
        .write("b.json", model)
        .run("solve --svg a.json b.json")
        .is_refusal(&["a.json"]);
    scratch.run("solve b.json --svg a.svg").text(0);
    assert_eq!(fs::read_to_string(scratch.path("a.json")).unwrap(), model);
    scratch
        .run("solve a.json --svg absent/a.svg")
        .is_refusal(&["absent/a.svg"]);
    scratch.run("solve a.json -D size=3 --svg none.svg").text(1);
    assert!(!scratch.path("none.svg").exists());
}

#[test]
fn bad_usage_is_json_too_and_a_misspelt_name_gets_a_suggestion() {
    assert_eq!(
        run("solve --json --bogus").json(2)["error"]["kind"],
        "input"
    );
    assert_eq!(
        run("count --example colour-sort --json").json(2)["error"]["kind"],
        "unsupported"
    );
    run("solve --example togle").is_refusal(&["`toggle`"]);
    run("solve --example toggle --backend gaus").is_refusal(&["`gauss`"]);
    run("solve a --format tube").is_refusal(&["`tubes`"]);
    assert!(!run("solve --\x1b[31m").err.contains('\x1b'));
}

#[test]
fn completions_know_the_registered_names() {
    let script = run("completions bash").text(0);
    assert!(
        ["knights-tour", "varisat", "tubes"]
            .iter()
            .all(|name| script.contains(name))
    );
}

#[test]
fn a_refused_hint_still_names_its_puzzle_and_backend() {
    let result = Scratch::new().run("hint --example gf2 --json").json(2);
    assert_eq!([&result["puzzle"], &result["backend"]], ["gf2", "gauss"]);
    assert_eq!(result["error"]["kind"], "unsupported");
}

#[test]
fn a_dealt_puzzle_reads_back_from_its_own_text_format() {
    let scratch = Scratch::new();
    for (puzzle, format) in [
        ("fillit", "fillit"),
        ("sudoku -D size=6", "sudoku"),
        ("colour-sort", "tubes"),
        ("toggle", "toggle"),
        ("set", "set"),
        ("nonogram", "non"),
    ] {
        let model = scratch.run(&format!("generate {puzzle} --seed 1")).text(0);
        let text = scratch
            .run_with(&format!("export - --to {format}"), &model)
            .text(0);
        let solutions =
            |words: &str, input| scratch.run_with(words, input).json(0)["solutions"].take();
        assert_eq!(
            solutions(&format!("solve - --json --format {format}"), &text),
            solutions("solve - --json", &model)
        );
    }
    assert!(
        scratch
            .run("export --example toggle -D wrap=true --to toggle")
            .err
            .contains("`wrap`")
    );
    scratch
        .run("export --example queens --to tubes")
        .is_refusal(&["tubes", "queens"]);
}

#[test]
fn check_judges_printed_answers_and_knows_the_square_that_42_asks_for() {
    let scratch = Scratch::new();
    scratch.write("a.fillit", "##..\n##..\n....\n....\n");
    let check = |square| scratch.run_with("check a.fillit -", square);
    assert!(
        check("AA\nAA\n")
            .text(0)
            .ends_with("and the square that 42 asks for\n")
    );
    assert!(
        check("AA.\nAA.\n...\n")
            .text(0)
            .ends_with("which is:\nAA\nAA\n")
    );
    assert!(check("AA\nA.\n").text(1).contains("piece A"));
    scratch.write("two.sudoku", "1234341221434..1\n.234341221434321\n");
    for source in ["--example jigsaw", "--example killer", "two.sudoku"] {
        let printed = scratch.run(&format!("solve {source}")).text(0);
        scratch
            .run_with(&format!("check {source} -"), &printed)
            .text(0);
        scratch
            .run_with(
                &format!("check {source} -"),
                &printed.replacen("3 ", "2 ", 1),
            )
            .text(1);
    }
}

#[test]
fn the_logic_puzzles_are_dealt_with_one_solution_and_always_alike() {
    let scratch = Scratch::new();
    for puzzle in [
        "kakuro -D rows=7 -D cols=7",
        "slitherlink",
        "sudoku -D cages=true",
    ] {
        let dealt = |threads| {
            scratch
                .run(&format!(
                    "generate {puzzle} --seed 1 --threads {threads} --json"
                ))
                .text(0)
        };
        let model = dealt(1);
        assert_eq!(model, dealt(2));
        assert_eq!(scratch.run_with("count -", &model).text(0), "1\n");
    }
    let nonogram = scratch
        .run("generate nonogram -D rows=3 -D cols=4 --seed 1 --json")
        .json(0);
    assert_eq!(
        ["rows", "cols"].map(|lines| nonogram[lines].as_array().unwrap().len()),
        [3, 4]
    );
}

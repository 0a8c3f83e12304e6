//! `solve --proof` and `verify`. The certificates in `tests/fixtures/certificates` are of version 1,
//! which every later release must still verify. They never change.

use std::fs;

use serde_json::json;

use crate::{Scratch, fixture};

const QUEENS: &str = r#"{"puzzle": "queens", "size": 3}"#;

#[test]
fn each_kind_is_written_and_its_stored_certificate_verifies() {
    let mut models = 0;
    for file in fs::read_dir(fixture("certificates")).unwrap() {
        let path = file.unwrap().path();
        let Some(name) = path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .strip_suffix(".json")
        else {
            continue;
        };
        let scratch = Scratch::new();
        scratch.write("model.json", fs::read(&path).unwrap());
        scratch.write("stored", fs::read(path.with_extension("proof")).unwrap());
        let run = scratch.run("solve model.json --proof fresh --json");
        let code = run.code;
        let result = run.json(code);
        // Integers and costs are searched by `propagate` first.
        let kind = match name {
            "clauses_costs" | "clauses_ruler" | "clauses_separators" | "cores" => "inferences",
            _ => name.split('_').next().unwrap(),
        };
        assert_eq!(result["proof"], kind, "{name}");
        for proof in ["stored", "fresh"] {
            let said = scratch
                .run(&format!("verify model.json {proof} --json"))
                .json(0);
            assert_eq!(
                [&said["claim"], &said["objective"]],
                [&result["status"], &result["objective"]]
            );
        }
        models += 1;
    }
    assert_eq!(models, 24);
}

#[test]
fn a_step_that_fails_is_exit_1_and_a_file_that_is_no_certificate_exit_2() {
    let scratch = Scratch::new();
    scratch
        .write("three.json", QUEENS)
        .run("solve three.json --proof p")
        .text(1);
    let valid = json!({"puzzle": "queens", "valid": true, "claim": "unsolvable"});
    assert_eq!(scratch.run("verify three.json p --json").json(0), valid);
    assert!(
        scratch
            .run("verify three.json p -D size=4")
            .text(1)
            .starts_with("invalid: line 4: ")
    );
    let text = fs::read_to_string(scratch.path("p")).unwrap();
    let saved = format!(
        "\u{feff}# from a friend\r\n\r\n{}",
        text.replace('\n', " \r\n")
    );
    assert_eq!(
        scratch.run_with("verify three.json -", &saved).text(0),
        "valid: unsolvable\n"
    );
    for (content, cause) in [
        (String::new(), "begins with"),
        (QUEENS.into(), "line 1"),
        (text.replace("certificate 1", "certificate 2"), "version 2"),
        (text.replace("encoding 0", "encoding 0.5"), "line 3"),
        (text.repeat(2), "after the end"),
    ] {
        scratch
            .write("bad", content)
            .run("verify three.json bad")
            .is_refusal(&["bad", cause]);
    }
    scratch.run("solve three.json --proof p.lrat").text(1);
    let lrat = format!(
        "c by someone\n{}",
        fs::read_to_string(scratch.path("p.lrat")).unwrap()
    );
    scratch.run_with("verify three.json -", &lrat).text(0);
    scratch
        .run("verify --example fillit p.lrat")
        .is_refusal(&["one stage"]);
    scratch
        .run("solve three.json --proof p.gz")
        .is_refusal(&["plain text"]);
    scratch
        .run("verify three.json none")
        .is_refusal(&["none", "cannot be read"]);
    scratch
        .run("verify three.json p.drat")
        .is_refusal(&[".lrat"]);
    scratch
        .run("verify three.json")
        .is_refusal(&["one certificate"]);
}

#[test]
fn nothing_is_overwritten_without_a_certificate() {
    let scratch = Scratch::new();
    scratch.write("three.json", QUEENS);
    let earlier = ["old", "old.lrat"].map(|name| {
        scratch
            .run(&format!("solve three.json --proof {name}"))
            .text(1);
        (name, fs::read(scratch.path(name)).unwrap())
    });
    scratch.write("two.jsonl", format!("{QUEENS}\n{QUEENS}\n"));
    scratch
        .run("solve three.json --proof ./three.json")
        .is_refusal(&["not written over"]);
    scratch
        .run("solve three.json --proof new --svg ./new")
        .is_refusal(&["a file each"]);
    scratch
        .run("solve two.jsonl --proof old")
        .is_refusal(&["several puzzles"]);
    let solved = scratch.run("solve --example queens --proof old");
    assert!(
        solved.code == 0 && solved.err.contains("old is not written"),
        "{solved:?}"
    );
    let optimal = scratch
        .run("solve --example toggle --proof old.lrat --json")
        .json(3);
    assert_eq!(
        [&optimal["status"], &optimal["stopped"], &optimal["proof"]],
        [&json!("optimal"), &json!("gave-up"), &json!(null)]
    );
    assert!(
        optimal["message"]
            .as_str()
            .unwrap()
            .contains("for an unsolvable puzzle")
    );
    for (name, content) in earlier {
        assert_eq!(fs::read(scratch.path(name)).unwrap(), content);
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 4);
}

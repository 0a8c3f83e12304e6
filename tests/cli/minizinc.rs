//! MiniZinc with the engine as its solver, and Gecode on what the engine exports.

use std::process::Command;

use serde_json::json;

use crate::{Scratch, fixture};

/// A folder that holds the solver's configuration, if MiniZinc is installed.
fn installed() -> Option<Scratch> {
    if Command::new("minizinc").arg("--version").output().is_err() {
        eprintln!("skipped: minizinc is not installed");
        return None;
    }
    let scratch = Scratch::new();
    scratch.run("minizinc solvers").text(0);
    Some(scratch)
}

fn minizinc(scratch: &Scratch, words: &str) -> String {
    let mut command = Command::new("minizinc");
    command.args(words.split(' ')).current_dir(scratch.0.path());
    let output = command
        .env("MZN_SOLVER_PATH", scratch.path("solvers"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{words}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The different solutions of a finished listing, in sorted order.
fn listed(text: &str) -> Vec<&str> {
    let mut solutions = Vec::from_iter(text.split("----------\n"));
    assert!(
        solutions
            .pop()
            .is_some_and(|end| ["==========\n", "=====UNSATISFIABLE=====\n"].contains(&end)),
        "{text}"
    );
    solutions.sort_unstable();
    solutions.dedup();
    solutions
}

#[test]
fn the_library_lists_what_gecode_lists_with_the_standard_one() {
    let Some(scratch) = installed() else { return };
    let constraints = std::fs::read_to_string(fixture("minizinc/constraints.txt")).unwrap();
    for constraint in constraints.lines() {
        let model = format!(
            "include \"globals.mzn\"; array[1..4] of var 0..3: x; constraint {constraint};"
        );
        scratch.write("m.mzn", model);
        let [ours, theirs] = ["engine", "gecode -G std"]
            .map(|by| minizinc(&scratch, &format!("--solver {by} -a m.mzn")));
        assert!(!listed(&ours).is_empty(), "{constraint}");
        assert_eq!(listed(&ours), listed(&theirs), "{constraint}");
    }
}

#[test]
fn real_models_are_solved_under_every_flag() {
    let Some(scratch) = installed() else { return };
    for name in ["job-shop.mzn", "queens.mzn"] {
        scratch.write(
            name,
            std::fs::read(fixture(&format!("minizinc/{name}"))).unwrap(),
        );
    }
    let run = |words: &str| minizinc(&scratch, &format!("--solver engine {words}"));
    for flags in ["-f", "-i", "-a -p 2 -r 5 -t 60000"] {
        let text = run(&format!("job-shop.mzn {flags}"));
        assert!(
            text.ends_with("end = 11\n----------\n==========\n"),
            "{text}"
        );
    }
    assert_eq!(listed(&run("queens.mzn -D n=8 -a")).len(), 92);
    assert_eq!(
        run("queens.mzn -D n=8 -n 3").matches("----------").count(),
        3
    );
    assert_eq!(
        run("queens.mzn -D n=8"),
        "[1, 5, 8, 6, 3, 7, 2, 4]\n----------\n"
    );
    assert_eq!(run("queens.mzn -D n=3"), "=====UNSATISFIABLE=====\n");
    assert!(run("queens.mzn -D n=8 -s").contains("%%%mzn-stat: nSolutions=1"));
}

#[test]
fn an_export_has_the_same_solutions_and_the_same_optimum() {
    let Some(scratch) = installed() else { return };
    let variables = json!({"x": {"range": [-2, 3], "shape": [3]}, "y": {"values": [-3, 0, 2]}});
    for constraint in [
        "x[0] // y == x[1] % x[2]",
        "x[0] * x[1] == abs(y) - max(x)",
        "[y, 2, x[1]][x[0]] == x[2] or x[1] in [-2, 1, 3]",
        "((x[0] > 0) + (x[1] > y) + (x[2] != 1)) % 2 == 0",
        "all_different(x + [2 * y - 1])",
        "table([x[0], y], [[1, 0], [-2, -3], [5, 2]])",
        "regular(x, [[5, -1, 6], [5, 0, 5], [6, 3, 5], [6, 0, 6]], 5, [6])",
        "circuit([x[0], x[1], x[2], y])",
        "no_overlap(x + [y], [1, 2, 1, 2])",
        "cumulative(x, [3, 2, 4], [1, 1, 1], 2)",
        "cumulative(x, [y, 2, x[0]], [1, x[1], 1], 1 + x[2])",
        "subcircuit([x[0], x[1], x[2], y])",
        "connected([v > 0 for v in x + [y]], [[0, 1], [1, 2], [2, 3], [2, 2]])",
    ] {
        let mut model =
            json!({"puzzle": "constraints", "variables": variables, "constraints": [constraint]});
        let gecode = |model: &serde_json::Value, flags: &str| {
            scratch.write("m.json", model.to_string());
            scratch.write("m.mzn", scratch.run("export m.json --to mzn").text(0));
            minizinc(&scratch, &format!("--solver gecode m.mzn {flags}"))
        };
        let text = gecode(&model, "-G std -a");
        assert!(text.starts_with("x[0] = "), "{text}");
        assert_eq!(
            scratch.run("count m.json").text(0),
            format!("{}\n", listed(&text).len()),
            "{constraint}"
        );
        model["maximise"] = json!("7 - x[0] + 2 * x[1] * y");
        let text = gecode(&model, "--output-mode dzn --output-objective");
        let best = &scratch.run("solve m.json --json").json(0)["objective"];
        assert!(
            text.contains(&format!("_objective = {best};")),
            "{constraint}: {text}"
        );
    }
}

#[test]
fn only_the_engines_own_files_are_written_over() {
    let scratch = Scratch::new();
    let first = scratch.run("minizinc .").text(0);
    assert_eq!(scratch.run("minizinc .").text(0), first);
    scratch.write("engine.msc", "{}");
    scratch
        .run("minizinc .")
        .is_refusal(&["engine.msc", "not written over"]);
    assert_eq!(std::fs::read(scratch.path("engine.msc")).unwrap(), b"{}");
}

#[test]
fn an_exported_cover_names_its_options_as_the_file_has_them() {
    let model = json!({"puzzle": "exact-cover", "items": ["a"], "secondary": ["s"], "options": [["s"], ["a"]]});
    let text = Scratch::new()
        .run_with("export - --to mzn", &model.to_string())
        .text(0);
    assert!(text.contains("var 0..1: v0;  % options[1]\n"), "{text}");
}

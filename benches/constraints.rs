//! Integer constraints beside Gecode and Chuffed, which get each model through `export --to mzn`,
//! and the time that a large model takes to flatten. It prints the tables of docs/performance.md.

mod common;

use std::path::Path;
use std::process::{Command, ExitCode};

use common::integers::{array, model, optimised, with};
use common::{Runner, example};
use serde_json::{Value, json};

const LIMIT_SECONDS: f64 = 20.0;

fn counted() -> Vec<(&'static str, Value)> {
    let queens = ["all(all_different([x[i] + s * i for i in range(12)]) for s in [-1, 0, 1])"];
    let intervals = [
        "all_different(x)",
        "all_different([abs(x[i + 1] - x[i]) for i in range(10)])",
    ];
    vec![
        (
            "Count 12 queens",
            model(json!({}), array(0, 11, &[12]), &queens),
        ),
        (
            "Count all-interval series of 11",
            model(json!({}), array(0, 10, &[11]), &intervals),
        ),
        (
            "Count magic squares of side 4",
            with(example("magic-square"), "data", json!({"n": 4})),
        ),
    ]
}

/// The own time of a MiniZinc solver, if it finishes. It must agree with `result`.
fn time_of(solver: &str, file: &Path, is_count: bool, result: &Value) -> Option<f64> {
    let limit = (1000.0 * LIMIT_SECONDS).to_string();
    let mut command = Command::new("minizinc");
    command
        .args(["--solver", solver, "-f", "-s", "-t", &limit])
        .arg(file);
    command.args(["--output-mode", "dzn", "--output-objective"]);
    let output = command.args(is_count.then_some("-a")).output();
    let output = output.expect("MiniZinc is installed");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8_lossy(&output.stdout);
    text.contains("==========").then_some(())?;
    match is_count {
        true => assert_eq!(
            result["count"],
            text.matches("----------").count().to_string()
        ),
        false => assert!(text.contains(&format!("_objective = {};", result["objective"]))),
    }
    let mut lines = text.lines();
    lines.find_map(|line| line.strip_prefix("%%%mzn-stat: solveTime=")?.parse().ok())
}

fn benchmark(runner: &Runner) {
    println!("| Job | Engine | Gecode | Ratio | Chuffed | Ratio |\n|---|---|---|---|---|---|");
    for (command, jobs) in [("count", counted()), ("solve", optimised())] {
        for (name, model) in jobs {
            let file = runner.file("model.json", model);
            let (result, ours) = runner.result(&format!("{command} --threads 1"), &file);
            let exported = runner.file("model.mzn", runner.output("export --to mzn", &file));
            print!("| {name} | {:.3} s |", ours.seconds);
            for solver in ["gecode", "chuffed"] {
                let theirs = time_of(solver, &exported, command == "count", &result);
                let [over, under] = theirs.map_or(["over ", "under "], |_| ["", ""]);
                let seconds = theirs.unwrap_or(LIMIT_SECONDS);
                print!(
                    " {over}{seconds:.3} s | {under}{:.4} |",
                    ours.seconds / seconds
                );
            }
            println!();
        }
    }
    println!("\n| Terms | Time | Peak memory |\n|---|---|---|");
    for (terms, rows) in [("100,000", 100), ("1,000,000", 1000)] {
        let sums = [
            "all(sum((1 + (i + r) % 7) * x[(r + i) % 2000] for i in range(1000)) <= 9 + r \
            for r in range(rows))",
        ];
        let file = runner.file(
            "large.json",
            model(json!({"rows": rows}), array(0, 9, &[2000]), &sums),
        );
        let run = runner.measure("solve --threads 1", &file);
        println!(
            "| {terms} | {:.3} s | {:.0} MB |",
            run.seconds,
            run.peak_bytes / 1e6
        );
    }
}

fn main() -> ExitCode {
    Runner::main(benchmark)
}

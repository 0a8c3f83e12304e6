//! Integer constraints beside Gecode, which gets each model through `export --to mzn`, and the time
//! that a large model takes to flatten. It prints the tables of docs/performance.md.

mod common;

use std::path::Path;
use std::process::{Command, ExitCode};

use common::{Runner, example};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const LIMIT_SECONDS: f64 = 20.0;

fn array(low: i64, high: i64, shape: &[usize]) -> Value {
    json!({"range": [low, high], "shape": shape})
}

fn model(data: Value, x: Value, constraints: &[&str]) -> Value {
    json!({"puzzle": "constraints", "data": data, "variables": {"x": x}, "constraints": constraints})
}

fn with(mut model: Value, field: &str, value: impl Into<Value>) -> Value {
    model[field] = value.into();
    model
}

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

fn optimised() -> Vec<(&'static str, Value)> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut table = |rows: usize, cols: usize, most: i64| {
        let row = |_| {
            (0..cols)
                .map(|_| random.random_range(1..=most))
                .collect_vec()
        };
        (0..rows).map(row).collect_vec()
    };
    let cities = table(20, 2, 300);
    let apart = |a: &Vec<i64>, b: &Vec<i64>| ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)).isqrt();
    let far = cities
        .iter()
        .map(|a| cities.iter().map(|b| apart(a, b)).collect_vec());
    let tour = model(
        json!({"far": far.collect_vec()}),
        array(0, 19, &[20]),
        &["circuit(x)"],
    );
    let sacks = model(
        json!({"weights": table(5, 28, 99), "worth": table(1, 28, 99)[0]}),
        array(0, 1, &[28]),
        &["all(sum(w[i] * x[i] for i in range(28)) <= sum(w) // 2 for w in weights)"],
    );
    let orders = table(8, 8, 1 << 30).into_iter();
    let orders = orders.map(|keys| (0..8).sorted_by_key(|&own| keys[own]).collect_vec());
    let shop = model(
        json!({"step": orders.collect_vec(), "d": table(8, 8, 99)}),
        array(0, 6400, &[8, 8]),
        &[
            "all(x[j][k] + d[j][k] <= x[j][k + 1] for j in range(8) for k in range(7))",
            "all(no_overlap([x[j][step[j][m]] for j in range(8)], \
                [d[j][step[j][m]] for j in range(8)]) for m in range(8))",
        ],
    );
    vec![
        (
            "Golomb ruler of 10 marks",
            with(example("golomb-ruler"), "data", json!({"n": 10})),
        ),
        (
            "Shortest tour of 20 cities",
            with(tour, "minimise", "sum(far[i][x[i]] for i in range(20))"),
        ),
        (
            "Knapsack, 28 items and 5 limits",
            with(sacks, "maximise", "sum(worth[i] * x[i] for i in range(28))"),
        ),
        (
            "Job shop, 8 × 8",
            with(shop, "minimise", "max(x[j][7] + d[j][7] for j in range(8))"),
        ),
    ]
}

/// Gecode's own time, if it finishes. It must agree with `result`.
fn gecode(file: &Path, is_count: bool, result: &Value) -> Option<f64> {
    let limit = (1000.0 * LIMIT_SECONDS).to_string();
    let mut command = Command::new("minizinc");
    command
        .args(["--solver", "gecode", "-s", "-t", &limit])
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
    println!("| Job | Engine | Gecode | Ratio |\n|---|---|---|---|");
    for (command, jobs) in [("count", counted()), ("solve", optimised())] {
        for (name, model) in jobs {
            let file = runner.file("model.json", model);
            let (result, ours) = runner.result(&format!("{command} --threads 1"), &file);
            let exported = runner.file("model.mzn", runner.output("export --to mzn", &file));
            let theirs = gecode(&exported, command == "count", &result);
            let (ours, seconds) = (ours.seconds, theirs.unwrap_or(LIMIT_SECONDS));
            let [over, under] = if theirs.is_some() {
                ["", ""]
            } else {
                ["over ", "under "]
            };
            println!(
                "| {name} | {ours:.3} s | {over}{seconds:.3} s | {under}{:.4} |",
                ours / seconds
            );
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

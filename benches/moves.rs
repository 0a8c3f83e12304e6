//! Puzzles of moves under each planner, and how often exploring finishes a level of colour sort with
//! hidden items. It prints the tables of docs/performance.md.

mod common;

use std::process::ExitCode;
use std::time::Instant;

use common::integers::with;
use common::{Runner, example};
use itertools::Itertools;
use serde_json::{Value, json};

const BACKENDS: [&str; 5] = ["auto", "pdb", "lmcut", "ida", "bidirectional"];
const LEVELS: usize = 40;

/// One of the instances in Korf's paper on IDA*.
fn fifteen(tiles: [u8; 16]) -> Value {
    let rows = |all: &[u8]| json!(all.chunks(4).collect_vec());
    json!({"puzzle": "sliding-tiles", "tiles": rows(&tiles), "target": rows(&Vec::from_iter(0..16))})
}

fn hanoi(discs: usize) -> Value {
    let mut model = with(example("hanoi"), "data", json!({"pegs": 4}));
    model["variables"]["peg"]["shape"] = json!([discs]);
    model["start"]["peg"] = json!(vec![1; discs]);
    model["moves"]["move"]["for"] = json!(format!("disc in range({discs}) for to in range(1, 5)"));
    model
}

fn planners(runner: &Runner) {
    println!(
        "| Puzzle | Moves | {} |\n|---|---|{}",
        BACKENDS.map(|own| format!("`{own}`")).join(" | "),
        "---|".repeat(BACKENDS.len())
    );
    for (name, model) in [
        (
            "Korf's first 15-puzzle",
            fifteen([14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3]),
        ),
        ("Hanoi, 11 discs on 4 pegs", hanoi(11)),
        ("Klotski", example("klotski")),
        ("The pocket cube", example("pocket-cube")),
        (
            "Sokoban, 4 boxes",
            runner.generate("sokoban -D rows=9 -D cols=9 -D boxes=4 --seed 1"),
        ),
    ] {
        let (file, mut moves) = (runner.file("model.json", model), Value::Null);
        let times = BACKENDS.map(|backend| {
            let words = format!("solve --threads 1 --time-limit 3 --backend {backend}");
            if !runner
                .output(&format!("{words} --json"), &file)
                .contains("\"optimal\"")
            {
                return "–".into();
            }
            let (result, measured) = runner.result(&words, &file);
            moves = result["objective"].clone();
            format!("{:.2} s", measured.seconds)
        });
        println!("| {name} | {moves} | {} |", times.join(" | "));
    }
}

/// Follows the engine through a level of which only the top items show. Returns whether it is finished.
fn is_finished(runner: &Runner, mut level: Value, goal: &str, steps: &mut Vec<f64>) -> bool {
    let mut tubes: Vec<Vec<String>> =
        serde_json::from_value(level["tubes"].take()).expect("they are lists");
    let mut covered = Vec::from_iter(tubes.iter().map(|own| own.len().saturating_sub(1)));
    loop {
        let is_open = covered.iter().all(|&own| own == 0);
        let shown = tubes
            .iter()
            .zip(&covered)
            .map(|(tube, &hidden)| [&vec!["?".into(); hidden], &tube[hidden..]].concat());
        let model = with(
            with(level.clone(), "tubes", json!(shown.collect_vec())),
            "goal",
            if is_open { "one-tube" } else { goal },
        );
        let began = Instant::now();
        let output = runner.output(
            "solve --threads 1 --json",
            &runner.file("level.json", model),
        );
        steps.push(began.elapsed().as_secs_f64());
        let result: Value = serde_json::from_str(&output).expect("a result is printed");
        let Some(moves) = result["solutions"][0]["moves"]
            .as_array()
            .filter(|_| !is_open)
        else {
            return result["status"] == "optimal";
        };
        for step in moves {
            let [from, to, count] =
                ["from", "to", "count"].map(|own| step[own].as_u64().expect("a number") as usize);
            let left = tubes[from].len() - count;
            let poured = tubes[from].split_off(left);
            tubes[to].extend(poured);
            covered[from] = covered[from].min(left.saturating_sub(1));
        }
    }
}

fn hidden_items(runner: &Runner) {
    println!(
        "\n| Goal | Levels finished, of {LEVELS} | Mean step | Slowest step |\n|---|---|---|---|"
    );
    for goal in ["explore", "reveal"] {
        let (mut steps, levels) = (
            Vec::new(),
            (0..LEVELS)
                .map(|seed| runner.generate(&format!("colour-sort -D colours=9 --seed {seed}"))),
        );
        let finished = levels
            .filter(|level| is_finished(runner, level.clone(), goal, &mut steps))
            .count();
        let (mean, slowest) = (
            steps.iter().sum::<f64>() / steps.len() as f64,
            steps.iter().copied().fold(0.0, f64::max),
        );
        println!("| `{goal}` | {finished} | {mean:.3} s | {slowest:.3} s |");
    }
}

fn main() -> ExitCode {
    Runner::main(|runner| {
        planners(runner);
        hidden_items(runner);
    })
}

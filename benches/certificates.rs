//! What a certificate costs to write and to check. It prints a table of docs/performance.md.

mod common;

use std::process::ExitCode;

use common::integers::{optimised, with};
use common::{Runner, langford, lights, tour};
use serde_json::{Value, json};

/// Dominoes on a board without two opposite corners.
fn mutilated(side: usize) -> Value {
    let mut board = vec!["#".repeat(side); side];
    board[0].replace_range(..1, ".");
    board[side - 1].replace_range(side - 1.., ".");
    let domino = json!({"name": "D", "shape": ["##"], "copies": side * side / 2 - 1});
    json!({"puzzle": "packing", "board": board, "pieces": [domino]})
}

fn certificates(runner: &Runner) {
    let closed = |rows, cols| with(tour(rows, cols), "closed", json!(true));
    let lone = json!(format!("1{}", "0".repeat(299 * 299 - 1)));
    let level = |colours| runner.generate(&format!("colour-sort -D colours={colours} --seed 1"));
    println!(
        "| Claim | Kind | Solve | With `--proof` | Ratio | Verify | Size |\n|---|---|---|---|---|---|---|"
    );
    let claims = [
        (
            "A lone light on 299 × 299 stays",
            with(lights(299), "start", lone),
        ),
        ("No dominoes on the mutilated 200 × 200", mutilated(200)),
        ("No closed tour of 499 × 499", closed(499, 499)),
        ("No closed tour of 4 × 10,000", closed(4, 10_000)),
        ("Fewest presses, 19 × 19", lights(19)),
        ("Fewest presses, 39 × 39", lights(39)),
        ("Fewest presses, 300 × 300", lights(300)),
        ("Fewest pours, 12 colours", level(12)),
        ("Fewest pours, 20 colours", level(20)),
        (
            "The smallest square for 26 squares",
            json!({"puzzle": "fillit", "pieces": vec![["##", "##"]; 26]}),
        ),
        ("No Langford pairing of 10", langford(10)),
        ("No closed tour of 3 × 8", closed(3, 8)),
    ];
    for (name, model) in claims.into_iter().chain(optimised()) {
        let (file, proof) = (runner.file("model.json", model), runner.file("proof", ""));
        let plain = runner.result("solve --threads 1", &file).1.seconds;
        let (result, proved) = runner.result(
            &format!("solve --threads 1 --proof {}", proof.display()),
            &file,
        );
        let verified = runner
            .measure(&format!("verify {}", file.display()), &proof)
            .seconds;
        println!(
            "| {name} | {} | {plain:.3} s | {:.3} s | {:.1} | {verified:.3} s | {:.0} kB |",
            result["proof"].as_str().expect("there is a certificate"),
            proved.seconds,
            proved.seconds / plain,
            (proof.metadata().expect("it is written").len() as f64 / 1e3).ceil(),
        );
    }
}

fn main() -> ExitCode {
    Runner::main(certificates)
}

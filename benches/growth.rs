//! Time and peak memory of each puzzle at one size, and at about ten times that size.

mod common;

use std::process::ExitCode;

use common::{Runner, deck, dominoes, lights, queens, tour};
use serde_json::{Value, json};

fn main() -> ExitCode {
    Runner::main(growth)
}

fn strip_of_dominoes(length: usize) -> Value {
    let pieces = [json!({"name": "D", "shape": ["##"], "copies": 5 * length})];
    json!({"puzzle": "packing", "board": vec!["#".repeat(10); length], "pieces": pieces})
}

fn chain_of_clauses(clauses: usize) -> String {
    let lines: String = (1..=clauses)
        .map(|variable| format!("-{variable} {} 0\n", variable + 1))
        .collect();
    format!("p cnf {} {clauses}\n{lines}", clauses + 1)
}

fn growth(runner: &Runner) {
    let json = |models: [Value; 2]| ("model.json", models.map(|model| model.to_string()));
    let dealt =
        |words: [&str; 2]| json(words.map(|words| runner.generate(&format!("{words} --seed 1"))));
    let jobs = [
        (
            "Tour: 316² and 1000² squares",
            "solve",
            json([tour(316, 316), tour(1000, 1000)]),
        ),
        (
            "Toggle: 316² and 1000² cells",
            "solve",
            json([lights(316), lights(1000)]),
        ),
        (
            "Set: listing 796,797 and 7,173,360 sets",
            "solve",
            json([deck(7), deck(8)]),
        ),
        (
            "Colour sort: 2 and 20 colours",
            "solve",
            dealt(["colour-sort -D colours=2", "colour-sort -D colours=20"]),
        ),
        (
            "Fillit: 3 and 26 pieces",
            "solve",
            dealt(["fillit -D pieces=3", "fillit -D pieces=26"]),
        ),
        (
            "Queens: 100² and 316² squares",
            "solve",
            json([queens(100), queens(316)]),
        ),
        (
            "Packing: 5,000 and 50,000 dominoes",
            "solve",
            json([1_000, 10_000].map(strip_of_dominoes)),
        ),
        (
            "Exact cover: 17,672 and 179,400 options",
            "solve",
            json([dominoes(94, 95), dominoes(300, 300)]),
        ),
        (
            "Sudoku: 1,000 and 10,000 puzzles",
            "solve",
            (
                "many.sudoku",
                [1_000, 10_000].map(|count| runner.sudokus(count)),
            ),
        ),
        (
            "Reading DIMACS: 10⁵ and 10⁶ clauses",
            "export --to cnf",
            ("chain.cnf", [100_000, 1_000_000].map(chain_of_clauses)),
        ),
    ];
    println!("| Job | Time | Ratio | Peak memory | Ratio |\n|---|---|---|---|---|");
    for (name, command, (file, texts)) in jobs {
        let [small, large] = texts.map(|text| {
            runner.measure(&format!("{command} --threads 1"), &runner.file(file, text))
        });
        let times = format!(
            "{:.3} s, {:.3} s | {:.1}",
            small.seconds,
            large.seconds,
            large.seconds / small.seconds
        );
        let [less, more] = [small, large].map(|run| run.peak_bytes / 1e6);
        println!(
            "| {name} | {times} | {less:.0} MB, {more:.0} MB | {:.1} |",
            more / less
        );
    }
}

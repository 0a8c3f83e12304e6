//! Logic puzzles of the sizes that newspapers print, and larger. It prints a table of
//! docs/performance.md.

mod common;

use std::process::ExitCode;

use common::Runner;
use itertools::Itertools;

const DEALS: u64 = 5;

fn logic(runner: &Runner) {
    println!("| Puzzle | Median | Slowest |\n|---|---|---|");
    for (name, settings) in [
        ("Nonogram, 15 × 15", "nonogram -D rows=15 -D cols=15"),
        ("Nonogram, 40 × 40", "nonogram -D rows=40 -D cols=40"),
        ("Kakuro, 10 × 10", "kakuro -D rows=10 -D cols=10"),
        ("Kakuro, 14 × 14", "kakuro -D rows=14 -D cols=14"),
        ("Slitherlink, 10 × 10", "slitherlink -D rows=10 -D cols=10"),
        ("Slitherlink, 14 × 20", "slitherlink -D rows=14 -D cols=20"),
        ("Killer sudoku", "sudoku -D cages=true"),
        ("Sudoku, 12 × 12", "sudoku -D size=12"),
        ("Colour sort, 14 colours", "colour-sort -D colours=14"),
        (
            "Toggle, 20 × 20 with 3 states",
            "toggle -D rows=20 -D cols=20 -D states=3",
        ),
    ] {
        let seconds = |seed: u64| {
            let file = runner.file(
                "model.json",
                runner.generate(&format!("{settings} --seed {seed}")),
            );
            runner.result("solve --threads 1", &file).1.seconds
        };
        let times = (1..=DEALS)
            .map(seconds)
            .sorted_by(f64::total_cmp)
            .collect_vec();
        println!(
            "| {name} | {:.3} s | {:.3} s |",
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

fn main() -> ExitCode {
    Runner::main(logic)
}

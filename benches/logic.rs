//! Logic puzzles of the sizes that newspapers print, and larger. It prints two tables of
//! docs/performance.md.

mod common;

use std::process::ExitCode;
use std::time::Instant;

use common::Runner;
use engine::puzzles::Kind;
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

/// Deals each kind, proves the deal unique and explains it.
fn kinds(runner: &Runner) {
    println!("\n| Kind | Side | Deal | `--unique` | `explain` |\n|---|---|---|---|---|");
    for name in Kind::built_in_names().filter(|&own| own != "jumping-maze") {
        let side = if name == "variant-sudoku" { 9 } else { 10 };
        let mut times = [const { Vec::new() }; 3];
        for seed in 1..=DEALS {
            let start = Instant::now();
            let file = runner.file(
                "model.json",
                runner.generate(&format!("{name} -D size={side} --seed {seed}")),
            );
            times[0].push(start.elapsed());
            for (times, words) in times[1..].iter_mut().zip(["solve --unique", "explain"]) {
                let start = Instant::now();
                let output = runner.output(&format!("{words} --threads 1 --json"), &file);
                assert!(output.contains(r#""unique":true"#), "{name}: {output}");
                times.push(start.elapsed());
            }
        }
        let medians = times.map(|own| {
            itertools::sorted(own)
                .nth(DEALS as usize / 2)
                .unwrap_or_default()
        });
        let shown = medians.map(|own| format!("{:.2} s", own.as_secs_f64()));
        println!("| `{name}` | {side} | {} |", shown.join(" | "));
    }
}

fn main() -> ExitCode {
    Runner::main(|runner| {
        logic(runner);
        kinds(runner);
    })
}

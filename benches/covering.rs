//! The `bitset` backend beside `dancing-links`, on each kernel, on threads and up to symmetry.
//! Every ratio comes from this one run.

mod common;

use std::path::Path;
use std::process::ExitCode;

use common::{Runner, example, langford, queens};

const KERNELS: [&str; 3] = ["avx512", "avx2", "portable"];

fn main() -> ExitCode {
    Runner::main(|runner| {
        against_dancing_links(runner);
        speed_ups(runner);
    })
}

/// Prints a row, and returns how many times as fast each kernel is.
fn race(runner: &Runner, name: &str, command: &str, file: &Path) -> [Option<f64>; 3] {
    let words = format!("{command} --json --threads 1 --backend");
    let links = runner
        .measure(&format!("{words} dancing-links"), file)
        .seconds;
    print!("| {name} | {links:.3} s |");
    let ratios = KERNELS.map(|kernel| {
        let run = runner.on_kernel(kernel, &format!("{words} bitset"), file);
        match run {
            Some(run) => print!(" {:.3} s, {:.1}× |", run.seconds, links / run.seconds),
            None => print!(" not here |"),
        }
        Some(links / run?.seconds)
    });
    println!();
    ratios
}

fn against_dancing_links(runner: &Runner) {
    println!(
        "| Job | dancing-links | {} |\n|---|---|---|---|---|",
        KERNELS.join(" | ")
    );
    let models = [
        ("Count pentominoes, 6 × 10", example("packing")),
        ("Count 14 queens", queens(14)),
        ("Count Langford 12", langford(12)),
        ("Count Soma", example("soma")),
    ];
    let ratios =
        models.map(|(name, model)| race(runner, name, "count", &runner.file("model.json", model)));
    print!("| Geometric mean of the counts | |");
    for kernel in 0..KERNELS.len() {
        match ratios
            .iter()
            .map(|row| row[kernel])
            .product::<Option<f64>>()
        {
            Some(product) => print!(" {:.1}× |", product.powf(1.0 / ratios.len() as f64)),
            None => print!(" |"),
        }
    }
    println!();
    race(
        runner,
        "Solve 10,000 sudokus",
        "solve",
        &runner.file("many.sudoku", runner.sudokus(10_000)),
    );
}

fn speed_ups(runner: &Runner) {
    println!("\n| Count | One thread | With | Time | Speed-up |\n|---|---|---|---|---|");
    for (name, model, flags) in [
        ("15 queens", queens(15), "--threads 2"),
        (
            "Pentominoes, 6 × 10",
            example("packing"),
            "--threads 1 --up-to-symmetry",
        ),
    ] {
        let file = runner.file("model.json", model);
        let [plain, helped] = ["--threads 1", flags]
            .map(|flags| runner.measure(&format!("count {flags}"), &file).seconds);
        println!(
            "| {name} | {plain:.3} s | `{flags}` | {helped:.3} s | {:.2}× |",
            plain / helped
        );
    }
}

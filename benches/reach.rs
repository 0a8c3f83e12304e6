//! How far each puzzle goes: the result, time and peak memory of one large job after another.

mod common;

use std::process::ExitCode;

use common::{Measured, Runner, deck, dominoes, lights, queens, tour};
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

fn main() -> ExitCode {
    Runner::main(reach)
}

fn closed_tour(side: usize) -> Value {
    let mut model = tour(side, side);
    model["closed"] = true.into();
    model
}

/// Dominoes on a square board that lacks two opposite corners.
fn mutilated(side: usize) -> Value {
    let mut board = vec!["#".repeat(side); side];
    board[0].replace_range(..1, ".");
    board[side - 1].replace_range(side - 1.., ".");
    let pieces = [json!({"name": "D", "shape": ["##"], "copies": side * side / 2 - 1})];
    json!({"puzzle": "packing", "board": board, "pieces": pieces})
}

/// Clauses that give each cell of a grid one of three colours, and its neighbours others.
fn colourings(side: i32) -> Value {
    let has = |cell: i32, colour: i32| 3 * cell + colour % 3 + 1;
    let mut clauses = Vec::from_iter(
        (0..side * side).map(|cell| [0, 1, 2].map(|colour| has(cell, colour)).to_vec()),
    );
    for (cell, colour) in iproduct!(0..side * side, 0..3) {
        let right = (cell % side + 1 < side).then(|| has(cell + 1, colour));
        let below = (cell + side < side * side).then(|| has(cell + side, colour));
        let rivals = [Some(has(cell, colour + 1)), right, below]
            .into_iter()
            .flatten();
        clauses.extend(rivals.map(|rival| vec![-has(cell, colour), -rival]));
    }
    json!({"puzzle": "sat", "clauses": clauses})
}

/// What a result claims, in its own words.
fn claims(result: &Value) -> String {
    let is_proved = result["status"] == "optimal";
    let word = |field: &str| Some(format!("`{}`", result[field].as_str()?));
    let parts = [
        word("status"),
        result["count"].as_str().map(|all| format!("count {all}")),
        result.get("objective").map(|n| format!("objective {n}")),
        (result.get("bound").filter(|_| !is_proved)).map(|n| format!("bound {n}")),
        word("stopped"),
    ];
    parts.into_iter().flatten().join(", ")
}

fn print_row(name: &str, (result, run): (Value, Measured)) {
    let (claims, megabytes) = (claims(&result), run.peak_bytes / 1e6);
    let seconds = run.seconds;
    println!("| {name} | {claims} | {seconds:.3} s | {megabytes:.0} MB |");
}

fn reach(runner: &Runner) {
    let run = |command: &str, model: Value| {
        let file = runner.file("model.json", model);
        runner.result(&format!("{command} --threads 1"), &file)
    };
    let solve = |name: &str, model: Value| print_row(name, run("solve", model));
    let count = |name: &str, model: Value| print_row(name, run("count", model));
    let dealt = |words: &str, seed: u64| runner.generate(&format!("{words} --seed {seed}"));

    println!("| Job | Result | Time | Memory |\n|---|---|---|---|");
    solve("One queen, which times starting the process", queens(1));
    let fillits = (1..=20).map(|seed| run("solve", dealt("fillit -D pieces=26", seed)));
    let slowest = fillits.max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    print_row(
        "Fillit, the slowest of 20 deals of 26 pieces",
        slowest.expect("there are deals"),
    );
    let level = |colours: usize| dealt(&format!("colour-sort -D colours={colours}"), 1);
    solve("Colour sort, 30 dealt colours", level(30));
    print_row(
        "Colour sort, 50 dealt colours, `--time-limit 3`",
        run("solve --time-limit 3", level(50)),
    );
    let board = dealt("toggle -D rows=1000 -D cols=1000", 1);
    solve("Toggle, 1000 × 1000 with a dealt target", board);
    solve(
        "Toggle, 39 × 39 (a null space of 32 dimensions)",
        lights(39),
    );
    solve("Toggle, 79 × 79 (64 dimensions)", lights(79));
    solve("Closed tour, 1000 × 1000", closed_tour(1000));
    solve("Closed tour, 999 × 999", closed_tour(999));
    count("Set, counting a deck of 6,561 cards", deck(8));
    count("Dominoes, counting 12 × 12", dominoes(12, 12));
    let leaper = |rows: usize, cols: usize, leap: [usize; 2]| json!({"puzzle": "knights-tour", "rows": rows, "cols": cols, "closed": true, "leaps": [leap]});
    count(
        "Cycles through a 12 × 12 grid, counted",
        leaper(12, 12, [0, 1]),
    );
    count(
        "Closed knight's tours of 6 × 8, counted",
        leaper(6, 8, [1, 2]),
    );
    count(
        "Closed knight's tours of 7 × 8, counted",
        leaper(7, 8, [1, 2]),
    );
    count(
        "Three-colourings of a 9 × 9 grid as clauses, counted",
        colourings(9),
    );
    solve("Dominoes on a mutilated 40 × 40 board", mutilated(40));
    solve("40 queens", queens(40));
}

//! The puzzles over exact covers, from file to answer.

use serde_json::{Value, json};

use crate::Scratch;

fn run(words: &str, model: &Value, code: i32) -> Value {
    Scratch::new()
        .run_with(&format!("{words} - --json"), &model.to_string())
        .json(code)
}

fn counts(model: &Value) -> [String; 2] {
    ["count", "count --up-to-symmetry"]
        .map(|words| run(words, model, 0)["count"].as_str().unwrap().into())
}

fn packing(board: Value, pieces: &[(&str, u32)], moves: &str) -> Value {
    let piece = |(index, &(shape, copies)): (usize, &(&str, u32))| json!({"name": format!("p{index}"), "shape": shape.split(' ').collect::<Vec<_>>(), "copies": copies});
    let pieces: Vec<_> = pieces.iter().enumerate().map(piece).collect();
    json!({"puzzle": "packing", "board": board, "pieces": pieces, "moves": moves})
}

#[test]
fn queens_have_their_published_counts() {
    for (size, published) in [
        (1, ["1", "1"]),
        (5, ["10", "2"]),
        (8, ["92", "12"]),
        (9, ["352", "46"]),
    ] {
        assert_eq!(
            counts(&json!({"puzzle": "queens", "size": size})),
            published
        );
    }
}

#[test]
fn a_hundred_queens_are_placed_alike_on_any_number_of_threads() {
    let solve = |threads| {
        run(
            &format!("solve --threads {threads}"),
            &json!({"puzzle": "queens", "size": 100}),
            0,
        )
    };
    assert_eq!(solve(1)["solutions"], solve(3)["solutions"]);
}

#[test]
fn the_soma_cube_has_240_solutions_as_mirror_images_trade_places() {
    assert_eq!(
        counts(&serde_json::from_str(include_str!("../../models/soma.json")).unwrap()),
        ["11520", "240"]
    );
}

#[test]
fn tilings_that_are_their_own_mirror_image_count_once() {
    assert_eq!(
        counts(&packing(json!(vec!["####"; 4]), &[("##", 8)], "flip")),
        ["36", "9"]
    );
    // A quarter turn would make a lying domino stand, so only four symmetries are left.
    assert_eq!(
        counts(&packing(
            json!(vec!["###"; 2]),
            &[("##", 2), ("# #", 1)],
            "fixed"
        )),
        ["2", "1"]
    );
}

#[test]
fn blank_sudokus_are_counted_up_to_rotation_and_reflection() {
    let model = json!({"puzzle": "sudoku", "grid": ".".repeat(16)});
    let turn = |grid: &Vec<u8>| (0..16).map(|at| grid[(3 - at % 4) * 4 + at / 4]).collect();
    let least_image = |solution: &Value| {
        let grid: Vec<u8> = solution["grid"]
            .to_string()
            .bytes()
            .filter(u8::is_ascii_digit)
            .collect();
        let mirrored = grid.rchunks(4).flatten().copied().collect();
        let turns = |grid| std::iter::successors(Some(grid), |grid| Some(turn(grid))).take(4);
        turns(grid).chain(turns(mirrored)).min()
    };
    let listed = run("solve --all", &model, 0);
    let classes: std::collections::BTreeSet<_> = listed["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(least_image)
        .collect();
    assert_eq!(
        counts(&model),
        ["288".to_string(), classes.len().to_string()]
    );
}

#[test]
fn reasons_are_in_the_puzzles_words() {
    let mut mutilated = vec!["#".repeat(20); 20];
    mutilated[0].replace_range(..1, ".");
    mutilated[19].replace_range(19.., ".");
    for (model, reason) in [
        (
            packing(json!(mutilated), &[("##", 199)], "flip"),
            "the cells can be coloured, 200 dark and 198 light, so that the pieces cover 199 dark ones wherever they lie",
        ),
        (
            packing(json!(["###"]), &[("##", 1)], "flip"),
            "the pieces have 2 cells, but the board has 3",
        ),
        (
            packing(json!(["###.#"]), &[("##", 2)], "flip"),
            "no piece can cover the cell [0, 4]",
        ),
        (
            json!({"puzzle": "sudoku", "grid": "1....1.........."}),
            "box 1 has the clue 1 twice",
        ),
        (
            json!({"puzzle": "sudoku", "grid": ".23.1...4......."}),
            "the clues leave no digit for row 1, column 1",
        ),
        (
            json!({"puzzle": "exact-cover", "items": ["a", "b"], "options": [["a"]]}),
            "no option covers the item b",
        ),
    ] {
        assert_eq!(run("solve", &model, 1)["reason"], reason);
    }
}

/// The first square by plain backtracking in the order of the pieces.
fn first_square(pieces: &[Vec<(usize, usize)>], grid: &mut Vec<Vec<u8>>, letter: u8) -> bool {
    let Some((cells, others)) = pieces.split_first() else {
        return true;
    };
    itertools::iproduct!(0..grid.len(), 0..grid.len()).any(|(top, left)| {
        let is_free = |&(row, col): &(usize, usize)| {
            grid.get(top + row).and_then(|row| row.get(left + col)) == Some(&b'.')
        };
        if !cells.iter().all(is_free) {
            return false;
        }
        cells
            .iter()
            .for_each(|(row, col)| grid[top + row][left + col] = letter);
        first_square(others, grid, letter + 1) || {
            cells
                .iter()
                .for_each(|(row, col)| grid[top + row][left + col] = b'.');
            false
        }
    })
}

#[test]
fn fillit_finds_the_square_of_plain_backtracking() {
    for seed in 0..24 {
        let scratch = Scratch::new();
        let text = scratch
            .run(&format!(
                "generate fillit -D pieces={} --seed {seed}",
                2 + seed % 8
            ))
            .text(0);
        let model: Value = serde_json::from_str(&text).unwrap();
        let drawings: Vec<Vec<String>> = serde_json::from_value(model["pieces"].clone()).unwrap();
        let cells = |rows: &Vec<String>| {
            itertools::iproduct!(0..4, 0..4)
                .filter(|&(row, col)| rows[row].as_bytes()[col] == b'#')
                .collect()
        };
        let pieces: Vec<_> = drawings.iter().map(cells).collect();
        let mut squares =
            ((4 * pieces.len() - 1).isqrt() + 1..).map(|side| vec![vec![b'.'; side]; side]);
        let square =
            squares.find_map(|mut grid| first_square(&pieces, &mut grid, b'A').then_some(grid));
        let wanted = String::from_utf8(square.unwrap().join(&b'\n')).unwrap() + "\n";
        assert_eq!(scratch.run_with("solve -", &text).text(0), wanted);
    }
}

#[test]
fn generated_sudokus_have_one_solution() {
    for size in [4, 9, 16] {
        let model = Scratch::new()
            .run(&format!("generate sudoku -D size={size} --seed 3"))
            .json(0);
        assert_eq!(run("count", &model, 0)["count"], "1");
    }
}

#[test]
fn dlx_export_keeps_colours_and_multiplicities() {
    let scratch = Scratch::new();
    let dlx = scratch.run("export --example exact-cover --to dlx").text(0);
    let count = scratch.run("count --example exact-cover").text(0);
    assert_eq!(
        scratch.run_with("count - --format dlx", &dlx).text(0),
        count
    );
}

#[test]
fn dlx_export_keeps_to_knuths_limits_and_maps_the_names() {
    let scratch = Scratch::new();
    let options = (0..200)
        .flat_map(|hue| ["early shift", "p0"].map(|item| [item.into(), format!("x:c{hue}")]));
    let options: Vec<_> = options
        .chain([["été".into(), "y:r".into()], ["never".into(), "y".into()]])
        .collect();
    let model = json!({
        "puzzle": "exact-cover", "items": ["early shift", "p0", "été", "never"], "secondary": ["x", "y"],
        "options": options, "multiplicity": {"été": [0, u32::MAX], "never": [0, 0]},
    });
    scratch.write("a.json", model.to_string());
    let dlx = scratch.run("export a.json --to dlx").text(0);
    let (comments, lines): (Vec<_>, Vec<_>) = dlx.lines().partition(|line| line.starts_with('|'));
    assert_eq!(lines[0], "_0 p0 0:1|p2 0:1|never | x _1 y");
    assert_eq!(
        [lines[1], lines[400], lines[401]],
        ["_0 x:0 _1:0", "p0 x:F _1:2", "p2 y:r"]
    );
    for comment in [
        "| _0 = early shift",
        "| p2 = \\u{e9}t\\u{e9}",
        "| x:1 _1:0 = x:c1",
    ] {
        assert!(comments.contains(&comment), "{comment}");
    }
    assert_eq!(scratch.run_with("count -", &dlx).text(0), "400\n");
}

#[test]
fn cnf_export_says_what_each_variable_means() {
    let scratch = Scratch::new();
    for (model, comment) in [
        (
            json!({"puzzle": "exact-cover", "items": ["A"], "secondary": ["x"], "options": [["x"], ["A", "x:red"]]}),
            "1 = options[1] A x:red",
        ),
        (
            json!({"puzzle": "gf2", "equations": [{"xor": ["b", "a", "b", "c"], "equals": 1}]}),
            "3 = c",
        ),
        (
            json!({"puzzle": "graph", "goal": "hamiltonian-path", "edges": [["b", "a"]]}),
            "2 = b -> (end)",
        ),
        (
            json!({"puzzle": "constraints", "variables": {"n": {"range": [3, 6]}}, "constraints": []}),
            "2 = n >= 5",
        ),
    ] {
        let cnf = scratch
            .run_with("export - --to cnf", &model.to_string())
            .text(0);
        assert!(cnf.contains(&format!("c variable {comment}\n")), "{cnf}");
    }
}

#[test]
fn rhombuses_of_triangles_and_hexagons_have_their_published_counts() {
    let slanted = |rows: usize, indent: fn(usize) -> usize, cells: usize| -> Vec<String> {
        (0..rows)
            .map(|row| ".".repeat(indent(row)) + &"#".repeat(cells))
            .collect()
    };
    let hexiamonds = json!({"puzzle": "packing", "grid": "triangles", "pieces": "hexiamonds", "board": slanted(4, |row| row + 1, 18)});
    assert_eq!(counts(&hexiamonds), ["148", "74"]);
    let tetrahexes = json!({"puzzle": "packing", "grid": "hexagons", "pieces": "tetrahexes", "board": slanted(4, |row| row / 2, 7)});
    assert_eq!(counts(&tetrahexes), ["18", "9"]);
}

#[test]
fn a_triangle_that_may_not_turn_keeps_pointing_up() {
    for (moves, count) in [("fixed", "2"), ("rotate", "3")] {
        let mut model = packing(json!(["###"]), &[("#", 1)], moves);
        (model["grid"], model["fill"]) = (json!("triangles"), json!(false));
        assert_eq!(counts(&model)[0], count);
    }
}

#[test]
fn placed_pieces_stay_and_limit_the_symmetries() {
    let with = |cells: Value, fill: bool| {
        let mut model = packing(json!([2, 5]), &[("##", if fill { 5 } else { 2 })], "flip");
        (model["placed"], model["fill"]) = (json!([{"piece": "p0", "cells": cells}]), json!(fill));
        model
    };
    let (middle, corner) = (json!([[1, 2], [0, 2]]), json!([[0, 0], [0, 1]]));
    assert_eq!(counts(&with(middle.clone(), true)), ["4", "3"]);
    assert_eq!(counts(&with(middle, false)), ["8", "3"]);
    assert_eq!(counts(&with(corner, true)), ["3", "3"]);
    let refusal = run("solve", &with(json!([[0, 0], [1, 1]]), true), 2).to_string();
    assert!(
        refusal.contains("placed[0]") && refusal.contains("shape"),
        "{refusal}"
    );
}

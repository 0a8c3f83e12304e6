//! The other errors of an input are gathered, but none that only follows from the first.

use engine::puzzles::Kind;
use engine::{Control, Engine, Error, Input, Options};
use serde_json::json;

fn all(error: &Error) -> impl Iterator<Item = &Error> {
    [error].into_iter().chain(error.others())
}

fn refusal(name: &str, text: &str) -> Error {
    let input = Input::bytes(name, text);
    let control = Control::new(&Options::default());
    let read = Error::gathering(|| Engine::standard().load(input, &control));
    read.err().expect(text)
}

#[test]
fn a_model_has_each_faulty_field_named_and_placed() {
    for (model, fields) in [
        (
            json!({"puzzle": "sudoku", "foo": 1, "grid": ["1x..", "....", "..y.", "...."], "bar": 2}),
            "foo bar grid[0] grid[2]",
        ),
        (
            json!({"puzzle": "colour-sort", "tubes": [["A", true], null], "rule": "tip"}),
            "tubes[0][1] tubes[1] rule",
        ),
        (
            json!({"puzzle": "colour-sort", "capacity": 1, "tubes": [["A", "A"], [], ["B", "B"]]}),
            "tubes[0] tubes[2]",
        ),
        (
            json!({"puzzle": "akari", "colour": 1, "grid": ["..q", "...", "9.."]}),
            "colour grid[0] grid[2]",
        ),
        (
            json!({"puzzle": "akari", "grid": ["...", "..", "...", "....", "..."]}),
            "grid[1] grid[3]",
        ),
        (
            json!({"puzzle": "akari", "grid": ["..", "...", "...", "..."]}),
            "grid[1]",
        ),
        (
            json!({"puzzle": "sat", "variables": 2, "clauses": [[3, 1, 0]], "show": [9]}),
            "clauses[0][0] clauses[0][2] show[0]",
        ),
        (
            json!({"puzzle": "exact-cover", "items": ["a"], "options": [["b"], ["a", "a"]]}),
            "options[0][0] options[1][1]",
        ),
        (
            json!({"puzzle": "knights-tour", "rows": 3, "cols": 3, "holes": ["z9"], "end": "d4"}),
            "holes[0] end",
        ),
        (
            json!({"puzzle": "sudoku", "grid": ["1x..", "....", "....", "...."], "cages": [{"sum": 1, "cells": [[0, 9]]}]}),
            "grid[0] cages[0].cells[0]",
        ),
        (
            json!({"puzzle": "packing", "board": ["#x"], "pieces": [{"name": "a", "shape": ["#y"]}]}),
            "board[0] pieces[0].shape[0]",
        ),
        (
            json!({"puzzle": "toggle", "rows": 1, "cols": 2, "holes": [[5, 5]], "start": ["07"], "pattern": "x"}),
            "holes[0] start[0] pattern",
        ),
        (
            json!({"puzzle": "sokoban", "level": ["#?@$.#", "#!####"]}),
            "level[0] level[1]",
        ),
        (
            json!({"puzzle": "nonogram", "rows": [[0, 1]], "cols": [[1], [1, 0]]}),
            "rows[0] cols[1]",
        ),
        (
            json!({"puzzle": "constraints", "define": {"d": "q + 1"}, "variables": {"x": [0, "n"]}, "show": ["w"],
                "constraints": ["all(i < y for i in range(2))", "x > d", "i == x", "x > 0"], "minimise": "x +"}),
            "define.d variables.x[1] show[0] constraints[0] constraints[2] minimise",
        ),
        (
            json!({"puzzle": "moves", "variables": {"x": [0, 3]}, "start": {"x": 0}, "goal": "y == 3",
                "moves": {"up": {"for": "i in [1]", "if": "z", "set": {"x": "x + j"}}, "down": {"set": {"x": "i"}}}}),
            "moves.up.if moves.up.set.x moves.down.set.x goal",
        ),
    ] {
        let error = refusal("a.json", &format!("{model:#}"));
        let found = all(&error).map(|own| own.place().field.clone().unwrap_or_default());
        assert_eq!(Vec::from_iter(found).join(" "), fields, "{error}");
        assert!(all(&error).all(|own| own.place().line.is_some()), "{error}");
    }
}

#[test]
fn a_text_has_each_faulty_line_named() {
    for (name, text, lines) in [
        ("a.cnf", "p cnf 2 3\n1 a 0\n2 0\nb 1 0\n", [2, 4]),
        ("a.dlx", "a b\nc\na b\nb d\n", [2, 4]),
        ("a.col", "p edge 3 3\ne 1 4\ne 1 2\nf 2 3\n", [2, 4]),
        ("a.toggle", "010\n0q1\n110\n1z0\n", [2, 4]),
        ("a.sudoku", "1...\n.7..\n....\n..9.\n", [2, 4]),
        (
            "a.non",
            "width 1\nheight 1\nrows\n-1\ncolumns\n1.5\n",
            [4, 6],
        ),
        (
            "a.fillit",
            "##..\n#x..\n....\n....\n\n#...\n....\n....\n....\n",
            [2, 6],
        ),
        ("a.toml", "puzzle = queens\nsize = 4\nmore = = 1\n", [1, 3]),
    ] {
        let error = refusal(name, text);
        let found = Vec::from_iter(all(&error).filter_map(|own| own.place().line));
        assert_eq!(found, lines, "{error}");
    }
}

#[test]
fn one_slip_that_puts_sound_text_in_doubt_is_one_error() {
    for (name, text) in [
        (
            "a.json",
            r##"{"puzzle": "nonogram", "colors": {"r": "#cc0000"}, "rows": [["1r"]], "cols": [["1r"]]}"##,
        ),
        (
            "a.json",
            r#"{"puzzle": "constraints", "variables": {"x": {"range": [0, 1], "nams": 2}}, "constraints": ["y"]}"#,
        ),
        ("a.json", r#"{"puzzle": "futoshiki", "gird": ["..", ".."]}"#),
        (
            "a.json",
            r#"{"puzzle": "toggle", "rows": 3, "cols": 2, "start": ["010", "111", "000"]}"#,
        ),
        (
            "a.json",
            r#"{"puzzle": "sudoku", "grid": ["5....", "..5..", ".....", "....."]}"#,
        ),
        (
            "a.json",
            r#"{"puzzle": "set", "features": ["a"], "cards": [[1, 2], [2, 1]]}"#,
        ),
        ("a.toggle", "011\n1001\n0110\n1111\n"),
        ("a.cnf", "a remark\np cnf 1 1\n1 0\n"),
        ("a.toml", "grid = [\"..\"x\"..\"]\n\n[fields]\na = 1\n"),
        ("a.cnf", "p cnf 4 3\n1 -2 O\nx1 3 4 0\n2 0\n"),
        (
            "a.toml",
            "puzzle = \"constraints\"\nconstraints = [\n\"a\"\n\n[variables]\na = [0, 1]\nb = [0, 1]\n",
        ),
    ] {
        let error = refusal(name, text);
        assert!(error.others().is_empty(), "{error:?}");
    }
}

#[test]
fn a_kind_file_has_each_faulty_expression_named() {
    let text = r#"name = "own"
about = "A test."
fields.grid = { numbers = [0, 8], look = "rund" }
define.near = "arond((0, 0))"
cells.values = "[0, q]"
rules.first = { for = "p in cells", holds = "x[p] == y", say = "{z}" }
rules.second = { holds = "len(near) > 0", say = "Fine." }
rules.third = { holds = "x[p] == 0", say = "Fine." }
"#;
    let error = Error::gathering(|| Kind::read("own.toml", text)).unwrap_err();
    let found = Vec::from_iter(all(&error).filter_map(|own| own.place().line));
    assert_eq!(found, [3, 4, 5, 6, 6, 8], "{error}");
    assert!(all(&error).all(|own| own.place().file.as_deref() == Some("own.toml")));
}

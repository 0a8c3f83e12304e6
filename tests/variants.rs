//! The logic puzzles and the variants of the others, against trying every answer on their checks.

#[path = "../src/seeded.rs"]
mod seeded;

use engine::puzzles::{Kakuro, Nonogram, Packing, Slitherlink, Sudoku, Toggle};
use engine::testing::verify;
use engine::{Control, Engine, Input, Options, Puzzle, Request, Wishes};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn read<T: DeserializeOwned>(fields: Value) -> T {
    serde_json::from_value(fields).unwrap()
}

fn is_valid<P: Puzzle>(puzzle: &P, answer: Value) -> bool {
    puzzle.check(&read(answer)).is_ok()
}

fn count<P: Puzzle>(puzzle: &P) -> usize {
    let outcome = Engine::standard().count(puzzle, &Options::default().threads(1));
    outcome.unwrap().count.unwrap().to_string().parse().unwrap()
}

/// Every loop of a grid of 3 × 3 cells, in both directions from its least point.
fn loops(path: &mut Vec<[u8; 2]>, found: &mut Vec<Value>) {
    let last = path[path.len() - 1];
    for next in iproduct!(0..4, 0..4).map(<[u8; 2]>::from) {
        if next[0].abs_diff(last[0]) + next[1].abs_diff(last[1]) != 1 {
            continue;
        }
        if next == path[0] && path.len() > 2 {
            found.push(json!({"loop": path}));
        } else if next > path[0] && !path.contains(&next) {
            path.push(next);
            loops(path, found);
            path.pop();
        }
    }
}

/// The rows of a picture of 3 × 4 cells.
fn painted(bits: usize) -> [String; 3] {
    [0, 4, 8].map(|row| {
        (0..4)
            .map(|col| ['.', '#'][bits >> (row + col) & 1])
            .collect()
    })
}

fn runs(line: &str) -> Vec<usize> {
    line.split('.')
        .map(str::len)
        .filter(|&run| run > 0)
        .collect()
}

proptest! {
    #![proptest_config(seeded::cases(60))]

    #[test]
    fn slitherlinks_have_the_loops_that_keep_their_clues(grid in prop::collection::vec("([.]|[.]|[.1-3]|[0-4]){3}", 3)) {
        let (puzzle, mut all) = (read::<Slitherlink>(json!({"grid": grid})), Vec::new());
        iproduct!(0..4, 0..4).for_each(|first| loops(&mut vec![first.into()], &mut all));
        prop_assert_eq!(all.len(), 2 * 213);
        prop_assert_eq!(2 * count(&puzzle), all.into_iter().filter(|one| is_valid(&puzzle, one.clone())).count());
    }

    #[test]
    fn kakuros_have_the_digits_that_keep_their_sums([a, b, c] in [3..18, 3..18, 3..18], last in "\\\\[5-9]|\\\\1[0-3]|#", given in "[.]|[.1-9]") {
        let grid = json!([["#", format!("{a}\\"), format!("{b}\\")], [format!("\\{c}"), ".", "."], [last, ".", given]]);
        let puzzle: Kakuro = read(json!({"grid": grid}));
        let rows = iproduct!(1..=9, 1..=9).map(|(left, right)| format!("#{left}{right}")).collect_vec();
        let valid = iproduct!(&rows, &rows).filter(|(upper, lower)| is_valid(&puzzle, json!({"grid": ["###", upper, lower]})));
        prop_assert_eq!(count(&puzzle), valid.count());
    }

    #[test]
    fn nonograms_have_the_pictures_that_keep_their_runs(bits in 0..1usize << 12, swapped in 0..4usize) {
        let picture = painted(bits);
        let mut cols = (0..4).map(|col| runs(&picture.iter().map(|row| &row[col..=col]).join(""))).collect_vec();
        cols.swap(0, swapped);
        let puzzle: Nonogram = read(json!({"rows": picture.map(|row| runs(&row)), "cols": cols}));
        let valid = (0..1 << 12).filter(|&bits| is_valid(&puzzle, json!({"grid": painted(bits)})));
        prop_assert_eq!(count(&puzzle), valid.count());
    }
}

proptest! {
    #![proptest_config(seeded::cases(150))]

    #[test]
    fn holes_and_states_agree_with_trying_every_way_to_press(
        (rows, cols, states, wrap) in (1..=2u32, 1..=3u32, 2..=9u32, any::<bool>()),
        digits in prop::collection::vec(0..9u32, 6),
        (pattern, hole) in (0..3usize, 0..9u32),
    ) {
        let is_hole = |cell: &u32| *cell == hole || states.pow(cell + 1) > 5000;
        let (holes, live): (Vec<_>, Vec<_>) = (0..rows * cols).partition(is_hole);
        let puzzle: Toggle = read(json!({
            "rows": rows, "cols": cols, "states": states, "wrap": wrap,
            "holes": holes.iter().map(|cell| [cell / cols, cell % cols]).collect_vec(),
            "pattern": json!(["plus", "square", [[0, 0], [0, 1], [1, -1]]])[pattern],
            "target": digits.iter().take((rows * cols) as usize).map(|digit| digit % states).join(""),
        }));
        let all = live.iter().map(|&cell| (0..states as usize).map(move |times| vec![cell; times])).multi_cartesian_product();
        let ways = all.map(|presses| presses.concat()).filter(|presses| is_valid(&puzzle, json!({"presses": presses}))).collect_vec();
        let outcome = Engine::standard().solve(&puzzle, &Options::default().threads(1))?;
        prop_assert_eq!(outcome.objective, ways.iter().map(|way| way.len() as i128).min());
        prop_assert_eq!(count(&puzzle), ways.len());
    }
}

#[test]
fn every_kind_of_sudoku_has_as_many_grids_as_its_rules_allow() {
    let rows = "1234"
        .chars()
        .permutations(4)
        .map(String::from_iter)
        .collect_vec();
    let cages = json!([{"cells": [[0, 1], [1, 1], [1, 2]], "sum": 8}, {"cells": [[2, 0], [2, 1]], "sum": 5}]);
    for mut fields in [
        json!({}),
        json!({"box": [1, 4]}),
        json!({"diagonals": true}),
        json!({"regions": ["aaab", "abbb", "cccd", "cddd"]}),
        json!({"cages": cages}),
    ] {
        fields["grid"] = "1...............".into();
        let puzzle: Sudoku = read(fields);
        let valid = iproduct!(&rows[..6], &rows, &rows, &rows)
            .filter(|grid| is_valid(&puzzle, json!({"grid": grid})));
        assert_eq!(
            verify(&puzzle).count,
            Some(valid.count() as u128),
            "{puzzle:?}"
        );
    }
}

#[test]
fn optional_pieces_and_empty_cells_have_their_known_counts() {
    // The matchings of a grid of 2 × 3 are 1, 7, 11 and 3 of each size.
    for (copies, fill, count) in [
        (json!([0, 9]), false, 22),
        (json!([1, 2]), false, 18),
        (json!(2), false, 11),
        (json!([0, 3]), true, 3),
        (json!([0, 2]), true, 0),
        (json!(4), false, 0),
    ] {
        let pieces = json!([{"name": "D", "shape": ["##"], "copies": copies}]);
        let puzzle: Packing = read(json!({"board": [2, 3], "pieces": pieces, "fill": fill}));
        assert_eq!(verify(&puzzle).count, Some(count), "{copies}");
    }
}

#[test]
fn an_unsolvable_level_says_whether_one_more_tube_would_do() {
    for (tubes, ending) in [
        ("AB BA", "(-D extra=1) would do"),
        (
            "ABAC DEFG ACFG HBEC BEHC FGEF DADH GDHB",
            "would not do either",
        ),
        ("AA AB", "holds 2"),
    ] {
        let level = Input::bytes("level.tubes", tubes.replace(' ', "\n")).set("rule", "ball");
        let report = Engine::standard().answer(level, &Request::solve(), &Options::default());
        let reason = report.unwrap().reason.unwrap();
        assert!(reason.ends_with(ending), "{reason}");
    }
}

#[test]
fn a_deal_that_is_tiny_or_impossible_comes_to_an_end() {
    let (engine, control) = (Engine::standard(), Control::new(&Options::default()));
    let tiny = Wishes::default().set("rows", "2").set("cols", "2");
    let dealt = engine.generate("slitherlink", &tiny, &control).unwrap();
    let report = engine.report(&dealt, &Request::unique(), &control);
    assert_eq!(report.unwrap().unique, Some(true));
    let crossed = Wishes::default()
        .set("regions", r#"["aaab","cabb","ccdb","cddd"]"#)
        .set("diagonals", "true");
    let refusal = engine.generate("sudoku", &crossed, &control).err().unwrap();
    assert!(refusal.to_string().contains("no grid keeps these rules"));
}

#[test]
fn padding_among_letters_is_refused() {
    for tubes in ["ABA0\nBAB0\n0000", "?AB0\n?BAB\n0000"] {
        let level = Input::bytes("level.tubes", tubes);
        let refusal = Engine::standard().answer(level, &Request::solve(), &Options::default());
        assert!(refusal.unwrap_err().to_string().contains("padding"));
    }
}

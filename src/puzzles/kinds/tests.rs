use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::control::Control;
use crate::model::Model;
use crate::puzzle::{Puzzle, Source};

fn refusal(name: &str, from: &str, to: &str) -> String {
    let text = Kind::built_in(name).unwrap().text().replacen(from, to, 1);
    let error = Kind::read("mine.toml", &text).unwrap_err().to_string();
    let line = text.lines().position(|line| line.contains(to)).unwrap() + 1;
    assert!(
        error.starts_with(&format!("mine.toml: line {line},")),
        "{error}"
    );
    error
}

#[test]
fn each_built_in_kind_is_a_short_file_of_its_name() {
    for name in Kind::built_in_names() {
        let kind = Kind::built_in(name).unwrap();
        assert_eq!(kind.reference(), name);
        assert!(
            kind.text().lines().count() <= 60
                && kind.text().lines().all(|line| line.chars().count() <= 100),
            "{name}"
        );
    }
}

#[test]
fn a_mistake_in_a_kind_names_its_file_its_line_and_its_cause() {
    assert!(refusal("akari", "lamps(p) ==", "lamp(p) ==").contains("no function `lamp`"));
    assert!(refusal("akari", "!= '.'", "!= 'w'").contains("no value `w`"));
    assert!(refusal("akari", "look = \"wall\"", "look = \"well\"").contains("unknown look `well`"));
    assert!(refusal("akari", "holds =", "hold =").contains("`hold`"));
    assert!(refusal("akari", "[cells]", "[cells").contains(']'));
    assert!(
        refusal("hitori", "for = \"p, q in edges\"", "for = \"p, q in x\"")
            .contains("is a variable")
    );
}

#[test]
fn rows_read_alike_however_they_are_typed() {
    let kind = Kind::built_in("akari").unwrap();
    let read = |text: &str| {
        kind.read_rows(&mut Source::new(text, 1))
            .map(|own| json!(own))
            .map_err(|error| error.to_string())
    };
    for text in [
        "#..\n.1.\n",
        "2 3\nx - -\n- 1 -",
        "# level one\n#,,\n,1.0,\n",
        "3x2\n#\t.\t.\n.\t1\t.\n",
        ",A,B,C\n1,#,,\n2,,1,\n",
    ] {
        assert_eq!(read(text), Ok(json!({"grid": ["#..", ".1."]})), "{text}");
    }
    assert!(
        read("#..\n.7.")
            .unwrap_err()
            .starts_with("line 2, column 2: a cell is")
    );
    assert!(
        read("4 4\n#..\n.1.")
            .unwrap_err()
            .contains("the size is given as 4 × 4")
    );
}

/// Holds the encoder to the check, on every way to fill a small board.
fn agrees(name: &str, fields: serde_json::Value) -> Result<(), TestCaseError> {
    let board = Kind::built_in(name).unwrap().board(&fields).unwrap();
    let Ok(unrolled) = board.unrolled() else {
        return Ok(());
    };
    let ways = unrolled
        .values
        .iter()
        .map(|own| {
            own.fixed()
                .map_or(own.ends[0]..=own.ends[1], |only| only..=only)
        })
        .multi_cartesian_product();
    let kept = ways
        .filter(|values| board.judge(values).is_ok())
        .collect_vec();
    let Model::Constraints(model) = board.encode(&Control::for_tests()).unwrap().model else {
        unreachable!()
    };
    let found = model
        .assignments_by_backtracking()
        .into_iter()
        .map(|own| own[..model.originals()].to_vec());
    prop_assert_eq!(
        found.sorted().dedup().collect_vec(),
        kept,
        "{} {}",
        name,
        fields
    );
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded::cases(25))]

    #[test]
    fn the_globals_on_graphs_encode_what_they_mean(picks in proptest::collection::vec(0..8_usize, 6)) {
        let grid = |marks: &str| json!({"grid": picks.chunks(3).map(|row| row.iter().map(|&own| &marks[own..=own]).join("")).collect_vec()});
        for (name, marks) in [("nurikabe", ".....23?"), ("masyu", ".......w"), ("numberlink", ".....112"), ("tents", ".....TTT"), ("fillomino", "..112234"), ("hashi", "...?1223")] {
            agrees(name, grid(marks))?;
        }
    }
}

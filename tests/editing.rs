//! Entering puzzles by touch, and what a game says beside its moves.

use engine::edit::{Edit, Edited, Selection, Widget};
use engine::play::{Advice, Length};
use engine::{Control, Difficulty, Engine, ErrorKind, Input, Instance, Options, Request, Wishes};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

fn control() -> Control {
    Control::new(&Options::default().threads(1))
}

/// The text after an edit of its puzzle of this index, and what the editor then shows.
fn edit(
    engine: &Engine,
    text: &str,
    index: usize,
    selection: Selection,
    edit: Option<Edit>,
) -> Option<(String, Edited)> {
    let document = engine.open(Input::bytes("text", text), &control()).unwrap();
    let entry = document.entries().nth(index).unwrap();
    let mut draft = engine
        .draft(&entry)
        .unwrap_or_else(|error| panic!("{error}: {text}"));
    let edited = draft.edit(selection, edit)?;
    Some((
        engine.model_file(&document, Some((index, &draft))).unwrap(),
        edited,
    ))
}

fn after(model: Value, edits: &[Edit]) -> Value {
    let (engine, mut state) = (
        Engine::standard(),
        (model.to_string(), Selection::default()),
    );
    for own in edits {
        let (text, edited) = edit(&engine, &state.0, 0, state.1, Some(own.clone())).unwrap();
        state = (text, edited.selection);
    }
    serde_json::from_str(&state.0).unwrap()
}

fn key(label: &str) -> Edit {
    Edit::Key(0, label.into())
}

fn load(model: Value) -> Instance {
    Engine::standard()
        .load(Input::bytes("model", model.to_string()), &control())
        .unwrap()
}

/// One of the edits that the panel offers.
fn offered(shown: &Edited, [sort, first, second]: [Index; 3]) -> Edit {
    let (svg, panel) = (shown.picture.to_svg(), &shown.panel);
    let spots = svg
        .split("data-spot=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().parse().unwrap());
    let spots = Vec::from_iter(spots.chain([usize::MAX]));
    match sort.index(8) {
        0 => Edit::Tool(first.index(panel.tools.len() + 1)),
        1 if !panel.widgets.is_empty() => match first.get(&panel.widgets) {
            Widget::Number { name, .. }
            | Widget::Flag { name, .. }
            | Widget::Choice { name, .. }
            | Widget::Command { name } => Edit::Set(name.clone(), second.index(8)),
            _ => unreachable!(),
        },
        2..=4 if !panel.keys.is_empty() => {
            let row = first.index(panel.keys.len());
            Edit::Key(row, second.get(&panel.keys[row]).label.clone())
        }
        5 => Edit::Touch(vec![*first.get(&spots), *second.get(&spots)]),
        _ => Edit::Touch(vec![*first.get(&spots)]),
    }
}

#[test]
fn any_edits_leave_a_model_that_can_be_edited_further_and_read() {
    let engine = Engine::standard();
    let (catalogue, mut without_editor) = (engine.catalogue(&control()).unwrap(), Vec::new());
    for &name in catalogue.puzzles.iter().flat_map(|own| &own.examples) {
        let document = engine.open(Input::example(name), &control()).unwrap();
        let example = engine.model_file(&document, None).unwrap();
        if edit(&engine, &example, 0, Selection::default(), None).is_none() {
            without_editor.extend(
                engine
                    .read(&document.only().unwrap())
                    .unwrap()
                    .play()
                    .map(|_| name),
            );
            continue;
        }
        let config = Config {
            cases: if cfg!(debug_assertions) { 2 } else { 40 },
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let run = TestRunner::new(config).run(
            &prop::collection::vec(any::<[Index; 3]>(), 20),
            |choices| {
                let (mut text, mut shown) =
                    edit(&engine, &example, 0, Selection::default(), None).unwrap();
                for choice in choices {
                    let own = offered(&shown, choice);
                    let before = text.clone();
                    (text, shown) =
                        edit(&engine, &text, 0, shown.selection, Some(own.clone())).expect(&text);
                    prop_assert_eq!(shown.is_changed, text != before, "{:?} of {}", own, before);
                    let (again, reread) =
                        edit(&engine, &text, 0, shown.selection.clone(), None).expect(&text);
                    prop_assert_eq!(&again, &text);
                    prop_assert!(reread.picture == shown.picture, "{own:?} of {before}");
                    let read = engine.load(Input::bytes("text", &*text), &control());
                    prop_assert!(
                        read.err()
                            .is_none_or(|error| error.kind() == ErrorKind::Input)
                    );
                }
                Ok(())
            },
        );
        run.unwrap_or_else(|fault| panic!("{name}: {fault}"));
    }
    assert_eq!(without_editor, [""; 0], "these are played, but not entered");
}

#[test]
fn an_edit_changes_only_its_own_puzzle_of_a_collection() {
    let engine = Engine::standard();
    let text = "# week 1\n{\"puzzle\": \"queens\", \"size\": oops}\n{\"comment\": [\"é\"], \"puzzle\": \"queens\", \"size\": 4}\n";
    let (edited, _) = edit(
        &engine,
        text,
        1,
        Selection::default(),
        Some(Edit::Set("Size".into(), 5)),
    )
    .unwrap();
    assert_eq!(
        edited,
        "# week 1\n{\"puzzle\": \"queens\", \"size\": oops}\n{\"puzzle\":\"queens\",\"comment\":[\"é\"],\"size\":5}\n"
    );
}

#[test]
fn a_puzzle_that_cannot_be_read_is_never_dropped_from_its_collection() {
    let (engine, good, bad) = (Engine::standard(), ".".repeat(81), "7".repeat(80));
    let input = Input::bytes("three.sudoku", format!("{good}\n{bad}\n{good}\n"));
    let document = engine.open(input, &control()).unwrap();
    let error = engine.model_file(&document, None).unwrap_err();
    assert_eq!(error.place().line, Some(2));

    let draft = engine.draft(&document.entries().nth(2).unwrap()).unwrap();
    let models = engine.model_file(&document, Some((2, &draft))).unwrap();
    let kept = Vec::from_iter(models.lines().map(|own| own.contains(&bad)));
    assert_eq!(kept, [false, true, false], "{models}");
}

#[test]
fn a_level_listed_from_the_top_is_mended_where_it_is_shown() {
    let level = json!({"puzzle": "colour-sort", "order": "top-first", "tubes": [["red", "blue"]], "extra": 1});
    assert_eq!(
        after(level, &[key("green")])["tubes"],
        json!([["green", "red"], []])
    );
}

#[test]
fn a_smaller_board_keeps_all_that_fits() {
    let sudoku = json!({"puzzle": "sudoku", "grid": ["61....", "......", "......", "...2..", "......", "......"],
        "cages": [{"cells": [[0, 0], [0, 1]], "sum": 7}, {"cells": [[3, 3], [3, 4]], "sum": 5}]});
    assert_eq!(
        after(sudoku, &[Edit::Set("Size".into(), 4)]),
        json!({"puzzle": "sudoku", "grid": [".1..", "....", "....", "...2"], "cages": [{"cells": [[0, 0], [0, 1]], "sum": 7}]})
    );
}

#[test]
fn a_nonogram_keeps_its_colours_and_its_given_cells() {
    let nonogram = json!({"puzzle": "nonogram", "rows": [["1z"], []], "cols": [["1z"]], "given": ["z", "?"], "colours": {"z": "#cc0000"}});
    let edited = after(nonogram.clone(), &[Edit::Touch(vec![1]), key("1")]);
    assert_eq!(edited["rows"], json!([["1z"], [1]]));
    assert_eq!(
        [&edited["given"], &edited["colours"]],
        [&nonogram["given"], &nonogram["colours"]]
    );
}

#[test]
fn a_sum_makes_a_kakuro_cell_black_and_erasing_makes_it_white() {
    let kakuro = json!({"puzzle": "kakuro", "grid": [[".", "."]]});
    let summed = after(kakuro, &[Edit::Tool(2), key("7")]);
    assert_eq!(summed["grid"], json!([["\\7", "."]]));
    assert_eq!(after(summed, &[key("Erase")])["grid"], json!([[".", "."]]));
}

#[test]
fn only_entries_that_break_a_rule_clash() {
    let (engine, mut game) = (
        Engine::standard(),
        load(json!({"puzzle": "sudoku", "grid": ["12..", "34..", "21..", "43.1"]}))
            .play()
            .unwrap(),
    );
    let mut write = |cell: usize, digit: usize| {
        [cell, 16 + digit]
            .into_iter()
            .try_for_each(|own| game.choose(own).map(drop))
            .unwrap();
        let clashes = game.clashes(&engine, &control()).unwrap();
        (
            Vec::from_iter(clashes.into_iter().map(|own| own.found)),
            game.reason(&engine, &control()).unwrap().unwrap(),
        )
    };
    let (clashes, reason) = write(2, 3);
    assert!(clashes.is_empty() && !reason.is_mistake && !reason.found.contains(&2));
    let (clashes, reason) = write(3, 2);
    assert_eq!(
        (clashes, reason.is_mistake, reason.found),
        (vec![vec![3, 1]], true, vec![3])
    );
}

#[test]
fn a_hard_deal_of_moves_needs_no_fewer_than_an_easy_one() {
    let (engine, like) = (
        Engine::standard(),
        load(json!({"puzzle": "toggle", "rows": 3, "cols": 3})),
    );
    let [easy, hard] = [Difficulty::Easy, Difficulty::Hard].map(|own| {
        let dealt = engine.deal_with(
            &like,
            &Wishes::default().difficulty(own),
            &Control::new(&Options::default().seed(1)),
        );
        engine
            .report(&dealt.unwrap(), &Request::solve(), &control())
            .unwrap()
            .objective
    });
    assert!(easy < hard, "{easy:?} {hard:?}");
}

#[test]
fn a_deck_of_its_own_keeps_every_value_from_deal_to_deal() {
    let (engine, cards) = (
        Engine::standard(),
        json!([["a", "x"], ["b", "y"], ["c", "z"], ["d", "x"], ["e", "y"]]),
    );
    let mut deck = load(json!({"puzzle": "set", "features": ["f", "g"], "cards": cards}));
    for seed in 0..20 {
        deck = engine
            .deal(&deck, &Control::new(&Options::default().seed(seed)))
            .unwrap();
    }
    let mut model = Vec::new();
    engine
        .export(&deck, "json", &control(), &mut model)
        .unwrap();
    let model = String::from_utf8(model).unwrap();
    assert!(
        "abcdexyz"
            .chars()
            .all(|own| model.contains(&format!("\"{own}\""))),
        "{model}"
    );
}

#[test]
fn tiles_keep_their_places_when_the_board_grows_and_shrinks() {
    let tiles =
        json!({"puzzle": "sliding-tiles", "tiles": [[3, 0], [1, 2]], "target": [[0, 1], [2, 3]]});
    let rows = |count| Edit::Set("Rows".into(), count);
    assert_eq!(
        after(tiles.clone(), &[rows(3)])["tiles"],
        json!([[3, 0], [1, 2], [4, 5]])
    );
    assert_eq!(after(tiles.clone(), &[rows(3), rows(2)]), tiles);
}

#[test]
fn a_value_of_set_keeps_its_key_when_no_card_has_it() {
    let deck =
        json!({"puzzle": "set", "features": ["animal"], "cards": [["cat"], ["dog"], ["fox"]]});
    let edited = after(
        deck,
        &[
            Edit::Touch(vec![2]),
            key("cat"),
            Edit::Touch(vec![0]),
            key("fox"),
        ],
    );
    assert_eq!(edited["cards"], json!([["fox"], ["dog"], ["cat"]]));
}

#[test]
fn cages_that_overlap_are_mended_as_text() {
    let cage = |other: [u8; 2], sum: u8| json!({"cells": [[0, 0], other], "sum": sum});
    let sudoku = json!({"puzzle": "sudoku", "grid": ["....", "....", "....", "...."], "cages": [cage([0, 1], 3), cage([1, 0], 4)]});
    assert!(
        edit(
            &Engine::standard(),
            &sudoku.to_string(),
            0,
            Selection::default(),
            None
        )
        .is_none()
    );
}

#[test]
fn the_cheapest_way_is_called_the_shortest_only_where_every_move_costs_one() {
    for (cost, length) in [(1, Length::Fewest), (10, Length::Whole)] {
        let model = json!({"puzzle": "moves", "variables": {"x": [0, 3]}, "start": {"x": 0}, "goal": "x == 3",
            "moves": {"step": {"if": "x < 3", "set": {"x": "x + 1"}}, "jump": {"if": "x == 0", "set": {"x": "3"}, "cost": cost}}});
        let advice = load(model)
            .play()
            .unwrap()
            .advice(&Engine::standard(), &control());
        assert!(
            matches!(advice, Ok(Advice::Way(_, own)) if own == length),
            "{advice:?}"
        );
    }
}

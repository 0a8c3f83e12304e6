//! Setting the lights one by one.

use itertools::{Itertools, iproduct};

use super::fields::{Board, HOLE, PATTERNS, Pattern};
use super::{Toggle, draw};
use crate::puzzle::Editor;
use crate::puzzles::common::canvas::{self, MOST_SIDE};
use crate::show::Picture;

pub(super) fn edit(puzzle: &mut Toggle, editor: &mut Editor) -> Option<Picture> {
    puzzle.validate_fields().ok()?;
    let old = [puzzle.rows as usize, puzzle.width()];
    let [rows, cols] = canvas::size(editor, old, MOST_SIDE)?;
    let states = editor.number("States", puzzle.states.into(), 2..=9) as u8;
    let resized = |cells: Vec<u8>| {
        let state = |(row, col): (usize, usize)| {
            if row < old[0] && col < old[1] {
                cells[row * old[1] + col]
            } else {
                0
            }
        };
        Vec::from_iter(
            iproduct!(0..rows, 0..cols)
                .map(state)
                .map(|own| if own == HOLE { own } else { own % states }),
        )
    };
    let mut boards = [puzzle.start_cells(), puzzle.target_cells()].map(resized);
    let named = PATTERNS.map(|own| (Pattern::Named(own.into()), own));
    let own =
        matches!(puzzle.pattern, Pattern::Offsets(_)).then(|| (puzzle.pattern.clone(), "its own"));
    puzzle.pattern = editor.choice(
        "Pattern",
        puzzle.pattern.clone(),
        &named.into_iter().chain(own).collect_vec(),
    );
    puzzle.wrap = editor.flag("Wrap around", puzzle.wrap);

    let (tool, touched) = (
        editor.tool(&["Start", "Target", "Holes"]),
        editor.touched(rows * cols),
    );
    editor.instruct(
        [
            "Tap a cell to change just that cell. 1 is on, and 0 is off.",
            "Tap the cells until they are as they must end.",
            "Tap a cell to make it a hole, or to put it back.",
        ][tool],
    );
    let shown = tool % 2;
    match touched.first().map(|&own| boards[shown][own]) {
        Some(first) if tool == 2 => {
            for (board, &cell) in iproduct!(0..2, &touched) {
                if first != HOLE || boards[board][cell] == HOLE {
                    boards[board][cell] = if first == HOLE { 0 } else { HOLE };
                }
            }
        }
        Some(HOLE) => editor.refuse("that is a hole"),
        Some(first) => {
            let cells = touched
                .iter()
                .filter(|&&own| boards[shown][own] != HOLE)
                .collect_vec();
            cells
                .into_iter()
                .for_each(|&own| boards[shown][own] = (first + 1) % states);
        }
        None => {}
    }
    for (key, state) in [("All off", 0), ("All on", 1)] {
        if editor.key(key) {
            boards[shown]
                .iter_mut()
                .filter(|own| **own != HOLE)
                .for_each(|own| *own = state);
        }
    }
    let holes = boards[0].iter().positions(|&own| own == HOLE);
    puzzle.holes = holes
        .map(|own| [own / cols, own % cols].map(|own| own as u64))
        .collect();
    (puzzle.rows, puzzle.cols, puzzle.states) = (rows as u64, cols as u64, states);
    [puzzle.start, puzzle.target] = boards.each_ref().map(|own| Some(Board::of(own, cols)));

    let mut picture = Picture::new(cols as f64, rows as f64);
    draw::add_cells(&mut picture, &boards[shown], cols, [0.0; 2], 1.0);
    canvas::add_spots(
        &mut picture,
        [0.0; 2],
        [rows, cols],
        &|[row, col]| match boards[shown][row as usize * cols + col as usize] {
            HOLE => "hole".into(),
            state => state.to_string(),
        },
    );
    Some(picture)
}

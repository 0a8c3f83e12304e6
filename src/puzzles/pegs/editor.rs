//! Setting up a board.

use super::{HOLE, MOST_CELLS, PEG, Pegs};
use crate::puzzle::Editor;
use crate::puzzles::common::canvas;
use crate::puzzles::common::position::Position;
use crate::show::Picture;

pub(super) fn edit(puzzle: &mut Pegs, editor: &mut Editor) -> Option<Picture> {
    let size = canvas::size(editor, canvas::extent(&puzzle.board), MOST_CELLS.isqrt())?;
    puzzle.board = canvas::fitted(&puzzle.board, size, ' ');
    for (command, from, to) in [
        ("Fill every hole", HOLE, PEG),
        ("Empty every hole", PEG, HOLE),
    ] {
        if editor.command(command) {
            puzzle
                .board
                .iter_mut()
                .for_each(|row| *row = row.replace(from, &to.to_string()));
        }
    }
    let (tool, cells) = (
        editor.tool(&["Pegs", "Board", "End"]),
        canvas::touched(editor, size),
    );
    editor.instruct(
        [
            "Tap to put a peg in, or to take it out.",
            "Tap to take a hole off the board, or to put it back.",
            "Tap the hole where the last peg must be. Tap it again to allow any.",
        ][tool],
    );
    match (tool, cells.last()) {
        (0, _) => canvas::paint(&mut puzzle.board, &cells, [PEG, HOLE]),
        (1, _) => canvas::paint(&mut puzzle.board, &cells, [' ', HOLE]),
        (_, Some(cell)) if !puzzle.holes().contains_key(cell) => {
            editor.refuse("there is no hole there")
        }
        (_, Some(&cell)) => puzzle.end = Some(cell).filter(|_| puzzle.end != Some(cell)),
        _ => {}
    }
    puzzle.end = puzzle.end.filter(|own| puzzle.holes().contains_key(own));
    Some(puzzle.scene().edited(size))
}

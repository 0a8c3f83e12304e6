//! Drawing the pieces, and where one of them must go.

use super::{EMPTY, SlidingBlocks, WALL, cells_of, is_piece, pieces_of};
use crate::puzzle::{Editor, Puzzle};
use crate::puzzles::common::canvas::{self, MOST_SIDE, mark_at};
use crate::puzzles::common::position::Position;
use crate::puzzles::common::scene::{Cell, between, shifted, with_marks};
use crate::show::Picture;

fn shape(rows: &[String], piece: char) -> Vec<Cell> {
    let cells = cells_of(rows, piece);
    cells.iter().map(|&own| between(cells[0], own)).collect()
}

fn without(rows: &[String], piece: char) -> Vec<String> {
    with_marks(
        rows,
        cells_of(rows, piece).into_iter().map(|own| (own, EMPTY)),
    )
}

pub(super) fn edit(puzzle: &mut SlidingBlocks, editor: &mut Editor) -> Option<Picture> {
    puzzle.validate().ok()?;
    let size = canvas::size(editor, canvas::extent(&puzzle.board), MOST_SIDE)?;
    puzzle.rails = editor.flag("Pieces move only along their length", puzzle.rails);
    let is_cleared = editor.command("Clear");
    let [mut board, mut target] = [&puzzle.board, &puzzle.target]
        .map(|own| canvas::fitted(if is_cleared { &[] } else { own }, size, EMPTY));
    let (tool, touched) = (
        editor.tool(&["Piece", "Target", "Wall", "Erase"]),
        editor.touched(size[0] * size[1]),
    );
    let cells = canvas::touched(editor, size);
    let piece_at = |cell: Cell| mark_at(&board, cell).filter(|&own| is_piece(own));
    let held = editor
        .selection
        .spots
        .first()
        .map(|&own| canvas::cell(own, size[1]));
    let held = held.and_then(|cell| Some((cell, piece_at(cell)?)));
    match (tool, &cells[..]) {
        (0, _) => {
            editor.instruct(
                "Drag across the cells of a piece. Or tap them, and then press Next piece.",
            );
            let unused = ('A'..='Z')
                .chain('a'..='z')
                .find(|own| !pieces_of(&board).contains(own));
            let piece = held
                .map(|own| own.1)
                .filter(|_| cells.len() == 1)
                .or(unused);
            board = with_marks(&board, cells.iter().filter_map(|&own| Some((own, piece?))));
            editor.selection.spots.extend(&touched);
            if editor.key_with("Next piece", &[","]) || cells.len() > 1 {
                editor.selection.spots.clear();
            }
        }
        (1, _) => {
            editor.instruct("Tap a piece, and then where that cell of it must end. Tap the same cell twice to free the piece.");
            let dragged = cells
                .first()
                .filter(|_| cells.len() > 1)
                .and_then(|&cell| Some((cell, piece_at(cell)?)));
            if let Some(((from, piece), &to)) = dragged.or(held).zip(cells.last()) {
                let moved = cells_of(&board, piece).into_iter().filter(|_| from != to);
                target = with_marks(
                    &without(&target, piece),
                    moved.map(|own| (shifted(own, between(from, to)), piece)),
                );
                editor.selection.spots.clear();
            } else if let Some(&cell) = cells.first() {
                match piece_at(cell) {
                    Some(_) => editor.selection.spots = touched,
                    None => editor.refuse("there is no piece there"),
                }
            }
        }
        (2, _) => {
            editor
                .instruct("Tap a cell, or drag across several. Do so again to take the wall away.");
            canvas::paint(&mut board, &cells, [WALL, EMPTY]);
        }
        _ => {
            editor.instruct("Tap a piece or a wall to take it away.");
            let pieces = Vec::from_iter(cells.iter().filter_map(|&own| piece_at(own)));
            board = pieces
                .into_iter()
                .fold(board, |rows, piece| without(&rows, piece));
            board = with_marks(&board, cells.iter().map(|&own| (own, EMPTY)));
        }
    }
    for piece in pieces_of(&target) {
        if shape(&target, piece) != shape(&board, piece) {
            target = without(&target, piece);
        }
    }
    (puzzle.board, puzzle.target) = (board, target);
    Some(puzzle.scene().edited(size))
}

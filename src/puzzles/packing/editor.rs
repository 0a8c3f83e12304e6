//! Drawing a flat board of squares, and the pieces.

use super::Packing;
use super::fields::{Copies, Drawing, Moves, Piece, Pieces, Space};
use crate::puzzle::Editor;
use crate::puzzles::common::canvas::{self, MOST_SIDE, PieceEdit};
use crate::puzzles::common::drawing::letters;
use crate::show::{Colour, Picture};

const MOST_PIECES: usize = 42;
const BOARD: Colour = Colour::rgb(0xb4, 0xc6, 0xe7);

fn rows_of(drawing: &Drawing) -> Option<Vec<String>> {
    drawing.is_flat().then(|| drawing.layers()[0].clone())
}

pub(super) fn edit(puzzle: &mut Packing, editor: &mut Editor) -> Option<Picture> {
    let is_small = match &puzzle.board {
        Space::Sizes(sizes) => sizes.len() == 2 && sizes.iter().all(|&own| own <= MOST_SIDE as u64),
        Space::Drawn(_) => true,
    };
    if !is_small
        || !puzzle.grid.is_squares()
        || !puzzle.placed.is_empty()
        || puzzle.has_set_of_another_grid()
    {
        return None;
    }
    let board = rows_of(puzzle.board())?;
    let flat = |own: &Piece| Some((own.name.clone(), rows_of(&own.shape)?, own.copies));
    let mut pieces: Vec<_> = puzzle.pieces().iter().map(flat).collect::<Option<_>>()?;
    let size = canvas::size(editor, canvas::extent(&board), MOST_SIDE)?;
    let mut board = canvas::fitted(
        &canvas::fitted(&board, canvas::extent(&board), '.'),
        size,
        '#',
    );
    let turns = [
        (Moves::Flip, "turned and flipped"),
        (Moves::Rotate, "turned"),
        (Moves::Fixed, "only shifted"),
    ];
    puzzle.moves = editor.choice("Pieces may be", puzzle.moves, &turns);
    puzzle.fill = editor.flag("Cover every cell", puzzle.fill);
    if editor.tool(&["Board", "Pieces"]) == 0 {
        editor.instruct("Tap a cell to take it off the board, or to put it back.");
        canvas::paint(&mut board, &canvas::touched(editor, size), ['.', '#']);
        let mut picture = Picture::new(size[1] as f64, size[0] as f64);
        canvas::add_shape(&mut picture, [0.0; 2], 1.0, &board, BOARD);
        let content = |cell| {
            if canvas::mark_at(&board, cell) == Some('#') {
                "board"
            } else {
                "outside"
            }
            .into()
        };
        canvas::add_spots(&mut picture, [0.0; 2], size, &content);
        puzzle.board = Space::Drawn(Drawing::Flat(board));
        return Some(picture);
    }
    let mut shapes = Vec::from_iter(pieces.iter_mut().map(|own| (own.0.clone(), &mut own.1)));
    let (picture, change) = canvas::edit_pieces(editor, &mut shapes, MOST_PIECES)?;
    match change {
        Some(PieceEdit::Add) => {
            let name = (0..)
                .map(letters)
                .find(|name| pieces.iter().all(|own| own.0 != *name))?;
            pieces.push((name, vec![".".into()], Copies::default()));
        }
        Some(PieceEdit::Remove(piece)) => drop(pieces.remove(piece)),
        None => {}
    }
    let piece = |(name, rows, copies)| Piece {
        name,
        shape: Drawing::Flat(rows),
        copies,
    };
    (puzzle.board, puzzle.pieces) = (
        Space::Drawn(Drawing::Flat(board)),
        Pieces::Listed(pieces.into_iter().map(piece).collect()),
    );
    Some(picture)
}

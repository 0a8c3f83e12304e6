//! What the editors of boards and of shapes share.

use itertools::iproduct;

use super::drawing::marked;
use super::scene::{Cell, marks, with_marks};
use crate::puzzle::Editor;
use crate::show::{Colour, Picture, Shape};

/// The cells of a larger board are too small to touch.
pub(crate) const MOST_SIDE: usize = 50;
const OUTLINE: Colour = Colour::rgb(0xd3, 0xd8, 0xdf);

/// Offers the settings for a board's `[rows, cols]`, unless a side is past `most` or is 0.
pub(crate) fn size(
    editor: &mut Editor,
    [rows, cols]: [usize; 2],
    most: usize,
) -> Option<[usize; 2]> {
    let is_touchable = [rows, cols].iter().all(|own| (1..=most).contains(own));
    is_touchable.then(|| {
        [
            editor.number("Rows", rows, 1..=most),
            editor.number("Columns", cols, 1..=most),
        ]
    })
}

/// The rows and columns of a drawing whose rows may differ in length.
pub(crate) fn extent(rows: &[String]) -> [usize; 2] {
    [
        rows.len(),
        rows.iter()
            .map(|own| own.chars().count())
            .max()
            .unwrap_or(0),
    ]
}

/// `rows`, cut to this size or filled up with `blank`.
pub(crate) fn fitted(rows: &[String], [height, width]: [usize; 2], blank: char) -> Vec<String> {
    with_marks(&vec![blank.to_string().repeat(width); height], marks(rows))
}

/// The cells that were touched on a board of this size.
pub(crate) fn touched(editor: &mut Editor, [rows, cols]: [usize; 2]) -> Vec<Cell> {
    let spots = editor.touched(rows * cols).into_iter();
    spots.map(|own| cell(own, cols)).collect()
}

pub(crate) fn cell(spot: usize, cols: usize) -> Cell {
    [spot / cols, spot % cols].map(|own| own as i32)
}

pub(crate) fn mark_at(rows: &[String], [row, col]: Cell) -> Option<char> {
    rows.get(row as usize)?.chars().nth(col as usize)
}

/// Gives the `cells` a `mark` or, if the first has that already, takes it from them.
pub(crate) fn paint(rows: &mut Vec<String>, cells: &[Cell], [mark, blank]: [char; 2]) {
    let is_erased = cells
        .first()
        .is_some_and(|&own| mark_at(rows, own) == Some(mark));
    *rows = with_marks(
        rows,
        cells
            .iter()
            .map(|&own| (own, if is_erased { blank } else { mark })),
    );
}

/// Adds an outlined spot for each cell of a board whose top left corner is at `[x, y]`.
pub(crate) fn add_spots(
    picture: &mut Picture,
    [x, y]: [f64; 2],
    [rows, cols]: [usize; 2],
    content: &dyn Fn(Cell) -> String,
) {
    for (spot, (row, col)) in iproduct!(0..rows, 0..cols).enumerate() {
        let corner = [x + col as f64, y + row as f64];
        let name = format!(
            "row {}, column {}: {}",
            row + 1,
            col + 1,
            content(cell(spot, cols))
        );
        picture.add(Shape::rectangle(corner, [1.0; 2], 0.0).stroke(OUTLINE, 0.02));
        picture.add(Shape::spot(corner, [1.0; 2], spot, name));
    }
}

/// Draws rows of `#` and `.` with cells of this `side`.
pub(crate) fn add_shape(
    picture: &mut Picture,
    [x, y]: [f64; 2],
    side: f64,
    rows: &[String],
    colour: Colour,
) {
    for [row, col] in marked(rows) {
        let corner = [x + side * col as f64, y + side * row as f64];
        picture.add(Shape::rectangle(corner, [side; 2], 0.0).fill(colour));
    }
}

/// What the keys beside some pieces ask for.
pub(crate) enum PieceEdit {
    /// A further piece at the end.
    Add,
    Remove(usize),
}

/// Edits up to `most` pieces, each a name and rows of `#` and `.`. One is drawn large, and all small.
pub(crate) fn edit_pieces(
    editor: &mut Editor,
    pieces: &mut [(String, &mut Vec<String>)],
    most: usize,
) -> Option<(Picture, Option<PieceEdit>)> {
    const MOST_PIECE_SIDE: usize = 12;
    const PER_ROW: usize = 7;
    let longest = pieces.iter().flat_map(|own| extent(own.1)).max()?;
    let reach = pieces
        .iter()
        .flat_map(|own| marked(own.1))
        .flatten()
        .max()
        .unwrap_or(0);
    // There is always room to go on by one cell.
    let side = (reach + 2).clamp(5, MOST_PIECE_SIDE);
    if longest > MOST_PIECE_SIDE
        || pieces.len() > most
        || !pieces
            .iter()
            .all(|own| own.1.iter().all(|row| row.is_ascii()))
    {
        return None;
    }
    editor.instruct(
        "Tap the cells of the large piece, or drag across them. Tap a small piece to work on that.",
    );
    let first = MOST_PIECE_SIDE * MOST_PIECE_SIDE;
    let touched = editor.touched(first + pieces.len());
    let chosen = touched
        .iter()
        .chain(&editor.selection.spots)
        .find_map(|own| own.checked_sub(first));
    let mut chosen = chosen.unwrap_or(0);
    let cells = Vec::from_iter(
        touched
            .iter()
            .filter(|&&own| own < side * side)
            .map(|&own| cell(own, side)),
    );
    if !cells.is_empty() {
        let mut rows = fitted(pieces[chosen].1, [side; 2], '.');
        paint(&mut rows, &cells, ['#', '.']);
        let size = [0, 1].map(|axis| marked(&rows).map(|own| own[axis] + 1).max().unwrap_or(1));
        *pieces[chosen].1 = fitted(&rows, size, '.');
    }

    let (width, small) = (side as f64, side as f64 / 4.0);
    let (page, below) = (PER_ROW as f64 * small, width + 0.3 * small);
    let mut picture = Picture::new(
        page,
        below + 1.1 * small * pieces.len().div_ceil(PER_ROW) as f64,
    );
    let (corner, rows) = ([(page - width) / 2.0, 0.0], &*pieces[chosen].1);
    add_shape(&mut picture, corner, 1.0, rows, Colour::nth(chosen));
    let content = |cell| {
        if mark_at(rows, cell) == Some('#') {
            "filled"
        } else {
            "empty"
        }
        .into()
    };
    add_spots(&mut picture, corner, [side; 2], &content);
    for (at, (name, rows)) in pieces.iter().enumerate() {
        let [x, y] = [
            small * (at % PER_ROW) as f64,
            below + 1.1 * small * (at / PER_ROW) as f64,
        ];
        add_shape(
            &mut picture,
            [x + 0.1 * small, y + 0.08 * small],
            0.8 * small / width,
            rows,
            Colour::nth(at),
        );
        picture.add(Shape::label(
            [x + small / 2.0, y + 0.9 * small],
            0.26 * small,
            format_args!("{name:.6}"),
        ));
        picture.add(Shape::spot(
            [x, y],
            [small, 1.1 * small],
            first + at,
            format!("piece {name}"),
        ));
    }

    let (is_added, is_removed) = (editor.key("Add a piece"), editor.key("Remove this piece"));
    let change = if is_added && pieces.len() < most {
        chosen = pieces.len();
        Some(PieceEdit::Add)
    } else if is_removed && pieces.len() > 1 {
        let removed = chosen;
        chosen = chosen.min(pieces.len() - 2);
        Some(PieceEdit::Remove(removed))
    } else {
        if is_added || is_removed {
            editor.refuse(format_args!("there must be from 1 to {most} pieces"));
        }
        None
    };
    editor.selection.spots = vec![first + chosen];
    Some((picture, change))
}

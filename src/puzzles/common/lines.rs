//! Grids with lines between their cells, as text and as pictures.

use itertools::iproduct;

use crate::show::{Colour, Picture, Shape, Style, Text};

pub(crate) const FAINT: Colour = Colour::rgb(0xb4, 0xbc, 0xc8);
/// What the solver has written, beside what was given in ink.
pub(crate) const WRITTEN: Colour = Colour::rgb(0x2a, 0x6f, 0xdb);

/// A larger grid gets no picture, as its digits could not be read.
pub(crate) const MOST_DRAWN_CELLS: usize = 200 * 200;

/// A corner of a cell, as `[row, column]`.
pub(crate) type Point = [usize; 2];

/// Draws `[rows, cols]` cells of three characters each. `is_drawn` says whether a line joins two
/// neighbouring points, the upper or left one first. A point with no line is `bare`.
pub(crate) fn text(
    [rows, cols]: [usize; 2],
    is_drawn: impl Fn(Point, Point) -> bool,
    cell: impl Fn(Point) -> (String, Style),
    bare: char,
) -> Text {
    // By the lines that go up, down, left and right, as the bits from the highest.
    const JOINTS: [char; 16] = [
        ' ', '╶', '╴', '─', '╷', '┌', '┐', '┬', '╵', '└', '┘', '┴', '│', '├', '┤', '┼',
    ];
    let down = |[row, col]: Point| row < rows && is_drawn([row, col], [row + 1, col]);
    let right = |[row, col]: Point| col < cols && is_drawn([row, col], [row, col + 1]);
    let mut text = Text::default();
    for row in 0..=rows {
        for col in 0..=cols {
            let arms = [
                row > 0 && down([row - 1, col]),
                down([row, col]),
                col > 0 && right([row, col - 1]),
                right([row, col]),
            ];
            let bits = arms
                .into_iter()
                .fold(0, |bits, arm| 2 * bits + usize::from(arm));
            text.push(if bits == 0 { bare } else { JOINTS[bits] });
            text.push(if col == cols {
                "\n"
            } else if arms[3] {
                "───"
            } else {
                "   "
            });
        }
        for col in (0..=cols).filter(|_| row < rows) {
            text.push(if down([row, col]) { '│' } else { ' ' });
            match (col < cols).then(|| cell([row, col])) {
                Some((face, style)) => text.styled(face, style),
                None => text.push('\n'),
            }
        }
    }
    text
}

/// Draws the lines of a grid whose top left corner is at `[x, y]`, with a heavy one after each
/// `block` of cells and around them all.
pub(crate) fn draw_grid(
    picture: &mut Picture,
    [x, y]: [f64; 2],
    [rows, cols]: [usize; 2],
    block: usize,
) {
    let (right, bottom) = (x + cols as f64, y + rows as f64);
    for (is_heavy, (count, is_across)) in iproduct!([false, true], [(rows, true), (cols, false)]) {
        for line in
            (0..=count).filter(|&line| is_heavy == (line.is_multiple_of(block) || line == count))
        {
            let at = line as f64;
            let ends = if is_across {
                [[x, y + at], [right, y + at]]
            } else {
                [[x + at, y], [x + at, bottom]]
            };
            picture.add(match is_heavy {
                true => Shape::line(ends).stroke(Colour::INK, 0.06),
                false => Shape::line(ends).stroke(FAINT, 0.03),
            });
        }
    }
}

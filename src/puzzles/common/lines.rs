//! Grids with lines between their cells, as text.

use crate::show::{Style, Text};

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
            text.push(if arms == [false; 4] {
                bare
            } else {
                joint(arms)
            });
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

/// Where the lines that go up, down, left and right meet.
pub(crate) fn joint(arms: [bool; 4]) -> char {
    const JOINTS: [char; 16] = [
        ' ', '╶', '╴', '─', '╷', '┌', '┐', '┬', '╵', '└', '┘', '┴', '│', '├', '┤', '┼',
    ];
    JOINTS[arms
        .into_iter()
        .fold(0, |bits, arm| 2 * bits + usize::from(arm))]
}

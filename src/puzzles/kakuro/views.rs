//! A kakuro with its clues, as text.

use super::{Cell, Kakuro, Place};
use crate::puzzles::kinds::WRITTEN;
use crate::show::words::centred;
use crate::show::{Colour, Style, Text};

const BLACK: Colour = Colour::rgb(0x3b, 0x45, 0x58);

/// The digit that shows in a white cell.
fn mark(given: Option<u8>, grid: &[String], [row, col]: Place) -> char {
    given
        .map_or(grid[row].as_bytes()[col], |digit| b'0' + digit)
        .into()
}

pub(super) fn text(puzzle: &Kakuro, grid: &[String]) -> Text {
    let (mut text, plain) = (Text::default(), Style::default());
    for (row, cells) in puzzle.grid.iter().enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            let sum = |sum: Option<u32>| sum.map(|sum| sum.to_string()).unwrap_or_default();
            text.push(if col > 0 { " " } else { "" });
            match cell {
                Cell::White(given) => {
                    let style = given.map_or(plain.colour(WRITTEN), |_| plain).bold();
                    text.styled(
                        centred(&mark(given, grid, [row, col]).to_string(), 5),
                        style,
                    );
                }
                Cell::Black([None, None]) => text.styled("  #  ", plain.on(BLACK)),
                Cell::Black([down, across]) => text.styled(
                    format_args!("{:>2}\\{:2}", sum(down), sum(across)),
                    plain.on(BLACK),
                ),
            }
        }
        text.push('\n');
    }
    text
}

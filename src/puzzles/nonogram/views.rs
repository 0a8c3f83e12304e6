//! A nonogram with its clues, as text.

use itertools::Itertools;

use super::{Nonogram, Run};
use crate::puzzles::common::tiles::MOST_COLOURED;
use crate::show::{Colour, Style, Text};

/// Each cell is two characters, which is about square. The clues of the rows are beside them.
pub(super) fn text(puzzle: &Nonogram, grid: &[String]) -> Text {
    let (mut text, is_small) = (
        Text::default(),
        puzzle.rows.len() * puzzle.cols.len() <= MOST_COLOURED,
    );
    let ink = Colour::rgb(0x5b, 0x8d, 0xef);
    for (row, clue) in grid.iter().zip(&puzzle.rows) {
        for mark in row.chars() {
            match mark {
                '#' if is_small => text.styled("██", Style::default().colour(ink)),
                '#' => text.push("██"),
                '.' => text.push("· "),
                letter => {
                    let shade = puzzle
                        .colours
                        .get(&letter)
                        .and_then(|own| u32::from_str_radix(&own[1..], 16).ok());
                    let [_, red, green, blue] = shade.unwrap_or_default().to_be_bytes();
                    text.styled(
                        format_args!("{letter}{letter}"),
                        Style::default().on(Colour::rgb(red, green, blue)),
                    );
                }
            }
        }
        text.push(format_args!(
            "  {}\n",
            clue.iter()
                .copied()
                .pad_using(1, |_| Run::black(0))
                .format(" ")
        ));
    }
    text
}

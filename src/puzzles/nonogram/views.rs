//! A nonogram with its clues, as text and as a picture.

use itertools::Itertools;

use super::Nonogram;
use crate::puzzles::common::lines::draw_grid;
use crate::puzzles::common::tiles::{self, MOST_COLOURED};
use crate::show::{Colour, Picture, Shape, Style, Text};

/// A larger picture has no room for its clues.
const MOST_LABELLED: usize = 100 * 100;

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
                _ => text.push("· "),
            }
        }
        text.push(format_args!(
            "  {}\n",
            clue.iter().pad_using(1, |_| &0).format(" ")
        ));
    }
    text
}

pub(super) fn picture(puzzle: &Nonogram, grid: &[String]) -> Picture {
    let size = [puzzle.rows.len(), puzzle.cols.len()];
    if size[0] * size[1] > MOST_LABELLED {
        let colour =
            |row: usize, col: usize| (grid[row].as_bytes()[col] == b'#').then_some(Colour::INK);
        return tiles::mosaic(size, Colour::PAPER, colour, "nonogram");
    }
    let margin =
        |clues: &[Vec<u32>]| 0.8 * clues.iter().map(Vec::len).fold(1, usize::max) as f64 + 0.2;
    let [left, top] = [margin(&puzzle.rows), margin(&puzzle.cols)];
    let mut picture = Picture::new(left + size[1] as f64, top + size[0] as f64);
    for (is_row, clues) in [(true, &puzzle.rows), (false, &puzzle.cols)] {
        for (line, clue) in clues.iter().enumerate() {
            for (back, run) in clue.iter().rev().pad_using(1, |_| &0).enumerate() {
                let (along, out) = (line as f64 + 0.5, 0.8 * back as f64 + 0.55);
                let centre = if is_row {
                    [left - out, top + along]
                } else {
                    [left + along, top - out]
                };
                picture.add(Shape::label(centre, 0.5, run));
            }
        }
    }
    for (row, marks) in grid.iter().enumerate() {
        for (col, _) in marks.match_indices('#') {
            let corner = [left + col as f64, top + row as f64];
            picture
                .add(Shape::rectangle(corner, [1.0; 2], 0.0).fill(Colour::rgb(0x2f, 0x4f, 0x8f)));
        }
    }
    draw_grid(&mut picture, [left, top], size, 5);
    picture
}

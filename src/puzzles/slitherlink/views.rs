//! The loop among the clues, as text and as a picture.

use itertools::iproduct;

use super::{Loop, Point, Slitherlink};
use crate::puzzles::common::lines::{self, FAINT, MOST_DRAWN_CELLS, WRITTEN};
use crate::show::{Colour, Picture, Shape, Style, Text};

pub(super) fn text(puzzle: &Slitherlink, solution: &Loop) -> Text {
    let drawn = solution.lines();
    let cell = |[row, col]: Point| {
        (
            format!(" {} ", puzzle.grid[row][col..=col].replace('.', " ")),
            Style::default().bold(),
        )
    };
    lines::text(
        puzzle.size(),
        |from, to| drawn.contains(&[from, to]),
        cell,
        '·',
    )
}

pub(super) fn picture(puzzle: &Slitherlink, solution: &Loop) -> Option<Picture> {
    let [rows, cols] =
        Some(puzzle.size()).filter(|[rows, cols]| rows * cols <= MOST_DRAWN_CELLS)?;
    let place = |[row, col]: Point| [col as f64, row as f64];
    let mut picture = Picture::new(cols as f64, rows as f64);
    for point in iproduct!(0..=rows, 0..=cols) {
        picture.add(Shape::circle(place(point.into()), 0.06).fill(FAINT));
    }
    let outline = Shape::polygon(solution.points.iter().copied().map(place));
    picture.add(
        outline
            .fill(Colour::rgb(0xe3, 0xed, 0xfc))
            .stroke(WRITTEN, 0.11),
    );
    for (cell, clue) in puzzle.clues() {
        picture.add(Shape::label(place(cell).map(|at| at + 0.5), 0.55, clue));
    }
    Some(picture)
}

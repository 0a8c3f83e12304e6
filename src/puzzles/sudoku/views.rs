//! A grid as text, with the clues set apart.

use super::Sudoku;
use super::houses::{BOX, Houses};
use crate::puzzles::common::lines::{self, Point};
use crate::puzzles::kinds::WRITTEN;
use crate::show::{Style, Text};

/// As wide as the widest box.
const DASHES: &str = "-----------------------------------------------";

/// The rows and columns between two rules.
fn block(houses: &Houses, puzzle: &Sudoku) -> [usize; 2] {
    match houses.counts()[BOX] > 0 && puzzle.regions.is_none() {
        true => houses.box_size,
        false => [houses.side; 2],
    }
}

pub(super) fn text(puzzle: &Sudoku, digits: &[u8]) -> Text {
    let (houses, clues) = (Houses::of(puzzle), puzzle.clues());
    let (side, [high, wide]) = (houses.side, block(&houses, puzzle));
    let styles = [Style::default().colour(WRITTEN), Style::default().bold()];
    let wide_face = |clue: u8, digit: u8| {
        (
            format!(" {} ", puzzle.display.mark(digit)),
            styles[usize::from(digit == clue)],
        )
    };
    if puzzle.regions.is_some() {
        let region = |row: usize, col: usize| {
            (row < side && col < side).then(|| houses.region(row * side + col))
        };
        let is_border = |[row, col]: Point, to: Point| match to[0] == row {
            true => region(row.wrapping_sub(1), col) != region(row, col),
            false => region(row, col.wrapping_sub(1)) != region(row, col),
        };
        return lines::text(
            [side; 2],
            is_border,
            |[row, col]| wide_face(clues[row * side + col], digits[row * side + col]),
            ' ',
        );
    }
    let (stacks, dashes) = (side / wide, 2 * wide - 1);
    let mut text = Text::with_capacity((side + stacks) * stacks * (dashes + 3), clues.len());
    let add = |text: &mut Text, marks: &str| {
        (marks.bytes()).for_each(|mark| text.push_char(mark.into()));
    };
    for (row, (clues, digits)) in clues.chunks(side).zip(digits.chunks(side)).enumerate() {
        if row > 0 && row.is_multiple_of(high) {
            for stack in 1..=stacks {
                text.push(&DASHES[..dashes]);
                add(&mut text, if stack < stacks { "-+-" } else { "\n" });
            }
        }
        for (stack, (clues, digits)) in clues.chunks(wide).zip(digits.chunks(wide)).enumerate() {
            for (column, (&clue, &digit)) in clues.iter().zip(digits).enumerate() {
                match (stack, column) {
                    (0, 0) => {}
                    (_, 0) => add(&mut text, " | "),
                    _ => add(&mut text, " "),
                }
                text.styled_char(
                    puzzle.display.mark(digit),
                    styles[usize::from(digit == clue)],
                );
            }
        }
        add(&mut text, "\n");
    }
    text
}

//! A grid as text, with the clues set apart.

use super::Sudoku;
use super::houses::{BOX, Houses};
use crate::puzzles::common::drawing::letters;
use crate::puzzles::common::lines::{self, Point, WRITTEN};
use crate::show::{Colour, Style, Text};

/// As wide as the widest box, of 12 cells in brackets.
const DASHES: &str = "-----------------------------------------------";

/// The rows and columns between two rules.
fn block(houses: &Houses, puzzle: &Sudoku) -> [usize; 2] {
    match houses.counts()[BOX] > 0 && puzzle.regions.is_none() {
        true => houses.box_size,
        false => [houses.side; 2],
    }
}

/// With `points_out`, each digit that is no clue stands in brackets.
pub(super) fn text(puzzle: &Sudoku, digits: &[u8], points_out: bool) -> Text {
    let (houses, clues) = (Houses::of(puzzle), puzzle.clues());
    let (side, [high, wide]) = (houses.side, block(&houses, puzzle));
    let styles = [Style::default().colour(WRITTEN), Style::default().bold()];
    let wide_face = |clue: u8, digit: u8| match (puzzle.display.mark(digit), digit == clue) {
        (mark, false) if points_out => (format!("[{mark}]"), styles[0].on(WRITTEN)),
        (mark, is_clue) => (format!(" {mark} "), styles[usize::from(is_clue)]),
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
    let (stacks, dashes) = (side / wide, wide * if points_out { 4 } else { 2 } - 1);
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
                match points_out.then(|| wide_face(clue, digit)) {
                    Some((face, style)) => text.styled(face, style),
                    None => text.styled_char(
                        puzzle.display.mark(digit),
                        styles[usize::from(digit == clue)],
                    ),
                }
            }
        }
        add(&mut text, "\n");
    }
    text
}

/// A pale colour for each of many groups of cells.
fn tint(group: usize) -> Colour {
    let [red, green, blue] = Colour::nth(group).channels().map(|share| 165 + share / 3);
    Colour::rgb(red, green, blue)
}

/// The grid of a game, each cell a spot. Regions and cages tint it, and have maps beside it that
/// name them and give the sums.
pub(super) fn board(puzzle: &Sudoku, digits: &[u8], chosen: Option<usize>) -> Text {
    let (houses, clues, mut text) = (Houses::of(puzzle), puzzle.clues(), Text::default());
    let (side, [high, wide], plain) = (houses.side, block(&houses, puzzle), Style::default());
    let cage = |place: Point| {
        puzzle
            .cages
            .iter()
            .position(|cage| cage.cells.contains(&place))
    };
    let tinted = |group: Option<usize>| group.map_or(plain, |group| plain.on(tint(group)));
    for row in 0..side {
        if row > 0 && row.is_multiple_of(high) {
            text.push(vec!["─".repeat(3 * wide); side / wide].join("┼") + "\n");
        }
        let region = |col: usize| {
            puzzle
                .regions
                .as_ref()
                .map(|_| houses.region(row * side + col))
        };
        for (col, cell) in (row * side..).take(side).enumerate() {
            text.push(if col > 0 && col.is_multiple_of(wide) {
                "│"
            } else {
                ""
            });
            let is_diagonal = puzzle.diagonals && (row == col || row + col + 1 == side);
            let mark = match digits[cell] {
                0 if is_diagonal => {
                    if row == col {
                        '╲'
                    } else {
                        '╱'
                    }
                }
                digit => puzzle.display.mark(digit),
            };
            let style = tinted(cage([row, col]).or(region(col))).spot(cell);
            let style = if clues[cell] == 0 && digits[cell] > 0 {
                style.colour(WRITTEN)
            } else {
                style.bold()
            };
            text.styled(
                if chosen == Some(cell) {
                    format!("({mark})")
                } else {
                    format!(" {mark} ")
                },
                style,
            );
        }
        for (col, letter) in puzzle
            .regions
            .iter()
            .flat_map(|rows| rows[row].chars())
            .enumerate()
        {
            text.push(if col == 0 { "   " } else { "" });
            text.styled(format_args!("{letter} "), tinted(region(col)));
        }
        for col in (0..side).filter(|_| !puzzle.cages.is_empty()) {
            text.push(if col == 0 { "  " } else { "" });
            let own = cage([row, col]);
            let sum = own
                .map(|own| &puzzle.cages[own])
                .filter(|cage| cage.cells.iter().min() == Some(&[row, col]));
            let label = own.map_or(".".into(), |own| letters(own).to_lowercase())
                + &sum.map(|cage| cage.sum.to_string()).unwrap_or_default();
            text.styled(format_args!("{label:4} "), tinted(own));
        }
        text.push('\n');
    }
    text.push('\n');
    text
}

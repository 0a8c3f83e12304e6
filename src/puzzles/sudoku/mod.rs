//! Sudoku, from 4 × 4 to 25 × 25.

mod alphabet;
mod encoder;
mod generator;
mod parse;
mod views;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Format, Hint, Puzzle};
use crate::show::{Picture, Text};
use alphabet::Alphabet;

const SIDES: [usize; 4] = [4, 9, 16, 25];
/// The mark of each digit, after that of a blank.
const MARKS: &[u8; 26] = b".123456789ABCDEFGHIJKLMNOP";

/// Fill the grid so that each row, column and box has every digit once.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sudoku {
    /// 4 × 4, 9 × 9, 16 × 16 or 25 × 25 cells. `.` or `0` is blank, and `A` is 10.
    grid: Grid,
    /// The marks that text and pictures show the digits in. JSON always has `1` to `9` and then letters.
    #[serde(default, skip_serializing_if = "Alphabet::is_usual")]
    display: Alphabet,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, try_from = "Written")]
enum Grid {
    /// All the cells, row by row.
    Cells(String),
    /// The rows.
    Rows(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected one string of cells, or a list of rows that are strings or lists of numbers"
)]
enum Written {
    /// All the cells, row by row.
    Cells(String),
    /// The rows.
    Rows(Vec<String>),
    /// The rows, with `0` or `null` for a blank.
    Numbers(Vec<Vec<Option<u8>>>),
}

impl TryFrom<Written> for Grid {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let mark = |digit: Option<u8>| match digit.unwrap_or(0) {
            digit @ ..=25 => Ok(Alphabet::FromOne.mark(digit)),
            digit => Err(format!("{digit} is no digit of any grid")),
        };
        let row = |digits: Vec<_>| digits.into_iter().map(mark).collect::<Result<String, _>>();
        Ok(match written {
            Written::Cells(cells) => Grid::Cells(cells),
            Written::Rows(rows) => Grid::Rows(rows),
            Written::Numbers(rows) => Grid::Rows(rows.into_iter().map(row).try_collect()?),
        })
    }
}

/// A solution: the rows of the `grid`.
#[derive(Serialize, Deserialize)]
pub struct Filled {
    grid: Vec<String>,
}

/// The digit of a mark, which is zero for a blank.
fn digit_of(mark: char) -> Option<usize> {
    const DIGITS: [Option<u8>; 128] = {
        let (mut digits, mut digit) = ([None; 128], 0);
        digits[b'0' as usize] = Some(0);
        while digit < MARKS.len() {
            digits[MARKS[digit] as usize] = Some(digit as u8);
            digit += 1;
        }
        digits
    };
    DIGITS.get(mark as usize)?.map(usize::from)
}

fn rows_of(digits: &[u8]) -> Vec<String> {
    let marks = digits.iter().map(|&digit| MARKS[usize::from(digit)]);
    let (marks, side) = (
        String::from_utf8(marks.collect()).expect("marks are ASCII"),
        digits.len().isqrt(),
    );
    (0..side)
        .map(|row| marks[row * side..][..side].into())
        .collect()
}

/// For rows that hold nothing but marks.
fn digits_in(rows: &[String]) -> Vec<u8> {
    let mut digits = Vec::with_capacity(rows.iter().map(String::len).sum());
    (rows.iter()).for_each(|row| digits.extend_from_slice(row.as_bytes()));
    for mark in &mut digits {
        *mark = mark.saturating_sub(if *mark < b'A' { b'0' } else { b'A' - 10 });
    }
    digits
}

/// The row, column and box of each cell.
fn houses(side: usize) -> impl Iterator<Item = [usize; 3]> + Clone {
    let wide = side.isqrt();
    (0..side * side).map(move |cell| {
        let (row, column) = (cell / side, cell % side);
        [row, column, row / wide * wide + column / wide]
    })
}

impl Sudoku {
    fn parts(&self) -> &[String] {
        match &self.grid {
            Grid::Cells(cells) => std::slice::from_ref(cells),
            Grid::Rows(rows) => rows,
        }
    }

    fn clues(&self) -> Vec<u8> {
        digits_in(self.parts())
    }

    fn of_line(cells: String) -> Self {
        Sudoku {
            grid: Grid::Cells(cells),
            display: Alphabet::FromOne,
        }
    }

    fn with_clues(clues: &[u8]) -> Self {
        Sudoku {
            grid: Grid::Rows(rows_of(clues)),
            display: Alphabet::FromOne,
        }
    }
}

impl Puzzle for Sudoku {
    const NAME: &'static str = "sudoku";
    const EXAMPLE: &'static str = include_str!("../../../models/sudoku.json");
    const FORMATS: &'static [Format<Self>] = &[parse::FORMAT];

    type Solution = Filled;

    fn validate(&self) -> Result<()> {
        let parts = self.parts();
        let cells: usize = parts.iter().map(|part| part.chars().count()).sum();
        let side = if parts.len() == 1 {
            cells.isqrt()
        } else {
            parts.len()
        };
        for (index, part) in parts.iter().enumerate() {
            let refuse = |cause: String| match self.grid {
                Grid::Cells(_) => Err(Error::input(cause).in_field("grid")),
                Grid::Rows(_) => Err(Error::input(cause).in_field(format!("grid[{index}]"))),
            };
            if !SIDES.contains(&side) {
                break;
            } else if let Some(mark) = part
                .chars()
                .find(|&mark| digit_of(mark).is_none_or(|digit| digit > side))
            {
                return refuse(format!("{mark:?} is no digit of a {side} × {side} grid"));
            } else if parts.len() > 1 && part.len() != side {
                return refuse(format!("this row has {} cells, not {side}", part.len()));
            }
        }
        if !SIDES.contains(&side) || cells != side * side {
            let cause =
                format!("there are {cells} cells, but a grid is 4 × 4, 9 × 9, 16 × 16 or 25 × 25");
            return Err(Error::input(cause).in_field("grid"));
        }
        Ok(())
    }

    fn warnings(&self) -> Vec<String> {
        let has = |mark: char| self.parts().iter().any(|part| part.contains(mark));
        let counts_from_zero = has('0') && has('.') && has('A');
        Vec::from_iter(
            counts_from_zero
                .then(|| "both `0` and `.` are read as blank; the digits start at 1".into()),
        )
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Filled>> {
        encoder::encode(self.clues(), control)
    }

    fn check(&self, filled: &Filled) -> Result<(), String> {
        let given = self.parts().concat().into_bytes();
        let side = given.len().isqrt();
        if filled.grid.len() != side || filled.grid.iter().any(|row| row.len() != side) {
            return Err(format!("the grid is not {side} × {side}"));
        }
        let (wide, mut seen) = (side.isqrt(), [[0u32; 25]; 3]);
        let stacks: [usize; 25] =
            std::array::from_fn(|column| usize::from(column as u8 / wide as u8));
        for (row, (text, clues)) in filled.grid.iter().zip(given.chunks(side)).enumerate() {
            for (column, (mark, &clue)) in text.bytes().zip(clues).enumerate() {
                let fault =
                    |what: &str| Err(format!("row {}, column {} {what}", row + 1, column + 1));
                // From 0, and not by `MARKS`, which the encoder writes its solutions with.
                let digit = match mark {
                    b'1'..=b'9' => mark - b'1',
                    b'A'..=b'Z' => mark - b'A' + 9,
                    _ => u8::MAX,
                };
                if usize::from(digit) >= side {
                    return fault("holds no digit of this grid");
                }
                // A blank is `.` or `0`. No processor can foresee which cells have one, so this has
                // a single branch.
                if u8::from(clue > b'0') * (clue ^ mark) != 0 {
                    return fault("does not keep its clue");
                }
                let groups = [
                    ("row", row),
                    ("column", column),
                    ("box", stacks[row] * wide + stacks[column]),
                ];
                for (seen, (name, group)) in seen.iter_mut().zip(groups) {
                    if seen[group] >> digit & 1 == 1 {
                        return fault(&format!("repeats {} in its {name}", char::from(mark)));
                    }
                    seen[group] |= 1 << digit;
                }
            }
        }
        Ok(())
    }

    fn render(&self, filled: &Filled) -> Text {
        views::text(self.display, &self.clues(), &digits_in(&filled.grid), false)
    }

    fn picture(&self, filled: &Filled) -> Option<Picture> {
        Some(views::picture(
            self.display,
            &self.clues(),
            &digits_in(&filled.grid),
        ))
    }

    fn hint(&self, filled: &Filled) -> Option<Hint<Filled>> {
        let (clues, digits) = (self.clues(), digits_in(&filled.grid));
        let places = houses(clues.len().isqrt()).collect_vec();
        // The blank that sees the most digits is the easiest to reason out.
        let seen = |cell: usize| {
            let is_near =
                |other: &usize| (0..3).any(|kind| places[cell][kind] == places[*other][kind]);
            (0..clues.len())
                .filter(is_near)
                .map(|other| clues[other])
                .unique()
                .count()
        };
        let blanks = clues.iter().positions(|&clue| clue == 0).collect_vec();
        let (mut step, mut shown, mut words) = (vec![0; clues.len()], clues.clone(), String::new());
        if let Some(&cell) = blanks.iter().rev().max_by_key(|&&cell| seen(cell)) {
            (step[cell], shown[cell]) = (digits[cell], digits[cell]);
            let [row, column, _] = places[cell].map(|index| index + 1);
            words = format!(
                "Write {} in row {row}, column {column}.\n",
                self.display.mark(digits[cell])
            );
        }
        let mut text = views::text(self.display, &clues, &shown, true);
        text.push(words);
        Some(Hint::new(
            Filled {
                grid: rows_of(&step),
            },
            blanks.len() as u64,
            text,
        ))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        generator::deal(dealer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_grids_are_named() {
        let puzzle = Sudoku::of_line("1...............".into());
        let check = |rows: &str| {
            puzzle.check(&Filled {
                grid: rows.split(' ').map(String::from).collect(),
            })
        };
        assert_eq!(check("1234 3412 2143 4321"), Ok(()));
        for (rows, rule) in [
            ("1234 3412 2143", "not 4 × 4"),
            ("2134 3421 1243 4312", "keep its clue"),
            ("1234 3412 2143 4325", "no digit"),
            ("1233 3412 2143 4321", "in its row"),
            ("1234 3412 1243 4321", "in its column"),
            ("1234 2341 3412 4123", "in its box"),
        ] {
            assert!(check(rows).unwrap_err().contains(rule), "{rows}");
        }
    }

    #[test]
    fn a_digit_past_the_side_is_refused() {
        let error = Sudoku::of_line("5...............".into())
            .validate()
            .unwrap_err();
        assert_eq!(error.to_string(), "grid: '5' is no digit of a 4 × 4 grid");
    }
}

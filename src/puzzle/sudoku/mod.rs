//! Sudoku, from 4 × 4 to 25 × 25.

mod typed;
mod views;

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Dealer, Format, Hint, Puzzle};
use crate::control::Control;
use crate::encode::{Cover, Encoding};
use crate::error::{Error, Result};
use crate::model::Witness;
use crate::show::{Picture, Text};

const SIDES: [usize; 4] = [4, 9, 16, 25];
/// The mark of each digit, after that of a blank.
const MARKS: &[u8; 26] = b".123456789ABCDEFGHIJKLMNOP";

/// Fill the grid so that each row, column and box has every digit once.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sudoku {
    /// 4 × 4, 9 × 9, 16 × 16 or 25 × 25 cells. `.` or `0` is blank, and `A` is 10.
    grid: Grid,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected one string of cells, or a list of rows"
)]
enum Grid {
    /// All the cells, row by row.
    Cells(String),
    /// The rows.
    Rows(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Filled {
    grid: Vec<String>,
}

/// What must be done once: to fill a cell, or to put a digit into a row, column or box.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Duty(u32);

impl Duty {
    const KINDS: [&str; 3] = ["row", "column", "box"];

    fn cell(row: usize, column: usize) -> Self {
        Self::digit(3, row, column)
    }

    fn digit(kind: usize, house: usize, digit: usize) -> Self {
        Duty(u32::from_le_bytes([
            kind as u8,
            house as u8,
            digit as u8,
            0,
        ]))
    }

    fn unmet(self) -> String {
        let [kind, place, other, _] = self.0.to_le_bytes().map(usize::from);
        match Self::KINDS.get(kind) {
            Some(kind) => format!(
                "the clues leave no place for {} in {kind} {}",
                char::from(MARKS[other]),
                place + 1
            ),
            None => format!(
                "the clues leave no digit for row {}, column {}",
                place + 1,
                other + 1
            ),
        }
    }
}

/// The digit of a mark, which is zero for a blank.
fn digit_of(mark: char) -> Option<usize> {
    match mark {
        '.' => Some(0),
        '0'..='9' | 'A'..='P' => mark.to_digit(26).map(|digit| digit as usize),
        _ => None,
    }
}

fn rows_of(digits: &[usize]) -> Vec<String> {
    let row = |digits: &[usize]| {
        digits
            .iter()
            .map(|&digit| char::from(MARKS[digit]))
            .collect()
    };
    digits.chunks(digits.len().isqrt()).map(row).collect()
}

fn digits_in(rows: &[String]) -> Vec<usize> {
    rows.iter()
        .flat_map(|row| row.chars())
        .filter_map(digit_of)
        .collect()
}

/// The row, column and box of each cell.
fn houses(side: usize) -> impl Iterator<Item = [usize; 3]> + Clone {
    let wide = side.isqrt();
    iproduct!(0..wide, 0..wide, 0..wide, 0..wide).map(move |(band, row, stack, column)| {
        [
            band * wide + row,
            stack * wide + column,
            band * wide + stack,
        ]
    })
}

impl Sudoku {
    fn parts(&self) -> &[String] {
        match &self.grid {
            Grid::Cells(cells) => std::slice::from_ref(cells),
            Grid::Rows(rows) => rows,
        }
    }

    fn clues(&self) -> Vec<usize> {
        digits_in(self.parts())
    }

    fn with_clues(clues: &[usize]) -> Self {
        Sudoku {
            grid: Grid::Rows(rows_of(clues)),
        }
    }

    fn reason(&self, witness: Witness<Duty>) -> String {
        let clues = self.clues();
        let given = houses(clues.len().isqrt())
            .zip(clues)
            .filter(|&(_, digit)| digit > 0);
        let uses =
            given.flat_map(|(houses, digit)| (0..3).map(move |kind| (kind, houses[kind], digit)));
        match (uses.duplicates().next(), witness) {
            (Some((kind, house, digit)), _) => {
                format!(
                    "{} {} has the clue {} twice",
                    Duty::KINDS[kind],
                    house + 1,
                    char::from(MARKS[digit])
                )
            }
            (None, Witness::Uncoverable(duty)) => duty.unmet(),
            _ => "every way to fill the blanks repeats a digit in a row, column or box".into(),
        }
    }
}

impl Puzzle for Sudoku {
    const NAME: &'static str = "sudoku";
    const EXAMPLE: &'static str = include_str!("../../../models/sudoku.json");
    const FORMATS: &'static [Format<Self>] = &[typed::FORMAT];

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
        let clues = self.clues();
        let side = clues.len().isqrt();
        // The digits that the clues give to each row, column and box, as bits.
        let mut given = [[0u32; 25]; 3];
        for (houses, &digit) in houses(side).zip(&clues) {
            (0..3).for_each(|kind| given[kind][houses[kind]] |= 1 << digit);
        }
        let mut cover = Cover::new(control);
        cover.exactly_once(
            iproduct!(0..side, 0..side).map(|(row, column)| Duty::cell(row, column)),
        )?;
        cover.exactly_once(
            iproduct!(0..3, 0..side, 1..side + 1)
                .map(|(kind, house, digit)| Duty::digit(kind, house, digit)),
        )?;
        for (houses, &clue) in houses(side).zip(&clues) {
            let taken = (0..3).fold(0, |taken, kind| taken | given[kind][houses[kind]]);
            let allowed = if clue > 0 { 1 << clue } else { !taken };
            for digit in (1..=side).filter(|digit| allowed >> digit & 1 == 1) {
                let within = |kind: usize| Duty::digit(kind, houses[kind], digit);
                cover.option(
                    digit,
                    [
                        Duty::cell(houses[0], houses[1]),
                        within(0),
                        within(1),
                        within(2),
                    ],
                )?;
            }
        }
        state_symmetries(&mut cover, &clues)?;
        cover.explain(|witness| Some(self.reason(witness)));
        cover.decode(|digits| Filled {
            grid: rows_of(&digits),
        })
    }

    fn check(&self, filled: &Filled) -> Result<(), String> {
        let given = self.parts().concat().into_bytes();
        let side = given.len().isqrt();
        if filled.grid.len() != side || filled.grid.iter().any(|row| row.len() != side) {
            return Err(format!("the grid is not {side} × {side}"));
        }
        let (wide, mut seen) = (side.isqrt(), [[0u32; 25]; 3]);
        for (row, (text, clues)) in filled.grid.iter().zip(given.chunks(side)).enumerate() {
            for (column, (mark, &clue)) in text.bytes().zip(clues).enumerate() {
                let fault =
                    |what: &str| Err(format!("row {}, column {} {what}", row + 1, column + 1));
                let Some(digit) = MARKS[1..=side].iter().position(|&digit| digit == mark) else {
                    return fault("holds no digit of this grid");
                };
                if !matches!(clue, b'.' | b'0') && clue != mark {
                    return fault("does not keep its clue");
                }
                let groups = [
                    ("row", row),
                    ("column", column),
                    ("box", row / wide * wide + column / wide),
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
        views::text(&self.clues(), &digits_in(&filled.grid), false)
    }

    fn picture(&self, filled: &Filled) -> Option<Picture> {
        Some(views::picture(&self.clues(), &digits_in(&filled.grid)))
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
                char::from(MARKS[digits[cell]])
            );
        }
        let mut text = views::text(&clues, &shown, true);
        text.push(words);
        Some(Hint::new(
            Filled {
                grid: rows_of(&step),
            },
            blanks.len() as u64,
            text,
        ))
    }

    /// Fills a grid at random, and then blanks each cell that leaves the solution unique.
    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let side = dealer.size("size", 9, 4..=25)?;
        if !SIDES.contains(&side) {
            return Err(Error::input(format!(
                "size is {side}, but must be 4, 9, 16 or 25"
            )));
        }
        let mut clues = loop {
            // The boxes on the diagonal share no row or column, so any digits will do for them.
            let mut boxes = vec![(1..=side).collect_vec(); side];
            boxes.iter_mut().for_each(|digits| dealer.shuffle(digits));
            let is_diagonal = |house: usize| house.is_multiple_of(side.isqrt() + 1);
            let seed = |[_, _, house]: [usize; 3]| {
                boxes[house]
                    .pop()
                    .filter(|_| is_diagonal(house))
                    .unwrap_or(0)
            };
            let seeded = Self::with_clues(&houses(side).map(seed).collect_vec());
            if let Some(filled) = dealer.solutions(&seeded, 1)?.pop() {
                break digits_in(&filled.grid);
            }
        };
        // On a large grid, proving a solution unique gets out of hand as the clues thin out.
        let fewest = match side {
            25 => 330,
            16 => 110,
            _ => 0,
        };
        let (mut cells, mut given) = ((0..clues.len()).collect_vec(), clues.len());
        dealer.shuffle(&mut cells);
        for cell in cells {
            let digit = std::mem::take(&mut clues[cell]);
            if given > fewest && dealer.solutions(&Self::with_clues(&clues), 2)?.len() == 1 {
                given -= 1;
            } else {
                clues[cell] = digit;
            }
        }
        Ok(Self::with_clues(&clues))
    }
}

/// States each rotation and reflection that leaves the clues as they are.
fn state_symmetries(cover: &mut Cover<'_, Duty, usize>, clues: &[usize]) -> Result<()> {
    let side = clues.len().isqrt();
    cover.no_symmetry();
    for (swaps, down, across) in iproduct!([false, true], [false, true], [false, true]).skip(1) {
        let moved = |[row, column]: [usize; 2], side: usize| {
            let flip = |index: usize, flips: bool| if flips { side - 1 - index } else { index };
            let (row, column) = (flip(row, down), flip(column, across));
            if swaps { [column, row] } else { [row, column] }
        };
        let clue = |[row, column]: [usize; 2]| clues[row * side + column];
        if iproduct!(0..side, 0..side)
            .all(|cell| clue(cell.into()) == clue(moved(cell.into(), side)))
        {
            cover.symmetry(|duty| {
                let [kind, house, other, _] = duty.0.to_le_bytes().map(usize::from);
                let (line, wide) = (kind ^ usize::from(swaps), side.isqrt());
                match kind {
                    0 | 1 => Duty::digit(line, moved([house; 2], side)[line], other),
                    2 => {
                        let [band, stack] = moved([house / wide, house % wide], wide);
                        Duty::digit(kind, band * wide + stack, other)
                    }
                    _ => {
                        let [row, column] = moved([house, other], side);
                        Duty::cell(row, column)
                    }
                }
            })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_grids_are_named() {
        let puzzle = Sudoku {
            grid: Grid::Cells("1...............".into()),
        };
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
        let error = Sudoku {
            grid: Grid::Cells("5...............".into()),
        }
        .validate()
        .unwrap_err();
        assert_eq!(error.to_string(), "grid: '5' is no digit of a 4 × 4 grid");
    }
}

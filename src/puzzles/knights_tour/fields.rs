//! The fields of a knight's tour, and the names of its squares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::{board_cells, limit_entries};
use crate::puzzles::common::all_ok;
use crate::show::words::escaped;

/// `[row, col]`, with row 0 on top.
pub(super) type Place = [u32; 2];

/// Visit every square of a board once, by a knight's leaps or by others.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct KnightsTour {
    /// The height of the board.
    #[schemars(range(min = 1))]
    pub(super) rows: u64,
    /// The width of the board.
    #[schemars(range(min = 1))]
    pub(super) cols: u64,
    /// The first square. By default any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) start: Option<Square>,
    /// The last square. By default any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) end: Option<Square>,
    /// How squares are named.
    #[serde(default)]
    pub(super) notation: Notation,
    /// Whether the last square must be a leap from the first.
    #[serde(default)]
    pub(super) closed: bool,
    /// Squares that are not visited. They may be leapt over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) holes: Vec<Square>,
    /// The leaps, each as its lengths along the two axes, in any direction and either order.
    #[serde(default = "knight")]
    pub(super) leaps: Vec<[u32; 2]>,
}

pub(super) fn knight() -> Vec<[u32; 2]> {
    vec![[1, 2]]
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected [row, col], or a name such as b1")]
pub(super) enum Square {
    /// `[row, col]`, each from 0, with row 0 on top.
    At(Place),
    /// Letters for the column, in either case, then a number for the row.
    Named(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Notation {
    /// `a1` is at the bottom left.
    #[default]
    Chess,
    /// `A0` is at the top left.
    ZeroBased,
}

impl KnightsTour {
    pub(super) fn cells(&self) -> usize {
        (self.rows * self.cols) as usize
    }

    /// The number of a square, row by row.
    pub(super) fn cell(&self, [row, col]: Place) -> usize {
        row as usize * self.cols as usize + col as usize
    }

    pub(super) fn place(&self, cell: usize) -> Place {
        let (cell, cols) = (cell as u32, self.cols as u32);
        [cell / cols, cell % cols]
    }

    pub(super) fn has(&self, [row, col]: Place) -> bool {
        u64::from(row) < self.rows && u64::from(col) < self.cols
    }

    /// As in a spreadsheet, `z` is followed by `aa`.
    pub(super) fn column_name(&self, col: u32) -> String {
        let first = match self.notation {
            Notation::Chess => b'a',
            Notation::ZeroBased => b'A',
        };
        let digits = std::iter::successors(Some(col), |rest| (rest / 26).checked_sub(1));
        let letters = Vec::from_iter(digits.map(|rest| char::from(first + (rest % 26) as u8)));
        letters.into_iter().rev().collect()
    }

    pub(super) fn row_name(&self, row: u32) -> u64 {
        match self.notation {
            Notation::Chess => self.rows - u64::from(row),
            Notation::ZeroBased => row.into(),
        }
    }

    pub(super) fn name(&self, [row, col]: Place) -> String {
        format!("{}{}", self.column_name(col), self.row_name(row))
    }

    fn named(&self, name: &str) -> Option<Place> {
        let name = name.trim().to_ascii_lowercase();
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
        let shift =
            |col: u32, letter: u8| col.checked_mul(26)?.checked_add((letter - b'a' + 1).into());
        let col = letters.bytes().try_fold(0, shift)?.checked_sub(1)?;
        let number: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
        match self.notation {
            Notation::Chess => Some([(self.rows as u32).checked_sub(number)?, col]),
            Notation::ZeroBased => Some([number, col]),
        }
    }

    /// Where a square is, if it is on the board.
    pub(super) fn locate(&self, square: &Square) -> Option<Place> {
        let place = match square {
            Square::At(place) => Some(*place),
            Square::Named(name) => self.named(name),
        };
        place.filter(|&place| self.has(place))
    }

    /// The start and the end.
    pub(super) fn ends(&self) -> [Option<Place>; 2] {
        [&self.start, &self.end].map(|square| self.locate(square.as_ref()?))
    }

    /// For each cell, whether it is a hole.
    pub(super) fn hole_map(&self) -> Vec<bool> {
        let mut is_hole = vec![false; self.cells()];
        for place in self.holes.iter().filter_map(|hole| self.locate(hole)) {
            is_hole[self.cell(place)] = true;
        }
        is_hole
    }

    fn off_the_board(&self, square: &Square) -> Error {
        let (bottom, right) = (self.rows as u32 - 1, self.cols as u32 - 1);
        let (shown, first, last) = match square {
            Square::At(place) => {
                let last = format!("[{bottom}, {right}]");
                (format!("{place:?}"), "[0, 0]".into(), last)
            }
            Square::Named(name) => {
                let [from, to] = match self.notation {
                    Notation::Chess => [bottom, 0],
                    Notation::ZeroBased => [0, bottom],
                };
                let shown = format!("`{}`", escaped(name));
                (shown, self.name([from, 0]), self.name([to, right]))
            }
        };
        Error::input(format!(
            "there is no square {shown}: the board runs from {first} to {last}"
        ))
    }

    pub(super) fn validate_fields(&self) -> Result<()> {
        let cells = board_cells(self.rows, self.cols)?;
        let directions = |&[a, b]: &[u32; 2]| if a == b || a == 0 || b == 0 { 4 } else { 8 };
        let moves: u64 = self.leaps.iter().map(directions).sum();
        limit_entries(cells as u64 * moves).map_err(|error| error.in_field("leaps"))?;
        let outside = self
            .holes
            .iter()
            .enumerate()
            .filter(|own| self.locate(own.1).is_none());
        let holes = Error::all(
            outside.map(|(at, hole)| self.off_the_board(hole).in_field(format!("holes[{at}]"))),
        );
        let is_hole = self.hole_map();
        let [start, end] = [("start", &self.start), ("end", &self.end)].map(|(field, square)| {
            let Some(square) = square else { return Ok(()) };
            let error = match self.locate(square) {
                None => self.off_the_board(square),
                Some(place) if is_hole[self.cell(place)] => {
                    Error::input(format!("{} is a hole", self.name(place)))
                }
                Some(_) => return Ok(()),
            };
            Err(error.in_field(field))
        });
        all_ok!(holes, start, end)?;
        if !is_hole.contains(&false) {
            return Err(Error::input("every square is a hole").in_field("holes"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_name_leads_back_to_its_square_in_either_case() {
        for (notation, corner) in [("chess", "aaa3"), ("zero-based", "AAA0")] {
            let fields = json!({"rows": 3, "cols": 703, "notation": notation});
            let board: KnightsTour = serde_json::from_value(fields).unwrap();
            assert_eq!(board.name([0, 702]), corner);
            for place in (0..board.cells()).map(|cell| board.place(cell)) {
                assert_eq!(board.named(&board.name(place).to_uppercase()), Some(place));
            }
        }
    }

    #[test]
    fn squares_that_are_not_on_the_board_are_refused() {
        let starts = [
            "i1",
            "a9",
            "a0",
            "1",
            "a",
            "",
            "é1",
            "a+1",
            "zzzzzzzzzz1",
            "h8",
        ];
        for start in starts
            .map(|name| json!(name))
            .into_iter()
            .chain([json!([8, 0])])
        {
            let fields = json!({"rows": 8, "cols": 8, "start": start, "holes": [[0, 7]]});
            let board: KnightsTour = serde_json::from_value(fields).unwrap();
            let said = board.validate_fields().unwrap_err().to_string();
            assert!(said.starts_with("start: "), "{said}");
        }
    }
}

//! The fields of a sudoku.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::alphabet::Alphabet;
use super::{SIDES, digit_of, digits_in, rows_of};
use crate::error::{Error, Result};
use crate::puzzles::common::all_ok;
use crate::puzzles::common::row_checks::alone_if_most;
use crate::show::words::counted;

/// Fill the grid so that each row, column and box has every digit once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sudoku {
    /// A square of from 4 × 4 to 25 × 25 cells. `.` or `0` is blank, and `A` is 10.
    grid: Grid,
    /// The `[rows, cols]` of a box. By default as square as the side allows, and no higher than wide.
    #[serde(default, rename = "box", skip_serializing_if = "Option::is_none")]
    pub(super) box_size: Option<[usize; 2]>,
    /// Rows of letters. The cells of each letter take the place of a box.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) regions: Option<Vec<String>>,
    /// Whether each of the two long diagonals has every digit once too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) diagonals: bool,
    /// Groups of cells whose digits differ and have a given sum. No two share a cell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) cages: Vec<Cage>,
    /// The marks that text and pictures show the digits in. JSON always has `1` to `9` and then letters.
    #[serde(default, skip_serializing_if = "Alphabet::is_usual")]
    pub(super) display: Alphabet,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Cage {
    /// Each as `[row, col]`.
    pub cells: Vec<[usize; 2]>,
    /// What their digits add up to.
    pub sum: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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

impl Sudoku {
    /// A plain one, from the marks of all its cells.
    pub(super) fn of_line(cells: String) -> Self {
        Sudoku {
            grid: Grid::Cells(cells),
            box_size: None,
            regions: None,
            diagonals: false,
            cages: Vec::new(),
            display: Alphabet::FromOne,
        }
    }

    /// The same rules with other clues.
    pub(super) fn with_clues(&self, clues: &[u8]) -> Self {
        Sudoku {
            grid: Grid::Rows(rows_of(clues)),
            ..self.clone()
        }
    }

    pub(super) fn parts(&self) -> &[String] {
        match &self.grid {
            Grid::Cells(cells) => std::slice::from_ref(cells),
            Grid::Rows(rows) => rows,
        }
    }

    pub(super) fn clues(&self) -> Vec<u8> {
        digits_in(self.parts())
    }

    pub(super) fn side(&self) -> usize {
        self.parts().iter().map(String::len).sum::<usize>().isqrt()
    }

    /// The rows and columns of a box.
    pub(super) fn box_size(&self, side: usize) -> [usize; 2] {
        let squarest = || {
            (1..=side.isqrt())
                .rfind(|&rows| side.is_multiple_of(rows))
                .unwrap_or(1)
        };
        self.box_size
            .unwrap_or_else(|| [squarest(), side / squarest()])
    }

    /// How many cells are written, and the side that they or the rows suggest.
    fn written_size(&self) -> (usize, usize) {
        let parts = self.parts();
        let cells: usize = parts.iter().map(|part| part.chars().count()).sum();
        (
            cells,
            if parts.len() == 1 {
                cells.isqrt()
            } else {
                parts.len()
            },
        )
    }

    pub(super) fn validate_grid(&self) -> Result<usize> {
        let (parts, (cells, side)) = (self.parts(), self.written_size());
        let part = |(index, part): (usize, &String)| {
            let refusal = |cause: String| match self.grid {
                Grid::Cells(_) => Error::input(cause).in_field("grid"),
                Grid::Rows(_) => Error::input(cause).in_field(format!("grid[{index}]")),
            };
            let strays = part
                .chars()
                .zip(1..)
                .filter(|own| digit_of(own.0).is_none_or(|digit| digit > side));
            Error::all(strays.map(|(mark, at)| {
                refusal(format!("{mark:?} is no digit of a {side} × {side} grid")).at_character(at)
            }))?;
            match parts.len() > 1 && part.len() != side {
                true => Err(refusal(format!(
                    "this row has {} cells, not {side}",
                    part.len()
                ))),
                false => Ok(()),
            }
        };
        if SIDES.contains(&side) {
            let misfits = parts
                .iter()
                .filter(|own| ![side, side * side].contains(&own.chars().count()));
            Error::gather(parts.iter().enumerate().map(part))
                .map_err(|error| alone_if_most(error, misfits.count(), parts.len()))?;
        }
        if !SIDES.contains(&side) || cells != side * side {
            let cause =
                format!("there are {cells} cells, but a grid is a square with a side of 4 to 25");
            return Err(Error::input(cause).in_field("grid"));
        }
        Ok(side)
    }

    pub(super) fn validate_fields(&self) -> Result<()> {
        let (grid, (cells, side)) = (self.validate_grid(), self.written_size());
        if !SIDES.contains(&side) || cells != side * side {
            return grid.map(drop);
        }
        let houses = match (self.box_size, &self.regions) {
            (Some([rows, cols]), _) if rows.checked_mul(cols) != Some(side) => {
                let cause = format!("a box of {rows} × {cols} does not have {side} cells");
                Err(Error::input(cause).in_field("box"))
            }
            (_, Some(regions)) => validate_regions(regions, side),
            _ => Ok(()),
        };
        all_ok!(grid, houses, validate_cages(&self.cages, side))
    }
}

fn validate_cages(cages: &[Cage], side: usize) -> Result<()> {
    let mut owners = vec![None; if cages.is_empty() { 0 } else { side * side }];
    let mut fault = |index: usize, [row, col]: [usize; 2]| {
        let (cell, last) = ([row, col], side - 1);
        if row > last || col > last {
            return Some(format!(
                "the cell {cell:?} is off the grid, whose rows and columns are 0 to {last}"
            ));
        }
        let other = owners[row * side + col].replace(index)?;
        Some(format!("the cell {cell:?} is in cage {other} already"))
    };
    let cage = |(index, cage): (usize, &Cage)| {
        let field = || format!("cages[{index}].cells");
        if cage.cells.is_empty() {
            return Err(Error::input("a cage needs a cell").in_field(field()));
        }
        Error::all(cage.cells.iter().enumerate().filter_map(|(at, &cell)| {
            Some(Error::input(fault(index, cell)?).in_field(format!("{}[{at}]", field())))
        }))
    };
    Error::gather(cages.iter().enumerate().map(cage)).map(drop)
}

fn validate_regions(regions: &[String], side: usize) -> Result<()> {
    if regions.len() != side {
        let cause = format!(
            "this has {}, but the grid has {side}",
            counted(regions.len(), "row")
        );
        return Err(Error::input(cause).in_field("regions"));
    }
    let lengths = regions.iter().map(|row| row.chars().count()).enumerate();
    Error::all(lengths.filter(|own| own.1 != side).map(|(row, length)| {
        let cause = format!("this row has {}, not {side}", counted(length, "cell"));
        Error::input(cause).in_field(format!("regions[{row}]"))
    }))?;
    let letters = regions.concat();
    let mut sizes = letters
        .chars()
        .unique()
        .map(|letter| (letter, letters.matches(letter).count()));
    sizes
        .find(|&(_, size)| size != side)
        .map_or(Ok(()), |(letter, size)| {
            let cause = format!(
                "the region {letter:?} has {}, not {side}",
                counted(size, "cell")
            );
            Err(Error::input(cause).in_field("regions"))
        })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn bad_fields_are_refused_by_name() {
        let cage = |cells| json!({"cells": cells, "sum": 3});
        for (field, value, said) in [
            (
                "grid",
                json!("5..............."),
                "grid, character 1: '5' is no digit of a 4 × 4 grid",
            ),
            ("grid", json!(vec![[0; 3]; 3]), "grid: there are 9 cells"),
            (
                "box",
                json!([2, 3]),
                "box: a box of 2 × 3 does not have 4 cells",
            ),
            (
                "regions",
                json!(["aaab", "aabb", "cccd", "cddd"]),
                "regions: the region 'a' has 5 cells",
            ),
            (
                "regions",
                json!(["aaab", "abbb", "cccc"]),
                "regions: this has 3 rows",
            ),
            (
                "cages",
                json!([cage([[0, 1], [1, 1]]), cage([[0, 0], [1, 1]])]),
                "cages[1].cells[1]: the cell [1, 1] is in cage 0",
            ),
            (
                "cages",
                json!([cage([[0, 3], [0, 4]])]),
                "cages[0].cells[1]: the cell [0, 4] is off",
            ),
        ] {
            let mut fields = json!({"grid": ".".repeat(16)});
            fields[field] = value;
            let error = serde_json::from_value::<Sudoku>(fields)
                .unwrap()
                .validate_fields()
                .unwrap_err();
            assert!(error.to_string().starts_with(said), "{error}");
        }
    }
}

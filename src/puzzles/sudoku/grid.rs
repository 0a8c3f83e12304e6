//! Sudoku on the grid layer.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde_json::json;

use super::fields::Cage;
use super::{Filled, SIDES, Sudoku, digit_of, rows_of};
use crate::error::{Error, Result};
use crate::puzzle::Dealer;
use crate::puzzles::{Answer, Board, Kind, OnGrid};

/// A grid with no clues, whose rules are those that the settings ask for. A cage stands for the wish to have some.
pub(super) fn blank(dealer: &mut Dealer<'_, Sudoku>) -> Result<Sudoku> {
    let like = dealer.template();
    let regions: Option<Vec<String>> = dealer.setting("regions")?;
    let usual = regions
        .as_ref()
        .map(Vec::len)
        .filter(|side| SIDES.contains(side));
    let side = dealer.size("size", usual.or(like.map(Sudoku::side)).unwrap_or(9), SIDES)?;
    let mut puzzle = like.map_or_else(
        || Sudoku::of_line(".".repeat(side * side)),
        |like| like.with_clues(&vec![0; side * side]),
    );
    puzzle.diagonals = dealer.setting("diagonals")?.unwrap_or(puzzle.diagonals);
    puzzle.regions = regions.or(puzzle.regions);
    let had_cages = !std::mem::take(&mut puzzle.cages).is_empty();
    puzzle.validate_fields()?;
    if puzzle.regions.is_some() || puzzle.diagonals {
        dealer
            .solutions(&puzzle, 1)?
            .pop()
            .ok_or_else(|| Error::input("no grid keeps these rules, whatever its clues"))?;
    }
    puzzle
        .cages
        .extend(dealer.setting("cages")?.unwrap_or(had_cages).then(|| Cage {
            cells: vec![[0, 0]],
            sum: 1,
        }));
    Ok(puzzle)
}

impl OnGrid for Sudoku {
    const EDITED: Option<&'static [&'static str]> =
        Some(&["grid", "regions", "diagonals", "cages", "sums"]);
    const SIDES: RangeInclusive<usize> = SIDES;

    fn to_board(&self) -> Result<Board> {
        let (side, clues) = (self.validate_grid()?, self.clues());
        // A board has one sum for a cell, so cages that overlap would mix theirs up.
        if !self.cages.iter().flat_map(|own| &own.cells).all_unique() {
            self.validate_fields()?;
        }
        let mut sums = vec![vec![None; side]; side];
        for cage in &self.cages {
            cage.cells
                .iter()
                .min()
                .filter(|own| own[0] < side && own[1] < side)
                .inspect(|&&[row, col]| sums[row][col] = Some(cage.sum));
        }
        let regions = self
            .regions
            .iter()
            .flatten()
            .map(|row| {
                row.chars()
                    .map(|own| u32::from(own).to_string())
                    .collect_vec()
            })
            .collect_vec();
        let fields = json!({
            "grid": clues.chunks(side).map(|row| row.iter().map(|&own| Some(own).filter(|&own| own > 0)).collect_vec()).collect_vec(),
            "regions": regions,
            "box_rows": self.box_size(side)[0],
            "diagonals": self.diagonals,
            "cages": self.cages.iter().map(|cage| cage.cells.iter().sorted().collect_vec()).collect_vec(),
            "sums": sums,
        });
        let kind = Kind::built_in("variant-sudoku")
            .ok_or_else(|| Error::internal("the kind of sudoku is missing"))?;
        Ok(kind.board(&fields)?.with_faces(
            (0..=side as u8)
                .map(|own| self.display.mark(own).into())
                .collect(),
        ))
    }

    fn from_board(&self, board: &Board) -> Result<Self> {
        let side = board.cells("grid").len();
        let clues = board
            .cells("grid")
            .concat()
            .iter()
            .map(|own| {
                own.parse()
                    .ok()
                    .filter(|&own| usize::from(own) <= side)
                    .unwrap_or(0)
            })
            .collect_vec();
        let (mut puzzle, sums, regions) = (
            self.with_clues(&clues),
            board.cells("sums"),
            board.cells("regions"),
        );
        puzzle.box_size = self.box_size.filter(|_| side == self.side());
        puzzle.diagonals = board.fields().contains_key("diagonals");
        if regions != self.to_board()?.cells("regions") {
            let names = regions.iter().flatten().unique().collect_vec();
            let letter = |name| {
                ('a'..='z')
                    .chain('A'..='Z')
                    .chain('\u{100}'..)
                    .zip(&names)
                    .find(|own| *own.1 == name)
                    .map(|own| own.0)
            };
            puzzle.regions = (!regions.is_empty()).then(|| {
                regions
                    .iter()
                    .map(|row| row.iter().filter_map(letter).collect())
                    .collect()
            });
        }
        let cages: Vec<Vec<[usize; 2]>> = board
            .fields()
            .remove("cages")
            .and_then(|own| serde_json::from_value(own).ok())
            .unwrap_or_default();
        let cage = |mut cells: Vec<[usize; 2]>| {
            cells.sort_unstable();
            Cage {
                sum: cells
                    .iter()
                    .filter_map(|&[row, col]| sums[row][col].parse::<u32>().ok())
                    .sum(),
                cells,
            }
        };
        puzzle.cages = cages
            .into_iter()
            .map(cage)
            .sorted_by_key(|cage| cage.cells[0])
            .collect();
        Ok(puzzle)
    }

    fn to_answer(&self, filled: &Filled) -> Answer {
        // A stray mark becomes a number that no cell can hold.
        let digit =
            |mark: char| digit_of(mark).map_or(Some(-1), |own| (own > 0).then_some(own as i64));
        Answer {
            grid: Some(
                filled
                    .grid
                    .iter()
                    .map(|row| row.chars().map(digit).collect())
                    .collect(),
            ),
            lines: None,
        }
    }

    fn from_answer(&self, answer: Answer) -> Filled {
        Filled {
            grid: rows_of(&digits(&answer)),
        }
    }

    fn with_entries(&self, answer: &Answer) -> Self {
        self.with_clues(&digits(answer))
    }
}

fn digits(answer: &Answer) -> Vec<u8> {
    answer
        .grid
        .iter()
        .flatten()
        .flatten()
        .map(|own| own.unwrap_or(0) as u8)
        .collect()
}

//! Kakuro on the grid layer.

use std::sync::OnceLock;

use itertools::Itertools;
use serde_json::json;

use super::{Cell, Digits, Kakuro};
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Format, Source};
use crate::puzzles::kinds::rows;
use crate::puzzles::{Answer, Board, Kind, OnGrid};

pub(super) const FORMAT: Format<Kakuro> = Format::new("kakuro", &["kakuro"], |_| false, read)
    .written_by(|puzzle, _| {
        let cells = puzzle
            .grid
            .iter()
            .map(|row| row.iter().map(Cell::to_string).collect_vec())
            .collect_vec();
        Ok(rows::laid_out(&[cells.len(), cells[0].len()], &cells))
    });

fn kind() -> Kind {
    static KIND: OnceLock<Kind> = OnceLock::new();
    Kind::embedded(&KIND, "kakuro", include_str!("kind.toml"))
}

fn read(source: &mut Source<'_>) -> Result<Kakuro> {
    let mut lines = rows::lines(source)?;
    rows::take_size(source, &mut lines, 0, &[1])?;
    rows::check_widths(source, &lines)?;
    let cell = |line: &str, text: &str| {
        let text = match text {
            "" | "_" | "__" | "-" => ".",
            "x" | "X" => "#",
            _ => text,
        };
        serde_json::from_value(json!(text)).map_err(|cause| source.error(line, cause.to_string()))
    };
    Ok(Kakuro {
        grid: Error::gather(
            lines
                .iter()
                .map(|row| Error::gather(row.cells.iter().map(|own| cell(row.text, own)))),
        )?,
    })
}

pub(super) fn blank(dealer: &mut Dealer<'_, Kakuro>) -> Result<Kakuro> {
    let [rows, cols] = dealer
        .template()
        .map_or([9; 2], |like| [like.grid.len(), like.grid[0].len()]);
    let (rows, cols) = (
        dealer.size("rows", rows, 3..=30)?,
        dealer.size("cols", cols, 3..=30)?,
    );
    Ok(Kakuro {
        grid: vec![vec![Cell::White(None); cols]; rows],
    })
}

impl OnGrid for Kakuro {
    fn to_board(&self) -> Result<Board> {
        let each = |of: &dyn Fn(Cell) -> serde_json::Value| {
            self.grid
                .iter()
                .map(|row| row.iter().map(|&own| of(own)).collect_vec())
                .collect_vec()
        };
        let sums = |way: usize| {
            each(&|cell| {
                if let Cell::Black(sums) = cell {
                    json!(sums[way])
                } else {
                    json!(null)
                }
            })
        };
        let grid = each(&|cell| {
            if let Cell::White(given) = cell {
                json!(given)
            } else {
                json!("#")
            }
        });
        kind().board(&json!({"grid": grid, "down": sums(0), "across": sums(1)}))
    }

    fn from_board(&self, board: &Board) -> Result<Self> {
        let [grid, down, across] = ["grid", "down", "across"].map(|field| board.cells(field));
        let cell = |row: usize, col: usize| {
            let sums = [&down, &across].map(|sums| sums[row][col].parse().ok());
            // A sum that is entered in a white cell makes it black.
            let has_new_sum =
                sums != [None; 2] && !matches!(self.cell([row, col]), Some(Cell::Black(_)));
            match &grid[row][col][..] {
                digit if digit != "#" && !has_new_sum => Cell::White(digit.parse().ok()),
                _ => Cell::Black(sums),
            }
        };
        Ok(Kakuro {
            grid: (0..grid.len())
                .map(|row| (0..grid[row].len()).map(|col| cell(row, col)).collect())
                .collect(),
        })
    }

    fn to_answer(&self, digits: &Digits) -> Answer {
        let digit = |mark: char| {
            (mark != '.').then(|| mark.to_digit(10).map_or(-i64::from(mark != '#'), i64::from))
        };
        Answer {
            grid: Some(
                digits
                    .grid
                    .iter()
                    .map(|row| row.chars().map(digit).collect())
                    .collect(),
            ),
            lines: None,
        }
    }

    fn from_answer(&self, answer: Answer) -> Digits {
        let grid = answer.grid.unwrap_or_default();
        self.written(|[row, col]| {
            grid[row][col]
                .and_then(|own| char::from_digit(own as u32, 10))
                .unwrap_or('.')
        })
    }
}

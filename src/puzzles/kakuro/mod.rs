//! Kakuro: a digit for each white cell, and for each run different ones with a given sum.

mod cell;
mod grid;
mod views;

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::digits::{combinations, require_sum};
use super::common::row_checks::validate_rectangle;
use crate::control::Control;
use crate::encode::{Encoding, Integers};
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Format, Game, Logic, Puzzle};
use crate::puzzles::OnGrid;
use crate::show::words::counted;
use crate::show::{Picture, Text};
use cell::Cell;

/// Write a digit from 1 to 9 in each white cell, so that each run with a clue has different digits
/// that add up to it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Kakuro {
    /// Rows of cells: `.` to fill, a given digit, `#`, or the sums `down\across` with either left out.
    grid: Vec<Vec<Cell>>,
}

/// A solution: the rows of the `grid`, in digits with `#` for every other cell.
#[derive(Serialize, Deserialize)]
pub struct Digits {
    grid: Vec<String>,
}

type Place = [usize; 2];

const WAYS: [&str; 2] = ["down", "across"];

/// The white cells that follow a clue.
struct Run {
    clue: Place,
    /// 0 for down, and 1 for across.
    way: usize,
    sum: u32,
    cells: Vec<Place>,
}

impl Kakuro {
    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        iproduct!(0..self.grid.len(), 0..self.grid[0].len()).map(Place::from)
    }

    fn cell(&self, [row, col]: Place) -> Option<Cell> {
        self.grid.get(row)?.get(col).copied()
    }

    fn runs(&self) -> impl Iterator<Item = Run> {
        iproduct!(self.places(), 0..2).filter_map(|(clue, way)| {
            let Cell::Black(sums) = self.cell(clue)? else {
                return None;
            };
            let onward = (1..).map(|steps| [clue[0] + steps * (1 - way), clue[1] + steps * way]);
            let cells =
                onward.take_while(|&place| matches!(self.cell(place), Some(Cell::White(_))));
            Some(Run {
                clue,
                way,
                sum: sums[way]?,
                cells: cells.collect(),
            })
        })
    }

    /// The rows of a solution, with what `mark` gives for each white cell.
    fn written(&self, mut mark: impl FnMut(Place) -> char) -> Digits {
        let marks = self.places().map(|place| {
            if let Some(Cell::White(_)) = self.cell(place) {
                mark(place)
            } else {
                '#'
            }
        });
        Digits {
            grid: marks
                .chunks(self.grid[0].len())
                .into_iter()
                .map(String::from_iter)
                .collect(),
        }
    }
}

impl Run {
    fn choices(&self) -> usize {
        combinations(self.cells.len(), self.sum.into(), 9).len()
    }
}

impl Puzzle for Kakuro {
    const NAME: &'static str = "kakuro";
    const EXAMPLE: &'static str = include_str!("../../../models/kakuro.json");
    const FORMATS: &'static [Format<Self>] = &[grid::FORMAT];

    type Solution = Digits;

    fn validate(&self) -> Result<()> {
        validate_rectangle(self.grid.iter().map(Vec::len), "grid")?;
        Error::all(self.runs().filter(|run| run.cells.is_empty()).map(
            |Run {
                 clue: [row, col],
                 way,
                 sum,
                 ..
             }| {
                let error = Error::input(format!("the sum {sum} {} has no cell", WAYS[way]));
                error
                    .with_help("the sum down comes before the `\\`, and the sum across after it")
                    .in_field(format!("grid[{row}][{col}]"))
            },
        ))
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Digits>> {
        let model = Integers::new(control);
        for place in self.places() {
            if let Some(Cell::White(given)) = self.cell(place) {
                let _ = model.variable(
                    place,
                    given.map_or(1..=9, |digit| digit.into()..=digit.into()),
                )?;
            }
        }
        model.explain("no digits give every run its sum without a repeat");
        for run in self.runs() {
            let digits: Vec<_> = run
                .cells
                .iter()
                .map(|place| model.get(place))
                .try_collect()?;
            require_sum(&model, &digits, run.sum.into(), 9)?;
            if run.choices() == 0 {
                let ([row, col], cells) =
                    (run.clue.map(|at| at + 1), counted(digits.len(), "cell"));
                model.explain(format!(
                    "no different digits in {cells} make the {} {} of row {row}, column {col}",
                    run.sum, WAYS[run.way]
                ));
            }
        }
        model.decode(|digits| {
            let mut marks = digits
                .into_iter()
                .map(|(_, digit)| char::from(b'0' + digit as u8));
            self.written(|_| marks.next().unwrap_or('.'))
        })
    }

    fn check(&self, Digits { grid }: &Digits) -> Result<(), String> {
        let (height, width) = (self.grid.len(), self.grid[0].len());
        if grid.len() != height || grid.iter().any(|row| row.len() != width) {
            return Err(format!("the grid is not {height} × {width}"));
        }
        let mark = |row: usize, col: usize| grid.get(row)?.as_bytes().get(col).copied();
        for (row, col) in iproduct!(0..height, 0..width) {
            let fault = match (self.grid[row][col], grid[row].as_bytes()[col]) {
                (Cell::Black(_), b'#') | (Cell::White(None), b'1'..=b'9') => continue,
                (Cell::White(Some(given)), mark) if mark == b'0' + given => continue,
                (Cell::White(Some(_)), _) => "does not keep its digit",
                (Cell::White(None), _) => "holds no digit from 1 to 9",
                (Cell::Black(_), _) => "is black, and must be `#`",
            };
            return Err(format!("row {}, column {} {fault}", row + 1, col + 1));
        }
        for (row, col, way) in iproduct!(0..height, 0..width, 0..2) {
            let Cell::Black(sums) = self.grid[row][col] else {
                continue;
            };
            let Some(sum) = sums[way] else { continue };
            let marks = (1..).map_while(|steps| {
                if way == 0 {
                    mark(row + steps, col)
                } else {
                    mark(row, col + steps)
                }
            });
            let digits = marks
                .map_while(|mark| char::from(mark).to_digit(10))
                .collect_vec();
            let fault = match digits.iter().sum::<u32>() {
                _ if !digits.iter().all_unique() => "repeats a digit".into(),
                found if found != sum => format!("adds up to {found}, not {sum}"),
                _ => continue,
            };
            return Err(format!(
                "the run {} from row {}, column {} {fault}",
                WAYS[way],
                row + 1,
                col + 1
            ));
        }
        Ok(())
    }

    fn render(&self, digits: &Digits) -> Text {
        views::text(self, &digits.grid)
    }

    fn picture(&self, solution: &Self::Solution) -> Option<Picture> {
        self.grid_picture(solution)
    }

    fn unsolved_picture(&self) -> Option<Picture> {
        self.grid_unsolved_picture()
    }

    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        Some(self.grid_logic())
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        self.grid_edit(editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.grid_game()
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        grid::blank(dealer)?.grid_deal(dealer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kakuro(rows: &str) -> serde_json::Result<Kakuro> {
        let grid = rows
            .split('/')
            .map(|row| row.split(' ').collect_vec())
            .collect_vec();
        serde_json::from_value(serde_json::json!({"grid": grid}))
    }

    fn square(digits: &[u8]) -> Digits {
        Digits {
            grid: vec![
                "###".into(),
                format!("#{}{}", digits[0], digits[1]),
                format!("#{}{}", digits[2], digits[3]),
            ],
        }
    }

    #[test]
    fn wrong_digits_and_bad_cells_are_named() {
        let puzzle = kakuro("# 4\\ 6\\/\\3 . ./\\7 . 4").unwrap();
        assert_eq!(puzzle.check(&square(&[1, 2, 3, 4])), Ok(()));
        for (digits, rule) in [
            ([2, 1, 2, 4], "down from row 1, column 2 repeats"),
            ([1, 2, 4, 4], "adds up to 5, not 4"),
            ([1, 2, 3, 5], "keep its digit"),
            ([0, 2, 3, 4], "no digit"),
        ] {
            assert!(
                puzzle.check(&square(&digits)).unwrap_err().contains(rule),
                "{digits:?}"
            );
        }
        assert!(
            kakuro("\\four .")
                .unwrap_err()
                .to_string()
                .contains("`\\four` is not")
        );
        assert!(
            kakuro("3\\ . .")
                .unwrap()
                .validate()
                .unwrap_err()
                .to_string()
                .starts_with("grid[0][0]: the sum 3 down has no cell")
        );
    }
}

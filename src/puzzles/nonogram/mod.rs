//! Nonograms: a Boolean for each cell, and an automaton for each line.

mod generator;
mod non;
mod views;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Encoding, Int, Integers};
use crate::error::{Error, Result};
use crate::model::{board_cells, limit_entries};
use crate::puzzle::{Dealer, Format, Hint, Puzzle};
use crate::show::{Picture, Text};

/// Fill cells so that each line has its runs, in order and with a gap between any two.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nonogram {
    /// For each row, the lengths of its runs from the left: `[]` or `[0]` for none.
    rows: Vec<Vec<u32>>,
    /// For each column, the same from the top.
    cols: Vec<Vec<u32>>,
    /// Rows of the cells that are known: `#` is filled, `.` empty and `?` open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    given: Option<Vec<String>>,
}

/// A solution: the rows of the `grid`, in `#` and `.`.
#[derive(Serialize, Deserialize)]
pub struct Painted {
    grid: Vec<String>,
}

/// The cells that the runs of a clue take when they are pushed together.
fn least_length(clue: &[u32]) -> u64 {
    clue.iter()
        .map(|&run| u64::from(run) + 1)
        .sum::<u64>()
        .saturating_sub(1)
}

/// A state is how much has been read of the shortest line, which has a gap after each run. A gap
/// may be repeated.
fn require_runs<'m>(
    model: &'m Integers<'_, usize>,
    line: impl Iterator<Item = Int<'m>>,
    clue: &[u32],
) -> Result<()> {
    let runs = clue.iter().filter(|&&run| run > 0);
    let shortest = runs
        .flat_map(|&run| std::iter::repeat_n(1, run as usize).chain([0]))
        .collect_vec();
    let onward = shortest
        .iter()
        .enumerate()
        .map(|(read, &cell)| (read, cell, read + 1));
    let after_gaps = (0..=shortest.len()).filter(|&read| read == 0 || shortest[read - 1] == 0);
    let transitions = onward.chain(after_gaps.map(|read| (read, 0, read)));
    model.regular(
        line,
        transitions,
        0,
        [shortest.len().saturating_sub(1), shortest.len()],
    )
}

/// The lengths of the runs of `#`.
fn runs_of(line: impl Iterator<Item = u8>) -> Vec<u32> {
    let runs = line.dedup_with_count().filter(|&(_, mark)| mark == b'#');
    runs.map(|(length, _)| length as u32).collect()
}

impl Nonogram {
    /// The clues of a picture in `#` and `.`.
    fn of(grid: &[impl AsRef<[u8]>], width: usize) -> Self {
        Nonogram {
            rows: grid
                .iter()
                .map(|row| runs_of(row.as_ref().iter().copied()))
                .collect(),
            cols: (0..width)
                .map(|col| runs_of(grid.iter().map(|row| row.as_ref()[col])))
                .collect(),
            given: None,
        }
    }

    /// Each kind of line, with its clues and its length.
    fn lines(&self) -> [(&str, &[Vec<u32>], usize); 2] {
        [
            ("row", &self.rows, self.cols.len()),
            ("column", &self.cols, self.rows.len()),
        ]
    }

    /// Why the clues cannot be met, if their numbers alone show that.
    fn evident_fault(&self) -> Option<String> {
        for (kind, clues, length) in self.lines() {
            if let Some((at, needed)) = clues
                .iter()
                .map(|clue| least_length(clue))
                .find_position(|&needed| needed > length as u64)
            {
                return Some(format!(
                    "the runs of {kind} {} take {needed} cells, but it has {length}",
                    at + 1
                ));
            }
        }
        let [across, down] =
            [&self.rows, &self.cols].map(|clues| clues.iter().flatten().sum::<u32>());
        (across != down)
            .then(|| format!("the rows have {across} filled cells, but the columns have {down}"))
    }
}

impl Puzzle for Nonogram {
    const NAME: &'static str = "nonogram";
    const EXAMPLE: &'static str = include_str!("../../../models/nonogram.json");
    const FORMATS: &'static [Format<Self>] = &[non::FORMAT];

    type Solution = Painted;

    fn validate(&self) -> Result<()> {
        let cells = board_cells(self.rows.len() as u64, self.cols.len() as u64)?;
        for (field, clues) in [("rows", &self.rows), ("cols", &self.cols)] {
            if let Some(at) = clues
                .iter()
                .position(|clue| clue.len() > 1 && clue.contains(&0))
            {
                return Err(
                    Error::input("a run has at least one cell, and 0 stands alone")
                        .in_field(format!("{field}[{at}]")),
                );
            }
        }
        let is_row = |row: &String| {
            row.len() == self.cols.len() && row.bytes().all(|own| b"#.?".contains(&own))
        };
        if self
            .given
            .as_ref()
            .is_some_and(|given| given.len() != self.rows.len() || !given.iter().all(is_row))
        {
            return Err(
                Error::input("each cell must be `#`, `.` or `?`, in rows like the grid's")
                    .in_field("given"),
            );
        }
        limit_entries(cells as u64 * (self.rows.len() + self.cols.len()) as u64)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Painted>> {
        let (model, width) = (Integers::new(control), self.cols.len());
        let cells = model.variables(0..self.rows.len() * width, 0..=1)?;
        if let Some(fault) = self.evident_fault() {
            model.require(model.constant(0).eq(1))?;
            model.explain(fault);
        } else {
            for (row, clue) in cells.chunks(width).zip(&self.rows) {
                require_runs(&model, row.iter().copied(), clue)?;
            }
            for (col, clue) in self.cols.iter().enumerate() {
                require_runs(&model, cells[col..].iter().step_by(width).copied(), clue)?;
            }
            let marks = self.given.iter().flatten().flat_map(|row| row.bytes());
            for (cell, mark) in cells.iter().zip(marks).filter(|own| own.1 != b'?') {
                model.require(cell.eq(i64::from(mark == b'#')))?;
            }
            model.explain("no picture has the runs of every row and column");
        }
        model.decode(move |cells| {
            let row =
                |row: &[(usize, i64)]| row.iter().map(|cell| ['.', '#'][cell.1 as usize]).collect();
            Painted {
                grid: cells.chunks(width).map(row).collect(),
            }
        })
    }

    fn check(&self, Painted { grid }: &Painted) -> Result<(), String> {
        let (height, width) = (self.rows.len(), self.cols.len());
        if let Some(stray) = grid
            .iter()
            .flat_map(|row| row.chars())
            .find(|mark| !"#.".contains(*mark))
        {
            return Err(format!("{stray:?} is neither `#` nor `.`"));
        } else if grid.len() != height || grid.iter().any(|row| row.len() != width) {
            return Err(format!("the grid is not {height} × {width}"));
        }
        let keeps = |(given, row): (&String, &String)| {
            given
                .bytes()
                .zip(row.bytes())
                .all(|(a, b)| a == b || a == b'?')
        };
        if let Some(at) = self
            .given
            .iter()
            .flatten()
            .zip(grid)
            .position(|own| !keeps(own))
        {
            return Err(format!("row {} changes a cell that is given", at + 1));
        }
        let painted = Nonogram::of(grid, width);
        for ((kind, clues, _), (_, found, _)) in self.lines().into_iter().zip(painted.lines()) {
            let differs = |(clue, runs): &(&Vec<u32>, &Vec<u32>)| {
                !clue.iter().filter(|&&run| run > 0).eq(*runs)
            };
            if let Some((at, (clue, runs))) = clues.iter().zip(found).find_position(differs) {
                return Err(format!(
                    "{kind} {} has the runs {runs:?}, not {clue:?}",
                    at + 1
                ));
            }
        }
        Ok(())
    }

    fn render(&self, painted: &Painted) -> Text {
        views::text(self, &painted.grid)
    }

    fn picture(&self, painted: &Painted) -> Option<Picture> {
        Some(views::picture(self, &painted.grid))
    }

    fn hint(&self, Painted { grid }: &Painted) -> Option<Hint<Painted>> {
        // The row with the least room to spare is the easiest to reason out.
        let open = grid.iter().positions(|row| row.contains('#')).collect_vec();
        let next = open
            .iter()
            .copied()
            .rev()
            .max_by_key(|&row| least_length(&self.rows[row]));
        let shown = |(at, row): (usize, &String)| {
            if Some(at) == next {
                row.clone()
            } else {
                ".".repeat(row.len())
            }
        };
        let step = Painted {
            grid: grid.iter().enumerate().map(shown).collect(),
        };
        let mut text = self.render(&step);
        text.push(next.map_or("No cell is filled.\n".into(), |row| {
            format!("Fill row {} so.\n", row + 1)
        }));
        Some(Hint::new(step, open.len() as u64, text))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        generator::deal(dealer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn painted(bits: u32) -> Painted {
        let row = |row: u32| {
            (0..4)
                .map(|col| ['.', '#'][(bits >> (4 * row + col) & 1) as usize])
                .collect()
        };
        Painted {
            grid: (0..3).map(row).collect(),
        }
    }

    #[test]
    fn wrong_pictures_and_hopeless_clues_are_named() {
        let mut puzzle = Nonogram {
            rows: vec![vec![2, 1], vec![0], vec![]],
            cols: vec![vec![1], vec![1], vec![], vec![1]],
            given: None,
        };
        assert_eq!(puzzle.check(&painted(0b1011)), Ok(()));
        assert_eq!(
            puzzle.check(&painted(0b1101)).unwrap_err(),
            "row 1 has the runs [1, 2], not [2, 1]"
        );
        puzzle.cols[2] = vec![1];
        assert!(
            puzzle
                .check(&painted(0b1011))
                .unwrap_err()
                .starts_with("column 3")
        );
        assert!(puzzle.evident_fault().unwrap().contains("3 filled cells"));
        puzzle.rows[1] = vec![u32::MAX; 2];
        assert!(puzzle.evident_fault().unwrap().contains("row 2"));
    }
}

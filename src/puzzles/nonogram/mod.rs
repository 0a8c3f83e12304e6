//! Nonograms: a Boolean for each cell, and an automaton for each line.

mod grid;
mod non;
mod run;
mod views;
mod xml;

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Encoding, Int, Integers};
use crate::error::{Error, Result};
use crate::model::{board_cells, limit_entries};
use crate::puzzle::{Dealer, Editor, Format, Game, Logic, Puzzle};
use crate::puzzles::OnGrid;
use crate::puzzles::common::all_ok;
use crate::show::{Picture, Text};
use run::{BLACK, Run};

/// Fill cells so that each line has its runs, in order and with a gap between any two of one colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nonogram {
    /// For each row, the lengths of its runs from the left: `[]` or `[0]` for none. A run in a colour is text, such as `3a`.
    rows: Vec<Vec<Run>>,
    /// For each column, the same from the top.
    cols: Vec<Vec<Run>>,
    /// Rows of the cells that are known: `#` is filled, `.` empty and `?` open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    given: Option<Vec<String>>,
    /// The letter of each colour, with its shade, such as `#cc0000`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    colours: BTreeMap<char, String>,
}

/// A solution: the rows of the `grid`, in `#`, `.` and the letters of colours.
#[derive(Serialize, Deserialize)]
pub struct Painted {
    grid: Vec<String>,
}

/// Whether a gap must follow each run. The last counts as having one.
fn with_gaps(clue: &[Run]) -> impl Iterator<Item = (Run, bool)> {
    let has_gap = |(at, run): (usize, &Run)| {
        (
            *run,
            clue.get(at + 1)
                .is_none_or(|next| next.colour == run.colour),
        )
    };
    clue.iter()
        .enumerate()
        .map(has_gap)
        .filter(|own| own.0.length > 0)
}

/// The cells that the runs of a clue take when they are pushed together.
fn least_length(clue: &[Run]) -> u64 {
    with_gaps(clue)
        .map(|(run, has_gap)| u64::from(run.length) + u64::from(has_gap))
        .sum::<u64>()
        .saturating_sub(1)
}

/// A state is how much has been read of the shortest line. A gap may be repeated, or put between two
/// colours. A cell's value is the place of its mark among `marks`.
fn require_runs<'m>(
    model: &'m Integers<'_, usize>,
    line: impl Iterator<Item = Int<'m>>,
    clue: &[Run],
    marks: &[char],
) -> Result<()> {
    let value = |run: Run| marks.iter().position(|&own| own == run.colour).unwrap_or(0) as i64;
    let cells = |(run, has_gap): (Run, bool)| {
        std::iter::repeat_n(value(run), run.length as usize).chain(has_gap.then_some(0))
    };
    let shortest = with_gaps(clue).flat_map(cells).collect_vec();
    let onward = shortest
        .iter()
        .enumerate()
        .map(|(read, &cell)| (read, cell, read + 1));
    let may_wait = |&read: &usize| {
        read == 0 || shortest[read - 1] == 0 || ![0, shortest[read - 1]].contains(&shortest[read])
    };
    let transitions = onward.chain(
        (0..=shortest.len())
            .filter(may_wait)
            .map(|read| (read, 0, read)),
    );
    model.regular(
        line,
        transitions,
        0,
        [shortest.len().saturating_sub(1), shortest.len()],
    )
}

fn runs_of(line: impl Iterator<Item = u8>) -> Vec<Run> {
    let runs = line.dedup_with_count().filter(|&(_, mark)| mark != b'.');
    runs.map(|(length, mark)| Run {
        length: length as u32,
        colour: mark.into(),
    })
    .collect()
}

impl Nonogram {
    fn new(rows: Vec<Vec<Run>>, cols: Vec<Vec<Run>>) -> Self {
        Nonogram {
            rows,
            cols,
            given: None,
            colours: BTreeMap::new(),
        }
    }

    /// The clues of a picture.
    fn of(grid: &[impl AsRef<[u8]>], width: usize) -> Self {
        let rows = grid
            .iter()
            .map(|row| runs_of(row.as_ref().iter().copied()))
            .collect();
        Nonogram::new(
            rows,
            (0..width)
                .map(|col| runs_of(grid.iter().map(|row| row.as_ref()[col])))
                .collect(),
        )
    }

    /// What a cell may hold: nothing, black, and each colour.
    fn marks(&self) -> Vec<char> {
        ['.', BLACK]
            .into_iter()
            .chain(self.colours.keys().copied())
            .collect()
    }

    /// Each kind of line, with its clues and its length.
    fn lines(&self) -> [(&str, &[Vec<Run>], usize); 2] {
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
        let [across, down] = [&self.rows, &self.cols]
            .map(|clues| clues.iter().flatten().map(|run| run.length).sum::<u32>());
        (across != down)
            .then(|| format!("the rows have {across} filled cells, but the columns have {down}"))
    }
}

impl Puzzle for Nonogram {
    const NAME: &'static str = "nonogram";
    const EXAMPLE: &'static str = include_str!("../../../models/nonogram.json");
    const FORMATS: &'static [Format<Self>] = &[non::FORMAT, xml::FORMAT];

    type Solution = Painted;

    fn validate(&self) -> Result<()> {
        let cells = board_cells(self.rows.len() as u64, self.cols.len() as u64)?;
        let is_shade = |shade: &str| {
            shade
                .strip_prefix('#')
                .is_some_and(|own| own.len() == 6 && own.bytes().all(|own| own.is_ascii_hexdigit()))
        };
        let wrong = self
            .colours
            .iter()
            .filter(|(letter, shade)| !letter.is_ascii_alphabetic() || !is_shade(shade));
        Error::all(wrong.map(|(letter, _)| {
            Error::input("a colour is a letter with a shade such as `#cc0000`")
                .in_field(format!("colours.{letter}"))
        }))?;
        let marks = self.marks();
        let [rows, cols] = [("rows", &self.rows), ("cols", &self.cols)].map(|(field, clues)| {
            Error::all(clues.iter().enumerate().filter_map(|(at, clue)| {
                let cause = match clue.iter().find(|run| !marks.contains(&run.colour)) {
                    Some(run) => format!("the colour of the run `{run}` is not in `colours`"),
                    None if clue.len() > 1 && clue.iter().any(|run| run.length == 0) => {
                        "a run has at least one cell, and 0 stands alone".into()
                    }
                    None => return None,
                };
                Some(Error::input(cause).in_field(format!("{field}[{at}]")))
            }))
        });
        all_ok!(rows, cols)?;
        let is_row = |row: &String| {
            row.len() == self.cols.len()
                && row.chars().all(|own| own == '?' || marks.contains(&own))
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
        let marks = self.marks();
        let cells = model.variables(0..self.rows.len() * width, 0..=marks.len() as i64 - 1)?;
        if let Some(fault) = self.evident_fault() {
            model.require(model.constant(0).eq(1))?;
            model.explain(fault);
        } else {
            for (row, clue) in cells.chunks(width).zip(&self.rows) {
                require_runs(&model, row.iter().copied(), clue, &marks)?;
            }
            for (col, clue) in self.cols.iter().enumerate() {
                require_runs(
                    &model,
                    cells[col..].iter().step_by(width).copied(),
                    clue,
                    &marks,
                )?;
            }
            let given = self.given.iter().flatten().flat_map(|row| row.chars());
            for (cell, value) in cells
                .iter()
                .zip(given.map(|mark| marks.iter().position(|&own| own == mark)))
            {
                value.map_or(Ok(()), |value| model.require(cell.eq(value as i64)))?;
            }
            model.explain("no picture has the runs of every row and column");
        }
        model.decode(move |cells| {
            let row =
                |row: &[(usize, i64)]| row.iter().map(|cell| marks[cell.1 as usize]).collect();
            Painted {
                grid: cells.chunks(width).map(row).collect(),
            }
        })
    }

    fn check(&self, Painted { grid }: &Painted) -> Result<(), String> {
        let (height, width, marks) = (self.rows.len(), self.cols.len(), self.marks());
        if let Some(stray) = grid
            .iter()
            .flat_map(|row| row.chars())
            .find(|mark| !marks.contains(mark))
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
            let differs = |(clue, runs): &(&Vec<Run>, &Vec<Run>)| {
                !clue.iter().filter(|run| run.length > 0).eq(*runs)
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
        let mut puzzle: Nonogram =
            serde_json::from_str(r#"{"rows": [[2, 1], [0], []], "cols": [[1], [1], [], [1]]}"#)
                .unwrap();
        assert_eq!(puzzle.check(&painted(0b1011)), Ok(()));
        assert_eq!(
            puzzle.check(&painted(0b1101)).unwrap_err(),
            "row 1 has the runs [1, 2], not [2, 1]"
        );
        puzzle.cols[2] = vec![Run::black(1)];
        assert!(
            puzzle
                .check(&painted(0b1011))
                .unwrap_err()
                .starts_with("column 3")
        );
        assert!(puzzle.evident_fault().unwrap().contains("3 filled cells"));
        puzzle.rows[1] = vec![Run::black(u32::MAX); 2];
        assert!(puzzle.evident_fault().unwrap().contains("row 2"));
    }
}

//! Nonogram on the grid layer.

use std::sync::OnceLock;

use itertools::Itertools;
use serde_json::json;

use super::{BLACK, Nonogram, Painted, Run};
use crate::error::{Error, Result};
use crate::puzzle::Dealer;
use crate::puzzles::{Answer, Board, Kind, OnGrid};

fn kind() -> Kind {
    static KIND: OnceLock<Kind> = OnceLock::new();
    Kind::embedded(&KIND, "nonogram", include_str!("kind.toml"))
}

pub(super) fn blank(dealer: &mut Dealer<'_, Nonogram>) -> Result<Nonogram> {
    let [rows, cols] = dealer
        .template()
        .map_or([10; 2], |like| [like.rows.len(), like.cols.len()]);
    let (rows, cols) = (
        dealer.size("rows", rows, 1..=100)?,
        dealer.size("cols", cols, 1..=100)?,
    );
    Ok(Nonogram::new(
        vec![Vec::new(); rows],
        vec![Vec::new(); cols],
    ))
}

impl Nonogram {
    /// `?` is a cell that is not known, and a stray mark becomes a number that no cell can hold.
    fn values(&self, rows: &[String]) -> Vec<Vec<Option<i64>>> {
        let marks = self.marks();
        let value = |mark: char| {
            (mark != '?').then(|| {
                marks
                    .iter()
                    .position(|&own| own == mark)
                    .map_or(-1, |own| own as i64)
            })
        };
        rows.iter()
            .map(|row| row.chars().map(value).collect())
            .collect()
    }

    fn rows_of(&self, answer: &Answer, unknown: char) -> Vec<String> {
        let marks = self.marks();
        answer
            .grid
            .iter()
            .flatten()
            .map(|row| {
                row.iter()
                    .map(|own| own.map_or(unknown, |own| marks[own as usize]))
                    .collect()
            })
            .collect()
    }
}

impl OnGrid for Nonogram {
    const EDITED: Option<&'static [&'static str]> = Some(&["left", "top", "colours"]);

    fn to_board(&self) -> Result<Board> {
        let marks = self.marks();
        let run = |run: &Run| json!([run.length, marks.iter().position(|&own| own == run.colour)]);
        let runs = |clues: &[Vec<Run>]| {
            clues
                .iter()
                .map(|clue| {
                    clue.iter()
                        .filter(|run| run.length > 0)
                        .map(run)
                        .collect_vec()
                })
                .collect_vec()
        };
        let colours = ["#262b33"]
            .into_iter()
            .filter(|_| !self.colours.is_empty())
            .chain(self.colours.values().map(String::as_str));
        let mut fields = json!({"left": runs(&self.rows), "top": runs(&self.cols), "colours": colours.collect_vec()});
        self.given
            .iter()
            .for_each(|given| fields["grid"] = json!(self.values(given)));
        kind().board(&fields)
    }

    fn from_board(&self, board: &Board) -> Result<Self> {
        let mut fields = board.fields();
        let shades = fields.remove("colours").unwrap_or_default();
        let shades = shades
            .as_array()
            .into_iter()
            .flatten()
            .skip(1)
            .filter_map(|own| own.as_str());
        let letters = self
            .colours
            .keys()
            .copied()
            .chain(('a'..='z').filter(|own| !self.colours.contains_key(own)));
        let colours = letters.zip(shades.map(String::from)).collect_vec();
        let marks = ['.', BLACK]
            .into_iter()
            .chain(colours.iter().map(|own| own.0))
            .collect_vec();
        let mut runs = |side: &str| {
            let clues = serde_json::from_value::<Vec<Vec<(u32, usize)>>>(
                fields.remove(side).unwrap_or_default(),
            );
            let clues = clues
                .map_err(|cause| Error::internal(cause.to_string()))?
                .into_iter();
            let run = |(length, colour)| Run {
                length,
                colour: marks.get(colour).copied().unwrap_or(BLACK),
            };
            Ok::<_, Error>(
                clues
                    .map(|clue| clue.into_iter().map(run).collect())
                    .collect(),
            )
        };
        let mark = |cell: &String| {
            cell.parse()
                .ok()
                .and_then(|own: usize| marks.get(own))
                .unwrap_or(&'?')
        };
        let given = board
            .cells("grid")
            .iter()
            .map(|row| String::from_iter(row.iter().map(mark)))
            .collect_vec();
        Ok(Nonogram {
            rows: runs("left")?,
            cols: runs("top")?,
            given: Some(given).filter(|own| own.iter().any(|row| row.contains(|own| own != '?'))),
            colours: colours.into_iter().collect(),
        })
    }

    fn to_answer(&self, painted: &Painted) -> Answer {
        Answer {
            grid: Some(self.values(&painted.grid)),
            lines: None,
        }
    }

    fn from_answer(&self, answer: Answer) -> Painted {
        Painted {
            grid: self.rows_of(&answer, '.'),
        }
    }

    fn with_entries(&self, answer: &Answer) -> Self {
        Nonogram {
            given: Some(self.rows_of(answer, '?')),
            ..self.clone()
        }
    }
}

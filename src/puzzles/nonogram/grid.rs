//! Nonogram on the grid layer.

use std::sync::OnceLock;

use itertools::Itertools;
use serde_json::json;

use super::{Nonogram, Painted, Run};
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
        let runs = |side: &str| {
            let clues = serde_json::from_value::<Vec<Vec<[u32; 2]>>>(
                board.fields().remove(side).unwrap_or_default(),
            );
            let clues = clues
                .map_err(|cause| Error::internal(cause.to_string()))?
                .into_iter();
            Ok::<_, Error>(
                clues
                    .map(|clue| {
                        clue.into_iter()
                            .map(|[length, _]| Run::black(length))
                            .collect()
                    })
                    .collect(),
            )
        };
        Ok(Nonogram::new(runs("left")?, runs("top")?))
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

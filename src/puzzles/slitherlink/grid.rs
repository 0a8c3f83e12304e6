//! Slitherlink on the grid layer.

use std::sync::OnceLock;

use itertools::Itertools;
use serde_json::json;

use super::{Loop, Slitherlink};
use crate::error::Result;
use crate::puzzle::{Dealer, Format};
use crate::puzzles::kinds::rows;
use crate::puzzles::{Answer, Board, Kind, OnGrid};

pub(super) const FORMAT: Format<Slitherlink> = Format::new(
    "slitherlink",
    &["slitherlink"],
    |_| false,
    |source| Ok(of_board(&kind().read_rows(source)?)),
)
.written_by(|puzzle, left_out| rows::write(&puzzle.to_board()?, left_out));

fn kind() -> Kind {
    static KIND: OnceLock<Kind> = OnceLock::new();
    Kind::embedded(&KIND, "slitherlink", include_str!("kind.toml"))
}

pub(super) fn blank(dealer: &mut Dealer<'_, Slitherlink>) -> Result<Slitherlink> {
    let [rows, cols] = dealer.template().map_or([7; 2], Slitherlink::size);
    let (rows, cols) = (
        dealer.size("rows", rows, 2..=40)?,
        dealer.size("cols", cols, 2..=40)?,
    );
    Ok(Slitherlink {
        grid: vec![".".repeat(cols); rows],
    })
}

fn of_board(board: &Board) -> Slitherlink {
    Slitherlink {
        grid: board.cells("grid").iter().map(|row| row.concat()).collect(),
    }
}

impl OnGrid for Slitherlink {
    fn to_board(&self) -> Result<Board> {
        kind().board(&json!({"grid": self.grid}))
    }

    fn from_board(&self, board: &Board) -> Result<Self> {
        Ok(of_board(board))
    }

    /// Points that do not close are a stretch of the loop.
    fn to_answer(&self, Loop { points, lines }: &Loop) -> Answer {
        let is_step =
            |[a, b]: &[[usize; 2]; 2]| a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1])) == 1;
        let closing = points
            .last()
            .zip(points.first())
            .map(|(&a, &b)| [a, b])
            .filter(|own| points.len() > 2 && is_step(own));
        let steps = points
            .iter()
            .tuple_windows()
            .map(|(&a, &b)| [a, b])
            .chain(closing);
        Answer {
            grid: None,
            lines: Some(steps.chain(lines.iter().copied()).collect()),
        }
    }

    fn from_answer(&self, answer: Answer) -> Loop {
        let lines = answer.lines.unwrap_or_default();
        Loop {
            points: lines.iter().take(1).flatten().copied().collect(),
            lines: lines.into_iter().skip(1).collect(),
        }
    }
}

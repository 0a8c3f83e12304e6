//! The rules, cell by cell. The check, the game and the pictures use these; the encoder does not.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{EMPTY, Slide, SlidingBlocks, cells_of, is_piece, pieces_of};
use crate::puzzles::common::scene::{Cell, STEPS, marks, shifted, shortest_way, with_marks};
use crate::show::words::escaped;

impl SlidingBlocks {
    /// In the order of their letters.
    pub(super) fn pieces(&self) -> Vec<char> {
        pieces_of(&self.board).into_iter().sorted().collect()
    }

    /// A piece that is not where the target has it.
    pub(super) fn astray(&self) -> Option<char> {
        marks(&self.target)
            .zip(marks(&self.board))
            .find(|(wanted, own)| is_piece(wanted.1) && wanted != own)
            .map(|own| own.0.1)
    }

    /// Returns the steps of the piece's way.
    pub(super) fn slide(
        &mut self,
        slide @ Slide { piece, by }: Slide,
    ) -> Result<Vec<Cell>, String> {
        let (cells, board) = (
            cells_of(&self.board, piece),
            BTreeMap::from_iter(marks(&self.board)),
        );
        if cells.is_empty() || !is_piece(piece) {
            return Err(format!(
                "there is no piece `{}`",
                escaped(&piece.to_string())
            ));
        }
        let is_long = |axis: usize| !cells.iter().map(|own| own[axis]).all_equal();
        let steps = Vec::from_iter(
            STEPS
                .into_iter()
                .filter(|own| !self.rails || is_long(usize::from(own[0] == 0))),
        );
        let fits = |shift: Cell| {
            cells.iter().all(|&own| {
                board
                    .get(&shifted(own, shift))
                    .is_some_and(|&mark| mark == EMPTY || mark == piece)
            })
        };
        let way = shortest_way([0, 0], by, &steps, &fits)
            .ok_or_else(|| format!("there is no way to move {}", slide.words()))?;
        let changes = cells
            .iter()
            .map(|&own| (own, EMPTY))
            .chain(cells.iter().map(|&own| (shifted(own, by), piece)));
        self.board = with_marks(&self.board, changes);
        Ok(way)
    }
}

//! Why pieces cannot fill a board, in words.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::geometry::{self, Board, Cell, Poses};
use super::{Item, Packing};
use crate::model::Witness;
use crate::show::words::{counted, escaped, grouped};

impl Packing {
    pub(super) fn reason(&self, witness: Witness<Item>, board: &Board, poses: &[Poses]) -> String {
        let ([least, most], cells) = (self.area(), board.cells.len() as u128);
        if least > cells || self.fill && most < cells {
            let (area, bound) = if least > cells {
                (least, "at least ")
            } else {
                (most, "at most ")
            };
            let (area, bound) = (counted(area, "cell"), if least < most { bound } else { "" });
            return format!(
                "the pieces have {bound}{area}, but the board has {}",
                grouped(cells)
            );
        }
        match witness {
            Witness::Uncoverable(Item::Cell(cell)) => {
                format!("no piece can cover the cell {:?}", self.coordinates(cell))
            }
            Witness::Uncoverable(Item::Piece(piece)) => {
                let (name, copies) = (
                    &self.pieces()[piece].name,
                    *self.pieces()[piece].copies().start(),
                );
                format!(
                    "the board has no room for {copies} of the piece {}",
                    escaped(name)
                )
            }
            Witness::Weights {
                weights, modulus, ..
            } if self.fill && least == most => {
                self.colouring(&weights, board, poses).unwrap_or_else(|| {
                    format!(
                        "the cells can be numbered so that each piece covers the same sum modulo \
                     {modulus} wherever it lies, and those sums do not add up to the board's; \
                     row by row, the numbers are {}",
                        numbering(&weights, board)
                    )
                })
            }
            _ if !self.fill => "every way to place the pieces has an overlap".into(),
            _ => "every way to place the pieces leaves a gap or an overlap".into(),
        }
    }

    /// The argument by two colours, if the cells that weigh as much as the first one make it.
    fn colouring(&self, weights: &[(Item, u32)], board: &Board, poses: &[Poses]) -> Option<String> {
        let weights: FxHashMap<Item, u32> = weights.iter().copied().collect();
        let is_dark = |cell: &Cell| {
            weights.get(&Item::Cell(*cell)) == weights.get(&Item::Cell(board.cells[0]))
        };
        let mut covered = 0;
        for (piece, poses) in self.pieces().iter().zip(poses) {
            let places = poses.iter().flat_map(|pose| {
                board
                    .origins(pose)
                    .map(move |origin| geometry::at(pose, origin))
            });
            let dark = places
                .map(|cells| cells.filter(is_dark).count())
                .all_equal_value()
                .ok()?;
            covered += dark * *piece.copies().start() as usize;
        }
        let dark = board.cells.iter().filter(|cell| is_dark(cell)).count();
        (covered != dark).then(|| {
            let [dark, light, covered] = [dark, board.cells.len() - dark, covered].map(grouped);
            format!("the cells can be coloured, {dark} dark and {light} light, so that the pieces cover {covered} dark ones wherever they lie")
        })
    }
}

/// The weights of the first cells, with a stroke between rows.
fn numbering(weights: &[(Item, u32)], board: &Board) -> String {
    const MOST_CELLS: usize = 400;
    let weights: FxHashMap<Item, u32> = weights.iter().copied().collect();
    let weight = |&cell: &Cell| weights.get(&Item::Cell(cell)).unwrap_or(&0);
    let shown = board
        .cells
        .iter()
        .copied()
        .k_smallest(MOST_CELLS)
        .collect_vec();
    let rows = shown.chunk_by(|a, b| a[..2] == b[..2]);
    let rows = rows.map(|row| row.iter().map(weight).join(" ")).join(" / ");
    match shown.len() < board.cells.len() {
        true => rows + " and so on, as a certificate has them in full",
        false => rows,
    }
}

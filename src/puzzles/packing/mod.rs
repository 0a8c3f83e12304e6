//! Packing: polyominoes or polycubes on a board.

mod fields;
mod geometry;
mod reasons;
mod rules;
mod sets;
mod views;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Cover, Encoding};
use crate::error::Result;
use crate::model::limit_entries;
use crate::puzzle::{Hint, Puzzle};
use crate::show::words::escaped;
use crate::show::{Picture, Text};
pub use fields::Packing;
use fields::{Drawing, Moves, Piece};
use geometry::{Board, Cell, Poses, Turn};

/// A solution: the `placements` of the pieces.
#[derive(Serialize, Deserialize)]
pub struct Tiling {
    placements: Vec<Placement>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Placement {
    piece: String,
    /// `[row, column]`, or `[layer, row, column]`.
    cells: Vec<Vec<i64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Cell(Cell),
    Piece(usize),
    /// Covered once for each cell that stays empty.
    Spare,
}

impl Packing {
    fn poses(&self, control: &Control) -> Result<Vec<Poses>> {
        let is_flat = self.board().is_flat();
        let is_allowed = |turn: &Turn| match self.moves {
            Moves::Fixed => turn.is_identity(),
            Moves::Flip if is_flat => true,
            _ => turn.is_rotation(),
        };
        let turns = Turn::all(is_flat).filter(is_allowed).collect_vec();
        let poses = |piece: &Piece| {
            let pose =
                |turn: &Turn| Ok(control.check().map(|()| turn.pose(piece.shape.cells()))?);
            turns.iter().map(pose).collect()
        };
        self.pieces().iter().map(poses).collect()
    }

    /// States each rotation and reflection that keeps the board, and turns each piece into one
    /// with as many copies. Equal pieces keep their order.
    fn state_symmetries(
        &self,
        cover: &mut Cover<'_, Item, Option<(usize, Cell)>>,
        board: &Board,
        poses: &[Poses],
        control: &Control,
    ) -> Result<()> {
        let kinds = poses
            .iter()
            .zip(self.pieces())
            .map(|(poses, piece)| (poses, piece.copies()));
        let kinds = kinds.zip(0..).into_group_map();
        for turn in Turn::all(self.board().is_flat()) {
            control.check()?;
            let Some(moved) = board.symmetry(turn) else {
                continue;
            };
            let mut images = vec![None; poses.len()];
            for ((poses, copies), pieces) in &kinds {
                let turned: Poses = poses
                    .iter()
                    .map(|pose| turn.pose(pose.iter().copied()))
                    .collect();
                let partners = kinds.get(&(&turned, copies.clone())).into_iter().flatten();
                pieces
                    .iter()
                    .zip(partners)
                    .for_each(|(&piece, &partner): (&usize, _)| images[piece] = Some(partner));
            }
            if let Some(images) = images.into_iter().collect::<Option<Vec<usize>>>() {
                cover.symmetry(|&item| match item {
                    Item::Cell(cell) => Item::Cell(moved(cell)),
                    Item::Piece(piece) => Item::Piece(images[piece]),
                    Item::Spare => Item::Spare,
                })?;
            }
        }
        Ok(())
    }

    fn coordinates(&self, cell: Cell) -> Vec<i64> {
        cell[usize::from(self.board().is_flat())..]
            .iter()
            .map(|&at| at.into())
            .collect()
    }

    /// The least and the most cells that the pieces cover.
    fn area(&self) -> [u128; 2] {
        let area =
            |piece: &Piece, copies: u32| piece.shape.cells().count() as u128 * u128::from(copies);
        let pieces = self.pieces().iter();
        pieces.fold([0, 0], |[least, most], piece| {
            [
                least + area(piece, *piece.copies().start()),
                most + area(piece, *piece.copies().end()),
            ]
        })
    }
}

impl Puzzle for Packing {
    const NAME: &'static str = "packing";
    const EXAMPLE: &'static str = include_str!("../../../models/packing.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("soma", include_str!("../../../models/soma.json"))];

    type Solution = Tiling;

    fn validate(&self) -> Result<()> {
        self.validate_fields()
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Tiling>> {
        let (board, poses) = (
            Board::new(self.board().cells(), control)?,
            self.poses(control)?,
        );
        limit_entries(
            poses
                .iter()
                .flatten()
                .map(|pose| board.most_entries(pose))
                .fold(0, u64::saturating_add),
        )?;
        let mut cover = Cover::new(control);
        cover.exactly_once(board.cells.iter().copied().map(Item::Cell))?;
        let mut shapes = Vec::new();
        for (index, piece) in self.pieces().iter().enumerate() {
            cover.times(Item::Piece(index), piece.copies())?;
            for pose in &poses[index] {
                control.check()?;
                for origin in board.origins(pose) {
                    let cells = geometry::at(pose, origin).map(Item::Cell);
                    cover.option(
                        Some((shapes.len(), origin)),
                        cells.chain([Item::Piece(index)]),
                    )?;
                }
                shapes.push((&piece.name, pose.clone()));
            }
        }
        let ([least, most], cells) = (self.area(), board.cells.len() as u128);
        if (least > cells && !self.fill)
            || (least < most && (least > cells || self.fill && most < cells))
        {
            // No weights would show this, and a search would take long to.
            cover.exactly_once([Item::Spare])?;
        } else if !self.fill && least < cells {
            // An option for each empty cell lets the search go cell by cell, and see room run out.
            cover.times(Item::Spare, 0..=(cells - least) as u32)?;
            board
                .cells
                .iter()
                .try_for_each(|&cell| cover.option(None, [Item::Cell(cell), Item::Spare]))?;
        }
        self.state_symmetries(&mut cover, &board, &poses, control)?;
        cover.explain(move |witness| Some(self.reason(witness, &board, &poses)));
        cover.decode(move |placed| {
            let placement = |(shape, origin): (usize, Cell)| {
                let (name, pose) = &shapes[shape];
                let cells = geometry::at(pose, origin).map(|cell| self.coordinates(cell));
                Placement {
                    piece: name.to_string(),
                    cells: cells.collect(),
                }
            };
            Tiling {
                placements: placed.into_iter().flatten().map(placement).collect(),
            }
        })
    }

    fn check(&self, tiling: &Tiling) -> Result<(), String> {
        rules::check(self, tiling)
    }

    fn render(&self, tiling: &Tiling) -> Text {
        views::text(self, tiling)
    }

    fn picture(&self, tiling: &Tiling) -> Option<Picture> {
        Some(views::picture(self, tiling))
    }

    fn hint(&self, tiling: &Tiling) -> Option<Hint<Tiling>> {
        let first = tiling.placements.first();
        let step = Tiling {
            placements: Vec::from_iter(first.cloned()),
        };
        let mut text = self.render(&step);
        text.push(first.map_or("No piece is needed.\n".into(), |first| {
            format!("Place {}.\n", escaped(&first.piece))
        }));
        Some(Hint::new(step, tiling.placements.len() as u64, text))
    }
}

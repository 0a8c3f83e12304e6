//! Packing: pieces made of squares, cubes, triangles or hexagons on a board.

mod editor;
mod fields;
mod geometry;
mod lattice;
mod reasons;
mod rules;
mod sets;
mod views;

use std::ptr;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Cover, Encoding};
use crate::error::Result;
use crate::model::limit_entries;
use crate::puzzle::{Editor, Hint, Puzzle};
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

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Placement {
    /// The name of the piece.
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

/// The layer, row and column of a cell that may be given without the first of them.
fn in_space(cell: &[i64]) -> [i64; 3] {
    [2, 1, 0].map(|axis| cell.iter().nth_back(axis).copied().unwrap_or(0))
}

impl Packing {
    fn poses(&self, control: &Control) -> Result<Vec<Poses>> {
        let is_flat = self.board().is_flat();
        let is_allowed = |turn: &Turn| match self.moves {
            Moves::Fixed => turn.is_identity(),
            Moves::Flip if is_flat => true,
            _ => turn.is_rotation(),
        };
        let turns = self
            .grid
            .turns(is_flat)
            .into_iter()
            .filter(is_allowed)
            .collect_vec();
        let poses = |piece: &Piece| {
            let pose = |turn: &Turn| {
                Ok(control
                    .check()
                    .map(|()| turn.pose(self.grid, piece.shape.cells(self.grid)))?)
            };
            turns.iter().map(pose).collect()
        };
        self.pieces().iter().map(poses).collect()
    }

    /// The placed piece on each cell that has one.
    fn taken(&self) -> FxHashMap<Cell, &Placement> {
        let centre = |given: &[i64]| self.grid.centre(in_space(given).map(|at| at as i32));
        let placed = self.placed.iter();
        placed
            .flat_map(|placement| {
                placement
                    .cells
                    .iter()
                    .map(move |cell| (centre(cell), placement))
            })
            .collect()
    }

    /// States each rotation and reflection that keeps the board and what lies on it, and turns
    /// each piece into one with as many copies. Equal pieces keep their order.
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
        let (kinds, taken) = (kinds.zip(0..).into_group_map(), self.taken());
        for turn in self.grid.turns(self.board().is_flat()) {
            control.check()?;
            let Some(moved) = board.symmetry(turn) else {
                continue;
            };
            let mut images = vec![None; poses.len()];
            for ((poses, copies), pieces) in &kinds {
                let turned: Poses = poses
                    .iter()
                    .map(|pose| turn.pose(self.grid, pose.iter().copied()))
                    .collect();
                let partners = kinds.get(&(&turned, copies.clone())).into_iter().flatten();
                pieces
                    .iter()
                    .zip(partners)
                    .for_each(|(&piece, &partner): (&usize, _)| images[piece] = Some(partner));
            }
            let keeps_placed = |images: &Vec<usize>| {
                let names = self.pieces().iter().map(|piece| &piece.name);
                let renamed: FxHashMap<_, _> = names
                    .zip(images.iter().map(|&image| &self.pieces()[image].name))
                    .collect();
                let mut targets = FxHashMap::default();
                taken.iter().all(|(&cell, &placement)| {
                    taken.get(&moved(cell)).is_some_and(|&image| {
                        let target = *targets.entry(ptr::from_ref(placement)).or_insert(image);
                        ptr::eq(target, image) && *renamed[&placement.piece] == image.piece
                    })
                })
            };
            if let Some(images) = images
                .into_iter()
                .collect::<Option<Vec<usize>>>()
                .filter(keeps_placed)
            {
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
        self.grid.drawn_at(cell)[usize::from(self.board().is_flat())..]
            .iter()
            .map(|&at| at.into())
            .collect()
    }

    /// The least and the most cells that the pieces cover.
    fn area(&self) -> [u128; 2] {
        let area = |piece: &Piece, copies: u32| piece.shape.area() as u128 * u128::from(copies);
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
            Board::new(self.grid, self.board().cells(self.grid), control)?,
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
        let (mut shapes, taken) = (Vec::new(), self.taken());
        for (index, piece) in self.pieces().iter().enumerate() {
            cover.times(Item::Piece(index), piece.copies())?;
            for pose in &poses[index] {
                control.check()?;
                let is_open = |&origin: &Cell| {
                    let mut below =
                        geometry::at(pose, origin).map(|cell| taken.get(&cell).copied());
                    match below.next().flatten() {
                        None => below.all(|other| other.is_none()),
                        Some(first) => {
                            first.piece == piece.name
                                && below
                                    .all(|other| other.is_some_and(|other| ptr::eq(other, first)))
                        }
                    }
                };
                for origin in board.origins(pose).filter(is_open) {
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
                .filter(|&cell| !taken.contains_key(cell))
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
                    cells: cells.sorted().collect(),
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

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn picture(&self, tiling: &Tiling) -> Option<Picture> {
        Some(views::picture(self, tiling))
    }

    fn hint(&self, tiling: &Tiling) -> Option<Hint<Tiling>> {
        let is_new = |placement: &&Placement| {
            !self
                .placed
                .iter()
                .any(|placed| placed.cells.contains(&placement.cells[0]))
        };
        let first = tiling.placements.iter().find(is_new);
        let step = Tiling {
            placements: Vec::from_iter(first.cloned()),
        };
        let placements = [&self.placed[..], &step.placements].concat();
        let mut text = self.render(&Tiling { placements });
        text.push(first.map_or("No piece is needed.\n".into(), |first| {
            format!("Place {}.\n", escaped(&first.piece))
        }));
        let left = tiling.placements.len() - self.placed.len();
        Some(Hint::new(step, left as u64, text))
    }
}

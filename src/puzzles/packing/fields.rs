//! The fields of a packing, and the board and the pieces that they stand for.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::geometry::Cell;
use super::lattice::Lattice;
use super::{Placement, rules, sets};
use crate::error::{Error, Result};
use crate::model::board_cells;
use crate::puzzles::common::all_ok;
use crate::puzzles::common::by_type::by_type;
use crate::puzzles::common::drawing::marked;
use crate::puzzles::common::row_checks::validate_marks;
use crate::show::words::escaped;

/// Put the pieces on the board with no overlap.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Packing {
    /// The cells to fill.
    pub(super) board: Space,
    /// The pieces, or the name of a standard set.
    pub(super) pieces: Pieces,
    /// The shape of the cells.
    #[serde(default, skip_serializing_if = "Lattice::is_squares")]
    pub(super) grid: Lattice,
    /// The pieces that lie on the board already.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) placed: Vec<Placement>,
    /// How a piece may be turned.
    #[serde(default)]
    pub(super) moves: Moves,
    /// Whether every cell must be covered.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub(super) fill: bool,
    /// The board that its sizes stand for.
    #[serde(skip)]
    drawn: OnceLock<Drawing>,
}

fn yes() -> bool {
    true
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected sizes such as [6, 10], a list of rows of `#` and `.`, or a list of such layers"
)]
pub(super) enum Space {
    Drawn(Drawing),
    /// `[rows, columns]` or `[layers, rows, columns]`.
    Sizes(Vec<u64>),
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Pieces {
    /// One of each shape.
    #[schemars(extend("enum" = sets::NAMES))]
    Named(String),
    Listed(Vec<Piece>),
}

by_type!(Pieces, "a list of pieces, or the name of a set", text: Pieces::Named, list: Pieces::Listed);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Piece {
    /// What solutions call it.
    pub name: String,
    /// Its cells.
    pub shape: Drawing,
    /// How many are used. Copies are interchangeable.
    #[serde(default)]
    pub copies: Copies,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Copies {
    Exactly(u32),
    /// The least and the most.
    Between([u32; 2]),
}

by_type!(Copies, "a whole number, or [least, most]", number: Copies::Exactly, list: Copies::Between);

impl Default for Copies {
    fn default() -> Self {
        Copies::Exactly(1)
    }
}

impl Piece {
    pub fn copies_in_words(&self) -> String {
        match self.copies {
            Copies::Exactly(copies) => copies.to_string(),
            Copies::Between([least, most]) => format!("from {least} to {most}"),
        }
    }

    pub fn copies(&self) -> RangeInclusive<u32> {
        match self.copies {
            Copies::Exactly(copies) => copies..=copies,
            Copies::Between([least, most]) => least..=most,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a list of rows of `#` and `.`, or a list of such layers"
)]
pub(super) enum Drawing {
    /// Rows of `#` and `.`.
    Flat(Vec<String>),
    /// Layers of such rows.
    Solid(Vec<Vec<String>>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Moves {
    /// Not at all.
    Fixed,
    /// By rotations.
    Rotate,
    /// On a flat board also by turning it over.
    #[default]
    Flip,
}

impl Drawing {
    pub fn layers(&self) -> &[Vec<String>] {
        match self {
            Drawing::Flat(rows) => std::slice::from_ref(rows),
            Drawing::Solid(layers) => layers,
        }
    }

    pub fn is_flat(&self) -> bool {
        matches!(self, Drawing::Flat(_))
    }

    /// The centres of the cells.
    pub fn cells(&self, lattice: Lattice) -> impl Iterator<Item = Cell> + Clone {
        let layers = (0..).zip(self.layers());
        layers.flat_map(move |(layer, rows)| {
            marked(rows)
                .map(move |[row, column]| lattice.centre([layer, row as i32, column as i32]))
        })
    }

    pub fn area(&self) -> usize {
        self.layers().iter().map(|rows| marked(rows).count()).sum()
    }

    fn validate(&self, field: &str) -> Result<()> {
        for (layer, rows) in self.layers().iter().enumerate() {
            validate_marks(
                rows,
                &if self.is_flat() {
                    field.into()
                } else {
                    format!("{field}[{layer}]")
                },
            )?;
        }
        if self.area() == 0 {
            return Err(Error::input("there is no `#` here").in_field(field));
        }
        let (layers, rows) = (self.layers().iter(), self.layers().iter().flatten());
        let all_rows = layers.len() as u64 * layers.map(Vec::len).max().unwrap_or(0) as u64;
        let cells = board_cells(all_rows, rows.map(String::len).max().unwrap_or(0) as u64);
        cells.map(drop).map_err(|error| error.in_field(field))
    }
}

impl Packing {
    pub(super) fn board(&self) -> &Drawing {
        let rows = |rows: u64, columns: u64| vec!["#".repeat(columns as usize); rows as usize];
        match &self.board {
            Space::Drawn(drawing) => drawing,
            Space::Sizes(sizes) => self.drawn.get_or_init(|| match sizes[..] {
                [layers, high, wide] => Drawing::Solid(vec![rows(high, wide); layers as usize]),
                _ => Drawing::Flat(rows(sizes[0], sizes[1])),
            }),
        }
    }

    /// Whether its pieces are a standard set whose cells are no squares.
    pub(super) fn has_set_of_another_grid(&self) -> bool {
        matches!(&self.pieces, Pieces::Named(name) if sets::named(name).is_none_or(|own| !own.0.is_squares()))
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        match &self.pieces {
            Pieces::Named(name) => sets::named(name).map_or(&[], |(_, pieces)| pieces),
            Pieces::Listed(pieces) => pieces,
        }
    }

    fn validate_board(&self) -> Result<()> {
        let cells = match &self.board {
            Space::Drawn(drawing) => return drawing.validate("board"),
            Space::Sizes(sizes) => match sizes[..] {
                [rows, columns] => board_cells(rows, columns),
                [layers, rows, columns] => board_cells(layers.saturating_mul(rows), columns),
                _ => Err(Error::input("a board has two sizes or three")),
            },
        };
        cells.map(drop).map_err(|error| error.in_field("board"))
    }

    pub(super) fn validate_fields(&self) -> Result<()> {
        let board = self.validate_board();
        // A board of sizes is drawn when it is first needed, so it must be within its limit.
        if let Space::Sizes(_) = self.board {
            board.clone()?;
        }
        if board.is_ok() && !self.grid.is_squares() && !self.board().is_flat() {
            let cause = format!("a board of {} has no layers", self.grid.name());
            return Err(Error::input(cause).in_field("grid"));
        }
        all_ok!(board, self.validate_pieces())?;
        if self.placed.is_empty() {
            return Ok(());
        }
        let laid = rules::lay(self, &self.placed);
        laid.map(drop)
            .map_err(|(index, cause)| Error::input(cause).in_field(format!("placed[{index}]")))
    }

    fn validate_pieces(&self) -> Result<()> {
        let is_too_solid = |piece: &Piece| self.board().is_flat() && !piece.shape.is_flat();
        if let Pieces::Named(name) = &self.pieces {
            let error = match sets::named(name) {
                None => Error::input(format!("there is no set of pieces `{}`", escaped(name)))
                    .with_help(format!("the sets are {}", sets::NAMES.join(", ")))
                    .suggesting(name, sets::NAMES),
                Some((lattice, _)) if lattice != self.grid => Error::input(format!(
                    "these pieces are made of {}, but the board of {}",
                    lattice.name(),
                    self.grid.name()
                ))
                .with_help(format!("set `grid` to `{}`", lattice.name())),
                Some((_, pieces)) if pieces.iter().any(is_too_solid) => {
                    Error::input("these pieces have layers, but the board is flat")
                }
                Some(_) => return Ok(()),
            };
            return Err(error.in_field("pieces"));
        }
        let mut names = FxHashSet::default();
        Error::gather(self.pieces().iter().enumerate().map(|(index, piece)| {
            piece.shape.validate(&format!("pieces[{index}].shape"))?;
            let (least, most) = piece.copies().into_inner();
            let (field, cause) = match piece.copies {
                _ if !names.insert(&piece.name) => (
                    "name",
                    format!(
                        "two pieces are called `{}`; equal ones take `copies`",
                        piece.name
                    ),
                ),
                Copies::Exactly(0) => (
                    "copies",
                    "a piece needs at least one copy, or a range such as [0, 1]".into(),
                ),
                _ if least > most => (
                    "copies",
                    format!("the least, {least}, is above the most, {most}"),
                ),
                _ if piece.shape.area() > 1 << 16 => (
                    "shape",
                    "the shape is past the limit of 65,536 cells".into(),
                ),
                _ if is_too_solid(piece) => (
                    "shape",
                    "the shape has layers, but the board is flat".into(),
                ),
                _ => return Ok(()),
            };
            Err(Error::input(cause).in_field(format!("pieces[{index}].{field}")))
        }))
        .map(drop)
    }
}

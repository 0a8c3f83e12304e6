//! The built-in puzzles, for programs that solve them without the command line.
//!
//! Apart from [kinds](Kind), they have no methods of their own. A puzzle deserialises from the fields of its
//! model file, less `puzzle`, and a solution serialises as it does in a result.
//!
//! ```
//! use engine::{Engine, Options, puzzles::Toggle};
//! use serde_json::json;
//!
//! let lights: Toggle = serde_json::from_value(json!({"rows": 3, "cols": 3}))?;
//! let outcome = Engine::standard().solve(&lights, &Options::default())?;
//! assert_eq!(json!(outcome.solutions), json!([{"presses": [0, 2, 4, 6, 8]}]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod common;
mod language;
pub mod links;

// Exact covers.
pub(crate) mod exact_cover;
pub(crate) mod fillit;
pub(crate) mod packing;
pub(crate) mod queens;
pub(crate) mod sudoku;

// Linear systems.
pub(crate) mod gf2;
pub(crate) mod toggle;

// Graphs.
pub(crate) mod graph;
pub(crate) mod knights_tour;

// State spaces.
pub(crate) mod colour_sort;
pub(crate) mod set;

// Tasks.
pub(crate) mod moves;
pub(crate) mod pegs;
pub(crate) mod sas;
pub(crate) mod sliding_blocks;
pub(crate) mod sliding_tiles;
pub(crate) mod sokoban;

// Clauses.
pub(crate) mod sat;

// Integers.
pub(crate) mod constraints;
pub(crate) mod flatzinc;
pub(crate) mod kakuro;
pub(crate) mod kinds;
pub(crate) mod nonogram;
pub(crate) mod slitherlink;

pub use colour_sort::ColourSort;
pub use common::data::read_table;
pub use constraints::Constraints;
pub use exact_cover::ExactCover;
pub use fillit::Fillit;
pub use flatzinc::FlatZinc;
pub use gf2::Gf2;
pub use graph::Graph;
pub use kakuro::Kakuro;
pub use kinds::{Answer, Board, Journey, Kind, OnGrid};
pub use knights_tour::KnightsTour;
pub use moves::Moves;
pub use nonogram::Nonogram;
pub use packing::Packing;
pub use pegs::Pegs;
pub use queens::Queens;
pub use sas::Sas;
pub use sat::Sat;
pub use set::Set;
pub use sliding_blocks::SlidingBlocks;
pub use sliding_tiles::SlidingTiles;
pub use slitherlink::Slitherlink;
pub use sokoban::Sokoban;
pub use sudoku::Sudoku;
pub use toggle::Toggle;

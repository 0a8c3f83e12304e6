//! The puzzle trait, and the built-in puzzles: one file or folder each. No puzzle searches.

mod dealer;
mod definition;
mod format;
mod game;

// Exact covers.
mod drawing;
pub(crate) mod exact_cover;
pub(crate) mod fillit;
pub(crate) mod packing;
pub(crate) mod queens;
pub(crate) mod sudoku;

// Linear systems.
pub(crate) mod gf2;
mod tiles;
pub(crate) mod toggle;

// Graphs.
pub(crate) mod graph;
pub(crate) mod knights_tour;
mod no_tour;

// State spaces.
pub(crate) mod colour_sort;
mod palette;
pub(crate) mod set;
mod spelling;

// Clauses.
pub(crate) mod sat;

pub use dealer::Dealer;
pub use definition::{Encoder, Hint, Puzzle};
pub use format::{Format, Source};
pub use game::Game;

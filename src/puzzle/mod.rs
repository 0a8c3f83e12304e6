//! The puzzle trait, and the built-in puzzles: one file or folder each. No puzzle searches.

mod dealer;
mod definition;
mod format;
mod game;

// Exact covers.

// Linear systems.

// Graphs.

// State spaces.

// Clauses.

pub use dealer::Dealer;
pub use definition::{Encoder, Hint, Puzzle};
pub use format::{Format, Source};
pub use game::Game;

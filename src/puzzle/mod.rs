//! What a puzzle is, with its formats, its game and its generator.

mod dealer;
mod definition;
pub(crate) mod erased;
mod format;
mod game;
mod row_shape;
mod source;

pub use dealer::Dealer;
pub(crate) use dealer::{Dealing, Generator, WithClues, deal};
pub use definition::{Encoder, Hint, Puzzle, Score};
pub use format::Format;
pub(crate) use format::{Splitter, Verifier};
pub use game::Game;
pub(crate) use source::Setting;
pub use source::Source;

//! What a puzzle is, with its formats, its game and its generator.

mod dealer;
mod definition;
mod format;
mod game;
mod source;

pub use dealer::Dealer;
pub use definition::{Encoder, Hint, Puzzle, Score};
pub use format::Format;
pub(crate) use format::{Splitter, Verifier};
pub use game::Game;
pub use source::Source;
pub(crate) use source::{Reservations, Setting};

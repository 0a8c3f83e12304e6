//! Builders that turn a puzzle into a model, in the author's own types.
//!
//! Each builder takes typed keys, and its `decode` takes a closure from the chosen keys or values
//! to the puzzle's solution. The result is the [`Encoding`] that
//! [`Puzzle::encode`](crate::Puzzle::encode) returns.

mod clauses;
mod cover;

mod encoding;

mod equations;
mod tour;

mod pack;
mod states;

pub use clauses::Clauses;
pub use cover::Cover;

pub use encoding::Encoding;

pub use equations::Equations;
pub use tour::Tour;

pub use pack::Pack;
pub use states::{Moves, States};

//! Builders that turn a puzzle into a model, in the author's own types.
//!
//! Each builder takes typed keys, and its `decode` takes a closure from the chosen keys or values
//! to the puzzle's solution. The result is the [`Encoding`] that
//! [`Puzzle::encode`](crate::Puzzle::encode) returns. There is no other way to make one: the
//! built-in puzzles use these builders too.

mod adjacency;
mod clauses;
mod cover;
mod encoding;
mod equations;
mod integers;
mod keys;
mod moves;
mod operators;
mod pack;
mod prepared;
mod state;
mod states;
mod tour;

pub use clauses::Clauses;
pub use cover::Cover;
pub use encoding::Encoding;
pub(crate) use encoding::Names;
pub(crate) use encoding::{Decoder, Explainer, Window, next_stage};
pub use equations::Equations;
pub use integers::{Condition, Int, Integers, Operand, Seed};
pub use moves::Moves;
pub use operators::{Operators, Term};
pub use pack::Pack;
pub use prepared::Prepared;
pub use state::State;
pub use states::States;
pub use tour::Tour;

pub use crate::model::constraints::{ValueOrder, VariableOrder};
pub(crate) use encoding::Selector;

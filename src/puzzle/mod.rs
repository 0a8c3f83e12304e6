//! What a puzzle is, with its formats, its editor, its game and its generator.

mod dealer;
mod definition;
mod editor;
pub(crate) mod erased;
mod format;
mod game;
mod logic;
mod row_shape;
mod source;
mod toml;

pub use crate::model::incremental::{Predicate, Reply};
pub use dealer::{Dealer, Difficulty};
pub(crate) use dealer::{Dealing, Generator, Loader, WithClues, deal};
pub use definition::{Encoder, Hint, Puzzle, Score};
pub use editor::{Edit, Editor, Key, Panel, Selection, Typed, Widget};
pub use format::Format;
pub(crate) use format::{Splitter, Verifier};
pub use game::{Game, Question};
pub use logic::{Focus, Logic, Unknown};
pub(crate) use source::Setting;
pub use source::Source;

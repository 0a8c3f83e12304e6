//! The built-in puzzles, compiled as an outside crate. If this builds, they use nothing of the
//! engine but its public API.
//!
//! Each module stands for the layer of its name, and holds what the engine exports of that. Two
//! files of helpers for wording, which any crate could write, are compiled in with the puzzles.

// The puzzles' own unit tests look inside models, and run with the library's.
#![cfg(not(test))]

#[path = "../../src/puzzles/mod.rs"]
pub mod puzzles;

#[path = "../../src/error/nearest.rs"]
mod nearest;
#[allow(dead_code, reason = "the rest of the engine uses some of these")]
#[path = "../../src/show/words.rs"]
mod words;

use engine::{encode, model};

mod control {
    pub use engine::{Control, Ticker};
}

mod error {
    pub use engine::{Error, ErrorKind, Result, Stop};

    pub(crate) use crate::nearest::nearest;
}

mod puzzle {
    pub use engine::edit::{Editor, Key};
    pub use engine::play::Question;
    pub use engine::{
        Dealer, Difficulty, Encoder, Focus, Format, Game, Hint, Logic, Predicate, Puzzle, Reply,
        Score, Source, Unknown,
    };
}

mod show {
    pub use engine::show::*;

    pub(crate) mod words {
        pub(crate) use crate::words::*;
    }
}

//! A generic puzzle solver that never claims what it has not proved.
//!
//! A [`Puzzle`] is [encoded](encode) into a common [model], a [`Backend`] solves the model, and
//! the answer is decoded and checked by the puzzle's own rules. An [`Engine`] holds the puzzles
//! and backends, and finds the route between them.
//!
//! # Solving a file
//!
//! [`Engine::answer`] takes the bytes of any file that the command line reads, and gives a
//! [`Report`]. That serialises as the command line's JSON, and draws itself.
//!
//! ```
//! use engine::{Engine, Input, Options, Request, Status};
//!
//! let (engine, options) = (Engine::standard(), Options::default());
//! let lights = Input::bytes("lights.toggle", "110\n100\n000\n");
//! let report = engine.answer(lights, &Request::solve(), &options)?;
//! assert_eq!((report.status, report.objective), (Status::Optimal, Some(1)));
//! assert_eq!(serde_json::to_string(&report.solutions)?, r#"[{"presses":[0]}]"#);
//! assert!(report.svg().is_some_and(|picture| picture.starts_with("<svg")));
//!
//! // An error knows its place.
//! let misspelt = Input::bytes("a.json", r#"{"puzzle": "queens", "size": "eight"}"#);
//! let error = engine.answer(misspelt, &Request::count(), &options).unwrap_err();
//! assert_eq!(error.place().field.as_deref(), Some("size"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Reaching a limit is no error: the report's [`Status`] says how much was proved. The steps of
//! that call are public too. [`Engine::open`] and [`Engine::read`] take a file of many puzzles,
//! [`Engine::stream`] hands on solutions as they come, and an [`Instance`] can be
//! [checked](Instance::check), [played](Instance::play) and [exported](Engine::export).
//!
//! # Adding a puzzle
//!
//! A puzzle is a type whose fields are those of its model file. It needs an encoder, and a check
//! that shares no code with that. Here a ring of seats is to be paired off, each with a neighbour:
//! an exact cover in which the seats are the items and the pairs are the options.
//!
//! ```
//! use engine::encode::{Cover, Encoding};
//! use engine::{Control, Engine, Input, Options, Puzzle, Request, Result, schemars};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! #[schemars(crate = "engine::schemars")]
//! struct Pairs {
//!     seats: u8,
//! }
//!
//! impl Puzzle for Pairs {
//!     const NAME: &str = "pairs";
//!     const EXAMPLE: &str = r#"{"seats": 6}"#;
//!     /// The first seat of each pair, going round the ring.
//!     type Solution = Vec<u8>;
//!
//!     fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Vec<u8>>> {
//!         let mut cover = Cover::new(control);
//!         cover.exactly_once(0..self.seats)?;
//!         for seat in (0..self.seats).filter(|_| self.seats > 1) {
//!             cover.option(seat, [seat, (seat + 1) % self.seats])?;
//!         }
//!         cover.decode(|firsts| firsts)
//!     }
//!
//!     fn check(&self, firsts: &Vec<u8>) -> Result<(), String> {
//!         let every_other = |from: u8| firsts.iter().copied().eq((from..self.seats).step_by(2));
//!         match self.seats % 2 == 0 && (every_other(0) || every_other(1)) {
//!             true => Ok(()),
//!             false => Err("not every seat is in exactly one pair".into()),
//!         }
//!     }
//! }
//!
//! // A value is solved as it is, and its solutions keep their type.
//! let (engine, options) = (Engine::standard().puzzle::<Pairs>(), Options::default());
//! assert_eq!(engine.solve(&Pairs { seats: 4 }, &options)?.solutions[0].len(), 2);
//!
//! // Once it is registered, its files are read like any other's.
//! let file = Input::bytes("ring.json", r#"{"puzzle": "pairs", "seats": 7}"#);
//! assert_eq!(engine.answer(file, &Request::count(), &options)?.text().to_string(), "0\n");
//! # Ok::<(), engine::Error>(())
//! ```
//!
//! # Features
//!
//! `cli`, which is on by default, adds the command line as `cli::run`. Everything else works
//! without it, in WebAssembly too.

// The layers, each of which imports only those above it. `tests/layers.rs` holds this.
mod error;

mod platform;

mod control;

pub mod show;

mod json;

pub mod model;

mod cdcl;
mod certify;
mod clauses;

pub mod encode;

mod backend;
mod puzzle;

mod backends;
pub mod puzzles;
mod reduce;

mod prove;

mod io;

mod solve;

#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;
pub mod testing;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(test)]
mod seeded;

pub mod catalogue {
    //! What an engine has registered, from [`Engine::catalogue`](crate::Engine::catalogue).

    pub use crate::solve::{About, BackendEntry, Catalogue, PuzzleEntry};
}

pub mod play {
    //! Any puzzle as a game, for any front.

    pub use crate::puzzle::Question;
    pub use crate::solve::{Advice, Length, Play, Reason};
}

pub mod edit {
    //! Any puzzle entered by touch, for any front. [`Engine::draft`](crate::Engine::draft) begins that.

    pub use crate::puzzle::{Edit, Editor, Key, Panel, Selection, Typed, Widget};
    pub use crate::solve::{Draft, Edited};
}

pub use backend::{Backend, Findings, Incremental, Predicate, Reply, Share};
pub use control::{Control, Glimpse, Options, Ticker};
pub use error::{Error, ErrorKind, Place, Result, Stop};
pub use io::explanation::{Explanation, Step};
pub use io::read::{Document, Entry, Input};
pub use io::report::Report;
pub use io::solution::Solution;
pub use puzzle::{
    Dealer, Difficulty, Encoder, Focus, Format, Game, Hint, Logic, Puzzle, Score, Source, Unknown,
};
/// The version whose `JsonSchema` a [`Puzzle`] implements.
pub use schemars;
pub use solve::{Engine, Instance, Outcome, Request, Status, Verdict, Verification, Wishes};

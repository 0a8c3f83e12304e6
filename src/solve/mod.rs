//! The engine: what is registered, and the way from a puzzle to a checked result.

mod catalogue;
mod claims;
mod classes;
mod conflict;
mod draft;
mod explain;
mod export;
mod fingerprint;
mod game;
mod generate;
mod instance;
mod judge;
mod kinds;
mod outcome;
mod play;
mod portfolio;
mod proof;
mod questions;
mod reason;
pub(crate) mod registry;
mod remedy;
mod request;
pub(crate) mod route;
mod run;
mod schema;
pub(crate) mod standard;
mod verify;

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::Value;

use crate::backend::Backend;
use crate::control::{Control, Options};
use crate::error::Result;
pub use crate::io::status::Status;
use crate::model::Query;
use crate::puzzle::erased::{self, AnyPuzzle, AnySolution};
use crate::puzzle::{Format, Puzzle};
pub use catalogue::{About, BackendEntry, Catalogue, PuzzleEntry};
pub(crate) use claims::Claims;
pub use draft::{Draft, Edited};
pub use explain::Reason;
pub use game::{Advice, Length};
pub use generate::Wishes;
pub use instance::Instance;
pub use judge::Verdict;
#[cfg(feature = "cli")]
pub(crate) use kinds::is_kind_file;
pub use outcome::Outcome;
pub use play::Play;
#[cfg(feature = "cli")]
pub(crate) use proof::check_proof_path;
pub use request::Request;
pub use verify::Verification;

/// Puzzles, backends, and the reductions between their models.
///
/// Solving takes any [`Puzzle`]; registering one is what lets the engine read its files.
/// A run that reaches a limit is not an error: its [`Outcome`] says what was found until then.
#[derive(Clone)]
#[must_use]
pub struct Engine {
    puzzles: Vec<Arc<dyn registry::PuzzleType>>,
    /// Formats that may hold any puzzle, and are read into its model.
    model_formats: Vec<Arc<Format<Value>>>,
    backends: Vec<Arc<dyn Backend>>,
    /// How many of the first backends go ahead of all others, whatever reductions they need.
    preferred: usize,
    /// The shorter first.
    chains: Vec<route::Chain>,
}

impl Engine {
    fn empty() -> Self {
        Engine {
            puzzles: Vec::new(),
            model_formats: Vec::new(),
            backends: Vec::new(),
            preferred: 0,
            chains: Vec::new(),
        }
    }

    /// Registers a backend, in place of any of the same name. A new one runs when it is named,
    /// and in comparisons. It takes part in the default if it asks for a [share](Backend::share).
    pub fn backend(mut self, backend: impl Backend + 'static) -> Self {
        match self
            .backends
            .iter_mut()
            .find(|old| old.name() == backend.name())
        {
            Some(old) => *old = Arc::new(backend),
            None => self.backends.push(Arc::new(backend)),
        }
        self
    }

    /// Registers a backend ahead of all others: by default it gets every model that it can take,
    /// even through a reduction. If it asks for a [share](Backend::share), it leads the others.
    pub fn preferred_backend(mut self, backend: impl Backend + 'static) -> Self {
        let is_replaced = |old: &Arc<dyn Backend>| old.name() == backend.name();
        self.preferred += usize::from(!self.backends[..self.preferred].iter().any(is_replaced));
        self.backends.retain(|old| !is_replaced(old));
        self.backends.insert(0, Arc::new(backend));
        self
    }

    pub(crate) fn backends(&self) -> impl Iterator<Item = &dyn Backend> {
        self.backends.iter().map(|backend| &**backend)
    }

    /// Finds one solution: the best, where the puzzle has an objective.
    pub fn solve<P: Puzzle>(&self, puzzle: &P, options: &Options) -> Result<Outcome<P::Solution>> {
        self.validate_and_run(puzzle, Query::Best, options)
            .map(Outcome::typed)
    }

    /// Hands each solution to `visit` as it is found, until there is no other or `visit` breaks.
    pub fn each<P: Puzzle>(
        &self,
        puzzle: &P,
        options: &Options,
        mut visit: impl FnMut(P::Solution) -> ControlFlow<()>,
    ) -> Result<Outcome<P::Solution>> {
        let control = Control::new(options);
        Puzzle::validate(puzzle)?;
        let receiver = &mut |_: &str, solution| visit(erased::typed(solution));
        self.run(puzzle, Query::All.into(), &control, receiver)
            .map(Outcome::typed)
    }

    /// Counts the solutions without keeping them.
    pub fn count<P: Puzzle>(&self, puzzle: &P, options: &Options) -> Result<Outcome<P::Solution>> {
        self.validate_and_run(puzzle, Query::Count, options)
            .map(Outcome::typed)
    }

    /// Counts once the solutions that the puzzle's symmetries turn into each other.
    pub fn count_up_to_symmetry<P: Puzzle>(
        &self,
        puzzle: &P,
        options: &Options,
    ) -> Result<Outcome<P::Solution>> {
        self.validate_and_run(puzzle, Query::CountUpToSymmetry, options)
            .map(Outcome::typed)
    }

    pub(crate) fn validate_and_run(
        &self,
        puzzle: &dyn AnyPuzzle,
        query: Query,
        options: &Options,
    ) -> Result<Outcome<AnySolution>> {
        let control = Control::new(options);
        puzzle.validate()?;
        self.collect(puzzle, query, usize::MAX, &control)
    }

    /// Runs `query`, and keeps up to `most` solutions in the outcome.
    pub(crate) fn collect(
        &self,
        puzzle: &dyn AnyPuzzle,
        query: Query,
        most: usize,
        control: &Control,
    ) -> Result<Outcome<AnySolution>> {
        let mut solutions = Vec::new();
        let outcome = self.run(puzzle, query.into(), control, &mut |_, solution| {
            solutions.push(solution);
            if solutions.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(Outcome {
            solutions,
            ..outcome
        })
    }
}

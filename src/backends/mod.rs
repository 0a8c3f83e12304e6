//! The built-in backends: one folder each. None knows a puzzle.
//!
//! A technique's file opens with its name and its idea.
//! `docs/terms.md` explains the terms and lists the sources. Each folder's numbers are in its
//! `tuning.rs`, except those that a data layout or an instruction set fixes.

mod common;
pub(crate) mod incremental;

// Exact covers.
pub(crate) mod bitset;

// Linear systems.
pub(crate) mod gauss;

// Graphs.
pub(crate) mod frontier;
pub(crate) mod hamilton;

// State spaces.
pub(crate) mod dfs;
pub(crate) mod search;

// Tasks.
pub(crate) mod planning;

// Integer constraints.
pub(crate) mod propagate;

// Clauses.
pub(crate) mod components;
pub(crate) mod sat;
pub(crate) use sat::Sat;
#[cfg(any(test, fuzzing))]
pub(crate) use sat::read_output;

// Other people's solvers.
mod dancing_links;
pub(crate) use dancing_links::DancingLinks;
mod pumpkin;
pub(crate) use pumpkin::Pumpkin;

use crate::error::Error;
use crate::model::Model;

/// The error for a model of a kind that the backend did not list.
fn wrong_kind(model: &Model) -> Error {
    Error::internal(format!("a backend was given a {} model", model.kind()))
}

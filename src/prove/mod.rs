//! Finds and writes what [`certify`](crate::certify) checks. Nothing here is trusted, so it may use
//! the backends' methods.

pub(crate) mod clauses;
pub(crate) mod cover;
pub(crate) mod helpers;
pub(crate) mod record;
#[cfg(test)]
mod tests;
mod tuning;
mod witness;
mod writer;

use std::sync::Arc;

use crate::backend::Record;
use crate::certify::Refutation;
use crate::model::Kind;
pub(crate) use witness::confirm;
pub(crate) use writer::Writer;

/// What a run leaves behind for its certificate.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// The puzzle's address, which tells it from others.
    pub puzzle: usize,
    /// Which of the puzzle's encoders was used. The main one is 0.
    pub encoder: usize,
    /// One for each stage that has no solution.
    pub refuted: Vec<Refuted>,
    /// The best answer to the next stage and its objective, if it has one.
    pub best: Option<(Vec<u32>, i128)>,
    /// The steps that have ruled out a better one, if they were recorded.
    pub record: Option<Arc<Record>>,
}

/// How a model was found to have no solution.
#[derive(Clone, Debug)]
pub(crate) struct Refuted {
    /// The kind of model that the backend saw, if that was a reduction.
    pub through: Option<Kind>,
    /// What its witness came to, if that is short.
    pub refutation: Option<Refutation>,
    /// The steps of its search, if they were recorded.
    pub record: Option<Arc<Record>>,
}

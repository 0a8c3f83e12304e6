//! The backend trait, and the built-in backends: one file or folder each. None knows a puzzle.

mod findings;
mod first_in_order;
mod kernel;
mod parts;

// Exact covers.
pub(crate) mod bitset;

// Linear systems.
mod classes;
pub(crate) mod gauss;

// Graphs.
pub(crate) mod hamilton;

// State spaces.
pub(crate) mod dfs;
pub(crate) mod search;

// Clauses.
mod sat;
pub(crate) use sat::Sat;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub(crate) use sat::read_output;

// Other people's solvers.
mod dancing_links;
pub(crate) use dancing_links::DancingLinks;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Feature, Kind, Model, Query};
pub use findings::Findings;

/// An algorithm that solves models.
pub trait Backend: Send + Sync {
    /// What `--backend` calls it.
    fn name(&self) -> &str;

    /// The kinds of model that it takes. The engine reduces other kinds to these where it can.
    fn models(&self) -> &[Kind];

    /// The features that it handles in a model of this kind. With none, it is only asked for any
    /// one solution of a plain model.
    fn features(&self, _kind: Kind) -> &[Feature] {
        &[]
    }

    /// Answers `query`, and tells `findings` what it finds on the way.
    ///
    /// `Ok` claims that the work is complete: the last solution reported is the best, or all have
    /// been listed or counted. `Ok` with nothing reported therefore claims that there is no
    /// solution. Anything less must end in an error, normally the [`Stop`](crate::Stop) that
    /// `control` or `findings` returned. What was reported until then is kept.
    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()>;
}

/// The error for a model of a kind that the backend did not list.
fn wrong_kind(model: &Model) -> Error {
    Error::internal(format!("a backend was given a {} model", model.kind()))
}

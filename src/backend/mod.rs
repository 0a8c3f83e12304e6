//! What a backend is, and where it reports.

mod findings;
mod record;
mod share;

use std::sync::Arc;

use crate::control::Control;
use crate::error::{Error, Result};
pub use crate::model::incremental::{Incremental, Predicate, Reply};
use crate::model::{Feature, Kind, Model, Query};
pub use findings::Findings;
#[cfg(test)]
pub(crate) use findings::Transcript;
pub(crate) use findings::{Company, Lesson, Reported};
pub(crate) use record::{Log, Record};
pub use share::Share;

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

    /// Its part in the default portfolio, in which backends take turns. With the usual
    /// [`Share::NONE`] it takes none.
    ///
    /// `model` is the puzzle's own, before any reduction, so it may be of a kind that is not among
    /// [`Backend::models`]. The answer must be quick, and depend on the two arguments alone. A
    /// backend that takes turns should [tick](crate::Ticker) about once in 100 ns.
    fn share(&self, _model: &Model, _query: Query) -> Share {
        Share::NONE
    }

    /// Searches that share no state, and that take turns in its place for this query. Each has the
    /// backend's name, and its [share](Backend::share) is a part of the backend's. With none,
    /// [`Backend::solve`] is called. `model` is the puzzle's own.
    fn searches(&self, _model: &Model, _query: Query) -> Vec<Arc<dyn Backend>> {
        Vec::new()
    }

    /// Loads `model` for one question after another, if it can.
    fn incremental<'a>(
        &'a self,
        _model: &'a Model,
        _control: &'a Control,
    ) -> Result<Box<dyn Incremental + 'a>> {
        Err(Error::unsupported(format!(
            "{} does not solve incrementally",
            self.name()
        )))
    }

    /// Answers `query`, and tells `findings` what it finds on the way.
    ///
    /// `Ok` claims that the work is complete: the last solution reported is the best, or all have
    /// been listed or counted. `Ok` with nothing reported therefore claims that there is no
    /// solution. Anything less must end in an error, normally the [`Stop`](crate::Stop) that
    /// `control` or `findings` returned. What was reported until then is kept.
    ///
    /// A backend that finds a model not to suit it may return
    /// [`Error::unsupported`](crate::Error::unsupported) at any time. Unless it was named, the
    /// others then go on.
    ///
    /// Before a count, the backend is also asked for one solution, under a small limit.
    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()>;
}

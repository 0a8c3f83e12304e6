//! What a run has shown.

use std::time::Duration;

use crate::error::Stop;
use crate::io::status::Status;
use crate::model::{Count, Kind};
use crate::prove::Evidence;
use crate::puzzle::Score;
use crate::puzzle::erased::{AnySolution, typed};

/// The result of a run. A field that does not apply is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<S> {
    /// What is claimed.
    pub status: Status,
    /// The solutions, each checked by the puzzle. Empty where they went to a callback.
    pub solutions: Vec<S>,
    /// The objective of the solution.
    pub objective: Option<i128>,
    /// No solution is better than this: an upper bound if the objective is maximised.
    pub bound: Option<i128>,
    /// Whether a higher objective is better.
    pub is_maximised: bool,
    /// The number of solutions, from a finished count.
    pub count: Option<Count>,
    /// The solutions that an unfinished count had found.
    pub at_least: Option<Count>,
    /// Why there is no solution.
    pub reason: Option<String>,
    /// Why the run did not finish.
    pub stopped: Option<Stop>,
    /// The backend that answered, unless the run stopped before one was chosen.
    pub backend: Option<String>,
    /// The kind of model that the backend solved.
    pub model: Option<Kind>,
    /// How long the run took.
    pub elapsed: Duration,
    /// With [`Options::stats`](crate::Options::stats), the size of that model and the backend's
    /// counters.
    pub stats: Vec<(&'static str, u64)>,
    /// Whether the model ranks its solutions, so that every backend must give the same one first.
    pub(crate) is_ordered: bool,
    /// For a shard, the hashes of the model and of how its count was split.
    pub(crate) model_hash: Option<String>,
    pub(crate) split_hash: Option<String>,
    pub(crate) evidence: Evidence,
}

impl Outcome<AnySolution> {
    /// An outcome that claims nothing.
    pub(crate) fn unknown() -> Self {
        Outcome {
            status: Status::Unknown,
            solutions: Vec::new(),
            objective: None,
            bound: None,
            is_maximised: false,
            count: None,
            at_least: None,
            reason: None,
            stopped: None,
            backend: None,
            model: None,
            elapsed: Duration::ZERO,
            stats: Vec::new(),
            is_ordered: false,
            model_hash: None,
            split_hash: None,
            evidence: Evidence::default(),
        }
    }

    /// Sets the objective and the bound from the costs that they are in the model.
    pub(crate) fn set_costs(&mut self, cost: Option<i128>, bound: Option<i128>) {
        let value = |cost| Score::of_cost(cost, self.is_maximised).value();
        (self.objective, self.bound) = (cost.map(value), bound.map(value));
    }

    /// The same, with each solution as the type that it has.
    pub(crate) fn typed<S: 'static>(self) -> Outcome<S> {
        Outcome {
            status: self.status,
            solutions: self.solutions.into_iter().map(typed).collect(),
            objective: self.objective,
            bound: self.bound,
            is_maximised: self.is_maximised,
            count: self.count,
            at_least: self.at_least,
            reason: self.reason,
            stopped: self.stopped,
            backend: self.backend,
            model: self.model,
            elapsed: self.elapsed,
            stats: self.stats,
            is_ordered: self.is_ordered,
            model_hash: self.model_hash,
            split_hash: self.split_hash,
            evidence: self.evidence,
        }
    }
}

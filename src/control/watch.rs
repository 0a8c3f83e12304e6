//! A look at a run while it goes on, for a front that shows progress.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

/// How far a run has come. It is only for display: nothing in it is a result.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Glimpse {
    /// The time since the run began.
    pub elapsed: Duration,
    /// The solutions that have been listed or counted.
    pub solutions: u64,
    /// The best bound on the objective.
    pub bound: Option<i128>,
    /// An estimate of the share of a count that is done, from 0 to 1.
    pub share: Option<f64>,
}

#[derive(Clone)]
pub(crate) struct Watcher(pub Arc<dyn Fn(Glimpse) + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Watcher")
    }
}

//! Figures that a run keeps up to date for another thread to read.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Glimpse;
use crate::platform::threads::locked;

/// How far a run, or one backend in it, has come. The figures are shown, and decide whose turn it
/// is. No claim rests on them.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    ticks: AtomicU64,
    /// The same, each divided by the pace at its time.
    paced_ticks: AtomicU64,
    /// The percentage of its share that a backend takes, or 0 if it has not said.
    pub pace: AtomicU64,
    /// In a listing or a count, never more than there are.
    solutions: AtomicU64,
    /// The best lower bound on the cost so far.
    bound: Mutex<Option<i128>>,
    /// Whether the cost is the negative of what the user maximises.
    pub is_maximised: AtomicBool,
    /// The estimated share of a count that is done, in units of `1 / WHOLE`.
    share: AtomicU64,
    /// The microseconds that the slowest backend would take to end.
    teardown: AtomicU64,
    /// For one backend, the progress of the whole run.
    whole: Option<Arc<Progress>>,
}

impl Progress {
    const WHOLE: u64 = 1 << 48;

    /// The figures of one backend, which also show in these.
    pub fn part(self: &Arc<Self>) -> Arc<Self> {
        Arc::new(Progress {
            whole: Some(self.clone()),
            ..Progress::default()
        })
    }

    fn shown(&self) -> &Progress {
        self.whole.as_deref().unwrap_or(self)
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    pub fn paced_ticks(&self) -> u64 {
        self.paced_ticks.load(Relaxed)
    }

    pub fn add_ticks(&self, ticks: u64) {
        let paced = match self.pace.load(Relaxed) {
            0 => ticks,
            pace => (100 * ticks).div_ceil(pace),
        };
        self.paced_ticks.fetch_add(paced, Relaxed);
        self.ticks.fetch_add(ticks, Relaxed);
        if let Some(whole) = &self.whole {
            whole.add_ticks(ticks);
        }
    }

    /// Records that a further `share`, from 0 to 1, of the work is done.
    pub fn advance(&self, share: f64) {
        let units = (share * Self::WHOLE as f64) as u64;
        self.shown().share.fetch_add(units, Relaxed);
    }

    pub fn set_share(&self, share: f64) {
        let units = (share * Self::WHOLE as f64) as u64;
        self.shown().share.store(units, Relaxed);
    }

    /// The share that is done, from 0 to 1, if there is an estimate.
    pub fn share(&self) -> Option<f64> {
        let units = self.share.load(Relaxed);
        (units > 0).then(|| units as f64 / Self::WHOLE as f64)
    }

    pub fn teardown(&self) -> Duration {
        Duration::from_micros(self.shown().teardown.load(Relaxed))
    }

    pub fn raise_teardown(&self, time: Duration) {
        let micros = time.as_micros().min(u32::MAX.into()) as u64;
        self.shown().teardown.fetch_max(micros, Relaxed);
    }

    pub fn raise_bound(&self, bound: i128) {
        let mut known = locked(&self.bound);
        *known = known.max(Some(bound));
    }

    /// The best bound so far, in the user's terms.
    pub fn bound(&self) -> Option<i128> {
        let sign = if self.is_maximised.load(Relaxed) {
            -1
        } else {
            1
        };
        locked(&self.bound).map(|bound| sign * bound)
    }

    pub fn glimpse(&self, elapsed: Duration) -> Glimpse {
        let shown = self.shown();
        Glimpse {
            elapsed,
            solutions: shown.solutions(),
            bound: shown.bound(),
            share: shown.share(),
        }
    }

    pub fn solutions(&self) -> u64 {
        self.solutions.load(Relaxed)
    }

    pub fn add_solutions(&self, found: u64) {
        let total = self.solutions.fetch_add(found, Relaxed).wrapping_add(found);
        if let Some(whole) = &self.whole {
            whole.raise_solutions(total);
        }
    }

    /// Records that there are at least `total` solutions.
    pub fn raise_solutions(&self, total: u64) {
        self.solutions.fetch_max(total, Relaxed);
        if let Some(whole) = &self.whole {
            whole.raise_solutions(total);
        }
    }
}

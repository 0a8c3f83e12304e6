//! Figures that a run keeps up to date for another thread to show.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far a run has come. Nothing is ever concluded from these figures.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub nodes: AtomicU64,
    pub solutions: AtomicU64,
    /// The best lower bound so far, or zero.
    pub bound: AtomicU64,
    /// The estimated share of a count that is done, in units of `1 / WHOLE`.
    pub share: AtomicU64,
}

impl Progress {
    pub const WHOLE: u64 = 1 << 48;

    /// Records that a further `share`, from 0 to 1, of the work is done.
    pub fn advance(&self, share: f64) {
        self.share
            .fetch_add((share * Self::WHOLE as f64) as u64, Relaxed);
    }

    pub fn set_share(&self, share: f64) {
        self.share
            .store((share * Self::WHOLE as f64) as u64, Relaxed);
    }

    pub fn add_solutions(&self, found: u64) {
        self.solutions.fetch_add(found, Relaxed);
    }
}

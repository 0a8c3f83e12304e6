//! Says when a subtree is left to the dense search.
//!
//! That search is the quicker at each node, but must first build its tables. So the size at which
//! it takes over shrinks while its subtrees are too small to repay that, and grows while they are
//! not. Each walk learns this afresh, so that its ticks do not depend on the walks before it.

use crate::backends::bitset::tuning::{HAND_OVER_PATIENCE, LEAST_HAND_OVER};

pub(super) struct HandOver {
    /// The most options of a subtree that is handed over now, and ever.
    pub options: usize,
    most_options: usize,
    /// The cycles that handing over has saved since the size last changed.
    saved: i64,
}

impl HandOver {
    pub fn new(most_options: usize) -> Self {
        HandOver {
            options: most_options,
            most_options,
            saved: 0,
        }
    }

    /// Notes that a subtree of `options` took `loading` cycles to set up, which `gain` more repaid.
    pub fn learn(&mut self, options: usize, loading: u64, gain: i64) {
        self.saved += gain - loading as i64;
        if self.saved.unsigned_abs() < HAND_OVER_PATIENCE * loading {
            return;
        }
        let wanted = match std::mem::take(&mut self.saved) {
            ..0 => options / 2,
            _ => self.options + self.options / 2,
        };
        self.options = wanted.max(LEAST_HAND_OVER).min(self.most_options);
    }
}

//! Counts a planner's work.

use super::tuning::WORK_PER_TICK;
use crate::control::{Control, Ticker};
use crate::error::Stop;

pub(super) struct Meter<'a> {
    pub control: &'a Control,
    ticker: Ticker<'a>,
    pub work: u64,
    /// The states that have been expanded.
    pub nodes: u64,
}

impl<'a> Meter<'a> {
    pub fn new(control: &'a Control) -> Self {
        Meter {
            control,
            ticker: control.ticker(),
            work: 0,
            nodes: 0,
        }
    }

    /// Counts about so many nanoseconds.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        let before = self.work / WORK_PER_TICK;
        self.work += work as u64;
        self.ticker.tick_by(self.work / WORK_PER_TICK - before)
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.control.add_to_counter("nodes", self.nodes);
    }
}

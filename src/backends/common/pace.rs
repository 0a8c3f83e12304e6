//! Keeps a search of states to the limits of its run.

use super::tuning::{STEPS_PER_CHECK, WORDS_PER_CHECK, WORDS_PER_TICK};
use crate::control::{Control, Ticker};
use crate::error::Stop;

/// Checks the limits between expansions. One of those runs an encoder's code, and may take
/// milliseconds, so the limits are checked sooner than a [`Ticker`] would.
pub(crate) struct Pace<'a> {
    control: &'a Control,
    ticker: Ticker<'a>,
    /// The work since the last check, in words of states built.
    work: usize,
    expansions: u64,
}

impl<'a> Pace<'a> {
    pub fn new(control: &'a Control) -> Self {
        Pace {
            control,
            ticker: control.ticker(),
            work: 0,
            expansions: 0,
        }
    }

    /// Counts an expansion that built `words` words of successors.
    #[inline]
    pub fn step(&mut self, words: usize) -> Result<(), Stop> {
        self.work += words + WORDS_PER_CHECK / STEPS_PER_CHECK;
        if self.work >= WORDS_PER_CHECK {
            self.work = 0;
            self.control.check()?;
        }
        self.expansions += 1;
        self.ticker.tick_by(1 + (words / WORDS_PER_TICK) as u64)
    }
}

impl Drop for Pace<'_> {
    fn drop(&mut self) {
        self.control.add_to_counter("nodes", self.expansions);
    }
}

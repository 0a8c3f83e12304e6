//! When to restart, in each of the two modes of the search.

use super::tuning::{FAST_WINDOW, RESTART_MARGIN, SLOW_WINDOW, Schedule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Restarts often and follows the latest conflicts, which suits refutations.
    #[default]
    Focused,
    /// Restarts seldom and keeps to the longest trail, which suits finding solutions.
    Stable,
}

/// An exponential moving average. It is a plain mean until its window has filled.
#[derive(Default)]
pub(crate) struct Average {
    pub value: f64,
    samples: f64,
}

impl Average {
    #[inline]
    pub fn add(&mut self, sample: f64, window: f64) {
        self.samples = window.min(self.samples + 1.0);
        self.value += (sample - self.value) / self.samples;
    }
}

/// The focused mode restarts when recent clauses have a higher LBD than usual. The stable mode
/// restarts by *reluctant doubling*, which is the Luby sequence.
#[derive(Default)]
pub(super) struct Restarts {
    fast: Average,
    slow: Average,
    /// No restart comes before so many further conflicts.
    wait: u64,
    /// The restarts since the mode began, and in all.
    in_mode: u64,
    count: u64,
}

/// 1, 1, 2, 1, 1, 2, 4, ... from `index` 1.
fn luby(index: u64) -> u64 {
    match (index + 1).is_power_of_two() {
        true => index.div_ceil(2),
        false => luby(index + 1 - (1 << index.ilog2())),
    }
}

impl Restarts {
    #[inline]
    pub fn note_conflict(&mut self, mode: Mode, lbd: u32) {
        self.wait = self.wait.saturating_sub(1);
        if mode == Mode::Focused {
            self.fast.add(lbd.into(), FAST_WINDOW);
            self.slow.add(lbd.into(), SLOW_WINDOW);
        }
    }

    #[inline]
    pub fn is_due(&self, mode: Mode) -> bool {
        self.wait == 0
            && (mode == Mode::Stable || self.fast.value > RESTART_MARGIN * self.slow.value)
    }

    pub fn note_restart(&mut self, mode: Mode, schedule: &Schedule) {
        (self.count, self.in_mode) = (self.count + 1, self.in_mode + 1);
        self.wait = match mode {
            Mode::Focused => (self.count + 9).ilog10().into(),
            Mode::Stable => schedule.reluctant_period * luby(self.in_mode),
        };
    }

    pub fn begin_mode(&mut self, mode: Mode, schedule: &Schedule) {
        self.in_mode = 0;
        self.note_restart(mode, schedule);
    }
}

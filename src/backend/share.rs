//! How much of the work a backend asks for when backends take turns.

/// A backend's part in the default portfolio, from [`Backend::share`](super::Backend::share).
///
/// Work is measured in [ticks](crate::Ticker), of about 100 ns each. A share affects only speed,
/// and which backend answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Share {
    pub(crate) percent: u32,
    pub(crate) delay: u64,
    pub(crate) ticks_per_solution: u64,
    pub(crate) uses_threads: bool,
    /// Whether its search is the certificate, where one is wanted, once it has finished.
    pub(crate) records: bool,
}

impl Share {
    /// No turns. If the backend is the first choice for a model it runs alone, and otherwise only
    /// when it is named or the others refuse.
    pub const NONE: Share = Share::percent(0);
    /// As much work as a backend gets on a model that it was made for.
    pub const FULL: Share = Share::percent(100);

    /// So many ticks for every 100 of a [full](Share::FULL) share.
    pub const fn percent(percent: u32) -> Self {
        Share {
            percent,
            delay: 0,
            ticks_per_solution: 0,
            uses_threads: false,
            records: false,
        }
    }

    /// Gives the others a head start of so many ticks, unless this backend leads. It spares easy
    /// models the cost of setting the backend up.
    pub const fn after(mut self, ticks: u64) -> Self {
        self.delay = ticks;
        self
    }

    /// Says that listing or counting takes at least so many ticks for each solution. The backend
    /// then misses its turns while another finds solutions faster than it could.
    pub const fn per_solution(mut self, ticks: u64) -> Self {
        self.ticks_per_solution = ticks;
        self
    }

    /// Asks for all of the run's [threads](crate::Control::threads), where there would be one.
    /// It is a promise that the ticks add up to the same number on any number of threads, and that
    /// solutions and bounds are reported only while no other thread is at work.
    pub const fn on_all_threads(mut self) -> Self {
        self.uses_threads = true;
        self
    }

    pub(crate) const fn recording(mut self) -> Self {
        self.records = true;
        self
    }

    /// This as a part of `whole`.
    pub(crate) fn of(self, whole: Share) -> Self {
        Share {
            percent: (self.percent * whole.percent).div_ceil(100),
            delay: self.delay + whole.delay,
            ..self
        }
    }
}

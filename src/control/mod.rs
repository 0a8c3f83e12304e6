//! Limits, cancellation and progress. Every loop that can run long ticks a [`Control`].

mod counters;
mod options;
mod progress;
mod ticker;
mod turns;
mod watch;

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rand::SeedableRng;

use crate::error::Stop;
use crate::platform::threads::{self, locked};
use crate::platform::{Instant, memory};
pub(crate) use counters::Counters;
pub use options::Options;
pub(crate) use options::ProofFormat;
pub(crate) use progress::Progress;
pub use ticker::Ticker;
use turns::Link;
pub(crate) use turns::Turns;
pub use watch::Glimpse;

/// The generator behind every random choice. Its output is the same on every platform.
pub(crate) type Random = rand::rngs::ChaCha8Rng;

/// Reading the resident memory is a system call, so it is done at most this often.
const MEMORY_INTERVAL_MICROS: u64 = 1_000;
/// Smaller allocations are left for the periodic reading to notice.
const NOTABLE_BYTES: usize = 1 << 18;

/// The limits of one run. Encoders and backends ask it whether they may go on.
#[derive(Debug)]
pub struct Control {
    options: Options,
    began: Instant,
    /// The resident memory that was there before the run.
    host_memory: u64,
    /// The first reason to stop, kept so that every thread ends for the same one.
    stopped: OnceLock<Stop>,
    memory_due_micros: AtomicU64,
    progress: Arc<Progress>,
    sufficient_bound: Option<u64>,
    pub(crate) wants_selectors: bool,
    /// The ticks after which a side search gives up.
    tick_limit: Option<u64>,
    /// For a backend at work, the portfolio that it is in.
    link: Option<Link>,
    counters: Mutex<Counters>,
}

impl Control {
    /// Starts the clock. Everything that is then done under this value shares its limits.
    pub fn new(options: &Options) -> Self {
        let host_memory = options.memory_gauge.unwrap_or(memory::of_host)();
        Self::since(options, Instant::now(), host_memory, Arc::default())
    }

    fn since(options: &Options, began: Instant, host_memory: u64, progress: Arc<Progress>) -> Self {
        Control {
            options: options.clone(),
            began,
            host_memory,
            stopped: OnceLock::new(),
            memory_due_micros: AtomicU64::new(MEMORY_INTERVAL_MICROS),
            progress,
            sufficient_bound: None,
            wants_selectors: false,
            tick_limit: None,
            link: None,
            counters: Mutex::default(),
        }
    }

    /// The same limits and clock, with other figures of progress.
    fn with_progress(&self, progress: Arc<Progress>) -> Self {
        Control {
            sufficient_bound: self.sufficient_bound,
            ..Self::since(&self.options, self.began, self.host_memory, progress)
        }
    }

    /// The same limits, clock and progress.
    pub(crate) fn copy(&self) -> Self {
        self.with_progress(self.progress.clone())
    }

    /// The same limits and clock, for a run about another puzzle.
    pub(crate) fn for_another_run(&self) -> Self {
        self.with_progress(Arc::default())
    }

    /// The same for a caller that needs only some solution and a lower bound of `bound`. A backend
    /// may give up on the best solution once it has reported both.
    pub(crate) fn satisfied_by_bound(&self, bound: u64) -> Self {
        Control {
            sufficient_bound: Some(bound),
            ..self.copy()
        }
    }

    /// The same for an encoder whose rules are each to get a selector.
    pub(crate) fn with_selectors(&self) -> Self {
        Control {
            wants_selectors: true,
            ..self.for_another_run()
        }
    }

    /// The same limits on one thread, for a side search that is only worth `ticks` and `time`.
    pub(crate) fn for_side_search(&self, ticks: u64, time: Duration) -> Self {
        let (end, own) = (self.elapsed() + time, self.options.time_limit);
        let options = Options {
            watcher: None,
            ..self.options.clone()
        }
        .threads(1)
        .improvements(false);
        let options = options.time_limit(own.map_or(end, |own| own.min(end)));
        Control {
            tick_limit: Some(ticks),
            ..Self::since(&options, self.began, self.host_memory, Arc::default())
        }
    }

    /// The same limits for one backend of a portfolio, whose work is counted in `progress`.
    pub(crate) fn in_turns(
        &self,
        turns: Box<dyn Turns>,
        progress: Arc<Progress>,
        has_one_thread: bool,
    ) -> Self {
        let mut control = self.with_progress(progress);
        if has_one_thread {
            control.options.threads = Some(1);
        }
        control.link = Some(Link {
            turns: AssertUnwindSafe(turns),
            // How often several threads check depends on how the work falls to them.
            charges_checks: has_one_thread,
        });
        control
    }

    /// Whether the run may go on. Call it at least every few milliseconds; it costs some tens
    /// of nanoseconds. Where backends take turns, it is also here that one waits for its next.
    pub fn check(&self) -> Result<(), Stop> {
        if self.link.as_ref().is_some_and(|link| link.charges_checks) {
            self.progress.add_ticks(1);
        }
        self.check_for_free()
    }

    fn check_for_free(&self) -> Result<(), Stop> {
        if let Some(&stop) = self.stopped.get() {
            return Err(stop);
        }
        let dismissal = self.turns().and_then(|turns| turns.await_turn().err());
        match dismissal.or_else(|| self.limit_reached()) {
            Some(stop) => Err(*self.stopped.get_or_init(|| stop)),
            None => Ok(()),
        }
    }

    fn turns(&self) -> Option<&dyn Turns> {
        self.link.as_ref().map(|link| &**link.turns)
    }

    /// Whether the run may go on, whatever memory it holds.
    pub(crate) fn check_time(&self) -> Result<(), Stop> {
        self.stop_at(self.elapsed()).map_or(Ok(()), Err)
    }

    fn stop_at(&self, elapsed: Duration) -> Option<Stop> {
        if (self.options.interrupt.as_ref()).is_some_and(|flag| flag.load(Relaxed)) {
            return Some(Stop::Interrupt);
        }
        if (self.tick_limit).is_some_and(|limit| self.progress.ticks() > limit) {
            return Some(Stop::GaveUp);
        }
        let is_late = (self.options.time_limit)
            .is_some_and(|limit| elapsed + self.progress.teardown() >= limit);
        is_late.then_some(Stop::TimeLimit)
    }

    fn limit_reached(&self) -> Option<Stop> {
        let elapsed = self.elapsed();
        if let Some(stop) = self.stop_at(elapsed) {
            return Some(stop);
        }
        let now = elapsed.as_micros() as u64;
        if now < self.memory_due_micros.load(Relaxed) {
            return None;
        }
        self.memory_due_micros
            .store(now + MEMORY_INTERVAL_MICROS, Relaxed);
        if let Some(watcher) = &self.options.watcher {
            watcher.0(self.progress.glimpse(elapsed));
        }
        (!self.has_room(1)).then_some(Stop::MemoryLimit)
    }

    fn has_room(&self, bytes: u64) -> bool {
        while bytes > self.spare_memory() {
            if !self.turns().is_some_and(|turns| turns.make_room(bytes)) {
                return false;
            }
        }
        true
    }

    /// Whether `bytes` more fit under the memory limit. Ask before a large allocation.
    ///
    /// A refusal does not end the run, so the caller may go on with a leaner method.
    pub fn reserve(&self, bytes: usize) -> Result<(), Stop> {
        if bytes >= NOTABLE_BYTES && !self.has_room(bytes as u64) {
            return Err(Stop::MemoryLimit);
        }
        Ok(())
    }

    /// `vec![value; len]`, if that fits under the memory limit.
    pub fn filled<T: Clone>(&self, value: T, len: usize) -> Result<Vec<T>, Stop> {
        self.reserve(len.saturating_mul(size_of::<T>()))?;
        Ok(vec![value; len])
    }

    /// The bytes left under the memory limit.
    pub fn spare_memory(&self) -> u64 {
        memory::spare(
            self.memory_limit(),
            self.host_memory,
            self.options.memory_gauge,
        )
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        let chosen = self.options.memory_limit;
        chosen.unwrap_or_else(memory::default_limit)
    }

    /// A counter of work for hot loops, which checks the limits only now and then.
    pub fn ticker(&self) -> Ticker<'_> {
        Ticker::new(self)
    }

    /// How many threads a backend may use.
    pub fn threads(&self) -> usize {
        threads::usable(self.options.threads)
    }

    /// The seed for a backend's random choices.
    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    /// The time until the limit, if there is one. With none, a backend may give up on a hopeless
    /// proof; with one, it should use the time.
    pub fn time_left(&self) -> Option<Duration> {
        let limit = self.options.time_limit?;
        Some(limit.saturating_sub(self.elapsed()))
    }

    /// Says that the backend would now take this long to end, as it has much to free. The run then
    /// stops so much before its time limit.
    pub fn keep_time_to_end(&self, time: Duration) {
        self.progress.raise_teardown(time);
    }

    /// A lower bound that is enough for the caller, if it does not need the best solution. A
    /// backend may give up once it has reported some solution and a bound this high.
    pub fn sufficient_bound(&self) -> Option<u64> {
        self.sufficient_bound
    }

    /// The cost of the best solution that any backend has found, where several take turns. It
    /// changes only between turns, so ask at each restart or every few thousand ticks.
    ///
    /// A backend that has been given a cost may skip every solution that is no cheaper. Its lower
    /// bounds, and its `Ok`, then speak only of the cheaper ones.
    pub fn cost_to_beat(&self) -> Option<i128> {
        self.turns()?.cost_to_beat()
    }

    /// Where backends take turns, makes this one take so many percent of its share from now on. It
    /// suits a search that can tell how near it is to its end, and must not depend on a clock.
    pub fn set_pace(&self, percent: u64) {
        self.progress.pace.store(percent.max(1), Relaxed);
    }

    /// Adds to one of the backend's own counters, which [`Options::stats`] puts into the result:
    /// `nodes` for a search, `conflicts` for clause learning. Keep it out of the hottest loops.
    pub fn add_to_counter(&self, name: &'static str, amount: u64) {
        if self.options.wants_stats {
            locked(&self.counters).add(name, amount);
        }
    }

    pub(crate) fn counters(&self) -> Counters {
        locked(&self.counters).clone()
    }

    /// Estimates the share of a count that is done, from 0 to 1. It is only ever displayed.
    pub fn estimate_done(&self, share: f64) {
        self.progress.set_share(share.clamp(0.0, 1.0));
    }

    pub(crate) fn random(&self) -> Random {
        Random::seed_from_u64(self.seed())
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub(crate) fn progress(&self) -> &Arc<Progress> {
        &self.progress
    }
}

#[cfg(test)]
impl Control {
    /// No limits and one thread.
    pub(crate) fn for_tests() -> Self {
        Self::new(&Options::default().threads(1))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn a_passed_deadline_stops_a_ticking_loop() {
        let control = Control::new(&Options::default().time_limit(Duration::ZERO));
        let mut ticker = control.ticker();
        assert_eq!(
            (0..10_000).try_for_each(|_| ticker.tick()),
            Err(Stop::TimeLimit)
        );
    }

    #[test]
    fn many_short_tickers_are_stopped_too_and_count_each_tick_once() {
        let control = Control::new(&Options::default().time_limit(Duration::ZERO));
        let stopped = (1..10_000).find(|_| control.ticker().tick().is_err());
        assert_eq!(stopped, Some(control.progress.ticks()));
    }

    #[test]
    fn an_interrupt_is_remembered() {
        let flag = Arc::new(AtomicBool::new(false));
        let control = Control::new(&Options::default().interrupt(flag.clone()));
        assert_eq!(control.check(), Ok(()));
        flag.store(true, Relaxed);
        assert_eq!(control.check(), Err(Stop::Interrupt));
        flag.store(false, Relaxed);
        assert_eq!(control.check(), Err(Stop::Interrupt));
    }

    #[test]
    fn the_memory_limit_leaves_out_what_the_host_holds() {
        let host = std::hint::black_box(vec![1_u8; 600 << 20]);
        let control = Control::new(&Options::default().memory_limit(500 << 20));
        assert_eq!(control.reserve(1 << 20), Ok(()));
        drop(host);
    }

    #[test]
    fn a_refused_reservation_does_not_end_the_run() {
        let control = Control::new(&Options::default().memory_limit(1 << 40));
        assert_eq!(control.reserve(usize::MAX), Err(Stop::MemoryLimit));
        assert_eq!(control.check(), Ok(()));
    }
}

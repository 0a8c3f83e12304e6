//! One contender's place in the portfolio: its clock, and what it has reported.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::tuning::HEAD_START;
use crate::backend::{Lesson, Reported, Share};
use crate::control::{Counters, Progress};
use crate::error::{ErrorKind, Result, Stop};
use crate::reduce::Reduced;

/// The seat of the contender that goes first, on the caller's thread.
pub(super) const LEAD: usize = 0;

/// What one attempt has done and may do. It is read without a lock.
pub(super) struct Meter {
    pub progress: Arc<Progress>,
    /// The attempt may go on while it has fewer ticks than this.
    pub allowance: AtomicU64,
}

impl Meter {
    pub fn new(whole: &Arc<Progress>) -> Arc<Self> {
        let (progress, allowance) = (whole.part(), AtomicU64::new(0));
        Arc::new(Meter {
            progress,
            allowance,
        })
    }

    pub fn is_within_allowance(&self) -> bool {
        self.progress.paced_ticks() < self.allowance.load(Relaxed)
    }
}

/// Where a contender runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Host {
    Caller,
    Thread,
    /// On the stack of a thread that waits. It cannot be parked there, so it begins again for
    /// each turn.
    Borrowed,
}

#[derive(Debug)]
pub(super) enum Phase {
    /// No attempt is under way.
    Unstarted,
    /// Its turn has come, and it needs a host.
    Called,
    Running,
    Parked,
    /// It has been told to end.
    Leaving(Dismissal),
    /// It has ended, which takes effect in the round that its work falls in.
    Ended(Result<()>),
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dismissal {
    /// The run is over, or goes on without it.
    For(Stop),
    /// It has used up a turn on a borrowed stack.
    TurnOver,
    /// The caller's thread is needed for something else, so it begins again on another.
    Moving,
}

/// An answer to the original model.
#[derive(Clone)]
pub(super) struct Best {
    pub answer: Vec<u32>,
    pub cost: Option<i128>,
}

pub(super) struct Seat {
    pub share: Share,
    /// The time at which its first turn begins.
    pub start: u128,
    pub meter: Arc<Meter>,
    /// The ticks at which an attempt on a borrowed stack was last cut off.
    pub reached: u64,
    pub host: Host,
    pub phase: Phase,
    /// Whether its threads must be woken when it is no longer parked.
    pub is_asleep: bool,
    pub best: Option<Best>,
    pub bound: Option<i128>,
    /// The lowest cost that it was told to beat. It claims nothing about dearer solutions.
    pub told: Option<i128>,
    /// What it has passed on in this round.
    pub lessons: Vec<Lesson>,
    /// The rest of what its last attempt reported.
    pub reported: Option<Reported>,
    /// The reduced model that the witness in that speaks of.
    pub witnessed: Option<Arc<Reduced>>,
    pub size: Counters,
    pub counters: Counters,
    /// An estimate of the bytes that it has taken since it had company.
    pub held: u64,
    /// Whether the others held much of the memory when it last asked for more in vain.
    pub was_crowded: bool,
}

impl Seat {
    pub fn new(index: usize, share: Share, whole: &Arc<Progress>) -> Self {
        let (start, host) = match index {
            LEAD => (0, Host::Caller),
            _ => (HEAD_START.max(share.delay.into()), Host::Thread),
        };
        Seat {
            share,
            start,
            meter: Meter::new(whole),
            reached: 0,
            host,
            phase: Phase::Unstarted,
            is_asleep: false,
            best: None,
            bound: None,
            told: None,
            lessons: Vec::new(),
            reported: None,
            witnessed: None,
            size: Counters::default(),
            counters: Counters::default(),
            held: 0,
            was_crowded: false,
        }
    }

    /// How far its work has brought it on the common clock, if there are `known` solutions or more.
    pub fn time(&self, known: u64) -> u128 {
        let progress = &self.meter.progress;
        let least = (self.share.ticks_per_solution).saturating_mul(known.max(progress.solutions()));
        let work = progress.paced_ticks().max(self.reached).max(least);
        self.start + 100 * u128::from(work) / u128::from(self.share.percent.max(1))
    }

    /// Lets it work until the common clock shows `end`.
    pub fn allow_until(&self, end: u128) {
        let ticks = end.saturating_sub(self.start) * u128::from(self.share.percent.max(1));
        let ticks = u64::try_from(ticks.div_ceil(100)).unwrap_or(u64::MAX);
        let doubled = self.reached.saturating_mul(2);
        self.meter.allowance.store(ticks.max(doubled), Relaxed);
    }

    /// Makes its next check ask what is to become of it.
    pub fn halt(&mut self, phase: Phase) {
        self.meter.allowance.store(0, Relaxed);
        self.phase = phase;
    }

    /// Tells an attempt that is under way to end. One that has not begun never will.
    pub fn dismiss(&mut self, stop: Stop) {
        match self.phase {
            Phase::Unstarted | Phase::Called => self.phase = Phase::Out,
            Phase::Running | Phase::Parked | Phase::Leaving(_) => {
                self.halt(Phase::Leaving(Dismissal::For(stop)));
            }
            Phase::Ended(_) | Phase::Out => {}
        }
    }

    /// Whether a thread is at work for it, or is about to be.
    pub fn is_busy(&self) -> bool {
        matches!(
            self.phase,
            Phase::Called | Phase::Running | Phase::Leaving(_)
        )
    }

    pub fn is_out(&self) -> bool {
        matches!(self.phase, Phase::Out)
    }

    pub fn cost(&self) -> Option<i128> {
        self.best.as_ref()?.cost
    }
}

/// Whether an ending of the contender in seat `index` settles the run. A model that only a
/// reduction finds too large is no fault of the input.
pub(super) fn is_decisive(ending: &Result<()>, index: usize) -> bool {
    match ending.as_ref().map_err(|error| error.kind()) {
        Ok(()) | Err(ErrorKind::Internal) => true,
        Err(ErrorKind::Input) => index == LEAD,
        Err(ErrorKind::Unsupported | ErrorKind::Stopped(_)) => false,
    }
}

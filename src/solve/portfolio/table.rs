//! The threads of a portfolio. Each contender is a coroutine: a thread that sleeps in
//! [`Control::check`] until the [`Schedule`] gives it its next turn.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::attempt::Attempt;
use super::schedule::{Schedule, Verdict};
use super::seat::{Dismissal, Host, Phase};
use super::{Contender, Receiver, memory};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::model::{Model, Query};
use crate::platform::threads::{self, locked};
use crate::solve::route::{Reductions, Route};

pub(super) type Locked<'a> = MutexGuard<'a, Schedule>;

/// What the contenders of one run share.
pub(super) struct Table {
    pub model: Arc<Model>,
    pub query: Query,
    pub contenders: Vec<Contender>,
    pub reductions: Reductions,
    /// The limits of the whole run.
    pub control: Control,
    schedule: Mutex<Schedule>,
    /// One for each seat, which sleeps on it between turns. Waking them all would cost more than a short turn.
    called: Vec<Condvar>,
    /// For those that wait for anything else.
    changed: Condvar,
    /// Waking nobody would still be a system call.
    sleepers: AtomicUsize,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Table {
    pub fn new(
        model: Arc<Model>,
        query: Query,
        contenders: Vec<Contender>,
        control: &Control,
    ) -> Arc<Self> {
        let shares = contenders.iter().map(|contender| contender.share);
        Arc::new(Table {
            model,
            query,
            schedule: Mutex::new(Schedule::new(shares, query, control)),
            called: contenders.iter().map(|_| Condvar::new()).collect(),
            contenders,
            reductions: Reductions::default(),
            control: control.copy(),
            changed: Condvar::new(),
            sleepers: AtomicUsize::new(0),
            threads: Mutex::default(),
        })
    }

    pub fn lock(&self) -> Locked<'_> {
        locked(&self.schedule)
    }

    fn sleep<'a>(&self, schedule: Locked<'a>) -> Locked<'a> {
        self.sleepers.fetch_add(1, Relaxed);
        let woken = self.changed.wait(schedule);
        self.sleepers.fetch_sub(1, Relaxed);
        woken.unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, schedule: &mut Locked<'_>) {
        let needs_host = (schedule.seats.iter()).any(|seat| matches!(seat.phase, Phase::Called));
        for (seat, called) in schedule.seats.iter_mut().zip(&self.called) {
            if (needs_host || !matches!(seat.phase, Phase::Parked))
                && std::mem::take(&mut seat.is_asleep)
            {
                // A contender may have several threads.
                called.notify_all();
            }
        }
        if self.sleepers.load(Relaxed) > 0 {
            self.changed.notify_all();
        }
    }

    pub fn weigh(&self, schedule: &mut Schedule) {
        schedule.ledger.update(&mut schedule.seats, &self.control);
    }

    /// Acts on a change of the schedule: starts the contenders whose first turn has come, and
    /// wakes the others.
    pub fn proceed(self: &Arc<Self>, schedule: &mut Locked<'_>) {
        schedule.advance(&self.control);
        for index in 0..schedule.seats.len() {
            let seat = &schedule.seats[index];
            if matches!(seat.phase, Phase::Called) && seat.host == Host::Thread {
                schedule.ledger.open(&self.control);
                self.start_thread(schedule, index);
            }
        }
        self.wake(schedule);
    }

    fn start_thread(self: &Arc<Self>, schedule: &mut Locked<'_>, index: usize) {
        let (table, mut started) = (self.clone(), locked(&self.threads));
        match threads::spawn_beside(1 + started.len(), move || table.run_rival(index, None)) {
            Some(thread) => {
                started.push(thread);
                schedule.seats[index].phase = Phase::Running;
            }
            None => {
                schedule.seats[index].host = Host::Borrowed;
                if self.query == Query::All {
                    schedule.free_the_caller();
                }
            }
        }
    }

    /// Runs one attempt to its end. With a `receiver`, a listing's solutions go straight there.
    pub fn run(self: &Arc<Self>, index: usize, route: Option<Route>, to: Option<Receiver<'_>>) {
        let ending = Attempt::new(self, index).run(route, to);
        self.end_attempt(index, ending);
    }

    /// The same for a contender whose panic has no caller to unwind to.
    fn run_rival(self: &Arc<Self>, index: usize, receiver: Option<Receiver<'_>>) {
        let attempt = AssertUnwindSafe(|| self.run(index, None, receiver));
        if let Err(panic) = catch_unwind(attempt) {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or_else(|| panic.downcast_ref::<&str>().copied());
            let name = self.contenders[index].plan.backend.name();
            let cause = format!("{name} failed: {}", cause.unwrap_or("no cause given"));
            self.end_attempt(index, Err(Error::internal(cause)));
        }
    }

    fn end_attempt(self: &Arc<Self>, index: usize, ending: Result<()>) {
        let mut schedule = self.lock();
        self.weigh(&mut schedule);
        schedule.end_attempt(index, ending);
        self.proceed(&mut schedule);
    }

    /// Takes up a contender that has a turn and no thread.
    fn claim(schedule: &mut Schedule) -> Option<usize> {
        let seats = &mut schedule.seats;
        let index = (seats.iter()).position(|seat| matches!(seat.phase, Phase::Called))?;
        seats[index].phase = Phase::Running;
        Some(index)
    }

    /// Waits for the round that this seat's work falls in. It is an error if the seat must end.
    pub fn await_turn(self: &Arc<Self>, index: usize) -> (Locked<'_>, Result<(), Stop>) {
        let mut schedule = self.lock();
        loop {
            let seat = &schedule.seats[index];
            match (&seat.phase, seat.host) {
                (&Phase::Leaving(Dismissal::For(stop)), _) => return (schedule, Err(stop)),
                (Phase::Running, Host::Borrowed) => {
                    if seat.meter.is_within_allowance() || !schedule.listing.can_merge() {
                        return (schedule, Ok(()));
                    }
                    schedule.seats[index].halt(Phase::Leaving(Dismissal::TurnOver));
                }
                (Phase::Running, _) if schedule.is_due(index) => return (schedule, Ok(())),
                (Phase::Running, _) => {
                    self.weigh(&mut schedule);
                    schedule.seats[index].halt(Phase::Parked);
                    self.proceed(&mut schedule);
                }
                (Phase::Parked, _) => {
                    // A listing needs the caller's receiver, which is out of reach from here.
                    let may_lend = self.query != Query::All;
                    match may_lend.then(|| Self::claim(&mut schedule)).flatten() {
                        Some(other) => {
                            drop(schedule);
                            self.run_rival(other, None);
                            schedule = self.lock();
                        }
                        None => {
                            schedule.seats[index].is_asleep = true;
                            schedule = self.called[index]
                                .wait(schedule)
                                .unwrap_or_else(PoisonError::into_inner);
                        }
                    }
                }
                _ => return (schedule, Err(Stop::GaveUp)),
            }
        }
    }

    /// Ends another contender, so that `asker` may have `bytes` more. Returns whether any has gone.
    pub fn make_room(self: &Arc<Self>, asker: usize, bytes: u64) -> bool {
        let mut schedule = self.lock();
        let is_leaving = |schedule: &Schedule, index: usize| {
            matches!(schedule.seats[index].phase, Phase::Leaving(_))
        };
        self.weigh(&mut schedule);
        let leaver = (0..schedule.seats.len()).find(|&index| is_leaving(&schedule, index));
        let victim = leaver.unwrap_or_else(|| memory::victim(&mut schedule.seats, asker, bytes));
        // A contender further down the same stack cannot leave first.
        if victim == asker || schedule.seats[asker].host == Host::Borrowed {
            schedule.seats[asker].was_crowded |= victim != asker;
            return false;
        }
        if leaver.is_none() {
            schedule.seats[victim].dismiss(Stop::MemoryLimit);
            self.wake(&mut schedule);
        }
        while is_leaving(&schedule, victim) && !is_leaving(&schedule, asker) {
            schedule = self.sleep(schedule);
        }
        !is_leaving(&schedule, asker)
    }

    /// What the caller's thread does once the lead has left it, until the run is over.
    pub fn serve(self: &Arc<Self>, receiver: Receiver<'_>) {
        let mut schedule = self.lock();
        while schedule.verdict.is_none() {
            if !schedule.listing.backlog.is_empty() {
                schedule = self.deliver_backlog(schedule, receiver);
                self.proceed(&mut schedule);
            } else if let Some(index) = Self::claim(&mut schedule) {
                drop(schedule);
                self.run(index, None, Some(receiver));
                schedule = self.lock();
            } else {
                schedule = self.sleep(schedule);
            }
        }
    }

    pub fn deliver_backlog<'a>(&'a self, mut schedule: Locked<'a>, to: Receiver<'_>) -> Locked<'a> {
        let backlog = std::mem::take(&mut schedule.listing.backlog);
        schedule.listing.is_being_delivered = true;
        drop(schedule);
        let name = |finder: usize| self.contenders[finder].plan.backend.name();
        let ending = (backlog.iter()).try_for_each(|(finder, answer)| to(name(*finder), answer));
        let mut schedule = self.lock();
        schedule.listing.is_being_delivered = false;
        if let Err(stop) = ending {
            schedule.conclude(Verdict::Halted(stop));
        }
        schedule
    }

    /// Ends the run if it has not ended, and waits for every thread.
    pub fn clear(&self) {
        let mut schedule = self.lock();
        schedule.conclude(Verdict::Halted(Stop::Interrupt));
        self.wake(&mut schedule);
        drop(schedule);
        let threads = std::mem::take(&mut *locked(&self.threads));
        for thread in threads {
            // Each has caught its own panic.
            let _ = thread.join();
        }
    }
}

//! Propagation to a fixed point.
//!
//! Changes are announced in order. Nogoods and [listeners](listeners) act on each at once, and only
//! when none is left does the cheapest waiting propagator run.

pub mod listeners;
pub mod nogoods;
mod queue;
mod watches;

use std::sync::Arc;

use super::propagators::{Propagate, Propagator};
use super::store::{
    Atom, Change, Domains, Explanation, Outcome, Reason, Shape, Store, highest, is_single, lowest,
};
use super::tuning::{Tuning, WORK_PER_REPORT, work, work_per_tick};
use crate::control::{Control, Ticker};
use crate::error::Stop;
use crate::model::Lists;
use listeners::{Listeners, Subscriptions, Wake, event};
use nogoods::Nogoods;
use queue::{Queue, Run};

/// A copy shares what never changes, and searches on its own.
#[derive(Clone)]
pub struct Solver {
    pub store: Store,
    pub nogoods: Nogoods,
    pub propagators: Vec<Propagator>,
    pub listeners: Arc<Listeners>,
    /// The cells that each propagator listens to.
    pub scopes: Arc<Lists>,
    pub queue: Queue,
    /// The propagator that failed last, if it was one.
    pub culprit: Option<u32>,
    pub failures: u64,
    /// How many of those the run's counter has been told of.
    counted: u64,
    /// The work for which the limits have been ticked.
    reported: u64,
}

impl Solver {
    /// Attaches the constraints to the domains of `store`. It must then be [started](Self::start).
    pub fn new(
        mut store: Store,
        mut propagators: Vec<Propagator>,
        mut subscriptions: Subscriptions,
        tuning: &Tuning,
    ) -> Self {
        store.forget();
        let mut scopes = Lists::default();
        for (number, propagator) in (0..).zip(&mut propagators) {
            let before = (subscriptions.wakes.len(), subscriptions.addends.len());
            subscriptions.propagator = number;
            propagator.attach(&mut store, &mut subscriptions);
            let woken = subscriptions.wakes[before.0..].iter().map(|wake| wake.0);
            let added = subscriptions.addends[before.1..].iter().map(|term| term.0);
            scopes.push(woken.chain(added));
        }
        Solver {
            listeners: Arc::new(Listeners::new(subscriptions, store.cell_count())),
            queue: Queue::new(
                propagators.iter().map(|one| one.traits()),
                tuning.is_thrifty,
            ),
            reported: store.work,
            store,
            nogoods: Nogoods::default(),
            propagators,
            scopes: Arc::new(scopes),
            culprit: None,
            failures: 0,
            counted: 0,
        }
    }

    /// `origins` has the constraint that each of the model's `nogoods` is of.
    pub fn start(&mut self, nogoods: &Lists<Atom>, origins: &[u32]) -> Outcome {
        let mut atoms = Vec::new();
        for (nogood, &origin) in nogoods.iter().zip(origins) {
            nogood.clone_into(&mut atoms);
            self.nogoods.post(&mut atoms, origin, &mut self.store)?;
        }
        (0..self.propagators.len() as u32).for_each(|propagator| self.wake(propagator));
        for cell in 0..self.store.cell_count() as u32 {
            let [.., precedences, differences] = self.listeners.of(cell);
            for number in precedences {
                self.listeners.precedences[number].propagate(number, &mut self.store)?;
            }
            self.tell_differences(cell, differences)?;
        }
        Ok(())
    }

    /// A new Boolean that only nogoods can speak of.
    pub fn fresh_atom(&mut self) -> Atom {
        let starts = &mut Arc::make_mut(&mut self.listeners).starts;
        starts.extend_from_within(starts.len() - 1..);
        self.store.variable(0, 1, Shape::Bits).at_least(1)
    }

    pub fn wake(&mut self, propagator: u32) {
        self.queue.push(propagator, self.store.work);
    }

    pub fn is_optional(&self, propagator: u32) -> bool {
        self.queue.traits(propagator).is_optional
    }

    /// Visits the cells of each constraint.
    pub fn for_each_scope(&self, visit: &mut dyn FnMut(&mut dyn Iterator<Item = u32>)) {
        self.scopes
            .iter()
            .for_each(|scope| visit(&mut scope.iter().copied()));
        self.nogoods
            .permanent()
            .for_each(|atoms| visit(&mut atoms.iter().map(|atom| atom.cell())));
        for precedence in &self.listeners.precedences {
            visit(&mut [precedence.from, precedence.to, precedence.condition.cell()].into_iter());
        }
        for cell in 0..self.store.cell_count() as u32 {
            let [.., differences] = self.listeners.of(cell);
            for other in &self.listeners.differences[differences] {
                visit(&mut [cell, other.cell].into_iter());
            }
        }
    }

    /// About the work of making a copy.
    pub fn size(&self) -> u64 {
        let parts = self.store.cell_count() + self.nogoods.size() + self.scopes.entries().len();
        work::COPIED_PART * (parts + 4 * self.propagators.len()) as u64
    }

    /// Ticks the limits for the work since the last time.
    pub fn report(&mut self, ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        let per_tick = work_per_tick(self.store.cell_count());
        let ticks = (self.store.work - self.reported) / per_tick;
        self.reported += ticks * per_tick;
        ticker.tick_by(ticks)
    }

    #[inline]
    pub fn report_if_due(&mut self, ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        match self.store.work >= self.reported + WORK_PER_REPORT {
            true => self.report(ticker),
            false => Ok(()),
        }
    }

    /// Adds the failures since the last time to the counters of `--stats`.
    pub fn count(&mut self, control: &Control) {
        let name = if self.store.is_learning {
            "conflicts"
        } else {
            "failures"
        };
        control.add_to_counter(name, self.failures - self.counted);
        self.counted = self.failures;
    }

    /// Propagates to a fixed point, and returns whether there was no conflict.
    pub fn propagate(&mut self, ticker: &mut Ticker<'_>) -> Result<bool, Stop> {
        loop {
            self.report_if_due(ticker)?;
            let outcome = if let Some(position) = self.store.next_event() {
                self.culprit = None;
                self.announce(position)
            } else {
                if self.store.level() == 0 && !self.store.is_recorded {
                    self.store.forget();
                }
                let Some(propagator) = self.queue.pop() else {
                    return Ok(true);
                };
                self.culprit = Some(propagator);
                self.run(propagator)
            };
            if outcome.is_err() {
                self.failures += 1;
                return Ok(false);
            }
        }
    }

    pub fn backtrack(&mut self, level: u32) {
        if level < self.store.level() {
            self.queue.clear();
            self.store.backtrack(level);
        }
    }

    /// The work that the search has taken for each failure.
    pub fn usual_work(&self) -> u64 {
        self.store.work / (self.failures + 1)
    }

    #[inline]
    fn run(&mut self, number: u32) -> Outcome {
        let (work, changes) = (self.store.work, self.store.trail().len());
        self.store.start_run(number);
        let outcome = self.propagators[number as usize].propagate(&mut self.store, number);
        if self.store.is_run_over() && self.propagators[number as usize].is_unfinished() {
            self.wake(number);
        }
        if self.is_optional(number) {
            let run = Run {
                work: self.store.work - work,
                has_pruned: self.store.trail().len() > changes,
                has_failed: outcome.is_err(),
            };
            self.queue
                .charge(number, run, self.usual_work(), self.store.work);
        }
        outcome
    }

    #[inline]
    fn announce(&mut self, position: usize) -> Outcome {
        let Change {
            cell,
            old,
            reason,
            is_bound,
            ..
        } = self.store.trail()[position];
        let new = self.store.word(cell);
        let is_alone = self.store.latest(cell) as usize == position;
        let [wakes, addends, precedences, differences] = self.listeners.of(cell);
        self.tell_differences(cell, differences)?;
        self.nogoods
            .announce(cell, (old, new), is_bound, &mut self.store)?;
        let (store, listeners) = (&mut self.store, &*self.listeners);
        store.work += work::EVENT
            + work::WAKE * wakes.len() as u64
            + work::ADDEND * addends.len() as u64
            + work::PRECEDENCE * precedences.len() as u64;
        for (number, precedence) in precedences.clone().zip(&listeners.precedences[precedences]) {
            precedence.propagate(number, store)?;
        }
        for addend in &listeners.addends[addends] {
            let rise = addend.measure.rise(old, new);
            if rise != 0 {
                let slack = store.memo(addend.memo) - rise * addend.weight;
                store.set_memo(addend.memo, slack);
                if slack < store.memo(addend.memo + 1) {
                    self.queue.push(addend.propagator, store.work);
                }
            }
        }
        if wakes.is_empty() {
            return Ok(());
        }
        let (has_moved, is_fixed) = match is_bound {
            true => (true, new == !store.word(cell ^ 1)),
            false => (
                (lowest(old) != lowest(new)) | (highest(old) != highest(new)),
                is_single(new),
            ),
        };
        let events = event::ANY
            | (u8::from(has_moved) * event::BOUNDS)
            | (u8::from(is_fixed) * event::FIXED);
        let author = if is_alone {
            reason.source()
        } else {
            Reason::DECISION
        };
        for wake in &listeners.wakes[wakes] {
            let is_own = wake.propagator == author && self.queue.traits(author).is_idempotent;
            if wake.event & events != 0 && !is_own {
                self.queue.push(wake.propagator, store.work);
                if wake.member != Wake::SILENT {
                    self.propagators[wake.propagator as usize].notice(wake.member);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn tell_differences(&mut self, cell: u32, range: std::ops::Range<usize>) -> Outcome {
        let word = self.store.word(cell);
        if !is_single(word) {
            return Ok(());
        }
        let (bit, reason) = (word.trailing_zeros(), Reason::new(Reason::DIFFERENCE, cell));
        self.store.work += work::DIFFERENCE * range.len() as u64;
        for other in &self.listeners.differences[range] {
            self.store
                .strike(other.cell, other.ruled_out(bit), reason)?;
        }
        Ok(())
    }

    /// Adds to `atoms` what implies `goal`, which is part of the change made for `reason` at
    /// `position`. Returns the work that this took.
    pub fn explain(&self, position: u32, goal: Atom, reason: Reason, atoms: &mut Vec<Atom>) -> u64 {
        let why = &mut Explanation::new(&self.store, position, goal, atoms);
        let hint = reason.hint;
        if reason.is_at_bound() {
            let old = why.word(goal.cell());
            if old as i64 > i64::MIN {
                why.add(goal.with(old));
            }
        }
        match reason.source() {
            Reason::NOGOOD => {
                let own = (!goal).cell();
                let others = self.nogoods.atoms(hint).iter();
                others
                    .filter(|atom| atom.cell() != own)
                    .for_each(|&atom| why.add(atom));
            }
            Reason::STORED => self.store.stored(hint).for_each(|atom| why.add(atom)),
            Reason::PAGES => why.of_pages(hint),
            Reason::DIFFERENCE => why.add(Atom::within(hint, why.word(hint))),
            Reason::PRECEDENCE => self.listeners.precedences[hint as usize / 2].explain(hint, why),
            Reason::GIVEN => {}
            Reason::DECISION => unreachable!("a decision has no explanation"),
            propagator => self.propagators[propagator as usize].explain(hint, why),
        }
        work::EXPLANATION + why.work()
    }

    /// Adds to `atoms` some that hold, and cannot all hold in a solution, after a conflict.
    pub fn explain_conflict(&self, atoms: &mut Vec<Atom>) -> u64 {
        let (goal, reason) = self.store.failure;
        atoms.push(!goal);
        self.explain(u32::MAX, goal, reason, atoms)
    }
}

//! Measures Pumpkin's work, and stops it.
//!
//! It asks whether to stop only between propagations, and says nothing of their size. So a
//! propagator that removes nothing counts the changes to the domains. One propagation can take a
//! step for each value of a wide domain, as with `x < y` and `y < x`. That propagator ends such a
//! run by a false conflict, after which nothing that the solver says is used.

use std::cell::Cell;
use std::rc::Rc;

use pumpkin_conflict_resolvers::resolvers::{AnalysisMode, ResolutionResolver};
use pumpkin_core::conflict_resolving::{ConflictAnalysisContext, ConflictResolver};
use pumpkin_core::predicates::PropositionalConjunction;
use pumpkin_core::proof::{ConstraintTag, InferenceCode};
use pumpkin_core::propagation::{
    DomainEvents, EnqueueDecision, EventsToRegister, LocalId, NotificationContext,
    OpaqueDomainEvent, Priority, PropagationContext, Propagator, PropagatorConstructor,
    PropagatorConstructorContext, PropagatorSpec, RuntimeCheckers,
};
use pumpkin_core::state::{PropagationStatusCP, propagator_conflict};
use pumpkin_core::termination::TerminationCondition;
use pumpkin_core::variables::DomainId;

use super::tuning::ticks;
use crate::control::Ticker;
use crate::error::Stop;

/// What the parts that Pumpkin calls tell each other.
#[derive(Debug, Default)]
pub(super) struct Meter {
    /// The work since the limits were last checked, in sixteenths of a tick.
    pub load: Cell<u64>,
    pub conflicts: Cell<u64>,
    /// Whether the last step was a decision. Pumpkin cannot go on after a pause at the root.
    pub has_decided: Cell<bool>,
    pub has_run_away: Cell<bool>,
}

impl Meter {
    pub fn add(&self, load: u64) {
        self.load.set(self.load.get() + load);
    }
}

#[derive(Clone)]
pub(super) struct Watchdog {
    pub meter: Rc<Meter>,
    /// The work that follows a change to each of Pumpkin's variables.
    pub loads: Vec<u32>,
    /// The work after which one propagation has run away.
    pub most_load: u64,
    pub tag: ConstraintTag,
}

impl PropagatorConstructor for Watchdog {
    type PropagatorImpl = Self;

    fn create(self, _: PropagatorConstructorContext<'_>) -> PropagatorSpec<Self> {
        let mut registration = EventsToRegister::empty();
        for id in 0..self.loads.len() as u32 {
            registration.add(&DomainId::new(id), DomainEvents::ANY_INT, LocalId::from(id));
        }
        PropagatorSpec {
            registration,
            checkers: RuntimeCheckers::empty(),
            propagator: self,
        }
    }
}

impl Propagator for Watchdog {
    fn name(&self) -> &str {
        "Watchdog"
    }

    fn priority(&self) -> Priority {
        Priority::High
    }

    fn notify(
        &mut self,
        _: NotificationContext<'_>,
        id: LocalId,
        _: OpaqueDomainEvent,
    ) -> EnqueueDecision {
        self.meter
            .add(ticks::EVENT_LOAD + u64::from(self.loads[id.unpack() as usize]));
        if self.meter.load.get() <= self.most_load {
            return EnqueueDecision::Skip;
        }
        self.meter.has_run_away.set(true);
        EnqueueDecision::Enqueue
    }

    fn propagate_from_scratch(&self, _: PropagationContext<'_>) -> PropagationStatusCP {
        if !self.meter.has_run_away.get() {
            return Ok(());
        }
        let code = InferenceCode::unknown_label(self.tag);
        propagator_conflict(PropositionalConjunction::default(), &code)
    }
}

/// Learns from each conflict but the watchdog's.
#[derive(Clone, Debug)]
pub(super) struct Resolver {
    meter: Rc<Meter>,
    learning: ResolutionResolver,
}

impl Resolver {
    pub fn new(meter: Rc<Meter>) -> Self {
        let (is_recursive, is_iterative) = (true, false);
        let learning = ResolutionResolver::new(AnalysisMode::OneUIP, is_recursive, is_iterative);
        Resolver { meter, learning }
    }
}

impl ConflictResolver for Resolver {
    fn resolve_conflict(&mut self, context: &mut ConflictAnalysisContext<'_>) {
        if !self.meter.has_run_away.get() {
            self.meter.conflicts.update(|conflicts| conflicts + 1);
            self.meter.add(ticks::CONFLICT_LOAD);
            self.learning.resolve_conflict(context);
        }
    }
}

/// Ends one search: at a limit, or to pause once it has had its ticks.
pub(super) struct Termination<'t, 'a> {
    pub meter: &'t Meter,
    pub ticker: &'t mut Ticker<'a>,
    /// The number of conflicts at which it pauses.
    pub until: u64,
    pub stopped: Option<Stop>,
}

impl TerminationCondition for Termination<'_, '_> {
    fn should_stop(&mut self) -> bool {
        let ticks = 1 + self.meter.load.take() / ticks::LOAD_PER_TICK;
        self.stopped = self.ticker.tick_by(ticks).err();
        let is_pause = self.meter.has_decided.take() && self.meter.conflicts.get() >= self.until;
        is_pause || self.stopped.is_some() || self.meter.has_run_away.get()
    }
}

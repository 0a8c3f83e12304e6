//! Atoms and propagators, as a theory of the [search that learns](crate::cdcl). This is also known
//! as lazy clause generation.
//!
//! It branches on the most active variable, towards the value that the run's [guide](super::guides)
//! gives it.

use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;

use super::advice::Advisor;
use super::analysis::{Analysis, Learnt};
use super::failed_atoms::Prober;
use super::guides::{Guide, Guides};
use super::needs::Needs;
use super::{aim, half_with, towards};
use crate::backends::propagate::compile::{Plan, Problem, Role, Variable};
use crate::backends::propagate::exchange;
use crate::backends::propagate::record::{NO_CONSTRAINT, Recorder, whole_changes};
use crate::backends::propagate::relaxation::{Relaxation, Verdict};
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Domains, Outcome, Reason};
use crate::backends::propagate::tuning::{
    ACTIVITY_DECAY, CREEPING_STEPS, MOST_ENUMERATED, TRIAL_WORK, relaxed_pace, work,
};
use crate::cdcl::{Theory, Tiers, Vsids};
use crate::control::{Control, Random, Ticker};
use crate::error::{Result, Stop};

/// What the search remembers of a variable.
#[derive(Clone, Copy)]
struct Memory {
    /// The value that it last had.
    phase: Option<i64>,
    /// Its atom in the last conflict that it had a part in, and the number of that conflict.
    atom: Atom,
    conflict: u64,
}

pub struct Learner<'a> {
    pub plan: Arc<Plan>,
    pub solver: Solver,
    pub recorder: Option<Recorder>,
    /// For each of the plan's variables, its value in the best solution, if there is one.
    pub targets: Vec<i64>,
    /// What it has to pass on, if it takes part in an exchange.
    pub learnt: Option<exchange::Learnt>,
    pub is_refuted: bool,
    /// Whether it stops once the assumptions have been propagated.
    pub is_probing: bool,
    /// Whether conflicts also make wide helpers more likely to be decided.
    pub bumps_all: bool,
    pub relaxation: Option<Box<Relaxation>>,
    /// The bound on the cost before there was a relaxation.
    pub plain_bound: i128,
    /// The last decision and its level, until the relaxation has learned from it.
    arrival: Option<(usize, Atom)>,
    pub(super) prober: Prober,
    control: &'a Control,
    ticker: Ticker<'a>,
    analysis: Analysis,
    needs: Needs,
    activity: Vsids,
    /// The variables that left the heap because they were fixed, and at which level.
    parked: Vec<(usize, u32)>,
    memories: Vec<Memory>,
    advisor: Advisor,
    guides: Guides,
    /// The lowest level at which bounds have crept, if they have.
    creep: Option<u32>,
}

impl<'a> Learner<'a> {
    pub fn new(problem: &Problem, recorder: Option<Recorder>, control: &'a Control) -> Self {
        let (plan, mut solver) = (problem.plan.clone(), problem.root.clone());
        solver.store.is_learning = true;
        solver.store.work += solver.size();
        let count = plan.variables.len() as f64;
        let first_score = |(number, variable): (usize, &Variable)| {
            let tier = match variable.role {
                Role::Original => 1e-3,
                Role::Order => 1e-6,
                Role::Helper | Role::State => 1e-9,
            };
            let size = solver.store.spare(variable.int).min(MOST_ENUMERATED) as f64;
            tier / (1.0 + size + number as f64 / count)
        };
        let mut activity = Vsids::new(plan.variables.iter().enumerate().map(first_score).collect());
        let open = plan
            .variables
            .iter()
            .positions(|own| !solver.store.is_fixed(own.int));
        open.for_each(|number| activity.reopen(number));
        let memory = Memory {
            phase: None,
            atom: Atom::TRUE,
            conflict: 0,
        };
        Learner {
            recorder,
            targets: Vec::new(),
            learnt: None,
            is_refuted: false,
            is_probing: false,
            bumps_all: false,
            relaxation: None,
            plain_bound: 0,
            control,
            arrival: None,
            prober: Prober::default(),
            ticker: control.ticker(),
            analysis: Analysis::default(),
            needs: Needs::default(),
            activity,
            parked: Vec::new(),
            memories: vec![memory; plan.variables.len()],
            advisor: Advisor::new(&plan, &mut solver.store, control.random()),
            guides: Guides::default(),
            creep: None,

            plan,
            solver,
        }
    }

    /// Starts each variable from a random value.
    pub fn scramble(&mut self, random: &mut Random) {
        for (memory, variable) in self.memories.iter_mut().zip(&self.plan.variables) {
            let (low, high) = self.solver.store.bounds(variable.int);
            memory.phase = variable
                .int
                .has_holes()
                .then(|| random.random_range(low..=high));
        }
    }

    /// Starts each variable from the value that is likely to cost least.
    pub fn forget_values(&mut self) {
        self.targets.clear();
        self.memories.iter_mut().for_each(|own| own.phase = None);
        self.solver.store.work += self.memories.len() as u64;
    }

    pub fn conflicts(&self) -> u64 {
        self.analysis.conflicts
    }

    pub fn backtrack(&mut self, level: u32) {
        let store = &mut self.solver.store;
        let undone = &store.trail()[store.end_of(level)..];
        for change in undone {
            if let Some(number) = self.plan.number_of(change.cell)
                && let Some(value) = store.value(self.plan.variables[number].int)
            {
                self.memories[number].phase = Some(value);
            }
        }
        store.work += work::PHASE * undone.len() as u64;
        while let Some((variable, _)) = self.parked.pop_if(|parked| parked.1 > level) {
            self.activity.reopen(variable);
        }
        self.creep.take_if(|creep| *creep > level);
        self.solver.backtrack(level);
    }

    /// Goes back to the root, and makes a change there.
    pub fn at_root(&mut self, change: impl FnOnce(&mut Solver) -> Outcome) {
        self.backtrack(0);
        if !self.is_refuted && change(&mut self.solver).is_err() {
            self.settle_root(false);
        }
    }

    /// The root has no change left to announce, or will not be searched again.
    pub fn settle_root(&mut self, is_consistent: bool) {
        self.is_refuted |= !is_consistent;
        if let Some(recorder) = &mut self.recorder {
            recorder.root(&mut self.solver, is_consistent);
        }
    }

    /// Keeps a nogood for good.
    pub fn forbid(&mut self, mut atoms: Vec<Atom>, origin: u32) {
        self.at_root(|solver| solver.nogoods.post(&mut atoms, origin, &mut solver.store));
    }

    /// How much of the gap between the plain bound and the best solution the root has closed.
    fn closed_gap(&self) -> f64 {
        let (Some(objective), root) = (self.plan.objective, self.solver.store.at_root()) else {
            return 0.0;
        };
        let [least, best] = [root.min(objective.level), root.max(objective.level) + 1]
            .map(|own| objective.cost_from(own) - self.plain_bound);
        match self.targets.is_empty() {
            true if least > 0 => 0.3,
            _ => least as f64 / best as f64,
        }
    }

    /// Propagates, and notes whether some bound crept in many small steps.
    fn reach_fixed_point(&mut self) -> Result<bool, Stop> {
        let before = self.solver.store.trail().len();
        let is_consistent = loop {
            let is_consistent = self.solver.propagate(&mut self.ticker)?;
            if self.relaxation.is_some() && (self.conflicts() > 0 || self.work() > TRIAL_WORK) {
                self.control.set_pace(relaxed_pace(self.closed_gap()));
            }
            let Some(relaxation) = self.relaxation.as_mut().filter(|_| is_consistent) else {
                break is_consistent;
            };
            match relaxation.tighten(&mut self.solver.store, &mut self.arrival) {
                Verdict::Again => {}
                Verdict::Settled
                    if self.solver.store.level() == 0
                        && relaxation.cut(&mut self.solver, &mut self.ticker)? => {}
                verdict => break verdict == Verdict::Settled,
            }
        };
        let store = &self.solver.store;
        let changes = store.trail().get(before..).unwrap_or_default();
        if changes.len() > CREEPING_STEPS && self.creep.is_none() && store.level() > 0 {
            let bounds = changes.iter().filter(|change| change.is_bound);
            let steps = bounds.counts_by(|change| change.cell).into_values().max();
            self.creep = (steps > Some(CREEPING_STEPS)).then_some(store.level());
        }
        Ok(is_consistent)
    }

    /// Rules out the decisions that have led to a conflict.
    fn forbid_decisions(&mut self) {
        let (solver, store) = (&self.solver, &self.solver.store);
        let levels =
            (0..store.level()).filter(|&level| store.end_of(level) < store.end_of(level + 1));
        let decisions = Vec::from_iter(levels.map(|level| store.decision_after(level)));
        let origin = self.recorder.as_mut().map_or(NO_CONSTRAINT, |recorder| {
            recorder.lemma(solver, &decisions, &whole_changes(solver, store.end_of(0)))
        });
        self.forbid(decisions, origin);
    }

    /// Keeps the nogood of the last conflict, and goes back.
    fn learn(&mut self, learnt: &Learnt) {
        let conflict = self.analysis.conflicts;

        for atom in self.analysis.involved() {
            if let Some(number) = self.plan.number_of(atom.cell())
                && let memory = &mut self.memories[number]
                && memory.conflict != conflict
            {
                (memory.atom, memory.conflict) = (atom, conflict);
                let own = &self.plan.variables[number];
                // A wide sum of other variables is often a poor thing to decide.
                if own.role == Role::Original || own.int.has_holes() || self.bumps_all {
                    self.activity.bump(number);
                }
            }
        }
        self.activity.decay(ACTIVITY_DECAY);
        let origin = self.recorder.as_mut().map_or(NO_CONSTRAINT, |recorder| {
            recorder.lemma(
                &self.solver,
                &self.analysis.nogood,
                &self.analysis.explained,
            )
        });
        self.guides.note_conflict(self.solver.store.level());
        // Cells after the plan's are this search's own.
        let is_common = |own: &Atom| (own.cell() as usize) < self.plan.variable_of.len();
        if let Some(shared) = self
            .learnt
            .as_mut()
            .filter(|_| self.analysis.nogood.iter().all(is_common))
        {
            shared.offer(&self.analysis.nogood, learnt.lbd);
        }
        self.backtrack(learnt.level);
        let (nogood, Solver { nogoods, store, .. }) = (&self.analysis.nogood, &mut self.solver);
        let reason = match nogood.len() {
            1 => Reason::new(Reason::GIVEN, origin),
            _ => Reason::new(
                Reason::NOGOOD,
                nogoods.learn(nogood, learnt.lbd, origin, store),
            ),
        };
        let outcome = store.impose(!nogood[0], reason);
        debug_assert!(outcome.is_ok());
    }

    fn decision(&mut self) -> Option<Atom> {
        let store = &mut self.solver.store;
        let weight = |variable: usize| self.activity.activity(variable);
        if let Some(relaxation) = self
            .relaxation
            .as_mut()
            .filter(|_| self.guides.current != Guide::Advice)
            && let Some(atom) = relaxation.branch(store.level() as usize, store)
        {
            self.arrival = Some((store.level() as usize + 1, atom));
            return Some(atom);
        } else if self.guides.current == Guide::Advice
            && self.relaxation.is_none()
            && let Some(atom) = self.advisor.decide(&self.plan, store, weight)
        {
            return Some(atom);
        }
        let number = self.activity.next(|number| {
            let is_fixed = store.is_fixed(self.plan.variables[number].int);
            if is_fixed {
                self.parked.push((number, store.level()));
                store.work += work::HEAP;
            }
            !is_fixed
        })?;
        let (variable, memory) = (&self.plan.variables[number], self.memories[number]);
        let (x, target) = (variable.int, self.targets.get(number).copied());
        let wanted = match self.guides.current {
            Guide::Saved => memory.phase.or(target),
            Guide::Cheap if variable.slope != 0.0 || variable.ranking.is_some() => None,
            _ => target.or(memory.phase),
        };
        let value = aim(store, variable, wanted);
        Some(
            if memory.atom.is_bound() && !store.is_decided(memory.atom) {
                let is_lower_bound = memory.atom.cell() == x.cell;
                let above = if is_lower_bound {
                    memory.atom
                } else {
                    !memory.atom
                };
                let is_above = value.saturating_sub(x.offset) >= above.least();
                if is_above { above } else { !above }
            } else if memory.conflict > 0
                && !x.has_holes()
                && store.spare(x) > MOST_ENUMERATED.pow(2)
            {
                half_with(store, x, value)
            } else {
                towards(store, x, value)
            },
        )
    }
}

impl Theory for Learner<'_> {
    type Literal = Atom;

    fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    fn level(&self) -> u32 {
        self.solver.store.level()
    }

    fn work(&self) -> u64 {
        self.solver.store.work
    }

    fn propagate(&mut self, tiers: &mut Tiers) -> Result<Option<u32>> {
        let (is_consistent, level) = (self.reach_fixed_point()?, self.level());
        if level == 0 {
            self.settle_root(is_consistent);
        } else if is_consistent {
            return Ok(None);
        } else if self.creep.is_some() {
            // Analysis would take time in the square of the steps.
            self.forbid_decisions();
        } else if let Some(learnt) =
            (self.analysis).analyse(&mut self.solver, tiers, &mut self.ticker)?
        {
            self.learn(&learnt);
            return Ok(Some(learnt.lbd));
        } else {
            self.is_refuted = true;
            self.recorder
                .iter_mut()
                .for_each(|recorder| recorder.conflict(&self.solver));
        }
        Ok((!is_consistent).then_some(level))
    }

    fn assume(&mut self, atom: Atom) -> Result<bool> {
        let store = &mut self.solver.store;
        store.work += work::NODE;
        match (store.holds(atom), store.holds(!atom)) {
            (true, _) => store.open_level(),
            (_, true) => return Ok(false),
            _ => store.decide(atom),
        }
        Ok(true)
    }

    fn blame(&mut self, atom: Atom) -> Vec<u32> {
        let (solver, store) = (&self.solver, &self.solver.store);
        self.needs.need(store, !atom);
        let positions = (store.end_of(0)..store.trail().len()).rev();
        let needed = positions.filter(|&position| self.needs.trace(solver, position).is_some());
        let decisions = needed.map(|position| store.trail()[position]);
        let decisions = decisions.filter(|change| change.reason.source() == Reason::DECISION);
        let levels = decisions.map(|change| change.level).collect();
        self.solver.store.work += work::PHASE * self.solver.store.trail().len() as u64;
        levels
    }

    fn decide(&mut self) -> Result<bool> {
        let decision = (!self.is_probing).then(|| self.decision()).flatten();
        self.solver.store.work += work::NODE;
        Ok(decision
            .map(|atom| self.solver.store.decide(atom))
            .is_some())
    }

    fn restart(&mut self, level: u32) {
        let (is_relaxed, has_best) = (self.relaxation.is_some(), !self.targets.is_empty());
        self.guides.choose(|guide| match guide {
            Guide::Best => true,
            // With the LP, this is the run that does not branch on it.
            Guide::Advice => is_relaxed || !self.plan.advice.is_empty(),
            Guide::Cheap | Guide::Saved => has_best && !is_relaxed,
        });
        self.backtrack(level);
    }

    fn inprocess(&mut self, searched: u64, _: &Tiers) -> Result<bool> {
        Ok(!self.is_probing && self.probe(searched)?)
    }

    fn reduce(&mut self, tiers: &Tiers, reductions: u64) -> Result<()> {
        self.at_root(|solver| solver.nogoods.reduce(tiers, reductions, &mut solver.store));
        Ok(())
    }
}

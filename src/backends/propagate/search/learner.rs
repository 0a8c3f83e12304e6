//! Search with nogood learning, also known as lazy clause generation.
//!
//! It branches on the most active variable, towards its value in the best solution or else the one
//! that it last had, and restarts by the Luby sequence. Runs between restarts take turns at
//! following the author's advice, and at guessing that the cost is well below the best.

use itertools::Itertools;

use super::activity::Activity;
use super::advice::Advisor;
use super::analysis::{Analysis, Lesson};
use super::{Incumbent, Progress, aim, half_with, towards};
use crate::backends::propagate::compile::{Plan, Problem, Role, Variable};
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Domains, Outcome, Reason};
use crate::backends::propagate::tuning::{
    CREEPING_STEPS, MOST_ENUMERATED, NOGOOD_GROWTH, PROBE_PERIOD, Tuning, work,
};
use crate::cdcl::luby;
use crate::control::{Random, Ticker};
use crate::error::Stop;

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
    plan: &'a Plan,
    tuning: &'a Tuning,
    pub solver: Solver,
    analysis: Analysis,
    activity: Activity,
    /// The variables that left the heap because they were fixed, and at which level.
    parked: Vec<(u32, u32)>,
    memories: Vec<Memory>,
    advisor: Advisor,
    pub restarts: u64,
    /// The number of conflicts at which this run ends.
    run_end: u64,
    most_nogoods: usize,
    /// A bound on the objective that this run decides first.
    guess: Option<Atom>,
    /// How far below the best, and how far above the bound, the next guesses are.
    strides: [i64; 2],
    /// The cost that solutions must be below.
    best: Option<i128>,
    /// The lowest level at which bounds have crept, if they have.
    creep: Option<u32>,
    is_refuted: bool,
}

impl<'a> Learner<'a> {
    pub fn new(problem: &'a Problem, tuning: &'a Tuning, random: Random) -> Self {
        let (plan, mut solver) = (&problem.plan, problem.root.clone());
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
        let memory = Memory {
            phase: None,
            atom: Atom::TRUE,
            conflict: 0,
        };
        Learner {
            plan,
            tuning,
            analysis: Analysis::default(),
            activity: Activity::new(plan.variables.iter().enumerate().map(first_score).collect()),
            parked: Vec::new(),
            memories: vec![memory; plan.variables.len()],
            advisor: Advisor::new(plan, &mut solver.store, random),
            restarts: 0,
            run_end: tuning.restart_conflicts,
            most_nogoods: tuning.first_nogoods + solver.nogoods.size() / 16,
            guess: None,
            strides: [0; 2],
            best: None,
            creep: None,
            is_refuted: false,
            solver,
        }
    }

    pub fn conflicts(&self) -> u64 {
        self.analysis.conflicts
    }

    /// The least level of the objective that is not refuted.
    pub fn least_level(&self) -> Option<i64> {
        Some(self.solver.store.at_root().min(self.plan.objective?.level))
    }

    fn backtrack(&mut self, level: u32) {
        let store = &mut self.solver.store;
        let undone = &store.trail()[store.end_of(level)..];
        for change in undone.iter().filter(|_| self.best.is_none()) {
            let number = self.plan.variable_of[change.cell as usize] as usize;
            if let Some(value) = self
                .plan
                .variables
                .get(number)
                .and_then(|variable| store.value(variable.int))
            {
                self.memories[number].phase = Some(value);
            }
        }
        store.work += work::PHASE * undone.len() as u64;
        while let Some((variable, _)) = self.parked.pop_if(|parked| parked.1 > level) {
            self.activity.insert(variable);
        }
        self.creep.take_if(|creep| *creep > level);
        self.solver.backtrack(level);
    }

    /// Propagates, and notes whether some bound crept in many small steps.
    fn propagate(&mut self, ticker: &mut Ticker<'_>) -> Result<bool, Stop> {
        let before = self.solver.store.trail().len();
        let is_consistent = self.solver.propagate(ticker)?;
        let store = &self.solver.store;
        let changes = store.trail().get(before..).unwrap_or_default();
        if changes.len() > CREEPING_STEPS && self.creep.is_none() && store.level() > 0 {
            let bounds = changes.iter().filter(|change| change.is_bound);
            let steps = bounds.counts_by(|change| change.cell).into_values().max();
            self.creep = (steps > Some(CREEPING_STEPS)).then_some(store.level());
        }
        Ok(is_consistent)
    }

    /// Rules out the decisions that stand, and goes back to the root.
    fn block_decisions(&mut self) {
        let store = &self.solver.store;
        let decisions = (0..store.level()).map(|level| store.decision_after(level));
        self.block(decisions.collect());
    }

    fn block(&mut self, mut atoms: Vec<Atom>) {
        self.backtrack(0);
        let Solver { nogoods, store, .. } = &mut self.solver;
        self.is_refuted |= nogoods.post(&mut atoms, (0, 0), store).is_err();
    }

    /// Keeps the nogood of the last conflict, and goes back.
    fn learn(&mut self, lesson: &Lesson) {
        let conflict = self.analysis.conflicts;
        for atom in self.analysis.involved() {
            let number = self.plan.variable_of[atom.cell() as usize];
            if let Some(memory) = self
                .memories
                .get_mut(number as usize)
                .filter(|memory| memory.conflict != conflict)
            {
                (memory.atom, memory.conflict) = (atom, conflict);
                self.activity.bump(number, 1.0);
            }
        }
        self.activity.decay();
        self.backtrack(lesson.level);
        let (nogood, Solver { nogoods, store, .. }) = (&self.analysis.nogood, &mut self.solver);
        let reason = match nogood.len() {
            1 => Reason::NONE,
            _ => Reason::new(
                Reason::NOGOOD,
                nogoods.add(nogood, lesson.levels, conflict, store),
            ),
        };
        let outcome = store.impose(!nogood[0], reason);
        debug_assert!(outcome.is_ok());
    }

    fn restart(&mut self) -> Outcome {
        self.backtrack(0);
        self.restarts += 1;
        self.run_end = self.conflicts() + self.tuning.restart_conflicts * luby(self.restarts);
        if self.solver.nogoods.learned >= self.most_nogoods {
            self.solver
                .nogoods
                .reduce(self.analysis.conflicts, &mut self.solver.store)?;
            self.most_nogoods = self.most_nogoods.max(self.solver.nogoods.learned * 3 / 2)
                + NOGOOD_GROWTH.min(self.tuning.first_nogoods);
        }
        let Some(level) = self.plan.objective.map(|objective| objective.level) else {
            return Ok(());
        };
        // A guess that was settled makes the next of its kind bolder, and one that was not, meeker.
        if let Some(guess) = self.guess.take() {
            let stride = self.strides[1];
            self.strides = [
                0,
                if self.solver.store.holds(!guess) {
                    2 * stride + 1
                } else {
                    stride / 4
                },
            ];
        }
        if self.best.is_some() && self.restarts.is_multiple_of(PROBE_PERIOD) {
            let (low, high) = self.solver.store.bounds(level);
            self.strides[1] = self.strides[1].min((high - low) / 2);
            self.guess = Some(level.at_most(low + self.strides[1]));
        }
        Ok(())
    }

    /// Keeps to solutions that cost less than `best`. Improvements in quick succession double the
    /// gain that is guessed for the next, so that a wide range of costs takes few of them.
    fn improve_on(&mut self, best: i128) -> Outcome {
        let Some(objective) = self.plan.objective else {
            return Ok(());
        };
        self.backtrack(0);
        self.best = Some(best);
        objective.improve_on(best, objective.level_below(best), &mut self.solver)?;
        let (low, high) = self.solver.store.bounds(objective.level);
        self.guess = Some(objective.level.at_most(high - self.strides[0]));
        self.strides[0] = (2 * self.strides[0] + 1).min((high - low) / 2);
        self.run_end = self.conflicts() + self.tuning.restart_conflicts;
        Ok(())
    }

    /// Rules out the solution in the store, and all that show the same values.
    pub fn block_solution(&mut self) {
        if !self.plan.is_projected {
            return self.block_decisions();
        }
        let (store, variables) = (&self.solver.store, self.plan.variables.iter());
        let shown = variables
            .filter(|own| own.role == Role::Original)
            .map(|own| own.int);
        let atoms = shown.flat_map(|x| [x.at_least(store.min(x)), x.at_most(store.min(x))]);
        self.block(atoms.collect());
    }

    fn decision(&mut self, best: Option<&Incumbent>) -> Option<Atom> {
        let store = &mut self.solver.store;
        if let Some(guess) = self.guess.filter(|&guess| !store.is_decided(guess)) {
            return Some(guess);
        }
        if self.restarts % 2 == 1 {
            let weight = |variable: usize| self.activity.score(variable);
            if let Some(atom) = self.advisor.decide(self.plan, store, weight) {
                return Some(atom);
            }
        }
        let (number, variable) = loop {
            let number = self.activity.top()?;
            let variable = &self.plan.variables[number as usize];
            if !store.is_fixed(variable.int) {
                break (number as usize, variable);
            }
            self.activity.pop();
            self.parked.push((number, store.level()));
            store.work += work::HEAP;
        };
        let (x, memory) = (variable.int, self.memories[number]);
        let value = aim(
            store,
            variable,
            best.and_then(|best| best.values.get(number).copied())
                .or(memory.phase),
        );
        Some(
            if memory.atom.is_bound() && !store.is_decided(memory.atom) {
                let above = if memory.atom.cell() == x.cell {
                    memory.atom
                } else {
                    !memory.atom
                };
                if value.saturating_sub(x.offset) >= above.least() {
                    above
                } else {
                    !above
                }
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

    /// Searches for the next solution, better than `best`, until its work has come to `until`.
    pub fn run(
        &mut self,
        best: Option<&Incumbent>,
        until: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Progress, Stop> {
        if let Some(best) = best.filter(|best| self.best != Some(best.cost)) {
            self.is_refuted |= self.improve_on(best.cost).is_err();
        }
        while !self.is_refuted {
            if !self.propagate(ticker)? {
                match self.creep {
                    // Analysis would take time in the square of the steps.
                    Some(_) => self.block_decisions(),
                    None => match self.analysis.analyse(&mut self.solver, ticker)? {
                        Some(lesson) => self.learn(&lesson),
                        None => self.is_refuted = true,
                    },
                }
            } else if self.solver.store.work >= until {
                return Ok(Progress::Paused);
            } else if self.conflicts() >= self.run_end
                || self.solver.nogoods.learned > 2 * self.most_nogoods
            {
                self.is_refuted = self.restart().is_err();
            } else if let Some(atom) = self.decision(best) {
                self.solver.store.work += work::NODE;
                self.solver.store.decide(atom);
            } else {
                return Ok(Progress::Solution);
            }
        }
        Ok(Progress::Exhausted)
    }
}

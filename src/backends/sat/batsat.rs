//! The `batsat` crate, a port of MiniSat. It asks before each decision whether to stop.
//!
//! It does not say how much it has propagated until it returns, but it shows its trail to a theory
//! solver. So a theory that holds in every assignment measures its work.

use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Theory, TheoryArg, lbool};

use super::limits::Limits;
use super::tuning::batsat_ticks;
use super::{Solver, Verdict};
use crate::control::Control;
use crate::error::Result;
use crate::model::{literal_of, variable_of};

struct Batsat<'a> {
    solver: batsat::Solver<Learning<'a>>,
    trail: Trail<'a>,
}

/// Counts the work of conflicts.
struct Learning<'a> {
    limits: Rc<Limits<'a>>,
    /// The conflicts that are left until a pause.
    budget: u64,
}

/// Counts the work of propagation.
struct Trail<'a> {
    limits: Rc<Limits<'a>>,
    /// The literals that have been counted, and as many for each decision level when it began.
    counted: usize,
    levels: Vec<usize>,
}

pub(super) fn start(control: &Control) -> Box<dyn Solver + '_> {
    let limits = Rc::new(Limits::new(control));
    let learning = Learning {
        limits: limits.clone(),
        budget: u64::MAX,
    };
    let solver = batsat::Solver::new(SolverOpts::default(), learning);
    let (counted, levels) = (0, Vec::new());
    let trail = Trail {
        limits,
        counted,
        levels,
    };
    Box::new(Batsat { solver, trail })
}

impl Callbacks for Learning<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        self.budget = self
            .budget
            .saturating_sub((kind == ClauseKind::Learnt).into());
        // A stop is kept for the next decision.
        let _ = self.limits.tick_by(batsat_ticks::of_conflict(clause.len()));
    }

    fn stop(&self) -> bool {
        self.limits.stopped().is_some() || self.budget == 0
    }
}

impl Theory for Trail<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        let assigned = solver.model().len();
        let new = assigned.saturating_sub(std::mem::replace(&mut self.counted, assigned));
        let _ = self.limits.tick_by(batsat_ticks::of_decision(new));
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push(self.counted);
    }

    fn pop_levels(&mut self, levels: usize) {
        let kept = self.levels.len() - levels;
        self.counted = self.levels.get(kept).copied().unwrap_or(self.counted);
        self.levels.truncate(kept);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("this theory propagates nothing")
    }
}

impl Batsat<'_> {
    fn literals(&mut self, literals: &[i32]) -> Vec<Lit> {
        let own = |&l: &i32| Lit::new(self.solver.var_of_int(variable_of(l) as u32), l > 0);
        literals.iter().map(own).collect()
    }
}

impl Solver for Batsat<'_> {
    fn add(&mut self, clause: &[i32]) {
        let mut clause = self.literals(clause);
        self.solver.add_clause_reuse(&mut clause);
    }

    fn solve(&mut self, variables: usize, assumed: &[i32], budget: &mut u64) -> Result<Verdict> {
        let assumed = self.literals(assumed);
        self.solver.cb_mut().budget = *budget;
        let verdict = self.solver.solve_limited_th(&mut self.trail, &assumed);
        *budget = std::mem::replace(&mut self.solver.cb_mut().budget, u64::MAX);
        if verdict == lbool::UNDEF {
            return (self.trail.limits.stopped())
                .map_or(Ok(Verdict::Paused), |stop| Err(stop.into()));
        }
        let model = self.solver.get_model();
        let values = (0..variables).map(|variable| model.get(variable) == Some(&lbool::TRUE));
        Ok(match verdict == lbool::TRUE {
            true => Verdict::Solved(values.collect()),
            false => Verdict::Refuted,
        })
    }

    fn can_pause(&self) -> bool {
        true
    }

    fn core(&self, _: &[i32]) -> Vec<i32> {
        let negated = |one: &Lit| literal_of(one.var().idx()) * if one.sign() { -1 } else { 1 };
        self.solver.unsat_core().iter().map(negated).collect()
    }
}

impl Drop for Batsat<'_> {
    fn drop(&mut self) {
        let (solver, control) = (&self.solver, self.trail.limits.control);
        control.add_to_counter("conflicts", solver.num_conflicts());
        control.add_to_counter("decisions", solver.num_decisions());
        control.add_to_counter("propagations", solver.num_propagations());
        control.add_to_counter("restarts", solver.num_restarts());
    }
}

//! The engine's own [solver](crate::cdcl).

use super::Solver;
use crate::cdcl::{self, Derivation, Tuning, Verdict};
use crate::control::Control;
use crate::error::Result;

pub(super) fn start(control: &Control) -> Box<dyn Solver + '_> {
    Box::new(cdcl::Solver::new(control, &Tuning::DEFAULT))
}

impl Solver for cdcl::Solver<'_> {
    fn add(&mut self, clause: &[i32]) {
        self.add_given(clause);
    }

    fn can_pause(&self) -> bool {
        true
    }

    fn solve(&mut self, variables: usize, assumed: &[i32], budget: &mut u64) -> Result<Verdict> {
        self.grow(variables);
        self.search(assumed, budget)
    }

    fn core(&self, _: &[i32]) -> Vec<i32> {
        self.failed().to_vec()
    }

    fn record(&mut self, derivation: Derivation) -> bool {
        self.record_in(derivation);
        true
    }

    fn add_premise(&mut self, clause: &[i32], reason: &[u32]) {
        cdcl::Solver::add_premise(self, clause, reason);
    }

    fn add_core(&mut self, clause: &[i32], weight: i128) {
        cdcl::Solver::add_core(self, clause, weight);
    }

    fn suggest(&mut self, literals: &[i32]) {
        cdcl::Solver::suggest(self, literals);
    }

    fn derivation(&mut self) -> Option<Derivation> {
        self.take_derivation()
    }
}

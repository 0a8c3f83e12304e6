//! The `varisat` crate. It cannot be interrupted, but it stops when writing its proof fails, so
//! the proof goes to a writer that discards it and fails at a limit.

use std::io;
use std::rc::Rc;

use varisat::{ExtendFormula, Lit, ProofFormat};

use super::limits::Limits;
use super::{Solver, Verdict};
use crate::control::Control;
use crate::error::{Error, Result};

struct Varisat<'a> {
    solver: varisat::Solver<'a>,
    limits: Rc<Limits<'a>>,
}

struct Tripwire<'a>(Rc<Limits<'a>>);

pub(super) fn start(control: &Control) -> Box<dyn Solver + '_> {
    let (mut solver, limits) = (varisat::Solver::new(), Rc::new(Limits::new(control)));
    // The DRAT formats panic on assumptions.
    solver.write_proof(Tripwire(limits.clone()), ProofFormat::Varisat);
    Box::new(Varisat { solver, limits })
}

impl io::Write for Tripwire<'_> {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        self.0
            .tick_by(1024 + proof.len() as u64)
            .map_err(|_| io::ErrorKind::Other)?;
        Ok(proof.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn literals(literals: &[i32]) -> Vec<Lit> {
    let own = |&literal: &i32| Lit::from_dimacs(literal as isize);
    literals.iter().map(own).collect()
}

impl Solver for Varisat<'_> {
    fn add(&mut self, clause: &[i32]) {
        self.solver.add_clause(&literals(clause));
    }

    fn solve(&mut self, variables: usize, assumed: &[i32], _: &mut u64) -> Result<Verdict> {
        self.solver.assume(&literals(assumed));
        if let Err(cause) = self.solver.solve() {
            let fault = || Error::internal(format!("varisat failed: {cause}"));
            return Err(self.limits.stopped().map_or_else(fault, Error::from));
        }
        Ok(self.solver.model().map_or(Verdict::Refuted, |model| {
            let mut values = vec![false; variables];
            for literal in model {
                values[literal.index()] = literal.is_positive();
            }
            Verdict::Solved(values)
        }))
    }

    fn core(&self, assumed: &[i32]) -> Vec<i32> {
        let named = |core: &[Lit]| core.iter().map(|one| one.to_dimacs() as i32).collect();
        self.solver
            .failed_core()
            .map_or_else(|| assumed.to_vec(), named)
    }
}

//! An incremental solver loaded with a model. It adds the lazy clauses that an assignment breaks,
//! and solves again until there is none.

use super::tuning::{BYTES_PER_VARIABLE, NEGLIGIBLE_VARIABLES};
use super::{Numbering, Solver, Start, Verdict, premises};
use crate::backends::common::teardown::note_loaded;
use crate::cdcl::Derivation;
use crate::clauses::ClauseWriter;
use crate::control::{Control, ProofFormat};
use crate::error::{Result, Stop};
use crate::model::{Cnf, literal_of};

/// Literals here are in the solver's numbering.
pub(super) struct Session<'a> {
    pub cnf: &'a Cnf,
    pub numbering: &'a Numbering,
    pub control: &'a Control,
    start: &'a Start,
    solver: Box<dyn Solver + 'a>,
    /// The model's, and those added since.
    variables: usize,
    is_recording: bool,
}

impl<'a> Session<'a> {
    /// With a `proof` to record, no clauses but lazy ones may be added.
    pub fn new(
        cnf: &'a Cnf,
        numbering: &'a Numbering,
        start: &'a Start,
        proof: Option<ProofFormat>,
        control: &'a Control,
    ) -> Result<Self> {
        let mut solver = start(control);
        let is_recording = proof.is_some_and(|format| {
            // Not all other checkers take the steps that add a variable.
            let unnamed = (format == ProofFormat::Certificate).then_some(cnf.variables as u32);
            solver.record(Derivation::new(cnf.clauses.len() as u32, unnamed))
        });
        let mut session = Session {
            cnf,
            numbering,
            control,
            start,
            solver,
            variables: numbering.variables(),
            is_recording,
        };
        session.load(cnf, |literal| numbering.literal(literal))?;
        Ok(session)
    }

    fn load(&mut self, cnf: &Cnf, rename: impl Fn(i32) -> i32) -> Result<()> {
        let added = self.variables.min(cnf.clauses.entries().len());
        self.control.reserve(added * BYTES_PER_VARIABLE)?;
        let mut ticker = self.control.ticker();
        let mut renamed = Vec::new();
        for (loaded, clause) in cnf.clauses().enumerate() {
            note_loaded(loaded, self.control);
            ticker.tick_by(2 + clause.len() as u64 / 4)?;
            renamed.clear();
            renamed.extend(clause.iter().map(|&literal| rename(literal)));
            self.solver.add(&renamed);
        }
        Ok(())
    }

    /// Starts afresh if more variables have been added than the model has, as each one slows
    /// every later call. Clauses that were added are lost.
    pub fn shed_additions(&mut self) -> Result<()> {
        let numbering = self.numbering;
        if self.variables > 2 * numbering.variables() + NEGLIGIBLE_VARIABLES {
            self.solver = (self.start)(self.control);
            self.variables = numbering.variables();
            self.load(self.cnf, |literal| numbering.literal(literal))?;
        }
        Ok(())
    }

    pub fn add(&mut self, clause: &[i32]) {
        self.solver.add(clause);
    }

    /// Adds the helper variables and clauses that `write` makes.
    pub fn extend<T>(&mut self, write: impl FnOnce(&mut ClauseWriter) -> Result<T>) -> Result<T> {
        let mut writer = ClauseWriter::new(self.variables, self.control);
        let written = write(&mut writer)?;
        let more = writer.finish();
        self.variables = more.variables;
        self.load(&more, |literal| literal)?;
        Ok(written)
    }

    /// The values of the original variables in a solution with the `assumed` literals, if any.
    pub fn solve(&mut self, assumed: &[i32]) -> Result<Option<Vec<bool>>> {
        let mut budget = u64::MAX;
        match self.solve_within(assumed, &mut budget)? {
            Verdict::Solved(values) => Ok(Some(values)),
            Verdict::Refuted => Ok(None),
            Verdict::Paused => Err(Stop::GaveUp.into()),
        }
    }

    /// Like [`Self::solve`], within a `budget` of conflicts if the solver [can pause](Self::can_pause).
    pub fn solve_within(&mut self, assumed: &[i32], budget: &mut u64) -> Result<Verdict> {
        loop {
            self.control.ticker().tick_by(assumed.len() as u64 / 4)?;
            self.control.check()?;
            self.control.add_to_counter("questions", 1);
            let mut values = match self.solver.solve(self.variables, assumed, budget)? {
                Verdict::Solved(values) => values,
                other => return Ok(other),
            };
            let broken = self.cnf.broken_lazy_clauses(&values);
            if broken.is_empty() {
                values.truncate(self.numbering.originals());
                return Ok(Verdict::Solved(values));
            }
            if self.is_recording {
                for (clause, reason) in premises::broken(self.cnf, &values, self.control)? {
                    self.solver.add_lazy(&clause, &reason);
                }
            } else {
                broken.iter().for_each(|clause| self.solver.add(clause));
            }
            *budget = budget.saturating_sub(1);
        }
    }

    /// Ends the record, if there is one, and gives it the model's numbers for its variables.
    pub fn derivation(&mut self) -> Option<Derivation> {
        let mut derivation = self.solver.derivation()?;
        for name in derivation.names.iter_mut().flatten() {
            *name = self.numbering.old(*name as usize);
        }
        Some(derivation)
    }

    pub fn can_pause(&self) -> bool {
        self.solver.can_pause()
    }

    /// After a refutation, some of its `assumed` literals that cannot all be true.
    pub fn core(&self, assumed: &[i32]) -> Vec<i32> {
        self.solver.core(assumed)
    }

    /// Like [`Self::solve`], with `clauses` that hold for this call only: each gets an activation
    /// literal, which is assumed now and false for good afterwards.
    pub fn solve_with(
        &mut self,
        assumed: &[i32],
        clauses: Vec<Vec<i32>>,
    ) -> Result<Option<Vec<bool>>> {
        let activation = literal_of(self.variables as u32);
        self.variables += 1;
        for mut clause in clauses {
            clause.push(-activation);
            self.add(&clause);
        }
        let values = self.solve(&[assumed, &[activation]].concat())?;
        self.add(&[-activation]);
        Ok(values)
    }
}

/// The literals that say what `values` does.
pub(super) fn literals(values: &[bool]) -> impl Iterator<Item = i32> {
    let literal = |(literal, &value): (i32, &bool)| if value { literal } else { -literal };
    (1..).zip(values).map(literal)
}

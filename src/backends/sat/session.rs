//! An incremental solver loaded with a model. It adds the lazy clauses that an assignment breaks,
//! and solves again until there is none.

use std::iter::repeat;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::tuning::{BYTES_PER_VARIABLE, NEGLIGIBLE_VARIABLES};
use super::{Numbering, Solver, Start, Verdict, premises};
use crate::backend::{Findings, Incremental, Predicate, Record, Reply};
use crate::backends::common::teardown::note_loaded;
use crate::cdcl::Derivation;
use crate::control::{Control, ProofFormat};
use crate::error::{Result, Stop};
use crate::model::{Cnf, literal_of};

/// Literals here are in the solver's numbering.
pub(super) struct Session<'a> {
    pub cnf: &'a Cnf,
    pub numbering: Rc<Numbering>,
    pub control: &'a Control,
    start: &'a Start,
    pub solver: Box<dyn Solver + 'a>,
    /// The model's, and those added since.
    pub variables: usize,
    pub is_recording: bool,
}

impl<'a> Session<'a> {
    /// The solver is told of variables that are in no clause only if it `needs_all`. With a `proof` to
    /// record, no clause may be added without its reason.
    pub fn new(
        cnf: &'a Cnf,
        needs_all: bool,
        start: &'a Start,
        proof: Option<ProofFormat>,
        control: &'a Control,
    ) -> Result<Self> {
        let numbering = Rc::new(match needs_all || cnf.has_lazy_clauses() {
            true => Numbering::every_variable(cnf, control)?,
            false => Numbering::mentioned_variables(cnf, control)?,
        });
        let mut solver = start(control);
        let is_recording = proof.is_some_and(|format| {
            // Not all other checkers take the steps that add a variable.
            let unnamed = (format == ProofFormat::Certificate).then_some(cnf.variables as u32);
            solver.record(Derivation::new(cnf.clauses.len() as u32, unnamed))
        });
        let mut session = Session {
            cnf,
            numbering: numbering.clone(),
            control,
            start,
            solver,
            variables: numbering.variables(),
            is_recording,
        };
        session.load_model()?;
        Ok(session)
    }

    fn load_model(&mut self) -> Result<()> {
        let (numbering, mut renamed) = (self.numbering.clone(), Vec::new());
        self.load(self.cnf, |solver, clause| {
            renamed.clear();
            renamed.extend(clause.iter().map(|&literal| numbering.literal(literal)));
            solver.add(&renamed);
        })
    }

    /// Has `add` give the solver each clause of `cnf`, within the limits.
    pub fn load(&mut self, cnf: &Cnf, mut add: impl FnMut(&mut dyn Solver, &[i32])) -> Result<()> {
        let added = self.variables.min(cnf.clauses.entries().len());
        self.control.reserve(added * BYTES_PER_VARIABLE)?;
        let mut ticker = self.control.ticker();
        for (loaded, clause) in cnf.clauses().enumerate() {
            note_loaded(loaded, self.control);
            ticker.tick_by(2 + clause.len() as u64 / 4)?;
            add(&mut *self.solver, clause);
        }
        Ok(())
    }

    /// Starts afresh if more variables have been added than the model has, as each one slows
    /// every later call. Clauses that were added are lost.
    pub fn shed_additions(&mut self) -> Result<()> {
        let numbering = &self.numbering;
        if self.variables > 2 * numbering.variables() + NEGLIGIBLE_VARIABLES {
            self.solver = (self.start)(self.control);
            self.variables = numbering.variables();
            self.load_model()?;
        }
        Ok(())
    }

    /// The values of the original variables in a solution with the `assumed` literals, if any.
    pub fn solution(&mut self, assumed: &[i32]) -> Result<Option<Vec<bool>>> {
        let mut budget = u64::MAX;
        match self.solve_within(assumed, &mut budget)? {
            Verdict::Solved(mut values) => {
                values.truncate(self.numbering.originals());
                Ok(Some(values))
            }
            Verdict::Refuted => Ok(None),
            Verdict::Paused => Err(Stop::GaveUp.into()),
        }
    }

    /// The same with nothing assumed. The record ends here, and goes to `findings` if there is none.
    pub fn first_solution(&mut self, findings: &mut Findings<'_>) -> Result<Option<Vec<bool>>> {
        let values = self.solution(&[])?;
        findings.recorded(
            self.derivation()
                .filter(|_| values.is_none())
                .map(Record::Clauses),
        );
        Ok(values)
    }

    /// Keeps to a `budget` of conflicts if the solver can pause.
    fn solve_within(&mut self, assumed: &[i32], budget: &mut u64) -> Result<Verdict> {
        loop {
            self.control.ticker().tick_by(assumed.len() as u64 / 4)?;
            self.control.check()?;
            self.control.add_to_counter("questions", 1);
            let values = match self.solver.solve(self.variables, assumed, budget)? {
                Verdict::Solved(values) => values,
                other => return Ok(other),
            };
            let broken = match self.is_recording && !self.cnf.cuts.is_empty() {
                true => premises::broken(self.cnf, &values, self.control)?,
                false => Vec::from_iter(
                    self.cnf
                        .broken_lazy_clauses(&values)
                        .into_iter()
                        .zip(repeat(Vec::new())),
                ),
            };
            if broken.is_empty() {
                return Ok(Verdict::Solved(values));
            }
            (broken.iter()).for_each(|(clause, reason)| self.solver.add_premise(clause, reason));
            *budget = budget.saturating_sub(1);
        }
    }

    /// Ends the record, if there is one, and gives it the model's numbers for its variables.
    pub fn derivation(&mut self) -> Option<Derivation> {
        self.is_recording = false;
        let mut derivation = self.solver.derivation()?;
        let own = derivation.names.iter_mut().flatten();
        for name in own.filter(|name| (**name as usize) < self.numbering.variables()) {
            *name = self.numbering.old(*name as usize);
        }
        let unnamed = self.variables.max(self.cnf.variables) as u32;
        derivation.unnamed = derivation.unnamed.and(Some(unnamed));
        Some(derivation)
    }

    /// The literal that `predicate` is, or else its truth.
    pub fn literal(&self, predicate: Predicate) -> Result<Result<i32, bool>> {
        let positive = literal_of(predicate.variable_among(self.variables)? as u32);
        Ok(match [0, 1].map(|value| predicate.holds_at(value)) {
            [false, true] => Ok(positive),
            [true, false] => Ok(-positive),
            [truth, _] => Err(truth),
        })
    }

    /// Like [`Self::solution`], with `clauses` that hold for this call only: each gets an activation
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
            self.solver.add(&clause);
        }
        let values = self.solution(&[assumed, &[activation]].concat())?;
        self.solver.add(&[-activation]);
        Ok(values)
    }
}

impl Incremental for Session<'_> {
    fn add(&mut self, clause: &[Predicate]) -> Result<()> {
        let literals: Vec<_> = clause.iter().map(|&own| self.literal(own)).try_collect()?;
        if !literals.contains(&Err(true)) {
            self.solver
                .add(&Vec::from_iter(literals.into_iter().flatten()));
        }
        Ok(())
    }

    fn solve(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply> {
        let literals: Vec<_> = assumed.iter().map(|&own| self.literal(own)).try_collect()?;
        if let Some(place) = literals.iter().position(|&own| own == Err(false)) {
            return Ok(Reply::Refuted(vec![assumed[place]]));
        }
        let open = Vec::from_iter(literals.iter().flatten().copied());
        Ok(match self.solve_within(&open, budget)? {
            Verdict::Solved(values) => Reply::Solved(values.into_iter().map(i64::from).collect()),
            Verdict::Paused => Reply::Paused,
            Verdict::Refuted => {
                let core = FxHashSet::from_iter(self.solver.core(&open).into_iter().map(Ok));
                let blamed = assumed
                    .iter()
                    .zip(literals)
                    .filter(|own| core.contains(&own.1));
                Reply::Refuted(blamed.map(|own| *own.0).collect())
            }
        })
    }
}

/// The literals that say what `values` does.
pub(super) fn literals(values: &[bool]) -> impl Iterator<Item = i32> {
    let literal = |(literal, &value): (i32, &bool)| if value { literal } else { -literal };
    (1..).zip(values).map(literal)
}

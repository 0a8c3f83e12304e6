//! Records a search as the `inferences` of a certificate. `docs/certificates.md` has the lines.
//!
//! Compiling fills in a [`legend`], and writes a line for each step of presolve. Every change at the
//! root is then a step. A learnt nogood is a lemma, with the changes that its analysis went through.
//! A depth-first search is a [`tree`] of cases.

mod legend;
pub mod tree;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::solver::Solver;
use super::store::{Atom, Domains};
use crate::backend::{Log, Record};
use crate::model::Constraints;
pub use legend::{Claim, Legend, Meaning, NO_CONSTRAINT};

#[derive(Default)]
pub struct Recorder {
    /// What it has in common with other searches.
    shared: Vec<Arc<Log>>,
    log: Log,
    legend: Arc<Legend>,
    /// The next free number of a constraint, and of a variable.
    constraints: u32,
    variables: u32,
    /// For a circuit, the constraint that its successors differ.
    distinct: FxHashMap<u32, u32>,
    /// Whether the model needs a variable that a certificate cannot have.
    pub has_failed: bool,
}

impl Recorder {
    /// Starts on a compilation of `model`, which is given the bounds that have been recorded.
    pub fn begin(&mut self, model: &Constraints) {
        match self.constraints {
            // The number after the model's last says that a solution is cheaper than the best.
            0 => self.constraints = model.constraints().len() as u32 + 1,
            _ => self.line("restart", []),
        }
        self.variables = model.domains().len() as u32;
        self.distinct.clear();
        self.legend = Arc::default();
        (self.legend_mut().combination, self.legend_mut().first_lemma) =
            (self.new_constraints(1), u32::MAX);
    }

    /// Ends a compilation.
    pub fn finish(&mut self) {
        self.legend_mut().first_lemma = self.constraints;
    }

    /// A copy for another search.
    pub fn branch(&mut self) -> Self {
        self.shared.push(Arc::new(std::mem::take(&mut self.log)));
        Recorder {
            shared: self.shared.clone(),
            log: Log::default(),
            legend: self.legend.clone(),
            distinct: self.distinct.clone(),
            ..*self
        }
    }

    pub fn into_record(mut self, tree: Log) -> Option<Record> {
        self.shared.push(Arc::new(self.log));
        let logs = self.shared;
        (!self.has_failed).then_some(Record::Inferences { logs, tree })
    }

    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    pub fn legend_mut(&mut self) -> &mut Legend {
        Arc::make_mut(&mut self.legend)
    }

    /// The first of so many numbers.
    pub fn new_constraints(&mut self, count: usize) -> u32 {
        let first = self.constraints;
        match first
            .checked_add(count as u32)
            .filter(|&end| end < NO_CONSTRAINT)
        {
            Some(end) => self.constraints = end,
            None => self.has_failed = true,
        }
        first
    }

    pub fn new_variables(&mut self, count: usize) -> u32 {
        self.variables += count as u32;
        self.variables - count as u32
    }

    pub fn line(&mut self, word: &str, numbers: impl IntoIterator<Item = i128>) {
        self.log.line(word, numbers);
        self.log.end_entry(0);
    }

    /// Writes a line that makes a new constraint, and returns its number.
    pub fn derive(&mut self, word: &str, numbers: impl IntoIterator<Item = i128>) -> u32 {
        let number = self.new_constraints(1);
        self.line(word, [number.into()].into_iter().chain(numbers));
        number
    }

    pub fn distinct(&mut self, circuit: u32) -> u32 {
        if !self.distinct.contains_key(&circuit) {
            let number = self.derive("distinct", [circuit.into()]);
            self.distinct.insert(circuit, number);
        }
        self.distinct[&circuit]
    }

    pub fn claim(&mut self, origin: u32, claim: Claim) {
        if origin != NO_CONSTRAINT {
            self.line("", [origin.into()].into_iter().chain(claim.numbers()));
        }
    }

    /// Writes the changes at the root, and its conflict if it is not consistent. It empties the trail.
    pub fn root(&mut self, solver: &mut Solver, is_consistent: bool) {
        for (position, change) in whole_changes(solver, 1) {
            let reason = solver.store.trail()[position as usize].reason;
            (self.legend).write_inference(&mut self.log, solver, reason, change);
            self.log.end_entry(0);
        }
        if !is_consistent {
            self.conflict(solver);
        }
        solver.store.forget();
    }

    /// Writes a conflict that rests on the root alone.
    pub fn conflict(&mut self, solver: &Solver) {
        let (goal, reason) = solver.store.failure;
        (self.legend).write_inference(&mut self.log, solver, reason, goal);
        self.log.end_entry(0);
    }

    /// Writes that `nogood` leads to the solver's conflict through these parts of changes, in turn.
    /// Returns the lemma's number.
    pub fn lemma(&mut self, solver: &Solver, nogood: &[Atom], changes: &[(u32, Atom)]) -> u32 {
        let (number, store) = (self.new_constraints(1), &solver.store);
        let atoms = nogood
            .iter()
            .flat_map(|&atom| self.legend.claim(atom).numbers());
        self.log
            .line("lemma", [number.into()].into_iter().chain(atoms));
        let changes = (changes.iter())
            .map(|&(position, part)| (part, store.trail()[position as usize].reason));
        for (goal, reason) in changes.chain([store.failure]) {
            (self.legend).write_inference(&mut self.log, solver, reason, goal);
        }
        self.log.line("close", []);
        self.log.end_entry(number);
        number
    }
}

/// Each change from the position `start` on, as all that it has changed.
pub fn whole_changes(solver: &Solver, start: usize) -> Vec<(u32, Atom)> {
    let (store, trail) = (&solver.store, &solver.store.trail()[start..]);
    let mut words = Vec::from_iter(trail.iter().map(|change| store.word(change.cell)));
    for change in trail
        .iter()
        .filter(|change| change.previous as usize >= start)
    {
        words[change.previous as usize - start] = change.old;
    }
    let atoms = trail
        .iter()
        .zip(words)
        .map(|(change, new)| match change.is_bound {
            true => Atom::reaches(change.cell, new as i64),
            false => Atom::without(change.cell, change.old & !new),
        });
    (start as u32..).zip(atoms).collect()
}

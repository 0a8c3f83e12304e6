//! Refutes clauses with the `varisat` crate, and writes each of its lemmas as it is derived.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};
use varisat::{ExtendFormula, Lit, Solver};

use super::Writer;
use super::tuning::{BYTES_PER_CLAUSE, BYTES_PER_VARIABLE};
use crate::backends::{Numbering, note_loaded};
use crate::certify::lazy_clauses;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Cnf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// With numbers and hints.
    Lrat,
    /// The lemmas alone.
    Drat,
}

/// What has been written.
struct Log<'a, 'w> {
    writer: &'a mut Writer<'w>,
    format: Format,
    numbering: &'a Numbering,
    /// The file's number for each of the solver's clauses, and whether that is a lemma.
    numbers: FxHashMap<u64, (i64, bool)>,
    /// The number of the clause that is being given to the solver, and the highest so far.
    given: i64,
    last: i64,
    /// Lemmas whose deletion is still to be written.
    deleted: Vec<i64>,
    is_refuted: bool,
    fault: Option<Error>,
}

/// Lets the log be written between the solver's calls too.
struct Listener<'l, 'a, 'w>(&'l RefCell<Log<'a, 'w>>);

impl ProofProcessor for Listener<'_, '_, '_> {
    fn process_step(&mut self, step: &CheckedProofStep, data: CheckerData) -> anyhow::Result<()> {
        let mut log = self.0.borrow_mut();
        let noted = log.note(step, data);
        // An error is the only way to stop the solver.
        Ok(noted.inspect_err(|error| log.fault = Some(error.clone()))?)
    }
}

impl Log<'_, '_> {
    fn note(&mut self, step: &CheckedProofStep, data: CheckerData) -> Result<()> {
        let numbering = self.numbering;
        let literal = |own: &Lit| {
            let variable = data.user_from_proof_var(own.var()).unwrap_or(own.var());
            let number = i64::from(numbering.old(variable.index())) + 1;
            if own.is_positive() { number } else { -number }
        };
        match *step {
            _ if self.is_refuted => {}
            CheckedProofStep::AddClause { id, clause } => {
                self.numbers.insert(id, (self.given, false));
                if clause.is_empty() {
                    self.lemma(Vec::new(), &[id])?;
                }
            }
            CheckedProofStep::AtClause {
                id,
                clause,
                propagations,
                ..
            } => {
                self.lemma(clause.iter().map(literal).collect(), propagations)?;
                self.numbers.insert(id, (self.last, true));
            }
            CheckedProofStep::DeleteClause { id, clause }
            | CheckedProofStep::DeleteAtClause {
                id,
                clause,
                keep_as_redundant: false,
                ..
            } => match (self.numbers.remove(&id), self.format) {
                (Some((number, true)), Format::Lrat) => self.deleted.push(number),
                (Some((_, true)), Format::Drat) => {
                    self.writer
                        .line("d", clause.iter().map(literal).chain([0]))?;
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn lemma(&mut self, mut line: Vec<i64>, hints: &[u64]) -> Result<()> {
        if !self.deleted.is_empty() {
            let numbers = self.deleted.drain(..).chain([0]);
            self.writer.line(format_args!("{} d", self.last), numbers)?;
        }
        (self.last, self.is_refuted) = (self.last + 1, line.is_empty());
        line.push(0);
        if self.format == Format::Lrat {
            line.insert(0, self.last);
            for hint in hints {
                let unknown = || Error::internal("varisat has used a clause that it has not");
                line.push(self.numbers.get(hint).ok_or_else(unknown)?.0);
            }
            line.push(0);
        }
        self.writer.line("", line)
    }
}

/// Writes a refutation of `cnf`. It is an internal error if there is a solution.
pub(crate) fn refute(
    cnf: &Cnf,
    format: Format,
    writer: &mut Writer<'_>,
    control: &Control,
) -> Result<()> {
    let numbering = match cnf.has_lazy_clauses() {
        true => Numbering::every_variable(cnf, control)?,
        false => Numbering::mentioned_variables(cnf, control)?,
    };
    let variables = numbering.variables();
    control.reserve(variables * BYTES_PER_VARIABLE + cnf.clauses.len() * BYTES_PER_CLAUSE)?;
    let log = RefCell::new(Log {
        writer,
        format,
        numbering: &numbering,
        numbers: FxHashMap::default(),
        given: 0,
        last: cnf.clauses.len() as i64,
        deleted: Vec::new(),
        is_refuted: false,
        fault: None,
    });
    let (mut listener, mut ticker) = (Listener(&log), control.ticker());
    let mut solver = Solver::new();
    solver.add_proof_processor(&mut listener);
    let give = |solver: &mut Solver<'_>, number: i64, clause: &[i32]| {
        log.borrow_mut().given = number;
        let own = |&literal: &i32| Lit::from_dimacs(numbering.literal(literal) as isize);
        solver.add_clause(&Vec::from_iter(clause.iter().map(own)));
    };
    for (number, clause) in (1..).zip(cnf.clauses()) {
        ticker.tick_by(4 + clause.len() as u64)?;
        // The solver and its checker each keep the clause.
        note_loaded(2 * number as usize + 1, control);
        give(&mut solver, number, clause);
    }
    loop {
        let ending = solver.solve();
        log.borrow_mut().fault.take().map_or(Ok(()), Err)?;
        if log.borrow().is_refuted {
            return Ok(());
        }
        ending.map_err(|cause| Error::internal(format!("varisat failed: {cause}")))?;
        let unproved = || Error::internal("varisat has refuted the clauses without a proof");
        let mut values = vec![false; variables];
        for literal in solver.model().ok_or_else(unproved)? {
            values[literal.index()] = literal.is_positive();
        }
        let broken = broken_cuts(cnf, &values, control)?;
        if broken.is_empty() {
            return Err(Error::internal(
                "a solution that was ruled out has been found",
            ));
        }
        for (word, reason, clause) in broken {
            let number = log.borrow().last + 1;
            log.borrow_mut().last = number;
            let line = [number]
                .into_iter()
                .chain(reason.into_iter().map(i64::from));
            log.borrow_mut().writer.line(word, line)?;
            give(&mut solver, number, &clause);
        }
    }
}

/// A lazy clause: the word of its line, its reason and its literals.
type Cut = (&'static str, Vec<u32>, Vec<i32>);

fn broken_cuts(cnf: &Cnf, values: &[bool], control: &Control) -> Result<Vec<Cut>> {
    let mut broken = Vec::new();
    let fault = |flaw: crate::certify::Flaw| flaw.into_fault("a lazy clause");
    control.check()?;
    for (circuit, arcs) in (0..).zip(&cnf.cuts.circuits) {
        for vertices in arcs.subtours(values) {
            let reason = [vec![circuit], vertices].concat();
            let clause = lazy_clauses::subtour(cnf, &reason, control).map_err(fault)?;
            broken.push(("subtour", reason, clause));
        }
    }
    for (number, region) in (0..).zip(&cnf.cuts.regions) {
        for ([a, b], between) in region.separators(values) {
            let reason = [vec![number, a, b], between].concat();
            let clause = lazy_clauses::separator(cnf, &reason, control).map_err(fault)?;
            broken.push(("separator", reason, clause));
        }
    }
    Ok(broken)
}

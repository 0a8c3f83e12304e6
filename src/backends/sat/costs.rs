//! Weighted MaxSAT: gives a session the clauses that minimising asks for, each with its reason.

use rustc_hash::FxHashSet;

use super::session::{Session, literals};
use crate::backend::{Findings, Incremental, Predicate, Record, Reply};
use crate::backends::incremental::core_guided::{self, Counting};
use crate::backends::incremental::minimiser::Minimising;
use crate::certify::clauses::Premise;
use crate::clauses::{CostClauses, Extension};
use crate::control::ProofFormat;
use crate::error::Result;
use crate::model::{Lists, Objective, Rung, holds, variable_of};

struct Weighted<'s, 'a> {
    session: &'s mut Session<'a>,
    base: i128,
    ladders: Lists<Rung>,
    clauses: CostClauses,
    /// What has been added for a record, and the number of its clauses.
    extensions: Vec<Extension>,
    extended: u32,
    /// The greatest cost that is being asked for, with its guard.
    question: Option<(i128, i32)>,
    /// The same for the last that was refuted.
    refuted: Option<(i128, i32)>,
}

fn predicate_of(literal: i32) -> Predicate {
    let is_true = Predicate::equal(variable_of(literal) as u32, 1);
    if literal > 0 { is_true } else { !is_true }
}

/// For the cheapest solution or a record, the session must have every variable of its model.
pub(super) fn minimise(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let control = session.control;
    // The standard formats have no optimum.
    if control
        .options()
        .proof
        .is_some_and(|format| format != ProofFormat::Certificate)
        && session.first_solution(findings)?.is_none()
    {
        return Ok(());
    }
    let (base, ladders) = match session.cnf.objective {
        Objective::Fewest => (
            0,
            (1..=session.numbering.originals() as i32)
                .map(|own| [(1, own)])
                .collect(),
        ),
        _ => session.cnf.ladders(),
    };
    let mut weighted = Weighted {
        session,
        base,
        clauses: CostClauses::new(ladders.clone()),
        ladders,
        extensions: Vec::new(),
        extended: 0,
        question: None,
        refuted: None,
    };
    let best = core_guided::minimise(&mut weighted, control, findings)?;
    if weighted.session.is_recording {
        findings.recorded(weighted.record(best)?);
    }
    Ok(())
}

impl Weighted<'_, '_> {
    fn extend(&mut self, extension: Extension) -> Result<Vec<i32>> {
        let session = &mut *self.session;
        let (outputs, more) =
            (self.clauses).extend(&extension, session.variables, session.control)?;
        session.variables = more.variables;
        session.load(&more, |solver, clause| {
            solver.add_premise(clause, &[Premise::Given as u32, self.extended]);
            self.extended = self.extended.wrapping_add(1);
        })?;
        self.extensions
            .extend(session.is_recording.then_some(extension));
        Ok(outputs)
    }

    fn literals(&self, predicates: &[Predicate]) -> Result<Vec<i32>> {
        predicates
            .iter()
            .filter_map(|&own| self.session.literal(own).map(Result::ok).transpose())
            .collect()
    }

    fn set_guard(&mut self, literal: i32) {
        (self.session.solver).add_premise(&[literal], &[Premise::Guard as u32, literal as u32]);
    }

    /// Ends the record with the premise that closed the gap, unless the clauses were refuted before.
    fn record(mut self, best: Option<i128>) -> Result<Option<Record>> {
        let Some(best) = best else {
            return Ok(self.session.derivation().map(Record::Clauses));
        };
        match self.refuted.filter(|&(most, _)| most >= best - 1) {
            Some((_, guard)) => self.set_guard(guard),
            None => (self.session.solver).add_premise(&[], &[Premise::Costly as u32]),
        }
        self.session.solution(&[])?;
        Ok((self.session.derivation()).map(|own| Record::Cores(own, self.extensions)))
    }
}

impl Incremental for Weighted<'_, '_> {
    fn add(&mut self, clause: &[Predicate]) -> Result<()> {
        self.session.add(clause)
    }

    fn solve(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply> {
        self.session.solve(assumed, budget)
    }
}

impl Minimising for Weighted<'_, '_> {
    fn answer(&self, values: &[i64]) -> (Vec<u32>, i128) {
        let values = Vec::from_iter(values.iter().map(|&value| value == 1));
        let paid = self
            .ladders
            .entries()
            .iter()
            .filter(|rung| holds(rung.1, &values));
        let cost = self.base + paid.map(|rung| rung.0).sum::<i128>();
        (self.session.numbering.answer(&values), cost)
    }

    fn least_cost(&self) -> i128 {
        self.base
    }

    fn solve_below(&mut self, most: Option<i128>, budget: &mut u64) -> Result<Reply> {
        if let Some((_, guard)) = self.question.take_if(|asked| Some(asked.0) != most) {
            self.set_guard(-guard);
        }
        if let (None, Some(most)) = (self.question, most) {
            self.question = Some((most, self.extend(Extension::Bound(most - self.base))?[0]));
        }
        let guard = self.question.map(|asked| predicate_of(asked.1));
        let reply = self.solve(guard.as_slice(), budget)?;
        if let Reply::Refuted(_) = reply {
            self.refuted = self.question.take();
            // Not every solver keeps what it has refuted, though one that records does.
            if let Some((_, guard)) = self.refuted.filter(|_| !self.session.is_recording) {
                self.set_guard(-guard);
            }
        }
        Ok(reply)
    }

    fn improve_on(&mut self, _: i128, answer: Option<Vec<u32>>) -> Result<()> {
        if let Some(ones) = answer {
            let (numbering, ones) = (&self.session.numbering, FxHashSet::from_iter(ones));
            let originals =
                (0..numbering.originals()).map(|own| ones.contains(&numbering.old(own)));
            let values = Vec::from_iter(originals);
            self.session
                .solver
                .suggest(&Vec::from_iter(literals(&values)));
        }
        Ok(())
    }

    fn can_pause(&self) -> bool {
        self.session.solver.can_pause()
    }
}

impl Counting for Weighted<'_, '_> {
    fn ladders(&self) -> Vec<Vec<core_guided::Rung>> {
        let ladder = |rungs: &[Rung]| {
            rungs
                .iter()
                .map(|rung| (rung.0, predicate_of(rung.1)))
                .collect()
        };
        self.ladders.iter().map(ladder).collect()
    }

    fn count(&mut self, inputs: &[Predicate], top: usize) -> Result<Vec<Predicate>> {
        let outputs = self.extend(Extension::Count(top, self.literals(inputs)?))?;
        Ok(outputs.into_iter().map(predicate_of).collect())
    }

    fn add_core(&mut self, clause: &[Predicate], weight: i128) -> Result<()> {
        let clause = self.literals(clause)?;
        self.session.solver.add_core(&clause, weight);
        Ok(())
    }

    fn harden(&mut self, rung: Predicate) -> Result<()> {
        for literal in self.literals(&[rung])? {
            (self.session.solver)
                .add_premise(&[-literal], &[Premise::Costly as u32, literal as u32]);
        }
        Ok(())
    }
}

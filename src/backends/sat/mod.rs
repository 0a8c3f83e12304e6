//! One driver for all SAT solvers: listing, counting, minimising, order and lazy clauses.
//!
//! An adapter only takes clauses and answers "is there an assignment, given these literals?". That
//! is incremental solving under assumptions.

mod batsat;
mod cdcl;
mod costs;
mod enumerate;
#[cfg(any(test, feature = "cli"))]
mod external;
mod lex_first;
mod limits;
mod premises;
mod session;
#[cfg(test)]
mod tests;
mod tuning;
mod varisat;

#[cfg(any(test, fuzzing))]
pub(crate) use external::read_output;

use super::common::numbering::Numbering;
use super::wrong_kind;
use crate::backend::{Backend, Findings, Incremental, Share};
use crate::cdcl::{Derivation, Verdict};
use crate::control::{Control, ProofFormat};
use crate::error::Result;
use crate::model::{Cnf, Feature, Kind, Model, Objective, Query};
use session::Session;

/// An incremental SAT solver. Literals are as in DIMACS, over densely numbered variables.
trait Solver {
    fn add(&mut self, clause: &[i32]);

    /// Looks for values of the first `variables` that satisfy the clauses and the `assumed` literals.
    /// After an error the solver is not used again.
    fn solve(&mut self, variables: usize, assumed: &[i32], budget: &mut u64) -> Result<Verdict>;

    /// Whether [`Solver::solve`] takes its conflicts off `budget`, and pauses when none is left.
    fn can_pause(&self) -> bool {
        false
    }

    /// After a refutation, some of its `assumed` literals that cannot all be true.
    fn core(&self, assumed: &[i32]) -> Vec<i32> {
        assumed.to_vec()
    }

    /// Asks a solver with no clauses yet to record what it derives. Returns whether it will.
    fn record(&mut self, _: Derivation) -> bool {
        false
    }

    /// Adds a clause that is not the model's, and whose `reason` goes into the record.
    fn add_premise(&mut self, clause: &[i32], _reason: &[u32]) {
        self.add(clause);
    }

    /// Adds the clause that the last core has shown. Its `weight` goes into the record.
    fn add_core(&mut self, clause: &[i32], _weight: i128) {
        self.add(clause);
    }

    /// Says that these literals are true in a good solution.
    fn suggest(&mut self, _literals: &[i32]) {}

    /// Ends the record.
    fn derivation(&mut self) -> Option<Derivation> {
        None
    }
}

/// Makes a solver with no clauses, which keeps to the limits of a run.
type Start = dyn for<'a> Fn(&'a Control) -> Box<dyn Solver + 'a> + Send + Sync;

/// The driver, with one of the adapters.
pub(crate) struct Sat {
    name: String,
    start: Box<Start>,
    /// A second solver of the same kind would add little to the portfolio.
    takes_turns: bool,
}

impl Sat {
    pub fn cdcl() -> Self {
        Sat {
            name: "cdcl".into(),
            start: Box::new(cdcl::start),
            takes_turns: true,
        }
    }

    pub fn batsat() -> Self {
        Sat {
            name: "batsat".into(),
            start: Box::new(batsat::start),
            takes_turns: false,
        }
    }

    pub fn varisat() -> Self {
        Sat {
            name: "varisat".into(),
            start: Box::new(varisat::start),
            takes_turns: false,
        }
    }

    /// Runs `program` with `arguments` and then the path of a DIMACS file. It must print `s` and `v`
    /// lines.
    #[cfg(any(test, feature = "cli"))]
    pub fn external(name: &str, program: std::path::PathBuf, arguments: Vec<String>) -> Self {
        Sat {
            name: name.into(),
            start: Box::new(move |control| {
                external::start(program.clone(), arguments.clone(), control)
            }),
            takes_turns: false,
        }
    }
}

impl Backend for Sat {
    fn name(&self) -> &str {
        &self.name
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Cnf]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[
            Feature::Listing,
            Feature::Counting,
            Feature::Fewest,
            Feature::FirstInOrder,
            Feature::HelperVariables,
            Feature::LazyClauses,
            Feature::Cheapest,
            Feature::Projection,
        ]
    }

    fn share(&self, model: &Model, query: Query) -> Share {
        match self.takes_turns {
            true => tuning::share(model, query).recording(),
            false => Share::NONE,
        }
    }

    fn incremental<'a>(
        &'a self,
        model: &'a Model,
        control: &'a Control,
    ) -> Result<Box<dyn Incremental + 'a>> {
        let Model::Cnf(cnf) = model else {
            return Err(wrong_kind(model));
        };
        Ok(Box::new(Session::new(
            cnf,
            true,
            &*self.start,
            None,
            control,
        )?))
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Cnf(cnf) = model else {
            return Err(wrong_kind(model));
        };
        let is_ordered = model.objective() == Objective::FirstInOrder && !query.is_count();
        let is_weighted = query == Query::Best && model.trivial_bound().is_some();
        let proof = control.options().proof.filter(|_| query == Query::Best);
        let needs_all = is_ordered
            || is_weighted && (model.objective() == Objective::Cheapest || proof.is_some());
        let session = &mut Session::new(cnf, needs_all, &*self.start, proof, control)?;
        match (query, model.objective()) {
            (Query::Best, Objective::Any) => {
                if let Some(values) = session.first_solution(findings)? {
                    findings.solution(&session.numbering.answer(&values))?;
                }
                Ok(())
            }
            (Query::Best, Objective::Fewest | Objective::Cheapest) => {
                costs::minimise(session, findings)
            }
            (Query::Best, Objective::FirstInOrder) => lex_first::first(session, findings),
            (Query::All, Objective::FirstInOrder) => lex_first::list(session, findings),
            (Query::All, _) => enumerate::list(session, findings),
            _ => enumerate::count(session, findings),
        }
    }
}

/// The record of a search that refutes `cnf`, unless that has a solution.
pub(crate) fn refutation(
    cnf: &Cnf,
    format: ProofFormat,
    control: &Control,
) -> Result<Option<Derivation>> {
    let mut session = Session::new(cnf, false, &cdcl::start, Some(format), control)?;
    let is_refuted = session.solution(&[])?.is_none();
    Ok(session.derivation().filter(|_| is_refuted))
}

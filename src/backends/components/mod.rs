//! Exact model counting (#SAT) by components and caching.
//!
//! The search gives a variable each value in turn, and adds the counts. What is left of the clauses
//! often falls into *components* that share no variable, whose counts multiply, and a component that
//! has been counted once is looked up when it comes again. With *projection* only shown variables are
//! counted over: a component that has none counts as one if it has any solution.
//!
//! Source: the READMEs of sharpSAT and SharpSAT-TD. Like the second we branch along a tree
//! [`decomposition`]. Ours is found by two quick heuristics, there is no preprocessing, and the
//! [`cache`] keeps whole keys, so that no count rests on a hash.

mod cache;
mod decomposition;
mod propagation;
mod search;
mod split;
#[cfg(test)]
mod tests;
mod tuning;

use itertools::Itertools;

use super::common::numbering::Numbering;
use super::wrong_kind;
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Cnf, Count, Feature, Kind, Lists, Model, Query, variable_of};
use search::Search;

/// Twice a variable, and one more if it is to be false.
type Literal = u32;

fn variable(literal: Literal) -> usize {
    literal as usize / 2
}

pub(crate) struct Components;

impl Backend for Components {
    fn name(&self) -> &str {
        "components"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Cnf]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[
            Feature::Counting,
            Feature::HelperVariables,
            Feature::Projection,
        ]
    }

    fn share(&self, model: &Model, query: Query) -> Share {
        tuning::share(model, query)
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
        let numbering = Numbering::mentioned_variables(cnf, control)?;
        let clauses = tidied(cnf, &numbering, control)?;
        let shown = query.is_count().then(|| numbering.shown());
        let mut search = Search::new(&clauses, numbering.variables(), shown, control)?;
        let ending = search.run();
        match search.counted() {
            count if count.bits() == 0 => {}
            count if query.is_count() => {
                findings.add(Count(count << numbering.free_variables(cnf)?))
            }
            _ if ending.is_ok() => findings.solution(&numbering.answer(search.solution()))?,
            _ => {}
        }
        Ok(ending?)
    }
}

/// The clauses with no literal twice, and without those that always hold.
fn tidied(cnf: &Cnf, numbering: &Numbering, control: &Control) -> Result<Lists<Literal>, Stop> {
    control.reserve(tuning::BYTES_PER_LITERAL * cnf.clauses.entries().len())?;
    let (mut clauses, mut literals, mut ticker) = (Lists::default(), Vec::new(), control.ticker());
    for clause in cnf.clauses() {
        ticker.tick_by(1 + clause.len() as u64 / 8)?;
        let own = |&old: &i32| 2 * variable_of(numbering.literal(old)) as u32 + u32::from(old < 0);
        literals.clear();
        literals.extend(clause.iter().map(own));
        literals.sort_unstable();
        literals.dedup();
        if literals.iter().tuple_windows().all(|(a, b)| a ^ b != 1) {
            clauses.push(literals.iter().copied());
        }
    }
    Ok(clauses)
}

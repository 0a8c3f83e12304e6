//! Asks for a solution that is cheaper than a given one. To refute that is to prove the given one best.

use super::tuning::DIAGRAM_EDGES;
use crate::clauses::{ClauseWriter, WeightedSum};
use crate::control::Control;
use crate::error::Result;
use crate::model::Cnf;

/// The clauses of `cnf`, and then those that keep its cost below `cost`.
pub(crate) fn cheaper_than(cnf: &Cnf, cost: i128, control: &Control) -> Result<Cnf> {
    let (base, ladders) = cnf.ladders();
    let mut writer = ClauseWriter::new(cnf.variables, control);
    let always = writer.constant(true)?;
    WeightedSum::new(ladders).require(
        always,
        (cost - base - 1, true),
        DIAGRAM_EDGES,
        &mut writer,
    )?;
    let (more, mut whole) = (writer.finish(), cnf.without_objective(control)?);
    whole.variables = more.variables;
    more.clauses()
        .for_each(|clause| whole.clauses.push(clause.iter().copied()));
    Ok(whole)
}

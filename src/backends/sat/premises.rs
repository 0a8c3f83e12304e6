//! Lazy clauses for a search that is recorded, each with the reason from which a certificate's
//! checker makes it again.

use crate::certify::clauses::Premise;
use crate::certify::lazy_clauses::{separator, subtour};
use crate::control::Control;
use crate::error::Result;
use crate::model::Cnf;

/// The clauses that `values` breaks. A reason starts with its [`Premise`].
pub(super) fn broken(
    cnf: &Cnf,
    values: &[bool],
    control: &Control,
) -> Result<Vec<(Vec<i32>, Vec<u32>)>> {
    let mut reasons = Vec::new();
    for (circuit, arcs) in (0..).zip(&cnf.cuts.circuits) {
        for vertices in arcs.subtours(values) {
            reasons.push([vec![Premise::Subtour as u32, circuit], vertices].concat());
        }
    }
    for (number, region) in (0..).zip(&cnf.cuts.regions) {
        for ([a, b], between) in region.separators(values) {
            reasons.push([vec![Premise::Separator as u32, number, a, b], between].concat());
        }
    }
    let with_clause = |reason: Vec<u32>| {
        let clause = match reason[0] == Premise::Subtour as u32 {
            true => subtour(cnf, &reason[1..], control),
            false => separator(cnf, &reason[1..], control),
        };
        Ok((
            clause.map_err(|flaw| flaw.into_fault("a lazy clause"))?,
            reason,
        ))
    };
    reasons.into_iter().map(with_clause).collect()
}

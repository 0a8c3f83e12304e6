//! Enumeration by blocking clauses: lists and counts solutions by forbidding each as it is found.
//!
//! A blocking clause is projected onto the shown variables, and in an antichain onto the true
//! ones. Variables that are in no clause are never enumerated by the solver: each doubles the
//! count.

use num_bigint::BigUint;

use super::session::Session;
use crate::backend::{Findings, Reply};
use crate::backends::incremental::{Identity, next_solution};
use crate::error::{Result, Stop};
use crate::model::Count;

/// Visits each assignment of the shown variables that clauses mention.
fn each(session: &mut Session<'_>, mut visit: impl FnMut(&[bool]) -> Result<()>) -> Result<()> {
    let identity = Identity {
        shown: session.numbering.shown(),
        is_antichain: session.cnf.is_antichain(),
    };
    let originals = session.numbering.originals();
    while let Reply::Solved(values) = next_solution(session, identity, &[], &mut { u64::MAX })? {
        visit(&Vec::from_iter(
            values[..originals].iter().map(|&value| value == 1),
        ))?;
    }
    Ok(())
}

pub(super) fn count(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let (cnf, numbering) = (session.cnf, session.numbering.clone());
    each(session, |_| {
        let free = numbering.free_variables(cnf)?;
        findings.add(Count(BigUint::from(1u8) << free));
        Ok(())
    })
}

pub(super) fn list(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    // No listing lasts until it has to vary any further one.
    const MOST_VARIED: usize = 100;
    let (numbering, control) = (session.numbering.clone(), session.control);
    let free: Vec<u32> = numbering.left_out(session.cnf).take(MOST_VARIED).collect();
    each(session, |values| {
        let mentioned = numbering.answer(values);
        for ones in 0..1u128 << free.len() {
            control.check()?;
            let chosen = (0..free.len()).filter(|at| ones >> at & 1 == 1);
            let answer = itertools::merge(chosen.map(|at| free[at]), mentioned.iter().copied());
            findings.solution(&answer.collect::<Vec<_>>())?;
        }
        match free.len() {
            MOST_VARIED => Err(Stop::GaveUp.into()),
            _ => Ok(()),
        }
    })
}

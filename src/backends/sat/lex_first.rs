//! The lexicographically first solution, by self-reduction under assumptions.
//!
//! A solution in which a variable is true comes before any that agrees with it on the earlier
//! variables, but has that one false. Plain self-reduction asks a question for each variable. We
//! ask one for each run of variables that are false in the last solution found, the *incumbent*.

use super::session::{Session, literals};
use crate::backend::Findings;
use crate::error::{Result, Stop};
use crate::model::literal_of;

/// Reports ever earlier solutions, of which the last is the lexicographically first.
pub(super) fn first(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let numbering = session.numbering.clone();
    if let Some(incumbent) = session.first_solution(findings)? {
        let mut report = |values: &[bool]| findings.solution(&numbering.answer(values));
        report(&incumbent)?;
        descend(session, 0, incumbent, report)?;
    }
    Ok(())
}

pub(super) fn list(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let mut next = session.solution(&[])?.map(|incumbent| (0, incumbent));
    while let Some((settled, incumbent)) = next {
        let values = descend(session, settled, incumbent, |_| Ok(()))?;
        findings.solution(&session.numbering.answer(&values))?;
        session.shed_additions()?;
        next = branch_after(session, &values)?;
    }
    Ok(())
}

/// The first solution that agrees with `incumbent` on its first `settled` variables.
fn descend(
    session: &mut Session<'_>,
    mut settled: usize,
    mut incumbent: Vec<bool>,
    mut report: impl FnMut(&[bool]) -> Result<(), Stop>,
) -> Result<Vec<bool>> {
    while settled < incumbent.len() {
        // Most variables are false, so one question covers a whole run of them.
        let run = incumbent[settled..].iter().take_while(|&&one| !one).count();
        if run == 0 {
            settled += 1;
            continue;
        }
        let assumed: Vec<i32> = literals(&incumbent[..settled]).collect();
        let any = (settled..settled + run).map(|variable| literal_of(variable as u32));
        match session.solve_with(&assumed, vec![any.collect()])? {
            Some(earlier) => {
                incumbent = earlier;
                report(&incumbent)?;
            }
            None => settled += run,
        }
    }
    Ok(incumbent)
}

/// A solution that parts from `values` as late as can be, by making a true variable false, and
/// the number of variables up to and with that one.
fn branch_after(session: &mut Session<'_>, values: &[bool]) -> Result<Option<(usize, Vec<bool>)>> {
    for dropped in (0..values.len()).rev().filter(|&at| values[at]) {
        let mut assumed: Vec<i32> = literals(&values[..dropped]).collect();
        assumed.push(-literal_of(dropped as u32));
        if let Some(incumbent) = session.solution(&assumed)? {
            return Ok(Some((dropped + 1, incumbent)));
        }
    }
    Ok(None)
}

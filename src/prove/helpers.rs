//! An answer to clauses leaves out the helper variables, which a checker needs.

use crate::backend::{Backend, Findings};
use crate::backends::Sat;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Cnf, Model, Query, literal_of};

/// `answer` as a certificate has it.
pub(crate) fn completed(model: &Model, answer: &[u32], control: &Control) -> Result<Vec<u32>> {
    let mut whole = answer.to_vec();
    if matches!(model, Model::Cnf(_) | Model::Gf2(_)) {
        whole.sort_unstable();
    }
    let cnf = match model {
        Model::Cnf(cnf) if cnf.originals < cnf.variables => cnf,
        _ => return Ok(whole),
    };
    let mut fixed = Cnf {
        originals: cnf.variables,
        ..cnf.without_objective(control)?
    };
    for variable in 0..cnf.originals as u32 {
        let sign = if whole.binary_search(&variable).is_ok() {
            1
        } else {
            -1
        };
        fixed.clauses.push([sign * literal_of(variable)]);
    }
    let mut keep = |found: &[u32]| {
        found.clone_into(&mut whole);
        Ok(())
    };
    let mut findings = Findings::new(control.progress(), &mut keep);
    Sat::cdcl().solve(&Model::Cnf(fixed), Query::Best, control, &mut findings)?;
    drop(findings);
    Ok(whole)
}

//! The Pumpkin crates: lazy clause generation over integers.
//!
//! Pumpkin propagates as a constraint solver does, and learns a clause from each conflict as a SAT
//! solver does. We [`translate`] the model for it, [`watch`] its work, and ask it
//! for one solution at a time.

mod branching;
mod questions;
mod session;
#[cfg(test)]
mod tests;
mod translate;
mod tuning;
mod variables;
mod watch;

use super::incremental::{Identity, descent, next_solution};
use super::wrong_kind;
use crate::backend::{Backend, Findings, Reply};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Constraints, Feature, Kind, Model, Query};
use session::Session;

pub(crate) struct Pumpkin;

impl Backend for Pumpkin {
    fn name(&self) -> &str {
        "pumpkin"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Constraints]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[
            Feature::Listing,
            Feature::Counting,
            Feature::Cheapest,
            Feature::HelperVariables,
        ]
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Constraints(model) = model else {
            return Err(wrong_kind(model));
        };
        let cost = model.cost().filter(|_| query == Query::Best);
        let mut session = Session::new(model, cost, control)?;
        if cost.is_some() {
            return descent::minimise(&mut session, control, findings);
        }
        let identity = Identity::of_first(model.originals());
        while let Reply::Solved(values) =
            next_solution(&mut session, identity, &[], &mut { u64::MAX })?
        {
            match query.is_count() {
                true => findings.add(1u64),
                false => findings.solution(&Constraints::answer(values))?,
            }
            if query == Query::Best {
                break;
            }
        }
        Ok(())
    }
}

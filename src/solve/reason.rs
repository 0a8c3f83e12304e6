//! From a backend's witness to a reason: the witness is checked, and only then put into words.

use std::sync::Arc;

use crate::backend::Record;
use crate::certify::Flaw;
use crate::control::Control;
use crate::encode::Explainer;
use crate::error::{ErrorKind, Result};
use crate::model::{Kind, Model, Witness};
use crate::prove::{Refuted, confirm};
use crate::reduce::Reduced;
use crate::show::words::counted;

/// What a backend gives as its evidence that there is no solution.
pub(super) struct Testimony {
    pub backend: String,
    pub witness: Witness,
    pub record: Option<Arc<Record>>,
    /// The kind of model that the backend saw, and that model if the witness speaks of a reduction.
    pub kind: Kind,
    pub reduced: Option<Arc<Reduced>>,
}

impl Testimony {
    /// A false witness is an internal error. One that a limit leaves unchecked is dropped.
    pub fn check(&mut self, original: &Model, control: &Control) -> Result<Refuted> {
        let model = self.reduced.as_ref().map_or(original, |own| &own.model);
        let refutation = match confirm(model, &mut self.witness, &control.for_another_run()) {
            Ok(refutation) => refutation,
            Err(Flaw::Error(error)) if matches!(error.kind(), ErrorKind::Stopped(_)) => {
                self.witness = Witness::Exhausted;
                None
            }
            Err(flaw) => return Err(flaw.into_fault(&format!("the witness from {}", self.backend))),
        };
        let through = Some(self.kind).filter(|&kind| kind != original.kind());
        Ok(Refuted {
            through,
            refutation,
            record: self.record.take(),
        })
    }

    /// The puzzle has words only for a witness in its own model.
    pub fn reason(self, explain: Option<&Explainer<'_>>) -> String {
        if self.reduced.is_some() && self.witness != Witness::Exhausted {
            return format!(
                "in its {} model, {}",
                self.kind,
                general_reason(&self.witness)
            );
        }
        let own = explain.and_then(|words| words(self.witness.clone()));
        own.unwrap_or_else(|| general_reason(&self.witness))
    }
}

fn general_reason(witness: &Witness) -> String {
    match witness {
        Witness::Reachable(states) => {
            format!(
                "there is no goal among the {} that can be reached",
                counted(states, "position")
            )
        }
        Witness::Uncoverable(_) => "something that must be covered has too few options".into(),
        Witness::Weights { modulus, .. } => format!(
            "the items can be weighted so that every option weighs a multiple of {modulus}, \
             while all that must be covered does not"
        ),
        Witness::Contradiction(_) => "some of the equations add up to 0 = 1".into(),
        Witness::Disconnected(..) => "the graph falls into separate pieces".into(),
        Witness::DeadEnds(_) => "there are dead ends where a tour cannot begin or end".into(),
        Witness::Sides { larger, smaller } => format!(
            "every step crosses between two sides, of {} and {}, and no tour can alternate so",
            larger.len(),
            smaller.len()
        ),
        Witness::Invariants(own) if own.counts_swaps() => {
            "the moves keep the parity of the order of the pieces, together with their places, and the goal has the other parity".into()
        }
        Witness::Invariants(own) if own.parities.is_empty() && own.permuted.is_empty() => "no position meets the goal".into(),
        Witness::Invariants(own) if own.parities.is_empty() => "the moves only rearrange the values, and no arrangement of them is a goal".into(),
        Witness::Invariants(_) => "there are counts that every move leaves odd or leaves even, and no goal agrees with the start in them all".into(),
        _ => "every possibility has been ruled out".into(),
    }
}

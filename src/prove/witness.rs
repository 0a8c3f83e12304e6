//! Has a backend's witness checked, before it is put into words.

use super::tuning::MOST_RECOUNTED;
use crate::backends::hamilton;
use crate::certify::degrees::Degrees;
use crate::certify::weights::Invariant;
use crate::certify::{Checked, Flaw, Refutation, states};
use crate::control::Control;
use crate::model::{Graph, Model, Witness};

/// The refutation that a well-formed `witness` comes to, if it is short. One that no checker can
/// settle cheaply is replaced by [`Witness::Exhausted`].
pub(crate) fn confirm(
    model: &Model,
    witness: &mut Witness,
    control: &Control,
) -> Checked<Option<Refutation>> {
    let refutation = match (&*witness, model) {
        (Witness::Exhausted, _) => return Ok(None),
        (&Witness::Reachable(claimed), _) if claimed > MOST_RECOUNTED => {
            *witness = Witness::Exhausted;
            return Ok(None);
        }
        (&Witness::Reachable(claimed), Model::Space(space)) => {
            let found = states::closure(space, None, control)?.len() as u64;
            let miscount = || Flaw::False(format!("{found} states can be reached, not {claimed}"));
            return (found == claimed).then_some(None).ok_or_else(miscount);
        }
        (Witness::Reachable(_), Model::Task(task)) => {
            return confirm(&Model::Space(task.as_space()), witness, control);
        }
        (Witness::Invariants(invariants), _) => Refutation::Parities(invariants.clone()),
        (&Witness::Uncoverable(item), _) => Refutation::Weights(vec![(item, -1)]),
        (Witness::Weights { weights, modulus }, _) => Refutation::Invariant(Invariant {
            tight: Vec::new(),
            modulus: *modulus,
            residues: weights
                .iter()
                .map(|&(item, own)| (item, own.into()))
                .collect(),
        }),
        (Witness::Contradiction(equations), _) => {
            Refutation::Sum(equations.iter().map(|&number| number as u32).collect())
        }
        (&Witness::Disconnected(a, b), _) => Refutation::Cut([a, b]),
        (Witness::DeadEnds(ends), _) => Refutation::DeadEnds(ends.clone()),
        (Witness::Sides { smaller, .. }, _) => Refutation::Sides(smaller.clone()),
        (Witness::NoLoops | Witness::SeparateLoops(..), Model::Graph(graph)) => {
            return by_potentials(graph, witness, control);
        }
        _ => {
            return Err(Flaw::False(format!(
                "it cannot speak of a {} model",
                model.kind()
            )));
        }
    };
    refutation.check(model, None, control)?;
    Ok(Some(refutation))
}

/// These witnesses carry no numbers, so those are found here. They exist for what the built-in
/// backends report, but not for every true witness.
fn by_potentials(
    graph: &Graph,
    witness: &mut Witness,
    control: &Control,
) -> Checked<Option<Refutation>> {
    let apart = match std::mem::replace(witness, Witness::Exhausted) {
        _ if graph.vertices() <= 2 => return Ok(None),
        Witness::SeparateLoops(a, b) => Some([a, b]),
        _ => None,
    };
    let degrees = Degrees::new(graph, control)?;
    let (potentials, are_complete) = hamilton::potentials(&degrees.edges, &degrees.need, control)?;
    match degrees.check(&potentials, apart, control) {
        Ok(()) => {
            *witness = apart.map_or(Witness::NoLoops, |[a, b]| Witness::SeparateLoops(a, b));
            Ok(Some(Refutation::Potentials(potentials, apart)))
        }
        Err(Flaw::False(_)) if apart.is_some() || !are_complete => Ok(None),
        Err(flaw) => Err(flaw),
    }
}

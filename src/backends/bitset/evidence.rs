//! What this backend's methods can give to a certificate.

use super::invariants;
pub(crate) use super::lp_bound::weights as lp_weights;
use super::presolve::identical_groups;
use super::tuning::PRESOLVE_ENTRIES;
use crate::certify::weights::Weights;
use crate::control::Control;
use crate::error::Stop;
use crate::model::{ExactCover, Witness};

/// The weights and the modulus of an invariant that refutes `cover`, if one is found.
pub(crate) fn invariant(
    cover: &ExactCover,
    control: &Control,
) -> Result<Option<(Weights, u32)>, Stop> {
    let Some(Witness::Weights { weights, modulus }) = invariants::refutation(cover, control)?
    else {
        return Ok(None);
    };
    let weights = weights
        .into_iter()
        .map(|(item, weight)| (item, weight.into()));
    Ok(Some((weights.collect(), modulus)))
}

/// Each item that is identical to an earlier one, with the first of its kind. No option has two
/// of one kind.
pub(crate) fn identical_items(cover: &ExactCover) -> Vec<(u32, u32)> {
    if cover.options.entries().len() > PRESOLVE_ENTRIES {
        return Vec::new();
    }
    let holders = (cover.options).transposed(cover.items, |used| used.item as usize);
    let groups = identical_groups(cover, &holders);
    let pairs = groups
        .iter()
        .flat_map(|group| group[1..].iter().map(|&item| (item, group[0])));
    pairs.collect()
}

//! Burnside's lemma: counts solutions up to symmetry.
//!
//! The number of orbits is the average, over the group, of the solutions that a symmetry leaves as
//! they are. That is exact also where a solution is its own mirror image, which dividing by the
//! size of the group is not.
//!
//! Source: cp-algorithms, "Burnside's lemma". No formula gives our fixed solutions, so they are
//! counted in a smaller exact cover. For the identity, one option of each orbit stands for the
//! rest.

use num_bigint::BigUint;

use super::count::count;
use super::tuning::Tuning;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Bounds, Count, ExactCover, Symmetry, Use};

/// The cycle of `permutation` that begins with `start`.
fn cycle(permutation: &[u32], start: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(start), move |&at| {
        Some(permutation[at as usize]).filter(|&next| next != start)
    })
}

/// The model whose solutions are those that `symmetry` leaves as they are.
///
/// Such a solution is made of whole cycles of options, so each cycle becomes one option. It covers
/// all the items of a cycle of items alike, so the least of those stands for them all.
fn fixed_by(cover: &ExactCover, symmetry: &Symmetry, control: &Control) -> Result<ExactCover> {
    let is_least =
        |permutation: &[u32], start: u32| cycle(permutation, start).all(|at| at >= start);
    let mut fixed = ExactCover::default();
    let mut numbers = vec![None; cover.items];
    for item in (0..cover.items).filter(|&item| is_least(symmetry.items(), item as u32)) {
        numbers[item] = Some(fixed.items as u32);
        fixed.items += 1;
        fixed.bounds.extend(cover.bounds.get(item));
    }
    let mut ticker = control.ticker();
    for first in
        (0..cover.options.len() as u32).filter(|&option| is_least(symmetry.options(), option))
    {
        ticker.tick()?;
        let all =
            cycle(symmetry.options(), first).flat_map(|option| &cover.options[option as usize]);
        let renumbered = |used: &Use| {
            Some(Use {
                item: numbers[used.item as usize]?,
                ..*used
            })
        };
        let mut uses: Vec<Use> = all.filter_map(renumbered).collect();
        uses.sort_unstable();
        uses.dedup_by(|a, b| a == b && a.colour != 0);
        let room = |item: u32| {
            fixed
                .bounds
                .get(item as usize)
                .map_or(1, |bounds| bounds.high as usize)
        };
        if uses
            .chunk_by(|a, b| a.item == b.item)
            .all(|run| run.len() <= room(run[0].item))
        {
            fixed.options.push(uses);
        }
    }
    Ok(fixed)
}

/// Models whose counts, each times its weight, add up to the count of `cover`.
///
/// Every solution has one option of an item that is covered once. The symmetries that keep the
/// item turn its options into each other, so one option of each orbit can stand for the rest.
fn by_orbits(
    cover: &ExactCover,
    group: &[&Symmetry],
    control: &Control,
) -> Result<Vec<(usize, ExactCover)>> {
    let holders =
        cover
            .options
            .transposed_within(cover.items, |used| used.item as usize, control)?;
    // The size of its orbit for the least option of each, and zero for the others.
    let weights = |item: usize| -> Vec<usize> {
        let keeping: Vec<_> = group
            .iter()
            .filter(|symmetry| symmetry.items()[item] as usize == item)
            .collect();
        let weight = |&option: &u32| {
            let images = keeping
                .iter()
                .map(|symmetry| symmetry.options()[option as usize]);
            let is_least = images.clone().all(|image| image >= option);
            usize::from(is_least) * keeping.len() / images.filter(|&image| image == option).count()
        };
        holders[item].iter().map(weight).collect()
    };
    let mut best = None;
    for item in (0..cover.primary()).filter(|&item| cover.bounds[item] == Bounds::ONCE) {
        control.check()?;
        let orbits = weights(item).iter().filter(|&&weight| weight > 0).count();
        // The largest orbits save the most, and few options are found out the soonest.
        let rank = (
            std::cmp::Reverse((2 * holders[item].len() + orbits / 2) / orbits.max(1)),
            orbits,
            item,
        );
        best = Some(best.map_or(rank, |best| rank.min(best)));
    }
    let Some((_, _, item)) = best else {
        return Ok(vec![(1, cover.clone())]);
    };
    let mut weight_of = vec![None; cover.options.len()];
    holders[item]
        .iter()
        .zip(weights(item))
        .for_each(|(&option, weight)| weight_of[option as usize] = Some(weight));
    let sizes: std::collections::BTreeSet<usize> = weight_of
        .iter()
        .flatten()
        .copied()
        .filter(|&size| size > 0)
        .collect();
    let restricted = |size: usize| {
        let kept = cover
            .options
            .iter()
            .zip(&weight_of)
            .filter(|(_, weight)| weight.is_none_or(|w| w == size));
        let options = kept.map(|(uses, _)| uses.iter().copied()).collect();
        (
            size,
            ExactCover {
                options,
                ..cover.without_options()
            },
        )
    };
    Ok(sizes.into_iter().map(restricted).collect())
}

/// Adds the number of orbits to `total`; when stopped, a number that there are at least.
pub(super) fn count_orbits(
    cover: &ExactCover,
    tuning: Tuning,
    control: &Control,
    total: &mut Count,
) -> Result<()> {
    let group = cover.group(control)?;
    let group: Vec<&Symmetry> = group.iter().collect();
    let mut sum = BigUint::ZERO;
    let mut add = |weight: usize, model: &ExactCover| {
        let mut found = Count::default();
        let ending = count(model, tuning, control, &mut found);
        sum += found.0 * weight;
        ending.map(drop).map_err(Error::from)
    };
    let ending = (|| {
        by_orbits(cover, &group, control)?
            .iter()
            .try_for_each(|(weight, model)| add(*weight, model))?;
        group[1..]
            .iter()
            .try_for_each(|symmetry| add(1, &fixed_by(cover, symmetry, control)?))
    })();
    if ending.is_ok() && &sum % group.len() != BigUint::ZERO {
        return Err(Error::internal(
            "the fixed solutions do not add up to whole classes",
        ));
    }
    *total += Count(sum / group.len());
    ending
}

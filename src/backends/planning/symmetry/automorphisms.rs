//! Finds generators of a group of automorphisms, by individualisation and refinement.
//!
//! One fact after another is given a colour of its own, until no two have the same. Then, from the last
//! of those back to the first, each other fact of its colour is tried in its place. That search does not
//! backtrack, so it may miss a symmetry, and what it finds is checked.
//!
//! Source: Darga, Sakallah and Markov, "Faster Symmetry Discovery using Sparsity of Symmetries".

use itertools::Itertools;

use super::Permutation;
use super::structure::{Structure, mix};
use crate::backends::common::union_find::UnionFind;
use crate::backends::planning::meter::Meter;
use crate::backends::planning::tuning::MOST_SYMMETRY_WORK;
use crate::error::Stop;

fn stable(
    structure: &Structure,
    mut colours: Vec<u64>,
    meter: &mut Meter<'_>,
) -> Result<Vec<u64>, Stop> {
    let count = |colours: &[u64]| colours.iter().sorted_unstable().dedup().count();
    let mut before = count(&colours);
    loop {
        meter.spend(12 * structure.pairs + 40 * colours.len())?;
        colours = structure.refined(&colours);
        let after = count(&colours);
        if after <= std::mem::replace(&mut before, after) {
            return Ok(colours);
        }
    }
}

fn individualised(
    structure: &Structure,
    colours: &[u64],
    fact: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<u64>, Stop> {
    let mut colours = colours.to_vec();
    colours[fact] = mix(colours[fact], 1);
    stable(structure, colours, meter)
}

/// The permutation that keeps each fact whose colour is the same in both, and pairs off the others.
fn guess(left: &[u64], right: &[u64]) -> Option<Permutation> {
    let moved = |colours: &[u64]| {
        Vec::from_iter(
            (0..left.len())
                .filter(|&own| left[own] != right[own])
                .map(|own| (colours[own], own as u32))
                .sorted_unstable(),
        )
    };
    let mut permutation = Vec::from_iter(0..left.len() as u32);
    for (from, to) in moved(left).into_iter().zip(moved(right)) {
        permutation[from.1 as usize] = (from.0 == to.0).then_some(to.1)?;
    }
    Some(permutation)
}

/// The facts that have the colour of `fact` in `left`, by the colours of `right`.
fn alike(fact: usize, left: &[u64], right: &[u64]) -> Vec<usize> {
    right.iter().positions(|&own| own == left[fact]).collect()
}

pub(super) fn generators(
    structure: &Structure,
    meter: &mut Meter<'_>,
) -> Result<Vec<Permutation>, Stop> {
    let end = meter.work + MOST_SYMMETRY_WORK;
    // The colours before each fact is individualised, and at the end.
    let (mut levels, mut chosen) = (
        vec![stable(structure, structure.first_colours.clone(), meter)?],
        Vec::new(),
    );
    while let colours = &levels[chosen.len()]
        && let counts = colours.iter().counts()
        && let Some(fact) = colours.iter().position(|own| counts[own] > 1)
        && meter.work < end - MOST_SYMMETRY_WORK / 2
    {
        let next = individualised(structure, colours, fact, meter)?;
        levels.push(next);
        chosen.push(fact);
    }
    let (mut orbits, mut generators) = (UnionFind::new(levels[0].len()), Vec::new());
    for (level, &fact) in chosen.iter().enumerate().rev() {
        for other in alike(fact, &levels[level], &levels[level]) {
            if orbits.find(other as u32) == orbits.find(fact as u32) || meter.work > end {
                continue;
            }
            let mut right = individualised(structure, &levels[level], other, meter)?;
            for (deeper, left) in levels.iter().enumerate().skip(level + 1) {
                let Some(permutation) = guess(left, &right) else {
                    break;
                };
                if structure.is_automorphism(&permutation, meter)? {
                    for (from, &to) in (0..).zip(&permutation) {
                        orbits.union(from, to);
                    }
                    generators.push(permutation);
                    break;
                }
                let Some(&next) = chosen.get(deeper).filter(|_| meter.work < end) else {
                    break;
                };
                let candidates = alike(next, left, &right);
                let Some(&image) = candidates
                    .iter()
                    .find(|&&own| own == next)
                    .or(candidates.first())
                else {
                    break;
                };
                right = individualised(structure, &right, image, meter)?;
            }
        }
    }
    Ok(generators)
}

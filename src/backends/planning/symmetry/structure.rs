//! A task as sets of pairs of facts, whose automorphisms are its symmetries.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::backends::planning::meter::Meter;
use crate::backends::planning::simplify::Simplified;
use crate::error::Stop;
use crate::model::Lists;
use crate::model::task::{Condition, Formula};

/// What a [`Part`] or a [`Block`] is.
mod kind {
    pub const TEST: u64 = 1;
    pub const CONSTANT: u64 = 2;
    pub const LOOKUP: u64 = 3;
    /// The kind of an operator is its cost, so these are above any cost.
    pub const VARIABLE: u64 = 1 << 32;
    pub const GOAL: u64 = 2 << 32;
    pub const PINNED: u64 = 3 << 32;
}

/// A test or an effect: its kind, and the facts that it reads with those that it then gives.
type Part = (u64, Vec<[u32; 2]>);
/// An operator, a variable or the goal, with its parts in order.
type Block = (u64, Vec<Part>);

pub(super) struct Structure {
    blocks: Vec<Block>,
    known: FxHashSet<Block>,
    /// For each fact, the blocks that have it.
    users: Lists,
    /// A fact that can hold in no state, or that a diagram reads or gives, has a colour of its own.
    pub first_colours: Vec<u64>,
    is_dead: Vec<bool>,
    pub pairs: usize,
}

pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    product as u64 ^ (product >> 64) as u64
}

fn normalised((kind, mut parts): Block) -> Block {
    parts.iter_mut().for_each(|part| part.1.sort_unstable());
    parts.sort_unstable();
    (kind, parts)
}

impl Structure {
    pub fn new(
        Simplified { task, mutexes, .. }: &Simplified,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        let (facts, mut is_pinned) = (&mutexes.facts, vec![false; task.sizes.len()]);
        let conditions = task
            .operators
            .iter()
            .map(|own| &own.condition)
            .chain([&task.goal]);
        conditions
            .flat_map(|own| &own.rest)
            .flat_map(|own| &own.variables)
            .for_each(|&own| is_pinned[own as usize] = true);
        for effect in task.operators.iter().flat_map(|own| &own.effects) {
            if let Formula::Diagram(diagram) = &effect.value {
                diagram
                    .variables
                    .iter()
                    .chain([&effect.variable])
                    .for_each(|&own| is_pinned[own as usize] = true);
            }
        }
        let is_dead = Vec::from_iter((0..facts.len()).map(|own| !mutexes.allow(own, own)));
        // A variable that never changes is like every other such, to no purpose.
        for (variable, is_pinned) in (0..).zip(&mut is_pinned) {
            *is_pinned |= facts.of(variable).filter(|&own| !is_dead[own]).count() == 1;
        }
        let fact = |variable, value| facts.number(variable, value) as u32;
        let values = |variable: u32, condition: &Condition| {
            let is_possible = |&own: &u32| {
                condition.allows(variable, own)
                    && (is_pinned[variable as usize] || !is_dead[fact(variable, own) as usize])
            };
            Vec::from_iter((0..task.sizes[variable as usize]).filter(is_possible))
        };
        let test = |variable, condition: &Condition| {
            (
                kind::TEST,
                values(variable, condition)
                    .into_iter()
                    .map(|own| [fact(variable, own); 2])
                    .collect(),
            )
        };
        let tests = |condition: &Condition| {
            Vec::from_iter(
                condition
                    .tests
                    .iter()
                    .map(|own| test(own.variable, condition)),
            )
        };
        let variables = (0..task.sizes.len() as u32)
            .map(|own| (kind::VARIABLE, vec![test(own, &Condition::default())]));
        let mut blocks = Vec::from_iter(
            variables
                .chain([(kind::GOAL, tests(&task.goal))])
                .map(normalised),
        );
        for (number, operator) in (0..).zip(task.operators.iter()) {
            let (mut parts, mut is_opaque) = (
                tests(&operator.condition),
                !operator.condition.rest.is_empty(),
            );
            for effect in &operator.effects {
                match &effect.value {
                    Formula::Constant(value) => {
                        parts.push((kind::CONSTANT, vec![[fact(effect.variable, *value); 2]]))
                    }
                    Formula::Lookup(source, table) => {
                        let pair = |old: u32| {
                            [
                                fact(*source, old),
                                fact(effect.variable, table[old as usize]),
                            ]
                        };
                        parts.push((
                            kind::LOOKUP,
                            values(*source, &operator.condition)
                                .into_iter()
                                .map(pair)
                                .collect(),
                        ));
                    }
                    Formula::Diagram(_) => is_opaque = true,
                }
            }
            meter.spend(300 + 100 * parts.len())?;
            // An operator with a diagram can only be its own image.
            blocks.push(normalised((
                if is_opaque {
                    kind::PINNED + number
                } else {
                    operator.cost.into()
                },
                parts,
            )));
        }
        blocks = blocks.into_iter().unique().collect();
        let mentions = Lists::from_iter(blocks.iter().map(|own| {
            own.1
                .iter()
                .flat_map(|part| part.1.iter().flatten().copied())
                .unique()
        }));
        let colour = |own: usize| {
            if is_dead[own] || is_pinned[facts.split(own).0 as usize] {
                FxBuildHasher.hash_one(own + 1)
            } else {
                0
            }
        };
        Ok(Structure {
            known: blocks.iter().cloned().collect(),
            users: mentions.transposed(facts.len(), |&own| own as usize),
            first_colours: (0..facts.len()).map(colour).collect(),
            pairs: blocks
                .iter()
                .flat_map(|own| &own.1)
                .map(|own| own.1.len())
                .sum(),
            blocks,
            is_dead,
        })
    }

    pub fn has(&self, fact: usize) -> bool {
        !self.is_dead[fact]
    }

    /// One round of colour refinement: each fact takes in the colours of all the blocks that have it.
    pub fn refined(&self, colours: &[u64]) -> Vec<u64> {
        let (mut sums, mut hashes) = (vec![0_u64; colours.len()], Vec::new());
        let of_pair =
            |&[a, b]: &[u32; 2]| mix(colours[a as usize], colours[b as usize].rotate_left(17));
        for (kind, parts) in &self.blocks {
            hashes.clear();
            hashes.extend(parts.iter().map(|(kind, pairs)| {
                mix(*kind, pairs.iter().map(of_pair).fold(0, u64::wrapping_add))
            }));
            let whole = mix(*kind, hashes.iter().copied().fold(0, u64::wrapping_add));
            for ((_, pairs), &part) in parts.iter().zip(&hashes) {
                for pair in pairs {
                    let own = mix(whole, part.wrapping_add(of_pair(pair)));
                    sums[pair[0] as usize] = sums[pair[0] as usize].wrapping_add(own);
                    sums[pair[1] as usize] =
                        sums[pair[1] as usize].wrapping_add(own.rotate_left(29));
                }
            }
        }
        colours
            .iter()
            .zip(sums)
            .map(|(&old, sum)| mix(old, sum))
            .collect()
    }

    /// This is exact, so no symmetry rests on a hash.
    pub fn is_automorphism(
        &self,
        permutation: &[u32],
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        let moved =
            Vec::from_iter((0..permutation.len()).filter(|&own| permutation[own] as usize != own));
        if moved.is_empty()
            || moved.iter().any(|&own| self.first_colours[own] != 0)
            || !permutation.iter().all_unique()
        {
            return Ok(false);
        }
        for &number in moved.iter().flat_map(|&own| &self.users[own]).unique() {
            let (kind, parts) = &self.blocks[number as usize];
            let image = |(kind, pairs): &Part| {
                (
                    *kind,
                    pairs
                        .iter()
                        .map(|pair| pair.map(|own| permutation[own as usize]))
                        .collect(),
                )
            };
            meter.spend(200 + 80 * parts.len())?;
            if !self
                .known
                .contains(&normalised((*kind, parts.iter().map(image).collect())))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

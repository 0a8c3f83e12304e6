//! Structural symmetries: permutations of the facts that keep the operators and the goal. Pieces that
//! are alike are one case of them.
//!
//! A search keeps one state of those that they turn into each other, and so finds a way through such
//! states. That is then turned into a real way from the start.
//!
//! Source: Domshlak, Katz and Shleyfman, "Symmetry Breaking in Deterministic Planning as Forward Search:
//! Orbit Space Search Algorithm".

mod automorphisms;
mod structure;

use itertools::Itertools;

use super::facts::Facts;
use super::meter::Meter;
use super::simplify::Simplified;
use super::successors::Successors;
use super::tuning::MOST_LISTED_SYMMETRIES;
use crate::error::Stop;
use structure::Structure;

/// The image of each fact.
type Permutation = Vec<u32>;

/// What a symmetry does to one variable: it gets the entry of a table at the value of a source.
pub(super) struct Image {
    pub variable: u32,
    pub source: u32,
    pub table: Vec<u32>,
}

pub(super) struct Symmetries {
    /// Each with the variables that it changes, in ascending order.
    pub symmetries: Vec<Vec<Image>>,
}

/// The group without its identity, if that is small.
fn whole_group(generators: &[Permutation]) -> Option<Vec<Permutation>> {
    let (mut group, mut done) = (vec![Vec::from_iter(0..generators[0].len() as u32)], 0);
    while let Some(element) = group.get(done).cloned() {
        for generator in generators {
            let product = Vec::from_iter(element.iter().map(|&own| generator[own as usize]));
            if !group.contains(&product) {
                group.push(product);
            }
        }
        done += 1;
        if group.len() > MOST_LISTED_SYMMETRIES {
            return None;
        }
    }
    Some(group.split_off(1))
}

impl Symmetries {
    /// A symmetry need not keep the start, nor the mutexes that follow from that. The heuristics rely on
    /// those, so only the ones that every symmetry keeps are left in `problem`.
    pub fn find(problem: &mut Simplified, meter: &mut Meter<'_>) -> Result<Option<Self>, Stop> {
        if !problem.mutexes.are_known() {
            return Ok(None);
        }
        let structure = Structure::new(problem, meter)?;
        let generators = automorphisms::generators(&structure, meter)?;
        problem.mutexes.close_under(&generators, meter)?;
        let facts = &problem.mutexes.facts;
        if generators.is_empty() {
            return Ok(None);
        }
        let group = whole_group(&generators);
        let images = |permutation: &Permutation| {
            Self::images(
                permutation,
                &structure,
                facts,
                problem.task.sizes.len() as u32,
            )
        };
        meter
            .control
            .add_to_counter("symmetries", generators.len() as u64);
        Ok(Some(Symmetries {
            symmetries: group.unwrap_or(generators).iter().map(images).collect(),
        }))
    }

    /// No state that is searched has a fact that is not in the structure, so those have no image.
    fn images(
        permutation: &Permutation,
        structure: &Structure,
        facts: &Facts,
        variables: u32,
    ) -> Vec<Image> {
        let image = |source: u32| {
            let moved = facts
                .of(source)
                .find(|&own| permutation[own] as usize != own)?;
            let value = |own: usize| {
                if structure.has(own) {
                    facts.split(permutation[own] as usize).1
                } else {
                    u32::MAX
                }
            };
            Some(Image {
                variable: facts.split(permutation[moved] as usize).0,
                source,
                table: facts.of(source).map(value).collect(),
            })
        };
        (0..variables)
            .filter_map(image)
            .sorted_by_key(|own| own.variable)
            .collect()
    }

    #[inline]
    fn apply(images: &[Image], state: &mut [u32], scratch: &mut Vec<u32>) {
        scratch.clear();
        scratch.extend(
            images
                .iter()
                .map(|own| own.table[state[own.source as usize] as usize]),
        );
        for (image, &value) in images.iter().zip(scratch.iter()) {
            state[image.variable as usize] = value;
        }
    }

    /// Applies symmetries while they make `state` lexicographically smaller, and tells `applied` the number
    /// of each. Returns the work.
    #[inline]
    pub fn canonicalise(
        &self,
        state: &mut [u32],
        scratch: &mut Vec<u32>,
        mut applied: impl FnMut(usize),
    ) -> usize {
        let (count, mut work) = (self.symmetries.len(), 0);
        let (mut number, mut idle) = (0, 0);
        while idle < count {
            let images = &self.symmetries[number];
            let mut pairs = images.iter().map(|own| {
                (
                    own.table[state[own.source as usize] as usize],
                    state[own.variable as usize],
                )
            });
            (idle, work) = (idle + 1, work + 12);
            if pairs
                .find(|(new, old)| new != old)
                .is_some_and(|(new, old)| new < old)
            {
                Self::apply(images, state, scratch);
                applied(number);
                (idle, work) = (0, work + 10 + 2 * images.len());
            }
            number = if number + 1 == count { 0 } else { number + 1 };
        }
        work
    }

    /// The way from `start` that a way through `canonical` states stands for.
    pub fn real_way(
        &self,
        start: &[u32],
        canonical: &[Vec<u32>],
        successors: &Successors<'_>,
    ) -> Vec<Vec<u32>> {
        // A real state is a canonical one with all the symmetries so far undone.
        let (mut way, mut scratch) = (vec![start.to_vec()], Vec::new());
        let (mut applied, mut operators, mut next) = (Vec::new(), Vec::new(), start.to_vec());
        self.canonicalise(&mut next, &mut scratch, |number| applied.push(number));
        for pair in canonical.windows(2) {
            operators.clear();
            successors.applicable(&pair[0], &mut operators);
            operators.sort_by_key(|&own| successors.costs[own as usize]);
            for &operator in &operators {
                successors.apply(operator, &pair[0], &mut next);
                let (mut real, mut further) = (next.clone(), Vec::new());
                self.canonicalise(&mut next, &mut scratch, |number| further.push(number));
                if next == pair[1] {
                    applied
                        .iter()
                        .rev()
                        .for_each(|&number| self.undo(number, &mut real));
                    applied.extend(further);
                    way.push(real);
                    break;
                }
            }
        }
        way
    }

    fn undo(&self, number: usize, state: &mut [u32]) {
        let images = &self.symmetries[number];
        let olds = Vec::from_iter(images.iter().map(|own| {
            own.table
                .iter()
                .position(|&value| value == state[own.variable as usize])
        }));
        for (image, old) in images.iter().zip(olds) {
            state[image.source as usize] = old.unwrap_or(0) as u32;
        }
    }
}

//! What no operator of a task changes.

use itertools::Itertools;

use super::{Formula, Operator};

/// Properties of the start that every operator keeps, and that no goal has all of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invariants {
    /// Variables, in ascending order, that only ever trade their values.
    pub(crate) permuted: Vec<u32>,
    pub(crate) parities: Vec<Parity>,
}

/// A count that stays odd, or stays even.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parity {
    /// Each variable and value counts 1 where it holds.
    pub facts: Vec<(u32, u32)>,
    /// Whether each pair of the permuted variables that is out of order counts 1 too.
    pub counts_inversions: bool,
}

impl Invariants {
    /// Whether they rest on the parity of a permutation: that it takes an odd or an even number of swaps.
    pub fn counts_swaps(&self) -> bool {
        self.parities.iter().any(|own| own.counts_inversions)
    }

    pub(crate) fn has_odd_inversions(values: impl Iterator<Item = u32> + Clone) -> bool {
        values.array_combinations().filter(|[a, b]| a > b).count() % 2 == 1
    }
}

impl Operator {
    /// The values that a variable of this `size` can have where it applies, or more if there is none. The
    /// ascending variables that are `distinct` never have the same value.
    pub(crate) fn old_values(&self, variable: u32, size: u32, distinct: &[u32]) -> Vec<u32> {
        let allowed = Vec::from_iter((0..size).filter(|&own| self.condition.allows(variable, own)));
        let is_distinct = |own: &u32| distinct.binary_search(own).is_ok();
        let others = self
            .condition
            .tests
            .iter()
            .map(|test| test.variable)
            .filter(|own| *own != variable && is_distinct(own) && is_distinct(&variable));
        let taken = Vec::from_iter(others.filter_map(|own| self.condition.fixed(own)));
        let free = Vec::from_iter(allowed.iter().copied().filter(|own| !taken.contains(own)));
        if free.is_empty() { allowed } else { free }
    }

    /// If it only makes the ascending variables `permuted` trade their values, whether that takes an
    /// odd number of swaps.
    pub(crate) fn permutes_oddly(&self, permuted: &[u32]) -> Option<bool> {
        let changes = Vec::from_iter(
            self.effects
                .iter()
                .filter(|own| permuted.binary_search(&own.variable).is_ok()),
        );
        let mut sources = Vec::new();
        for effect in &changes {
            let mut unused = changes
                .iter()
                .map(|own| own.variable)
                .filter(|own| !sources.contains(own));
            let source = match &effect.value {
                Formula::Constant(value) => {
                    unused.find(|&own| self.condition.fixed(own) == Some(*value))
                }
                formula => formula.copied().filter(|copied| unused.contains(copied)),
            };
            sources.push(source?);
        }
        Some(Invariants::has_odd_inversions(sources.into_iter()))
    }
}

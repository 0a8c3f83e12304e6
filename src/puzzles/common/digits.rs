//! Cells of different digits with a given sum: a run of kakuro, or a cage of killer sudoku.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Int, Integers};
use crate::error::Result;

/// Up to this highest digit, the sets of digits are few enough to be the states of an automaton.
const MOST_TRACKED: i64 = 10;

/// The sets of `count` different digits up to `highest` that add up to `sum`, each as bits.
pub(crate) fn combinations(count: usize, sum: i64, highest: i64) -> Vec<u32> {
    let total = |set: u32| {
        (1..=highest)
            .filter(|digit| set >> digit & 1 == 1)
            .sum::<i64>()
    };
    let sets = (0..1u32 << highest).map(|set| set << 1);
    sets.filter(|&set| set.count_ones() as usize == count && total(set) == sum)
        .collect()
}

/// Requires `cells`, which are digits from 1 to `highest`, to differ and to add up to `sum`.
pub(crate) fn require_sum<'a, 'm, K>(
    model: &'m Integers<'a, K>,
    cells: &[Int<'m>],
    sum: i64,
    highest: i64,
) -> Result<()>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    if highest > MOST_TRACKED {
        model.all_different(cells.iter().copied())?;
        return model.require(model.sum(cells.iter().copied()).eq(sum));
    }
    // Apart, the two rules would miss that a sum of 4 in two cells has no 2. A state is the digits so far.
    let whole = combinations(cells.len(), sum, highest);
    let subsets = |&set: &u32| {
        std::iter::successors(Some(set), move |&part| {
            part.checked_sub(1).map(|less| less & set)
        })
    };
    let states = whole.iter().flat_map(subsets).sorted_unstable().dedup();
    let arrivals = states
        .cartesian_product(1..=highest)
        .filter(|(state, digit)| state >> digit & 1 == 1);
    let transitions = arrivals.map(|(state, digit)| (state ^ 1 << digit, digit, state));
    model.regular(cells.iter().copied(), transitions, 0, whole.iter().copied())
}

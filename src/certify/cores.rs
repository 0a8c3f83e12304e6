//! No cheaper assignment, by the steps that a search for cores adds to a refutation of clauses.
//!
//! Take any solution that is cheaper than the best, and give each helper variable the value that
//! defines it. Its weight is then at least what has been *paid*, plus the weights that are left on
//! its true literals. A *core* is a clause. One of its literals is true, so a weight can be taken off
//! each and paid, and put on the outputs that count a second true one, a third and so on. A literal
//! that would bring the weight up to the best is false.

use rustc_hash::FxHashMap;

use super::reader::narrow;
use super::{Checked, Flaw, index};
use crate::model::{Lists, Rung};

#[derive(Default)]
pub(crate) struct Cores {
    /// What a cheaper solution weighs less than, beyond what has been paid.
    gap: i128,
    /// The weight of the best solution.
    best: i128,
    weights: FxHashMap<i32, i128>,
    /// The number of variables with the helpers, and the clauses of those.
    pub variables: usize,
    pub clauses: Lists<i32>,
    /// For each guard that has no value yet, the greatest weight that it allows.
    pub guards: FxHashMap<i32, i128>,
    /// For some ascending literals, the outputs that count them.
    counters: FxHashMap<Vec<i32>, Vec<i32>>,
}

impl Cores {
    pub fn new(rungs: &[Rung], best: i128) -> Self {
        let mut weights = FxHashMap::default();
        for &(weight, literal) in rungs {
            *weights.entry(literal).or_default() += weight;
        }
        Cores {
            gap: best,
            best,
            weights,
            ..Cores::default()
        }
    }

    /// Where several counters have one output, that of the first is weighed.
    pub fn add_counter(&mut self, mut literals: Vec<i32>, outputs: &[i32]) {
        literals.sort_unstable();
        let known = self.counters.entry(literals).or_default();
        known.extend(outputs.iter().skip(known.len()));
    }

    pub(super) fn pay(&mut self, clause: &[i32], weight: i128) -> Checked {
        ensure!(weight > 0, "a core must have a weight above 0");
        for &literal in clause {
            match self
                .weights
                .get_mut(&literal)
                .filter(|left| **left >= weight)
            {
                Some(left) => *left -= weight,
                None => {
                    return Err(Flaw::False(format!(
                        "literal {literal} weighs less than {weight}"
                    )));
                }
            }
        }
        self.gap = self.gap.saturating_sub(weight);
        let literals = Vec::from_iter(itertools::sorted_unstable(clause.iter().copied()));
        for &output in self.counters.get(&literals).into_iter().flatten().skip(1) {
            let own = self.weights.entry(output).or_default();
            *own = own.saturating_add(weight);
        }
        Ok(())
    }

    /// The clause of a line that has this word, and these numbers after the clause's own.
    pub(super) fn clause(&mut self, word: &str, numbers: &[i128]) -> Checked<Vec<i32>> {
        match (word, numbers) {
            ("given", &[place]) => {
                Ok(self.clauses[index(narrow(place)?, self.clauses.len(), "given clause")?].into())
            }
            ("costly", []) => {
                ensure!(self.gap <= 0, "less than the best has been paid");
                Ok(Vec::new())
            }
            ("costly", &[literal]) => {
                let literal: i32 = narrow(literal)?;
                let is_costly = self
                    .weights
                    .get(&literal)
                    .is_some_and(|&own| own >= self.gap);
                ensure!(is_costly, "a cheaper solution could have literal {literal}");
                Ok(vec![-literal])
            }
            // A guard may be false in any solution, and true in one that keeps its bound.
            ("guard", &[literal]) => {
                let literal: i32 = narrow(literal)?;
                let most = self.guards.remove(&literal.wrapping_abs());
                let may_be = most.is_some_and(|most| literal < 0 || most >= self.best - 1);
                ensure!(
                    may_be,
                    "literal {literal} is no guard that can be made true"
                );
                Ok(vec![literal])
            }
            _ => Err(Flaw::False(format!(
                "`{word}` has the wrong count of numbers"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::cases(2000))]

        /// Variables 1 to 4 are weighed, 5 to 7 count the first three, and 8 and 9 are guards.
        #[test]
        fn no_accepted_step_rules_out_a_cheaper_solution(
            weights in vec(1..4_i128, 4), chosen in vec(any::<bool>(), 4), slack in 1..3_i128, bounds in [0..9_i128, 0..9],
            steps in vec((0..4, prop_oneof![Just(vec![3, 1, 2]), vec(1..8_i32, 1..3)], 0..3_i128, -9..10_i32), 0..20),
        ) {
            let rungs = Vec::from_iter(weights.iter().copied().zip(1..));
            let weight: i128 = rungs.iter().filter(|rung| chosen[rung.1 as usize - 1]).map(|rung| rung.0).sum();
            let count = chosen[..3].iter().filter(|&&own| own).count();
            let holds = |literal: i32| match literal.unsigned_abs() as usize {
                own @ 1..=4 => chosen[own - 1],
                own => count + 4 >= own,
            } == (literal > 0);
            let mut cores = Cores::new(&rungs, weight + slack);
            cores.add_counter(vec![1, 2, 3], &[5, 6]);
            cores.add_counter(vec![2, 1, 3], &[5, 6, 7]);
            cores.guards = (8..).zip(bounds).collect();
            let mut guards = Vec::new();
            for (kind, clause, paid, literal) in steps {
                match kind {
                    0 if clause.iter().any(|&own| holds(own)) && cores.pay(&clause, paid).is_err() => break,
                    1 => prop_assert!(cores.clause("costly", &[]).is_err()),
                    2 => prop_assert!(cores.clause("costly", &[literal.into()]).is_err() || !holds(literal)),
                    3 if cores.clause("guard", &[literal.into()]).is_ok() => {
                        prop_assert!(literal.abs() >= 8 && !guards.contains(&literal.abs()));
                        prop_assert!(literal < 0 || weight <= bounds[literal as usize - 8]);
                        guards.push(literal.abs());
                    }
                    _ => {}
                }
            }
        }
    }
}

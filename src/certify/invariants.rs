//! No plan, by properties of the start that every operator keeps and no goal has all of.
//!
//! An operator changes a parity by a sum with one term for each variable that it reads or changes. If
//! each term is the same for all the values that the operator allows, so is the sum.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Checked, Flaw, index};
use crate::control::Control;
use crate::model::task::{Formula, Invariants, Operator, Parity, Task};

/// The most steps in which the goal states are listed.
pub(crate) const MOST_GOAL_STEPS: usize = 1 << 18;

struct Weights {
    facts: FxHashSet<(u32, u32)>,
    variables: FxHashSet<u32>,
}

impl Weights {
    fn new(parity: &Parity) -> Self {
        Weights {
            facts: parity.facts.iter().copied().collect(),
            variables: parity.facts.iter().map(|fact| fact.0).collect(),
        }
    }

    fn of(&self, variable: u32, value: u32) -> bool {
        self.facts.contains(&(variable, value))
    }

    /// Whether `operator` changes the parity, if that is the same in every state.
    fn change(&self, operator: &Operator, task: &Task, distinct: &[u32]) -> Option<bool> {
        // For each variable, the weighed ones whose old or new value follows from its value.
        let (mut terms, mut change) = (BTreeMap::<u32, Vec<(u32, Option<&[u32]>)>>::new(), false);
        for effect in operator
            .effects
            .iter()
            .filter(|own| self.variables.contains(&own.variable))
        {
            terms
                .entry(effect.variable)
                .or_default()
                .push((effect.variable, None));
            match &effect.value {
                Formula::Constant(value) => change ^= self.of(effect.variable, *value),
                Formula::Lookup(source, table) => terms
                    .entry(*source)
                    .or_default()
                    .push((effect.variable, Some(table))),
                Formula::Diagram(_) => return None,
            }
        }
        for (source, weighed) in terms {
            let values = operator
                .old_values(source, task.sizes[source as usize], distinct)
                .into_iter();
            let term = |value: u32| {
                let weights = (weighed.iter()).map(|(variable, table)| {
                    self.of(*variable, table.map_or(value, |own| own[value as usize]))
                });
                weights.fold(false, |sum, own| sum ^ own)
            };
            change ^= values.map(term).all_equal_value().ok()?;
        }
        Some(change)
    }
}

pub(super) fn check(
    task: &Task,
    Invariants { permuted, parities }: &Invariants,
    control: &Control,
) -> Checked {
    let variables = || {
        (permuted.iter().copied()).chain(
            parities
                .iter()
                .flat_map(|own| &own.facts)
                .map(|fact| fact.0),
        )
    };
    variables().try_for_each(|own| index(own, task.sizes.len(), "variable").map(drop))?;
    ensure!(
        permuted.is_sorted_by(|a, b| a < b),
        "the permuted variables do not ascend"
    );
    let order = |state: &[u32]| Vec::from_iter(permuted.iter().map(|&own| state[own as usize]));
    let are_different = order(&task.start).iter().all_unique();
    ensure!(
        are_different || parities.iter().all(|own| !own.counts_inversions),
        "inversions are counted among values that are not all different"
    );
    let weights = Vec::from_iter(parities.iter().map(Weights::new));
    for (number, operator) in task.operators.iter().enumerate() {
        let Some(is_odd) = operator.permutes_oddly(permuted) else {
            return Err(Flaw::False(format!(
                "operator {number} does not just permute those variables"
            )));
        };
        for (parity, weights) in parities.iter().zip(&weights) {
            control.check()?;
            let is_kept =
                weights.change(operator, task, if are_different { permuted } else { &[] })
                    == Some(is_odd && parity.counts_inversions);
            ensure!(is_kept, "operator {number} can change a parity");
        }
    }
    let class = |state: &[u32]| {
        let is_odd = Invariants::has_odd_inversions(order(state).into_iter());
        let sums = parities.iter().zip(&weights).map(|(parity, weights)| {
            let holding = weights
                .facts
                .iter()
                .filter(|fact| state[fact.0 as usize] == fact.1);
            (holding.count() % 2 == 1) ^ (is_odd && parity.counts_inversions)
        });
        (
            Vec::from_iter(sums),
            Vec::from_iter(order(state).into_iter().sorted_unstable()),
        )
    };
    // Where the goals are too many to list, one stands for all if they agree in every variable that counts.
    let any_goal = || {
        vec![Vec::from_iter(
            (0..task.sizes.len() as u32).map(|own| task.goal.fixed(own).unwrap_or(0)),
        )]
    };
    let goals = task.goal_states(permuted, &|_| true, MOST_GOAL_STEPS);
    let goals = goals.or_else(|| {
        variables()
            .all(|own| task.goal.fixed(own).is_some())
            .then(any_goal)
    });
    let (Some(goals), start) = (goals, class(&task.start)) else {
        return Err(Flaw::False(
            "there are too many goals to compare with the start".into(),
        ));
    };
    for goal in goals {
        control.check()?;
        ensure!(
            class(&goal) != start,
            "a goal has the same parities as the start"
        );
    }
    Ok(())
}

//! Turns the operators of a task round, for a search from the goal.

use itertools::Itertools;

use super::mutexes::postcondition;
use super::tuning::MOST_PREDECESSORS;
use crate::model::task::{Effect, Formula, Operator, Task, Values};

pub(super) struct Reversed {
    /// Its operators lead from a state to all that lead to it, and perhaps to others.
    pub task: Task,
    /// For each of those that may give another, the operator that it reverses.
    pub unproved: Vec<Option<u32>>,
}

/// The ways to undo `operator`, and whether all that they give are true predecessors.
fn undoings(operator: &Operator, sizes: &[u32]) -> Option<(Vec<Operator>, bool)> {
    let (mut condition, mut olds, mut inverted) = (postcondition(operator), Vec::new(), 0);
    for &Effect { variable, .. } in &operator.effects {
        let allowed = Vec::from_iter(
            (0..sizes[variable as usize]).filter(|&own| operator.condition.allows(variable, own)),
        );
        let reader = operator.effects.iter().find_map(|own| match &own.value {
            Formula::Lookup(source, table)
                if *source == variable
                    && allowed.iter().map(|&old| table[old as usize]).all_unique() =>
            {
                Some((own.variable, table))
            }
            _ => None,
        });
        let Some((reader, table)) = reader else {
            olds.push(Vec::from_iter(allowed.into_iter().map(|own| Effect {
                variable,
                value: Formula::Constant(own),
            })));
            continue;
        };
        let (mut inverse, mut is_given) = (
            vec![0; sizes[reader as usize] as usize],
            vec![false; sizes[reader as usize] as usize],
        );
        for old in allowed {
            (
                inverse[table[old as usize] as usize],
                is_given[table[old as usize] as usize],
            ) = (old, true);
        }
        if is_given.contains(&false) {
            condition.set_test(reader, Values::of(is_given));
        }
        olds.push(vec![Effect {
            variable,
            value: Formula::Lookup(reader, inverse.into()),
        }]);
        inverted += 1;
    }
    olds.iter().try_fold(1_usize, |ways, own| {
        ways.checked_mul(own.len())
            .filter(|&ways| ways <= MOST_PREDECESSORS)
    })?;
    let formulas = operator
        .effects
        .iter()
        .filter(|own| !matches!(own.value, Formula::Constant(_)));
    let is_exact = operator.condition.rest.is_empty() && formulas.count() == inverted;
    let undoing = |effects| Operator {
        condition: condition.clone(),
        effects,
        cost: operator.cost,
    };
    Some((
        olds.into_iter()
            .multi_cartesian_product()
            .map(undoing)
            .collect(),
        is_exact,
    ))
}

/// `None` if an operator forgets too much of the state before it.
pub(super) fn reversed(task: &Task) -> Option<Reversed> {
    let (mut operators, mut unproved) = (Vec::new(), Vec::new());
    for (number, operator) in (0..).zip(task.operators.iter()) {
        let (undoings, is_exact) = undoings(operator, &task.sizes)?;
        operators.extend(undoings);
        unproved.resize(operators.len(), (!is_exact).then_some(number));
    }
    Some(Reversed {
        task: Task {
            operators: operators.into(),
            ..task.clone()
        },
        unproved,
    })
}

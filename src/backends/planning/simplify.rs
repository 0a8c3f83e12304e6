//! Drops the operators that lie on no way to a goal, and states what the others imply.

use itertools::Itertools;

use super::invariants::permuted;
use super::meter::Meter;
use super::mutexes::{Mutexes, postcondition};
use super::tuning::MOST_GOAL_STEPS;
use crate::error::Stop;
use crate::model::task::{Formula, Operator, Task, Values};

/// A task with the same plans as another.
pub(super) struct Simplified {
    pub task: Task,
    /// For each operator, the one of the model that it stands for.
    pub origins: Vec<u32>,
    pub mutexes: Mutexes,
    /// The variables that patterns leave out, as others say the same better.
    pub is_shadowed: Vec<bool>,
}

/// `None` if there is no plan.
pub(super) fn simplified(
    original: &Task,
    meter: &mut Meter<'_>,
) -> Result<Option<Simplified>, Stop> {
    let mut task = original.clone();
    if !task.goal.rest.is_empty() && !narrow_goal(&mut task, meter)? {
        return Ok(None);
    }
    let (mutexes, is_shadowed) = (Mutexes::find(&task, meter)?, vec![false; task.sizes.len()]);
    let mut origins = Vec::from_iter(0..task.operators.len() as u32);
    if mutexes.are_known() {
        let companions = mutexes.companions();
        let Some(at_goal) = companions(&task.goal)
            .filter(|_| (1..=task.start.len()).all(|end| mutexes.admit(&task.start[..end])))
        else {
            return Ok(None);
        };
        for variable in 0..task.sizes.len() as u32 {
            if let Ok(value) = mutexes.values_in(&at_goal, variable).exactly_one() {
                task.goal.set_test(variable, Values::One(value));
            }
        }
        let mut operators = Vec::new();
        origins.clear();
        for (origin, operator) in (0..).zip(original.operators.iter()) {
            meter.spend(200 + 2 * mutexes.work_of(&operator.condition))?;
            let kept = companions(&operator.condition)
                .and_then(|before| sharpened(operator, &before, &mutexes));
            if let Some(operator) = kept.filter(|own| companions(&postcondition(own)).is_some()) {
                operators.push(operator);
                origins.push(origin);
            }
        }
        task.operators = operators.into();
    }
    Ok(Some(Simplified {
        task,
        origins,
        mutexes,
        is_shadowed,
    }))
}

/// Where the goal states are few, tests each variable for the values that it has in them. Returns
/// false if there is none.
fn narrow_goal(task: &mut Task, meter: &mut Meter<'_>) -> Result<bool, Stop> {
    let permuted = permuted(task, meter)?;
    let Some(goals) = task.goal_states(&permuted, &|_| true, MOST_GOAL_STEPS) else {
        return meter.spend(20 * MOST_GOAL_STEPS).map(|()| true);
    };
    for (variable, &size) in (0..).zip(&task.sizes) {
        let mut is_taken = vec![false; size as usize];
        goals
            .iter()
            .for_each(|goal| is_taken[goal[variable as usize] as usize] = true);
        if is_taken.contains(&false) {
            task.goal.set_test(variable, Values::of(is_taken));
        }
    }
    if goals.len() == 1 {
        task.goal.rest.clear();
    }
    Ok(!goals.is_empty())
}

/// The operator with a test for each variable that it reads or changes, if the facts `before` it fix
/// that. No lookup then gives a dead fact. `None` if it is of no use.
pub(super) fn sharpened(
    operator: &Operator,
    before: &[u64],
    mutexes: &Mutexes,
) -> Option<Operator> {
    let mut sharp = operator.clone();
    for effect in &mut sharp.effects {
        if let Ok(old) = mutexes.values_in(before, effect.variable).exactly_one() {
            sharp.condition.set_test(effect.variable, Values::One(old));
        }
        let Formula::Lookup(source, table) = effect.value.clone() else {
            continue;
        };
        let is_live = |value: u32| {
            let fact = mutexes.facts.number(effect.variable, table[value as usize]);
            mutexes.allow(fact, fact)
        };
        let possible = Vec::from_iter(
            mutexes
                .values_in(before, source)
                .filter(|&own| is_live(own) && sharp.condition.allows(source, own)),
        );
        if let [only] = possible[..] {
            sharp.condition.set_test(source, Values::One(only));
            effect.value = Formula::Constant(table[only as usize]);
        } else if possible.is_empty() {
            return None;
        } else if !(0..table.len() as u32).all(is_live) {
            sharp.condition.set_test(
                source,
                Values::of(
                    (0..table.len() as u32)
                        .map(|own| possible.binary_search(&own).is_ok())
                        .collect(),
                ),
            );
        }
    }
    let condition = &sharp.condition;
    (sharp.effects).retain(|own| !matches!(own.value, Formula::Constant(value) if condition.fixed(own.variable) == Some(value)));
    (!sharp.effects.is_empty()).then_some(sharp)
}

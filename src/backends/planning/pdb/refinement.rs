//! Grows a pattern by counterexample-guided refinement: follows the projection's plan in the task, and
//! adds a variable that makes it fail.
//!
//! Source: Rovner, Sievers and Helmert, "Counterexample-Guided Abstraction Refinement for Pattern
//! Selection in Optimal Classical Planning".

use rand::seq::IndexedRandom;

use super::projection::Projection;
use super::relations::Relations;
use crate::backends::planning::best_first::DEAD_END;
use crate::backends::planning::meter::Meter;
use crate::control::Random;
use crate::error::Stop;
use crate::model::task::{Condition, Formula};

/// The variables that `may_add` takes, of those that keep `state` from meeting `condition`.
fn violated(condition: &Condition, state: &[u32], may_add: &dyn Fn(u32) -> bool) -> Vec<u32> {
    let tests = condition
        .tests
        .iter()
        .filter(|own| !own.values.contains(state[own.variable as usize]));
    let rest = condition.rest.iter().filter(|own| own.value_in(state) == 0);
    tests
        .map(|own| own.variable)
        .chain(rest.flat_map(|own| own.variables.iter().copied()))
        .filter(|&own| may_add(own))
        .collect()
}

/// The variables that `may_add` takes, of those on which the plan from `start` first fails.
pub(super) fn flaws(
    projection: &Projection,
    start: &[u32],
    costs: &[u32],
    may_add: &dyn Fn(u32) -> bool,
    relations: &Relations<'_>,
    random: &mut Random,
    meter: &mut Meter<'_>,
) -> Result<Vec<u32>, Stop> {
    let (task, mut state, mut number) = (
        &relations.problem.task,
        start.to_vec(),
        projection.number_of(start),
    );
    if projection.distances[number as usize] == DEAD_END {
        return Ok(Vec::new());
    }
    while let (step, next) = projection.nexts[number as usize]
        && next != number
    {
        let members = projection.members[step as usize]
            .iter()
            .filter(|&&own| costs[own as usize] == projection.costs[step as usize]);
        let tried = Vec::from_iter(
            members
                .map(|&own| &task.operators[own as usize])
                .map(|own| (own, violated(&own.condition, &state, may_add))),
        );
        meter.spend(100 + 40 * tried.len() + state.len())?;
        let fewest = tried.iter().map(|own| own.1.len()).min();
        let nearest = Vec::from_iter(tried.iter().filter(|own| Some(own.1.len()) == fewest));
        let Some((operator, flaws)) = nearest.choose(random) else {
            break;
        };
        if !flaws.is_empty() {
            return Ok(flaws.clone());
        }
        let before = state.clone();
        operator
            .effects
            .iter()
            .for_each(|own| state[own.variable as usize] = own.value.value_in(&before));
        if projection.number_of(&state) != next {
            let read = operator
                .effects
                .iter()
                .filter(|own| projection.pattern.contains(&own.variable))
                .flat_map(|own| match &own.value {
                    Formula::Constant(_) => &[],
                    Formula::Lookup(source, _) => std::slice::from_ref(source),
                    Formula::Diagram(diagram) => &diagram.variables[..],
                });
            return Ok(read.copied().filter(|&own| may_add(own)).collect());
        }
        number = next;
    }
    Ok(violated(&task.goal, &state, may_add))
}

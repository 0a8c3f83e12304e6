//! Finds linear invariants modulo 2 that tell the start from every goal.
//!
//! The unknowns are a weight for each fact, and one for the sign of a permutation. Each operator gives
//! equations which say that it keeps the weighted sum, and `gauss` solves those.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::facts::Facts;
use super::meter::Meter;
use super::simplify::simplified;
use super::tuning::{MOST_GOAL_STEPS, MOST_INVARIANT_TERMS};
use crate::backend::{Backend, Findings};
use crate::backends::common::union_find::UnionFind;
use crate::backends::gauss::Gauss;
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::model::task::{Formula, Invariants, Operator, Parity, Task};
use crate::model::{Gf2, Model, Query, Witness};

pub(super) fn refute(task: &Task, control: &Control, findings: &mut Findings<'_>) -> Result<()> {
    if let Some(invariants) = invariants(task, control)? {
        findings.refute(Witness::Invariants(invariants));
        return Ok(());
    }
    // What holds only of a simplified task is no witness for the model.
    match simplified(task, &mut Meter::new(control))? {
        Some(own) if invariants(&own.task, control)?.is_none() => {
            Err(Error::unsupported("no invariant refutes this task"))
        }
        _ => Ok(()),
    }
}

/// The sets of variables between which values pass, the largest first.
pub(super) fn exchanging(task: &Task, meter: &mut Meter<'_>) -> Result<Vec<Vec<u32>>, Stop> {
    let mut sets = UnionFind::new(task.sizes.len());
    for Operator {
        condition, effects, ..
    } in task.operators.iter()
    {
        meter.spend(20 + 5 * effects.len().pow(2))?;
        for effect in effects {
            let is_alike =
                |&own: &u32| task.sizes[own as usize] == task.sizes[effect.variable as usize];
            let source = match &effect.value {
                Formula::Constant(value) => (effects.iter().map(|own| own.variable))
                    .find(|&own| is_alike(&own) && condition.fixed(own) == Some(*value)),
                formula => formula.copied().filter(is_alike),
            };
            sets.union(effect.variable, source.unwrap_or(effect.variable));
        }
    }
    let mut members = vec![Vec::new(); task.sizes.len()];
    (0..task.sizes.len() as u32).for_each(|own| members[sets.find(own) as usize].push(own));
    members.retain(|own| own.len() > 1);
    members.sort_by_key(|own| usize::MAX - own.len());
    Ok(members)
}

/// The largest set that is found of variables which only trade their values.
pub(super) fn permuted(task: &Task, meter: &mut Meter<'_>) -> Result<Vec<u32>, Stop> {
    let is_permuted = |set: &Vec<u32>| {
        task.operators
            .iter()
            .all(|own| own.permutes_oddly(set).is_some())
    };
    Ok(exchanging(task, meter)?
        .into_iter()
        .find(is_permuted)
        .unwrap_or_default())
}

/// The unknowns that appear an odd number of times.
fn odd_ones(unknowns: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let counted = unknowns.into_iter().sorted_unstable().dedup_with_count();
    counted
        .filter(|own| own.0 % 2 == 1)
        .map(|own| own.1 as u32)
        .collect()
}

/// Adds the equations which say that `operator` keeps the sum. `sign` is the unknown of the sign of the
/// permutation, if it changes that.
fn add_equations(
    operator: &Operator,
    sign: Option<usize>,
    (task, distinct): (&Task, &[u32]),
    facts: &Facts,
    system: &mut Gf2,
) {
    let (mut total, mut readers) = (Vec::from_iter(sign), BTreeMap::<u32, Vec<_>>::new());
    for effect in &operator.effects {
        readers
            .entry(effect.variable)
            .or_default()
            .push((effect.variable, None));
        match &effect.value {
            Formula::Constant(value) => total.push(facts.number(effect.variable, *value)),
            Formula::Lookup(source, table) => readers
                .entry(*source)
                .or_default()
                .push((effect.variable, Some(table))),
            Formula::Diagram(_) => facts
                .of(effect.variable)
                .for_each(|fact| system.equations.push([fact as u32])),
        }
    }
    for (source, readers) in readers {
        let term = |value: u32| {
            readers.iter().map(move |(variable, table)| {
                facts.number(*variable, table.map_or(value, |own| own[value as usize]))
            })
        };
        let mut values = operator
            .old_values(source, task.sizes[source as usize], distinct)
            .into_iter();
        let first = values.next().unwrap_or(0);
        total.extend(term(first));
        values.for_each(|value| {
            system
                .equations
                .push(odd_ones(term(first).chain(term(value))))
        });
    }
    system.equations.push(odd_ones(total));
}

/// Invariants that refute `task`, if any are found.
pub(crate) fn invariants(task: &Task, control: &Control) -> Result<Option<Invariants>> {
    let (meter, facts) = (&mut Meter::new(control), Facts::new(&task.sizes));
    let (mut permuted, sign) = (permuted(task, meter)?, facts.len());
    let mut system = Gf2 {
        variables: sign + 1,
        ..Gf2::default()
    };
    let goals = task
        .goal_states(&permuted, &|_| true, MOST_GOAL_STEPS)
        .unwrap_or_else(|| {
            // Only the variables that the goal fixes can then have weights.
            let variables = 0..task.sizes.len() as u32;
            let free = variables
                .clone()
                .filter(|&own| task.goal.fixed(own).is_none());
            free.flat_map(|own| facts.of(own))
                .for_each(|fact| system.equations.push([fact as u32]));
            permuted.clear();
            vec![
                variables
                    .map(|own| task.goal.fixed(own).unwrap_or(0))
                    .collect(),
            ]
        });
    let order = |state: &[u32]| Vec::from_iter(permuted.iter().map(|&own| state[own as usize]));
    let distinct = if order(&task.start).iter().all_unique() {
        &permuted[..]
    } else {
        &[]
    };
    if distinct.is_empty() {
        system.equations.push([sign as u32]);
    }
    for operator in task.operators.iter() {
        let (before, is_odd) = (
            system.equations.entries().len(),
            operator.permutes_oddly(&permuted) == Some(true),
        );
        add_equations(
            operator,
            is_odd.then_some(sign),
            (task, distinct),
            &facts,
            &mut system,
        );
        meter.spend(200 + 40 * (system.equations.entries().len() - before))?;
        if system.equations.entries().len() > MOST_INVARIANT_TERMS {
            return Ok(None);
        }
    }
    let unknowns = |state: &[u32]| {
        Vec::from_iter(
            facts
                .in_state(state)
                .chain(Invariants::has_odd_inversions(order(state).into_iter()).then_some(sign)),
        )
    };
    let mut solutions = Vec::<Vec<u32>>::new();
    control.add_to_counter("invariant_equations", system.equations.len() as u64);
    for goal in goals {
        let difference = odd_ones([unknowns(&task.start), unknowns(&goal)].concat());
        meter.spend(50 * goal.len())?;
        if !solutions.iter().any(|ones| {
            difference
                .iter()
                .filter(|own| ones.binary_search(own).is_ok())
                .count()
                % 2
                == 1
        }) {
            match telling_apart(system.clone(), difference, control)? {
                Some(ones) => solutions.push(ones),
                None => return Ok(None),
            }
        }
    }
    let parity = |ones: Vec<u32>| Parity {
        counts_inversions: ones.contains(&(sign as u32)),
        facts: ones
            .into_iter()
            .filter(|&own| own as usize != sign)
            .map(|own| facts.split(own as usize))
            .collect(),
    };
    Ok(Some(Invariants {
        parities: solutions.into_iter().map(parity).collect(),
        permuted,
    }))
}

/// The ones of a solution of `system` under which `difference` has an odd sum.
fn telling_apart(
    mut system: Gf2,
    difference: Vec<u32>,
    control: &Control,
) -> Result<Option<Vec<u32>>> {
    system.odd = vec![false; system.equations.len()];
    system.equations.push(difference);
    system.odd.push(true);
    let mut found = None;
    let mut keep = |ones: &[u32]| {
        found = Some(ones.iter().copied().sorted_unstable().collect());
        Ok(())
    };
    Gauss::default().solve(
        &Model::Gf2(system),
        Query::Best,
        control,
        &mut Findings::new(control.progress(), &mut keep),
    )?;
    Ok(found)
}

//! Adds a variable for the place of each piece, where the variables are cells that hold pieces.
//!
//! A *piece* is a value that at most one of the cells can have. A projection onto a few cells knows
//! nothing of how far a piece has to go, and one onto a few places does. The cells stay, so the new
//! variables only repeat what the state says, and no plan is lost or gained.

use std::iter::once;

use itertools::Itertools;

use super::facts::has;
use super::invariants::exchanging;
use super::meter::Meter;
use super::mutexes::Mutexes;
use super::simplify::{Simplified, sharpened};
use super::tuning::{MOST_FACTS, MOST_SPLIT_OPERATORS};
use crate::error::Stop;
use crate::model::task::{Effect, Formula, Operator, Task, Values};

/// The place of each of `cells` that an operator changes, with its new value or the place that it copies.
fn moves(operator: &Operator, cells: &[u32]) -> Option<Vec<(u32, Result<u32, usize>)>> {
    let changes = (operator.effects.iter())
        .filter_map(|own| Some((cells.binary_search(&own.variable).ok()? as u32, &own.value)));
    let origin = |formula: &Formula| match formula {
        Formula::Constant(value) => Some(Ok(*value)),
        _ => cells.binary_search(&formula.copied()?).ok().map(Err),
    };
    changes
        .map(|(place, formula)| Some((place, origin(formula)?)))
        .collect()
}

/// Whether the first of `cells` is no place already: most values can follow one and the same.
fn are_cells(task: &Task, cells: &[u32]) -> bool {
    let changes = task
        .operators
        .iter()
        .filter_map(|own| Some((own.condition.fixed(cells[0]), own.effect_on(cells[0])?)));
    let steps = changes.map(|(old, formula)| match formula {
        Formula::Constant(new) => Some((old, *new)),
        _ => None,
    });
    let most_next = |steps: Vec<(Option<u32>, u32)>| {
        steps
            .into_iter()
            .unique()
            .counts_by(|own| own.0)
            .into_values()
            .max()
    };
    steps
        .collect::<Option<_>>()
        .is_none_or(|steps| most_next(steps) >= Some(task.sizes[cells[0] as usize] as usize - 1))
}

/// An operator that moves one unknown piece becomes one for each, so that they can share out its cost.
fn split(
    operator: &Operator,
    cells: &[u32],
    mutexes: &Mutexes,
    companions: &dyn Fn(&Operator) -> Option<Vec<u64>>,
) -> Vec<Operator> {
    let copied = operator.effects.iter().filter_map(|own| own.value.copied());
    let (Ok(source), Some(before)) = (
        copied.filter(|own| cells.contains(own)).exactly_one(),
        companions(operator),
    ) else {
        return vec![operator.clone()];
    };
    let moving = |value| {
        let mut own = operator.clone();
        own.condition.set_test(source, Values::One(value));
        sharpened(&own, &companions(&own)?, mutexes)
    };
    mutexes
        .values_in(&before, source)
        .filter_map(moving)
        .collect()
}

pub(super) fn with_places(
    plain: &Simplified,
    meter: &mut Meter<'_>,
) -> Result<Option<Simplified>, Stop> {
    let Simplified { task, mutexes, .. } = plain;
    let is_suited = |cells: &Vec<u32>| {
        are_cells(task, cells) && task.operators.iter().all(|own| moves(own, cells).is_some())
    };
    let Some(cells) = exchanging(task, meter)?
        .into_iter()
        .find(is_suited)
        .filter(|_| mutexes.are_known())
    else {
        return Ok(None);
    };
    let fact = |cell: &u32, value: u32| mutexes.facts.number(*cell, value);
    let is_piece = |&(_, value): &(u32, u32)| {
        cells
            .iter()
            .array_combinations()
            .all(|[a, b]| !mutexes.allow(fact(a, value), fact(b, value)))
    };
    let pieces = Vec::from_iter(
        (0..)
            .zip(cells.iter().map(|&cell| task.start[cell as usize]))
            .filter(is_piece)
            .sorted_by_key(|own| own.1),
    );
    let nowhere = cells.len() as u32;
    if pieces.len() < 2
        || mutexes.facts.len() + pieces.len() * (cells.len() + 1) > MOST_FACTS
        || task.operators.len() * pieces.len() > MOST_SPLIT_OPERATORS
    {
        return Ok(None);
    }
    let (companions, first) = (mutexes.companions(), task.sizes.len() as u32);
    let companions = |operator: &Operator| companions(&operator.condition);
    let (mut operators, mut origins, mut can_vanish) = (Vec::new(), Vec::new(), false);
    for (whole, &origin) in task.operators.iter().zip(&plain.origins) {
        for mut operator in split(whole, &cells, mutexes, &companions) {
            meter.spend(500 + 10 * cells.len() * pieces.len())?;
            let (Some(before), Some(moves)) = (companions(&operator), moves(&operator, &cells))
            else {
                continue;
            };
            for (variable, &(_, piece)) in (first..).zip(&pieces) {
                let after = |place: u32| match moves.iter().any(|own| own.0 == place)
                    && has(&before, fact(&cells[place as usize], piece))
                {
                    true => moves
                        .iter()
                        .find(|own| own.1 == Err(place as usize))
                        .map_or(nowhere, |own| own.0),
                    false => place,
                };
                let known = (0..nowhere)
                    .find(|&place| operator.condition.fixed(cells[place as usize]) == Some(piece));
                let set = moves
                    .iter()
                    .find(|own| own.1 == Ok(piece))
                    .map(|own| own.0)
                    .or(known.map(after));
                if let Some(place) = known {
                    operator.condition.set_test(variable, Values::One(place));
                }
                let value = match set {
                    Some(place) if set != known => Formula::Constant(place),
                    None if (0..nowhere).any(|place| after(place) != place) => Formula::Lookup(
                        variable,
                        (0..nowhere).map(after).chain(once(nowhere)).collect(),
                    ),
                    _ => continue,
                };
                can_vanish |= set.map_or_else(
                    || (0..nowhere).map(after).contains(&nowhere),
                    |place| place == nowhere,
                );
                operator.effects.push(Effect { variable, value });
            }
            operators.push(operator);
            origins.push(origin);
        }
    }
    let mut placed = task.clone();
    let mut is_shadowed =
        Vec::from_iter((0..first).map(|own| pieces.len() == cells.len() && cells.contains(&own)));
    for (variable, &(place, piece)) in (first..).zip(&pieces) {
        placed.sizes.push(nowhere + u32::from(can_vanish));
        placed.start.push(place);
        is_shadowed.push(false);
        if let Some(home) = cells
            .iter()
            .position(|&cell| task.goal.fixed(cell) == Some(piece))
        {
            placed.goal.set_test(variable, Values::One(home as u32));
            is_shadowed[cells[home] as usize] = true;
        }
    }
    for effect in operators
        .iter_mut()
        .flat_map(|own| &mut own.effects)
        .filter(|own| own.variable >= first && !can_vanish)
    {
        if let Formula::Lookup(_, table) = &mut effect.value {
            *table = table[..nowhere as usize].into();
        }
    }
    placed.operators = operators.into();
    // Simplifying again finds the mutexes of the places.
    Ok(
        super::simplify::simplified(&placed, meter)?.map(|own| Simplified {
            origins: own.origins.iter().map(|&at| origins[at as usize]).collect(),
            is_shadowed,
            ..own
        }),
    )
}

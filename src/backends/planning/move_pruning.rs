//! Finds the pairs of operators that a depth-first search need not try one after the other.
//!
//! A pair is left out if it does nothing, if one operator does the same at no more cost, or if the two
//! commute and the other order comes first. Of the cheapest plans, the shortest that is first in that
//! order has no such pair.
//!
//! Source: Burch and Holte, "Automatic Move Pruning Revisited", for sequences of two.

use rustc_hash::FxHashMap;

use super::facts::{has, insert};
use super::meter::Meter;
use super::mutexes::postcondition;
use super::tuning::MOST_PAIRED_OPERATORS;
use crate::error::Stop;
use crate::model::task::{Condition, Formula, Operator, Task, Test, Values};

/// Each variable that changes, with the one that it reads, if any, and its value for each of that one's.
type Change = Vec<(u32, Option<u32>, Vec<u32>)>;

pub(super) struct MovePruning {
    words: usize,
    /// For each operator, those that need not follow it. There are no rows for a task of very many.
    rows: Vec<u64>,
}

/// What `operators` do one after the other, in a state that meets the condition of the first.
fn change(operators: &[&Operator]) -> Option<Change> {
    let (condition, mut change) = (&operators[0].condition, Change::new());
    for operator in operators {
        let mut next = Change::new();
        for effect in &operator.effects {
            let (source, values) = match &effect.value {
                Formula::Constant(value) => (None, vec![*value]),
                Formula::Lookup(source, table) => match (
                    change.iter().find(|own| own.0 == *source),
                    condition.fixed(*source),
                ) {
                    (Some((_, source, olds)), _) => (
                        *source,
                        olds.iter().map(|&old| table[old as usize]).collect(),
                    ),
                    (None, Some(old)) => (None, vec![table[old as usize]]),
                    (None, None) => (Some(*source), table.to_vec()),
                },
                Formula::Diagram(_) => return None,
            };
            next.push((effect.variable, source, values));
        }
        next.extend(
            change
                .into_iter()
                .filter(|own| operator.effect_on(own.0).is_none()),
        );
        change = next;
    }
    change.retain(|(variable, source, values)| match source {
        None => condition.fixed(*variable) != Some(values[0]),
        Some(source) => source != variable || !values.iter().copied().eq(0..values.len() as u32),
    });
    change.sort_unstable_by_key(|own| own.0);
    Some(change)
}

/// Whether `first` changes nothing that `second` reads or changes.
fn leaves_alone(first: &Operator, second: &Operator) -> bool {
    let is_kept = |variable: u32| first.effect_on(variable).is_none();
    let is_free = |formula: &Formula| match formula {
        Formula::Constant(_) => true,
        Formula::Lookup(source, _) => is_kept(*source),
        Formula::Diagram(diagram) => diagram.variables.iter().copied().all(is_kept),
    };
    second
        .condition
        .tests
        .iter()
        .all(|own| is_kept(own.variable))
        && second
            .condition
            .rest
            .iter()
            .flat_map(|own| &own.variables)
            .copied()
            .all(is_kept)
        && second
            .effects
            .iter()
            .all(|own| is_kept(own.variable) && is_free(&own.value))
}

fn implies(known: &Condition, other: &Condition) -> bool {
    let follows = |variable: u32, values: &Values| match known.test_of(variable) {
        Some(Values::One(value)) => values.contains(*value),
        Some(Values::Among(is_allowed)) => (0..)
            .zip(is_allowed.iter())
            .all(|(value, &own)| !own || values.contains(value)),
        None => false,
    };
    other.rest.is_empty()
        && other
            .tests
            .iter()
            .all(|test| follows(test.variable, &test.values))
}

impl MovePruning {
    pub fn new(task: &Task, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let operators = Some(&task.operators[..])
            .filter(|own| own.len() <= MOST_PAIRED_OPERATORS)
            .unwrap_or_default();
        let (words, mut doers) = (
            operators.len().div_ceil(64),
            FxHashMap::<Change, Vec<&Operator>>::default(),
        );
        for operator in operators {
            if let Some(change) = change(&[operator]) {
                doers.entry(change).or_default().push(operator);
            }
        }
        let mut rows = vec![0; words * operators.len()];
        for ((number, first), row) in operators
            .iter()
            .enumerate()
            .zip(rows.chunks_exact_mut(words.max(1)))
        {
            let after = postcondition(first);
            meter.spend(15 * operators.len())?;
            for (other, second) in operators.iter().enumerate() {
                let is_barred = |test: &Test| {
                    after
                        .fixed(test.variable)
                        .is_some_and(|own| !test.values.contains(own))
                };
                let is_needless = if second.condition.tests.iter().any(is_barred) {
                    continue;
                } else if leaves_alone(first, second) && leaves_alone(second, first) {
                    other < number
                } else {
                    meter.spend(100 * (first.effects.len() + second.effects.len()))?;
                    let will_do = |own: &&Operator| {
                        own.cost <= first.cost + second.cost
                            && implies(&first.condition, &own.condition)
                    };
                    change(&[first, second]).is_some_and(|both| {
                        both.is_empty()
                            || doers.get(&both).is_some_and(|own| own.iter().any(will_do))
                    })
                };
                if is_needless {
                    insert(row, other);
                }
            }
        }
        Ok(MovePruning { words, rows })
    }

    #[inline]
    pub fn is_needless(&self, first: u32, second: u32) -> bool {
        !self.rows.is_empty() && has(&self.rows[first as usize * self.words..], second as usize)
    }
}

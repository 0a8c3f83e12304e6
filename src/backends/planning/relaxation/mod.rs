//! The delete relaxation, in which a fact that has held holds for ever, and two heuristics on it.

mod landmark_cut;
mod relaxed_plan;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::meter::Meter;
use super::tuning::MOST_RELAXED_OPERATORS;
use crate::error::{Error, Result};
use crate::model::Lists;
use crate::model::task::{Condition, Formula, Task, Values};
pub(super) use landmark_cut::LandmarkCut;
pub(super) use relaxed_plan::RelaxedPlan;

/// The cost of a proposition that has not been reached.
const UNREACHED: u32 = u32::MAX;

/// *Propositions* are the facts, one that always holds, one for the goal, and one for each set of values
/// that is tested. An *action* is the constant effects of an operator, or one case of another effect.
struct Relaxation {
    facts: Facts,
    needs: Lists,
    gives: Lists,
    /// The operator whose cost each action has. The last is none, and costs nothing.
    owners: Vec<u32>,
    costs: Vec<u32>,
    /// For each proposition, the actions that need it.
    users: Lists,
    sets: FxHashMap<(u32, Vec<bool>), u32>,
}

impl Relaxation {
    fn new(task: &Task, meter: &mut Meter<'_>) -> Result<Self> {
        let (facts, free) = (Facts::new(&task.sizes), task.operators.len() as u32);
        let costs = task
            .operators
            .iter()
            .map(|own| own.cost)
            .chain([0])
            .collect();
        let mut own = Relaxation {
            facts,
            needs: Lists::default(),
            gives: Lists::default(),
            owners: Vec::new(),
            costs,
            users: Lists::default(),
            sets: FxHashMap::default(),
        };
        for (owner, operator) in (0..).zip(task.operators.iter()) {
            let (before, needs, mut constants) = (
                own.owners.len(),
                own.propositions(&operator.condition, free),
                Vec::new(),
            );
            for effect in &operator.effects {
                let first = own.facts.number(effect.variable, 0) as u32;
                match &effect.value {
                    Formula::Constant(value) => constants.push(first + value),
                    Formula::Diagram(diagram) => {
                        constants.extend(diagram.values().unique().map(|value| first + value))
                    }
                    Formula::Lookup(source, table) => {
                        let cases = (0..).zip(table.iter()).filter(|&(old, &new)| {
                            operator.condition.allows(*source, old)
                                && (*source, old) != (effect.variable, new)
                        });
                        for (old, new) in cases {
                            let read = own.facts.number(*source, old) as u32;
                            own.add(
                                needs
                                    .iter()
                                    .copied()
                                    .filter(|&own| own != read)
                                    .chain([read]),
                                [first + new],
                                owner,
                            );
                        }
                    }
                }
            }
            own.add(needs, constants, owner);
            meter.spend(200 * (own.owners.len() - before))?;
            if own.owners.len() > MOST_RELAXED_OPERATORS {
                return Err(Error::unsupported("the task is too large for a relaxation"));
            }
        }
        let needs = own.propositions(&task.goal, free);
        own.add(needs, [own.goal()], free);
        own.users = own.needs.transposed(own.len(), |&own| own as usize);
        Ok(own)
    }

    fn truth(&self) -> u32 {
        self.facts.len() as u32
    }

    fn goal(&self) -> u32 {
        self.truth() + 1
    }

    fn len(&self) -> usize {
        self.facts.len() + 2 + self.sets.len()
    }

    fn add(
        &mut self,
        needs: impl IntoIterator<Item = u32>,
        gives: impl IntoIterator<Item = u32>,
        owner: u32,
    ) {
        self.needs.push(needs);
        self.gives.push(gives);
        self.owners.push(owner);
    }

    /// At least one. What is said of several variables at once is relaxed away.
    fn propositions(&mut self, condition: &Condition, free: u32) -> Vec<u32> {
        let mut needs = Vec::from_iter(condition.tests.is_empty().then(|| self.truth()));
        for test in &condition.tests {
            let (first, fresh) = (
                self.facts.number(test.variable, 0) as u32,
                self.len() as u32,
            );
            needs.push(match &test.values {
                Values::One(value) => first + value,
                Values::Among(is_allowed) => {
                    let set = *self
                        .sets
                        .entry((test.variable, is_allowed.to_vec()))
                        .or_insert(fresh);
                    for (member, _) in (first..)
                        .zip(is_allowed.iter())
                        .filter(|own| *own.1 && set == fresh)
                    {
                        self.add([member], [set], free);
                    }
                    set
                }
            });
        }
        needs
    }

    /// The propositions that hold in `state`.
    fn holding(&self, state: &[u32]) -> impl Iterator<Item = u32> {
        self.facts
            .in_state(state)
            .map(|own| own as u32)
            .chain([self.truth()])
    }
}

/// A priority queue of propositions, with buckets for the low costs.
struct Queue {
    buckets: Vec<Vec<u32>>,
    /// The buckets that may have any.
    first: usize,
    end: usize,
    heap: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Queue {
    const BUCKETS: usize = 512;

    fn new() -> Self {
        Queue {
            buckets: vec![Vec::new(); Self::BUCKETS],
            first: Self::BUCKETS,
            end: 0,
            heap: BinaryHeap::new(),
        }
    }

    #[inline]
    fn push(&mut self, cost: u32, proposition: u32) {
        match self.buckets.get_mut(cost as usize) {
            Some(bucket) => {
                bucket.push(proposition);
                (self.first, self.end) = (
                    self.first.min(cost as usize),
                    self.end.max(cost as usize + 1),
                );
            }
            None => self.heap.push(Reverse((cost, proposition))),
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<(u32, u32)> {
        while self.first < self.end {
            if let Some(proposition) = self.buckets[self.first].pop() {
                return Some((self.first as u32, proposition));
            }
            self.first += 1;
        }
        (self.first, self.end) = (Self::BUCKETS, 0);
        self.heap.pop().map(|own| own.0)
    }

    /// Lowers the cost of `proposition` to `cost`, and returns whether that is lower.
    #[inline]
    fn offer(&mut self, costs: &mut [u32], proposition: u32, cost: u32) -> bool {
        let is_lower = cost < costs[proposition as usize];
        if is_lower {
            costs[proposition as usize] = cost;
            self.push(cost, proposition);
        }
        is_lower
    }
}

/// A sum that stays below [`UNREACHED`].
#[inline]
fn plus(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(UNREACHED - 1)
}

//! Best-first search that remembers its states: A*, or greedy search for any plan.
//!
//! A state that is reached again by a cheaper way is reopened, so a heuristic need not be consistent.
//! It may also improve during the search, and a state is then estimated again when its turn comes.

use std::collections::{BTreeMap, VecDeque};

use super::meter::Meter;
use super::standing::Standing;
use super::successors::Successors;
use super::symmetry::Symmetries;
use super::tuning::SAMPLES;
use crate::backends::common::store::{Id, Store, deeper, hash};
use crate::error::{Result, Stop};
use crate::model::Task;

/// The estimate of a state from which no goal can be reached.
pub(super) const DEAD_END: u32 = u32::MAX;

pub(super) trait Heuristic {
    /// The cost from `state` to a goal, which is 0 at a goal. It adds its work to `work`.
    fn estimate(&mut self, state: &[u32], work: &mut usize) -> u32;
}

pub(super) struct Blind;

impl Heuristic for Blind {
    fn estimate(&mut self, _: &[u32], _: &mut usize) -> u32 {
        0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// By the cost so far and the estimate, which must be admissible.
    Cheapest,
    /// By the estimate alone. The search gives up after its first plan.
    Nearest,
}

#[derive(Clone, Copy)]
struct Entry {
    id: Id,
    depth: u32,
    /// That of the heuristic that estimated it.
    version: u32,
}

pub(super) struct BestFirst<'a> {
    successors: Successors<'a>,
    symmetries: Option<&'a Symmetries>,
    order: Order,
    store: Store<'a>,
    /// By priority, and then by estimate.
    open: BTreeMap<(u64, u32), VecDeque<Entry>>,
    version: u32,
}

impl<'a> BestFirst<'a> {
    /// The start must not be a goal.
    pub fn new<'m: 'a>(
        task: &'a Task,
        symmetries: Option<&'a Symmetries>,
        order: Order,
        meter: &mut Meter<'m>,
    ) -> Result<Self> {
        let (successors, mut start) = (Successors::new(task, meter)?, task.start.clone());
        if let Some(own) = symmetries {
            own.canonicalise(&mut start, &mut Vec::new(), |_| {});
        }
        Ok(BestFirst {
            store: Store::new(&successors.layout.packed(&start), meter.control)?,
            successors,
            symmetries,
            order,
            open: BTreeMap::from([(
                (0, 0),
                [Entry {
                    id: 0,
                    depth: 0,
                    version: 0,
                }]
                .into(),
            )]),
            version: 1,
        })
    }

    pub fn states(&self) -> u64 {
        self.store.arena.len().into()
    }

    /// Some of the states that it has lately met.
    pub fn samples(&self) -> Vec<Vec<u32>> {
        let count = self.store.arena.len();
        let ids = (count / 4..count).step_by(1 + count as usize / SAMPLES);
        ids.map(|id| self.successors.layout.unpacked(self.store.arena.state(id)))
            .collect()
    }

    pub fn begin_estimates(&mut self, has_improved: bool) {
        self.version += u32::from(has_improved);
    }

    /// The place in the open list of a state that is no goal, unless it cannot lead to a better plan.
    #[inline]
    fn key(&self, depth: u32, estimate: u32, to_beat: u64) -> Option<(u64, u32)> {
        let f_value = u64::from(depth) + u64::from(estimate.max(self.successors.least_cost));
        match self.order {
            _ if estimate == DEAD_END => None,
            Order::Cheapest => (f_value < to_beat).then_some((f_value, estimate)),
            Order::Nearest => Some((estimate.into(), 0)),
        }
    }

    #[inline]
    fn push(&mut self, key: Option<(u64, u32)>, id: Id, depth: u32) {
        if let Some(key) = key {
            self.open.entry(key).or_default().push_back(Entry {
                id,
                depth,
                version: self.version,
            });
        }
    }

    fn pop(&mut self) -> Option<((u64, u32), Entry)> {
        let mut first = self.open.first_entry()?;
        // A* dives through its last f-value, and a greedy search must not stray on a plateau.
        let entry = match self.order {
            Order::Cheapest => first.get_mut().pop_back()?,
            Order::Nearest => first.get_mut().pop_front()?,
        };
        let key = if first.get().is_empty() {
            first.remove_entry().0
        } else {
            *first.key()
        };
        Some((key, entry))
    }

    fn report(&self, goal: Id, standing: &mut Standing<'_, '_>) -> Result<()> {
        let Successors { layout, task, .. } = &self.successors;
        let mut states = Vec::from_iter(
            self.store
                .arena
                .path(goal)
                .chunks_exact(layout.words)
                .map(|own| layout.unpacked(own)),
        );
        if let Some(symmetries) = self.symmetries {
            states = symmetries.real_way(&task.start, &states, &self.successors);
        }
        standing.report(&self.successors.plan_through(&states))
    }

    /// Searches until the work is at `until`. Returns whether no better plan is left to find.
    pub fn run(
        &mut self,
        heuristic: &mut dyn Heuristic,
        until: u64,
        standing: &mut Standing<'_, '_>,
        meter: &mut Meter<'_>,
    ) -> Result<bool> {
        let (task, width, is_astar) = (
            self.successors.task,
            self.successors.layout.words,
            self.order == Order::Cheapest,
        );
        let (mut state, mut next) = (task.start.clone(), task.start.clone());
        let (mut operators, mut packed, mut hashes, mut scratch) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        while meter.work < until {
            standing.keep_up(meter, is_astar)?;
            if !is_astar && standing.best().is_some() && !standing.is_settled() {
                return Err(Stop::GaveUp.into());
            }
            let Some((key, Entry { id, depth, version })) = self.pop() else {
                return Ok(true);
            };
            standing.raise(if is_astar { key.0 } else { 0 });
            if standing.is_settled() {
                return Ok(true);
            } else if is_astar && self.store.arena.depth(id) < depth {
                continue;
            }
            let (words, mut work) = (self.store.arena.state(id), 60 + state.len());
            self.successors.layout.unpack(words, &mut state);
            if version != self.version {
                let fresh = self.key(
                    depth,
                    heuristic.estimate(&state, &mut work),
                    standing.to_beat,
                );
                if fresh.is_none_or(|fresh| fresh.0 > key.0) {
                    self.push(fresh, id, depth);
                    meter.spend(work)?;
                    continue;
                }
            }
            operators.clear();
            packed.clear();
            work += self.successors.applicable(&state, &mut operators);
            for &operator in &operators {
                if let Some(symmetries) = self.symmetries {
                    work += self.successors.apply(operator, &state, &mut next) + next.len();
                    work += symmetries.canonicalise(&mut next, &mut scratch, |_| {});
                    self.successors.layout.pack(&next, &mut packed);
                } else {
                    work += self
                        .successors
                        .apply_packed(operator, &state, words, &mut packed);
                }
            }
            hashes.clear();
            hashes.extend(packed.chunks_exact(width).map(hash));
            self.store.warm(&hashes);
            for ((&operator, words), &hash) in operators
                .iter()
                .zip(packed.chunks_exact(width))
                .zip(&hashes)
            {
                let (depth, known) = (
                    deeper(depth, self.successors.costs[operator as usize])?,
                    self.store.arena.len(),
                );
                work += 45 + width;
                let Some(child) = self
                    .store
                    .reach(words, hash, id, depth)?
                    .filter(|&own| is_astar || own == known)
                else {
                    continue;
                };
                self.successors.layout.unpack(words, &mut next);
                let estimate = heuristic.estimate(&next, &mut work);
                if estimate == 0 && task.goal.holds_in(&next) {
                    if u64::from(depth) < standing.to_beat {
                        self.report(child, standing)?;
                    }
                } else {
                    self.push(self.key(depth, estimate, standing.to_beat), child, depth);
                }
                meter.spend(std::mem::take(&mut work) + 50 + next.len())?;
            }
            meter.nodes += 1;
            meter.spend(work)?;
        }
        Ok(standing.is_settled())
    }
}

//! Enhanced partial expansion A* (EPEA*), in steps that can be resumed.
//!
//! A state's *f-value* is its depth plus the heuristic, the model's lower bound. The search works
//! through one f-value at a time, and builds only the successors within it; a state waits in the
//! open list for the next f-value at which it has more. When no state of an f-value is left, no
//! solution is that cheap. A state that is reached again by a shorter way is reopened, so the
//! heuristic must be admissible but need not be consistent.
//!
//! Source: Goldenberg and others, "Enhanced Partial Expansion A*". Every move costs one here, so
//! the open list is buckets, and a goal ends the search when it is built. A model that cannot tell
//! a successor's f-value without building it gets plain A*.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::tuning::{BATCH_STATES, BATCH_WORDS};
use crate::backends::common::pace::Pace;
use crate::backends::common::store::{Id, Store, hash};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Space, Successors};

/// A state's place in the open list. The deepest go first, which makes the last f-value a dive
/// to the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    f_value: u64,
    depth: Reverse<u32>,
    /// Whether its successors of lower f-values have been built.
    is_resumed: bool,
}

/// Why [`PartialExpansion::advance`] returned.
pub(super) enum Event {
    /// A shortest solution.
    Found(Vec<u32>),
    /// [`PartialExpansion::bound`] has risen.
    Raised,
    /// The visits allowed are used up.
    Paused,
    /// There is no solution as short as was asked for.
    Exhausted,
}

pub(super) struct PartialExpansion<'a> {
    space: &'a Space,
    pace: Pace<'a>,
    store: Store<'a>,
    /// The states to visit before any that wait, the last first.
    ready: Vec<(Id, Priority)>,
    /// The rest of the bucket that is being emptied.
    bucket: (Priority, Vec<Id>),
    open: BTreeMap<Priority, Vec<Id>>,
    batch: Vec<(Id, Priority)>,
    /// Those of the batch, each with its parent and depth, and its hash.
    successors: Successors,
    parents: Vec<(Id, u32)>,
    hashes: Vec<u64>,
    /// Every solution that has not been found takes at least this many moves.
    pub bound: u64,
    pub visits: u64,
}

impl<'a> PartialExpansion<'a> {
    /// The start must not be a goal.
    pub fn new(space: &'a Space, control: &'a Control) -> Result<Self, Stop> {
        let bound = u64::from(space.lower_bound(&space.start)).max(1);
        let first = Priority {
            f_value: bound,
            depth: Reverse(0),
            is_resumed: false,
        };
        Ok(PartialExpansion {
            space,
            pace: Pace::new(control),
            store: Store::new(&space.start, control)?,
            ready: Vec::new(),
            bucket: (first, vec![0]),
            open: BTreeMap::new(),
            batch: Vec::new(),
            successors: Successors::default(),
            parents: Vec::new(),
            hashes: Vec::new(),
            bound,
            visits: 0,
        })
    }

    /// The states met so far. With no solution to beat, that comes to all that can be reached.
    pub fn states(&self) -> u64 {
        self.store.arena.len().into()
    }

    /// Looks for a solution of fewer moves than `to_beat`, until there have been `until` visits.
    pub fn advance(&mut self, to_beat: u64, until: u64) -> Result<Event, Stop> {
        while self.visits < until {
            if self.ready.is_empty() && self.bucket.1.is_empty() {
                let Some(bucket) = self.open.pop_first() else {
                    return Ok(Event::Exhausted);
                };
                self.bucket = bucket;
                if self.bucket.0.f_value > self.bound {
                    self.bound = self.bucket.0.f_value;
                    return Ok(Event::Raised);
                }
            }
            self.expand_batch(to_beat)?;
            if let Some(goal) = self.store_batch(to_beat)? {
                return Ok(Event::Found(self.store.arena.path(goal)));
            }
        }
        Ok(Event::Paused)
    }

    /// Builds the successors that are due of the next few states.
    fn expand_batch(&mut self, to_beat: u64) -> Result<(), Stop> {
        self.batch.clear();
        self.parents.clear();
        self.successors.clear();
        let size = (BATCH_WORDS / self.space.start.len()).clamp(1, BATCH_STATES);
        while self.batch.len() < size {
            let from_bucket = || Some((self.bucket.1.pop()?, self.bucket.0));
            let Some((id, priority)) = self.ready.pop().or_else(from_bucket) else {
                break;
            };
            // A state that has since been reached by a shorter way has another entry.
            if self.store.arena.depth(id) == priority.depth.0 {
                self.batch.push((id, priority));
            }
        }
        // In reverse, so that the successors of the first come to lie on top.
        for &(id, priority) in self.batch.iter().rev() {
            let (depth, built) = (priority.depth.0 + 1, self.successors.states.len());
            let due = u32::try_from(self.bound - u64::from(depth)).unwrap_or(u32::MAX);
            let wanted = if priority.is_resumed {
                due..=due
            } else {
                0..=due
            };
            let state = self.store.arena.state(id);
            let later = self
                .space
                .expand_partly(state, wanted, &mut self.successors);
            self.parents
                .resize(self.successors.bounds.len(), (id, depth));
            let f_value = later.map(|bound| u64::from(depth) + u64::from(bound));
            if let Some(f_value) = f_value.filter(|&f_value| f_value < to_beat) {
                let priority = Priority {
                    f_value,
                    is_resumed: true,
                    ..priority
                };
                self.open.entry(priority).or_default().push(id);
            }
            self.visits += 1;
            self.pace.step(self.successors.states.len() - built)?;
        }
        Ok(())
    }

    /// Queues the successors that are new, or returns a goal among them. That is within the
    /// current f-value, so nothing is left to prove.
    fn store_batch(&mut self, to_beat: u64) -> Result<Option<Id>, Stop> {
        let width = self.space.start.len();
        self.hashes.clear();
        self.hashes
            .extend(self.successors.states.chunks_exact(width).map(hash));
        self.store.warm(&self.hashes);
        let origins = self.parents.iter().zip(&self.hashes);
        for ((next, bound), (&(parent, depth), &hash)) in self.successors.iter(width).zip(origins) {
            if u64::from(depth) + u64::from(bound) >= to_beat {
                continue;
            }
            let Some(child) = self.store.reach(next, hash, parent, depth)? else {
                continue;
            };
            if self.space.is_goal(next) {
                return Ok(Some(child));
            }
            let priority = Priority {
                // A state that is no goal is at least a move from one.
                f_value: u64::from(depth) + u64::from(bound.max(1)),
                depth: Reverse(depth),
                is_resumed: false,
            };
            if priority.f_value <= self.bound {
                self.ready.push((child, priority));
            } else {
                self.open.entry(priority).or_default().push(child);
            }
        }
        Ok(None)
    }
}

//! A* with partial expansion (Yoshizumi, Miura and Ishida, 2000), in steps that can be resumed.
//!
//! A state's *total* is its depth plus its lower bound. The search works through one total at a
//! time, and builds only the successors within it; a state waits for the next total at which it
//! has more. When no state of a total is left, no solution is that cheap. A state that is reached
//! again by a shorter way is visited again, so the bound need not be consistent.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Pace;
use super::store::{Id, Store};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Space, Successors};

/// Where a state waits. The deepest go first, which makes the last total a dive to the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    total: u64,
    depth: Reverse<u32>,
    /// Whether its successors of lower totals have been built.
    is_resumed: bool,
}

/// Why [`Proof::advance`] returned.
pub(super) enum Event {
    /// A solution that is shorter than was asked for.
    Found(Vec<u32>),
    /// [`Proof::bound`] has risen.
    Raised,
    /// The visits allowed are used up.
    Paused,
    /// There is no solution as short as was asked for.
    Exhausted,
}

pub(super) struct Proof<'a> {
    space: &'a Space,
    pace: Pace<'a>,
    store: Store<'a>,
    /// The states to visit before any that wait, the last first.
    ready: Vec<(Id, Turn)>,
    /// The rest of the bucket that is being emptied.
    bucket: (Turn, Vec<Id>),
    waiting: BTreeMap<Turn, Vec<Id>>,
    successors: Successors,
    /// Every solution that has not been found takes at least this many moves.
    pub bound: u64,
    pub visits: u64,
}

impl<'a> Proof<'a> {
    /// The start must not be a goal.
    pub fn new(space: &'a Space, control: &'a Control) -> Result<Self, Stop> {
        let bound = u64::from(space.lower_bound(&space.start)).max(1);
        let first = Turn {
            total: bound,
            depth: Reverse(0),
            is_resumed: false,
        };
        Ok(Proof {
            space,
            pace: Pace::new(control),
            store: Store::new(&space.start, control)?,
            ready: Vec::new(),
            bucket: (first, vec![0]),
            waiting: BTreeMap::new(),
            successors: Successors::default(),
            bound,
            visits: 0,
        })
    }

    /// The states met so far. With no solution to beat, that comes to all that can be reached.
    pub fn states(&self) -> u64 {
        self.store.trail.len().into()
    }

    /// Looks for a solution of fewer moves than `to_beat`, until there have been `until` visits.
    pub fn advance(&mut self, to_beat: u64, until: u64) -> Result<Event, Stop> {
        while self.visits < until {
            let from_bucket = || Some((self.bucket.1.pop()?, self.bucket.0));
            let Some((id, turn)) = self.ready.pop().or_else(from_bucket) else {
                let Some(bucket) = self.waiting.pop_first() else {
                    return Ok(Event::Exhausted);
                };
                self.bucket = bucket;
                if self.bucket.0.total > self.bound {
                    self.bound = self.bucket.0.total;
                    return Ok(Event::Raised);
                }
                continue;
            };
            // A state that has since been reached by a shorter way has another turn.
            if self.store.trail.depth(id) == turn.depth.0
                && let Some(goal) = self.visit(id, turn, to_beat)?
            {
                return Ok(Event::Found(self.store.trail.path(goal)));
            }
        }
        Ok(Event::Paused)
    }

    /// Builds the successors that are due, and returns a goal among them.
    #[inline]
    fn visit(&mut self, id: Id, turn: Turn, to_beat: u64) -> Result<Option<Id>, Stop> {
        let (space, depth) = (self.space, turn.depth.0 + 1);
        let total_with = |bound: u32| u64::from(depth) + u64::from(bound);
        let due = u32::try_from(self.bound - u64::from(depth)).unwrap_or(u32::MAX);
        let wanted = if turn.is_resumed { due..=due } else { 0..=due };
        self.successors.clear();
        let state = self.store.trail.state(id);
        let later = space
            .rules
            .expand_partly(state, wanted, &mut self.successors);
        if let Some(total) = later.map(total_with).filter(|&total| total < to_beat) {
            let turn = Turn {
                total,
                is_resumed: true,
                ..turn
            };
            self.waiting.entry(turn).or_default().push(id);
        }
        let mut goal = None;
        for (next, bound) in self.successors.iter(space.start.len()) {
            if total_with(bound) >= to_beat {
                continue;
            }
            let Some(child) = self.store.reach(next, id, depth)? else {
                continue;
            };
            if space.is_goal(next) {
                goal = Some(child);
                continue;
            }
            let turn = Turn {
                // A state that is no goal is at least a move from one.
                total: total_with(bound.max(1)),
                depth: Reverse(depth),
                is_resumed: false,
            };
            if turn.total <= self.bound {
                self.ready.push((child, turn));
            } else {
                self.waiting.entry(turn).or_default().push(child);
            }
        }
        self.visits += 1;
        if goal.is_none() {
            self.pace.step(self.successors.states.len())?;
        }
        Ok(goal)
    }
}

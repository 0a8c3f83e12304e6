//! The moves from one state, and partial expansion.
//!
//! Most successors in an A* search have an f-value above the cost of the best solution, and are
//! built for nothing. An author who can tell a successor's heuristic without building it lets the
//! search build only those that are due.
//!
//! Source: Goldenberg and others, "Enhanced Partial Expansion A*". There each domain selects its
//! own moves. Here every move is offered with its heuristic, and the selection is written once for
//! all puzzles, so that no puzzle can lose a move in it.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::state::Stored;
use super::{Pack, State};

/// Collects the moves from one state.
pub struct Moves<'b, S: ?Sized, M> {
    state: &'b [u32],
    /// The length of a state that is a slice.
    len: usize,
    successors: &'b mut Vec<u32>,
    purpose: Purpose<'b, M>,
    /// The least and the most bound of a successor that is due.
    due: [u32; 2],
    /// The least bound offered above those, or `u64::MAX`.
    later: u64,
    states: PhantomData<fn(&S)>,
}

/// Why a state is expanded.
pub(super) enum Purpose<'b, M> {
    /// For its successors.
    States,
    /// For the bound of each too, which `heuristic` gives where the move does not.
    Bounds {
        bounds: &'b mut Vec<u32>,
        heuristic: &'b (dyn Fn(&[u32]) -> u32 + Send + Sync),
    },
    /// For the moves themselves too.
    Moves(&'b mut Vec<M>),
}

impl<'b, S: ?Sized, M> Moves<'b, S, M> {
    #[inline]
    pub(super) fn new(
        (state, len): (&'b [u32], usize),
        due: RangeInclusive<u32>,
        successors: &'b mut Vec<u32>,
        purpose: Purpose<'b, M>,
    ) -> Self {
        Moves {
            state,
            len,
            successors,
            purpose,
            due: due.into_inner().into(),
            later: u64::MAX,
            states: PhantomData,
        }
    }

    /// The least bound of a successor that was left for later.
    #[inline]
    pub(super) fn later(&self) -> Option<u32> {
        self.later.try_into().ok()
    }

    /// Notes that `step` leads to the successor just appended.
    #[inline(always)]
    fn note(&mut self, step: M, bound: Option<u32>) {
        let from = self.successors.len() - self.state.len();
        match &mut self.purpose {
            Purpose::States => {}
            Purpose::Bounds { bounds, heuristic } => {
                bounds.push(bound.unwrap_or_else(|| heuristic(&self.successors[from..])));
            }
            Purpose::Moves(steps) => steps.push(step),
        }
    }
}

impl<S: Pack, M> Moves<'_, S, M> {
    /// Adds the move `step`, which leads to the state `next`.
    #[inline]
    pub fn add(&mut self, step: M, next: S) {
        next.append_words(self.successors);
        self.note(step, None);
    }
}

impl<S: State + ?Sized, M> Moves<'_, S, M> {
    #[inline(always)]
    fn build(&mut self, change: impl FnOnce(&mut S)) {
        let from = self.successors.len();
        self.successors.extend_from_slice(self.state);
        S::change_words(&mut self.successors[from..], self.len, change);
    }

    /// Adds the move `step`. `change` gets a copy of the state, and makes the move in it.
    #[inline(always)]
    pub fn add_with(&mut self, step: M, change: impl FnOnce(&mut S)) {
        self.build(change);
        self.note(step, None);
    }

    /// Like [`Moves::add_with`], where the [lower bound](super::States::lower_bound) of the next
    /// state is known beforehand. The search then calls `change` only when it needs that state,
    /// which is called *partial expansion*. Offer every move each time.
    ///
    /// Like any lower bound, `bound` must never be above the moves from the next state to a goal.
    #[inline(always)]
    pub fn add_bounded(&mut self, step: M, bound: u32, change: impl FnOnce(&mut S)) {
        let [least, most] = self.due;
        if bound > most {
            self.later = self.later.min(bound.into());
        } else if bound >= least {
            self.build(change);
            self.note(step, Some(bound));
        }
    }

    /// Whether the search has a use for the bounds of [`Moves::add_bounded`]. If not, the same
    /// moves may be added without them.
    #[inline]
    pub fn wants_bounds(&self) -> bool {
        matches!(self.purpose, Purpose::Bounds { .. })
    }
}

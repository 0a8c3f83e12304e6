//! An implicit graph of states.

use std::ops::RangeInclusive;

use super::{Count, Feature, Objective};

/// Find moves from a start to a goal.
///
/// A state is a fixed number of words, at least one. An answer is the states from the start to
/// a goal, end to end.
pub struct Space {
    pub(crate) start: Vec<u32>,
    pub(crate) rules: Box<dyn Rules>,
    /// Whether there is just one way to each state. Only then can goals be listed or counted;
    /// a goal's successors may be goals again.
    pub(crate) is_tree: bool,
    pub(crate) objective: Objective,
}

/// The moves and goals of a [`Space`]. The methods after `lower_bound` affect only speed.
pub(crate) trait Rules: Send + Sync {
    fn is_goal(&self, state: &[u32]) -> bool;

    /// Appends the states one move on from `state`, end to end.
    fn expand(&self, state: &[u32], successors: &mut Vec<u32>);

    /// At most the number of moves from `state` to the nearest goal. It may fall by more than
    /// one in a move.
    fn lower_bound(&self, _state: &[u32]) -> u32 {
        0
    }

    /// Appends the successors whose lower bound is `wanted`, and returns the least bound above
    /// that of any other. Rules that must build a successor to learn its bound append them all.
    fn expand_partly(
        &self,
        state: &[u32],
        _wanted: RangeInclusive<u32>,
        successors: &mut Successors,
    ) -> Option<u32> {
        let known = successors.states.len();
        self.expand(state, &mut successors.states);
        let added = successors.states[known..].chunks_exact(state.len());
        let bounds = added.map(|next| self.lower_bound(next));
        successors.bounds.extend(bounds);
        None
    }

    /// How far from a goal `state` looks, in any unit, given its lower `bound`. It steers the
    /// search for a good solution, and need be no bound itself.
    fn guess(&self, _state: &[u32], bound: u32) -> u32 {
        bound
    }

    /// In a tree, the number of goals at and under `state`, where some milliseconds at most tell
    /// that without building them.
    fn count_goals(&self, _state: &[u32]) -> Option<Count> {
        None
    }
}

/// States end to end, and the lower bound of each.
#[derive(Debug, Default)]
pub(crate) struct Successors {
    pub states: Vec<u32>,
    pub bounds: Vec<u32>,
}

impl Successors {
    pub fn clear(&mut self) {
        self.states.clear();
        self.bounds.clear();
    }

    /// Each state of `width` words, with its bound.
    pub fn iter(&self, width: usize) -> impl Iterator<Item = (&[u32], u32)> {
        let bounds = self.bounds.iter().copied();
        self.states.chunks_exact(width).zip(bounds)
    }
}

impl Space {
    /// The first state. Every other has as many words.
    pub fn start(&self) -> &[u32] {
        &self.start
    }

    /// Whether `state` is a goal.
    pub fn is_goal(&self, state: &[u32]) -> bool {
        self.rules.is_goal(state)
    }

    /// Appends the states one move on from `state`, end to end.
    pub fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        self.rules.expand(state, successors);
    }

    /// At most the number of moves from `state` to the nearest goal. It may fall by more than
    /// one in a move.
    pub fn lower_bound(&self, state: &[u32]) -> u32 {
        self.rules.lower_bound(state)
    }

    /// Whether there is just one way to each state. A goal's successors may be goals again.
    pub fn is_tree(&self) -> bool {
        self.is_tree
    }

    pub(super) fn moves_in(&self, answer: &[u32]) -> u64 {
        (answer.len() / self.start.len()).saturating_sub(1) as u64
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        Vec::from_iter((!self.is_tree).then_some(Feature::RepeatedStates))
    }
}

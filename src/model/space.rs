//! An implicit graph of states.

use super::{Feature, Objective};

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

/// The moves and goals of a [`Space`].
pub(crate) trait Rules: Send + Sync {
    fn is_goal(&self, state: &[u32]) -> bool;

    /// Appends the states one move on from `state`, end to end.
    fn expand(&self, state: &[u32], successors: &mut Vec<u32>);

    /// At most the number of moves from `state` to the nearest goal.
    fn lower_bound(&self, _state: &[u32]) -> u32 {
        0
    }
}

impl Space {
    pub(super) fn moves_in(&self, answer: &[u32]) -> u64 {
        (answer.len() / self.start.len()).saturating_sub(1) as u64
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        Vec::from_iter((!self.is_tree).then_some(Feature::RepeatedStates))
    }
}

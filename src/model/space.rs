//! An implicit graph of states.

use std::ops::RangeInclusive;

use super::{Count, Feature, Model, Objective};
use crate::control::Control;
use crate::error::Result;

/// Find moves from a start to a goal.
///
/// A state is a fixed number of words, at least one. An answer is the states from the start to
/// a goal, end to end. The methods take only the start and states that were reached from it, and
/// may panic on other words.
pub struct Space {
    pub(crate) start: Vec<u32>,
    pub(crate) rules: Box<dyn Rules>,
    /// Whether there is just one way to each state. Only then can goals be listed or counted;
    /// a goal's successors may be goals again.
    pub(crate) is_tree: bool,
    pub(crate) objective: Objective,
    pub(crate) sequels: Option<Sequels>,
}

/// Makes the model of what is left to do after an answer, in the case of this number.
pub(crate) type Sequels = Box<dyn Fn(&[u32], u64, &Control) -> Result<Model> + Send + Sync>;

/// The moves and goals of a [`Space`], whose methods of the same names say what these do.
pub(crate) trait Rules: Send + Sync {
    fn is_goal(&self, state: &[u32]) -> bool;

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>);

    fn expand_with_costs(&self, state: &[u32], successors: &mut Vec<u32>, costs: &mut Vec<u32>) {
        let known = successors.len();
        self.expand(state, successors);
        costs.extend(std::iter::repeat_n(
            1,
            (successors.len() - known) / state.len(),
        ));
    }

    fn lower_bound(&self, _state: &[u32]) -> u32 {
        0
    }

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

    fn guess(&self, _state: &[u32], bound: u32) -> u32 {
        bound
    }

    fn count_goals(&self, _state: &[u32]) -> Option<Count> {
        None
    }
}

/// What [`Space::expand_partly`] appends to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Successors {
    /// The states, end to end.
    pub states: Vec<u32>,
    /// The lower bound of each.
    pub bounds: Vec<u32>,
}

impl Successors {
    /// Forgets the states, and keeps their memory.
    pub fn clear(&mut self) {
        self.states.clear();
        self.bounds.clear();
    }

    /// Each state with its bound. `width` is the length of [`Space::start`].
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

    /// The same, and appends the cost of each move. That is 1 unless the objective is
    /// [`Objective::Cheapest`].
    pub fn expand_with_costs(
        &self,
        state: &[u32],
        successors: &mut Vec<u32>,
        costs: &mut Vec<u32>,
    ) {
        self.rules.expand_with_costs(state, successors, costs);
    }

    /// An admissible heuristic: at most the cost of the moves from `state` to the nearest goal. It
    /// need not be consistent, so it may fall by more than one in a move.
    pub fn lower_bound(&self, state: &[u32]) -> u32 {
        self.rules.lower_bound(state)
    }

    /// Partial expansion: appends the successors whose lower bound is within `wanted`, and returns
    /// the least bound above that of any that it left out. A successor that has to be built to
    /// learn its bound is appended whether it is wanted or not.
    #[inline]
    pub fn expand_partly(
        &self,
        state: &[u32],
        wanted: RangeInclusive<u32>,
        successors: &mut Successors,
    ) -> Option<u32> {
        self.rules.expand_partly(state, wanted, successors)
    }

    /// How far from a goal `state` looks, in any unit, given its lower `bound`. It steers the
    /// search for a good solution, and need not be admissible.
    #[inline]
    pub fn guess(&self, state: &[u32], bound: u32) -> u32 {
        self.rules.guess(state, bound)
    }

    /// In a tree, the number of goals at and under `state`, where some milliseconds at most tell
    /// that without building them.
    #[inline]
    pub fn count_goals(&self, state: &[u32]) -> Option<Count> {
        self.rules.count_goals(state)
    }

    /// Whether there is just one way to each state. A goal's successors may be goals again.
    pub fn is_tree(&self) -> bool {
        self.is_tree
    }

    /// Whether it has [sequels](Space::sequel).
    pub fn has_sequels(&self) -> bool {
        self.sequels.is_some()
    }

    /// Where a goal is only a step on the way, the model of what is then left to do. That depends on
    /// something unknown, and each number is one random `case` of it. The more cases an `answer`
    /// leaves solvable, the better it is.
    pub fn sequel(&self, answer: &[u32], case: u64, control: &Control) -> Option<Result<Model>> {
        Some(self.sequels.as_ref()?(answer, case, control))
    }

    /// With the cheapest move for each step.
    pub(super) fn cost_of(&self, answer: &[u32]) -> u64 {
        let states = answer.chunks_exact(self.start.len());
        let step = |(state, next): (&[u32], &[u32])| {
            let (mut successors, mut costs) = (Vec::new(), Vec::new());
            self.expand_with_costs(state, &mut successors, &mut costs);
            let moves = successors.chunks_exact(state.len()).zip(costs);
            moves
                .filter(|own| own.0 == next)
                .map(|own| u64::from(own.1))
                .min()
        };
        states.clone().zip(states.skip(1)).map_while(step).sum()
    }

    pub(super) fn moves_in(&self, answer: &[u32]) -> u64 {
        (answer.len() / self.start.len()).saturating_sub(1) as u64
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        Vec::from_iter((!self.is_tree).then_some(Feature::RepeatedStates))
    }
}

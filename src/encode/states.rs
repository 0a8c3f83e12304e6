//! Builds a state space.

use std::marker::PhantomData;
use std::sync::Arc;

use super::encoding::Explainer;
use super::{Encoding, Pack};
use crate::error::Result;
use crate::model::{Model, Objective, Rules, Space, Witness};

type Judge<S, T> = Box<dyn Fn(&S) -> T + Send + Sync>;
type Expander<S, M> = dyn Fn(&S, &mut Moves<'_, S, M>) + Send + Sync;

/// A search through states of type `S`, by moves of type `M`.
///
/// The closures for the goal, the moves and the bound become part of the model, so they own what
/// they use: copy or clone it out of the puzzle, and write `move`.
///
/// ```
/// use engine::encode::{Encoding, States};
///
/// /// The fewest steps from 1 to `target`, each of which doubles or adds one.
/// fn encode(target: u32) -> engine::Result<Encoding<'static, String>> {
///     let states = States::new(1, move |&n| n == target, move |&n, moves| {
///         if n < target {
///             moves.add('*', n * 2);
///             moves.add('+', n + 1);
///         }
///     });
///     states.decode(String::from_iter)
/// }
/// # assert!(encode(10).is_ok());
/// ```
pub struct States<'a, S, M> {
    start: S,
    rules: Typed<S, M>,
    is_tree: bool,
    objective: Objective,
    reasons: Option<Explainer<'a>>,
}

/// Collects the moves from one state.
pub struct Moves<'b, S, M> {
    successors: &'b mut Vec<u32>,
    /// A search has no use for the moves themselves, only decoding has.
    kept: Option<&'b mut Vec<M>>,
    state: PhantomData<fn(S)>,
}

impl<S: Pack, M> Moves<'_, S, M> {
    /// Adds the move `step`, which leads to the state `next`.
    #[inline]
    pub fn add(&mut self, step: M, next: S) {
        append(&next, self.successors);
        if let Some(kept) = &mut self.kept {
            kept.push(step);
        }
    }
}

impl<'a, S: Pack + 'static, M: 'static> States<'a, S, M> {
    /// Asks for the fewest moves from `start` to a goal. `expand` adds the moves from a state,
    /// always in the same order.
    pub fn new(
        start: S,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'static,
        expand: impl Fn(&S, &mut Moves<'_, S, M>) + Send + Sync + 'static,
    ) -> Self {
        States {
            start,
            rules: Typed {
                is_goal: Box::new(is_goal),
                expand: Arc::new(expand),
                lower_bound: None,
            },
            is_tree: false,
            objective: Objective::Fewest,
            reasons: None,
        }
    }

    /// Like [`States::new`], for a finite space with just one way to each state. Its goals can be
    /// listed and counted, those beyond another goal too, and any one of them is a solution.
    pub fn tree(
        start: S,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'static,
        expand: impl Fn(&S, &mut Moves<'_, S, M>) + Send + Sync + 'static,
    ) -> Self {
        States {
            is_tree: true,
            objective: Objective::Any,
            ..Self::new(start, is_goal, expand)
        }
    }

    /// Speeds up the search for the fewest moves. `bound` must never be above the number of moves
    /// from a state to its nearest goal; it need not change smoothly from move to move.
    pub fn lower_bound(&mut self, bound: impl Fn(&S) -> u32 + Send + Sync + 'static) {
        self.rules.lower_bound = Some(Box::new(bound));
    }

    /// Asks for the goal of a tree that takes the fewest moves.
    pub fn fewest_moves(&mut self) {
        self.objective = Objective::Fewest;
    }

    /// Asks for the goals of a tree in the order in which their moves are added.
    pub fn first_in_order(&mut self) {
        self.objective = Objective::FirstInOrder;
    }

    /// Puts the reason for "unsolvable" into the puzzle's words, where `reasons` has any.
    pub fn explain(&mut self, reasons: impl Fn(Witness) -> Option<String> + Send + Sync + 'a) {
        self.reasons = Some(Box::new(reasons));
    }

    /// Ends the model. `decode` gets the moves from the start to a goal.
    pub fn decode<T>(
        self,
        decode: impl Fn(Vec<M>) -> T + Send + Sync + 'a,
    ) -> Result<Encoding<'a, T>> {
        let expand = self.rules.expand.clone();
        let mut start = Vec::new();
        append(&self.start, &mut start);
        let space = Space {
            start,
            rules: Box::new(self.rules),
            is_tree: self.is_tree,
            objective: self.objective,
        };
        let mut encoding = Encoding::new(Model::Space(space), move |answer| {
            decode(moves_along(answer, &*expand))
        });
        encoding.explain = self.reasons;
        Ok(encoding)
    }
}

fn words<S: Pack>() -> usize {
    S::BYTES.div_ceil(4).max(1)
}

#[inline]
fn append<S: Pack>(state: &S, states: &mut Vec<u32>) {
    let from = states.len();
    states.resize(from + words::<S>(), 0);
    state.pack(&mut bytemuck::cast_slice_mut(&mut states[from..])[..S::BYTES]);
}

#[inline]
fn unpacked<S: Pack>(state: &[u32]) -> S {
    S::unpack(&bytemuck::cast_slice(state)[..S::BYTES])
}

/// The moves from each state of `answer` to the next. They end early at a step that no move
/// makes, which leaves it to the puzzle's check to reject the answer.
fn moves_along<S: Pack, M>(answer: &[u32], expand: &Expander<S, M>) -> Vec<M> {
    let states = answer.chunks_exact(words::<S>());
    let (mut successors, mut kept) = (Vec::new(), Vec::new());
    let find = |(state, next): (&[u32], &[u32])| {
        successors.clear();
        kept.clear();
        let mut moves = Moves {
            successors: &mut successors,
            kept: Some(&mut kept),
            state: PhantomData,
        };
        expand(&unpacked(state), &mut moves);
        let found = successors.chunks(next.len()).position(|s| s == next)?;
        Some(kept.swap_remove(found))
    };
    states.clone().zip(states.skip(1)).map_while(find).collect()
}

/// The author's closures as the rules of a model.
struct Typed<S, M> {
    is_goal: Judge<S, bool>,
    expand: Arc<Expander<S, M>>,
    lower_bound: Option<Judge<S, u32>>,
}

impl<S: Pack, M> Rules for Typed<S, M> {
    fn is_goal(&self, state: &[u32]) -> bool {
        (self.is_goal)(&unpacked(state))
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        let mut moves = Moves {
            successors,
            kept: None,
            state: PhantomData,
        };
        (self.expand)(&unpacked(state), &mut moves);
    }

    fn lower_bound(&self, state: &[u32]) -> u32 {
        let bound = self.lower_bound.as_ref();
        bound.map_or(0, |bound| bound(&unpacked(state)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoding_gives_the_authors_moves_up_to_an_impossible_step() -> Result<()> {
        let expand = |&n: &u32, moves: &mut Moves<'_, u32, char>| {
            moves.add('*', n * 2);
            moves.add('+', n + 1);
        };
        let encoding = States::new(3, |&n| n == 14, expand).decode(String::from_iter)?;
        assert_eq!((encoding.decode)(&[3, 6, 7, 14]), "*+*");
        assert_eq!((encoding.decode)(&[3, 6, 13, 14]), "*");
        Ok(())
    }
}

//! Builds a state space.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::encoding::Explainer;
use super::moves::Purpose;
use super::{Encoding, Moves, Pack, State};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Count, Model, Objective, Rules, Sequels, Space, Successors, Witness};

/// An author's closure, made to take a state as words.
type Judge<T> = Box<dyn Fn(&[u32]) -> T + Send + Sync>;
type Guesser = Box<dyn Fn(&[u32], u32) -> u32 + Send + Sync>;
type Pricer<M> = Arc<dyn Fn(&M) -> u32 + Send + Sync>;
type Expander<S, M> = dyn Fn(&S, &mut Moves<'_, S, M>) + Send + Sync;

/// A search through states of type `S`, by moves of type `M`.
///
/// A state is a [`Pack`] value or, where its size depends on the puzzle, a
/// [slice](States::of_slices).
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
pub struct States<'a, S: ?Sized, M> {
    start: Vec<u32>,
    rules: Closures<S, M>,
    is_tree: bool,
    objective: Objective,
    reasons: Option<Explainer<'a>>,
    sequels: Option<Sequels>,
}

impl<'a, S: Pack + 'static, M: 'static> States<'a, S, M> {
    /// Asks for the fewest moves from `start` to a goal. `expand` adds the moves from a state,
    /// always in the same order.
    pub fn new(
        start: S,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'static,
        expand: impl Fn(&S, &mut Moves<'_, S, M>) + Send + Sync + 'static,
    ) -> Self {
        Self::starting_at(&start, 0, is_goal, expand)
    }

    /// Like [`States::new`], for a finite space with just one way to each state. Its goals can be
    /// listed and counted, those beyond another goal too, and any one of them is a solution.
    pub fn tree(
        start: S,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'static,
        expand: impl Fn(&S, &mut Moves<'_, S, M>) + Send + Sync + 'static,
    ) -> Self {
        Self::new(start, is_goal, expand).into_tree()
    }
}

impl<'a, T: 'static, M: 'static> States<'a, [T], M>
where
    [T]: State,
{
    /// Like [`States::new`], for states whose size is known only at run time: slices of `u8`, `u16`
    /// or `u32`, all as long as `start`. A move changes a copy of one, by [`Moves::add_with`].
    ///
    /// ```
    /// use engine::encode::{Encoding, States};
    ///
    /// /// The fewest flips that sort a stack of pancakes of any height.
    /// fn encode(stack: &[u8]) -> engine::Result<Encoding<'static, Vec<usize>>> {
    ///     let states = States::of_slices(stack, |stack| stack.is_sorted(), |stack, moves| {
    ///         for flipped in 2..=stack.len() {
    ///             moves.add_with(flipped, |next| next[..flipped].reverse());
    ///         }
    ///     });
    ///     states.decode(|flips| flips)
    /// }
    /// # assert!(encode(&[3, 1, 2]).is_ok());
    /// ```
    pub fn of_slices(
        start: &[T],
        is_goal: impl Fn(&[T]) -> bool + Send + Sync + 'static,
        expand: impl Fn(&[T], &mut Moves<'_, [T], M>) + Send + Sync + 'static,
    ) -> Self {
        Self::starting_at(start, start.len(), is_goal, expand)
    }

    /// Like [`States::tree`], for the states of [`States::of_slices`].
    pub fn tree_of_slices(
        start: &[T],
        is_goal: impl Fn(&[T]) -> bool + Send + Sync + 'static,
        expand: impl Fn(&[T], &mut Moves<'_, [T], M>) + Send + Sync + 'static,
    ) -> Self {
        Self::of_slices(start, is_goal, expand).into_tree()
    }
}

impl<'a, S: State + ?Sized + 'static, M: 'static> States<'a, S, M> {
    fn starting_at(
        state: &S,
        len: usize,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'static,
        expand: impl Fn(&S, &mut Moves<'_, S, M>) + Send + Sync + 'static,
    ) -> Self {
        let mut start = Vec::new();
        state.append_words(&mut start);
        States {
            start,
            rules: Closures {
                is_goal: judge(len, is_goal),
                walker: Walker {
                    len,
                    expand: Arc::new(expand),
                    cost: Arc::new(|_| 1),
                },
                lower_bound: Box::new(|_| 0),
                guess: Box::new(|_, bound| bound),
                count_goals: Box::new(|_| None),
            },
            is_tree: false,
            objective: Objective::Fewest,
            reasons: None,
            sequels: None,
        }
    }

    fn into_tree(self) -> Self {
        States {
            is_tree: true,
            objective: Objective::Any,
            ..self
        }
    }

    /// Asks for the cheapest moves, and not the fewest. `cost` gives that of a move, which may be 0.
    pub fn costs(&mut self, cost: impl Fn(&M) -> u32 + Send + Sync + 'static) {
        (self.rules.walker.cost, self.objective) = (Arc::new(cost), Objective::Cheapest);
    }

    /// Says that a goal is only a step on the way, after which the rest depends on something unknown.
    /// `sequel` gets the moves to a goal and the number of a random case, and encodes what is then left
    /// to do as [`States`]. The search takes a goal that leaves many cases solvable, and proves nothing of it.
    pub fn sequels<T>(
        &mut self,
        sequel: impl Fn(Vec<M>, u64, &Control) -> Result<Encoding<'static, T>> + Send + Sync + 'static,
    ) {
        let (walker, width) = (self.rules.walker.clone(), self.start.len());
        self.objective = Objective::Any;
        self.sequels = Some(Box::new(move |answer, case, control| {
            Ok(sequel(walker.moves_through(answer, width), case, control)?.model)
        }));
    }

    /// Speeds up the search for the best moves with an admissible heuristic: `bound` must never
    /// be above the number of moves, or their cost, from a state to its nearest goal. It need not be consistent,
    /// so it may fall by more than one in a move.
    pub fn lower_bound(&mut self, bound: impl Fn(&S) -> u32 + Send + Sync + 'static) {
        self.rules.lower_bound = judge(self.rules.walker.len, bound);
    }

    /// Steers the beam search, which finds good solutions where a proof is out of reach. `guess`
    /// gets a state and its lower bound, and says how far from a goal it looks, in any unit. It
    /// need not be admissible, as nothing is proved by it. By default it is the bound.
    pub fn guess(&mut self, guess: impl Fn(&S, u32) -> u32 + Send + Sync + 'static) {
        let len = self.rules.walker.len;
        self.rules.guess =
            Box::new(move |words, bound| S::read_words(words, len, |state| guess(state, bound)));
    }

    /// Lets a count of a tree take a whole subtree at once. `count` gives the number of goals at
    /// and under a state, or `None` to have its successors visited. It cannot be interrupted, so
    /// it should take some milliseconds at most.
    ///
    /// The number is trusted. [`verify`](crate::testing::verify) holds it to a walk of the tree.
    pub fn count_goals(&mut self, count: impl Fn(&S) -> Option<Count> + Send + Sync + 'static) {
        self.rules.count_goals = judge(self.rules.walker.len, count);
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
        let (walker, width) = (self.rules.walker.clone(), self.start.len());
        Ok(self.finish(move |answer| decode(walker.moves_through(answer, width))))
    }

    /// Ends a model whose goals tell their own solutions. `decode` gets the goal. That is much
    /// quicker for a long listing, as [`States::decode`] expands each state on the way again.
    pub fn decode_goal<T>(
        self,
        decode: impl Fn(&S) -> T + Send + Sync + 'a,
    ) -> Result<Encoding<'a, T>> {
        let (len, width) = (self.rules.walker.len, self.start.len());
        Ok(self.finish(move |answer| S::read_words(&answer[answer.len() - width..], len, &decode)))
    }

    fn finish<T>(self, decode: impl Fn(&[u32]) -> T + Send + Sync + 'a) -> Encoding<'a, T> {
        let space = Space {
            start: self.start,
            rules: Box::new(self.rules),
            is_tree: self.is_tree,
            objective: self.objective,
            sequels: self.sequels,
        };
        let mut encoding = Encoding::new(Model::Space(space), decode);
        encoding.explain = self.reasons;
        encoding
    }
}

fn judge<S: State + ?Sized, T>(
    len: usize,
    judge: impl Fn(&S) -> T + Send + Sync + 'static,
) -> Judge<T> {
    Box::new(move |words| S::read_words(words, len, &judge))
}

/// What it takes to tell the author's moves from the states that they lead to.
struct Walker<S: ?Sized, M> {
    /// The length of a state that is a slice.
    len: usize,
    expand: Arc<Expander<S, M>>,
    cost: Pricer<M>,
}

impl<S: ?Sized, M> Clone for Walker<S, M> {
    fn clone(&self) -> Self {
        Walker {
            len: self.len,
            expand: self.expand.clone(),
            cost: self.cost.clone(),
        }
    }
}

impl<S: State + ?Sized, M> Walker<S, M> {
    #[inline]
    fn expand(
        &self,
        state: &[u32],
        due: RangeInclusive<u32>,
        successors: &mut Vec<u32>,
        purpose: Purpose<'_, M>,
    ) -> Option<u32> {
        let mut moves = Moves::new((state, self.len), due, successors, purpose);
        S::read_words(state, self.len, |state| (self.expand)(state, &mut moves));
        moves.later()
    }

    /// Appends the successors, and returns the move to each.
    fn moves_from(&self, state: &[u32], successors: &mut Vec<u32>) -> Vec<M> {
        let mut steps = Vec::new();
        self.expand(state, 0..=u32::MAX, successors, Purpose::Moves(&mut steps));
        steps
    }

    /// The first of the cheapest moves for each step. Ending at a step that no move makes leaves it to
    /// the check to reject the answer.
    fn moves_through(&self, answer: &[u32], width: usize) -> Vec<M> {
        let between = |(state, next): (&[u32], &[u32])| {
            let mut successors = Vec::new();
            let steps = self.moves_from(state, &mut successors);
            let leading = steps
                .into_iter()
                .zip(successors.chunks_exact(width))
                .filter(|own| own.1 == next);
            leading
                .map(|own| own.0)
                .min_by_key(|step| (self.cost)(step))
        };
        let states = answer.chunks_exact(width);
        states
            .clone()
            .zip(states.skip(1))
            .map_while(between)
            .collect()
    }
}

/// The author's closures as the rules of a model.
struct Closures<S: ?Sized, M> {
    walker: Walker<S, M>,
    is_goal: Judge<bool>,
    lower_bound: Judge<u32>,
    guess: Guesser,
    count_goals: Judge<Option<Count>>,
}

impl<S: State + ?Sized, M> Rules for Closures<S, M> {
    fn is_goal(&self, state: &[u32]) -> bool {
        (self.is_goal)(state)
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        self.walker
            .expand(state, 0..=u32::MAX, successors, Purpose::States);
    }

    fn expand_with_costs(&self, state: &[u32], successors: &mut Vec<u32>, costs: &mut Vec<u32>) {
        costs.extend(
            self.walker
                .moves_from(state, successors)
                .iter()
                .map(&*self.walker.cost),
        );
    }

    fn lower_bound(&self, state: &[u32]) -> u32 {
        (self.lower_bound)(state)
    }

    fn expand_partly(
        &self,
        state: &[u32],
        wanted: RangeInclusive<u32>,
        successors: &mut Successors,
    ) -> Option<u32> {
        let purpose = Purpose::Bounds {
            bounds: &mut successors.bounds,
            heuristic: &*self.lower_bound,
        };
        self.walker
            .expand(state, wanted, &mut successors.states, purpose)
    }

    fn guess(&self, state: &[u32], bound: u32) -> u32 {
        (self.guess)(state, bound)
    }

    fn count_goals(&self, state: &[u32]) -> Option<Count> {
        (self.count_goals)(state)
    }
}

#[cfg(test)]
mod tests;

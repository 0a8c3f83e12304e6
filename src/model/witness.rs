//! Why a model has no solution.

use super::task::Invariants;

/// A backend's evidence that there is no solution, for the puzzle to put into its own words.
///
/// `K` names an item or a vertex: a number in a model, and the author's own key in
/// [`encode`](crate::encode).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Witness<K = u32> {
    /// The search ruled out every possibility, and has nothing shorter to show.
    Exhausted,
    /// This many states can be reached, the start included, and none is a goal. A puzzle is
    /// told only of a number that is small enough to check, and else gets [`Witness::Exhausted`].
    Reachable(u64),
    /// Fewer options have this primary item than it needs.
    Uncoverable(K),
    /// With these weights on the items, and zero on the others, each option weighs a multiple of
    /// the modulus, but what has to be covered does not. [`Witness::weights`] makes one.
    #[non_exhaustive]
    Weights {
        /// The items of a weight other than zero.
        weights: Vec<(K, u32)>,
        /// What the weights are taken modulo.
        modulus: u32,
    },
    /// These equations, numbered from 0 in the order given, add up to 0 = 1.
    Contradiction(Vec<usize>),
    /// No steps lead from the first of these vertices to the second, nor back.
    Disconnected(K, K),
    /// Each of these vertices lacks a way in or a separate way out, so a tour would have to begin
    /// or end there, and it cannot do so at them all.
    DeadEnds(Vec<K>),
    /// The graph is bipartite: every step crosses between these two sides, and a tour with the
    /// ends asked for cannot alternate through them. [`Witness::sides`] makes one.
    #[non_exhaustive]
    Sides {
        /// The vertices of the side that is no smaller than the other.
        larger: Vec<K>,
        /// All the other vertices.
        smaller: Vec<K>,
    },
    /// There is no 2-factor: no choice of steps gives each vertex one way in and one way out, the
    /// ends of a path aside, even if they may form subtours. The ends asked for are held to.
    NoLoops,
    /// Every such choice of steps leaves these two vertices on separate pieces.
    SeparateLoops(K, K),
    /// Every operator of a task keeps some properties of the start, and no goal has them all.
    Invariants(Invariants),
}

impl Witness {
    /// Whether it names only items or vertices below `keys` and equations below `equations`, and
    /// has the shape that its variant states.
    pub(super) fn is_within(&self, keys: usize, equations: usize) -> bool {
        let is_key = |&key: &u32| (key as usize) < keys;
        match self {
            Witness::Exhausted
            | Witness::Reachable(_)
            | Witness::NoLoops
            | Witness::Invariants(_) => true,
            Witness::Uncoverable(item) => is_key(item),
            Witness::Weights { weights, .. } => weights.iter().all(|(item, _)| is_key(item)),
            Witness::Contradiction(numbers) => numbers.iter().all(|&number| number < equations),
            Witness::Disconnected(a, b) | Witness::SeparateLoops(a, b) => is_key(a) && is_key(b),
            Witness::DeadEnds(ends) => ends.iter().all(is_key),
            Witness::Sides { larger, smaller } => {
                larger.len() + smaller.len() == keys && larger.iter().chain(smaller).all(is_key)
            }
        }
    }
}

impl<K> Witness<K> {
    /// A [`Witness::Weights`], from each primary item of a weight other than zero.
    pub fn weights(weights: Vec<(K, u32)>, modulus: u32) -> Self {
        Witness::Weights { weights, modulus }
    }

    /// A [`Witness::Sides`], from the two sides of a bipartite graph in either order. Of equal
    /// sides, `one` counts as the larger.
    pub fn sides(one: Vec<K>, other: Vec<K>) -> Self {
        let (larger, smaller) = match one.len() >= other.len() {
            true => (one, other),
            false => (other, one),
        };
        Witness::Sides { larger, smaller }
    }

    /// The same witness with other names for the items or vertices.
    pub(crate) fn map<T>(self, name: impl Fn(K) -> T) -> Witness<T> {
        match self {
            Witness::Exhausted => Witness::Exhausted,
            Witness::Reachable(states) => Witness::Reachable(states),
            Witness::Uncoverable(item) => Witness::Uncoverable(name(item)),
            Witness::Weights { weights, modulus } => Witness::Weights {
                weights: weights
                    .into_iter()
                    .map(|(item, w)| (name(item), w))
                    .collect(),
                modulus,
            },
            Witness::Contradiction(equations) => Witness::Contradiction(equations),
            Witness::Disconnected(a, b) => Witness::Disconnected(name(a), name(b)),
            Witness::DeadEnds(ends) => Witness::DeadEnds(ends.into_iter().map(name).collect()),
            Witness::Sides { larger, smaller } => Witness::Sides {
                larger: larger.into_iter().map(&name).collect(),
                smaller: smaller.into_iter().map(&name).collect(),
            },
            Witness::NoLoops => Witness::NoLoops,
            Witness::Invariants(invariants) => Witness::Invariants(invariants),
            Witness::SeparateLoops(a, b) => Witness::SeparateLoops(name(a), name(b)),
        }
    }
}

//! Why a model has no solution.

/// A backend's evidence that there is no solution, for the puzzle to put into its own words.
///
/// `K` names an item or a vertex: a number in a model, and the author's own key in
/// [`encode`](crate::encode).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Witness<K = u32> {
    /// The search ruled out every possibility, and has nothing shorter to show.
    Exhausted,
    /// This many states can be reached, the start included, and none is a goal.
    Reachable(u64),
    /// Fewer options have this item than it needs.
    Uncoverable(K),
    /// With these weights on the items, and zero on the others, each option weighs a multiple of
    /// the modulus, but what has to be covered does not.
    #[non_exhaustive]
    Weights {
        /// The items of a weight other than zero.
        weights: Vec<(K, u32)>,
        /// What the weights are taken modulo.
        modulus: u32,
    },
    /// These equations, numbered from 0 in the order given, add up to 0 = 1.
    Contradiction(Vec<usize>),
}

impl<K> Witness<K> {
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
        }
    }
}

//! What is asked of a model, and the features that a backend must handle to answer.

use std::fmt;

/// What is asked of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    /// One solution: the best, if the model has an objective.
    Best,
    /// Every solution once.
    All,
    /// The number of solutions.
    Count,
    /// The number of solutions that the model's symmetries do not turn into each other.
    CountUpToSymmetry,
    /// The number of solutions in one part of the search.
    CountShard(Shard),
}

impl Query {
    pub(crate) fn is_count(self) -> bool {
        !matches!(self, Query::Best | Query::All)
    }

    pub(crate) fn feature(self) -> Option<Feature> {
        match self {
            Query::Best => None,
            Query::All => Some(Feature::Listing),
            Query::Count => Some(Feature::Counting),
            Query::CountUpToSymmetry => Some(Feature::Symmetry),
            Query::CountShard(_) => Some(Feature::Shards),
        }
    }

    pub(crate) fn shard(self) -> Option<Shard> {
        match self {
            Query::CountShard(shard) => Some(shard),
            _ => None,
        }
    }
}

/// Part `part`, from 1, of `parts` similar parts of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) part: u32,
    pub(crate) parts: u32,
}

impl Shard {
    /// Every shard works out the whole split, whose size grows with the number of parts.
    pub(crate) const MOST_PARTS: u32 = 100_000;
}

/// Which solution is best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Objective {
    #[default]
    Any,
    /// The fewest options, true variables or moves.
    Fewest,
    /// One that has option or variable 0 if any has, among those one that has number 1, and so
    /// on. In a state space, the first that a depth-first search meets. A listing comes in the
    /// same order.
    FirstInOrder,
}

/// Something in a model or query that not every backend can take.
///
/// A backend is only ever given the features that it lists, so a new one cannot reach a backend
/// that would misread it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// [`Query::All`].
    Listing,
    /// [`Query::Count`].
    Counting,
    /// [`Query::CountUpToSymmetry`].
    Symmetry,
    /// [`Query::CountShard`].
    Shards,
    /// The best solution has the fewest options, true variables or moves.
    Fewest,
    /// Solutions are ranked: one with option or variable 0 comes before any without, and so on.
    FirstInOrder,
    /// Options give colours to secondary items.
    Colours,
    /// A primary item is covered other than exactly once.
    Multiplicities,
    /// Solutions are told apart by some of the variables only.
    HelperVariables,
    /// Some clauses are only produced when an assignment breaks them.
    LazyClauses,
    /// Edges have a direction.
    Directed,
    /// A state may be reached in more than one way.
    RepeatedStates,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Feature::Listing => "listing solutions",
            Feature::Counting => "counting",
            Feature::Symmetry => "counting up to symmetry",
            Feature::Shards => "counting in shards",
            Feature::Fewest => "minimising",
            Feature::FirstInOrder => "solutions in a given order",
            Feature::Colours => "colours",
            Feature::Multiplicities => "multiplicities",
            Feature::HelperVariables => "helper variables",
            Feature::LazyClauses => "lazy clauses",
            Feature::Directed => "directed edges",
            Feature::RepeatedStates => "states that are reached in more than one way",
        })
    }
}

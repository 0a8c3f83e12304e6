//! The tuning numbers of minimising, in conflicts. Tests make each method take many turns.

/// Where cores and descent take turns: the first of each, and the part by which each is longer.
pub(super) const FIRST_TURN: u64 = if cfg!(test) { 3 } else { 2_000 };
pub(super) const TURN_GROWTH: u64 = 3;
/// What a question counts for, beside its own conflicts.
pub(super) const QUESTION_CONFLICTS: u64 = 10;
/// What a question of the descent counts for where the solver cannot pause. One that is too hard
/// would end the search for cores, so they are asked sparingly.
pub(super) const UNPAUSED_DESCENT_CONFLICTS: u64 = 500;
/// A core of up to this many predicates is minimised.
pub(super) const MOST_MINIMISED: usize = 200;
/// What is spent on dropping one predicate from a core.
pub(super) const MINIMISING_CONFLICTS: u64 = 50;

/// Where the descent is alone: how long it keeps to a question before it asks for news of the other
/// backends, and how many of those go to each probe of the bound.
pub(super) const QUESTION_SLICE: u64 = if cfg!(test) { 2 } else { 50 };
pub(super) const SLICES_PER_PROBE: u64 = if cfg!(test) { 2 } else { 10 };

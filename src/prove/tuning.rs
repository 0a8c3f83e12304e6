//! The tuning numbers of the search for certificates. They choose a kind, and never a claim.

/// A tree of up to so many nodes is shorter than any proof by clauses.
pub(super) const SMALL_TREE: usize = 1 << 14;
/// Where a search of the cover has done the refuting, so many nodes are tried before clauses are.
pub(super) const LARGE_TREE: usize = 1 << 26;
/// Each round of trying the rules for branching may take so many times the nodes of the one before.
pub(super) const TREE_GROWTH: usize = 8;
/// Branching on items that need no cover pays only if fewer than one in so many may stay empty.
pub(super) const ITEMS_PER_SLACK: i128 = 3;
/// To check a count of states is to search them all again, so a larger count is not told.
pub(super) const MOST_RECOUNTED: u64 = 20_000;
/// The numbers on one line of a list.
pub(super) const LINE_NUMBERS: usize = 20;

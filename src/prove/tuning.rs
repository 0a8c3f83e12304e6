//! The tuning numbers of the search for certificates. They choose a kind, and never a claim.

/// A tree of up to so many nodes is shorter than any proof by clauses.
pub(super) const SMALL_TREE: usize = 1 << 14;
/// Where a search of the cover has done the refuting, so many nodes are tried before clauses are.
pub(super) const LARGE_TREE: usize = 1 << 26;
/// With more slack than this, branching on items that need no cover only makes a tree larger.
pub(super) const MOST_SLACK: i128 = 16;
/// The numbers on one line of a list.
pub(super) const LINE_NUMBERS: usize = 20;
/// What the SAT solver and its own checker take for a variable, and for a clause.
pub(super) const BYTES_PER_VARIABLE: usize = 300;
pub(super) const BYTES_PER_CLAUSE: usize = 150;

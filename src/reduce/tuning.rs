//! The tuning numbers of the reductions. They change no solution, but they do change the variables
//! of an exported file, and the clauses that a stored certificate names.

// Constraints as clauses.

/// The sizes of range up to which the order encoding is tried, in turn.
pub(super) const ORDERED_SIZES: [u128; 5] = [1 << 12, 1 << 10, 1 << 7, 1 << 4, 2];
/// The first of those sizes that leaves no more clauses than this is taken.
pub(super) const AMPLE_CLAUSES: usize = 3 << 20;
/// A model of more clauses is refused: a solver would need several gigabytes to read it.
pub(super) const MOST_CLAUSES: usize = 1 << 26;
/// A product, quotient or the like of up to this many combinations of values is a table.
pub(super) const MOST_TABULATED: u128 = 1 << 10;
/// An equation of two variables with up to this many values matches them one by one, so that it
/// passes gaps on. With more values, reasons in terms of bounds are the more general ones.
pub(super) const MOST_MATCHED: usize = 64;
/// The edges of all decision diagrams together, beyond those that are no larger than adders.
pub(super) const DIAGRAM_EDGES: usize = 1 << 21;
/// One diagram may take one part in so many of the edges that are left.
pub(super) const DIAGRAM_SHARE: usize = 16;

/// Constraints are tried as an exact cover only if their variables and constraints, times the widest
/// domain, are no more than this.
pub(super) const MOST_COVER_CELLS: u128 = 1 << 22;

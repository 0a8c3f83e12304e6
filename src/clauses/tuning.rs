//! The tuning numbers of the encodings into clauses. They change no solution, but they do change
//! the helper variables of an exported file, and the clauses that a stored certificate names.

/// Up to this many literals, a clause for each pair is about as small as anything with helpers.
pub(super) const MOST_PAIRWISE: usize = 6;
/// How many literals one commander variable stands for in a longer at-most-one.
pub(super) const COMMANDER_GROUP: usize = 4;
/// A totalizer propagates best, but takes clauses in proportion to its literals times its top.
/// Past this product, adders take its place.
pub(super) const MOST_UNARY_SIZE: usize = 1 << 19;
/// A totalizer with a top of at most this is used however many literals it has.
pub(super) const ALWAYS_UNARY: usize = 8;
/// The parity of `n` literals takes 2ⁿ⁻¹ clauses, so longer sums are cut into pieces.
pub(super) const MOST_IN_PARITY: usize = 4;
/// A clause of up to this many literals is searched for repeats pair by pair.
pub(super) const MOST_COMPARED: usize = 64;
/// A decision diagram with no more edges than this for each rung is no larger than adders.
pub(super) const EDGES_PER_RUNG: u128 = 24;
/// The edges that a decision diagram of the objective may take. A larger sum gets adders.
pub(super) const COST_DIAGRAM_EDGES: usize = 1 << 18;

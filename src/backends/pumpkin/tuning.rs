//! The tuning numbers of `pumpkin`.

/// The fewest conflicts between two restarts.
pub(super) const RESTART_CONFLICTS: u64 = 50;
/// How many nogoods of the least useful tier are kept.
pub(super) const MOST_NOGOODS: usize = 20_000;

/// A model that needs more propagators, or about as many clauses for one constraint, is refused.
/// Each takes some hundreds of bytes.
pub(super) const MOST_PROPAGATORS: usize = 1 << 22;
/// A domain with more missing values than this has clauses for its gaps.
pub(super) const MOST_HOLES: usize = if cfg!(test) { 3 } else { 1 << 10 };
/// A view of up to this many values may get a literal for each.
pub(super) const MOST_VALUES: u128 = if cfg!(test) { 4 } else { 1 << 12 };
/// An `all_different` of more views than this has an at-most-one for each value, if that is smaller
/// than a propagator for each pair.
pub(super) const MOST_PAIRWISE: usize = if cfg!(test) { 3 } else { 100 };
/// A `no_overlap` of up to this many tasks has a literal for each pair, and any other is a
/// `cumulative`.
pub(super) const MOST_SEQUENCED: usize = if cfg!(test) { 3 } else { 200 };

/// What Pumpkin's steps cost: in ticks, or as a *load* in parts of one.
pub(super) mod ticks {
    pub const LOAD_PER_TICK: u64 = 16;

    pub const VARIABLE: usize = 10;
    pub const HOLE: usize = 2;
    pub const PROPAGATOR: usize = 15;

    pub const EVENT_LOAD: u64 = 24;
    pub const SCAN_LOAD: u64 = 1;
    pub const DECISION_LOAD: u64 = 100;
    pub const CONFLICT_LOAD: u64 = 1_000;
    /// For each predicate of a learnt clause.
    pub const LEARNT_LOAD: u64 = 200;
    pub const PRODUCT_LOAD: usize = 20;

    pub fn linear_load(terms: usize) -> usize {
        2 + terms / 2
    }

    pub fn cumulative_load(tasks: usize) -> usize {
        4 * tasks
    }

    pub fn of_clause(literals: usize) -> u64 {
        8 + 2 * literals as u64
    }

    pub fn of_solution(variables: usize) -> u64 {
        20 + 2 * variables as u64
    }

    /// One propagation may take a tenth of a second, and change everything a few times beside.
    pub fn most_load(loads: &[u32], literals: usize) -> u64 {
        let wakes: u64 = loads.iter().map(|&load| EVENT_LOAD + u64::from(load)).sum();
        1_000_000 * LOAD_PER_TICK + 32 * (wakes + EVENT_LOAD * literals as u64)
    }
}

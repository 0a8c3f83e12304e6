//! The two ways to search: [depth first](depth_first), and with [learning](learner).
//!
//! Each owns a copy of the solver, runs for so much work, and can be resumed.

mod advice;
mod analysis;
pub mod depth_first;
mod entailment;
mod failed_atoms;
mod guides;
pub mod learner;
pub mod needs;
mod weighted_degree;

use super::compile::Variable;
use super::store::{Atom, Domains, Int, Store};

/// Why a search has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Its store holds one.
    Solution,
    Exhausted,
    Paused,
}

/// The best solution so far.
#[derive(Clone, Debug)]
pub struct Incumbent {
    pub cost: i128,
    /// For each of the plan's variables, or empty if they are not known.
    pub values: Vec<i64>,
}

fn middle(store: &Store, x: Int) -> i64 {
    let (low, high) = store.bounds(x);
    low.wrapping_add_unsigned(high.abs_diff(low) / 2)
}

/// The half of an open variable's range that has `value`, or is nearer to it.
fn half_with(store: &Store, x: Int, value: i64) -> Atom {
    let lower = x.at_most(middle(store, x));
    if value <= middle(store, x) {
        lower
    } else {
        !lower
    }
}

/// A decision on an open variable that takes it to `value`, or as far that way as one atom can.
#[inline]
fn towards(store: &Store, x: Int, value: i64) -> Atom {
    if x.has_holes() && store.contains(x, value) {
        return !x.differs(value);
    }
    let (low, high) = store.bounds(x);
    if value < high {
        x.at_most(value.max(low))
    } else {
        x.at_least(high)
    }
}

/// `target` if the variable can still take it or has no holes, and else its preferred value.
#[inline]
fn aim(store: &Store, variable: &Variable, target: Option<i64>) -> i64 {
    let is_open = |&value: &i64| !variable.int.has_holes() || store.contains(variable.int, value);
    target
        .filter(is_open)
        .unwrap_or_else(|| variable.preferred(store))
}

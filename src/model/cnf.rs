//! Clauses in conjunctive normal form.

use super::{Feature, Lists, Objective};

/// Given the value of each variable, returns clauses that it breaks; none means a solution.
pub(crate) type LazyClauses = Box<dyn Fn(&[bool]) -> Vec<Vec<i32>> + Send + Sync>;

/// Clauses, each of which needs a true literal.
///
/// Variables are numbered from 0. As in DIMACS, the literal `v + 1` says that variable `v` is
/// true, and its negative that it is false. An answer is the true variables, in ascending order.
#[derive(Default)]
pub struct Cnf {
    pub(crate) variables: usize,
    /// The variables below this tell solutions apart and make up an answer; the rest are helpers.
    pub(crate) originals: usize,
    pub(crate) clauses: Lists<i32>,
    /// Over the original variables.
    pub(crate) objective: Objective,
    pub(crate) lazy: Option<LazyClauses>,
}

impl Cnf {
    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// Each clause's literals.
    pub fn clauses(&self) -> impl Iterator<Item = &[i32]> {
        self.clauses.iter()
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        let helpers = (self.originals < self.variables).then_some(Feature::HelperVariables);
        let lazy = self.lazy.as_ref().map(|_| Feature::LazyClauses);
        helpers.into_iter().chain(lazy).collect()
    }
}

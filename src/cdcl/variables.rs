//! The caller's numbers for the variables. The solver adds variables of its own between them.

use super::Lit;

#[derive(Default)]
pub(super) struct Variables {
    /// The solver's number for each of the caller's variables, in ascending order.
    inner: Vec<u32>,
}

impl Variables {
    /// Gives the caller so many variables. The solver has `taken`, and its new total is returned.
    pub fn grow(&mut self, variables: usize, taken: usize) -> usize {
        let total = taken + variables.saturating_sub(self.inner.len());
        self.inner.extend(taken as u32..total as u32);
        total
    }

    #[inline]
    pub fn import(&self, literal: i32) -> Lit {
        let variable = self.inner[literal.unsigned_abs() as usize - 1];
        Lit::new(variable as usize, literal > 0)
    }

    /// The caller's number from 0 for a variable, if it is one of the caller's.
    pub fn outer(&self, variable: usize) -> Option<usize> {
        self.inner.binary_search(&(variable as u32)).ok()
    }

    /// Those of the solver's `values` that are the caller's.
    pub fn select(&self, values: &[bool]) -> Vec<bool> {
        let value = |&variable: &u32| values[variable as usize];
        self.inner.iter().map(value).collect()
    }
}

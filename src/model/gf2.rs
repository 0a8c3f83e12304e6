//! Linear equations modulo 2.

use super::{Lists, Objective};

/// Equations, each of which says whether an odd number of its variables are 1.
///
/// Variables are numbered from 0, and no equation names one twice. An answer is the variables
/// that are 1, in ascending order.
#[derive(Clone, Debug, Default, Hash)]
pub struct Gf2 {
    pub(crate) variables: usize,
    pub(crate) equations: Lists,
    pub(crate) odd: Vec<bool>,
    /// `Any` or `Fewest`.
    pub(crate) objective: Objective,
}

impl Gf2 {
    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// Each equation's variables, and whether their sum is odd.
    pub fn equations(&self) -> impl Iterator<Item = (&[u32], bool)> {
        self.equations.iter().zip(self.odd.iter().copied())
    }
}

//! Literals, in four bytes.

use std::ops::Not;

use bytemuck::{Pod, Zeroable};

/// Twice a variable's number from 0, and one more for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Lit(u32);

impl Lit {
    /// Stands where there is no literal.
    pub const NONE: Lit = Lit(u32::MAX);

    #[inline]
    pub fn new(variable: usize, is_positive: bool) -> Self {
        Lit(2 * variable as u32 + u32::from(!is_positive))
    }

    #[inline]
    pub fn from_index(index: usize) -> Self {
        Lit(index as u32)
    }

    #[inline]
    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Its place in a table of literals.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The one of `pair` that this is not, found without a branch.
    #[inline]
    pub fn other_of(self, pair: [Lit; 2]) -> Lit {
        Lit(pair[0].0 ^ pair[1].0 ^ self.0)
    }
}

impl Not for Lit {
    type Output = Lit;

    #[inline]
    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

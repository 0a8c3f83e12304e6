//! Two permutations that undo each other.

use std::hash::Hash;

use crate::encode::{Integers, Operand};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// The lists are equally long, and `forwards[i]` is `j` just where `backwards[j]` is `i`. Each
    /// entry is a place in the other list, from 0.
    pub fn inverse<'m>(
        &'m self,
        forwards: impl IntoIterator<Item = impl Operand<'m>>,
        backwards: impl IntoIterator<Item = impl Operand<'m>>,
    ) -> Result<()> {
        let sides = [self.ints(forwards), self.ints(backwards)];
        if sides[0].len() != sides[1].len() {
            return self.settle(false);
        }
        for own in sides.iter().flatten() {
            self.require(own.is_within(0..=sides[0].len() as i64 - 1))?;
        }
        for (i, forward) in (0_i64..).zip(&sides[0]) {
            for (j, backward) in (0_i64..).zip(&sides[1]) {
                self.require(
                    forward.eq(j).implies(backward.eq(i)) & backward.eq(i).implies(forward.eq(j)),
                )?;
            }
        }
        self.all_different(&sides[0])
    }
}

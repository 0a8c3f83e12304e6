//! Values that first occur in a given order, which breaks the symmetry of colours or bins.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Integers, Operand};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// Each of `chain` but the first occurs in `values` only after the one before it has.
    pub fn value_precede<'m>(
        &'m self,
        values: impl IntoIterator<Item = impl Operand<'m>>,
        chain: impl IntoIterator<Item = i64>,
    ) -> Result<()> {
        let values = self.ints(values);
        for (earlier, later) in self.store.gather(chain).into_iter().tuple_windows() {
            let mut is_seen = self.any([]);
            for value in &values {
                self.require(value.eq(later).implies(is_seen))?;
                is_seen = is_seen | value.eq(earlier);
            }
        }
        Ok(())
    }
}

//! How often each value occurs.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Integers, Operand};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// Each of `counts` is a value, and how many of `values` have it. They may have others too.
    pub fn global_cardinality<'m>(
        &'m self,
        values: impl IntoIterator<Item = impl Operand<'m>>,
        counts: impl IntoIterator<Item = (i64, impl Operand<'m>)>,
    ) -> Result<()> {
        let (listed, counts): (Vec<_>, Vec<_>) = self.store.gather(counts).into_iter().unzip();
        let (values, counts) = (self.ints(values), self.ints(counts));
        for (&value, count) in listed.iter().zip(&counts) {
            self.require(self.sum(values.iter().map(|own| own.eq(value))).eq(count))?;
        }
        // No one count can tell that together they are too many or too few.
        let total = self.sum(
            listed
                .iter()
                .zip(counts)
                .unique_by(|own| own.0)
                .map(|own| own.1),
        );
        self.require(
            total.eq(self.sum(
                values
                    .iter()
                    .map(|own| own.is_among(listed.iter().copied())),
            )),
        )
    }
}

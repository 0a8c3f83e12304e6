//! Items in bins.

use std::hash::Hash;

use crate::encode::{Int, Integers, Operand};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// Each of `items` is the place of its bin among `loads`, from 0, and its weight. Each load is
    /// the weight of the items in its bin.
    pub fn bin_packing<'m>(
        &'m self,
        items: impl IntoIterator<Item = (impl Operand<'m>, i64)>,
        loads: impl IntoIterator<Item = impl Operand<'m>>,
    ) -> Result<()> {
        let (bins, weights): (Vec<_>, Vec<_>) = self.store.gather(items).into_iter().unzip();
        let (bins, loads) = (self.ints(bins), self.ints(loads));
        for bin in &bins {
            self.require(bin.is_within(0..=loads.len() as i64 - 1))?;
        }
        for (place, load) in (0_i64..).zip(&loads) {
            let inside = bins
                .iter()
                .zip(&weights)
                .map(|(bin, &weight)| Int::from(bin.eq(place)) * weight);
            self.require(self.sum(inside).eq(load))?;
        }
        self.require(self.sum(loads).eq(self.sum(weights)))
    }
}

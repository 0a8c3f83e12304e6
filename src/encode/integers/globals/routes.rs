//! Vehicles that share out some stops, and have room for only so much.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Int, Integers, Operand};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// The entries of `stops` make one [circuit](Self::circuit), and each has a demand that is not
    /// negative. The first places are depots, one for each of `capacities`. A route runs from a depot
    /// to just before the next that it meets, and its demands add up to no more than its capacity.
    pub fn routes<'m>(
        &'m self,
        stops: impl IntoIterator<Item = (impl Operand<'m>, u32)>,
        capacities: &[u32],
    ) -> Result<()> {
        let (next, demands): (Vec<_>, Vec<_>) = self.store.gather(stops).into_iter().unzip();
        let (next, depots) = (self.ints(next), capacities.len());
        let Some(&most) = capacities.iter().max().filter(|_| depots <= next.len()) else {
            return self.settle(false);
        };
        let total = |numbers: &[u32]| numbers.iter().map(|&own| u64::from(own)).sum::<u64>();
        if total(&demands) > total(capacities) {
            return self.settle(false);
        }
        // The room that the vehicle has as it arrives.
        let room = |place: usize| match capacities.get(place) {
            Some(&capacity) => Ok(self.constant(capacity.into())),
            None => self.helper(0..=most.into()),
        };
        let rooms: Vec<Int<'m>> = (0..next.len()).map(room).try_collect()?;
        for ((&next, &demand), &room) in next.iter().zip(&demands).zip(&rooms) {
            let (left, later) = (room - i64::from(demand), self.element(next, &rooms).0);
            self.require(left.ge(0) & (next.lt(depots as i64) | later.eq(left)))?;
        }
        self.circuit(next)
    }
}

//! One cycle through some of the places.
//!
//! It is a circuit with a second row of places. The cycle's last arc leads into that row, which takes in
//! each place that is left out, and then goes back to the first that is not.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Condition, Integers, Operand};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// The places whose entry of `next` is not their own, if any, make one cycle as in [`Self::circuit`].
    pub fn subcircuit<'m>(
        &'m self,
        next: impl IntoIterator<Item = impl Operand<'m>>,
    ) -> Result<()> {
        let next = self.ints(next);
        let (count, mut is_early) = (next.len() as i64, self.all([]));
        let stays = (0_i64..)
            .zip(&next)
            .map(|(place, own)| own.eq(place))
            .collect_vec();
        let is_first = |stays: &Condition<'m>| {
            let is_first = is_early & !*stays;
            is_early = is_early & *stays;
            is_first
        };
        let firsts = stays.iter().map(is_first).collect_vec();
        let mut circuit = Vec::new();
        // Each successor has a variable of its own, so that a single arc can be ruled out.
        let mut add = |arcs: Vec<(Condition<'m>, i64)>| {
            let successor = self.helper(0..=2 * count)?;
            self.require(successor.is_among(arcs.iter().map(|own| own.1)))?;
            circuit.push(successor);
            arcs.into_iter()
                .try_for_each(|(is_taken, head)| self.require(!(successor.eq(head) ^ is_taken)))
        };
        for (place, (own, &stays)) in (0_i64..).zip(next.iter().zip(&stays)) {
            self.require(own.is_within(0..=count - 1))?;
            let others = (0_i64..).zip(&firsts).filter(|other| other.0 != place);
            let closes = self.any(
                others
                    .clone()
                    .map(|(head, &is_first)| own.eq(head) & is_first),
            );
            let arcs = others.map(|(head, &is_first)| (own.eq(head) & !is_first, head));
            add(arcs
                .chain([(closes, count), (stays, count + place + 1)])
                .collect())?;
        }
        for (place, &stays) in (0_i64..).zip(&stays) {
            add(vec![(stays, place), (!stays, count + place + 1)])?;
        }
        add(firsts
            .into_iter()
            .zip(0..)
            .chain([(is_early, count)])
            .collect())?;
        self.all_different(next)?;
        if count > 0 {
            self.circuit(circuit)
        } else {
            Ok(())
        }
    }
}

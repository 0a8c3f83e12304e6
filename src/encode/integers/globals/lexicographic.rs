//! Lists in the order of a dictionary.

use std::hash::Hash;

use crate::encode::{Condition, Integers, Operand};

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// Whether one list comes before another, which are given as `pairs` of their entries. If no pair
    /// differs, the answer is `tie`.
    pub fn lex_less<'m>(
        &'m self,
        pairs: impl IntoIterator<Item = (impl Operand<'m>, impl Operand<'m>)>,
        tie: bool,
    ) -> Condition<'m> {
        let (firsts, seconds): (Vec<_>, Vec<_>) = self.store.gather(pairs).into_iter().unzip();
        let pairs = self.ints(firsts).into_iter().zip(self.ints(seconds));
        pairs.rfold(self.constant(tie.into()).eq(1), |rest, (a, b)| {
            a.le(b) & (a.lt(b) | rest)
        })
    }
}

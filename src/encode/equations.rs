//! Builds a system of equations modulo 2.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Encoding;
use super::encoding::Reasons;
use crate::control::{Control, Ticker};
use crate::error::Result;
use crate::model::{Gf2, Model, Objective, Witness, limit_entries};

/// Equations modulo 2 over variables of type `K`, each of which is 0 or 1.
///
/// A variable exists from its first mention.
pub struct Equations<'a, K> {
    ticker: Ticker<'a>,
    variables: IndexSet<K, FxBuildHasher>,
    model: Gf2,
    reasons: Option<Reasons<'a, K>>,
}

impl<'a, K> Equations<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// A system with no equations yet, built under the limits of `control`.
    pub fn new(control: &'a Control) -> Self {
        Equations {
            ticker: control.ticker(),
            variables: IndexSet::default(),
            model: Gf2::default(),
            reasons: None,
        }
    }

    fn number(&mut self, variable: K) -> Result<u32> {
        self.ticker.tick()?;
        limit_entries(self.variables.len() as u64)?;
        Ok(self.variables.insert_full(variable).0 as u32)
    }

    /// Mentions variables, to fix their order or because no equation may have them.
    pub fn variables(&mut self, variables: impl IntoIterator<Item = K>) -> Result<()> {
        let mut variables = variables.into_iter();
        variables.try_for_each(|variable| self.number(variable).map(drop))
    }

    /// Says whether an odd number of `variables` are 1. One that is named twice cancels out.
    pub fn xor(&mut self, variables: impl IntoIterator<Item = K>, odd: bool) -> Result<()> {
        self.ticker.tick()?;
        let numbers = variables.into_iter().map(|variable| self.number(variable));
        let mut numbers = numbers.collect::<Result<Vec<_>>>()?;
        let equations = &mut self.model.equations;
        limit_entries((equations.len() + equations.entries().len() + numbers.len()) as u64)?;
        numbers.sort_unstable();
        let counted = numbers.into_iter().dedup_with_count();
        equations.push(counted.filter_map(|(times, number)| (times % 2 == 1).then_some(number)));
        self.model.odd.push(odd);
        Ok(())
    }

    /// Asks for the solution in which the fewest variables are 1.
    pub fn minimise(&mut self) {
        self.model.objective = Objective::Fewest;
    }

    /// Puts the reason for "unsolvable" into the puzzle's words, where `reasons` has any.
    pub fn explain(&mut self, reasons: impl Fn(Witness<K>) -> Option<String> + Send + Sync + 'a) {
        self.reasons = Some(Box::new(reasons));
    }

    /// Ends the model. `decode` gets the variables that are 1, in the order of first mention.
    pub fn decode<S>(
        mut self,
        decode: impl Fn(Vec<K>) -> S + Send + Sync + 'a,
    ) -> Result<Encoding<'a, S>> {
        self.model.variables = self.variables.len();
        let (model, keys) = (Model::Gf2(self.model), Vec::from_iter(self.variables));
        Ok(Encoding::keyed(model, keys, decode, self.reasons))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_named_twice_cancels_but_still_exists() -> Result<()> {
        let control = Control::for_tests();
        let mut system = Equations::new(&control);
        system.variables(['z'])?;
        system.xor("abacc".chars().chain(['c']), true)?;
        let encoding = system.decode(String::from_iter)?;
        let Model::Gf2(model) = &encoding.model else {
            unreachable!()
        };
        assert_eq!(model.variables(), 4);
        assert_eq!(Vec::from_iter(model.equations()), [(&[2, 3][..], true)]);
        assert_eq!((encoding.decode)(&[0, 2]), "zb");
        Ok(())
    }
}

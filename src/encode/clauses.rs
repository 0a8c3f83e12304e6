//! Builds clauses.

use std::hash::Hash;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Encoding;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{ClauseWriter, Cnf, Model, Objective, limit_entries, literal_of, variable_of};

/// Constraints over variables of type `K`, each of which is true or false.
///
/// Declare the variables, then add the constraints. Two solutions differ if one of the variables
/// does; the helpers that a constraint needs inside never change a count.
pub struct Clauses<'a, K> {
    writer: ClauseWriter<'a>,
    /// Until [`Clauses::decode`], variables and helpers are numbered as they arise.
    declared: IndexMap<K, Declared, FxBuildHasher>,
    objective: Objective,
    reason: Option<String>,
}

struct Declared {
    literal: i32,
    is_helper: bool,
}

impl<'a, K> Clauses<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// No variables yet, built under the limits of `control`.
    pub fn new(control: &'a Control) -> Self {
        Clauses {
            writer: ClauseWriter::new(0, control),
            declared: IndexMap::default(),
            objective: Objective::Any,
            reason: None,
        }
    }

    fn declare(&mut self, keys: impl IntoIterator<Item = K>, is_helper: bool) -> Result<()> {
        for key in keys {
            let literal = self.writer.fresh()?;
            let declared = Declared { literal, is_helper };
            if self.declared.insert(key, declared).is_some() {
                return Err(Error::internal("the encoder declares a variable twice"));
            }
            limit_entries(self.declared.len() as u64)?;
        }
        Ok(())
    }

    /// Declares variables.
    pub fn variables(&mut self, keys: impl IntoIterator<Item = K>) -> Result<()> {
        self.declare(keys, false)
    }

    /// Declares variables that are no part of a solution: they are not counted, minimised or
    /// decoded. An exported file keeps the count only if the other variables fix their values.
    pub fn helpers(&mut self, keys: impl IntoIterator<Item = K>) -> Result<()> {
        self.declare(keys, true)
    }

    fn literal(&self, key: &K, value: bool) -> Result<i32> {
        let undeclared = || Error::internal("the encoder uses a variable that it has not declared");
        let literal = self.declared.get(key).ok_or_else(undeclared)?.literal;
        Ok(if value { literal } else { -literal })
    }

    fn positive(&self, keys: impl IntoIterator<Item = K>) -> Result<Vec<i32>> {
        let literals = keys.into_iter().map(|key| self.literal(&key, true));
        literals.collect()
    }

    /// At least one of these variables has the value beside it. "If `a` then `b`" is
    /// `[(a, false), (b, true)]`.
    pub fn clause(&mut self, literals: impl IntoIterator<Item = (K, bool)>) -> Result<()> {
        let literals = literals.into_iter();
        let literals = literals.map(|(key, value)| self.literal(&key, value));
        let literals: Vec<i32> = literals.collect::<Result<_>>()?;
        self.writer.clause(literals)
    }

    /// At most one of these variables is true.
    pub fn at_most_one(&mut self, keys: impl IntoIterator<Item = K>) -> Result<()> {
        self.between(0..=1, keys)
    }

    /// Exactly `number` of these variables are true.
    pub fn exactly(&mut self, number: usize, keys: impl IntoIterator<Item = K>) -> Result<()> {
        self.between(number..=number, keys)
    }

    /// The number of these variables that are true is within `range`.
    pub fn between(
        &mut self,
        range: RangeInclusive<usize>,
        keys: impl IntoIterator<Item = K>,
    ) -> Result<()> {
        let literals = self.positive(keys)?;
        self.writer.between(&literals, range)
    }

    /// An odd number of these variables are true if `odd`, and else an even number.
    pub fn xor(&mut self, keys: impl IntoIterator<Item = K>, odd: bool) -> Result<()> {
        let literals = self.positive(keys)?;
        self.writer.xor(&literals, odd)
    }

    /// Asks for a solution with the fewest true variables.
    pub fn minimise(&mut self) {
        self.objective = Objective::Fewest;
    }

    /// Asks for the solution in which the first variable declared is true if it is in any, among
    /// those one in which the second is, and so on. A listing comes in the same order.
    pub fn first_in_order(&mut self) {
        self.objective = Objective::FirstInOrder;
    }

    /// Says in the puzzle's words what it means if there is no solution.
    pub fn explain(&mut self, reason: impl Into<String>) {
        self.reason = Some(reason.into());
    }

    /// Ends the model. `decode` gets the variables that are true, in the order declared.
    pub fn decode<S>(
        self,
        decode: impl Fn(Vec<K>) -> S + Send + Sync + 'a,
    ) -> Result<Encoding<'a, S>> {
        let originals = self.declared.into_iter().filter(|(_, d)| !d.is_helper);
        let (keys, literals): (Vec<K>, Vec<i32>) = originals.map(|(k, d)| (k, d.literal)).unzip();
        let mut cnf = self.writer.finish();
        cnf.objective = self.objective;
        cnf.originals = keys.len();
        move_to_front(&mut cnf, &literals);
        let encoding = Encoding::new(Model::Cnf(cnf), move |answer| {
            decode(answer.iter().map(|&v| keys[v as usize].clone()).collect())
        });
        let reason = self.reason;
        Ok(encoding.explained(move |_| reason.clone()))
    }
}

/// Gives the lowest numbers to the variables of `literals`, which ascend.
fn move_to_front(cnf: &mut Cnf, literals: &[i32]) {
    if literals
        .last()
        .is_none_or(|&l| l as usize == literals.len())
    {
        return;
    }
    let mut renamed = vec![0; cnf.variables];
    for (new, &old) in (0..).zip(literals) {
        renamed[variable_of(old)] = literal_of(new);
    }
    let helpers = renamed.iter_mut().filter(|literal| **literal == 0);
    for (new, literal) in (literals.len() as u32..).zip(helpers) {
        *literal = literal_of(new);
    }
    let rename = |&old: &i32| renamed[variable_of(old)] * old.signum();
    let clauses = cnf.clauses().map(|clause| clause.iter().map(rename));
    cnf.clauses = clauses.collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_declared_after_helpers_keep_their_keys() -> Result<()> {
        let control = Control::for_tests();
        let mut clauses = Clauses::new(&control);
        clauses.variables('a'..='h')?;
        clauses.exactly(1, 'a'..='h')?;
        clauses.helpers(['?'])?;
        clauses.variables(['z'])?;
        clauses.xor(['a', 'b', '?'], false)?;
        clauses.clause([('?', true)])?;
        clauses.xor(['a', 'z'], true)?;
        let encoding = clauses.decode(String::from_iter)?;
        let Model::Cnf(cnf) = &encoding.model else {
            unreachable!()
        };
        let answers = cnf.all_answers();
        let words: Vec<_> = answers.iter().map(|a| (encoding.decode)(a)).collect();
        assert_eq!(words, ["a", "bz"]);
        Ok(())
    }

    #[test]
    fn slips_in_an_encoder_are_errors() {
        let control = Control::for_tests();
        let mut clauses = Clauses::new(&control);
        let twice = clauses.variables([1, 1]).unwrap_err();
        assert!(twice.to_string().contains("twice"));
        let unknown = clauses.at_most_one([1, 2]).unwrap_err();
        assert!(unknown.to_string().contains("not declared"));
    }
}

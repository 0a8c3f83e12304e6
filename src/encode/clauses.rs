//! Builds clauses.

use std::hash::Hash;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Encoding;
use super::keys::Numbers;
use crate::clauses::ClauseWriter;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Cnf, Model, Objective, limit_entries, literal_of, variable_of};

/// Constraints over variables of type `K`, each of which is true or false.
///
/// Declare the variables, then add the constraints. Two solutions differ if one of the variables
/// does; the helpers that a constraint needs inside never change a count.
pub struct Clauses<'a, K> {
    writer: ClauseWriter<'a>,
    /// These come before all that are declared.
    numbered: Option<Numbers<K>>,
    /// Until [`Clauses::decode`], variables and helpers are numbered as they arise.
    declared: IndexMap<K, Declared, FxBuildHasher>,
    /// The literals of the constraint in hand.
    literals: Vec<i32>,
    objective: Objective,
    /// Under `Cheapest`, variables as they are numbered so far, with their weights.
    weights: Vec<(u32, i64)>,
    /// The variables that tell solutions apart, as they are numbered so far.
    shown: Option<Vec<u32>>,
    reason: Option<String>,
}

struct Declared {
    literal: i32,
    is_helper: bool,
}

impl<'a> Clauses<'a, usize> {
    /// Like [`Clauses::new`], with the variables `0..count` declared. These are not hashed, and
    /// take no memory. Higher numbers can be declared as usual.
    pub fn numbered(control: &'a Control, count: usize) -> Result<Self> {
        if i32::try_from(count).is_err() {
            let cause = "the model is past the limit of 2,147,483,647 variables";
            return Err(Error::input(cause));
        }
        Ok(Clauses {
            writer: ClauseWriter::new(count, control),
            numbered: Some(Numbers::below(count)),
            ..Self::new(control)
        })
    }
}

impl<'a, K> Clauses<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// No variables yet, built under the limits of `control`.
    pub fn new(control: &'a Control) -> Self {
        Clauses {
            writer: ClauseWriter::new(0, control),
            numbered: None,
            declared: IndexMap::default(),
            literals: Vec::new(),
            objective: Objective::Any,
            weights: Vec::new(),
            shown: None,
            reason: None,
        }
    }

    fn declare(&mut self, keys: impl IntoIterator<Item = K>, is_helper: bool) -> Result<()> {
        for key in keys {
            let literal = self.writer.fresh()?;
            let declared = Declared { literal, is_helper };
            if self.number(&key).is_some() || self.declared.insert(key, declared).is_some() {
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

    #[inline]
    fn number(&self, key: &K) -> Option<u32> {
        self.numbered.as_ref()?.number(key)
    }

    /// Makes these the literals of the constraint in hand.
    #[inline]
    fn take_up(&mut self, literals: impl IntoIterator<Item = (K, bool)>) -> Result<()> {
        let undeclared = || Error::internal("the encoder uses a variable that it has not declared");
        self.literals.clear();
        for (key, value) in literals {
            let literal = match self.number(&key) {
                Some(variable) => literal_of(variable),
                None => self.declared.get(&key).ok_or_else(undeclared)?.literal,
            };
            self.literals.push(if value { literal } else { -literal });
        }
        Ok(())
    }

    /// At least one of these variables has the value beside it. "If `a` then `b`" is
    /// `[(a, false), (b, true)]`.
    pub fn clause(&mut self, literals: impl IntoIterator<Item = (K, bool)>) -> Result<()> {
        self.take_up(literals)?;
        self.writer.clause(self.literals.iter().copied())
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
        self.take_up(keys.into_iter().map(|key| (key, true)))?;
        self.writer.between(&self.literals, range)
    }

    /// An odd number of these variables are true if `odd`, and else an even number.
    pub fn xor(&mut self, keys: impl IntoIterator<Item = K>, odd: bool) -> Result<()> {
        self.xor_literals(keys.into_iter().map(|key| (key, true)), odd)
    }

    /// Like [`Clauses::xor`], for the number of these variables that have the value beside them.
    pub fn xor_literals(
        &mut self,
        literals: impl IntoIterator<Item = (K, bool)>,
        odd: bool,
    ) -> Result<()> {
        self.take_up(literals)?;
        self.writer.xor(&self.literals, odd)
    }

    /// Asks for a solution with the fewest true variables.
    pub fn minimise(&mut self) {
        self.objective = Objective::Fewest;
    }

    /// Asks for a solution in which the true variables weigh least together. A weight may be
    /// negative, those of one variable add up, and a helper can have none.
    pub fn cheapest(&mut self, weights: impl IntoIterator<Item = (K, i64)>) -> Result<()> {
        let (keys, weights): (Vec<K>, Vec<i64>) = weights.into_iter().unzip();
        if (keys.iter()).any(|key| self.declared.get(key).is_some_and(|own| own.is_helper)) {
            return Err(Error::internal("the encoder gives a helper a weight"));
        }
        self.take_up(keys.into_iter().map(|key| (key, true)))?;
        let variables = self.literals.iter().map(|&own| variable_of(own) as u32);
        (self.objective, self.weights) = (Objective::Cheapest, variables.zip(weights).collect());
        Ok(())
    }

    /// Asks for the lexicographically first solution: the first variable declared is true in it if
    /// that is true in any, then the second, and so on. A listing comes in the same order.
    pub fn first_in_order(&mut self) {
        self.objective = Objective::FirstInOrder;
    }

    /// Makes only these variables tell solutions apart, so that a count or a listing is *projected*
    /// onto them. Unlike helpers, the others are still decoded, with any values that fit. It cannot
    /// be combined with an objective.
    pub fn show(&mut self, keys: impl IntoIterator<Item = K>) -> Result<()> {
        let keys = Vec::from_iter(keys);
        if (keys.iter()).any(|key| self.declared.get(key).is_some_and(|own| own.is_helper)) {
            return Err(Error::internal("the encoder shows a helper"));
        }
        self.take_up(keys.into_iter().map(|key| (key, true)))?;
        let variables = self.literals.iter().map(|&own| variable_of(own) as u32);
        self.shown = Some(variables.collect());
        Ok(())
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
        let numbered = self.numbered;
        let first = numbered.as_ref().map_or(0, |numbers| numbers.count);
        cnf.originals = first + keys.len();
        move_forward(&mut cnf, first, &literals);
        let moved = |old: u32| {
            let place = literals.binary_search(&literal_of(old));
            place.map_or(old, |place| (first + place) as u32)
        };
        if cnf.objective == Objective::Cheapest {
            let mut weights = self.weights;
            weights.sort_unstable();
            cnf.weigh(weights.chunk_by(|a, b| a.0 == b.0).map(|alike| {
                let total = alike.iter().map(|own| i128::from(own.1)).sum();
                (moved(alike[0].0), total)
            }));
        }
        let swaps = match self.shown {
            Some(shown) => show_first(&mut cnf, shown.into_iter().map(moved).collect())?,
            None => FxHashMap::default(),
        };
        let key = move |variable: u32| match &numbered {
            Some(numbers) if (variable as usize) < first => numbers.key(variable),
            _ => keys[variable as usize - first].clone(),
        };
        let encoding = Encoding::new(Model::Cnf(cnf), move |answer| {
            let unswapped = answer.iter().map(|new| *swaps.get(new).unwrap_or(new));
            let mut ones = Vec::from_iter(unswapped);
            if !swaps.is_empty() {
                ones.sort_unstable();
            }
            decode(ones.into_iter().map(&key).collect())
        });
        let reason = self.reason;
        Ok(encoding.explained(move |_| reason.clone()))
    }
}

/// Makes the `shown` variables the first ones, by swapping as few as need be. Returns the other
/// number of each that has moved.
fn show_first(cnf: &mut Cnf, mut shown: Vec<u32>) -> Result<FxHashMap<u32, u32>> {
    if cnf.objective != Objective::Any {
        return Err(Error::internal(
            "the encoder shows some variables and has an objective",
        ));
    }
    shown.sort_unstable();
    shown.dedup();
    cnf.shown = Some(shown.len()).filter(|&count| count < cnf.originals);
    let early = (0..shown.len() as u32).filter(|hidden| shown.binary_search(hidden).is_err());
    let pairs = early.zip(shown.iter().rev().copied());
    let swaps = FxHashMap::from_iter(pairs.flat_map(|(a, b)| [(a, b), (b, a)]));
    let rename = |&old: &i32| match swaps.get(&(variable_of(old) as u32)) {
        Some(&new) => literal_of(new) * old.signum(),
        None => old,
    };
    cnf.clauses = (cnf.clauses().map(|clause| clause.iter().map(rename))).collect();
    Ok(swaps)
}

/// Gives the numbers from `first` on to the variables of `literals`, which ascend from there.
fn move_forward(cnf: &mut Cnf, first: usize, literals: &[i32]) {
    let end = first + literals.len();
    if literals.last().is_none_or(|&last| last as usize == end) {
        return;
    }
    let mut renamed = vec![0; cnf.variables - first];
    for (new, &old) in (first as u32..).zip(literals) {
        renamed[variable_of(old) - first] = literal_of(new);
    }
    let helpers = renamed.iter_mut().filter(|literal| **literal == 0);
    for (new, literal) in (end as u32..).zip(helpers) {
        *literal = literal_of(new);
    }
    let rename = |&old: &i32| match variable_of(old).checked_sub(first) {
        Some(later) => renamed[later] * old.signum(),
        None => old,
    };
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
    fn faults_in_an_encoder_are_errors() {
        let control = Control::for_tests();
        let mut clauses = Clauses::new(&control);
        let twice = clauses.variables([1, 1]).unwrap_err();
        assert!(twice.to_string().contains("twice"));
        let unknown = clauses.at_most_one([1, 2]).unwrap_err();
        assert!(unknown.to_string().contains("not declared"));
    }

    #[test]
    fn numbered_variables_come_before_declared_ones() -> Result<()> {
        let control = Control::for_tests();
        let mut clauses = Clauses::numbered(&control, 2)?;
        clauses.helpers([50])?;
        clauses.variables([40])?;
        clauses.xor_literals([(0, true), (50, false)], true)?;
        clauses.xor([50, 1], true)?;
        clauses.xor([1, 40], false)?;
        let encoding = clauses.decode(|ones| ones)?;
        let Model::Cnf(cnf) = &encoding.model else {
            unreachable!()
        };
        let answers = cnf.all_answers();
        let decoded: Vec<_> = answers.iter().map(|a| (encoding.decode)(a)).collect();
        assert_eq!(decoded, [vec![0], vec![1, 40]]);
        Ok(())
    }

    #[test]
    fn a_numbered_variable_out_of_range_or_declared_again_is_an_error() -> Result<()> {
        let control = Control::for_tests();
        let mut clauses = Clauses::numbered(&control, 2)?;
        let unknown = clauses.clause([(2, true)]).unwrap_err();
        assert!(unknown.to_string().contains("not declared"));
        let twice = clauses.helpers([1]).unwrap_err();
        assert!(twice.to_string().contains("twice"));
        assert!(Clauses::numbered(&control, 1 << 31).is_err());
        Ok(())
    }
}

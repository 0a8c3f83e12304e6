//! Integers as literals.
//!
//! The *order encoding* has a literal "at least v" for each value but the least. The *binary
//! encoding*, for a wide range, has the bits of the distance from the least. On top of either, a
//! literal "equals v" (the *direct encoding*) is defined when a constraint first asks for it.

use itertools::Itertools;

use super::Translator;
use crate::clauses::{ClauseWriter, Decomposer};
use crate::error::Result;
use crate::model::constraints::{Domain, Relation, Sum, View};
use crate::model::{Lists, Rung, holds};

pub(super) struct Integer {
    pub low: i128,
    pub high: i128,
    /// Its literals are numbered in a row from this one.
    first: i32,
    code: Code,
}

enum Code {
    Order,
    /// The order encoding of these values, which have gaps.
    Listed(Box<[i64]>),
    Binary,
}

impl Integer {
    pub fn of(domain: &Domain, most_ordered: u128, writer: &mut ClauseWriter<'_>) -> Result<Self> {
        let (low, high) = (domain.low().into(), domain.high().into());
        let code = match domain.has_gaps() {
            true => Code::Listed(domain.values().collect()),
            false => Code::of_range(low, high, most_ordered),
        };
        Self::new(low, high, code, writer)
    }

    fn new(low: i128, high: i128, code: Code, writer: &mut ClauseWriter<'_>) -> Result<Self> {
        let mut integer = Integer {
            low,
            high,
            first: 0,
            code,
        };
        for at in 0..integer.width() as i32 {
            integer.first = writer.fresh()? - at;
        }
        Ok(integer)
    }

    /// The number of its literals.
    pub fn width(&self) -> usize {
        match &self.code {
            Code::Order => (self.high - self.low) as usize,
            Code::Listed(values) => values.len() - 1,
            Code::Binary => (self.high - self.low).ilog2() as usize + 1,
        }
    }

    /// The number of its values, if it is in the order encoding.
    pub fn ordered_size(&self) -> Option<usize> {
        (!matches!(self.code, Code::Binary)).then(|| self.width() + 1)
    }

    fn literals(&self) -> impl DoubleEndedIterator<Item = i32> + use<> {
        let first = self.first;
        (0..self.width() as i32).map(move |at| first + at)
    }

    /// What each of its literals says, if it is called `name`.
    pub fn labels(&self, name: &str) -> impl Iterator<Item = String> {
        (0..self.width()).map(move |at| match self.code {
            Code::Binary => format!("bit {at} of {name} - {}", self.low),
            _ => format!("{name} >= {}", self.value(at + 1)),
        })
    }

    /// The value that has `rank` others below it.
    pub fn value(&self, rank: usize) -> i128 {
        match &self.code {
            Code::Listed(values) => values[rank].into(),
            _ => self.low + rank as i128,
        }
    }

    /// The number of its values below `value`, which is from the least to the greatest.
    fn rank(&self, value: i128) -> usize {
        match &self.code {
            Code::Listed(values) => values.partition_point(|&one| i128::from(one) < value),
            _ => (value - self.low) as usize,
        }
    }

    fn contains(&self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
            && (!matches!(self.code, Code::Listed(_)) || self.value(self.rank(value)) == value)
    }

    /// What a variable of the model is, given the value of each literal.
    pub fn read(&self, values: &[bool]) -> i64 {
        let ones = self.literals().positions(|literal| holds(literal, values));
        (match self.code {
            Code::Binary => self.low + ones.map(|place| 1 << place).sum::<i128>(),
            _ => self.value(ones.count()),
        }) as i64
    }

    /// The variables of its literals that are true when it is `value`.
    pub fn ones(&self, value: i128) -> impl Iterator<Item = u32> {
        let rank = self.rank(value);
        let is_one = move |&at: &usize| match self.code {
            Code::Binary => (value - self.low) >> at & 1 == 1,
            _ => at < rank,
        };
        (0..self.width())
            .filter(is_one)
            .map(|at| self.first as u32 + at as u32 - 1)
    }

    /// Adds `coefficient` times this to `ladders`, but for a constant, which is returned.
    fn add_to(&self, ladders: &mut Lists<Rung>, coefficient: i128) -> i128 {
        let (unit, sign) = (coefficient.abs(), coefficient.signum() as i32);
        if matches!(self.code, Code::Binary) {
            for (place, bit) in self.literals().enumerate() {
                ladders.push([(unit << place, sign * bit)]);
            }
            return coefficient * self.low + coefficient.min(0) * ((1 << self.width()) - 1);
        }
        let rung = |rank: usize| {
            let step = self.value(rank + 1) - self.value(rank);
            (unit * step, sign * (self.first + rank as i32))
        };
        match self.width() {
            0 => {}
            width if sign > 0 => ladders.push((0..width).map(rung)),
            width => ladders.push((0..width).rev().map(rung)),
        }
        coefficient * if sign > 0 { self.low } else { self.high }
    }
}

impl Code {
    fn of_range(low: i128, high: i128, most_ordered: u128) -> Self {
        match high.abs_diff(low) < most_ordered.max(2) {
            true => Code::Order,
            false => Code::Binary,
        }
    }
}

impl Translator<'_> {
    pub(super) fn integer(&self, variable: u32) -> &Integer {
        &self.integers[variable as usize]
    }

    fn add_integer(&mut self, integer: Integer) -> View {
        self.integers.push(integer);
        View {
            variable: self.integers.len() as u32 - 1,
            scale: 1,
            offset: 0,
        }
    }

    /// 1 if `literal` is true, and else 0.
    pub(super) fn indicator(&mut self, literal: i32) -> View {
        self.add_integer(Integer {
            low: 0,
            high: 1,
            first: literal,
            code: Code::Order,
        })
    }

    /// Leaves the literals of `variable` one assignment for each of its values.
    pub(super) fn write_domain(&mut self, variable: u32) -> Result<()> {
        let integer = self.integer(variable);
        if integer.ordered_size().is_none() {
            return self.require_bound(self.truth, &[(1, variable)], (integer.high, true));
        }
        let mut pairs = integer.literals().tuple_windows();
        pairs.try_for_each(|(lower, higher)| self.writer.clause([lower, -higher]))
    }

    /// The sum of `terms` as a constant, and ladders whose weights are added to it.
    pub(super) fn ladders(&self, terms: &[(i128, u32)]) -> (i128, Lists<Rung>) {
        let mut ladders = Lists::default();
        let add = |&(k, variable): &(i128, u32)| self.integer(variable).add_to(&mut ladders, k);
        (terms.iter().map(add).sum(), ladders)
    }

    /// The number of values of `view`, unless it is in binary.
    pub(super) fn size(&self, view: View) -> Option<usize> {
        match view.scale {
            0 => Some(1),
            _ => self.integer(view.variable).ordered_size(),
        }
    }

    pub(super) fn both(&mut self, a: i32, b: i32) -> Result<i32> {
        let key = [a.min(b), a.max(b)];
        if let Some(&known) = self.conjunctions.get(&key) {
            return Ok(known);
        }
        let both = self.writer.both(a, b)?;
        self.conjunctions.insert(key, both);
        Ok(both)
    }

    /// Says that `variable` is `value`. If no literal does so yet, `name` is made to, if given.
    pub(super) fn named_equality(
        &mut self,
        variable: u32,
        value: i128,
        name: Option<i32>,
    ) -> Result<i32> {
        let integer = self.integer(variable);
        if !integer.contains(value) {
            return Ok(-self.truth);
        }
        if let Some(&known) = self.equalities.get(&(variable, value)) {
            return Ok(known);
        }
        let differences = if integer.ordered_size().is_some() {
            let is_reached = self.variable_at_least(variable, value)?;
            let is_passed = self.variable_at_least(variable, value + 1)?;
            if is_reached == self.truth || is_passed == -self.truth {
                return self.writer.both(is_reached, -is_passed);
            }
            vec![-is_reached, is_passed]
        } else {
            let distance = value - integer.low;
            let differs = |(place, bit): (usize, i32)| match distance >> place & 1 {
                1 => -bit,
                _ => bit,
            };
            integer.literals().enumerate().map(differs).collect()
        };
        let equals = name.map_or_else(|| self.writer.fresh(), Ok)?;
        self.writer.define_any(-equals, &differences)?;
        self.equalities.insert((variable, value), equals);
        Ok(equals)
    }

    /// `view` as a constant, and independent literals whose weights are added to it.
    pub(super) fn bits(&mut self, view: View) -> Result<(i128, Vec<Rung>)> {
        let Sum { terms, constant } = self.simplified(view.into());
        let (least, ladders) = self.ladders(&terms);
        let bits = ladders.iter().map(|ladder| self.writer.in_binary(ladder));
        Ok((constant + least, bits.flatten_ok().try_collect()?))
    }
}

impl<'a> Decomposer<'a> for Translator<'a> {
    fn writer(&mut self) -> &mut ClauseWriter<'a> {
        &mut self.writer
    }

    fn values(&self, view: View) -> Option<Vec<i64>> {
        let integer = self.integer(view.variable);
        let value = |rank| view.at(integer.value(rank) as i64);
        Some((0..self.size(view)?).map(value).collect())
    }

    fn range(&self, variable: u32) -> [i128; 2] {
        let integer = self.integer(variable);
        [integer.low, integer.high]
    }

    fn threshold(&mut self, variable: u32, least: i128) -> Result<i32> {
        let integer = self.integer(variable);
        if integer.ordered_size().is_some() {
            return Ok(integer.first + integer.rank(least) as i32 - 1);
        }
        if let Some(&known) = self.thresholds.get(&(variable, least)) {
            return Ok(known);
        }
        let is_below = self.bound_literal(&[(1, variable)], least - 1)?;
        self.thresholds.insert((variable, least), -is_below);
        Ok(-is_below)
    }

    fn equality(&mut self, variable: u32, value: i128) -> Result<i32> {
        self.named_equality(variable, value, None)
    }

    fn fresh_integer(&mut self, low: i128, high: i128) -> Result<View> {
        let code = Code::of_range(low, high, self.choices.most_ordered);
        let integer = Integer::new(low, high, code, &mut self.writer)?;
        let view = self.add_integer(integer);
        self.write_domain(view.variable).map(|()| view)
    }

    fn varying_product(&mut self, a: View, b: View) -> Result<Sum> {
        self.long_multiplication(a, b)
    }

    fn require_terms(
        &mut self,
        condition: i32,
        terms: &[(i128, u32)],
        relation: Relation,
        target: i128,
    ) -> Result<()> {
        match relation {
            Relation::AtMost => self.require_bound(condition, terms, (target, true)),
            Relation::Equal => self.require_equal(condition, terms, target),
            Relation::NotEqual => self.require_different(condition, terms, target),
        }
    }
}

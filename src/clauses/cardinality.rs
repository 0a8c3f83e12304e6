//! Cardinality constraints as clauses: bounds on the number of true literals.
//!
//! At-most-one is the *commander* encoding (Klieber and Kwon): one variable stands for each small
//! group. Other bounds use a *totalizer* (Bailleux and Boufkhad), a tree of sums in unary, or where
//! that would be large an *adder network* (Warners), which sums in binary.
//!
//! Source: the documentation of RustSAT's `encodings`. We always write both directions of each
//! definition, so that the count of solutions is kept.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::ClauseWriter;
use super::tuning::{ALWAYS_UNARY, COMMANDER_GROUP, MOST_PAIRWISE, MOST_UNARY_SIZE};
use crate::error::Result;

/// Literals that spell how many of some others are true.
pub(crate) enum Cardinality {
    /// Literal `i` says that more than `i` are.
    Unary(Vec<i32>),
    /// The bits of the number, the lowest first.
    Binary(Vec<i32>),
}

impl Cardinality {
    /// Clauses for "at most `most`", which must be below the top or at least all the literals.
    pub fn at_most(&self, most: u128) -> Vec<Vec<i32>> {
        match self {
            Cardinality::Unary(steps) => {
                Vec::from_iter(steps.get(most as usize).map(|&more| vec![-more]))
            }
            Cardinality::Binary(bits) => binary_at_most(bits, most),
        }
    }

    /// Clauses for "at least `least`", which must not be above the top or the number of literals.
    pub fn at_least(&self, least: u128) -> Vec<Vec<i32>> {
        match self {
            _ if least == 0 => Vec::new(),
            Cardinality::Unary(steps) => vec![vec![steps[least as usize - 1]]],
            Cardinality::Binary(bits) => {
                let complement = bits.iter().map(|bit| -bit).collect_vec();
                binary_at_most(&complement, (1 << bits.len()) - 1 - least)
            }
        }
    }
}

/// A greater number has a bit that `most` lacks, and all the higher bits that `most` has.
fn binary_at_most(bits: &[i32], most: u128) -> Vec<Vec<i32>> {
    if most >> bits.len() != 0 {
        return Vec::new();
    }
    let has = |at: &usize| most >> at & 1 == 1;
    let forbid = |lacking: usize| {
        let higher = (lacking..bits.len()).filter(has);
        higher.chain([lacking]).map(|at| -bits[at]).collect()
    };
    (0..bits.len()).filter(|at| !has(at)).map(forbid).collect()
}

impl ClauseWriter<'_> {
    /// At most one of `literals` is true, by the commander encoding.
    pub fn at_most_one(&mut self, literals: &[i32]) -> Result<()> {
        let mut left = VecDeque::from(literals.to_vec());
        while left.len() > MOST_PAIRWISE {
            let group = left.drain(..COMMANDER_GROUP).collect_vec();
            self.no_pair(&group)?;
            left.push_back(self.any(&group)?);
        }
        self.no_pair(left.make_contiguous())
    }

    fn no_pair(&mut self, literals: &[i32]) -> Result<()> {
        for (at, &a) in literals.iter().enumerate() {
            for &b in &literals[..at] {
                self.clause([-a, -b])?;
            }
        }
        Ok(())
    }

    /// The number of true `literals` is within `range`.
    pub fn between(&mut self, literals: &[i32], range: RangeInclusive<usize>) -> Result<()> {
        let all = literals.len();
        let (low, high) = (*range.start(), all.min(*range.end()));
        if low > high {
            return self.clause([]);
        }
        // The encoding grows with the highest number that it must tell from those below it.
        let top = |low: usize, high: usize| if high < all { high + 1 } else { low };
        if top(all - high, all - low) < top(low, high) {
            let negated = literals.iter().map(|literal| -literal).collect_vec();
            return self.between(&negated, all - high..=all - low);
        }
        if low == 1 {
            self.clause(literals.iter().copied())?;
        }
        match (low, high) {
            (0 | 1, _) if high == all => Ok(()),
            (_, 0) => literals.iter().try_for_each(|&one| self.clause([-one])),
            (_, 1) => self.at_most_one(literals),
            _ => {
                let ones = self.cardinality(literals, top(low, high))?;
                let clauses = [ones.at_least(low as u128), ones.at_most(high as u128)];
                (clauses.into_iter().flatten()).try_for_each(|clause| self.clause(clause))
            }
        }
    }

    /// Counts the true `literals`. Numbers from `top` upwards need not be told apart.
    pub fn cardinality(&mut self, literals: &[i32], top: usize) -> Result<Cardinality> {
        if top <= ALWAYS_UNARY || literals.len().saturating_mul(top) <= MOST_UNARY_SIZE {
            self.totalizer(literals, top).map(Cardinality::Unary)
        } else {
            self.adder_network(literals.iter().map(|&literal| (1, literal)))
        }
    }

    /// A binary tree of sums in unary. Literal `i` of the result, which has up to `top`, says that
    /// more than `i` of `literals` are true.
    pub fn totalizer(&mut self, literals: &[i32], top: usize) -> Result<Vec<i32>> {
        let mut sums = literals.iter().map(|&literal| vec![literal]).collect_vec();
        while sums.len() > 1 {
            let merge = |pair: &[Vec<i32>]| match pair {
                [a, b] => self.unary_sum(a, b, top),
                _ => Ok(pair[0].clone()),
            };
            sums = sums.chunks(2).map(merge).try_collect()?;
        }
        Ok(sums.pop().unwrap_or_default())
    }

    fn unary_sum(&mut self, a: &[i32], b: &[i32], top: usize) -> Result<Vec<i32>> {
        let steps = 0..top.min(a.len() + b.len());
        let sum: Vec<i32> = steps.map(|_| self.fresh()).try_collect()?;
        let reaches = |steps: &[i32], number: usize| steps.get(number.checked_sub(1)?).copied();
        for (i, j) in (0..=a.len()).cartesian_product(0..=b.len()) {
            if let Some(reached) = reaches(&sum, i + j) {
                let causes = [reaches(a, i), reaches(b, j)].into_iter().flatten();
                self.clause(causes.map(|cause| -cause).chain([reached]))?;
            }
            if let Some(passed) = sum.get(i + j) {
                let causes = [a.get(i), b.get(j)].into_iter().flatten();
                self.clause(causes.copied().chain([-passed]))?;
            }
        }
        Ok(sum)
    }

    /// Sums the weights of the true literals in binary, with clauses linear in the weights' bits.
    pub(super) fn adder_network(
        &mut self,
        weighted: impl IntoIterator<Item = (u128, i32)>,
    ) -> Result<Cardinality> {
        let mut columns: VecDeque<VecDeque<i32>> = VecDeque::new();
        for (weight, literal) in weighted {
            let width = (u128::BITS - weight.leading_zeros()) as usize;
            columns.resize(columns.len().max(width), VecDeque::new());
            for place in (0..width).filter(|place| weight >> place & 1 == 1) {
                columns[place].push_back(literal);
            }
        }
        let mut bits = Vec::new();
        while let Some(mut column) = columns.pop_front() {
            while column.len() > 1 {
                let terms = column.drain(..column.len().min(3)).collect_vec();
                column.push_back(self.parity(&terms)?);
                columns.resize(columns.len().max(1), VecDeque::new());
                columns[0].push_back(self.carry(&terms)?);
            }
            bits.push(
                column
                    .pop_front()
                    .map_or_else(|| self.constant(false), Ok)?,
            );
        }
        Ok(Cardinality::Binary(bits))
    }

    /// A literal that is true just when at least two of two or three `terms` are.
    fn carry(&mut self, terms: &[i32]) -> Result<i32> {
        let &[a, b, c] = terms else {
            return self.both(terms[0], terms[1]);
        };
        let carry = self.fresh()?;
        for (x, y) in [(a, b), (a, c), (b, c)] {
            self.clause([-x, -y, carry])?;
            self.clause([x, y, -carry])?;
        }
        Ok(carry)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::clauses::writer::tests::{assert_allows, literals};

    proptest! {
        #![proptest_config(crate::seeded::cases(200))]

        #[test]
        fn at_most_one_keeps_the_count(literals in literals()) {
            assert_allows(&literals, |ones| ones <= 1, |writer| writer.at_most_one(&literals));
        }

        #[test]
        fn a_range_keeps_the_count(literals in literals(), low in 0..7usize, more in 0..7usize) {
            let range = low..=low + more;
            let write = |writer: &mut ClauseWriter<'_>| writer.between(&literals, range.clone());
            assert_allows(&literals, |ones| range.contains(&ones), write);
        }

        #[test]
        fn both_encodings_bound_the_true_literals(
            literals in literals(), low in 0..8usize, more in 0..9usize, is_unary: bool,
        ) {
            let low = low.min(literals.len());
            let high = low + more;
            assert_allows(&literals, |ones| (low..=high).contains(&ones), |writer| {
                let ones = match is_unary {
                    true => Cardinality::Unary(writer.totalizer(&literals, high + 1)?),
                    false => writer.adder_network(literals.iter().map(|&one| (1, one)))?,
                };
                let clauses = [ones.at_least(low as u128), ones.at_most(high as u128)].concat();
                clauses.into_iter().try_for_each(|clause| writer.clause(clause))
            });
        }
    }
}

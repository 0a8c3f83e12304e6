//! Products, division, absolute values, maxima and elements.
//!
//! A function of few values is written as its table, on which unit propagation is complete. A
//! larger product is long multiplication: a weighted sum of conjunctions of bits.

use itertools::Itertools;

use super::Translator;
use crate::clauses::{Decomposer, Supports, floor_quotient};
use crate::error::{Error, Result};
use crate::model::constraints::Relation::{AtMost, Equal};
use crate::model::constraints::{Sum, View};

/// A product must stay below this, for its bits to be weighed in 128.
const MOST_PRODUCT: i128 = 1 << 118;

impl Translator<'_> {
    /// Writes that `result` is `function` of the `arguments` as a table, if that is small, and
    /// says whether it is. Where the function has no value, there is no solution.
    fn tabulate(
        &mut self,
        [a, b]: [View; 2],
        result: View,
        function: impl Fn(i128, i128) -> Option<i128>,
    ) -> Result<bool> {
        let varying = [a, b]
            .into_iter()
            .filter(|&view| self.size(view) != Some(1));
        let mut columns = varying.unique_by(|view| view.variable).collect_vec();
        let size = |&view: &View| self.size(view).map(|size| size as u128);
        let combinations: Option<u128> = columns.iter().map(size).product();
        if combinations.is_none_or(|rows| rows > self.choices.most_tabulated) {
            return Ok(false);
        }
        let ranks = |view: &View| 0..=self.integer(view.variable).width();
        let mut rows = Vec::new();
        for ranks in columns.iter().map(ranks).multi_cartesian_product() {
            let value = |view: View| {
                let column = columns.iter().position(|c| c.variable == view.variable);
                let rank = column.map_or(0, |column| ranks[column]);
                view.at(self.integer(view.variable).value(rank) as i64)
            };
            if let Some(Ok(image)) = function(value(a).into(), value(b).into()).map(i64::try_from) {
                rows.extend(columns.iter().map(|&view| value(view)).chain([image]));
            }
        }
        columns.push(result);
        self.table(&columns, &rows).map(|()| true)
    }

    pub(super) fn product(&mut self, factors: [View; 2], result: View) -> Result<()> {
        let size = |view: View| self.size(view).unwrap_or(usize::MAX);
        let [a, b] = factors;
        let (small, large) = if size(a) <= size(b) { (a, b) } else { (b, a) };
        let (is_switch, is_gate) = (size(small) <= 2, size(large) <= 2);
        if is_switch && !is_gate {
            for value in self.values(small).into_iter().flatten() {
                let case = self.equals(small, value)?;
                self.require(case, Sum::from(large) * value.into() - result, Equal)?;
            }
            return Ok(());
        }
        if !is_gate && self.tabulate(factors, result, |a, b| Some(a * b))? {
            return Ok(());
        }
        let product = self.multiplied(a, b)?;
        self.post(product - result, Equal)
    }

    pub(super) fn long_multiplication(&mut self, a: View, b: View) -> Result<Sum> {
        if self.reach(a).saturating_mul(self.reach(b)) > MOST_PRODUCT {
            return Err(Error::unsupported(
                "this product or division is too wide to be written as clauses",
            ));
        }
        let ((a_least, a_bits), (b_least, b_bits)) = (self.bits(a)?, self.bits(b)?);
        let mut product = Sum::from(a) * b_least + Sum::from(b) * a_least;
        product.constant -= a_least * b_least;
        for (&(a_weight, a_bit), &(b_weight, b_bit)) in a_bits.iter().cartesian_product(&b_bits) {
            let both = self.both(a_bit, b_bit)?;
            product = product + Sum::from(self.indicator(both)) * (a_weight * b_weight);
        }
        Ok(product)
    }

    /// `result` is the quotient if `is_quotient`, and else the remainder.
    pub(super) fn division(
        &mut self,
        arguments: [View; 2],
        result: View,
        is_quotient: bool,
    ) -> Result<()> {
        let function = |a, b| floor_quotient(a, b).map(|q| if is_quotient { q } else { a - q * b });
        if self.tabulate(arguments, result, function)? {
            return Ok(());
        }
        self.long_division(arguments, result, is_quotient)
    }

    pub(super) fn absolute(&mut self, value: View, result: View) -> Result<()> {
        if self.tabulate([value; 2], result, |a, _| Some(a.abs()))? {
            return Ok(());
        }
        let is_negative = -self.at_least(value, 0)?;
        for (case, sign) in [(-is_negative, 1), (is_negative, -1)] {
            let excess = Sum::from(value) * sign - result;
            self.post(excess.clone(), AtMost)?;
            self.require(case, excess * -1, AtMost)?;
        }
        Ok(())
    }

    pub(super) fn maximum(&mut self, values: &[View], result: View) -> Result<()> {
        for &value in values {
            self.post(Sum::from(value) - result, AtMost)?;
        }
        let are_ordered = values.iter().all(|&value| self.size(value).is_some());
        let Some(levels) = self.values(result).filter(|_| are_ordered) else {
            let reaches = values.iter().map(|&value| self.at_most(result, value));
            let reaches: Vec<i32> = reaches.try_collect()?;
            return self.writer.clause(reaches);
        };
        for level in levels.into_iter().map(i128::from) {
            let reaches = values.iter().map(|&value| self.at_least(value, level));
            let mut clause: Vec<i32> = reaches.try_collect()?;
            clause.push(-self.at_least(result, level)?);
            self.writer.clause(clause)?;
        }
        Ok(())
    }

    pub(super) fn element(&mut self, index: View, entries: &[View], result: View) -> Result<()> {
        if let Some(rows) = self.element_rows(entries) {
            return self.table(&[index, result], &rows);
        }
        self.post(Sum::from(index) * -1, AtMost)?;
        self.post(Sum::from(index) + 1 - entries.len() as i64, AtMost)?;
        for (place, &entry) in (0..).zip(entries) {
            let case = self.equals(index, place)?;
            self.require(case, Sum::from(entry) - result, Equal)?;
        }
        Ok(())
    }
}

//! Constraints in terms of simpler ones, for any solver that learns clauses.
//!
//! A solver says how it names bounds and values by literals, and how it takes sums and products.
//! Every literal and integer that is added here is defined by the model's variables.

use itertools::Itertools;
use num_integer::gcd;

use super::ClauseWriter;
use crate::error::Result;
use crate::model::constraints::Relation::{self, AtMost, Equal, NotEqual};
use crate::model::constraints::{Domain, Literal, Sum, Task, View};

pub(crate) trait Decomposer<'a> {
    fn writer(&mut self) -> &mut ClauseWriter<'a>;

    /// The least and the greatest value of `variable`.
    fn range(&self, variable: u32) -> [i128; 2];

    /// The values of `view`, unless they are too many for a literal each.
    fn values(&self, view: View) -> Option<Vec<i64>>;

    /// Says that `variable` is at least `least`, which is above its least value and not above its
    /// greatest.
    fn threshold(&mut self, variable: u32, least: i128) -> Result<i32>;

    /// Says that `variable` is `value`. It is a constant if that is decided.
    fn equality(&mut self, variable: u32, value: i128) -> Result<i32>;

    /// A new integer, which the caller must define.
    fn fresh_integer(&mut self, low: i128, high: i128) -> Result<View>;

    /// The product of two views, neither of which is fixed.
    fn varying_product(&mut self, a: View, b: View) -> Result<Sum>;

    /// If `condition` is true, `terms` stand in `relation` to `target`. They are at least two, of
    /// different variables that are not fixed.
    fn require_terms(
        &mut self,
        condition: i32,
        terms: &[(i128, u32)],
        relation: Relation,
        target: i128,
    ) -> Result<()>;

    fn constant(&mut self, value: bool) -> Result<i32> {
        self.writer().constant(value)
    }

    /// The least and the greatest value of `view`.
    fn ends(&self, view: View) -> [i128; 2] {
        let at = |value: i128| i128::from(view.scale) * value + i128::from(view.offset);
        let [a, b] = self.range(view.variable).map(at);
        [a.min(b), a.max(b)]
    }

    /// The greatest distance of `view` from zero.
    fn reach(&self, view: View) -> i128 {
        let [low, high] = self.ends(view);
        high.max(-low)
    }

    fn simplified(&self, sum: Sum) -> Sum {
        sum.simplified(|variable| self.range(variable).into_iter().all_equal_value().ok())
    }

    fn variable_at_least(&mut self, variable: u32, least: i128) -> Result<i32> {
        let [low, high] = self.range(variable);
        match least <= low || least > high {
            true => self.constant(least <= low),
            false => self.threshold(variable, least),
        }
    }

    fn at_least(&mut self, view: View, least: i128) -> Result<i32> {
        let (scale, excess) = (i128::from(view.scale), least - i128::from(view.offset));
        match scale {
            0 => self.constant(excess <= 0),
            1.. => self.variable_at_least(view.variable, -(-excess).div_euclid(scale)),
            _ => Ok(-self.variable_at_least(view.variable, (-excess).div_euclid(-scale) + 1)?),
        }
    }

    fn equals(&mut self, view: View, value: i64) -> Result<i32> {
        let excess = i128::from(value) - i128::from(view.offset);
        match i128::from(view.scale) {
            0 => self.constant(excess == 0),
            1 => self.equality(view.variable, excess),
            scale if excess % scale != 0 => self.constant(false),
            scale => self.equality(view.variable, excess / scale),
        }
    }

    fn literal(&mut self, literal: Literal) -> Result<i32> {
        let is_one = self.variable_at_least(literal.variable, 1)?;
        Ok(if literal.is_positive { is_one } else { -is_one })
    }

    fn literals(&mut self, literals: &[Literal]) -> Result<Vec<i32>> {
        literals.iter().map(|&one| self.literal(one)).collect()
    }

    /// The literal that says whether a constraint holds.
    fn verdict(&mut self, reified: Option<Literal>) -> Result<i32> {
        match reified {
            Some(literal) => self.literal(literal),
            None => self.constant(true),
        }
    }

    fn clause(&mut self, literals: &[Literal], reified: Option<Literal>) -> Result<()> {
        let (verdict, literals) = (self.verdict(reified)?, self.literals(literals)?);
        self.writer().define_any(verdict, &literals)
    }

    fn parity(&mut self, literals: &[Literal], is_odd: bool) -> Result<()> {
        let literals = self.literals(literals)?;
        self.writer().xor(&literals, is_odd)
    }

    /// If `condition` is true, `sum` stands in `relation` to zero.
    fn require(&mut self, condition: i32, sum: Sum, relation: Relation) -> Result<()> {
        if self.writer().value(condition) == Some(false) {
            return Ok(());
        }
        self.writer().tick_by(2 + sum.terms.len())?;
        let Sum {
            mut terms,
            constant,
        } = self.simplified(sum);
        let unit = terms.iter().map(|term| term.0).fold(0, gcd).max(1);
        terms.iter_mut().for_each(|term| term.0 /= unit);
        let target = (-constant).div_euclid(unit);
        let holds = match (&terms[..], relation) {
            ([], AtMost) => self.constant(target >= 0)?,
            (&[(1, only)], AtMost) => -self.variable_at_least(only, target + 1)?,
            (&[(_, only)], AtMost) => self.variable_at_least(only, -target)?,
            (_, Equal | NotEqual) if constant % unit != 0 => self.constant(relation == NotEqual)?,
            ([], _) => self.constant((target == 0) == (relation == Equal))?,
            (&[(sign, only)], Equal) => self.equality(only, sign * target)?,
            (&[(sign, only)], NotEqual) => -self.equality(only, sign * target)?,
            _ => return self.require_terms(condition, &terms, relation, target),
        };
        self.writer().clause([-condition, holds])
    }

    /// `sum` stands in `relation` to zero.
    fn post(&mut self, sum: Sum, relation: Relation) -> Result<()> {
        let always = self.constant(true)?;
        self.require(always, sum, relation)
    }

    /// `verdict` is true just when `sum` stands in `relation` to zero.
    fn reify(&mut self, verdict: i32, sum: Sum, relation: Relation) -> Result<()> {
        if self.writer().value(verdict) == Some(true) {
            return self.require(verdict, sum, relation);
        }
        self.require(verdict, sum.clone(), relation)?;
        match relation {
            Equal => self.require(-verdict, sum, NotEqual),
            NotEqual => self.require(-verdict, sum, Equal),
            AtMost => self.require(-verdict, Sum::from(1) - sum, AtMost),
        }
    }

    /// `verdict` is true just when `view` is in `set`.
    fn member(&mut self, verdict: i32, view: View, set: &Domain) -> Result<()> {
        if !set.has_gaps() {
            let is_reached = self.at_least(view, set.low().into())?;
            let is_passed = self.at_least(view, i128::from(set.high()) + 1)?;
            return self
                .writer()
                .define_any(-verdict, &[-is_reached, is_passed]);
        }
        let own = self.values(view);
        let is_whole = own.is_some();
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for value in own.unwrap_or_else(|| set.values().collect()) {
            let literal = self.equals(view, value)?;
            match set.contains(value) {
                true => inside.push(literal),
                false => outside.push(literal),
            }
        }
        if is_whole {
            self.writer().define_any(-verdict, &outside)?;
        }
        self.writer().define_any(verdict, &inside)
    }

    fn multiplied(&mut self, a: View, b: View) -> Result<Sum> {
        match (self.ends(a), self.ends(b)) {
            ([low, high], _) if low == high => Ok(Sum::from(b) * low),
            (_, [low, high]) if low == high => Ok(Sum::from(a) * low),
            _ => self.varying_product(a, b),
        }
    }

    /// `result` is the quotient if `is_quotient`, and else the remainder. The other is added, so
    /// that the dividend is a product and a remainder of the divisor's sign.
    fn long_division(
        &mut self,
        arguments: [View; 2],
        result: View,
        is_quotient: bool,
    ) -> Result<()> {
        let [dividend, divisor] = arguments;
        let ([low, high], [least, most]) = (self.ends(dividend), self.ends(divisor));
        // The quotient is extreme at an end of the dividends, and of the divisors of one sign.
        let divisors = [least, most, -1, 1].into_iter();
        let divisors = divisors.filter(|divisor| (least..=most).contains(divisor));
        let corners = divisors.cartesian_product([low, high]);
        let quotients = corners.filter_map(|(b, a)| floor_quotient(a, b)).minmax();
        let Some((lowest, highest)) = quotients.into_option() else {
            return self.writer().clause([]);
        };
        let (quotient, remainder) = match is_quotient {
            true => (
                result,
                self.fresh_integer((least + 1).min(0), (most - 1).max(0))?,
            ),
            false => (self.fresh_integer(lowest, highest)?, result),
        };
        let product = self.multiplied(quotient, divisor)?;
        self.post(product + remainder - dividend, Equal)?;
        self.post(divisor.into(), NotEqual)?;
        let is_positive = self.at_least(divisor, 1)?;
        for (case, sign) in [(is_positive, 1), (-is_positive, -1)] {
            self.require(case, Sum::from(remainder) * -sign, AtMost)?;
            self.require(case, (Sum::from(remainder) - divisor) * sign + 1, AtMost)?;
        }
        Ok(())
    }

    /// The rows of an `element` as a table of index and result, if its entries are all fixed.
    fn element_rows(&self, entries: &[View]) -> Option<Vec<i64>> {
        let row = |(place, &entry): (i64, &View)| {
            let [low, high] = self.ends(entry);
            (low == high).then_some([place, low as i64])
        };
        let rows: Option<Vec<[i64; 2]>> = (0..).zip(entries).map(row).collect();
        rows.map(Vec::into_flattened)
    }

    /// No two `tasks` overlap, by a literal for each pair that says which goes first.
    fn precedences(&mut self, tasks: &[Task]) -> Result<()> {
        for [a, b] in tasks.iter().array_combinations() {
            let is_first = self.writer().fresh()?;
            self.require(is_first, Sum::from(a.start) + a.duration - b.start, AtMost)?;
            self.require(-is_first, Sum::from(b.start) + b.duration - a.start, AtMost)?;
        }
        Ok(())
    }
}

/// `a` over `b`, rounded down, unless `b` is zero.
pub(crate) fn floor_quotient(a: i128, b: i128) -> Option<i128> {
    (a * b.signum()).checked_div_euclid(b.abs())
}

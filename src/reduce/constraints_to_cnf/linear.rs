//! Linear constraints. An equation or a difference of two variables matches their values, and any
//! other is made of bounds on a [`WeightedSum`].

use itertools::Itertools;

use super::Translator;
use crate::clauses::{Decomposer, WeightedSum};
use crate::error::Result;
use crate::model::constraints::{Relation, Sum, View};
use crate::reduce::tuning::{DIAGRAM_SHARE, MOST_MATCHED};

/// A coefficient and a variable.
type Term = (i128, u32);

impl Translator<'_> {
    /// Like [`Decomposer::reify`]. A verdict on one value of a variable serves as its literal.
    pub(super) fn linear(&mut self, verdict: i32, sum: Sum, relation: Relation) -> Result<()> {
        let name = if relation == Relation::Equal {
            verdict
        } else {
            -verdict
        };
        if let [(sign @ (1 | -1), variable)] = sum.terms[..]
            && relation != Relation::AtMost
            && self.writer.value(verdict).is_none()
            && self.named_equality(variable, -sum.constant * sign, Some(name))? == name
        {
            return Ok(());
        }
        self.reify(verdict, sum, relation)
    }

    /// Says that `a` is at most `b`.
    pub(super) fn at_most(&mut self, a: impl Into<Sum>, b: View) -> Result<i32> {
        let verdict = self.writer.fresh()?;
        self.reify(verdict, a.into() - b, Relation::AtMost)?;
        Ok(verdict)
    }

    /// The two `terms` with the one of fewer values first, if neither has more than `most`.
    fn ordered_pair(&self, terms: &[Term], most: usize) -> Option<[Term; 2]> {
        let &[a, b] = terms else { return None };
        let size = |term: Term| {
            self.integer(term.1)
                .ordered_size()
                .filter(|&size| size <= most)
        };
        Some(if size(a)? <= size(b)? { [a, b] } else { [b, a] })
    }

    /// For each value of `own`, the literal that it has it, and the literal that `other` then
    /// makes up `target`.
    fn matches(&mut self, [own, other]: [Term; 2], target: i128) -> Result<Vec<[i32; 2]>> {
        let last = self.integer(own.1).width();
        let matched = |rank: usize| {
            let value = self.integers[own.1 as usize].value(rank);
            let rest = target - own.0 * value;
            let partner = match rest % other.0 {
                0 => self.equality(other.1, rest / other.0)?,
                _ => -self.truth,
            };
            Ok([self.equality(own.1, value)?, partner])
        };
        (0..=last).map(matched).collect()
    }

    pub(super) fn require_equal(
        &mut self,
        condition: i32,
        terms: &[Term],
        target: i128,
    ) -> Result<()> {
        if let Some([a, b]) = self.ordered_pair(terms, MOST_MATCHED) {
            let matches = [self.matches([a, b], target)?, self.matches([b, a], target)?];
            let mut matches = matches.into_iter().flatten();
            return matches
                .try_for_each(|[own, other]| self.writer.clause([-condition, -own, other]));
        }
        if self.require_count(condition, terms, target, target)? {
            return Ok(());
        }
        self.require_bound(condition, terms, (target, true))?;
        self.require_bound(condition, terms, (target - 1, false))
    }

    pub(super) fn require_different(
        &mut self,
        condition: i32,
        terms: &[Term],
        target: i128,
    ) -> Result<()> {
        if let Some(pair) = self.ordered_pair(terms, usize::MAX) {
            let mut matches = self.matches(pair, target)?.into_iter();
            return matches.try_for_each(|[a, b]| self.writer.clause([-condition, -a, -b]));
        }
        let is_above = -self.bound_literal(terms, target)?;
        let is_below = self.bound_literal(terms, target - 1)?;
        self.writer.clause([-condition, is_below, is_above])
    }

    /// Requires a sum from `low` to `high` if that is an unconditional cardinality constraint,
    /// and says whether it is.
    fn require_count(
        &mut self,
        condition: i32,
        terms: &[Term],
        low: i128,
        high: i128,
    ) -> Result<bool> {
        let is_unit = |&(k, variable): &Term| {
            let integer = self.integer(variable);
            k.abs() == 1 && integer.high - integer.low == 1
        };
        if condition != self.truth || !terms.iter().all(is_unit) {
            return Ok(false);
        }
        let (least, ladders) = self.ladders(terms);
        let literals = ladders.entries().iter().map(|rung| rung.1).collect_vec();
        let count =
            |sum: i128| sum.saturating_sub(least).clamp(0, terms.len() as i128 + 1) as usize;
        match high < least {
            true => self.writer.clause([])?,
            false => self.writer.between(&literals, count(low)..=count(high))?,
        }
        Ok(true)
    }

    /// Says that `terms` add up to at most `most`.
    pub(super) fn bound_literal(&mut self, terms: &[Term], most: i128) -> Result<i32> {
        let verdict = self.writer.fresh()?;
        self.require_bound(verdict, terms, (most, true))?;
        self.require_bound(-verdict, terms, (most, false))?;
        Ok(verdict)
    }

    /// If `condition` is true, `terms` add up to at most `bound` if `is_at_most`, and else to more.
    pub(super) fn require_bound(
        &mut self,
        condition: i32,
        terms: &[Term],
        (bound, is_at_most): (i128, bool),
    ) -> Result<()> {
        if is_at_most && self.require_count(condition, terms, i128::MIN, bound)? {
            return Ok(());
        }
        // A sum and its negative share their clauses.
        if terms[0].0 < 0 {
            let negated = terms.iter().map(|&(k, variable)| (-k, variable));
            let negated = negated.collect_vec();
            return self.require_bound(condition, &negated, (-bound - 1, !is_at_most));
        }
        let (least, ladders) = self.ladders(terms);
        let is_shared = ladders.len() > 2;
        let mut sum = (self.sums.remove(terms)).unwrap_or_else(|| WeightedSum::new(ladders));
        self.require_weighted(condition, &mut sum, (bound - least, is_at_most))?;
        if is_shared {
            self.sums.insert(terms.to_vec(), sum);
        }
        Ok(())
    }

    /// Each diagram may take a share of the edges that are left, so all together stay within them.
    pub(super) fn require_weighted(
        &mut self,
        condition: i32,
        sum: &mut WeightedSum,
        bound: (i128, bool),
    ) -> Result<()> {
        let (left, before) = (&mut self.choices.diagram_edges, self.writer.written());
        sum.require(condition, bound, *left / DIAGRAM_SHARE, &mut self.writer)?;
        *left = left.saturating_sub((self.writer.written() - before) / 2);
        Ok(())
    }
}

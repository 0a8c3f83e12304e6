//! Linear constraints: each is recognised as the cheapest thing that it can be.
//!
//! One on a single variable is an atom. Tests of one sum share a variable for it. Short equations
//! on small domains are domain consistent, and all else is inequalities.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::expression::{Expression, NARROW};
use super::presolve::Alias;
use super::recording::Total;
use super::variables::Affine;
use super::{Compiler, Role};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::equal::Equal;
use crate::backends::propagate::propagators::small_tables::Addition;
use crate::backends::propagate::record::{Claim, Meaning};
use crate::backends::propagate::store::{Atom, Domains, Int, Shape};
use crate::model::constraints::{Literal, Relation, View};

/// Coefficients of roots that are not fixed, in their order.
pub type Terms = Vec<(i128, u32)>;

/// The sums of three or more terms that constraints test: by how many, and the variable for each.
pub type TestedSums = FxHashMap<Terms, (u32, Option<(Affine, Total)>)>;

/// `terms` stand in `relation` to `constant`.
pub struct Linear {
    pub terms: Terms,
    pub relation: Relation,
    pub constant: i128,
    pub reified: Option<Literal>,
}

impl Linear {
    /// For a test of a long sum: that sum in lowest terms, and what it is multiplied by here.
    pub fn tested_sum(&self) -> Option<(Terms, i128)> {
        if self.terms.len() < 3 || self.reified.is_none() && self.relation != Relation::NotEqual {
            return None;
        }
        let factor = self
            .terms
            .iter()
            .map(|term| term.0)
            .fold(0, num_integer::gcd)
            * self.terms[0].0.signum();
        let divided = |&(weight, root): &(i128, u32)| {
            (if factor == 1 { weight } else { weight / factor }, root)
        };
        Some((self.terms.iter().map(divided).collect(), factor))
    }
}

impl Compiler<'_> {
    /// Puts a sum in terms of roots. Returns those, and what the rest comes to.
    pub fn normalised(&self, terms: &[(i64, u32)]) -> (Terms, i128) {
        let (mut roots, mut rest) = (Terms::with_capacity(terms.len()), 0);
        for &(weight, variable) in terms {
            let Alias { root, sign, offset } = self.presolved.aliases[variable as usize];
            let (low, high) = self.presolved.bounds[root as usize];
            rest += i128::from(weight)
                * i128::from(if low == high {
                    sign * low + offset
                } else {
                    offset
                });
            roots.extend((low < high).then_some((i128::from(weight) * i128::from(sign), root)));
        }
        roots.sort_unstable_by_key(|term| term.1);
        roots.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        roots.retain(|term| term.0 != 0);
        (roots, rest)
    }

    fn root(&mut self, variable: u32) -> Affine {
        self.affine(View {
            variable,
            scale: 1,
            offset: 0,
        })
    }

    /// Compiles a constraint on at most one variable.
    pub fn unary(&mut self, linear: &Linear) {
        let value = match linear.terms[..] {
            [(weight, variable)] => self.root(variable).scaled(weight, 0),
            _ => Affine::constant(0),
        };
        self.compare(value, linear);
    }

    /// `value` stands for the terms.
    fn compare(&mut self, value: Affine, linear: &Linear) {
        let Linear {
            relation,
            constant,
            reified,
            ..
        } = *linear;
        if value.scale == 0 {
            let holds = relation.holds(value.offset, constant);
            return self.define(reified, Atom::constant(holds));
        }
        match (relation, reified) {
            (Relation::AtMost, _) => {
                self.between(value, (value.bounds(&self.store).0, constant), reified)
            }
            (Relation::Equal, _) => self.between(value, (constant, constant), reified),
            (Relation::NotEqual, Some(truth)) => {
                self.between(value, (constant, constant), Some(!truth))
            }
            (Relation::NotEqual, None) => {
                if let Some(raw) = value
                    .solve(constant)
                    .filter(|&raw| self.store.contains(value.raw, raw))
                {
                    self.link_intervals(value.raw, &[(raw, raw)], Atom::FALSE);
                }
            }
        }
    }

    /// Compiles a test of a long sum through a variable for it, if that is of use.
    pub fn through_variable(&mut self, linear: &Linear, sums: &mut TestedSums) -> bool {
        let Some((terms, factor)) = linear.tested_sum() else {
            return false;
        };
        let Some((tests, variable)) = sums.get_mut(&terms) else {
            return false;
        };
        if variable.is_none() && (*tests > 1 || linear.relation != Relation::AtMost) {
            let mut sum = self.expression(&terms, 0);
            let (low, high) = sum.bounds(&self.store);
            if low.abs().max(high.abs()) < NARROW {
                let x = self.fresh((low as i64, high as i64), true, Role::Helper);
                let total = self.total(terms.iter().copied(), 1, 0);
                self.mean(x, |_| Meaning::Variable(total.variable));
                sum.add(-1, x.into());
                self.under(total.equation, |own| own.equal_to_zero(sum));
                *variable = Some((x.into(), total));
            }
        }
        if let Some((sum, total)) = *variable {
            self.origin = self.rewritten(self.origin, total, factor);
            self.compare(sum.scaled(factor, 0), linear);
        }
        variable.is_some()
    }

    pub fn linear(&mut self, linear: &Linear) {
        let truth = self.truth(linear.reified);
        let truth = if linear.relation == Relation::NotEqual {
            !truth
        } else {
            truth
        };
        if let [(a, x), (b, y)] = linear.terms[..]
            && linear.relation != Relation::AtMost
            && !self.store.holds(truth)
        {
            let sides = [
                self.root(x).scaled(a, 0),
                self.root(y).scaled(-b, linear.constant),
            ];
            let fits = |ends: (i128, i128)| ends.0.abs().max(ends.1.abs()) < NARROW;
            if sides.iter().all(|side| fits(side.bounds(&self.store))) {
                let sign = if a == -1 { -1 } else { 1 };
                let pair = sides.map(|side| self.int_of(side.scaled(sign, 0)));
                return self.equal(pair, truth);
            }
        }
        let sum = self.expression(&linear.terms, -linear.constant);
        let side =
            |own: Literal| Some((*self.wanted.get(own.variable as usize)?)? == own.is_positive);
        match linear.relation {
            Relation::AtMost => match linear.reified.and_then(side) {
                Some(true) => self.at_most_zero(sum, truth),
                Some(false) => self.at_most_zero(sum.taken_from(1), !truth),
                None => self.at_most_zero_iff(sum, truth),
            },
            _ if self.store.holds(truth) => self.equal_to_zero(sum),
            _ => self.equal_to_zero_iff(sum, linear, truth),
        }
    }

    /// `sum` is that of `linear`, less its constant. Two new atoms say that it is at most 0, and at
    /// least 0.
    fn equal_to_zero_iff(&mut self, sum: Expression, linear: &Linear, truth: Atom) {
        let (total, constant) = (
            self.total(linear.terms.iter().copied(), 1, 0),
            linear.constant,
        );
        let ends = <[i128; 2]>::from(sum.bounds(&self.store));
        if let Some(recorder) = self.recorder {
            recorder.has_failed |= ends
                .iter()
                .any(|end| i64::try_from(end + constant).is_err());
        }
        let [below, above] = [(constant + 1, false), (constant, true)].map(|(least, holds)| {
            let x = self.fresh((0, 1), false, Role::Helper);
            self.mean(x, |_| {
                Meaning::Truth(Claim::bound(total.variable, least, holds))
            });
            x.at_least(1)
        });
        self.origin = self.rewritten(self.origin, total, 1);
        self.forbid([below, above, !truth]);
        self.forbid([!below, truth]);
        self.forbid([!above, truth]);
        self.origin = total.equation;
        self.at_most_zero_iff(sum.taken_from(0), above);
        self.at_most_zero_iff(sum, below);
    }

    fn at_most_zero_iff(&mut self, sum: Expression, truth: Atom) {
        if !self.store.holds(truth) {
            self.at_most_zero(sum.taken_from(1), !truth);
        }
        self.at_most_zero(sum, truth);
    }

    fn equal(&mut self, pair: [Int; 2], truth: Atom) {
        if self.store.holds(!truth) && pair.iter().all(|x| x.shape == Shape::Bits) {
            return self.differ(pair);
        }
        self.post(Propagator::Equal(Equal { pair, truth }));
    }

    pub fn equal_affines(&mut self, a: Affine, b: Affine) {
        self.equal_to_zero(Expression::of([(1, a), (-1, b)], 0));
    }

    pub fn equal_to_zero(&mut self, mut sum: Expression) {
        sum.simplify(&self.store);
        let divisor = sum.divisor();
        if divisor > 1 {
            self.require(Atom::constant(sum.constant % divisor == 0));
            sum.constant /= divisor;
            sum.divide(divisor);
        }
        if sum.flags.is_empty() {
            self.note_unit_sum(&sum);
            if self.post_short_equation(&sum) {
                return;
            }
        }
        self.at_most_zero(sum.taken_from(0), Atom::TRUE);
        self.at_most_zero(sum, Atom::TRUE);
    }

    /// Returns whether the equation could be made domain consistent, and was worth it.
    fn post_short_equation(&mut self, sum: &Expression) -> bool {
        let all = || sum.ints.iter().map(|term| term.1);
        let (is_small, needs_values) = (
            all().all(Int::is_small),
            all().any(|x| self.needs_values(x)),
        );
        let units = sum.ints.iter().map(|&(scale, raw)| {
            Affine {
                raw,
                scale,
                offset: 0,
            }
            .as_int()
        });
        match sum.ints.len() {
            3 if is_small && needs_values => {
                if let Some([Some(a), Some(b), Some(c)]) = units.collect_array() {
                    self.post(Propagator::Addition(Addition::new(
                        [a, b, c],
                        -sum.constant,
                    )));
                    return true;
                }
            }
            // A table is too slow for a difference of wide domains.
            3 if needs_values && units.clone().any(|unit| unit.is_none()) => {}
            2 if is_small || needs_values => {}
            _ => return false,
        }
        let mut terms = sum.ints.clone();
        terms.sort_by_cached_key(|term| self.store.spare(term.1));
        let (&(scale, raw), rest) = terms.split_last().expect("there are two or three terms");
        let (last, operands) = (
            Affine {
                raw,
                scale,
                offset: sum.constant,
            },
            rest.iter().map(|term| term.1.into()),
        );
        self.tabulate(&Vec::from_iter(operands), raw.into(), |values| {
            let known = rest.iter().zip(values).map(|(term, value)| term.0 * value);
            last.solve(-known.sum::<i128>()).map(i128::from)
        })
    }
}

//! Linear expressions over cells, and the inequalities that they become.

use std::cmp::Reverse;

use super::variables::Affine;
use super::{Binding, Compiler, Role};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::arithmetic::floor_div;
use crate::backends::propagate::propagators::sum::{Sum, Term, WideSum};
use crate::backends::propagate::record::{Meaning, NO_CONSTRAINT};
use crate::backends::propagate::solver::listeners::Precedence;
use crate::backends::propagate::store::{Atom, Domains, Int, highest, lowest, ones};

/// Sums and bounds below this can be added and subtracted a few times in 64 bits.
pub const NARROW: i128 = 1 << 60;

/// Weights of raw variables and of atoms, and a constant.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub ints: Vec<(i128, Int)>,
    pub flags: Vec<(i128, Atom)>,
    pub constant: i128,
}

impl Expression {
    pub fn of(terms: impl IntoIterator<Item = (i128, Affine)>, constant: i128) -> Self {
        let mut sum = Expression {
            constant,
            ..Self::default()
        };
        terms
            .into_iter()
            .for_each(|(weight, term)| sum.add(weight, term));
        sum
    }

    pub fn add(&mut self, weight: i128, term: Affine) {
        self.constant += weight * term.offset;
        if term.scale != 0 {
            self.ints.push((weight * term.scale, term.raw));
        }
    }

    /// `constant` less the expression.
    pub fn taken_from(&self, constant: i128) -> Self {
        Expression {
            ints: self.ints.iter().map(|&(weight, x)| (-weight, x)).collect(),
            flags: self
                .flags
                .iter()
                .map(|&(weight, atom)| (-weight, atom))
                .collect(),
            constant: constant - self.constant,
        }
    }

    pub fn bounds(&self, domains: &impl Domains) -> (i128, i128) {
        let int = |&(scale, raw): &(i128, Int)| {
            Affine {
                raw,
                scale,
                offset: 0,
            }
            .bounds(domains)
        };
        let flags = self
            .flags
            .iter()
            .map(|&(weight, _)| (weight.min(0), weight.max(0)));
        let add = |sum: (i128, i128), term: (i128, i128)| (sum.0 + term.0, sum.1 + term.1);
        self.ints
            .iter()
            .map(int)
            .chain(flags)
            .fold((self.constant, self.constant), add)
    }

    /// What all the weights are multiples of, or 0 if there is none.
    pub fn divisor(&self) -> i128 {
        let weights = self.ints.iter().map(|term| term.0);
        weights
            .chain(self.flags.iter().map(|flag| flag.0))
            .fold(0, num_integer::gcd)
    }

    /// Divides the weights, and not the constant.
    pub fn divide(&mut self, divisor: i128) {
        if divisor > 1 {
            self.ints.iter_mut().for_each(|term| term.0 /= divisor);
            self.flags.iter_mut().for_each(|flag| flag.0 /= divisor);
        }
    }

    /// Joins the terms of one variable, and moves what is fixed into the constant.
    pub fn simplify(&mut self, domains: &impl Domains) {
        self.ints.sort_unstable_by_key(|term| term.1.cell);
        self.ints.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        self.ints.retain(|&(weight, x)| {
            let value = domains.value(x);
            self.constant += weight * i128::from(value.unwrap_or(0));
            weight != 0 && value.is_none()
        });
        self.flags.retain(|&(weight, atom)| {
            self.constant += if domains.holds(atom) { weight } else { 0 };
            !domains.is_decided(atom)
        });
    }
}

impl Compiler<'_> {
    /// The sum of `terms` of the model's variables, and `constant`.
    pub fn expression(&mut self, terms: &[(i128, u32)], constant: i128) -> Expression {
        let mut sum = Expression::of([], constant);
        for &(weight, variable) in terms {
            match self.binding(variable) {
                Binding::Int(x) => sum.add(weight, x.into()),
                Binding::Flag(atom, low) => {
                    sum.flags.push((weight, atom));
                    sum.constant += weight * i128::from(low);
                }
            }
        }
        sum.simplify(&self.store);
        self.join_flags(&mut sum);
        sum
    }

    /// Several atoms of one set cell are one function of it, whose bounds are far tighter.
    fn join_flags(&mut self, sum: &mut Expression) {
        let mut flags = std::mem::take(&mut sum.flags);
        flags.sort_unstable_by_key(|flag| flag.1);
        for own in flags.chunk_by(|a, b| a.1.cell() == b.1.cell()) {
            let (cell, word) = (own[0].1.cell(), self.store.word(own[0].1.cell()));
            let is_narrow = own.iter().map(|flag| flag.0.abs()).sum::<i128>() < NARROW;
            if own.len() == 1 || own[0].1.is_bound() || self.store.is_page(cell) || !is_narrow {
                sum.flags.extend(own);
                continue;
            }
            let value = |bit: usize| {
                own.iter()
                    .filter(|flag| flag.1.holds_in(1 << bit))
                    .map(|flag| flag.0)
                    .sum::<i128>() as i64
            };
            let table = Vec::from_iter((0..=highest(word) as usize).map(value));
            let values = || ones(word).map(|bit| table[bit]);
            let (low, high) = values().fold((i64::MAX, i64::MIN), |ends, value| {
                (ends.0.min(value), ends.1.max(value))
            });
            if values().all(|value| value == low || value == high) {
                let bits = ones(word)
                    .filter(|&bit| table[bit] == high)
                    .map(|bit| 1 << bit);
                sum.flags.extend(
                    (low < high).then(|| ((high - low).into(), Atom::within(cell, bits.sum()))),
                );
                sum.constant += i128::from(low);
            } else {
                let result = self.fresh((low, high), false, Role::Helper);
                self.mean(result, |_| Meaning::Lookup(cell, table.as_slice().into()));
                let entries = table.into_iter().map(Int::constant).collect();
                self.under(NO_CONSTRAINT, |own| {
                    own.element(Int::bits(cell, 0), entries, result)
                });
                sum.add(1, result.into());
            }
        }
    }

    /// If `condition` holds, `sum` is at most 0.
    pub fn at_most_zero(&mut self, mut sum: Expression, condition: Atom) {
        sum.simplify(&self.store);
        let (least, most) = sum.bounds(&self.store);
        if most <= 0 || self.store.holds(!condition) {
            return;
        }
        if least > 0 {
            return self.require(!condition);
        }
        let divisor = sum.divisor();
        sum.divide(divisor);
        let (slack, range) = match divisor {
            1 => (-least, most - least),
            _ => (-least / divisor, (most - least) / divisor),
        };
        if range >= NARROW || !self.post_narrow(&sum, slack as i64, condition) {
            sum.constant = -floor_div(-sum.constant, divisor);
            let sum = self.wide_sum(sum, condition);
            self.post(Propagator::WideSum(sum));
        }
    }

    pub fn wide_sum(&mut self, mut sum: Expression, condition: Atom) -> WideSum {
        for (weight, atom) in std::mem::take(&mut sum.flags) {
            let indicator = self.indicator(atom);
            sum.add(weight, indicator.into());
        }
        WideSum {
            terms: sum.ints.into(),
            bound: -sum.constant,
            condition,
        }
    }

    /// How far a term is above its least, in units of its weight.
    pub fn rise(&self, weight: i128, x: Int) -> Option<Int> {
        match weight > 0 {
            true => x.plus(-i128::from(self.store.min(x))),
            false => x.taken_from(self.store.max(x).into()),
        }
    }

    /// The terms may rise by `bound` in all. Returns whether they could be shifted to start at 0.
    fn post_narrow(&mut self, sum: &Expression, bound: i64, condition: Atom) -> bool {
        let positive = |&(weight, atom): &(i128, Atom)| {
            (weight.abs() as i64, if weight > 0 { atom } else { !atom })
        };
        let (mut flags, mut terms) = (Vec::from_iter(sum.flags.iter().map(positive)), Vec::new());
        for &(weight, raw) in &sum.ints {
            let Some(x) = self.rise(weight, raw) else {
                return false;
            };
            let (weight, word) = (weight.abs() as i64, self.store.word(x.cell));
            let range = weight * self.store.max(x);
            match x.is_small() && word == 1 << lowest(word) | 1 << highest(word) {
                true => flags.push((range, x.at_least(1))),
                false => terms.push(Term { weight, range, x }),
            }
        }
        flags.sort_by_cached_key(|flag| Reverse(flag.0));
        terms.sort_by_cached_key(|term| Reverse(term.range));
        let total: i64 = flags.iter().map(|flag| flag.0).sum();
        let is_near = |term: &Term| {
            !term.x.is_small() && term.weight == 1 && i128::from(term.x.offset).abs() < NARROW
        };
        match (&flags[..], &terms[..]) {
            ([.., lightest], []) if total - lightest.0 <= bound => {
                self.forbid(flags.iter().map(|flag| flag.1).chain([condition]));
            }
            ([], [only]) => self.forbid([condition, !only.x.at_most(bound / only.weight)]),
            ([], [a, b]) if is_near(a) && is_near(b) => self.precede(Precedence {
                condition,
                from: a.x.cell,
                to: b.x.cell ^ 1,
                gap: a.x.offset + b.x.offset - 1 - bound,
                origin: self.origin,
            }),
            _ => self.post(Propagator::Sum(Sum {
                flags: flags.into(),
                terms: terms.into(),
                bound,
                condition,
                memo: 0,
            })),
        }
        true
    }

    fn precede(&mut self, precedence: Precedence) {
        for one in [precedence, precedence.mirrored()] {
            self.listen.precedences.push((one.from, one));
            if !self.store.holds(one.condition) {
                self.listen.precedences.push((one.condition.cell(), one));
            }
        }
    }
}

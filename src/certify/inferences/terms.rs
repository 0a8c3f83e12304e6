//! Reads and narrows the views of a model, through what its variables are known to equal.

use num_integer::Integer;

use super::domains::{Atom, Domains, Slot};
use crate::model::constraints::{Literal, View};

/// From the first to the second, and empty if that is less.
pub(super) type Interval = (i128, i128);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Measure {
    Value(Slot),
    /// 1 where the atom holds, and else 0.
    Truth(Atom),
}

impl Measure {
    pub fn slot(self) -> Slot {
        match self {
            Measure::Value(slot) => slot,
            Measure::Truth(atom) => atom.slot,
        }
    }
}

/// `scale` times a measure, plus `offset`. Whoever makes one sees to it that 128 bits hold the
/// product and the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub measure: Measure,
    pub scale: i128,
    pub offset: i128,
}

impl Term {
    pub fn new(measure: Measure) -> Self {
        Term {
            measure,
            scale: 1,
            offset: 0,
        }
    }

    pub fn of(slot: Slot) -> Self {
        Term::new(Measure::Value(slot))
    }

    pub fn constant(value: i128) -> Self {
        Term::of(0).scaled(1, value)
    }

    pub fn scaled(self, scale: i128, offset: i128) -> Self {
        match scale {
            0 => Term::constant(offset),
            _ => Term {
                measure: self.measure,
                scale: self.scale * scale,
                offset: self.offset * scale + offset,
            },
        }
    }

    fn at(self, raw: i64) -> i128 {
        self.scale * i128::from(raw) + self.offset
    }

    /// The values of the measure that put it within an interval, which is within its bounds.
    fn preimage(self, (low, high): Interval) -> Interval {
        let (low, high) = (low - self.offset, high - self.offset);
        let (low, high) = if self.scale > 0 {
            (low, high)
        } else {
            (high, low)
        };
        match self.scale {
            1 | -1 => (low * self.scale, high * self.scale),
            scale => (
                Integer::div_ceil(&low, &scale),
                Integer::div_floor(&high, &scale),
            ),
        }
    }
}

pub(super) fn meet(a: Interval, b: Interval) -> Option<Interval> {
    Some((a.0.max(b.0), a.1.min(b.1))).filter(|(low, high)| low <= high)
}

impl Domains {
    /// What `slot` equals, in terms of an atom or of a slot that is bound to nothing else.
    pub fn resolved(&self, slot: Slot) -> Term {
        // Binds a slot past the one that it is bound to, and returns that one if it could.
        let shorten = |slot: Slot| {
            let own = self.bindings[slot as usize].get();
            let Measure::Value(next) = own.measure else {
                return None;
            };
            let further = self.bindings[next as usize].get();
            (further.measure != own.measure).then(|| {
                self.bindings[slot as usize].set(further.scaled(own.scale, own.offset));
                next
            })
        };
        while let Some(next) = shorten(slot) {
            shorten(next);
        }
        self.bindings[slot as usize].get()
    }

    pub fn term(&self, view: View) -> Term {
        (self.resolved(view.variable + 1)).scaled(view.scale.into(), view.offset.into())
    }

    pub fn terms(&self, views: &[View]) -> Vec<Term> {
        views.iter().map(|&view| self.term(view)).collect()
    }

    /// The atom that a literal is, where no literal stands for what is true.
    pub fn literal(&self, literal: impl Into<Option<Literal>>) -> Atom {
        let Some(literal) = literal.into() else {
            return Atom::TRUE;
        };
        let is_one = self.equality(self.resolved(literal.variable + 1), 1);
        if literal.is_positive { is_one } else { !is_one }
    }

    /// An atom that holds just when `term` is `value`, among the values that are left.
    pub fn equality(&self, term: Term, value: i128) -> Atom {
        let Some((raw, _)) = self.raw_within(term, (value, value)) else {
            return !Atom::TRUE;
        };
        match term.measure {
            Measure::Truth(atom) if raw == 1 => atom,
            Measure::Truth(atom) => !atom,
            Measure::Value(slot) => Atom {
                bits: 1,
                ..Atom::at_least(slot, raw as i64)
            },
        }
    }

    pub fn raw_ends(&self, measure: Measure) -> (i64, i64) {
        match measure {
            Measure::Value(slot) => self.ends(slot),
            Measure::Truth(atom) => (self.holds(atom).into(), (!self.holds(!atom)).into()),
        }
    }

    pub fn bounds(&self, term: Term) -> Interval {
        let (low, high) = self.raw_ends(term.measure);
        let (a, b) = (term.at(low), term.at(high));
        (a.min(b), a.max(b))
    }

    pub fn value(&self, term: Term) -> Option<i128> {
        let (low, high) = self.raw_ends(term.measure);
        (low == high).then(|| term.at(low))
    }

    pub fn count(&self, term: Term) -> u128 {
        match term.measure {
            Measure::Value(slot) => self.size(slot),
            Measure::Truth(atom) => 1 + u128::from(self.truth(atom).is_none()),
        }
    }

    fn raw_within(&self, term: Term, range: Interval) -> Option<Interval> {
        let (low, high) = term.preimage(meet(self.bounds(term), range)?);
        (low <= high).then_some((low, high))
    }

    pub fn values_within(&self, term: Term, range: Interval) -> impl Iterator<Item = i128> {
        let (mut from, to) = self.raw_within(term, range).unwrap_or((1, 0));
        std::iter::from_fn(move || {
            let raw = match term.measure {
                _ if from > to => return None,
                Measure::Value(slot) => self.next(slot, from)?,
                Measure::Truth(_) => from as i64,
            };
            from = i128::from(raw) + 1;
            (from - 1 <= to).then(|| term.at(raw))
        })
    }

    pub fn values(&self, term: Term) -> impl Iterator<Item = i128> {
        self.values_within(term, (i128::MIN, i128::MAX))
    }

    pub fn contains(&self, term: Term, value: i128) -> bool {
        match (self.raw_within(term, (value, value)), term.measure) {
            (Some((raw, _)), Measure::Value(slot)) => self.window(slot, raw) & 1 == 1,
            (within, _) => within.is_some(),
        }
    }

    /// Keeps `term` within `range`, and returns whether it can be.
    pub fn restrict(&mut self, term: Term, range: Interval) -> bool {
        match (self.raw_within(term, range), term.measure) {
            (None, _) => false,
            (Some((low, high)), Measure::Value(slot)) => self.narrow(slot, low, high),
            (Some((0, 0)), Measure::Truth(atom)) => self.impose(!atom),
            (Some((1, 1)), Measure::Truth(atom)) => self.impose(atom),
            (Some(_), Measure::Truth(_)) => true,
        }
    }

    /// Whether the terms can have these values all at once. Several may read one slot.
    pub fn admits(&mut self, mut pairs: impl Iterator<Item = (Term, i128)> + Clone) -> bool {
        (pairs.clone()).all(|(term, value)| self.contains(term, value))
            && self.trial(|own| pairs.all(|(term, value)| own.restrict(term, (value, value))))
    }
}

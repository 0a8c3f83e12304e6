//! Clauses, parities and sets of values, as nogoods and atoms.

use super::Compiler;
use super::presolve::preimage;
use super::variables::Affine;
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::parity::Parity;
use crate::backends::propagate::solver::nogoods::simplify;
use crate::backends::propagate::store::{Atom, Domains, Int, Reason, Shape, low_bits};
use crate::backends::propagate::tuning::MOST_SPELLED_OUT;
use crate::model::constraints::{Domain, Literal};

/// Joins ascending values into the intervals that they fill.
pub fn intervals_of(values: impl IntoIterator<Item = i64>) -> Vec<(i64, i64)> {
    let mut intervals: Vec<(i64, i64)> = Vec::new();
    for value in values {
        match intervals.last_mut() {
            Some(last) if value.abs_diff(last.1) <= 1 => last.1 = value,
            _ => intervals.push((value, value)),
        }
    }
    intervals
}

impl Compiler<'_> {
    pub fn require(&mut self, atom: Atom) {
        if let Some(recorder) = self.recorder.as_mut().filter(|_| !self.store.holds(atom)) {
            recorder.claim(self.origin, recorder.legend().claim(atom));
        }
        self.is_refuted |= self.store.impose(atom, Reason::NONE).is_err();
    }

    pub fn forbid(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let mut own = std::mem::take(&mut self.scratch);
        own.clear();
        own.extend(atoms);
        match (simplify(&mut own, &self.store), &own[..]) {
            (false, _) => {}
            (_, []) => self.require(Atom::FALSE),
            (_, &[atom]) => self.require(!atom),
            _ => {
                self.nogoods.push(own.iter().copied());
                self.nogood_origins.push(self.origin);
            }
        }
        self.scratch = own;
    }

    pub fn equivalent(&mut self, a: Atom, b: Atom) {
        self.forbid([a, !b]);
        self.forbid([!a, b]);
    }

    pub fn clause(&mut self, literals: &[Literal], reified: Option<Literal>) {
        let mut failed = Vec::from_iter(literals.iter().map(|&literal| self.atom(!literal)));
        if !simplify(&mut failed, &self.store) {
            return self.define(reified, Atom::TRUE);
        }
        if let [only] = failed[..] {
            return self.define(reified, !only);
        }
        let truth = self.truth(reified);
        self.forbid(failed.iter().copied().chain([truth]));
        failed.iter().for_each(|&atom| self.forbid([!atom, !truth]));
    }

    pub fn parity(&mut self, literals: &[Literal], is_odd: bool) {
        let atoms = Vec::from_iter(literals.iter().map(|&literal| self.atom(literal)));
        if atoms.len() > MOST_SPELLED_OUT {
            let (atoms, open) = (atoms.into(), [0; 2]);
            return self.post(Propagator::Parity(Parity {
                atoms,
                is_odd,
                open,
            }));
        }
        for held in (0..1_u32 << atoms.len()).filter(|held| (held.count_ones() % 2 == 1) != is_odd)
        {
            let sign = |(at, &atom): (usize, &Atom)| if held >> at & 1 == 1 { atom } else { !atom };
            self.forbid(atoms.iter().enumerate().map(sign));
        }
    }

    pub fn member(&mut self, value: Affine, set: &Domain, reified: Option<Literal>) {
        if value.scale == 0 {
            return self.define(reified, Atom::constant(set.contains(value.offset as i64)));
        }
        if !set.has_gaps() {
            return self.between(value, (set.low().into(), set.high().into()), reified);
        }
        let (low, high) = self.store.bounds(value.raw);
        let raw = set.values().filter_map(|member| value.solve(member.into()));
        let mut raw = Vec::from_iter(raw.filter(|raw| (low..=high).contains(raw)));
        raw.sort_unstable();
        self.in_intervals(value.raw, &intervals_of(raw), reified);
    }

    /// `value`, which is no constant, is within `range`.
    pub fn between(&mut self, value: Affine, range: (i128, i128), reified: Option<Literal>) {
        let (from, to) = preimage(value.scale, value.offset, range);
        let (low, high) = self.store.bounds(value.raw);
        let (from, to) = (from.max(low.into()), to.min(high.into()));
        let interval = (from <= to).then_some((from as i64, to as i64));
        self.in_intervals(value.raw, interval.as_slice(), reified);
    }

    /// The intervals are ascending, apart, and within the bounds of the raw variable `x`.
    pub fn in_intervals(&mut self, x: Int, intervals: &[(i64, i64)], reified: Option<Literal>) {
        let (low, high) = self.store.bounds(x);
        let bits = |&(from, to): &(i64, i64)| low_bits(to + 1) & !low_bits(from);
        let atom = match *intervals {
            [] => Atom::FALSE,
            _ if x.is_small() => Atom::within(x.cell, intervals.iter().map(bits).sum()),
            [(from, to)] if from == low => x.at_most(to),
            [(from, to)] if to == high => x.at_least(from),
            [(from, to)] if from == to && x.has_holes() => !x.differs(from),
            _ => {
                let truth = self.truth(reified);
                return self.link_intervals(x, intervals, truth);
            }
        };
        self.define(reified, atom);
    }

    pub fn link_intervals(&mut self, x: Int, intervals: &[(i64, i64)], truth: Atom) {
        self.forbid([truth, !x.at_least(intervals[0].0)]);
        self.forbid([truth, !x.at_most(intervals[intervals.len() - 1].1)]);
        let gaps = intervals
            .windows(2)
            .map(|pair| (truth, (pair[0].1 + 1, pair[1].0 - 1)));
        for (case, (from, to)) in gaps.chain(intervals.iter().map(|&interval| (!truth, interval))) {
            if x.shape == Shape::Paged && (from == to || self.store.holds(case)) {
                (from..=to).for_each(|value| self.forbid([case, !x.differs(value)]));
            } else {
                self.forbid([case, x.at_least(from), x.at_most(to)]);
            }
        }
    }
}

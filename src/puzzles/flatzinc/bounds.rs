//! Bounds for each `var int`, drawn from the constraints by interval arithmetic.
//!
//! Other solvers give such a variable 32 bits. That would make "unsatisfiable", "optimal" and a
//! count claims about another model. So where we make a bound up, we also say when it did not matter.

use itertools::Itertools;

use super::builtins::{Builtin, Relation};
use super::program::{Atom, Call, Program};

/// Stands for no bound. Anything beyond 64 bits counts as none.
const FAR: i128 = 1 << 64;

type Interval = [i128; 2];

fn is_near(end: i128) -> bool {
    i64::try_from(end).is_ok()
}

fn hull(values: impl IntoIterator<Item = i128>) -> Interval {
    let extremes = values.into_iter().minmax().into_option();
    extremes.map_or([0, 0], Into::into)
}

fn magnitude([low, high]: Interval) -> i128 {
    low.abs().max(high.abs())
}

#[derive(Clone)]
pub(super) struct Bounds<'p> {
    program: &'p Program,
    /// For each `var int`, the calls that may bound it or be bounded by it.
    users: Vec<Vec<usize>>,
    intervals: Vec<Interval>,
    /// The variables that have gained a bound since their constraints were last looked at.
    changed: Vec<u32>,
}

impl<'p> Bounds<'p> {
    pub fn infer(program: &'p Program) -> Self {
        let hulls = (program.variables.iter()).map(|own| own.domain.as_ref().map(|set| set.hull()));
        let intervals = hulls.map(|hull| hull.map_or([-FAR, FAR], |hull| ends(&hull)));
        let mut users = vec![Vec::new(); program.variables.len()];
        let calls = program.calls.iter().enumerate();
        for (index, call) in calls.filter(|(_, call)| call.reified.is_none()) {
            for &atom in call.arguments.iter().flat_map(|argument| argument.atoms()) {
                if let Atom::Variable(number) = atom
                    && program.variables[number as usize].domain.is_none()
                {
                    users[number as usize].push(index);
                }
            }
        }
        let changed = (0..users.len() as u32).collect();
        let mut bounds = Bounds {
            program,
            users,
            intervals: intervals.collect(),
            changed,
        };
        bounds.settle();
        bounds
    }

    fn settle(&mut self) {
        while !self.changed.is_empty() {
            let due = self
                .changed
                .drain(..)
                .flat_map(|own| &self.users[own as usize]);
            for index in due.copied().sorted_unstable().dedup() {
                self.draw_from(&self.program.calls[index]);
            }
        }
    }

    /// The first variable that lacks a bound.
    pub fn unbounded(&self) -> Option<usize> {
        self.intervals
            .iter()
            .position(|own| !own.iter().all(|&end| is_near(end)))
    }

    /// The least and the greatest value of each variable. One that lacks a bound gets `reach` values past
    /// zero or past its other bound, and what that implies for later ones is drawn before their turn.
    pub fn ranges(mut self, reach: i128) -> Vec<[i64; 2]> {
        for number in 0..self.intervals.len() {
            let [low, high] = self.intervals[number].map(|end| if is_near(end) { end } else { 0 });
            let made_up = [high.min(0) - reach, low.max(0) + reach];
            self.limit(
                Atom::Variable(number as u32),
                made_up.map(|end| end.clamp(i64::MIN.into(), i64::MAX.into())),
            );
            self.settle();
        }
        self.intervals
            .iter()
            .map(|own| own.map(|end| end as i64))
            .collect()
    }

    /// Whether every solution that costs less than `cost`, if that is given, is within `ranges`.
    pub fn has_all_below(&self, cost: Option<i128>, ranges: &[[i64; 2]]) -> bool {
        let mut better = self.clone();
        match self.program.objective.zip(cost) {
            Some(((Atom::Variable(number), is_maximised), cost)) => {
                let [low, high] = &mut better.intervals[number as usize];
                match is_maximised {
                    true => *low = (1 - cost).max(*low),
                    false => *high = (cost - 1).min(*high),
                }
                better.changed.push(number);
            }
            Some(((Atom::Fixed(_), _), _)) => return true,
            None => {}
        }
        better.settle();
        // An end that `ranges` has from the same rules may be the tighter one, which only claims less.
        let is_inside = |([low, high], range): (&Interval, &[i64; 2])| {
            *low >= range[0].into() && *high <= range[1].into()
        };
        let is_empty = |&[low, high]: &Interval| is_near(low) && is_near(high) && low > high;
        better.intervals.iter().any(is_empty) || better.intervals.iter().zip(ranges).all(is_inside)
    }
}

fn ends(range: &std::ops::RangeInclusive<i64>) -> Interval {
    [*range.start(), *range.end()].map(i128::from)
}

impl Bounds<'_> {
    fn of(&self, atom: Atom) -> Interval {
        match atom {
            Atom::Fixed(number) => [number.into(); 2],
            Atom::Variable(number) => self.intervals[number as usize],
        }
    }

    /// Only a missing bound is filled in, so that this ends. The backends do the narrowing.
    fn limit(&mut self, atom: Atom, limits: Interval) {
        let Atom::Variable(number) = atom else { return };
        for (own, new) in self.intervals[number as usize].iter_mut().zip(limits) {
            if !is_near(*own) && is_near(new) {
                *own = new;
                self.changed.push(number);
            }
        }
    }

    /// The sum of `terms` is at most zero.
    fn at_most_zero(&mut self, terms: &[(i128, Atom)]) {
        let least = |&(coefficient, atom): &(i128, Atom)| {
            let end = self.of(atom)[usize::from(coefficient < 0)];
            is_near(end).then(|| coefficient * end)
        };
        let leasts = terms.iter().map(least).collect_vec();
        let open = leasts.iter().filter(|least| least.is_none()).count();
        let total = (leasts.iter().flatten()).try_fold(0_i128, |sum, &own| sum.checked_add(own));
        for (&(coefficient, atom), least) in terms.iter().zip(leasts) {
            let room = total.and_then(|total| least.unwrap_or(0).checked_sub(total));
            if let Some(room) = room.filter(|_| open == usize::from(least.is_none())) {
                let most = room.div_euclid(coefficient.abs()).clamp(-FAR, FAR);
                let is_rising = coefficient > 0;
                self.limit(
                    atom,
                    if is_rising {
                        [-FAR, most]
                    } else {
                        [-most, FAR]
                    },
                );
            }
        }
    }

    fn linear(&mut self, terms: impl IntoIterator<Item = (i64, Atom)>, relation: Relation) {
        let terms = terms.into_iter().filter(|term| term.0 != 0);
        let mut terms = terms.map(|(k, atom)| (k.into(), atom)).collect_vec();
        if relation != Relation::NotEqual {
            self.at_most_zero(&terms);
        }
        if relation == Relation::Equal {
            terms.iter_mut().for_each(|term| term.0 = -term.0);
            self.at_most_zero(&terms);
        }
    }

    fn limit_all(&mut self, atoms: &[Atom], limits: Interval) {
        atoms.iter().for_each(|&atom| self.limit(atom, limits));
    }

    /// A factor is no larger than its product, unless the other may be zero.
    fn limit_factors(&mut self, [a, b]: [Atom; 2], product: Atom) {
        if a == b {
            self.limit(product, [0, FAR]);
        }
        let most = magnitude(self.of(product));
        for (own, other) in [(a, b), (b, a)] {
            let is_never_zero = |atom: Atom| self.of(atom)[0] > 0 || self.of(atom)[1] < 0;
            if own == other || is_never_zero(other) || is_never_zero(product) {
                self.limit(own, [-most, most]);
            }
        }
    }

    fn draw_from(&mut self, call: &Call) {
        let atom = |place: usize| call.atom(place);
        match call.builtin {
            Builtin::Compare(relation) => self.linear([(1, atom(0)), (-1, atom(1))], relation),
            Builtin::Linear(relation) => {
                let terms = call.numbers(0).zip(call.atoms(1).iter().copied());
                self.linear(terms.chain([(-1, atom(2))]), relation);
            }
            Builtin::Plus => {
                self.linear([(1, atom(0)), (1, atom(1)), (-1, atom(2))], Relation::Equal);
            }
            Builtin::Member => self.limit(atom(0), ends(&call.set(1).hull())),
            Builtin::Absolute => {
                let most = magnitude(self.of(atom(1)));
                self.limit(atom(0), [-most, most]);
                self.limit(atom(1), [0, magnitude(self.of(atom(0)))]);
            }
            Builtin::Times | Builtin::Quotient | Builtin::Remainder | Builtin::Power => {
                let [left, right] = [0, 1].map(|place| magnitude(self.of(atom(place))));
                let most = match call.builtin {
                    Builtin::Times => left.saturating_mul(right),
                    Builtin::Quotient => left,
                    Builtin::Remainder => left.min(right),
                    _ => left.saturating_pow(right.min(64) as u32).max(1),
                };
                if call.builtin == Builtin::Times {
                    self.limit_factors([atom(0), atom(1)], atom(2));
                }
                self.limit(atom(2), [-most, most]);
            }
            Builtin::Minimum | Builtin::Maximum => {
                let (result, operands) = call.arguments.split_last().expect("it has a result");
                let atoms = operands.iter().flat_map(|operand| operand.atoms());
                let ([low, high], is_maximum) =
                    (self.of(result.atoms()[0]), call.builtin == Builtin::Maximum);
                for &own in atoms.clone() {
                    self.limit(own, if is_maximum { [-FAR, high] } else { [low, FAR] });
                }
                self.limit_all(result.atoms(), hull(atoms.flat_map(|&own| self.of(own))));
            }
            Builtin::Element => {
                let entries = call.atoms(1);
                self.limit(atom(0), [1, entries.len() as i128]);
                self.limit(atom(2), hull(entries.iter().flat_map(|&own| self.of(own))));
            }
            Builtin::Table => self.limit_all(call.atoms(0), hull(call.numbers(1).map(i128::from))),
            Builtin::Cardinality => self.limit_all(call.atoms(2), [0, call.atoms(0).len() as i128]),
            Builtin::Inverse | Builtin::BinPacking => {
                let (places, total) = (call.atoms(0).len() as i128, call.atoms(1).len() as i128);
                let from = |place: usize, count: i128| {
                    [0, count].map(|own| i128::from(call.first_index(place)) + own)
                };
                if call.builtin == Builtin::Inverse {
                    self.limit_all(call.atoms(0), from(3, total));
                    self.limit_all(call.atoms(1), from(2, places));
                } else {
                    let most: i128 = call.numbers(2).map(|own| i128::from(own).abs()).sum();
                    self.limit_all(call.atoms(0), [-most, most]);
                    self.limit_all(call.atoms(1), from(3, places));
                }
            }
            Builtin::Regular => self.limit_all(call.atoms(0), [1, call.number(2).into()]),
            Builtin::Circuit | Builtin::Subcircuit => {
                let (next, first) = (call.atoms(0), i128::from(call.first_index(1)));
                self.limit_all(next, [first, first + next.len() as i128]);
            }
            _ => {}
        }
    }
}

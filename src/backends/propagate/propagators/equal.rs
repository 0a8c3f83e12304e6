//! `a = b`, reified, to domain consistency where both can have holes.

use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{
    Atom, Domains, Explanation, Int, Outcome, Reason, Store, low_bits,
};
use crate::backends::propagate::tuning::work;

/// The hints of [`equate`] are below this: twice what changed, and one more for the second variable.
pub const EQUATED: u32 = 6;
const MIN: u32 = 0;
const MAX: u32 = 2;
const VALUES: u32 = 4;
const DISJOINT: u32 = EQUATED;
const SAME: u32 = EQUATED + 1;
const REMOVED: u32 = EQUATED + 2;

/// The windows that cover the values from `low` to `high`, each with the bits that are among them.
fn windows(low: i64, high: i64) -> impl Iterator<Item = (i64, u64)> {
    (low..=high)
        .step_by(64)
        .map(move |from| (from, low_bits(high - from + 1)))
}

/// Gives two variables the same domain.
pub fn equate(store: &mut Store, pair: [Int; 2], id: u32) -> Outcome {
    for side in 0..2 {
        let (x, other) = (pair[side], pair[1 - side]);
        let reason = |what: u32| Reason::new(id, what + side as u32);
        store.work += 2 * work::TERM;
        if !x.is_small() {
            store.set_min(x, store.min(other), reason(MIN))?;
            store.set_max(x, store.max(other), reason(MAX))?;
        }
        if x.is_small() || x.has_holes() && other.has_holes() {
            for (from, bits) in windows(store.min(x), store.max(x)) {
                store.work += 2 * work::TERM;
                store.remove_window(x, from, bits & !store.window(other, from), reason(VALUES))?;
            }
        }
    }
    Ok(())
}

pub fn explain_equated(hint: u32, pair: [Int; 2], why: &mut Explanation<'_>) {
    let side = hint as usize % 2;
    let (x, other) = (pair[side], pair[1 - side]);
    match hint & !1 {
        MIN => why.at_least(other, why.last_below(x) + 1),
        MAX => why.at_most(other, why.first_above(x) - 1),
        _ => why.removed(x).for_each(|value| why.lacks(other, value)),
    }
}

#[inline]
pub fn are_disjoint(domains: &impl Domains, a: Int, b: Int) -> bool {
    let (low, high) = (
        domains.min(a).max(domains.min(b)),
        domains.max(a).min(domains.max(b)),
    );
    let is_apart = |(from, _)| domains.window(a, from) & domains.window(b, from) == 0;
    low > high || a.has_holes() && b.has_holes() && windows(low, high).all(is_apart)
}

pub fn explain_disjoint(a: Int, b: Int, why: &mut Explanation<'_>) {
    // Of two single values the lesser is named, as large ones are many and mostly alike.
    let (a, b) = if (why.spare(a), why.min(a)) <= (why.spare(b), why.min(b)) {
        (a, b)
    } else {
        (b, a)
    };
    let (low, high) = why.bounds(a);
    // A small variable's holes keep it apart from one that has none, too.
    if a.has_holes() && b.has_holes() || low <= why.max(b) && why.min(b) <= high {
        let (a, b) = if a.has_holes() { (a, b) } else { (b, a) };
        let (low, high) = why.bounds(a);
        why.domain(a);
        for (from, _) in windows(low, high) {
            why.lacks_window(b, from, why.window(a, from));
        }
    } else if high < why.min(b) {
        why.at_most(a, high);
        why.at_least(b, high + 1);
    } else {
        why.at_least(a, low);
        why.at_most(b, low - 1);
    }
}

/// `truth` holds just when the two are equal.
#[derive(Clone)]
pub struct Equal {
    pub pair: [Int; 2],
    pub truth: Atom,
}

impl Propagate for Equal {
    fn traits(&self) -> Traits {
        Priority::Fast.required()
    }

    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
        let is_lazy = store.holds(!self.truth) && self.pair.iter().all(|x| x.has_holes());
        listen.ints(&self.pair, if is_lazy { event::FIXED } else { event::ANY });
        listen.atom(self.truth);
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let [a, b] = self.pair;
        if store.holds(self.truth) {
            return equate(store, self.pair, id);
        }
        store.work += 2 * work::TERM;
        match (store.holds(!self.truth), store.value(a), store.value(b)) {
            (true, _, Some(value)) => store.remove(a, value, Reason::new(id, REMOVED)),
            (true, Some(value), _) => store.remove(b, value, Reason::new(id, REMOVED + 1)),
            (true, ..) => Ok(()),
            (_, Some(a), Some(b)) if a == b => store.impose(self.truth, Reason::new(id, SAME)),
            _ if are_disjoint(store, a, b) => store.impose(!self.truth, Reason::new(id, DISJOINT)),
            _ => Ok(()),
        }
    }

    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let [a, b] = self.pair;
        match hint {
            ..EQUATED => {
                why.add(self.truth);
                explain_equated(hint, self.pair, why);
            }
            DISJOINT => explain_disjoint(a, b, why),
            SAME => self.pair.iter().for_each(|&x| why.domain(x)),
            _ => {
                why.add(!self.truth);
                why.domain(if hint == REMOVED { b } else { a });
            }
        }
    }

    fn is_entailed(&self, store: &Store) -> bool {
        store.holds(!self.truth) && are_disjoint(store, self.pair[0], self.pair[1])
    }
}

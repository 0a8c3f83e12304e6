//! The entry at a variable index. The index is domain consistent; so is a small result, and any
//! other is bounds consistent until the index is fixed.

use std::sync::Arc;

use super::equal::{EQUATED, are_disjoint, equate, explain_disjoint, explain_equated};
use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Domains, Explanation, Int, Outcome, Reason, Store, ones};
use crate::backends::propagate::tuning::work;

const INDEX: u32 = EQUATED;
const MIN: u32 = EQUATED + 1;
const MAX: u32 = EQUATED + 2;
const VALUES: u32 = EQUATED + 3;

/// The index has no value that is not a place among the entries.
#[derive(Clone)]
pub struct Element {
    pub index: Int,
    pub entries: Arc<[Int]>,
    pub result: Int,
    /// Whether the entries are constants, and the other two are different variables.
    pub is_lookup: bool,
}

impl Propagate for Element {
    fn traits(&self) -> Traits {
        // A bound of the result may land on a hole, and move on.
        let is_exact = self.index.has_holes() && !self.result.has_holes();
        Priority::Linear
            .required()
            .idempotent_if(self.is_lookup && is_exact)
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(
            self.entries.iter().chain([&self.index, &self.result]),
            event::ANY,
        );
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let Element { index, result, .. } = *self;
        let (first, last) = store.bounds(index);
        if first == last {
            return equate(store, [result, self.entries[first as usize]], id);
        }
        let (floor, ceiling) = store.bounds(result);
        let (wanted, mut reached) = (store.window(result, floor), 0);
        let (mut least, mut most) = (i64::MAX, i64::MIN);
        for from in (first..=last).step_by(64) {
            let (places, mut lost) = (store.window(index, from), 0);
            store.work += 2 * work::TERM * u64::from(places.count_ones());
            for bit in ones(places) {
                let entry = self.entries[from as usize + bit];
                if result.is_small() {
                    let values = store.window(entry, floor) & wanted;
                    (lost, reached) = (lost | u64::from(values == 0) << bit, reached | values);
                    continue;
                }
                let (low, high) = store.bounds(entry);
                let is_lost = (low > ceiling) | (high < floor)
                    || result.has_holes() && are_disjoint(store, entry, result);
                lost |= u64::from(is_lost) << bit;
                // An index without holes may have to keep it.
                let is_left = !is_lost | !index.has_holes();
                least = least.min(if is_left { low } else { i64::MAX });
                most = most.max(if is_left { high } else { i64::MIN });
            }
            store.remove_window(index, from, lost, Reason::new(id, INDEX))?;
        }
        if result.is_small() {
            return store.remove_window(result, floor, !reached, Reason::new(id, VALUES));
        }
        store.set_min(result, least, Reason::new(id, MIN))?;
        store.set_max(result, most, Reason::new(id, MAX))
    }

    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let Element { index, result, .. } = *self;
        if hint < EQUATED {
            why.domain(index);
            return explain_equated(hint, [result, self.entries[why.min(index) as usize]], why);
        }
        if hint == INDEX {
            let entries = why.removed(index).map(|place| self.entries[place as usize]);
            return entries.for_each(|entry| explain_disjoint(entry, result, why));
        }
        for (place, &entry) in (0..).zip(self.entries.iter()) {
            let is_clear = match hint {
                MIN => why.min(entry) > why.last_below(result),
                MAX => why.max(entry) < why.first_above(result),
                _ => why.removed(result).all(|value| !why.contains(entry, value)),
            };
            let is_free = is_clear && entry.cells().all(|cell| why.is_unchanged(cell));
            match hint {
                _ if is_free => {}
                _ if !why.contains(index, place) => why.lacks(index, place),
                MIN => why.at_least(entry, why.last_below(result) + 1),
                MAX => why.at_most(entry, why.first_above(result) - 1),
                _ => why
                    .removed(result)
                    .for_each(|value| why.lacks(entry, value)),
            }
        }
    }
}

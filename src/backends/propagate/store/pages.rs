//! Pages: the single values of a domain that is wider than a word.
//!
//! A page is a set cell of 63 values and one more bit, which says that the variable may still be on
//! another page. So each page is a small variable in its own right, and `x = v` is a single atom.
//! The store keeps the pages and the bounds in step. A value's *place* is its number from 0.

use super::int::{highest, low_bits, lowest, shifted};
use super::{Atom, Domains, Explanation, Int, Reason, Store};

pub const PAGE: i64 = 63;
pub const ELSEWHERE: u64 = 1 << PAGE;
pub const VALUES: u64 = !ELSEWHERE;

/// The hint for a bound that moved past holes, and not because a page was chosen.
const PAST_HOLES: u32 = 0;

/// `owner` is always the variable's first cell.
#[inline]
fn page_of(owner: u32, place: i64) -> u32 {
    owner + 2 + place as u32 / PAGE as u32
}

#[inline]
pub fn start(owner: u32, page: u32) -> i64 {
    i64::from(page - owner - 2) * PAGE
}

#[inline]
pub fn without(owner: u32, place: i64) -> Atom {
    Atom::without(page_of(owner, place), 1 << (place as u32 % PAGE as u32))
}

/// The bits of a page for the places from `low` to `high`.
#[inline]
fn between(owner: u32, page: u32, low: i64, high: i64) -> u64 {
    let start = start(owner, page);
    low_bits(high + 1 - start) & !low_bits(low - start) & VALUES
}

/// The 64 places from `from`, as bits.
pub fn window(domains: &(impl Domains + ?Sized), x: Int, from: i64) -> u64 {
    let (owner, last) = (x.first_cell(), i64::from(x.pages) * PAGE - 1);
    if !(-63..=last).contains(&from) {
        return 0;
    }
    let part = |page| shifted(domains.word(page) & VALUES, start(owner, page) - from);
    part(page_of(owner, from.max(0))) | part(page_of(owner, (from + 63).min(last)))
}

fn places(domains: &impl Domains, owner: u32) -> (i64, i64) {
    (domains.word(owner) as i64, !domains.word(owner + 1) as i64)
}

impl Store {
    pub(super) fn push_pages(&mut self, owner: u32, last: i64) {
        for page in page_of(owner, 0)..=page_of(owner, last) {
            let elsewhere = if last < PAGE { 0 } else { ELSEWHERE };
            self.push_cell(between(owner, page, 0, last) | elsewhere, false, owner);
        }
    }

    /// Brings the rest of a variable into step with its `cell`, which was `old`. It cannot fail, as
    /// both bounds are always values that are left.
    pub(super) fn follow(&mut self, owner: u32, cell: u32, old: u64) {
        let (mut low, mut high) = places(self, owner);
        let before = match cell - owner {
            0 => (old as i64, high),
            1 => (low, !old as i64),
            _ => (low, high),
        };
        let mut hint = PAST_HOLES;
        if cell > owner + 1 && old & !self.word(cell) & ELSEWHERE != 0 {
            let start = start(owner, cell);
            (low, high, hint) = (low.max(start), high.min(start + PAGE - 1), cell);
        }
        let left = |page| (page, self.word(page) & between(owner, page, low, high));
        let filled = (page_of(owner, low)..=page_of(owner, high)).map(left);
        let filled = filled.filter(|&(_, bits)| bits != 0);
        let (Some(first), Some(last)) = (filled.clone().next(), filled.clone().next_back()) else {
            unreachable!("a paged variable keeps a value");
        };
        low = start(owner, first.0) + lowest(first.1);
        high = start(owner, last.0) + highest(last.1);
        let reason = Reason::new(Reason::PAGES, hint);
        self.overwrite(owner, low as u64, reason);
        self.overwrite(owner + 1, !high as u64, reason);
        if (low, high) == before {
            return;
        }
        let (below, above) = (page_of(owner, before.0), page_of(owner, before.1));
        for page in (below..=first.0).chain(last.0..=above) {
            let is_chosen = first.0 == page && last.0 == page;
            let kept = between(owner, page, low, high) | if is_chosen { 0 } else { ELSEWHERE };
            self.overwrite(page, self.word(page) & kept, reason);
        }
    }
}

impl Explanation<'_> {
    /// Explains a change that [`Store::follow`] made.
    pub fn of_pages(&mut self, hint: u32) {
        let (goal, cell) = (self.goal, self.goal.cell());
        let owner = self.store.owner(cell);
        let (low, high) = places(self, owner);
        if !goal.is_bound() {
            let start = start(owner, cell);
            let bits = goal.bits() & VALUES;
            let below = bits & low_bits(low - start);
            if below != 0 {
                self.add(Atom::reaches(owner, start + highest(below) + 1));
            }
            if bits != below {
                self.add(Atom::reaches(owner + 1, -(start + lowest(bits ^ below))));
            }
            if goal.bits() & ELSEWHERE != 0 {
                self.add(Atom::reaches(owner, start));
                self.add(Atom::reaches(owner + 1, -(start + PAGE)));
            }
            return;
        }
        let (from, to) = match cell == owner {
            true => (low, goal.least() - 1),
            false => (-goal.least(), high),
        };
        if hint != PAST_HOLES {
            let gone = match cell == owner {
                true => between(owner, hint, 0, to),
                false => !between(owner, hint, 0, from - 1),
            };
            return self.add(Atom::without(hint, gone | ELSEWHERE));
        }
        self.add(goal.with(self.word(cell)));
        for page in page_of(owner, from)..=page_of(owner, to) {
            self.add(Atom::without(page, between(owner, page, from, to)));
        }
    }

    /// Adds that a paged variable has none of the values that it has lost.
    pub(super) fn holes(&mut self, x: Int) {
        let (owner, (low, high)) = (x.first_cell(), places(self, x.first_cell()));
        for page in page_of(owner, low)..=page_of(owner, high) {
            let gone = between(owner, page, low, high) & !self.word(page);
            self.add(Atom::without(page, gone));
        }
    }
}

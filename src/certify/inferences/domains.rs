//! The values that each variable may still have, and the scopes that undo their loss.
//!
//! A domain may keep a value that has been ruled out, and never loses one that has not.

use std::cell::Cell;
use std::ops::Not;

use super::terms::Term;

/// A wider domain cannot lose a value between its bounds.
const MOST_SPAN: u64 = 1 << 16;

/// A variable's number plus 1. Slot 0 always has the value 0.
pub(super) type Slot = u32;

/// Says that a slot's value is `base` plus one of `bits`, or with no bits that it is at least `base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Atom {
    pub slot: Slot,
    pub base: i64,
    pub bits: u64,
    pub is_positive: bool,
}

impl Atom {
    pub const TRUE: Atom = Atom::at_least(0, 0);

    pub const fn at_least(slot: Slot, base: i64) -> Self {
        Atom {
            slot,
            base,
            bits: 0,
            is_positive: true,
        }
    }

    pub fn holds_at(self, value: i64) -> bool {
        let place = value.abs_diff(self.base);
        let is_listed = self.bits == 0 || place < 64 && self.bits >> place & 1 == 1;
        (value >= self.base && is_listed) == self.is_positive
    }
}

impl Not for Atom {
    type Output = Atom;

    fn not(mut self) -> Atom {
        self.is_positive ^= true;
        self
    }
}

#[derive(Clone, Copy)]
struct Domain {
    /// Both are values that are left.
    low: i64,
    high: i64,
    /// The bounds outside every scope.
    widest: (i64, i64),
    /// Once it has a hole: the value of bit 0 of a word of `gone`, and that word's place.
    holes: Option<(i64, usize)>,
}

enum Undo {
    Bounds(Slot, i64, i64),
    Word(usize, u64),
}

/// A method that returns `false` has found a domain empty. The scope must then be closed.
#[derive(Default)]
pub(super) struct Domains {
    domains: Vec<Domain>,
    gone: Vec<u64>,
    trail: Vec<Undo>,
    scopes: Vec<usize>,
    /// What each slot is known to equal, which is at first itself.
    pub bindings: Vec<Cell<Term>>,
    /// How often a domain has been read, for the limits.
    pub reads: Cell<u64>,
}

impl Domains {
    pub fn new(bounds: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut domains = Domains::default();
        for (low, high) in [(0, 0)].into_iter().chain(bounds) {
            domains.push(low, high);
        }
        domains
    }

    pub fn push(&mut self, low: i64, high: i64) -> Slot {
        let slot = self.domains.len() as Slot;
        self.bindings.push(Cell::new(Term::of(slot)));
        self.domains.push(Domain {
            low,
            high,
            widest: (low, high),
            holes: None,
        });
        slot
    }

    pub fn slots(&self) -> usize {
        self.domains.len()
    }

    pub fn open(&mut self) {
        self.scopes.push(self.trail.len());
    }

    pub fn close(&mut self) {
        let start = self.scopes.pop().unwrap_or(0);
        for undo in self.trail.drain(start..).rev() {
            match undo {
                Undo::Word(at, word) => self.gone[at] = word,
                Undo::Bounds(slot, low, high) => {
                    let domain = &mut self.domains[slot as usize];
                    (domain.low, domain.high) = (low, high);
                }
            }
        }
    }

    /// Runs `attempt`, and then undoes what it has imposed.
    pub fn trial<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        self.open();
        let outcome = attempt(self);
        self.close();
        outcome
    }

    fn domain(&self, slot: Slot) -> &Domain {
        self.reads.update(|reads| reads + 1);
        &self.domains[slot as usize]
    }

    pub fn ends(&self, slot: Slot) -> (i64, i64) {
        let domain = self.domain(slot);
        (domain.low, domain.high)
    }

    pub fn widest(&self, slot: Slot) -> (i64, i64) {
        self.domain(slot).widest
    }

    /// Which of the 64 values from `from` are left.
    pub fn window(&self, slot: Slot, from: i128) -> u64 {
        let domain = self.domain(slot);
        let (first, last) = (
            i128::from(domain.low) - from,
            i128::from(domain.high) - from,
        );
        if first > 63 || last < 0 {
            return 0;
        }
        let within = u64::MAX << first.max(0) & u64::MAX >> (63 - last.min(63));
        let Some((at, shift)) = domain.holes.map(|holes| place(holes, from)) else {
            return within;
        };
        let gone = u128::from(self.gone[at + 1]) << 64 | u128::from(self.gone[at]);
        within & !((gone >> shift) as u64)
    }

    /// The least value that is left from `from` on.
    pub fn next(&self, slot: Slot, from: i128) -> Option<i64> {
        let (low, high) = self.ends(slot);
        let mut from = from.max(low.into());
        while from <= high.into() {
            match self.window(slot, from) {
                0 => from += 64,
                bits => return Some((from + i128::from(bits.trailing_zeros())) as i64),
            }
        }
        None
    }

    fn previous(&self, slot: Slot, to: i128) -> Option<i64> {
        let (low, high) = self.ends(slot);
        let mut to = to.min(high.into());
        while to >= low.into() {
            match self.window(slot, to - 63) {
                0 => to -= 64,
                bits => return Some((to - i128::from(bits.leading_zeros())) as i64),
            }
        }
        None
    }

    pub fn size(&self, slot: Slot) -> u128 {
        let &Domain {
            low, high, holes, ..
        } = self.domain(slot);
        let count = |from: i64| u128::from(self.window(slot, from.into()).count_ones());
        match holes {
            Some(_) => (low..=high).step_by(64).map(count).sum(),
            None => u128::from(high.abs_diff(low)) + 1,
        }
    }

    pub fn holds(&self, atom: Atom) -> bool {
        let (low, high) = self.ends(atom.slot);
        match (atom.bits, atom.is_positive) {
            (0, true) => low >= atom.base,
            (0, false) => high < atom.base,
            (bits, false) => self.window(atom.slot, atom.base.into()) & bits == 0,
            (bits, true) => {
                let has_ends = atom.holds_at(low) && atom.holds_at(high);
                has_ends && self.window(atom.slot, atom.base.into()) & !bits == 0
            }
        }
    }

    pub fn truth(&self, atom: Atom) -> Option<bool> {
        match self.holds(atom) {
            true => Some(true),
            false => self.holds(!atom).then_some(false),
        }
    }

    pub fn impose(&mut self, atom: Atom) -> bool {
        let (slot, base) = (atom.slot, i128::from(atom.base));
        match (atom.bits, atom.is_positive) {
            (0, true) => self.narrow(slot, base, i64::MAX.into()),
            (0, false) => self.narrow(slot, i64::MIN.into(), base - 1),
            (bits, false) => self.remove(slot, base, bits),
            (bits, true) => self.narrow(slot, base, base + 63) && self.remove(slot, base, !bits),
        }
    }

    pub fn narrow(&mut self, slot: Slot, from: i128, to: i128) -> bool {
        let ends = self.next(slot, from).zip(self.previous(slot, to));
        let Some((low, high)) = ends.filter(|(low, high)| low <= high) else {
            return false;
        };
        let domain = &mut self.domains[slot as usize];
        if self.scopes.is_empty() {
            domain.widest = (low, high);
        } else if (low, high) != (domain.low, domain.high) {
            self.trail.push(Undo::Bounds(slot, domain.low, domain.high));
        }
        (domain.low, domain.high) = (low, high);
        true
    }

    /// Takes away the values `from` plus each of `bits`.
    fn remove(&mut self, slot: Slot, from: i128, bits: u64) -> bool {
        let (window, (low, high)) = (self.window(slot, from), self.ends(slot));
        if window & bits == 0 {
            return true;
        }
        // With none kept, these are just past the window.
        let kept = window & !bits;
        let first = from + i128::from(kept.trailing_zeros());
        let last = from + 63 - i128::from(kept.leading_zeros());
        let (low, high) = (i128::from(low), i128::from(high));
        let low = if low < from { low } else { first };
        if !self.narrow(slot, low, if high > from + 63 { high } else { last }) {
            return false;
        }
        let inner = self.window(slot, from) & bits;
        if inner != 0
            && let Some((at, shift)) = self.holes(slot).map(|holes| place(holes, from))
        {
            let inner = u128::from(inner) << shift;
            for (at, part) in [(at, inner as u64), (at + 1, (inner >> 64) as u64)] {
                if !self.scopes.is_empty() {
                    self.trail.push(Undo::Word(at, self.gone[at]));
                }
                self.gone[at] |= part;
            }
        }
        true
    }

    /// Makes room for holes, with a spare word on each side for windows that jut out.
    fn holes(&mut self, slot: Slot) -> Option<(i64, usize)> {
        let domain = &mut self.domains[slot as usize];
        let span = domain.widest.1.abs_diff(domain.widest.0);
        if domain.holes.is_none() && span <= MOST_SPAN {
            domain.holes = Some((domain.widest.0, self.gone.len() + 1));
            self.gone
                .resize(self.gone.len() + span as usize / 64 + 3, 0);
        }
        domain.holes
    }
}

/// The word and the bit of a value that is at most 63 below the domain.
fn place((origin, word): (i64, usize), value: i128) -> (usize, usize) {
    let bit = (value - i128::from(origin) + 64) as usize;
    (word + bit / 64 - 1, bit % 64)
}

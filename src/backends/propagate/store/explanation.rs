//! Why a change was made: atoms that held before it, and imply it.

use std::cell::Cell;

use super::{Atom, Domains, Int, Shape, Store, highest, lowest, ones, shifted};
use crate::backends::propagate::tuning::work;

/// The domains as they were before some position of the trail.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub(super) store: &'a Store,
    pub(super) position: u32,
}

impl Domains for Past<'_> {
    #[inline]
    fn word(&self, cell: u32) -> u64 {
        let (mut word, mut position) = (self.store.word(cell), self.store.latest(cell));
        while position >= self.position {
            let change = &self.store.trail()[position as usize];
            (word, position) = (change.old, change.previous);
        }
        word
    }
}

/// Collects the atoms that imply `goal`. It reads the domains as they were just before the change.
///
/// They may be tighter than those that the propagator saw, if it made several changes in one run.
pub struct Explanation<'a> {
    pub(super) store: &'a Store,
    position: u32,
    /// The part of the change that is needed. For a plain failure it is [`Atom::FALSE`].
    pub goal: Atom,
    atoms: &'a mut Vec<Atom>,
    work: Cell<u64>,
}

impl Domains for Explanation<'_> {
    #[inline]
    fn word(&self, cell: u32) -> u64 {
        self.spend(work::EXPLANATION_READ);
        self.store.before(self.position as usize).word(cell)
    }
}

impl<'a> Explanation<'a> {
    pub fn new(store: &'a Store, position: u32, goal: Atom, atoms: &'a mut Vec<Atom>) -> Self {
        Explanation {
            store,
            position,
            goal,
            atoms,
            work: Cell::new(0),
        }
    }

    /// The effort so far.
    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// Counts effort other than reading domains.
    #[inline]
    pub fn spend(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    /// Whether a variable or atom with this cell is as it was at the root.
    #[inline]
    pub fn is_unchanged(&self, cell: u32) -> bool {
        self.store.latest(cell) == 0
    }

    /// How late the cell last changed, to choose among atoms that would all do.
    pub fn lateness(&self, cell: u32) -> u32 {
        self.store.latest(cell)
    }

    #[inline]
    pub fn add(&mut self, atom: Atom) {
        debug_assert!(self.holds(atom), "{atom:?} does not hold");
        if self.is_unchanged(atom.cell()) {
            return;
        }
        match self.atoms.last_mut() {
            Some(last) if last.cell() == atom.cell() => *last = last.and(atom),
            _ => self.atoms.push(atom),
        }
    }

    #[inline]
    pub fn at_least(&mut self, x: Int, value: i64) {
        self.add(x.at_least(value));
    }

    #[inline]
    pub fn at_most(&mut self, x: Int, value: i64) {
        self.add(x.at_most(value));
    }

    pub fn between(&mut self, x: Int, low: i64, high: i64) {
        self.at_least(x, low);
        self.at_most(x, high);
    }

    /// Adds both bounds as they are.
    pub fn range(&mut self, x: Int) {
        let (low, high) = self.bounds(x);
        self.between(x, low, high);
    }

    /// Adds all that is known of a variable.
    pub fn domain(&mut self, x: Int) {
        match x.shape {
            Shape::Bits | Shape::Reversed => self.add(Atom::within(x.cell, self.word(x.cell))),
            Shape::Paged if self.is_fixed(x) => self.add(!x.differs(self.min(x))),
            Shape::Paged => {
                self.range(x);
                self.holes(x);
            }
            Shape::Bounds => self.range(x),
        }
    }

    /// Adds that a variable has lost `value`.
    #[inline]
    pub fn lacks(&mut self, x: Int, value: i64) {
        match x.shape {
            Shape::Bounds if value < self.min(x) => self.at_least(x, value + 1),
            Shape::Bounds => self.at_most(x, value - 1),
            _ => self.add(x.differs(value)),
        }
    }

    /// The same for the values `from` plus each of `bits`.
    pub fn lacks_window(&mut self, x: Int, from: i64, bits: u64) {
        if x.shape == Shape::Bits {
            let bits = shifted(bits, from.saturating_sub(x.offset));
            return self.add(Atom::without(x.cell, bits));
        }
        let values = ones(bits).map_while(|bit| from.checked_add(bit as i64));
        values.for_each(|value| self.lacks(x, value));
    }

    /// Where the change raised the least value of `x`: the greatest value that the goal rules out.
    pub fn last_below(&self, x: Int) -> i64 {
        match x.shape {
            _ if self.goal.cell() == 0 => self.max(x),
            Shape::Bits => x.offset + highest(self.goal.bits()),
            Shape::Reversed => x.offset - lowest(self.goal.bits()),
            _ => x.offset + (self.goal.least() - 1),
        }
    }

    /// Where the change lowered the greatest value of `x`: the least that the goal rules out.
    pub fn first_above(&self, x: Int) -> i64 {
        match x.shape {
            _ if self.goal.cell() == 0 => self.min(x),
            Shape::Bits => x.offset + lowest(self.goal.bits()),
            Shape::Reversed => x.offset - highest(self.goal.bits()),
            _ => x.offset + -self.goal.least(),
        }
    }

    /// Where the change removed single values of `x`: those that the goal rules out.
    pub fn removed(&self, x: Int) -> impl Iterator<Item = i64> + Clone + use<> {
        let goal = self.goal;
        let bits = if goal.is_bound() { 1 } else { goal.bits() };
        ones(bits).map(move |bit| match goal.is_bound() {
            true if goal.cell() == x.cell => x.offset + (goal.least() - 1),
            true => x.offset + -goal.least(),
            false => x.value_of(goal.cell(), bit),
        })
    }
}

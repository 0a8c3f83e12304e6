//! Relations of two or three small variables, to domain consistency, on their cells' bits.

use std::sync::Arc;

use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{
    Atom, Domains, Explanation, Int, Outcome, Reason, Shape, Store, is_single, ones, shifted,
};
use crate::backends::propagate::tuning::work;

fn has_one_open(store: &Store, cells: &[u32]) -> bool {
    cells
        .iter()
        .filter(|&&cell| !is_single(store.word(cell)))
        .count()
        <= 1
}

/// Any relation of two different cells.
#[derive(Clone)]
pub struct Pairs {
    pub cells: [u32; 2],
    /// For each bit of the first cell, the bits of the second that go with it. Then the reverse.
    pub supports: Arc<[Box<[u64]>; 2]>,
}

impl Propagate for Pairs {
    fn traits(&self) -> Traits {
        Priority::Fast.required().idempotent_if(true)
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        self.cells
            .iter()
            .for_each(|&cell| listen.cell(cell, event::ANY));
    }

    #[inline]
    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let [first, second] = self.cells;
        let (other, supports) = (store.word(second), &self.supports[0]);
        let (mut kept, mut reached) = (0, 0);
        for bit in ones(store.word(first)) {
            let partners = supports[bit] & other;
            kept |= u64::from(partners != 0) << bit;
            reached |= partners;
            store.work += work::BIT;
        }
        store.strike(first, !kept, Reason::new(id, 0))?;
        store.strike(second, !reached, Reason::new(id, 1))
    }

    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let supports = &self.supports[hint as usize];
        let partners = ones(why.goal.bits()).fold(0, |all, bit| all | supports[bit]);
        why.add(Atom::without(self.cells[1 - hint as usize], partners));
    }

    fn is_entailed(&self, store: &Store) -> bool {
        let other = store.word(self.cells[1]);
        ones(store.word(self.cells[0])).all(|bit| other & !self.supports[0][bit] == 0)
    }
}

/// A relation of three different cells with so few rows that it is quickest to read them all. One
/// step of an automaton is such.
#[derive(Clone)]
pub struct Triples {
    pub cells: [u32; 3],
    /// The bits of each row, in ascending order.
    pub rows: Arc<[[u8; 3]]>,
    /// For each bit of the first cell and one more, where its rows begin.
    pub starts: Arc<[u16]>,
}

impl Propagate for Triples {
    fn traits(&self) -> Traits {
        Priority::Fast.required().idempotent_if(true)
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        self.cells
            .iter()
            .for_each(|&cell| listen.cell(cell, event::ANY));
    }

    #[inline]
    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let words = self.cells.map(|cell| store.word(cell));
        let mut kept = [0; 3];
        for bit in ones(words[0]) {
            let rows = &self.rows[self.starts[bit].into()..self.starts[bit + 1].into()];
            for &[_, second, third] in rows {
                let is_live = words[1] >> (second % 64) & words[2] >> (third % 64) & 1;
                kept[0] |= is_live << bit;
                kept[1] |= is_live << (second % 64);
                kept[2] |= is_live << (third % 64);
            }
            store.work += work::BIT * (1 + rows.len() as u64);
        }
        (0..3)
            .try_for_each(|at| store.strike(self.cells[at], !kept[at], Reason::new(id, at as u32)))
    }

    /// Each row with a removed value is blamed on a value that is gone, if it can be one that is
    /// blamed already.
    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let own = hint as usize;
        // The middle is the symbol of an automaton, whose values say most.
        let [first, second] = [[1, 2], [0, 2], [1, 0]][own];
        let words = [first, second].map(|at| why.word(self.cells[at]));
        let (goal, mut blamed) = (why.goal.bits(), [0; 2]);
        for is_forced in [true, false] {
            for row in self.rows.iter().filter(|row| goal >> row[own] & 1 == 1) {
                let bits = [1 << row[first], 1 << row[second]];
                let is_gone = [words[0] & bits[0] == 0, words[1] & bits[1] == 0];
                let is_blamed = blamed[0] & bits[0] != 0 || blamed[1] & bits[1] != 0;
                if !is_blamed && is_forced == (is_gone[0] != is_gone[1]) {
                    let side = usize::from(!is_gone[0]);
                    blamed[side] |= bits[side];
                }
            }
        }
        why.add(Atom::without(self.cells[first], blamed[0]));
        why.add(Atom::without(self.cells[second], blamed[1]));
    }

    fn is_entailed(&self, store: &Store) -> bool {
        has_one_open(store, &self.cells)
    }
}

/// Three different small variables, or their negatives, add up to a constant. Each value of one
/// shifts the second's bits onto the third's.
#[derive(Clone)]
pub struct Addition {
    pub cells: [u32; 3],
    pub is_reversed: [bool; 3],
    /// What the places of the three bits add up to, once the reversed words are turned round.
    pub total: i64,
}

impl Addition {
    /// The three views add up to `total`.
    pub fn new(terms: [Int; 3], total: i128) -> Self {
        let is_reversed = terms.map(|x| x.shape == Shape::Reversed);
        let least =
            |x: &Int| i128::from(x.offset) - if x.shape == Shape::Reversed { 63 } else { 0 };
        Addition {
            cells: terms.map(|x| x.cell),
            is_reversed,
            total: (total - terms.iter().map(least).sum::<i128>()).clamp(-1, 200) as i64,
        }
    }

    /// Turns the word of term `at` so that its bits rise with its value, or so that they fall.
    #[inline]
    fn turned(&self, at: usize, word: u64, is_rising: bool) -> u64 {
        if self.is_reversed[at] == is_rising {
            word.reverse_bits()
        } else {
            word
        }
    }

    /// The shift from one term's rising bits to another's falling ones, when the third has `bit`.
    #[inline]
    fn shift(&self, third: usize, bit: usize) -> i64 {
        let place = if self.is_reversed[third] {
            63 - bit
        } else {
            bit
        };
        63 - self.total + place as i64
    }
}

impl Propagate for Addition {
    fn traits(&self) -> Traits {
        Priority::Fast.required().idempotent_if(true)
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        self.cells
            .iter()
            .for_each(|&cell| listen.cell(cell, event::ANY));
    }

    #[inline]
    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let words = self.cells.map(|cell| store.word(cell));
        let fewest = (words.iter().position(|&word| is_single(word)))
            .unwrap_or_else(|| (0..3).min_by_key(|&at| words[at].count_ones()).unwrap_or(0));
        let [mut from, mut to] = [[1, 2], [0, 2], [0, 1]][fewest];
        if self.is_reversed[from] {
            (from, to) = (to, from);
        }
        let (rising, falling) = (
            self.turned(from, words[from], true),
            self.turned(to, words[to], false),
        );
        let (mut kept, mut sources, mut targets) = (0, 0, 0);
        for bit in ones(words[fewest]) {
            let shift = self.shift(fewest, bit);
            let met = shifted(rising, shift) & falling;
            kept |= u64::from(met != 0) << bit;
            targets |= met;
            sources |= shifted(met, -shift);
            store.work += 2 * work::BIT;
        }
        let (sources, targets) = (
            self.turned(from, sources, true),
            self.turned(to, targets, false),
        );
        store.strike(self.cells[fewest], !kept, Reason::new(id, fewest as u32))?;
        store.strike(self.cells[from], !sources, Reason::new(id, from as u32))?;
        store.strike(self.cells[to], !targets, Reason::new(id, to as u32))
    }

    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let own = hint as usize;
        let mut others = [[1, 2], [0, 2], [0, 1]][own];
        others.sort_unstable_by_key(|&at| why.word(self.cells[at]).count_ones());
        let [few, many] = others;
        let goal = self.turned(own, why.goal.bits(), true);
        let partners = |bit| self.turned(many, shifted(goal, self.shift(few, bit)), false);
        let gone = ones(why.word(self.cells[few])).fold(0, |all, bit| all | partners(bit));
        // Any value that meets no other partner might as well be left.
        let others = self.turned(many, !gone, false);
        let meeting = |bit: usize| shifted(others, self.total - 63 - bit as i64);
        let needed = ones(goal).fold(0, |all, bit| all | meeting(bit));
        why.add(Atom::without(
            self.cells[few],
            self.turned(few, needed, true),
        ));
        why.add(Atom::without(self.cells[many], gone));
    }
}

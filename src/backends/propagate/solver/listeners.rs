//! What each cell's change sets off.
//!
//! The cheapest constraints are no propagators but entries in these lists, and act at once:
//! differences (`x ≠ y + c`) and precedences (`x + d ≤ y`, perhaps under a condition). Sums keep
//! their slack up to date from here, and run only when it is short.

use crate::backends::propagate::store::{
    Atom, Domains, Explanation, Int, Outcome, Reason, Shape, Store, highest, lowest,
};

/// What a propagator waits for. A change may be several.
pub mod event {
    pub const ANY: u8 = 1;
    pub const BOUNDS: u8 = 2;
    pub const FIXED: u8 = 4;
}

#[derive(Clone, Copy, Debug)]
pub struct Wake {
    pub propagator: u32,
    pub event: u8,
    /// What the propagator is told, or [`Wake::SILENT`].
    pub member: u32,
}

impl Wake {
    pub const SILENT: u32 = u32::MAX;
}

/// A term of a sum. The sum's slack is a memo, and the next one is the least that needs no run.
#[derive(Clone, Copy, Debug)]
pub struct Addend {
    pub propagator: u32,
    pub memo: u32,
    pub weight: i64,
    pub measure: Measure,
}

/// How a term's least value depends on its cell.
#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Flag(Atom),
    Least(Shape),
}

impl Measure {
    #[inline]
    pub fn rise(self, old: u64, new: u64) -> i64 {
        match self {
            Measure::Flag(atom) => i64::from(atom.holds_in(new) & !atom.holds_in(old)),
            Measure::Least(Shape::Bits) => lowest(new) - lowest(old),
            Measure::Least(Shape::Reversed) => highest(old) - highest(new),
            Measure::Least(_) => new.wrapping_sub(old) as i64,
        }
    }
}

/// When the listening cell is down to bit `b`, `cell` loses each bit `b + d` for which `pattern`
/// has bit `63 + d`.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct Difference {
    pub cell: u32,
    pub pattern: u128,
}

impl Difference {
    #[inline]
    pub fn ruled_out(self, bit: u32) -> u64 {
        (self.pattern >> (63 - bit % 64)) as u64
    }
}

/// If `condition` holds, the bound cell `to` is at least `from` plus `gap`. All are far from the
/// ends of 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Precedence {
    pub condition: Atom,
    pub from: u32,
    pub to: u32,
    pub gap: i64,
    /// The constraint that it is of.
    pub origin: u32,
}

impl Precedence {
    /// The same constraint on the upper bounds.
    pub fn mirrored(self) -> Self {
        Precedence {
            from: self.to ^ 1,
            to: self.from ^ 1,
            ..self
        }
    }

    #[inline]
    pub fn propagate(&self, number: usize, store: &mut Store) -> Outcome {
        let reach = store.word(self.from) as i64 + self.gap;
        let reason = |kind: u32| Reason::new(Reason::PRECEDENCE, 2 * number as u32 + kind);
        if reach <= store.word(self.to) as i64 {
            Ok(())
        } else if store.holds(self.condition) {
            store.raise(self.to, reach, reason(0))
        } else if reach > !store.word(self.to ^ 1) as i64 {
            store.impose(!self.condition, reason(1))
        } else {
            Ok(())
        }
    }

    pub fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        if hint.is_multiple_of(2) {
            why.add(self.condition);
            return why.add(Atom::reaches(self.from, why.goal.least() - self.gap));
        }
        let most = !why.word(self.to ^ 1) as i64;
        let half_excess = (why.word(self.from) as i64 + self.gap - most - 1) / 2;
        why.add(Atom::reaches(self.to ^ 1, !(most + half_excess)));
        why.add(Atom::reaches(self.from, most + half_excess + 1 - self.gap));
    }

    pub fn is_entailed(&self, store: &Store) -> bool {
        let most = !store.word(self.from ^ 1) as i64;
        most + self.gap <= store.word(self.to) as i64 || store.holds(!self.condition)
    }
}

/// The listeners with their cells, as they are collected.
#[derive(Default)]
pub struct Subscriptions {
    /// The propagator that is subscribing.
    pub propagator: u32,
    /// The member that it is subscribing to, if it numbers them.
    member: Option<u32>,
    pub wakes: Vec<(u32, Wake)>,
    pub addends: Vec<(u32, Addend)>,
    pub precedences: Vec<(u32, Precedence)>,
    pub differences: Vec<(u32, Difference)>,
}

impl Subscriptions {
    pub fn cell(&mut self, cell: u32, event: u8) {
        let wake = Wake {
            propagator: self.propagator,
            event,
            member: self.member.unwrap_or(Wake::SILENT),
        };
        if cell != 0 {
            self.wakes.push((cell, wake));
        }
    }

    pub fn int(&mut self, x: Int, event: u8) {
        let cells = match x.shape {
            Shape::Paged if event == event::ANY => x.cells().start + 2..x.cells().end,
            Shape::Paged => x.cells().start..x.cells().start + 2,
            _ => x.cells(),
        };
        cells.for_each(|cell| self.cell(cell, event));
    }

    pub fn ints<'a>(&mut self, ints: impl IntoIterator<Item = &'a Int>, event: u8) {
        ints.into_iter().for_each(|&x| self.int(x, event));
    }

    /// The same, and tells it the place of each one that changes.
    pub fn members(&mut self, members: &[Int], event: u8) {
        for (place, &x) in (0..).zip(members) {
            self.member = Some(place);
            self.int(x, event);
        }
        self.member = None;
    }

    /// Wakes it when the atom is decided either way.
    pub fn atom(&mut self, atom: Atom) {
        self.cell(atom.cell(), event::ANY);
        if atom.is_bound() {
            self.cell(atom.cell() ^ 1, event::ANY);
        }
    }
}

/// The listeners, sorted by cell.
#[derive(Clone)]
pub struct Listeners {
    /// For each cell and one more, where its listeners begin in each of the four lists.
    pub starts: Vec<[u32; 4]>,
    pub wakes: Vec<Wake>,
    pub addends: Vec<Addend>,
    pub precedences: Vec<Precedence>,
    pub differences: Vec<Difference>,
}

/// Sorts by counting, and writes where each cell's entries begin into `column` of `starts`.
fn by_cell<T: Copy>(entries: Vec<(u32, T)>, starts: &mut [[u32; 4]], column: usize) -> Vec<T> {
    for &(cell, _) in &entries {
        starts[cell as usize][column] += 1;
    }
    for cell in 1..starts.len() {
        starts[cell][column] += starts[cell - 1][column];
    }
    let mut sorted = Vec::from_iter(entries.iter().map(|&(_, entry)| entry));
    for &(cell, entry) in entries.iter().rev() {
        let end = &mut starts[cell as usize][column];
        *end -= 1;
        sorted[*end as usize] = entry;
    }
    sorted
}

impl Listeners {
    pub fn new(mut all: Subscriptions, cells: usize) -> Self {
        all.differences
            .sort_unstable_by_key(|&(cell, other)| (cell, other.cell));
        all.differences.dedup_by(|next, kept| {
            let is_same = (next.0, next.1.cell) == (kept.0, kept.1.cell);
            if is_same {
                kept.1.pattern |= next.1.pattern;
            }
            is_same
        });
        let mut starts = vec![[0; 4]; cells + 1];
        Listeners {
            wakes: by_cell(all.wakes, &mut starts, 0),
            addends: by_cell(all.addends, &mut starts, 1),
            precedences: by_cell(all.precedences, &mut starts, 2),
            differences: by_cell(all.differences, &mut starts, 3),
            starts,
        }
    }

    /// Where a cell's wakes, addends, precedences and differences are.
    #[inline]
    pub fn of(&self, cell: u32) -> [std::ops::Range<usize>; 4] {
        let (from, to) = (self.starts[cell as usize], self.starts[cell as usize + 1]);
        std::array::from_fn(|column| from[column] as usize..to[column] as usize)
    }
}

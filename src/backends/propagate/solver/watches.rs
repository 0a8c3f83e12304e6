//! Where each watched atom waits, so that a change of a cell meets few that it does not make true.
//!
//! A set cell has a list for each bit. An atom waits in that of one bit which it needs gone, and moves
//! on if that goes first. One that fixes the cell would move at every change, so it waits in a second
//! list of its one bit, for that to be the last. A bound cell has a list for each of some equal stretches of its range.

use crate::backends::propagate::store::{
    Atom, Domains, Store, highest, is_single, low_bits, lowest,
};

const STRETCHES: u64 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Watch {
    /// Of the watched atom, whose cell is that of the list.
    pub data: u64,
    /// The negation of another of its atoms. While that holds, there is nothing to do.
    pub blocker: Atom,
    pub nogood: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Shelf {
    /// A bit for each of its lists that has had a watch, so none until the cell is watched.
    used: u64,
    /// For a bound cell: where the stretches begin, and the logarithm of their length. For a set
    /// cell, its word at the root.
    low: i64,
    shift: u8,
    /// The place of its first list, and how many more it has.
    first: u32,
    last: u8,
    /// Whether the lists of atoms that fix it follow those.
    has_values: bool,
}

impl Shelf {
    #[inline]
    fn stretch(&self, value: i64) -> i64 {
        (value.max(self.low).abs_diff(self.low) >> self.shift).min(self.last.into()) as i64
    }
}

#[derive(Clone, Debug, Default)]
pub struct Watches {
    shelves: Vec<Shelf>,
    pub lists: Vec<Vec<Watch>>,
}

impl Watches {
    pub fn clear(&mut self) {
        self.lists.iter_mut().for_each(Vec::clear);
    }

    #[cold]
    fn make_room(&mut self, cell: u32, store: &Store) {
        let (root, shelf) = (store.at_root(), &mut self.shelves[cell as usize]);
        shelf.first = self.lists.len() as u32;
        shelf.last = if store.is_bound(cell) {
            shelf.low = root.word(cell) as i64;
            let span = (!root.word(cell ^ 1) as i64).abs_diff(shelf.low);
            shelf.shift = (u64::BITS - (span / STRETCHES).leading_zeros()) as u8;
            (span >> shelf.shift) as u8
        } else {
            shelf.low = root.word(cell) as i64;
            shelf.has_values = root.word(cell).count_ones() > 2;
            highest(root.word(cell)) as u8
        };
        let count = (usize::from(shelf.last) + 1) << u8::from(shelf.has_values);
        self.lists.resize(self.lists.len() + count, Vec::new());
    }

    /// `atom` must not hold at the root.
    #[inline]
    pub fn push(&mut self, atom: Atom, blocker: Atom, nogood: u32, store: &Store) {
        let cell = atom.cell();
        if self.shelves.len() <= cell as usize {
            self.shelves.resize(store.cell_count(), Shelf::default());
        }
        if self.shelves[cell as usize].used == 0 {
            self.make_room(cell, store);
        }
        let shelf = &mut self.shelves[cell as usize];
        let list = if atom.is_bound() {
            shelf.stretch(atom.least())
        } else if let left = shelf.low as u64 & !atom.bits()
            && shelf.has_values
            && left.is_power_of_two()
        {
            i64::from(shelf.last) + 1 + lowest(left)
        } else {
            // One that holds waits on a bit that went last, which is the first to come back.
            let (mut word, mut position) = (store.word(cell), store.latest(cell));
            while word & atom.bits() == 0 {
                let change = &store.trail()[position as usize];
                (word, position) = (change.old, change.previous);
            }
            // The bit that is nearest to those that stay is the last that a moving bound takes.
            let above = word & atom.bits() & (!atom.bits() & shelf.low as u64).wrapping_neg();
            if above == 0 {
                highest(word & atom.bits())
            } else {
                lowest(above)
            }
        };
        shelf.used |= 1 << (list.min(shelf.last.into()));
        self.lists[shelf.first as usize + list as usize].push(Watch {
            data: atom.bits(),
            blocker,
            nogood,
        });
    }

    /// The list of the atoms that fix a set cell as `word` does.
    #[inline]
    pub fn fixing(&self, cell: u32, word: u64) -> Option<usize> {
        let shelf = self.shelves.get(cell as usize)?;
        (shelf.has_values && is_single(word))
            .then(|| shelf.first as usize + usize::from(shelf.last) + 1 + lowest(word) as usize)
    }

    /// The first list of a cell, and a bit for each that its change from `old` to `new` bears on.
    #[inline]
    pub fn touched(&self, cell: u32, (old, new): (u64, u64), is_bound: bool) -> (usize, u64) {
        let Some(shelf) = self.shelves.get(cell as usize) else {
            return (0, 0);
        };
        let touched = match is_bound {
            true if shelf.used == 0 => 0,
            true => {
                low_bits(shelf.stretch(new as i64) + 1) & !low_bits(shelf.stretch(old as i64 + 1))
            }
            false => old & !new,
        };
        (shelf.first as usize, touched & shelf.used)
    }
}

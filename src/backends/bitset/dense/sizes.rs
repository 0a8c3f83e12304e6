//! Keeps each unit's number of live options in a byte.
//!
//! Where units are many and each has few options, a step rules out only a few. Taking those off the
//! sizes is then less work than looking at every unit again, as a [`Table`] does. It also shows which
//! unit has run out, so ties can go to the one that has failed the most.

use super::layout::Layout;
use super::table::{Columns, Table, each_bit, ones};
use crate::backends::common::simd::Vector;

/// Is added to the size of a unit that is covered.
const COVERED: u8 = 0x80;
/// So many set bits of a word are listed without asking whether there are as many.
const AT_ONCE: usize = 4;

/// The bytes after the units' take what other rows lose, and mean nothing.
pub(super) struct Sizes<V> {
    bytes: Vec<V>,
    units: usize,
    /// The options that are in the sizes.
    live: [u64; 64],
    /// The units' bytes at the root, and at each branching above.
    saved: Vec<V>,
    /// How often each unit has run out in this walk. It is empty if ties go to the first.
    failures: Vec<u32>,
    /// Room for [`list`].
    listed: Vec<u16>,
}

/// The set bits of `words`. Listing them first spares the loop over them most wrong guesses.
#[inline(always)]
fn list<'a>(words: &[u64], room: &'a mut [u16]) -> &'a [u16] {
    let mut length = 0;
    for (index, &word) in words.iter().enumerate() {
        let (mut rest, mut at) = (word, length);
        // Of many words, most are empty.
        let mut goes_on = words.len() <= 8 || word != 0;
        while goes_on {
            for place in &mut room[at..][..AT_ONCE] {
                *place = (64 * index) as u16 + rest.trailing_zeros() as u16;
                rest &= rest.wrapping_sub(1);
            }
            (at, goes_on) = (at + AT_ONCE, rest != 0);
        }
        length += word.count_ones() as usize;
    }
    &room[..length]
}

impl<V: Vector> Sizes<V> {
    const BYTES: usize = 4 * V::LANES;
    /// The vectors of 64 units.
    const PER_WORD: usize = 64 / Self::BYTES;

    pub fn new() -> Self {
        Sizes {
            bytes: Vec::new(),
            units: 0,
            live: [0; 64],
            saved: Vec::new(),
            failures: Vec::new(),
            listed: Vec::new(),
        }
    }

    /// Counts all the options. Returns whether each unit's fit.
    #[inline(always)]
    pub fn fill<const W: usize>(&mut self, layout: &Layout, table: &Table<V>) -> bool {
        self.units = layout.units;
        (self.bytes).resize(
            layout.items.len().div_ceil(64) * Self::PER_WORD,
            V::splat(0),
        );
        (self.listed).resize(layout.choices.len().max(layout.units) + AT_ONCE, 0);
        let mut all = 0;
        for (unit, byte) in (0..).zip(&mut V::bytes_mut(&mut self.bytes)[..layout.units]) {
            let size = ones(table.row::<W>(unit));
            (*byte, all) = (size as u8, all | size);
        }
        self.saved.clear();
        self.saved.reserve(2 * self.bytes.len());
        self.save();
        all < COVERED.into()
    }

    /// Begins a walk with all the options, which are `live`.
    pub fn restart<const W: usize>(&mut self, live: &[u64; W], weighs_failures: bool) {
        self.saved.truncate(self.vectors());
        self.restore(live);
        self.failures.clear();
        self.failures
            .resize(self.units * usize::from(weighs_failures), 0);
    }

    pub fn weighs_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    fn vectors(&self) -> usize {
        self.units.div_ceil(Self::BYTES)
    }

    #[inline(always)]
    pub fn save(&mut self) {
        let vectors = self.vectors();
        self.saved.extend_from_slice(&self.bytes[..vectors]);
    }

    /// Goes back to the latest sizes that were saved, which were those of `live`.
    #[inline(always)]
    pub fn restore<const W: usize>(&mut self, live: &[u64; W]) {
        let vectors = self.vectors();
        self.bytes[..vectors].copy_from_slice(&self.saved[self.saved.len() - vectors..]);
        self.live[..W].copy_from_slice(live);
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        self.saved.truncate(self.saved.len() - self.vectors());
    }

    #[inline(always)]
    pub fn cover(&mut self, layout: &Layout, choice: usize) {
        let bytes = V::bytes_mut(&mut self.bytes);
        layout.each_kill(choice, |row| bytes[row as usize] |= COVERED);
    }

    /// The units of the `word`th 64 whose byte is `size`.
    #[inline(always)]
    fn of_size(&self, size: u8, word: usize) -> u64 {
        let (vectors, mut units) = (&self.bytes[word * Self::PER_WORD..][..Self::PER_WORD], 0);
        for (index, vector) in vectors.iter().enumerate() {
            units |= vector.bytes_equal_to(size) << (index * Self::BYTES);
        }
        units & self.units_in(word)
    }

    #[inline(always)]
    fn units_in(&self, word: usize) -> u64 {
        u64::MAX >> (64 * word + 64).saturating_sub(self.units)
    }

    /// Takes the options that are no longer `live` off the sizes. Returns the options that are some
    /// unit's last, or `None` if a unit has run out.
    #[inline(always)]
    pub fn screen<const W: usize>(
        &mut self,
        live: &[u64; W],
        layout: &Layout,
        table: &Table<V>,
    ) -> Option<[u64; W]> {
        let gone: [u64; W] = std::array::from_fn(|word| self.live[word] & !live[word]);
        let bytes = V::bytes_mut(&mut self.bytes);
        for &option in list(&gone, &mut self.listed) {
            layout.each_kill(option.into(), |row| {
                bytes[row as usize] = bytes[row as usize].wrapping_sub(1);
            });
        }
        self.live[..W].copy_from_slice(live);
        let (words, mut single, mut any_empty) = (self.units.div_ceil(64), Columns::default(), 0);
        for (word, single) in single.iter_mut().enumerate().take(words) {
            any_empty |= self.of_size(0, word);
            *single = self.of_size(1, word);
        }
        if any_empty != 0 {
            for word in 0..self.failures.len().div_ceil(64) {
                each_bit(&[self.of_size(0, word)], |bit| {
                    let own = &mut self.failures[64 * word + bit];
                    *own = own.saturating_add(1);
                });
            }
            return None;
        }
        let mut forced = [0; W];
        for &unit in list(&single[..words], &mut self.listed) {
            let row = table.row::<W>(unit.into());
            forced = std::array::from_fn(|word| forced[word] | row[word]);
        }
        Some(std::array::from_fn(|word| forced[word] & live[word]))
    }

    /// Sets the units that are not covered.
    #[inline(always)]
    pub fn find_open(&self, open: &mut Columns) {
        for (word, open) in open.iter_mut().enumerate().take(self.units.div_ceil(64)) {
            *open = self.units_in(word) ^ self.of_size(COVERED, word);
        }
    }

    /// As [`Table::scarcest`], after a screening that forced nothing.
    #[inline(always)]
    pub fn scarcest(&mut self) -> (u32, usize) {
        let (words, mut tied) = (self.units.div_ceil(64), Columns::default());
        for size in 2..COVERED {
            for (word, tied) in tied.iter_mut().enumerate().take(words) {
                *tied = self.of_size(size, word);
            }
            let mut best = 0;
            for &unit in list(&tied[..words], &mut self.listed) {
                let failures = self.failures.get(usize::from(unit)).copied().unwrap_or(0);
                best = best.max(u64::from(failures) << 16 | u64::from(!unit));
            }
            if best != 0 {
                return ((!best as u16).into(), size.into());
            }
        }
        unreachable!("an open unit has from 2 to 127 options")
    }
}

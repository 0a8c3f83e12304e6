//! The bitsets of one numbering of the live options, and the vector passes over them.

use super::layout::Layout;
use crate::backends::bitset::tuning::DENSE_UNITS;
use crate::backends::common::simd::Vector;

/// A set of columns.
pub(super) type Columns = [u64; DENSE_UNITS / 64];

/// Calls `visit` with each set bit, lowest first.
#[inline(always)]
pub(in crate::backends::bitset) fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in words.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(64 * index + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

#[inline(always)]
pub(super) fn ones(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// Bitsets over options. Their width `W`, in words, is known to the caller.
pub(super) struct Table<V> {
    /// The choice that each bit stands for.
    pub choices: Vec<u16>,
    /// For each row, the options that it rules out; for a unit or a counter, these are also the
    /// options that have it. A row that no live option has may hold anything.
    rows: Vec<u64>,
    /// The row of each column. The columns are the units that were open when the table was made.
    pub units: Vec<u32>,
    /// The other rows that are kept up to date.
    others: Vec<u32>,
    /// The units' rows again, one to a lane: `2 * W` vectors for each group of columns.
    columns: Vec<V>,
    /// Whether the search keeps [`Sizes`](super::sizes::Sizes) in place of those.
    pub is_sized: bool,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Table {
            choices: Vec::new(),
            rows: Vec::new(),
            units: Vec::new(),
            others: Vec::new(),
            columns: Vec::new(),
            is_sized: false,
        }
    }
}

impl<V: Vector> Table<V> {
    /// All but the columns.
    pub fn fill(&mut self, layout: &Layout, width: usize) {
        self.choices.clear();
        self.choices.extend(0..layout.choices.len() as u16);
        self.rows.clear();
        self.rows.resize(layout.items.len() * width, 0);
        let rows = &mut self.rows[..];
        for (bit, choice) in layout.choices.iter().enumerate() {
            let mut add = |row: u32| rows[row as usize * width + bit / 64] |= 1 << (bit % 64);
            layout.each_kill(bit, &mut add);
            if choice.counters > 0 {
                let counters = &layout.rows[(choice.start + choice.kills) as usize..];
                (counters.iter().take(choice.counters as usize)).for_each(|&row| add(row));
            }
        }
        // A bare item rules out every use of it, and a colour every use but its own.
        for word in 0..width {
            let at = |row: u32| row as usize * width + word;
            for &(colour, bare) in &layout.colours {
                self.rows[at(bare)] |= self.rows[at(colour)];
            }
            for &(colour, bare) in &layout.colours {
                self.rows[at(colour)] ^= self.rows[at(bare)];
            }
        }
        self.units.clear();
        self.units.extend(0..layout.units as u32);
        self.others.clear();
        self.others
            .extend(layout.units as u32..layout.items.len() as u32);
    }

    #[inline(always)]
    pub fn fill_columns(&mut self, width: usize) {
        self.columns.clear();
        self.columns.resize(self.groups() * 2 * width, V::splat(0));
        let groups = self.columns.chunks_exact_mut(2 * width);
        for (group, units) in groups.zip(self.units.chunks(V::LANES)) {
            for (lane, &row) in units.iter().enumerate() {
                let halves: &[u32] =
                    bytemuck::cast_slice(&self.rows[row as usize * width..][..width]);
                for (vector, &half) in group.iter_mut().zip(halves) {
                    vector.lanes_mut()[lane % V::LANES] = half;
                }
            }
        }
    }

    #[inline(always)]
    pub fn groups(&self) -> usize {
        self.units.len().div_ceil(V::LANES)
    }

    #[inline(always)]
    pub fn other_rows(&self) -> usize {
        self.others.len()
    }

    #[inline(always)]
    pub fn row<const W: usize>(&self, row: u32) -> &[u64; W] {
        &self.rows.as_chunks().0[row as usize]
    }

    /// Becomes `wide` with only its `live` options and `open` columns, both in the same order.
    #[inline(always)]
    pub fn repack<const N: usize>(
        &mut self,
        wide: &Self,
        live: &[u64],
        open: &Columns,
        layout: &Layout,
        extract: impl Fn(u64, u64) -> u64,
    ) {
        self.units.clear();
        each_bit(&open[..wide.units.len().div_ceil(64)], |column| {
            self.units.push(wide.units[column])
        });
        self.others.clone_from(&wide.others);
        if self.rows.len() < layout.items.len() * N {
            self.rows.resize(layout.items.len() * N, 0);
        }
        let rows = self.rows.as_chunks_mut::<N>().0;
        for list in [&self.units, &self.others] {
            for &row in list {
                rows[row as usize] = [0; N];
            }
            let mut filled = 0;
            for (word, &keep) in live.iter().enumerate().filter(|&(_, &keep)| keep != 0) {
                let (target, shift) = (filled / 64, filled % 64);
                filled += keep.count_ones() as usize;
                let spills = filled > 64 * (target + 1);
                for &row in list {
                    let packed = extract(wide.rows[row as usize * live.len() + word], keep);
                    rows[row as usize][target] |= packed << shift;
                    if spills {
                        rows[row as usize][target + 1] = packed >> (64 - shift);
                    }
                }
            }
        }
        // Counters are read at every node, and a colour's row lacks the options that claim it.
        let counted = (layout.units + layout.counters.len()) as u32;
        if layout.colours.is_empty() {
            self.others
                .retain(|&row| row < counted || rows[row as usize] != [0; N]);
        }
        self.choices.clear();
        each_bit(live, |bit| self.choices.push(wide.choices[bit]));
        self.fill_columns(N);
    }

    /// Finds the columns that have a live option, and those that have exactly one. Returns the
    /// number of the first kind, and whether there is any of the second.
    ///
    /// Most nodes end here, and telling none from one from many is half the work of counting.
    #[inline(always)]
    pub fn screen<const W: usize>(
        &self,
        live: &[u64; W],
        open: &mut Columns,
        single: &mut Columns,
    ) -> (usize, bool) {
        let halves: &[u32] = bytemuck::cast_slice(live);
        let (mut coverable, mut any_single) = (0, 0);
        let mut groups = self.columns.chunks_exact(2 * W);
        for (open, single) in open
            .iter_mut()
            .zip(single)
            .take(self.units.len().div_ceil(64))
        {
            let (mut some, mut few) = (0, 0);
            for (index, group) in groups.by_ref().take(64 / V::LANES).enumerate() {
                let (mut once, mut twice) = (V::splat(0), V::splat(0));
                for (vector, &half) in group.iter().zip(halves) {
                    let options = vector.and(V::splat(half));
                    twice = twice.or(once.and(options));
                    once = once.or(options);
                }
                let several = twice.or(once.and(once.add(V::splat(u32::MAX))));
                some |= (once.zero_lanes() ^ ((1 << V::LANES) - 1)) << (index * V::LANES);
                few |= several.zero_lanes() << (index * V::LANES);
            }
            (*open, *single) = (some, some & few);
            coverable += some.count_ones() as usize;
            any_single |= some & few;
        }
        (coverable, any_single != 0)
    }

    /// The row of the first unit among those with the fewest live options above none, and how
    /// many that is. There must be such a unit.
    #[inline(always)]
    pub fn scarcest<const W: usize>(&self, live: &[u64; W]) -> (u32, usize) {
        let (key, _) = self.least_key(live);
        (self.units[key as usize & 0xffff], (key >> 16) as usize + 1)
    }

    /// The same row, or any if there is none, and how many units have a live option.
    #[inline(always)]
    pub fn scarcest_in_word(&self, live: u64) -> (u32, usize) {
        let (key, coverable) = self.least_key(&[live]);
        (self.units[key as usize & 0xffff], coverable)
    }

    /// A key is the count less one above the column, so that a count of none comes last.
    #[inline(always)]
    fn least_key<const W: usize>(&self, live: &[u64; W]) -> (u32, usize) {
        let halves: &[u32] = bytemuck::cast_slice(live);
        let (mut best, mut offsets, mut coverable) = (V::splat(u32::MAX), V::splat(0), 0);
        for (lane, offset) in (0..).zip(offsets.lanes_mut()) {
            *offset = 0xffff_0000 | lane;
        }
        for group in self.columns.chunks_exact(2 * W) {
            let mut counts = V::splat(0);
            for (vectors, halves) in group.chunks(16).zip(halves.chunks(16)) {
                let mut partial = V::splat(0);
                for (vector, &half) in vectors.iter().zip(halves) {
                    partial = partial.add(vector.and(V::splat(half)).partial_ones());
                }
                counts = counts.add(partial.total());
            }
            coverable += V::LANES - counts.zero_lanes().count_ones() as usize;
            best = best.min(counts.shift_left_16().add(offsets));
            offsets = offsets.add(V::splat(V::LANES as u32));
        }
        let keys = best.lanes().iter();
        (keys.fold(u32::MAX, |least, &key| least.min(key)), coverable)
    }
}

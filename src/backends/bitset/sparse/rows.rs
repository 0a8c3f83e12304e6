//! The options of each item and of each colour, as bitsets that leave out their empty words.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::control::Control;
use crate::error::Stop;
use crate::model::{ExactCover, Lists, Use};

/// Some of the 64 options of one word.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Block {
    pub options: u64,
    /// The word in a row, and the item in [`Rows::owners`].
    pub index: u32,
}

/// What a search reads and never changes, so that threads can share it.
pub(in crate::backends::bitset) struct Rows<'a> {
    pub cover: &'a ExactCover,
    /// The most times that one option has one item.
    pub heaviest: u32,
    /// A row for each item, and then one for each colour of each item.
    blocks: Vec<Block>,
    spans: Vec<Range<u32>>,
    colours: FxHashMap<Use, u32>,
    /// For each word, the primary items of its options, if they are few enough to count by.
    owners: Lists<Block>,
    /// How many times the options have each primary item.
    pub(super) sizes: Vec<u32>,
}

impl<'a> Rows<'a> {
    pub fn new(cover: &'a ExactCover, heaviest: u32, control: &Control) -> Result<Self, Stop> {
        control.reserve(16 * cover.items)?;
        let mut rows = Rows {
            cover,
            heaviest,
            blocks: Vec::new(),
            spans: Vec::new(),
            colours: FxHashMap::default(),
            owners: Lists::default(),
            sizes: vec![0; cover.primary()],
        };
        // The first pass finds each row's length, and the second fills it.
        let mut lengths = vec![0u32; cover.items];
        rows.each_block(control, |row, _| {
            lengths.resize(lengths.len().max(row + 1), 0);
            lengths[row] += 1;
        })?;
        let mut end = 0;
        let empty_span = |length: u32| {
            end += length;
            end - length..end - length
        };
        let mut spans: Vec<_> = lengths.into_iter().map(empty_span).collect();
        let mut blocks = control.filled(Block::default(), end as usize)?;
        let (mut owners, mut sizes) = (Lists::default(), std::mem::take(&mut rows.sizes));
        let (mut held, mut entries) = (Vec::new(), 0);
        let mut close = |held: &mut Vec<Block>, entries: usize| {
            let is_worth_keeping = heaviest == 1 && 2 * held.len() <= entries;
            owners.push(held.drain(..).filter(|_| is_worth_keeping));
        };
        let mut word = 0;
        rows.each_block(control, |row, block| {
            if block.index != word {
                close(&mut held, std::mem::take(&mut entries));
                word = block.index;
            }
            blocks[spans[row].end as usize] = block;
            spans[row].end += 1;
            if row < cover.primary() {
                let index = row as u32;
                held.push(Block { index, ..block });
            }
            if row < cover.items {
                entries += { block.options }.count_ones() as usize;
            }
        })?;
        close(&mut held, entries);
        for used in cover.options.entries() {
            if let Some(size) = sizes.get_mut(used.item as usize) {
                *size += 1;
            }
        }
        Ok(Rows {
            blocks,
            spans,
            owners,
            sizes,
            ..rows
        })
    }

    /// Gives `visit` each block with the number of its row, word by word.
    fn each_block(
        &mut self,
        control: &Control,
        mut visit: impl FnMut(usize, Block),
    ) -> Result<(), Stop> {
        let (cover, mut touched) = (self.cover, Vec::new());
        let mut words = vec![0u64; cover.items + self.colours.len()];
        for first in (0..cover.options.len()).step_by(64) {
            if first % 4096 == 4032 {
                control.check()?;
            }
            for option in first..cover.options.len().min(first + 64) {
                for &used in &cover.options[option] {
                    let colour = (used.colour != 0).then(|| {
                        *self.colours.entry(used).or_insert_with(|| {
                            words.push(0);
                            words.len() as u32 - 1
                        })
                    });
                    for row in [Some(used.item), colour].into_iter().flatten() {
                        if words[row as usize] == 0 {
                            touched.push(row as usize);
                        }
                        words[row as usize] |= 1 << (option % 64);
                    }
                }
            }
            for row in touched.drain(..) {
                let (options, index) = (std::mem::take(&mut words[row]), (first / 64) as u32);
                visit(row, Block { options, index });
            }
        }
        Ok(())
    }

    /// The options that have `item`.
    #[inline]
    pub(super) fn of_item(&self, item: u32) -> &[Block] {
        let Range { start, end } = self.spans[item as usize];
        &self.blocks[start as usize..end as usize]
    }

    /// The options that can share an item with one that makes this use of it.
    #[inline]
    pub(super) fn agreeing(&self, used: Use) -> &[Block] {
        match used.colour {
            0 => &[],
            _ => self.of_item(self.colours[&used]),
        }
    }

    #[inline]
    pub(super) fn owners(&self, word: u32) -> &[Block] {
        &self.owners[word as usize]
    }
}

//! The live options as a reversible bitset, with how many of them each primary item has.

use super::rows::{Block, Rows};
use super::tournament::Tournament;
use crate::backends::bitset::dense::each_bit;
use crate::backends::bitset::tuning::sparse_cycles;
use crate::control::Control;
use crate::error::Stop;

/// Values that are gathered without a branch, and the places that hold one.
struct Tally<T> {
    values: Vec<T>,
    places: Vec<u32>,
    filled: usize,
}

impl<T: Copy + Default + PartialEq> Tally<T> {
    fn new(places: usize, control: &Control) -> Result<Self, Stop> {
        Ok(Tally {
            values: control.filled(T::default(), places)?,
            places: control.filled(0, places + 1)?,
            filled: 0,
        })
    }

    /// `grow` must never go back to the default.
    #[inline(always)]
    fn update_all<S>(&mut self, changes: impl Iterator<Item = (u32, S)>, grow: impl Fn(T, S) -> T) {
        let (values, places, mut filled) =
            (&mut self.values[..], &mut self.places[..], self.filled);
        for (place, change) in changes {
            let old = values[place as usize];
            let new = grow(old, change);
            values[place as usize] = new;
            places[filled] = place;
            filled += usize::from((old == T::default()) & (new != T::default()));
        }
        self.filled = filled;
    }

    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (u32, T)> {
        let (places, values) = (&self.places[..self.filled], &mut self.values);
        self.filled = 0;
        (places.iter()).map(|&place| (place, std::mem::take(&mut values[place as usize])))
    }
}

/// A state to come back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    words: usize,
    sizes: usize,
    options: usize,
}

pub(super) struct Live {
    pub words: Vec<u64>,
    pub options: usize,
    /// An option that has an item twice counts twice.
    pub sizes: Vec<u32>,
    pub tournament: Tournament,
    /// Roughly the cycles that have been spent.
    pub cycles: u64,
    /// What the words and the sizes were before each change.
    old_words: Vec<Block>,
    old_sizes: Vec<(u32, u32)>,
    /// The options that are about to go, and what the items lose by that.
    doomed: Tally<u64>,
    lost: Tally<u32>,
    /// Zero between calls.
    spared: Vec<u64>,
}

impl Live {
    pub fn new(rows: &Rows<'_>, control: &Control) -> Result<Self, Stop> {
        let (options, primary) = (rows.cover.options.len(), rows.cover.primary());
        let mut words = control.filled(u64::MAX, options.div_ceil(64))?;
        if let Some(last) = words.last_mut() {
            *last >>= options.wrapping_neg() % 64;
        }
        Ok(Live {
            doomed: Tally::new(words.len(), control)?,
            // The last place takes what the secondary items lose.
            lost: Tally::new(primary + 1, control)?,
            spared: vec![0; words.len()],
            words,
            options,
            sizes: rows.sizes.clone(),
            tournament: Tournament::new(primary),
            cycles: 0,
            old_words: Vec::new(),
            old_sizes: Vec::new(),
        })
    }

    pub fn has(&self, option: u32) -> bool {
        self.words[option as usize / 64] >> (option % 64) & 1 == 1
    }

    /// The live options of `row`, ascending.
    pub fn among(&self, row: &[Block]) -> impl Iterator<Item = u32> {
        row.iter().flat_map(|&Block { options, index }| {
            let nonzero = |word: u64| (word != 0).then_some(word);
            let first = nonzero(options & self.words[index as usize]);
            let rests = std::iter::successors(first, move |rest| nonzero(rest & (rest - 1)));
            rests.map(move |rest| 64 * index + rest.trailing_zeros())
        })
    }

    /// Notes that the options of `row` are to go, but for those of `spared`.
    #[inline(always)]
    pub fn doom(&mut self, row: &[Block], spared: &[Block]) {
        self.cycles += sparse_cycles::BLOCK * (row.len() + spared.len()) as u64;
        (spared.iter()).for_each(|block| self.spared[block.index as usize] = block.options);
        let (words, kept) = (&self.words[..], &self.spared[..]);
        let losses = row.iter().map(|&Block { options, index }| {
            let word = index as usize;
            (index, options & words[word] & !kept[word])
        });
        self.doomed.update_all(losses, |old, new| old | new);
        (spared.iter()).for_each(|block| self.spared[block.index as usize] = 0);
    }

    /// Removes the doomed options.
    #[inline(always)]
    pub fn remove_doomed(&mut self, rows: &Rows<'_>) {
        let (cover, primary) = (rows.cover, self.sizes.len() as u32);
        let mut counted = 0;
        for (index, gone) in self.doomed.drain() {
            let options = self.words[index as usize];
            self.old_words.push(Block { options, index });
            self.words[index as usize] = options ^ gone;
            self.options -= gone.count_ones() as usize;
            self.cycles += sparse_cycles::WORD;
            let owners = rows.owners(index);
            if (1..=sparse_cycles::OWNERS_PER_OPTION * gone.count_ones() as usize)
                .contains(&owners.len())
            {
                counted += owners.len();
                let loss = |owner: &Block| (owner.index, (owner.options & gone).count_ones());
                (self.lost).update_all(owners.iter().map(loss), |old, new| old + new);
                continue;
            }
            each_bit(&[gone], |bit| {
                let uses = &cover.options[64 * index as usize + bit];
                counted += uses.len() + 2;
                let losses = uses.iter().map(|used| (used.item.min(primary), 1));
                self.lost.update_all(losses, |old, new| old + new);
            });
        }
        self.cycles += sparse_cycles::BLOCK * counted as u64;
        for (item, lost) in self.lost.drain().filter(|&(item, _)| item < primary) {
            let size = &mut self.sizes[item as usize];
            self.old_sizes.push((item, *size));
            *size -= lost;
            self.tournament.touch(item as usize);
            self.cycles += sparse_cycles::ITEM;
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            words: self.old_words.len(),
            sizes: self.old_sizes.len(),
            options: self.options,
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        for old in self.old_words.drain(mark.words..).rev() {
            self.words[old.index as usize] = old.options;
        }
        for (item, size) in self.old_sizes.drain(mark.sizes..).rev() {
            self.sizes[item as usize] = size;
            self.tournament.touch(item as usize);
        }
        self.options = mark.options;
    }
}

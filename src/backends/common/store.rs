//! The states that a search has met, each with the way that leads to it: an arena of records, and a
//! hash table over it with linear probing. Every search that remembers states uses it.

use super::tuning::{BLOCK_WORDS, FIRST_SLOTS, FULLEST_EIGHTHS, spare_blocks};
use crate::control::Control;
use crate::error::{Error, Stop};

/// The number of a state, in the order of storing. The start is 0, and its own parent.
pub(crate) type Id = u32;

/// A record is its parent and its depth, then the state.
const HEADER: usize = 2;
/// The most states that a [`Store`] can number.
pub(crate) const MOST_STATES: u64 = 1 << 31;

/// States with their parents and depths.
pub(crate) struct Arena<'a> {
    control: &'a Control,
    /// The words in a record.
    stride: usize,
    /// A block holds `1 << shift` records.
    shift: u32,
    blocks: Vec<Vec<u32>>,
    len: u32,
}

impl<'a> Arena<'a> {
    /// Holds `start` alone.
    pub fn new(start: &[u32], control: &'a Control) -> Self {
        let stride = HEADER + start.len();
        Arena {
            control,
            stride,
            shift: (BLOCK_WORDS / stride).max(1).ilog2(),
            blocks: vec![[&[0; HEADER], start].concat()],
            len: 1,
        }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    fn place(&self, id: Id) -> (usize, usize) {
        let within = id & ((1 << self.shift) - 1);
        ((id >> self.shift) as usize, within as usize * self.stride)
    }

    #[inline]
    fn record(&self, id: Id) -> &[u32] {
        let (block, at) = self.place(id);
        &self.blocks[block][at..at + self.stride]
    }

    #[inline]
    pub fn state(&self, id: Id) -> &[u32] {
        &self.record(id)[HEADER..]
    }

    #[inline]
    pub fn depth(&self, id: Id) -> u32 {
        self.record(id)[1]
    }

    pub fn push(&mut self, state: &[u32], parent: Id, depth: u32) -> Result<Id, Stop> {
        let id = self.len;
        let (block, _) = self.place(id);
        if block == self.blocks.len() {
            if u64::from(id) >= MOST_STATES {
                return Err(Stop::MemoryLimit);
            }
            let words = self.stride << self.shift;
            let margin = spare_blocks(self.blocks.len());
            self.control.reserve(4 * words * margin)?;
            self.blocks.push(Vec::with_capacity(words));
        }
        self.blocks[block].extend([parent, depth]);
        self.blocks[block].extend_from_slice(state);
        self.len += 1;
        Ok(id)
    }

    /// The states from the start to `id`, end to end.
    pub fn path(&self, id: Id) -> Vec<u32> {
        let up = |&id: &Id| (id != 0).then(|| self.record(id)[0]);
        let ids: Vec<Id> = std::iter::successors(Some(id), up).collect();
        let states = ids.into_iter().rev().map(|id| self.state(id));
        states.flatten().copied().collect()
    }
}

/// A [`Arena`] without repeats. States are compared in full; a hash only says where to look.
pub(crate) struct Store<'a> {
    pub arena: Arena<'a>,
    /// Open addressing over a power of two. A slot is zero, or has `id + 1` in as many low bits
    /// as an index has, and in the others more bits of the hash, which spare most comparisons.
    slots: Vec<u32>,
}

impl<'a> Store<'a> {
    pub fn new(start: &[u32], control: &'a Control) -> Result<Self, Stop> {
        let mut store = Store {
            arena: Arena::new(start, control),
            slots: Vec::new(),
        };
        store.index(FIRST_SLOTS)?;
        Ok(store)
    }

    /// The state's number, or else the free slot for it and what to put there beside its number.
    #[inline]
    fn find(&self, state: &[u32], hash: u64) -> Result<Id, (usize, u32)> {
        let mask = self.slots.len() - 1;
        let tag = (hash >> 32) as u32 & !(mask as u32);
        let mut at = hash as usize & mask;
        while self.slots[at] != 0 {
            let number = self.slots[at] ^ tag;
            if number as usize <= mask && self.arena.state(number - 1).iter().eq(state) {
                return Ok(number - 1);
            }
            at = (at + 1) & mask;
        }
        Err((at, tag))
    }

    #[inline]
    pub fn id_of(&self, state: &[u32], hash: u64) -> Option<Id> {
        self.find(state, hash).ok()
    }

    pub fn contains(&self, state: &[u32], hash: u64) -> bool {
        self.find(state, hash).is_ok()
    }

    /// Draws the slots of these hashes into the cache, all at once.
    pub fn warm(&self, hashes: &[u64]) {
        let slots = hashes
            .iter()
            .map(|&hash| self.slots[hash as usize & (self.slots.len() - 1)]);
        std::hint::black_box(slots.fold(0, |all, slot| all | slot));
    }

    /// Records a way to `state`, whose [`hash`] is given, and returns its number if no way as short
    /// was known. After an error the store is of no further use.
    #[inline]
    pub fn reach(
        &mut self,
        state: &[u32],
        hash: u64,
        parent: Id,
        depth: u32,
    ) -> Result<Option<Id>, Stop> {
        match self.find(state, hash) {
            Ok(id) if self.arena.depth(id) <= depth => Ok(None),
            Ok(id) => {
                let (block, at) = self.arena.place(id);
                self.arena.blocks[block][at..at + HEADER].copy_from_slice(&[parent, depth]);
                Ok(Some(id))
            }
            Err((at, tag)) => {
                let id = self.arena.push(state, parent, depth)?;
                self.slots[at] = tag | (id + 1);
                if id as usize > self.slots.len() / 8 * FULLEST_EIGHTHS {
                    self.index(self.slots.len() * 2)?;
                }
                Ok(Some(id))
            }
        }
    }

    /// Builds the table anew from the records, so that two tables never take memory at once.
    #[cold]
    fn index(&mut self, slots: usize) -> Result<(), Stop> {
        let control = self.arena.control;
        self.slots = Vec::new();
        self.slots = control.filled(0, slots)?;
        // Hashing apart from placing lets the processor wait for many slots at once.
        let mut hashes = Vec::new();
        let mut number = 0;
        for block in &self.arena.blocks {
            control.check()?;
            hashes.clear();
            let records = block.chunks_exact(self.arena.stride);
            hashes.extend(records.map(|record| hash(&record[HEADER..])));
            for &hash in &hashes {
                let mut at = hash as usize & (slots - 1);
                while self.slots[at] != 0 {
                    at = (at + 1) & (slots - 1);
                }
                number += 1;
                self.slots[at] = (hash >> 32) as u32 & !((slots - 1) as u32) | number;
            }
        }
        Ok(())
    }
}

/// The same on every run. Its products do not wait for each other.
#[inline]
pub(crate) fn hash(state: &[u32]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let (pairs, rest) = state.as_chunks::<2>();
    let mut sum = rest.first().map_or(0, |&word| u64::from(word));
    let mut key = ODD;
    for &[low, high] in pairs {
        key = key.wrapping_add(ODD);
        let both = u64::from(low) | u64::from(high) << 32;
        sum = sum.wrapping_add(fold(both ^ key, 0xd6e8_feb8_6659_fd93));
    }
    fold(sum ^ ODD, 0xa076_1d64_78bd_642f)
}

/// The cost of a way that is one move longer, if a depth can hold it.
#[inline]
pub(crate) fn deeper(depth: u32, cost: u32) -> Result<u32, Error> {
    let past = || Error::unsupported("the cost of a way is past the limit of 4,294,967,295");
    depth.checked_add(cost).ok_or_else(past)
}

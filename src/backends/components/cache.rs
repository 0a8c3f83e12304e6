//! The counts of the components that have been met, in the order in which they were finished.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::tuning::CACHE_STEP;
use crate::control::Control;

#[derive(Default)]
pub(super) struct Cache {
    /// Each entry's key, and then its count.
    bytes: Vec<u8>,
    /// Where each entry begins, and how long its key is.
    entries: Vec<(usize, u32)>,
    table: HashTable<u32>,
    /// The entries that were dropped for want of memory.
    dropped: u64,
    /// Memory is asked for again once `bytes` is this long.
    granted: usize,
}

impl Cache {
    fn key(&self, entry: u32) -> &[u8] {
        key(&self.bytes, &self.entries, entry)
    }

    pub fn get(&self, key: &[u8]) -> Option<BigUint> {
        let &entry =
            (self.table).find(FxBuildHasher.hash_one(key), |&entry| self.key(entry) == key)?;
        let next = self.entries.get(entry as usize + 1);
        let end = next.map_or(self.bytes.len(), |&(start, _)| start);
        let count = &self.bytes[self.entries[entry as usize].0 + key.len()..end];
        Some(BigUint::from_bytes_le(count))
    }

    /// Where there is no room for a new entry, it begins again with none.
    pub fn insert(&mut self, new: &[u8], count: &BigUint, control: &Control) {
        let is_full = self.table.len() == self.table.capacity();
        // The first step is never refused, or the cache would be emptied at every entry.
        if self.bytes.len() >= CACHE_STEP && (is_full || self.bytes.len() >= self.granted) {
            self.granted = self.bytes.len() + CACHE_STEP;
            let wanted = 4 * CACHE_STEP + if is_full { 12 * self.table.len() } else { 0 };
            if control.reserve(wanted).is_err() || self.entries.len() > u32::MAX as usize / 2 {
                let dropped = self.mark();
                *self = Cache {
                    dropped,
                    ..Cache::default()
                };
            }
        }
        let entry = self.entries.len() as u32;
        self.entries.push((self.bytes.len(), new.len() as u32));
        self.bytes.extend(new);
        let digits = count.iter_u32_digits();
        self.bytes.extend(digits.flat_map(u32::to_le_bytes));
        let hash = |&entry: &u32| FxBuildHasher.hash_one(key(&self.bytes, &self.entries, entry));
        self.table.insert_unique(hash(&entry), entry, hash);
    }

    pub fn mark(&self) -> u64 {
        self.dropped + self.entries.len() as u64
    }

    /// Drops the entries that were made since `mark`.
    pub fn truncate(&mut self, mark: u64) {
        while self.mark() > mark.max(self.dropped) {
            let last = self.entries.len() as u32 - 1;
            let hash = FxBuildHasher.hash_one(self.key(last));
            if let Ok(found) = self.table.find_entry(hash, |&entry| entry == last) {
                found.remove();
            }
            self.bytes.truncate(self.entries[last as usize].0);
            self.entries.pop();
        }
    }
}

fn key<'a>(bytes: &'a [u8], entries: &[(usize, u32)], entry: u32) -> &'a [u8] {
    let (start, length) = entries[entry as usize];
    &bytes[start..][..length as usize]
}

//! Numbers the *facts* of a task: each is a variable with one of its values.

use std::ops::Range;

#[derive(Clone)]
pub(super) struct Facts {
    /// The first fact of each variable, and then the number of them all.
    firsts: Vec<usize>,
}

impl Facts {
    pub fn new(sizes: &[u32]) -> Self {
        let ends = sizes.iter().scan(0, |end, &size| {
            *end += size as usize;
            Some(*end)
        });
        Facts {
            firsts: [0].into_iter().chain(ends).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    #[inline]
    pub fn number(&self, variable: u32, value: u32) -> usize {
        self.firsts[variable as usize] + value as usize
    }

    pub fn of(&self, variable: u32) -> Range<usize> {
        self.firsts[variable as usize]..self.firsts[variable as usize + 1]
    }

    /// The variable and the value.
    pub fn split(&self, fact: usize) -> (u32, u32) {
        let variable = self.firsts.partition_point(|&first| first <= fact) - 1;
        (variable as u32, (fact - self.firsts[variable]) as u32)
    }

    /// Those that hold in `state`.
    #[inline]
    pub fn in_state(&self, state: &[u32]) -> impl Iterator<Item = usize> + Clone {
        self.firsts
            .iter()
            .zip(state)
            .map(|(first, &value)| first + value as usize)
    }
}

#[inline]
pub(super) fn has(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

#[inline]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline]
pub(super) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

#[inline]
pub(super) fn intersect(set: &mut [u64], other: &[u64]) {
    set.iter_mut()
        .zip(other)
        .for_each(|(word, other)| *word &= other);
}

/// The places of the bits that are set.
#[inline]
pub(super) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

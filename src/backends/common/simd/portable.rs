//! Vectors as plain arrays, for any processor. The compiler vectorises them as far as it can.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::Vector;

/// [`Vector::extract`] in a step for each set bit, which suits a sparse `word`.
#[inline(always)]
pub(crate) fn extract_bit_by_bit(word: u64, keep: u64) -> u64 {
    let (mut rest, mut packed) = (word & keep, 0);
    while rest != 0 {
        let below = (rest - 1) & !rest;
        packed |= 1 << (keep & below).count_ones();
        rest &= rest - 1;
    }
    packed
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Portable<const LANES: usize>([u32; LANES]);

impl<const LANES: usize> Portable<LANES> {
    #[inline(always)]
    fn map(self, operation: impl Fn(u32) -> u32) -> Self {
        Portable(from_fn(|lane| operation(self.0[lane])))
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Portable(from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

impl<const LANES: usize> Vector for Portable<LANES> {
    const LANES: usize = LANES;

    #[inline]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn extract(word: u64, keep: u64) -> u64 {
        extract_bit_by_bit(word, keep)
    }

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Portable([value; LANES])
    }

    #[inline(always)]
    fn lanes(&self) -> &[u32] {
        &self.0
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [u32] {
        &mut self.0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, u32::min)
    }

    #[inline(always)]
    fn shift_left_16(self) -> Self {
        self.map(|lane| lane << 16)
    }

    #[inline(always)]
    fn zero_lanes(self) -> u64 {
        let flags: [u32; LANES] = from_fn(|lane| if self.0[lane] == 0 { 1 << lane } else { 0 });
        flags.into_iter().fold(0, |all, flag| all | flag).into()
    }

    #[inline(always)]
    fn bytes_equal_to(self, value: u8) -> u64 {
        const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let words = bytemuck::bytes_of(&self).as_chunks().0.iter().rev();
        words.fold(0, |bits, &bytes| {
            // The top bit of each byte that is zero, and then those eight bits side by side.
            let word = u64::from_le_bytes(bytes) ^ u64::from_le_bytes([value; 8]);
            let tops = !(((word & LOW) + LOW) | word | LOW);
            bits << 8 | (tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    /// A count in each byte.
    #[inline(always)]
    fn partial_ones(self) -> Self {
        self.map(|bits| {
            let pairs = bits - (bits >> 1 & 0x5555_5555);
            let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
            (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
        })
    }

    #[inline(always)]
    fn total(self) -> Self {
        self.map(|bytes| {
            let halves = (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff);
            (halves & 0xffff) + (halves >> 16)
        })
    }
}

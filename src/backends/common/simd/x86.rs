//! AVX2 and AVX-512 vectors. [`Kernel::dispatch`](super::Kernel::dispatch) names these types only
//! where the processor has their instructions, which is what makes each `unsafe` here sound.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use bytemuck::{Pod, Zeroable};

use super::Vector;

/// Defines a vector type. Each operation is an expression over the registers that it names.
macro_rules! vector {
    (
        $name:ident: $lanes:literal lanes in $register:ty, aligned $align:literal, with $features:literal;
        splat($value:ident) = $splat:expr;
        zero_lanes($tested:ident) = $zero_lanes:expr;
        bytes_equal_to($bytes:ident, $byte:ident) = $bytes_equal_to:expr;
        $($operation:ident($first:ident $(, $second:ident)?) = $result:expr;)*
    ) => {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C, align($align))]
        pub(super) struct $name([u32; $lanes]);

        impl $name {
            #[inline(always)]
            fn register(self) -> $register {
                // SAFETY: both types are plain bits of the same size.
                unsafe { transmute::<Self, $register>(self) }
            }
        }

        impl Vector for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn enter<T>(work: impl FnOnce() -> T) -> T {
                #[target_feature(enable = $features)]
                fn enabled<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: the processor has these instructions.
                unsafe { enabled(work) }
            }

            #[inline(always)]
            fn extract(word: u64, keep: u64) -> u64 {
                // SAFETY: the processor has this instruction.
                unsafe { _pext_u64(word, keep) }
            }

            #[inline(always)]
            fn splat($value: u32) -> Self {
                // SAFETY: the processor has this instruction, and a register is plain bits.
                unsafe { transmute::<$register, Self>($splat) }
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
            fn zero_lanes(self) -> u64 {
                let $tested = self.register();
                // SAFETY: the processor has these instructions.
                unsafe { $zero_lanes }
            }

            #[inline(always)]
            fn bytes_equal_to(self, value: u8) -> u64 {
                let ($bytes, $byte) = (self.register(), value.cast_signed());
                // SAFETY: the processor has these instructions.
                unsafe { $bytes_equal_to }
            }

            $(
                #[inline(always)]
                fn $operation(self $(, $second: Self)?) -> Self {
                    let $first = self.register();
                    $(let $second = $second.register();)?
                    // SAFETY: the processor has these instructions, and a register is plain bits.
                    unsafe { transmute::<$register, Self>($result) }
                }
            )*
        }
    };
}

vector! {
    Avx2: 8 lanes in __m256i, aligned 32, with "avx2,bmi1,bmi2,lzcnt,popcnt";
    splat(value) = _mm256_set1_epi32(value.cast_signed());
    zero_lanes(a) = {
        let zeros = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
        _mm256_movemask_ps(_mm256_castsi256_ps(zeros)).cast_unsigned().into()
    };
    bytes_equal_to(a, byte) = {
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(byte))).cast_unsigned().into()
    };
    and(a, b) = _mm256_and_si256(a, b);
    or(a, b) = _mm256_or_si256(a, b);
    add(a, b) = _mm256_add_epi32(a, b);
    min(a, b) = _mm256_min_epu32(a, b);
    shift_left_16(a) = _mm256_slli_epi32::<16>(a);
    // AVX2 cannot count bits, so each nibble's count is looked up, which leaves one in each byte.
    partial_ones(a) = {
        let counts = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
        let (counts, nibble) = (_mm256_broadcastsi128_si256(counts), _mm256_set1_epi8(15));
        let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(a, nibble));
        let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16::<4>(a), nibble));
        _mm256_add_epi8(low, high)
    };
    total(a) = _mm256_madd_epi16(_mm256_maddubs_epi16(a, _mm256_set1_epi8(1)), _mm256_set1_epi16(1));
}

vector! {
    Avx512: 16 lanes in __m512i, aligned 64,
        with "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl,avx512vpopcntdq";
    splat(value) = _mm512_set1_epi32(value.cast_signed());
    zero_lanes(a) = _mm512_testn_epi32_mask(a, a).into();
    bytes_equal_to(a, byte) = _mm512_cmpeq_epi8_mask(a, _mm512_set1_epi8(byte));
    and(a, b) = _mm512_and_si512(a, b);
    or(a, b) = _mm512_or_si512(a, b);
    add(a, b) = _mm512_add_epi32(a, b);
    min(a, b) = _mm512_min_epu32(a, b);
    shift_left_16(a) = _mm512_slli_epi32::<16>(a);
    partial_ones(a) = _mm512_popcnt_epi32(a);
    total(a) = a;
}

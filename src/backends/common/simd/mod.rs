//! SIMD with dispatch at run time: a hot loop is compiled once for each set of vector instructions,
//! and the [`Kernel`] picks one.
//!
//! A loop is either generic over [`Vector`] and run by [`Kernel::dispatch`], or plain code that the
//! compiler vectorises, run by [`Kernel::vectorised`].

mod kernel;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use kernel::Instructions;
pub(crate) use kernel::Kernel;
#[cfg(test)]
pub(crate) use portable::Portable;
pub(crate) use portable::extract_bit_by_bit;

/// Lanes of 32 bits. Each operation works lane by lane, and arithmetic wraps.
pub(crate) trait Vector: bytemuck::Pod + Send {
    /// A divisor of 16.
    const LANES: usize;

    /// Calls `work` in a function compiled for these instructions. Only what is inlined into that
    /// function gets them.
    fn enter<T>(work: impl FnOnce() -> T) -> T;

    /// The bits of `word` that `keep` selects, packed at the low end. It is the quickest way only
    /// where the kernel [says so](Kernel::has_fast_extract).
    fn extract(word: u64, keep: u64) -> u64;

    fn splat(value: u32) -> Self;
    fn lanes(&self) -> &[u32];
    fn lanes_mut(&mut self) -> &mut [u32];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn shift_left_16(self) -> Self;
    /// One bit for each lane that is zero.
    fn zero_lanes(self) -> u64;
    /// One bit for each byte that is `value`.
    fn bytes_equal_to(self, value: u8) -> u64;
    /// Counts of set bits in a form that can be added, up to 31 of them, before [`Vector::total`].
    fn partial_ones(self) -> Self;
    fn total(self) -> Self;

    #[inline(always)]
    fn bytes_mut(vectors: &mut [Self]) -> &mut [u8] {
        bytemuck::cast_slice_mut(vectors)
    }
}

/// Work that is generic over the vector type.
pub(crate) trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

impl Kernel {
    /// Runs `job` with this kernel's vectors. This is the only way to the x86 types, whose safety
    /// rests on a kernel being proof that the processor has their instructions.
    #[inline(always)]
    pub fn dispatch<J: Job>(self, job: J) -> J::Output {
        match self.instructions() {
            Instructions::Portable => job.run::<portable::Portable<8>>(),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => job.run::<x86::Avx2>(),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => job.run::<x86::Avx512>(),
        }
    }

    /// Runs plain code that the compiler vectorises for this kernel. The instructions reach only
    /// as far as the code is inlined, so `work` and its hot callees must be `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        self.dispatch(Plain(work))
    }
}

/// A job that needs the instructions and not the vector type.
struct Plain<F>(F);

impl<T, F: FnOnce() -> T> Job for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<V: Vector>(self) -> T {
        V::enter(self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Holds each operation to its meaning on plain integers.
    struct Agrees([u32; 16], [u32; 16]);

    impl Job for Agrees {
        type Output = ();

        fn run<V: Vector>(self) {
            let [a, b] = [self.0, self.1].map(|values| {
                let mut vector = V::splat(0);
                vector.lanes_mut().copy_from_slice(&values[..V::LANES]);
                vector
            });
            let most = (1..31).fold(a.partial_ones(), |sum, _| sum.add(b.partial_ones()));
            for (lane, (x, y)) in self.0.into_iter().zip(self.1).take(V::LANES).enumerate() {
                assert_eq!(V::splat(x).lanes()[lane], x);
                assert_eq!(a.and(b).lanes()[lane], x & y);
                assert_eq!(a.or(b).lanes()[lane], x | y);
                assert_eq!(a.add(b).lanes()[lane], x.wrapping_add(y));
                assert_eq!(a.min(b).lanes()[lane], x.min(y));
                assert_eq!(a.shift_left_16().lanes()[lane], x << 16);
                assert_eq!(a.zero_lanes() >> lane & 1 == 1, x == 0);
                assert_eq!(
                    most.total().lanes()[lane],
                    x.count_ones() + 30 * y.count_ones()
                );
                let [word, keep] = [[x, y], [y, !x]].map(bytemuck::cast::<_, u64>);
                let kept = (0..64).rev().filter(|bit| keep >> bit & 1 == 1);
                let packed = kept.fold(0, |packed, bit| packed << 1 | word >> bit & 1);
                assert_eq!(V::enter(|| V::extract(word, keep)), packed);
            }
            assert_eq!(a.zero_lanes() >> V::LANES, 0);
            for value in [0, u8::MAX] {
                let bytes = bytemuck::bytes_of(&a).iter().rev();
                let equal = bytes.fold(0, |bits, &byte| bits << 1 | u64::from(byte == value));
                assert_eq!(a.bytes_equal_to(value), equal);
            }
        }
    }

    fn lanes() -> impl Strategy<Value = [u32; 16]> {
        prop::array::uniform16(prop_oneof![Just(0), Just(u32::MAX), any::<u32>()])
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(200))]

        #[test]
        fn every_kernel_computes_what_plain_integers_do(a in lanes(), b in lanes()) {
            for kernel in Kernel::available() {
                kernel.dispatch(Agrees(a, b));
            }
        }
    }
}

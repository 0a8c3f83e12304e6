//! Chooses the vector instructions at run time, as users do not build for their own processor.

use std::sync::OnceLock;

use crate::error::{Error, Result};

/// Forces a kernel, to compare them.
const VARIABLE: &str = "ENGINE_KERNEL";

/// A set of instructions that kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Instructions {
    Portable,
    /// `avx2`, `bmi1`, `bmi2`, `lzcnt` and `popcnt`.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// Those of `Avx2`, and `avx512f`, `avx512bw`, `avx512vl` and `avx512vpopcntdq`.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Proof that this processor has some instructions: only detection makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    instructions: Instructions,
    has_fast_extract: bool,
}

impl Kernel {
    pub(super) fn instructions(self) -> Instructions {
        self.instructions
    }

    /// Whether [`Vector::extract`](super::Vector::extract) is one quick instruction, PEXT.
    pub fn has_fast_extract(self) -> bool {
        self.has_fast_extract
    }

    /// The kernels that this processor can run, the fastest last.
    pub fn available() -> Vec<Kernel> {
        let kernel = |instructions, has_fast_extract| Kernel {
            instructions,
            has_fast_extract,
        };
        let (vectors, is_fast) = vector_instructions();
        let mut kernels = vec![kernel(Instructions::Portable, false)];
        kernels.extend(vectors.first().map(|&first| kernel(first, !is_fast)));
        kernels.extend(vectors.iter().map(|&each| kernel(each, is_fast)));
        kernels
    }

    fn name(self) -> String {
        let is_plain = self.has_fast_extract || self.instructions == Instructions::Portable;
        let ending = if is_plain { "" } else { "-no-pext" };
        format!("{:?}{ending}", self.instructions).to_lowercase()
    }

    /// The fastest kernel, or the one that `ENGINE_KERNEL` names.
    pub fn chosen() -> Result<Kernel> {
        static CHOSEN: OnceLock<Result<Kernel>> = OnceLock::new();
        let choose = || Self::named(&std::env::var(VARIABLE).unwrap_or_default());
        CHOSEN.get_or_init(choose).clone()
    }

    fn named(wanted: &str) -> Result<Kernel> {
        let available = Self::available();
        let name = |kernel: &Kernel| kernel.name();
        let found = available
            .iter()
            .rfind(|k| wanted.is_empty() || name(k) == wanted);
        found.copied().ok_or_else(|| {
            let names = available.iter().map(name).collect::<Vec<_>>().join(", ");
            Error::input(format!(
                "{VARIABLE} is `{wanted}`, but this processor has only: {names}"
            ))
        })
    }
}

/// The vector instructions, and whether PEXT is quick.
#[cfg(target_arch = "x86_64")]
fn vector_instructions() -> (Vec<Instructions>, bool) {
    use std::arch::is_x86_feature_detected as has;
    let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
    let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512vpopcntdq");
    let instructions = match (avx2, avx512) {
        (true, true) => vec![Instructions::Avx2, Instructions::Avx512],
        (true, false) => vec![Instructions::Avx2],
        (false, _) => Vec::new(),
    };
    let cpuid = std::arch::x86_64::__cpuid;
    (instructions, is_pext_fast(cpuid(0).ebx, cpuid(1).eax))
}

/// Before Zen 3, which is family 0x19, AMD's cores run PEXT in microcode, in up to 290 cycles.
/// Hygon's are licensed from those. `vendor` is the first four letters of the maker's name.
#[cfg(any(target_arch = "x86_64", test))]
fn is_pext_fast(vendor: u32, signature: u32) -> bool {
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    !matches!(&vendor.to_le_bytes(), b"Auth" | b"Hygo") || family >= 0x19
}

#[cfg(not(target_arch = "x86_64"))]
fn vector_instructions() -> (Vec<Instructions>, bool) {
    (Vec::new(), false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pext_is_avoided_on_zen_1_and_2_alone() {
        let is_fast =
            |vendor: &[u8; 4], signature| is_pext_fast(u32::from_le_bytes(*vendor), signature);
        let [zen_1, zen_2, zen_3, skylake] = [0x0080_0f11, 0x0083_0f10, 0x00a0_0f11, 0x0005_06e3];
        assert!(!is_fast(b"Auth", zen_1) && !is_fast(b"Auth", zen_2));
        assert!(is_fast(b"Auth", zen_3) && is_fast(b"Genu", skylake));
    }

    #[test]
    fn a_kernel_can_be_forced_but_not_invented() {
        assert_eq!(
            Kernel::named("portable").unwrap().instructions,
            Instructions::Portable
        );
        assert_eq!(Kernel::named("").ok(), Kernel::available().pop());
        assert!(
            Kernel::named("mmx")
                .unwrap_err()
                .to_string()
                .contains("portable")
        );
    }
}

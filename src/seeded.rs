//! What the property tests share.

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed, so that a failure repeats on every machine. `cargo test --release` has the speed
/// for ten times as many `cases`.
pub(crate) fn cases(cases: u32) -> Config {
    Config {
        cases: cases * if cfg!(debug_assertions) { 1 } else { 10 },
        rng_seed: RngSeed::Fixed(0x5eed),
        failure_persistence: None,
        ..Config::default()
    }
}

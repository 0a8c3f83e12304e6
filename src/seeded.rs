//! What the property tests share.

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed, so that a failure repeats on every machine.
pub(crate) fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x5eed),
        failure_persistence: None,
        ..Config::default()
    }
}

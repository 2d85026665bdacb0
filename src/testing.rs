//! Support for unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Property-test settings that give the same cases on every run. `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` turn the same tests into a longer fuzzing run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

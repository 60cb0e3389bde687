//! Tests the code that the engine plugins share, with a scene of plain data and in virtual time.
#![allow(clippy::unwrap_used)]

mod director;
mod field;
mod input;
mod motion;
mod playtest;
mod scene;

use lagfair::Profile;

/// Parses a profile from everything that follows its `version` line.
fn profile(body: &str) -> Profile {
    Profile::from_toml(&format!("version = 1\n{body}")).unwrap()
}

/// Configures a property test with a fixed seed, so that a failure repeats.
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases: 64,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

//! Tests measuring and adding latency through the crate's public interface.
#![allow(clippy::unwrap_used)]

mod captures;
mod proxy;
mod sources;
mod support;
mod tap;
mod traces;

use std::net::SocketAddr;

/// Parses an address with its port.
fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

/// Configures a property test with a fixed seed, so that a failure repeats.
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases: 1000,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

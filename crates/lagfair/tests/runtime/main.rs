//! The runtime, through its public interface and in virtual time.
#![allow(clippy::unwrap_used)]

mod aiming;
mod allocation;
mod curves;
mod edit;
mod errors;
mod estimator;
mod field;
mod help;
mod link;
mod listen;
mod protocol;
mod reload;
mod scaler;
mod selection;
mod steering;
mod timing;
mod views;

use std::time::Duration;

use lagfair::{Compensator, Profile};

/// The group that most tests use. Its factor is 1 + ms / 120, up to 2 at 120 ms.
const HITBOX: &str = "
[[group]]
name = 'hitbox'
curve = { points = [[0, 1.0], [60, 1.5], [120, 2.0]] }
";

/// Parses a profile from everything that follows its `version` line.
fn profile(body: &str) -> Profile {
    Profile::from_toml(&format!("version = 1\n{body}")).unwrap()
}

/// Converts milliseconds to a duration.
fn ms(millis: f64) -> Duration {
    Duration::from_secs_f64(millis / 1000.0)
}

/// Returns the player's present factor for the `hitbox` attribute.
fn hitbox_factor(player: &Compensator) -> f64 {
    player.scale("hitbox", 1.0)
}

/// Fixes the player's latency, and skips the smoothing so that the factors follow at once.
fn set_latency(player: &mut Compensator, latency_ms: f64) {
    player.set_override(Some(latency_ms));
    player.settle();
}

/// Returns a player with the profile `body`, whose factors have settled at a fixed latency.
fn player_at(body: &str, latency_ms: f64) -> Compensator {
    let mut player = Compensator::new(profile(body));
    set_latency(&mut player, latency_ms);
    player
}

/// Configures a property test with this many cases and a fixed seed, so that a failure repeats.
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

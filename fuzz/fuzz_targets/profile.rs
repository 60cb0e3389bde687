//! Profiles, and the factors that they give.
#![no_main]

use lagfair::{Compensator, Profile};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(profile) = Profile::from_toml(text) else { return };
    let mut player = Compensator::new(profile);
    for latency_ms in [1e-9, 60.0, 10_000.0] {
        player.set_override(Some(latency_ms));
        player.settle();
        assert!(player.factors().all(|(_, value)| value.is_finite()));
    }
});

//! Checks how samples become an estimate: steps are followed, spikes are ignored, and jitter
//! averages out.

use std::time::Duration;

use lagfair::{Compensator, Source};
use proptest::prelude::*;

use crate::{HITBOX, hitbox_factor, ms, profile, seeded_cases};

/// Feeds a new player samples until `until_ms`, and returns that player.
///
/// `body` is the profile, and `rate` is the number of samples a second. `latency_at` gives the
/// sample for a time in ms. `observe` is called every millisecond, with the time and the player.
fn run_observed(
    body: &str,
    rate: f64,
    until_ms: u32,
    mut latency_at: impl FnMut(f64) -> f64,
    mut observe: impl FnMut(f64, &Compensator),
) -> Compensator {
    let mut player = Compensator::new(profile(body));
    let mut samples = 0.0;
    for now_ms in (0..=until_ms).map(f64::from) {
        if now_ms >= samples * 1000.0 / rate {
            player.sample(ms(now_ms), latency_at(now_ms));
            samples += 1.0;
        }
        player.update(ms(now_ms));
        observe(now_ms, &player);
    }
    player
}

/// Does what [`run_observed`] does, for a test that looks only at the end.
fn run(body: &str, rate: f64, until_ms: u32, latency_at: impl FnMut(f64) -> f64) -> Compensator {
    run_observed(body, rate, until_ms, latency_at, |_, _| {})
}

/// Hashes a time into noise that is uniform from -1 to 1. The same time always gives the same
/// noise.
fn uniform_noise(now_ms: f64) -> f64 {
    let mixed = (now_ms as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes();
    let top_24_bits = mixed.wrapping_mul(0x2545_F491_4F6C_DD1D) >> 40;
    top_24_bits as f64 / f64::from(1 << 23) - 1.0
}

proptest! {
    #![proptest_config(seeded_cases(64))]

    #[test]
    fn the_factor_covers_nine_tenths_of_a_step_in_two_seconds(
        rate in prop::sample::select(vec![1.5, 2.0, 5.0, 20.0, 60.0, 1000.0]),
        step_at in 5000..6000_u32,
    ) {
        let latency_at = |now_ms| if now_ms < f64::from(step_at) { 20.0 } else { 120.0 };
        let player = run(HITBOX, rate, step_at + 2000, latency_at);
        // The curve gives 1 + ms / 120.
        let before = 1.0 + 20.0 / 120.0;
        let share_covered = (hitbox_factor(&player) - before) / (2.0 - before);
        prop_assert!(share_covered >= 0.9, "{share_covered}");
    }

    #[test]
    fn a_spike_of_up_to_550_ms_changes_nothing(
        rate in prop_oneof![1.0..5.0, 5.0..1000.0],
        start in 5000.0..6000.0,
        length in 1.0..550.0,
        height in 5.0..2000.0,
    ) {
        let latency_at =
            |now_ms| 40.0 + if (start..start + length).contains(&now_ms) { height } else { 0.0 };
        let mut worst = 0.0_f64;
        let steady_factor = 1.0 + 40.0 / 120.0;
        run_observed(HITBOX, rate, 9000, latency_at, |now_ms, player| {
            if now_ms > 4000.0 {
                worst = worst.max((hitbox_factor(player) - steady_factor).abs());
            }
        });
        prop_assert!(worst < 1e-12, "{worst}");
    }

    #[test]
    fn the_factor_stays_within_its_curve_for_any_samples_and_any_clock(
        events in prop::collection::vec((any::<u64>(), 0..64_u32, any::<f64>()), 1..60),
    ) {
        let mut player = Compensator::new(profile(HITBOX));
        for (nanos, shift, sample) in events {
            // The shift spreads the times over every order of magnitude.
            let now = if shift == 0 { Duration::MAX } else { Duration::from_nanos(nanos >> shift) };
            player.sample(now, sample);
            player.sample(now, f64::NAN);
            player.sample(now, f64::INFINITY);
            prop_assert!((1.0..=2.0).contains(&hitbox_factor(&player)));
        }
    }
}

#[test]
fn nothing_changes_before_the_first_valid_sample() {
    let mut player = Compensator::new(profile(&format!("[latency]\noffset_ms = 40\n{HITBOX}")));
    player.update(ms(0.0));
    player.sample(ms(100.0), -5.0);
    player.update(ms(2000.0));
    assert_eq!(player.latency_ms(), None);
    assert_eq!(hitbox_factor(&player), 1.0);
}

#[test]
fn help_ends_after_three_seconds_of_silence() {
    let mut player = Compensator::new(profile(HITBOX));
    player.sample(ms(0.0), 60.0);
    player.update(ms(2999.0));
    assert_eq!(player.latency_ms(), Some(60.0));
    assert_eq!(hitbox_factor(&player), 1.5);
    player.update(ms(4000.0));
    assert_eq!(player.latency_ms(), None);
    assert_eq!(hitbox_factor(&player), 1.0);
}

#[test]
fn a_smoothed_source_without_a_timeout_is_followed_and_never_expires() {
    let mut player = Compensator::new(profile(HITBOX));
    player.set_source(Source { timeout: Some(Duration::MAX), smoothed: true });
    player.sample(ms(0.0), 20.0);
    player.sample(ms(10.0), 120.0);
    player.update(ms(600_000.0));
    assert_eq!(hitbox_factor(&player), 2.0);
}

/// Returns the samples' mean, and the estimate in each millisecond from 20 s to 120 s.
fn mean_and_estimates(rate: f64, latency_at: impl Fn(f64) -> f64) -> (f64, Vec<f64>) {
    let mut samples = Vec::new();
    let mut estimates = Vec::new();
    let record_sample = |now_ms| {
        samples.push(latency_at(now_ms));
        latency_at(now_ms)
    };
    run_observed(HITBOX, rate, 120_000, record_sample, |now_ms, player| {
        if now_ms > 20_000.0 {
            estimates.extend(player.latency_ms());
        }
    });
    assert_eq!(estimates.len(), 100_000, "the estimate was missing at some times");
    let mean = samples.iter().sum::<f64>() / samples.len() as f64;
    (mean, estimates)
}

/// Returns roughly normal noise with a standard deviation of 1, as a sum of three uniform draws.
fn normal_noise(now_ms: f64) -> f64 {
    uniform_noise(now_ms) + uniform_noise(now_ms + 1e6) + uniform_noise(now_ms + 2e6)
}

#[test]
fn any_lasting_pattern_is_estimated_at_its_mean() {
    type Pattern = fn(f64) -> f64;
    let patterns: [(&str, Pattern); 7] = [
        ("normal", |now_ms| (80.0 + 30.0 * normal_noise(now_ms)).max(0.0)),
        ("log-normal", |now_ms| 60.0 * (0.7 * normal_noise(now_ms)).exp()),
        ("mostly high", |now_ms| if uniform_noise(now_ms) > -0.6 { 150.0 } else { 30.0 }),
        ("nearly always high", |now_ms| if uniform_noise(now_ms) > -0.9 { 150.0 } else { 30.0 }),
        ("in turn", |now_ms| if (now_ms / 100.0).floor() % 2.0 == 0.0 { 20.0 } else { 300.0 }),
        ("saw-tooth", |now_ms| 40.0 + 0.36 * (now_ms % 1000.0)),
        ("slow jitter", |now_ms| 200.0 + 60.0 * normal_noise((now_ms / 480.0).floor())),
    ];
    for (name, latency_at) in patterns {
        for rate in [1.5, 4.0, 10.0, 60.0, 1000.0] {
            let (mean, estimates) = mean_and_estimates(rate, latency_at);
            let errors = || estimates.iter().map(|estimate| estimate / mean - 1.0);
            let bias = errors().sum::<f64>() / estimates.len() as f64;
            let share_far =
                errors().filter(|error| error.abs() > 0.15).count() as f64 / estimates.len() as f64;
            let allowed_share = if rate < 2.0 { 0.1 } else { 0.05 };
            assert!(bias.abs() < 0.1, "{name} at {rate}/s: {bias} {share_far}");
            assert!(share_far < allowed_share, "{name} at {rate}/s: {bias} {share_far}");
        }
    }
}

#[test]
fn a_spike_every_ten_seconds_changes_nothing() {
    for rate in [1.5, 10.0, 1000.0] {
        let latency_at = |now_ms: f64| if now_ms % 10_000.0 > 9550.0 { 400.0 } else { 30.0 };
        let (_, estimates) = mean_and_estimates(rate, latency_at);
        assert!(estimates.iter().all(|&estimate| estimate == 30.0), "{rate}/s");
    }
}

#[test]
fn each_of_many_steps_is_followed_in_two_seconds() {
    for rate in [1.5, 10.0, 1000.0] {
        let latency_at = |now_ms: f64| [20.0, 120.0, 60.0, 200.0][(now_ms / 8000.0) as usize % 4];
        run_observed(HITBOX, rate, 100_000, latency_at, |now_ms, player| {
            if now_ms % 8000.0 > 1500.0 {
                assert_eq!(
                    player.latency_ms(),
                    Some(latency_at(now_ms)),
                    "at {now_ms} ms and {rate}/s"
                );
            }
        });
    }
}

#[test]
fn jitter_is_the_standard_deviation_however_slowly_the_latency_varies() {
    for held_ms in [10.0, 480.0, 1000.0] {
        let mut sum = 0.0;
        let latency_at = |now_ms: f64| 200.0 + 60.0 * normal_noise((now_ms / held_ms).floor());
        run_observed(HITBOX, 20.0, 100_000, latency_at, |_, player| {
            sum += player.jitter_ms().unwrap()
        });
        // The true standard deviation is 60 ms.
        let mean_jitter_ms = sum / 100_000.0;
        assert!((40.0..66.0).contains(&mean_jitter_ms), "{held_ms}: {mean_jitter_ms}");
    }
}

#[test]
fn a_step_does_not_count_as_jitter() {
    let step = |now_ms| if now_ms < 5000.0 { 20.0 } else { 120.0 };
    assert_eq!(run(HITBOX, 20.0, 7000, step).jitter_ms(), Some(0.0));
}

#[test]
fn a_short_dip_barely_moves_the_estimate() {
    let latency_at = |now_ms| if (30_000.0..30_400.0).contains(&now_ms) { 1.0 } else { 100.0 };
    let (_, estimates) = mean_and_estimates(10.0, latency_at);
    assert!(estimates.iter().all(|&estimate| estimate > 95.0));
}

#[test]
fn a_lower_latency_after_a_long_silence_is_taken_at_once() {
    // This happens when one player leaves a host and another connects.
    let mut player = run(HITBOX, 10.0, 5000, |_| 180.0);
    player.sample(ms(15_000.0), 20.0);
    assert_eq!(player.latency_ms(), Some(20.0));
}

#[test]
fn the_backlog_after_an_outage_is_ignored_as_a_spike() {
    let mut player = run(HITBOX, 20.0, 2000, |_| 20.0);
    // Replies that were held up for about five seconds all arrive together.
    for late in 0..10 {
        player.sample(ms(7000.0 + f64::from(late)), 5000.0 - f64::from(late) * 50.0);
    }
    assert_eq!(player.latency_ms(), Some(20.0));
    player.sample(ms(7700.0), 20.0);
    assert_eq!(player.latency_ms(), Some(20.0));
}

#[test]
fn jitter_does_not_bias_the_estimate_at_any_rate() {
    for rate in [1.0, 20.0, 1000.0] {
        let mut sum = 0.0;
        let latency_at = |now_ms| 100.0 + 20.0 * uniform_noise(now_ms);
        run_observed(HITBOX, rate, 200_000, latency_at, |_, player| {
            sum += player.latency_ms().unwrap();
        });
        let mean_ms = sum / 200_000.0;
        assert!((mean_ms - 100.0).abs() < 2.5, "{mean_ms} at {rate}/s");
    }
}

#[test]
fn the_jitter_margin_and_the_offset_are_added_to_the_estimate() {
    let body = format!("[latency]\njitter_margin = 2\noffset_ms = 15\n{HITBOX}");
    // These samples have a mean of 53 ms and a standard deviation of 3 ms.
    let latency_at = |now_ms: f64| if (now_ms / 100.0) % 2.0 == 0.0 { 50.0 } else { 56.0 };
    let player = run(&body, 10.0, 10_000, latency_at);
    assert!((player.jitter_ms().unwrap() - 3.0).abs() < 0.01);
    assert!((player.latency_ms().unwrap() - (53.0 + 2.0 * 3.0 + 15.0)).abs() < 0.1);
}

#[test]
fn an_override_replaces_samples_until_it_is_cleared() {
    let mut player = run(HITBOX, 10.0, 2000, |_| 120.0);
    player.set_override(Some(60.0));
    player.sample(ms(2100.0), 120.0);
    assert_eq!(player.latency_ms(), Some(60.0));
    player.set_override(None);
    assert_eq!(player.latency_ms(), Some(120.0));
}

#[test]
fn a_clock_that_restarts_still_times_out() {
    let mut player = Compensator::new(profile(HITBOX));
    player.sample(ms(1e9), 60.0);
    player.update(ms(0.0));
    assert_eq!(player.latency_ms(), Some(60.0));
    player.update(ms(3000.0));
    assert_eq!(player.latency_ms(), None);
}

//! How close a calibration comes to the true curve, and whether its intervals say so.

use lagfair_lab::{Options, Verdict};
use proptest::prelude::*;

use crate::synthetic::{Noise, SHAPES, SyntheticGame, linear};
use crate::{run, with_budget};

#[test]
fn a_thousand_trials_find_the_curve_and_their_intervals_cover_it() {
    let noises = [Noise::Normal, Noise::Skewed, Noise::Counts, Noise::Outliers];
    // The worst error of each calibration, and whether each interval held the factor for parity.
    let mut errors = Vec::new();
    let mut covered = Vec::new();
    for (shape_index, (_, shape)) in SHAPES.into_iter().enumerate() {
        for (noise_index, noise) in noises.into_iter().enumerate() {
            let game = SyntheticGame::new(shape, noise);
            let seed = (shape_index * noises.len() + noise_index) as u64;
            let result = run(&game, &Options { seed, ..with_budget(1000) }).unwrap();
            assert_eq!(result.reach.reachable_up_to_ms, 250.0);
            assert_eq!(result.reach.uncertain_from_ms, None);
            errors.push(game.worst_error(&result, 250.0));
            for row in &result.rows[1..] {
                let size = row.intervals.scales["size"];
                let scores = shape(row.latency_ms, size.low)..=shape(row.latency_ms, size.high);
                covered.push(scores.contains(&1.0));
            }
        }
    }
    errors.sort_by(f64::total_cmp);
    let median = errors[errors.len() / 2];
    let worst = errors[errors.len() - 1];
    assert!(median <= 0.025, "{errors:?}");
    assert!(worst < 0.08, "{errors:?}");
    // These are 95% intervals. The limit leaves room for chance in so few calibrations.
    let covering = covered.iter().filter(|covered| **covered).count();
    assert!(covering * 100 >= covered.len() * 88);
}

#[test]
fn more_trials_leave_no_bias_in_any_shape() {
    for (name, shape) in SHAPES {
        let game = SyntheticGame::new(shape, Noise::Skewed);
        let result = run(&game, &with_budget(20_000)).unwrap();
        assert!(game.worst_error(&result, 250.0) < 0.015, "{name}");
        for row in &result.rows {
            let truth = shape(row.latency_ms, 1.0);
            assert!((row.uncompensated - truth).abs() < 0.03, "{name}");
        }
    }
}

#[test]
fn a_kink_between_two_points_of_the_curve_is_followed() {
    // Latency does no harm up to 115 ms.
    let shape = |ms: f64, factor: f64| factor / (1.0 + (ms - 115.0).max(0.0) / 70.0);
    let game = SyntheticGame::new(shape, Noise::Skewed);
    let result = run(&game, &with_budget(40_000)).unwrap();
    assert!(game.worst_error(&result, 250.0) < 0.025);
}

#[test]
fn a_score_of_one_hit_or_miss_a_round_can_be_calibrated() {
    let game = SyntheticGame::new(linear, Noise::Coin);
    let result = run(&game, &with_budget(200_000)).unwrap();
    assert!(game.worst_error(&result, 250.0) < 0.03);
}

#[test]
fn the_check_passes_a_good_profile_but_is_inconclusive_with_few_trials() {
    let game = SyntheticGame::new(linear, Noise::Skewed);
    let verdict = |check| {
        let result = run(&game, &Options { check: Some(check), ..with_budget(10_000) }).unwrap();
        assert!(result.trials <= 10_000 + check);
        result.check.unwrap().verdict
    };
    assert_eq!(verdict(20_000), Verdict::Pass);
    assert_eq!(verdict(120), Verdict::Inconclusive);
}

#[test]
fn the_check_fails_a_game_that_no_rising_curve_can_fit() {
    // This game is hardest at 100 ms, and easier again above that.
    let dip = |ms: f64, factor: f64| {
        (factor / (1.0 + 1.5 * (-((ms - 100.0) / 30.0).powi(2)).exp())).sqrt()
    };
    let game = SyntheticGame::new(dip, Noise::Skewed);
    let result = run(&game, &Options { check: Some(2400), ..with_budget(2000) }).unwrap();
    assert_eq!(result.check.unwrap().verdict, Verdict::Fail);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_budget_is_respected_and_gives_a_rising_curve_within_the_limits(
        budget in prop_oneof![lagfair_lab::MIN_BUDGET..60, 60..3000_usize],
        max_latency_ms in prop_oneof![1.0..20.0, 20.0..2000.0],
        shape in 0..SHAPES.len(),
        seed: u64,
    ) {
        let game = SyntheticGame::new(SHAPES[shape].1, Noise::Skewed);
        let result = run(&game, &Options { max_latency_ms, seed, ..with_budget(budget) }).unwrap();
        let sizes: Vec<f64> = result.curve.iter().map(|point| point.scales["size"].value).collect();
        prop_assert!(result.trials <= budget, "{}", result.trials);
        let uses_the_budget = result.trials * 100 >= budget * 95;
        prop_assert!(budget < 200 || uses_the_budget, "{}", result.trials);
        prop_assert!(sizes.is_sorted(), "{sizes:?}");
        prop_assert!(sizes[0] == 1.0, "{sizes:?}");
        prop_assert!(sizes[sizes.len() - 1] <= 6.0, "{sizes:?}");
        for row in &result.rows {
            prop_assert!(row.compensated.is_finite());
            prop_assert!(row.uncompensated.is_finite());
        }
    }
}

//! The fit and the planner, on games whose right curve is known.

use lagfair_fit::{Condition, Fit, Planner, PlayedRound, Prior, Rounds, Scoring};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// This game needs a help of 0.6 at 150 ms. Its noise is uniform, within 25%.
fn score(latency_ms: f64, help: f64, rng: &mut Pcg64Mcg) -> f64 {
    20.0 * f64::exp(help - 0.004 * latency_ms) * rng.random_range(0.75..1.25)
}

/// A simulated playtest.
struct Playtest {
    history: Vec<PlayedRound>,
    fit: Fit,
}

/// Has each tester play 15 rounds that the planner chooses, and fits a curve to all of them.
fn playtest(prior: &Prior, testers: usize) -> Playtest {
    let mut planner = Planner::new(Scoring::HIGHER, 150.0, prior.clone());
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let mut rounds = Rounds::new(Scoring::HIGHER);
    let mut history = Vec::new();
    for player in 0..testers {
        for number in 0..15 {
            let condition = planner.next(&history, player as u64, number);
            let Condition { latency_ms, help, .. } = condition;
            let skill = 1.0 + player as f64 % 3.0;
            let score = skill * score(latency_ms, help, &mut rng);
            rounds.add(player, condition, score, 1.0);
            history.push(PlayedRound { player, latency_ms, help, score });
        }
    }
    Playtest { history, fit: Fit::within_players(&rounds, prior) }
}

#[test]
fn enough_rounds_overrule_a_prior_of_the_wrong_height_or_shape() {
    for points in [
        vec![(150.0, 0.15)],
        vec![(150.0, 1.0)],
        vec![(100.0, 0.02), (150.0, 0.9)],
        vec![(10.0, 0.5)],
    ] {
        let fit = playtest(&Prior::curve(points.clone()), 30).fit;
        for latency_ms in [83.0, 150.0] {
            let help = fit.help(latency_ms);
            assert!(
                (help - 0.004 * latency_ms).abs() < 0.05,
                "{points:?} gave {help} at {latency_ms}"
            );
        }
    }
}

#[test]
fn with_no_rounds_the_fit_is_the_prior() {
    let fit = Fit::within_players(&Rounds::new(Scoring::HIGHER), &Prior::curve(vec![(100.0, 0.3)]));
    assert!((fit.help(50.0) - 0.15).abs() < 1e-9);
    assert!(fit.share_from_rounds() < 1e-9);
}

#[test]
fn the_planner_moves_its_rounds_toward_the_right_curve() {
    let history = playtest(&Prior::curve(vec![(150.0, 0.2)]), 6).history;
    let at_top: Vec<f64> =
        history.iter().filter(|round| round.latency_ms == 150.0).map(|round| round.help).collect();
    let latest = &at_top[at_top.len() - 12..];
    assert!(at_top[0] < 0.45, "{at_top:?}");
    assert!((latest.iter().sum::<f64>() / 12.0 - 0.6).abs() < 0.08, "{at_top:?}");
    // Two rounds in every five are local play, out of 90.
    let local = history.iter().filter(|round| round.latency_ms == 0.0 && round.help == 0.0);
    assert_eq!(local.count(), 36);
}

#[test]
fn the_predicted_error_with_more_players_is_close_to_the_real_one() {
    let prior = Prior::curve(vec![(150.0, 0.5)]);
    let predicted = playtest(&prior, 4).fit.help_error_with_more(4.0, 150.0);
    let real = playtest(&prior, 16).fit.help_error(150.0);
    let ratio = predicted / real;
    assert!((0.7..1.4).contains(&ratio), "{ratio}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_history_gives_a_condition_within_the_range(
        // Each round is a player, a latency in ms, an amount of help and a score.
        rounds in prop::collection::vec((
            0..4_usize,
            prop_oneof![Just(0.0), Just(150.0), 0.0..2000.0],
            prop_oneof![Just(0.0), -1.0..3.0],
            prop_oneof![Just(0.0), Just(1.0), Just(1e90), -5.0..50.0],
        ), 0..40),
        prior_help in prop_oneof![Just(0.0), Just(1e-9), 0.0..2.0],
        number in 0..100_usize,
    ) {
        let played =
            |&(player, latency_ms, help, score)| PlayedRound { player, latency_ms, help, score };
        let history: Vec<PlayedRound> = rounds.iter().map(played).collect();
        let prior = Prior::curve(vec![(150.0, prior_help)]);
        let next = Planner::new(Scoring::LOWER, 150.0, prior).next(&history, 7, number);
        prop_assert!((0.0..=150.0).contains(&next.latency_ms), "{next:?}");
        prop_assert!((0.0..=1.0).contains(&next.help), "{next:?}");
    }
}

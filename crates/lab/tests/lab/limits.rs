//! Games in which help cannot reach parity, does nothing, or does harm.

use crate::synthetic::{Noise, SyntheticGame, linear};
use crate::{run, with_budget};

#[test]
fn parity_beyond_the_attributes_limit_is_unreachable() {
    // The factor reaches its limit of 6 at 150 ms.
    let game =
        SyntheticGame::new(|ms, factor| (factor / (1.0 + ms / 30.0)).powf(0.6), Noise::Skewed);
    let result = run(&game, &with_budget(3000)).unwrap();
    assert!((140.0..=162.0).contains(&result.reach.reachable_up_to_ms), "{:?}", result.reach);
    let unreachable_from_ms = result.reach.unreachable_from_ms.unwrap();
    assert!((150.0..=180.0).contains(&unreachable_from_ms), "{:?}", result.reach);
    assert!(game.worst_error(&result, 140.0) < 0.03);
    let last = result.rows.last().unwrap();
    assert_eq!(last.scales["size"], 6.0);
    assert!((last.compensated - game.truth(&result, 250.0)).abs() < 0.04);
    assert!(result.headline().contains("unreachable"));
}

#[test]
fn help_that_levels_off_below_parity_is_unreachable_too() {
    // Even a factor of 6 falls short beyond 167 ms.
    let game =
        SyntheticGame::new(|ms, factor| 1.0 / (0.6 + ms / 500.0 + 0.4 / factor), Noise::Skewed);
    let result = run(&game, &with_budget(3000)).unwrap();
    assert!((150.0..=185.0).contains(&result.reach.reachable_up_to_ms), "{:?}", result.reach);
    assert!(result.reach.unreachable_from_ms.is_some());
    assert!(game.worst_error(&result, 160.0) < 0.03);
}

#[test]
fn help_that_levels_off_rises_to_its_limit_gradually() {
    let shape = |ms: f64, factor: f64| 1.0 / (0.8 + ms / 750.0 + 0.2 / factor.powi(3));
    let game = SyntheticGame::new(shape, Noise::Skewed);
    let result = run(&game, &with_budget(3000)).unwrap();
    let size = |ms: u32| result.profile().groups()[0].value_at(ms.into(), &|_| None);
    let steepest = (0..250).map(|ms| size(ms + 2) / size(ms)).fold(1.0, f64::max);
    assert_eq!(size(250), 6.0);
    assert!(steepest < 1.2, "{steepest}");
    assert!(game.worst_error(&result, 140.0) < 0.03);
}

#[test]
fn too_few_trials_leave_the_reach_uncertain_and_the_profile_says_so() {
    let result = run(&SyntheticGame::new(linear, Noise::Coin), &with_budget(300)).unwrap();
    assert!(result.reach.uncertain_from_ms.is_some());
    assert!(result.reach.unreachable_from_ms.is_none());
    assert!(result.profile_text().contains("cannot tell"));
}

#[test]
fn an_attribute_that_does_nothing_is_left_alone() {
    let game = SyntheticGame::new(|ms, _| 1.0 / (1.0 + ms / 300.0), Noise::Skewed);
    let result = run(&game, &with_budget(1000)).unwrap();
    assert!(result.rows.iter().all(|row| row.scales["size"] == 1.0));
    assert!(result.reach.reachable_up_to_ms < 20.0);
    assert!(result.notes[0].contains("no measurable difference"));
}

#[test]
fn help_that_is_not_needed_is_not_said_to_do_nothing() {
    let game = SyntheticGame::new(|ms, factor| factor * (1.0 + ms / 500.0), Noise::Skewed);
    let result = run(&game, &with_budget(1000)).unwrap();
    assert!(result.notes[0].starts_with("Latency did not make the game"), "{:?}", result.notes);
}

#[test]
fn a_game_that_latency_does_not_hurt_gets_almost_no_help() {
    let game = SyntheticGame::new(|_, factor| factor.sqrt(), Noise::Skewed);
    let result = run(&game, &with_budget(1000)).unwrap();
    assert!(game.worst_error(&result, 250.0) < 0.03);
    assert_eq!(result.reach.reachable_up_to_ms, 250.0);
}

#[test]
fn a_score_at_its_ceiling_is_pointed_out() {
    let notes = |shape| {
        let game = SyntheticGame::new(shape, Noise::Skewed);
        run(&game, &with_budget(1000)).unwrap().notes.concat()
    };
    let at_ceiling = notes(|ms, factor| linear(ms, factor).min(1.0));
    assert!(at_ceiling.contains("cannot tell when help is too much"), "{at_ceiling}");
    assert_eq!(notes(linear), "");
}

#[test]
fn vague_scores_without_help_are_pointed_out() {
    let game = SyntheticGame::new(linear, Noise::Skewed);
    let warns = |options| run(&game, &options).unwrap().findings().concat().contains("only rough");
    assert!(warns(with_budget(60)));
    assert!(!warns(with_budget(20_000)));
}

#[test]
fn an_attribute_declared_the_wrong_way_round_is_an_error() {
    let game = SyntheticGame::new(|ms, factor| linear(ms, 1.0 / factor), Noise::Skewed);
    for budget in [500, 5000] {
        let error = run(&game, &with_budget(budget)).unwrap_err();
        assert!(error.to_string().contains("made the game harder"));
    }
}

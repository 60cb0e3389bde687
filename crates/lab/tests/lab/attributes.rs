//! Finding the best help: how much, and through which attributes.

use lagfair::trial::Game;
use lagfair_lab::{Calibration, Effect, InProcess, Options, calibrate, compare, techniques_of};

use crate::awkward::AwkwardGame;
use crate::verdicts::game_named;
use crate::with_budget;

/// Calibrates the awkward game of this name, and returns the game with its result.
fn calibrate_game(name: &str, options: &Options) -> (AwkwardGame, Calibration) {
    let game = game_named(name);
    let result = calibrate(&mut InProcess(&game), options, &|| {}).unwrap();
    (game, result)
}

/// Returns the names of the attributes that the calibration chose to scale.
fn kept_attributes(result: &Calibration) -> Vec<&str> {
    let kept = result.contributions.iter().filter(|each| each.kept);
    kept.map(|each| each.name.as_str()).collect()
}

#[test]
fn help_that_works_best_at_a_middle_factor_gets_that_factor() {
    // The score is highest at a factor of 2, and back at its unhelped level at the limit of 4.
    let (_, result) = calibrate_game("hump", &with_budget(4000));
    let shipped = result.rows[5].scales["a"];
    assert!((1.8..2.25).contains(&shipped), "{shipped}");
    assert!(result.notes.concat().contains("works best below its limit"));
}

#[test]
fn a_limit_far_beyond_what_the_game_needs_does_no_harm() {
    let (game, result) = calibrate_game("far too wide a range", &with_budget(1000));
    assert!(game.worst_error(result.profile(), 250.0) < 0.04);
}

#[test]
fn a_harmful_attribute_is_left_out() {
    let (game, result) = calibrate_game("harmful attribute", &with_budget(3000));
    assert_eq!(kept_attributes(&result), ["a"]);
    assert_eq!(result.contributions[1].effect, Effect::Harms);
    assert_eq!(result.rows[5].scales["b"], 1.0);
    assert!(game.worst_error(result.profile(), 250.0) < 0.03);
}

#[test]
fn ten_candidates_are_ranked_and_the_two_that_matter_are_kept() {
    let (game, result) = calibrate_game("two of ten matter", &with_budget(4000));
    assert_eq!(kept_attributes(&result), ["c", "h"]);
    assert_eq!(result.contributions.last().unwrap().name, "e");
    assert!(game.worst_error(result.profile(), 250.0) < 0.03);
}

#[test]
fn attributes_that_only_help_together_both_stay() {
    let (game, result) = calibrate_game("help only together", &with_budget(3000));
    assert_eq!(kept_attributes(&result), ["a", "b"]);
    assert!(game.worst_error(result.profile(), 250.0) < 0.03);
}

#[test]
fn a_technique_that_hurts_is_a_row_of_a_comparison_and_not_an_error() {
    let game = game_named("harmful attribute");
    let techniques = techniques_of(game.greeting(), &[]).unwrap();
    let compared = compare(&mut InProcess(&game), techniques, &with_budget(1000), &|| {}).unwrap();
    assert_eq!(compared.recommended.as_deref(), Some("a"));
    assert!(compared.techniques[1].calibration.is_none());
    assert!(compared.report_html().contains("makes the game harder"));
}

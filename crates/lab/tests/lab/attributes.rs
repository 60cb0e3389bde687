//! Finding the best help: how much, and through which attributes.

use lagfair::trial::Game;
use lagfair_lab::{Calibration, Effect, InProcess, Options, calibrate, compare, techniques_of};

use crate::awkward::Awkward;
use crate::options;
use crate::verdicts::game_named;

fn calibrated(name: &str, options: &Options) -> (Awkward, Calibration) {
    let game = game_named(name);
    let found = calibrate(&mut InProcess(&game), options, &|| {}).unwrap();
    (game, found)
}

fn kept(found: &Calibration) -> Vec<&str> {
    let kept = found.contributions.iter().filter(|each| each.kept);
    kept.map(|each| each.name.as_str()).collect()
}

#[test]
fn help_that_peaks_in_the_middle_ships_that_value() {
    // The score is highest at a factor of 2, and back at its unhelped level at the limit of 4.
    let (_, found) = calibrated("hump", &options(4000));
    let shipped = found.rows[5].scales["a"];
    assert!((1.8..2.25).contains(&shipped), "{shipped}");
    assert!(found.notes.concat().contains("works best below its limit"));
}

#[test]
fn a_limit_far_beyond_what_the_game_needs_does_no_harm() {
    let (game, found) = calibrated("far too wide a range", &options(1000));
    assert!(game.worst_error(found.profile(), 250.0) < 0.04);
}

#[test]
fn a_harmful_attribute_is_left_out() {
    let (game, found) = calibrated("harmful attribute", &options(3000));
    assert_eq!(kept(&found), ["a"]);
    assert_eq!(found.contributions[1].effect, Effect::Harms);
    assert_eq!(found.rows[5].scales["b"], 1.0);
    assert!(game.worst_error(found.profile(), 250.0) < 0.03);
}

#[test]
fn ten_candidates_are_ranked_and_the_two_that_matter_are_kept() {
    let (game, found) = calibrated("two of ten matter", &options(4000));
    assert_eq!(kept(&found), ["c", "h"]);
    assert_eq!(found.contributions.last().unwrap().name, "e");
    assert!(game.worst_error(found.profile(), 250.0) < 0.03);
}

#[test]
fn attributes_that_only_help_together_both_stay() {
    let (game, found) = calibrated("help only together", &options(3000));
    assert_eq!(kept(&found), ["a", "b"]);
    assert!(game.worst_error(found.profile(), 250.0) < 0.03);
}

#[test]
fn a_technique_that_hurts_is_a_row_of_a_comparison_and_not_an_error() {
    let game = game_named("harmful attribute");
    let techniques = techniques_of(game.greeting(), &[]).unwrap();
    let compared = compare(&mut InProcess(&game), techniques, &options(1000), &|| {}).unwrap();
    assert_eq!(compared.recommended.as_deref(), Some("a"));
    assert!(compared.techniques[1].calibration.is_none());
    assert!(compared.report_html().contains("makes the game harder"));
}

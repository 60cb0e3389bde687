//! Tests the check against games that are built to mislead it. The `honesty` benchmark runs the
//! same games with many more seeds.

use lagfair::trial::{Game, Greeting, Outcome, Trial};
use lagfair_lab::{Calibration, InProcess, Options, STRETCH_TOLERANCE, Verdict, calibrate};

use crate::awkward::{self, AwkwardGame};
use crate::synthetic::{Noise, SyntheticGame, linear};

/// Returns the awkward game of this name.
pub fn game_named(name: &str) -> AwkwardGame {
    awkward::all().into_iter().find(|game| game.greeting().game == name).unwrap()
}

/// Calibrates any game in this process.
fn calibrated(game: &(dyn Game + Sync), options: &Options) -> Calibration {
    calibrate(&mut InProcess(game), options, &|| {}).unwrap()
}

#[test]
fn default_options_pass_a_smooth_game_and_cover_every_millisecond() {
    let game = game_named("smooth, shared luck");
    let result = calibrated(&game, &Options::default());
    let check = result.check.as_ref().unwrap();
    assert_eq!(check.verdict, Verdict::Pass);
    assert_eq!(check.up_to_ms, 250.0);
    assert!(game.worst_error(result.profile(), 250.0) < 0.02);
    for latency_ms in (1..=250).map(f64::from) {
        let mut points = check.points.iter();
        assert!(points.any(|point| (point.from_ms..=point.to_ms).contains(&latency_ms)));
    }
    // Shared luck cancels, so the first stages are enough.
    assert!(check.trials < 3000, "{}", check.trials);
}

#[test]
fn a_profile_that_is_wrong_only_between_the_rows_never_passes() {
    let names =
        ["two cliffs", "size in sixths", "notch", "nearest frame, 30 Hz", "size in quarters"];
    for (seed, name) in (0..).zip(names) {
        let game = game_named(name);
        let result = calibrated(&game, &Options { seed, ..Default::default() });
        assert!(game.worst_error(result.profile(), 250.0) > STRETCH_TOLERANCE, "{name}");
        assert_ne!(result.verdict(), Some(Verdict::Pass), "{name}");
    }
}

#[test]
fn the_help_steps_up_at_a_cliff_and_both_sides_of_the_step_are_checked() {
    let game = game_named("cliff");
    let result = calibrated(&game, &Options::default());
    assert!(game.worst_error(result.profile(), 250.0) < 0.02);
    assert!(result.notes.concat().contains("suddenly at 83 ms"));
    let points = &result.check.as_ref().unwrap().points;
    for latency_ms in [82.0, 83.0] {
        assert!(points.iter().any(|point| [point.from_ms, point.to_ms] == [latency_ms; 2]));
    }
}

#[test]
fn a_failed_check_says_where_it_failed_in_every_output() {
    // This game's score dips only within 3 ms of 131 ms.
    let result = calibrated(&game_named("notch"), &Options { seed: 1, ..Default::default() });
    let check = result.check.as_ref().unwrap();
    let worst = check.worst.unwrap();
    assert_eq!(check.verdict, Verdict::Fail);
    assert!(worst.from_ms > 110.0, "{worst:?}");
    assert!(worst.to_ms < 150.0, "{worst:?}");
    assert!(result.reach.reachable_up_to_ms < 129.0);
    assert!(result.verdict_sentence().starts_with("Check FAILED"));
    for text in [result.profile_text(), result.report_html()] {
        assert!(text.contains("Check FAILED"));
        assert!(!text.contains("can restore the local score"));
    }
}

#[test]
fn a_very_noisy_score_still_gets_a_verdict_and_a_measured_error() {
    for seed in 0..4 {
        let options = Options { seed, ..Default::default() };
        let check = calibrated(&game_named("survival"), &options).check.unwrap();
        assert_ne!(check.verdict, Verdict::Pass);
        assert!(check.worst_error.unwrap() > 0.0);
        assert_eq!(check.trials_needed.is_some(), check.verdict == Verdict::Inconclusive);
        // Trials are not spent on a check that cannot pass.
        assert!(check.trials <= 2000, "{}", check.trials);
    }
}

#[test]
fn a_rarely_changing_win_or_loss_gives_no_false_pass_and_no_zero_margin() {
    let game = game_named("win or lose, shared luck");
    for seed in 0..8 {
        let result = calibrated(&game, &Options { seed, budget: Some(300), ..Default::default() });
        let check = result.check.as_ref().unwrap();
        let error = game.worst_error(result.profile(), check.up_to_ms);
        assert!(check.verdict != Verdict::Pass || error <= STRETCH_TOLERANCE, "{seed}: {error}");
        assert!(check.points.iter().all(|point| point.score.margin() > 0.0));
    }
}

#[test]
fn a_target_score_that_latency_never_falls_to_needs_no_help() {
    let options = Options { target: Some(4.0), budget: Some(1000), ..Default::default() };
    let result = calibrated(&SyntheticGame::new(linear, Noise::Skewed), &options);
    assert!(result.verdict_sentence().contains("never harder than the stated score"));
    assert!(result.headline().starts_with("The game needs no help"));
}

#[test]
fn a_game_that_latency_makes_easier_is_reported_as_such() {
    let result = calibrated(&game_named("latency helps"), &Options::default());
    assert!(result.findings()[0].contains("latency makes it easier"), "{:?}", result.findings());
}

/// A game in which jitter costs a fifth of the score, and which also counts falls.
struct JitterSensitive(SyntheticGame);

impl Game for JitterSensitive {
    fn greeting(&self) -> &Greeting {
        &self.0.greeting
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let score = self.0.play(trial)?.score * if trial.jitter.is_some() { 0.8 } else { 1.0 };
        let size = trial.scales["size"];
        let outcome = Outcome::new(score).with("falls", 6.0 / size).with("laps", 3.0);
        Ok(outcome.with("overlaps", size - 1.0))
    }
}

/// Returns a [`JitterSensitive`] game that declares its support for jitter.
fn jitter_sensitive() -> JitterSensitive {
    let mut game = SyntheticGame::new(linear, Noise::Skewed);
    game.greeting.supports.jitter = true;
    JitterSensitive(game)
}

#[test]
fn a_check_that_fails_under_jitter_does_not_claim_parity() {
    let jitter = Some(lagfair::link::Jitter { sd_ms: 30.0, ..Default::default() });
    let options = Options { jitter, budget: Some(2000), ..Default::default() };
    let result = calibrated(&jitter_sensitive(), &options);
    assert_eq!(result.verdict(), Some(Verdict::Fail));
    assert!(result.verdict_sentence().contains("jitter"));
    assert!(!result.headline().contains("can restore"));
}

#[test]
fn the_other_metrics_show_what_the_help_changes_besides_the_score() {
    let options = Options { budget: Some(2000), check: Some(2000), ..Default::default() };
    let result = calibrated(&jitter_sensitive(), &options);
    let metric = |name: &str| result.metrics.iter().find(|each| each.name == name).unwrap();
    let sizes = result.rows[1..].iter().map(|row| row.scales["size"]);
    // Falls are in inverse proportion to the size, averaged here over the five helped rows.
    let expected = sizes.map(f64::recip).sum::<f64>() / 5.0;
    assert!((metric("falls").notable_ratio().unwrap().value - expected).abs() < 1e-3);
    assert!(metric("laps").notable_ratio().is_none());
    assert_eq!(metric("overlaps").notable_mean().unwrap().0, 250.0);
    assert!(result.findings().concat().contains("overlaps goes from 0 in local play"));
    assert!(result.report_html().contains("falls"));
}

//! The options that choose what is scaled, what is scored and which score is the goal.

use lagfair::trial::{Attribute, HelpChoice, Score};
use lagfair_lab::{Options, ScoreChoice};

use crate::synthetic::{Noise, SyntheticGame, linear};
use crate::{run, with_budget};

#[test]
fn an_attribute_can_help_by_shrinking_or_by_adding() {
    // The first game is helped by a smaller size, and the second by an offset.
    let mut shrinks = SyntheticGame::new(|ms, factor| linear(ms, 1.0 / factor), Noise::Skewed);
    shrinks.greeting.attributes = vec![Attribute::smaller("size", 0.1)];
    let mut adds = SyntheticGame::new(|ms, offset| linear(ms, 1.0 + offset / 0.05), Noise::Skewed);
    adds.greeting.attributes =
        vec![Attribute { min: 0.0, neutral: 0.0, ..Attribute::larger("size", 0.25) }];
    for game in [shrinks, adds] {
        let result = run(&game, &with_budget(4000)).unwrap();
        assert!(game.worst_error(&result, 250.0) < 0.02);
    }
}

#[test]
fn a_metric_where_lower_is_better_can_be_the_score() {
    let game = SyntheticGame::new(linear, Noise::Skewed);
    let scored_by = |metric: &str| ScoreChoice {
        metric: Some(metric.to_owned()),
        lower_is_better: true,
        span: None,
    };
    let result = run(&game, &Options { score: scored_by("cost"), ..with_budget(4000) }).unwrap();
    assert!(game.worst_error(&result, 250.0) < 0.02);
    // Without help, the cost at 250 ms is about twice the local one.
    assert!(result.rows[5].uncompensated > 1.8);
    let error = run(&game, &Options { score: scored_by("cots"), ..with_budget(4000) }).unwrap_err();
    assert!(error.to_string().contains("did you mean `cost`?"));
}

#[test]
fn a_score_that_averages_zero_needs_a_span() {
    let mut game = SyntheticGame::new(|ms, factor| linear(ms, factor) - 1.0, Noise::Normal);
    let error = run(&game, &with_budget(4000)).unwrap_err();
    assert!(error.to_string().contains("--span"));

    game.greeting.score = Score { span: Some(20.0), ..Score::higher("lead") };
    let result = run(&game, &with_budget(4000)).unwrap();
    assert!(result.rows.iter().all(|row| game.truth(&result, row.latency_ms).abs() < 0.02));
    assert!((result.rows[5].uncompensated - linear(250.0, 1.0)).abs() < 0.04);
}

#[test]
fn a_target_score_below_local_play_delays_help_and_one_above_starts_it_at_once() {
    let game = SyntheticGame::new(linear, Noise::Skewed);
    // The local score is 20, and without help it falls to 16 at 54 ms.
    for (target, from_ms) in [(16.0, 70.0), (24.0, 1.0)] {
        let options = Options { target: Some(target), check: Some(6000), ..with_budget(20_000) };
        let result = run(&game, &options).unwrap();
        for latency_ms in [from_ms, 150.0, 250.0] {
            let score = 20.0 * game.truth(&result, latency_ms);
            assert!((score / target - 1.0).abs() < 0.03, "{score} at {latency_ms} ms");
        }
        assert!(result.check.as_ref().unwrap().worst_error.unwrap() < 0.04);
        assert_eq!(game.truth(&result, 0.0), 1.0);
        let is_unhelped_at_30_ms = game.truth(&result, 30.0) == linear(30.0, 1.0);
        assert_eq!(is_unhelped_at_30_ms, target < 20.0);
    }
}

#[test]
fn attributes_move_together_along_their_path() {
    let mut game = SyntheticGame::new(linear, Noise::Skewed);
    game.greeting.attributes.push(Attribute::smaller("speed", 0.25));
    let waypoint = |size, speed| [("size".to_owned(), size), ("speed".to_owned(), speed)].into();
    game.greeting.path = vec![waypoint(2.0, 1.0), waypoint(4.0, 0.5)];
    let result = run(&game, &with_budget(4000)).unwrap();
    for row in &result.rows {
        // The size grows alone up to 2. From there on, the speed falls as the size grows.
        let expected_speed = f64::min(1.0, 2.0 / row.scales["size"]);
        assert!((row.scales["speed"] - expected_speed).abs() < 1e-3, "{row:?}");
    }
    assert!(game.worst_error(&result, 250.0) < 0.02);

    let only_size = HelpChoice { attributes: vec!["size".to_owned()], ..Default::default() };
    let result = run(&game, &Options { help: only_size, ..with_budget(200) }).unwrap();
    assert_eq!(result.profile().groups().len(), 1);

    let backwards = HelpChoice {
        waypoints: vec![waypoint(3.0, 1.0), waypoint(2.0, 1.0)],
        ..Default::default()
    };
    let error = run(&game, &Options { help: backwards, ..with_budget(200) }).unwrap_err();
    assert!(error.to_string().contains("on the path"));
}

#[test]
fn the_result_shows_the_curves_for_players_who_adapt_least_and_most() {
    let mut game = SyntheticGame::new(linear, Noise::Skewed);
    // An adaptation cannot be asked of a game that does not support it.
    assert!(run(&game, &Options { adaptation: Some(0.5), ..with_budget(100) }).is_err());
    game.greeting.supports.adaptation = true;
    let result = run(&game, &with_budget(12_000)).unwrap();
    let band = result.adaptation.unwrap();
    for (curve, share) in [(band.with_least, 0.3), (band.with_most, 0.9)] {
        // This is the factor for parity at 250 ms, from the formulas in `synthetic.rs`.
        let needed = 1.0 + 250.0 * (1.0 - share) / 0.4 / 120.0;
        assert!((curve.last().unwrap()["size"] / needed - 1.0).abs() < 0.08);
    }
    assert!(result.trials <= 12_000);
}

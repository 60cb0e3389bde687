//! Logs as people really keep them: sorted, mistyped, in real units, or with few latencies.

use lagfair::spec::Mode;
use lagfair_lab::{Calibration, LogFile, LogOptions, ProfileFile, ScaleColumns, calibrate_rounds};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use crate::synthetic::linear;

/// One round, as a line of a log.
#[derive(Clone)]
struct LogRow {
    player: String,
    latency_ms: f64,
    jitter_ms: f64,
    size: f64,
    score: f64,
}

/// Returns the rounds of eight people, who each play every pair of a latency and a size three times
/// in a shuffled order. `mean` gives the ratio to local play at a latency and a size.
fn play_grid(latencies_ms: &[f64], sizes: &[f64], mean: impl Fn(f64, f64) -> f64) -> Vec<LogRow> {
    let mut rng = Pcg64Mcg::seed_from_u64(11);
    let mut rounds = Vec::new();
    for person in 0..8 {
        let first = rounds.len();
        for &latency_ms in &latencies_ms.repeat(3) {
            for &size in sizes {
                let luck = (0.08 * rng.sample::<f64, _>(StandardNormal)).exp();
                let score = (40.0 + 3.0 * f64::from(person)) * mean(latency_ms, size) * luck;
                let player = format!("p{person}");
                rounds.push(LogRow { player, latency_ms, jitter_ms: 0.0, size, score });
            }
        }
        rounds[first..].shuffle(&mut rng);
    }
    rounds
}

/// Returns a clean log, in which parity takes a size of 2 at 120 ms.
fn usual_rounds() -> Vec<LogRow> {
    play_grid(&[0.0, 60.0, 120.0], &[1.0, 1.5, 2.5], linear)
}

/// Says that the `size` column holds factors, or real sizes if a `base` is given.
fn size_column(base: Option<f64>) -> ScaleColumns<'static> {
    ScaleColumns::One { column: "size", group: "size", base, mode: Mode::Factor }
}

/// Writes the rounds to a CSV file, and calibrates from that.
fn calibrated_with(rounds: &[LogRow], scales: ScaleColumns, options: &LogOptions) -> Calibration {
    let mut text = "player,latency_ms,jitter_ms,size,score\n".to_owned();
    for LogRow { player, latency_ms, jitter_ms, size, score } in rounds {
        // People leave the cell empty for a steady connection.
        let jitter_ms = if *jitter_ms > 0.0 { jitter_ms.to_string() } else { String::new() };
        text += &format!("{player},{latency_ms},{jitter_ms},{size},{score:.2}\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let log = LogFile {
        paths: vec![folder.path().join("rounds.csv")],
        latency_column: "latency_ms".to_owned(),
        player_column: "player".to_owned(),
        ..Default::default()
    };
    std::fs::write(&log.paths[0], text).unwrap();
    let result = calibrate_rounds(log.read("score", scales).unwrap(), options).unwrap();
    // A profile gets shared, so it must not reveal the folder that the log was in.
    assert!(!result.profile_text().contains(folder.path().to_str().unwrap()));
    result
}

/// Calibrates from the rounds with the default options.
fn calibrated(rounds: &[LogRow]) -> Calibration {
    calibrated_with(rounds, size_column(None), &LogOptions::default())
}

/// Returns the factor of the `size` group at a latency.
fn size_at(result: &Calibration, latency_ms: f64) -> f64 {
    let group = result.profile().groups().iter().find(|group| group.name == "size");
    group.unwrap().value_at(latency_ms, &|_| None)
}

#[test]
fn the_order_of_the_rows_changes_nothing() {
    let mut rounds = usual_rounds();
    let as_played = calibrated(&rounds);
    assert!((size_at(&as_played, 120.0) - 2.0).abs() < 0.1);
    rounds.sort_by(|a, b| a.latency_ms.total_cmp(&b.latency_ms));
    assert_eq!(calibrated(&rounds).groups, as_played.groups);
    rounds.sort_by(|a, b| b.score.total_cmp(&a.score));
    assert_eq!(calibrated(&rounds).groups, as_played.groups);
}

#[test]
fn two_latencies_are_joined_by_a_gradual_curve() {
    let result = calibrated(&play_grid(&[0.0, 150.0], &[1.0, 1.5, 2.0, 3.0], linear));
    for latency_ms in [25.0, 75.0, 125.0, 150.0] {
        let score = linear(latency_ms, size_at(&result, latency_ms));
        assert!((score - 1.0).abs() < 0.05, "{score} at {latency_ms} ms");
    }
}

#[test]
fn there_is_no_help_at_latencies_where_it_does_nothing() {
    let mean =
        |ms: f64, size: f64| (if ms < 150.0 { 1.0 } else { size.sqrt() }) / (1.0 + ms / 400.0);
    let result = calibrated(&play_grid(&[0.0, 50.0, 100.0, 200.0, 300.0], &[1.0, 2.0, 4.0], mean));
    assert_eq!([size_at(&result, 50.0), size_at(&result, 100.0)], [1.0, 1.0]);
    assert!((mean(300.0, size_at(&result, 300.0)) - 1.0).abs() < 0.06);
}

#[test]
fn the_observed_means_are_reported_beside_the_fitted_ones() {
    let result = calibrated(&usual_rounds());
    assert_eq!(result.observed.len(), 9);
    for mean in &result.observed {
        // Eight people played each of the nine conditions three times.
        let truth = linear(mean.latency_ms, mean.scales["size"]);
        assert_eq!(mean.rounds, 24);
        assert!((mean.observed.value / truth - 1.0).abs() < 0.07, "{mean:?}");
    }
    let page = result.report_html().to_lowercase();
    assert!(page.contains("observed"));
    assert!(page.contains("fitted"));
}

#[test]
fn a_mistyped_score_latency_or_size_is_named_and_does_not_move_the_curve() {
    let clean = size_at(&calibrated(&usual_rounds()), 120.0);
    let typos: [fn(&mut LogRow); 4] = [
        |round| round.score *= 10.0,
        |round| round.latency_ms = 1200.0,
        |round| round.size = 25.0,
        |round| round.size = 0.0,
    ];
    for typo in typos {
        let mut rounds = usual_rounds();
        typo(&mut rounds[40]);
        let result = calibrated(&rounds);
        // The header is line 1, so the round at index 40 is line 42.
        assert!(result.notes.concat().contains("Line 42 (player p1)"), "{:?}", result.notes);
        assert!((size_at(&result, 120.0) / clean - 1.0).abs() < 0.02);
    }
}

#[test]
fn a_player_called_total_is_kept() {
    let mut rounds = usual_rounds();
    for round in rounds.iter_mut().filter(|round| round.player == "p7") {
        round.player = "Total".to_owned();
    }
    assert_eq!(calibrated(&rounds).trials, rounds.len());
}

#[test]
fn sizes_in_real_units_give_the_same_factors() {
    let mut rounds = usual_rounds();
    let factors = calibrated(&rounds);
    for round in &mut rounds {
        round.size *= 32.0;
    }
    let pixels = calibrated_with(&rounds, size_column(Some(32.0)), &LogOptions::default());
    assert_eq!(pixels.groups, factors.groups);
}

#[test]
fn rounds_with_jitter_are_not_local_play() {
    let mut rounds = usual_rounds();
    let steady = calibrated(&rounds);
    let with_jitter =
        |round: &LogRow| LogRow { jitter_ms: 40.0, score: round.score / 2.0, ..round.clone() };
    rounds.extend(usual_rounds().iter().filter(|round| round.latency_ms == 0.0).map(with_jitter));
    assert_eq!(calibrated(&rounds).groups, steady.groups);
}

#[test]
fn a_flat_group_is_skipped_and_a_second_calibration_agrees_with_the_first() {
    let mut text = "version = 1\n[[group]]\nname = 'idle'\ncurve.points = [[100, 1]]\n\
                    [[group]]\nname = 'size'\ncurve.points = [[120, 2.5]]"
        .to_owned();
    let mut sizes = Vec::new();
    for _ in 0..2 {
        let profile = ProfileFile::parse(text).unwrap();
        let options = LogOptions { profile, ..Default::default() };
        let scales = ScaleColumns::Groups(options.profile.profile());
        let result = calibrated_with(&usual_rounds(), scales, &options);
        sizes.push(size_at(&result, 120.0));
        text = result.profile_text();
    }
    assert!((sizes[0] - 2.0).abs() < 0.1, "{sizes:?}");
    assert!((sizes[0] - sizes[1]).abs() < 0.02, "{sizes:?}");
}

#[test]
fn a_ceiling_on_a_coarse_grid_does_not_hide_the_harm() {
    // Twice the size is already near the ceiling, so help gains far less at 0 ms than at 100 ms.
    let mean = |ms: f64, size: f64| 1.6 / (1.0 + 0.6 * ((1.0 + ms / 150.0) / size).powi(3));
    let result = calibrated(&play_grid(&[0.0, 100.0], &[1.0, 2.0, 3.0], mean));
    let score = mean(100.0, size_at(&result, 100.0));
    assert!((score - 1.0).abs() < 0.06, "{score}");
}

#[test]
fn help_that_works_best_at_a_played_size_gets_that_size() {
    let gain = |size: f64| if size <= 1.5 { size } else { 1.5 * (1.5 / size).powi(2) };
    let mean = |ms: f64, size: f64| gain(size) / (1.0 + ms / 200.0);
    let result = calibrated(&play_grid(&[0.0, 50.0, 100.0, 200.0], &[1.0, 1.5, 2.0, 2.5], mean));
    assert!((mean(100.0, size_at(&result, 100.0)) - 1.0).abs() < 0.08, "{:?}", result.rows);
    assert!((size_at(&result, 200.0) - 1.5).abs() < 0.05, "{:?}", result.rows);
}

#[test]
fn a_target_limit_that_was_added_after_the_playtest_does_not_bend_the_curve() {
    let text = "version = 1\n[[group]]\nname = 'size'\ncurve.points = [[100, 2.5]]\n\
                targets = [{ attribute = 'size', max = 1.5 }]";
    let profile = ProfileFile::parse(text.to_owned()).unwrap();
    let options = LogOptions { profile, ..Default::default() };
    let result =
        calibrated_with(&usual_rounds(), ScaleColumns::Groups(options.profile.profile()), &options);
    assert!((size_at(&result, 60.0) - 1.5).abs() < 0.08);
    assert!(size_at(&result, 120.0) == 1.5);
    assert!(result.reach.unreachable_from_ms.is_some());
}

#[test]
fn there_is_no_help_at_high_latencies_where_it_has_stopped_working() {
    let mean = |ms: f64, size: f64| (if ms <= 100.0 { size } else { 1.0 }) / (1.0 + ms / 200.0);
    let latencies_ms = [0.0, 50.0, 100.0, 150.0, 200.0];
    let result = calibrated(&play_grid(&latencies_ms, &[1.0, 1.5, 2.5], mean));
    assert_eq!([size_at(&result, 150.0), size_at(&result, 200.0)], [1.0, 1.0]);
    assert!((size_at(&result, 50.0) - 1.25).abs() < 0.1);
    assert!(!result.notes.concat().contains("suddenly"));
}

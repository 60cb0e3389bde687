//! Playtests on a fixed grid, of a score so steep that few of the grid's conditions are near parity.
//! The people are simulated.

use lagfair::trial::{Attribute, Score};
use lagfair_lab::{
    Calibration, LogOptions, LoggedScale, ProfileFile, RoundLog, RoundRecord, calibrate_rounds,
};
use rand::SeedableRng;
use rand_distr::{Distribution, Geometric};
use rand_pcg::Pcg64Mcg;
use statrs::distribution::{ContinuousCDF, Normal};

/// A round ends at the first failure, or after this many obstacles.
const MAX_OBSTACLES: u64 = 120;
const WIDE_GRID: [f64; 4] = [1.0, 1.3, 1.8, 2.4];
const PROFILE: &str =
    "version = 1\n[[group]]\nname = 'gap'\nmax = 2.4\ncurve.points = [[150, 1.5]]\n";

/// Returns the chance of failing at an obstacle. Latency makes every press late.
fn failure_chance(latency_ms: f64, gap: f64) -> f64 {
    let timing = Normal::new(latency_ms / 130.0, 1.0).unwrap();
    timing.sf(1.8 * gap) + timing.cdf(-1.8 * gap)
}

fn mean_score(latency_ms: f64, gap: f64) -> f64 {
    let passes = 1.0 - failure_chance(latency_ms, gap);
    (1..=MAX_OBSTACLES).map(|count| passes.powi(count as i32)).sum()
}

/// Has each player play three local rounds, and each of `gaps` at three latencies.
fn playtest(
    players: usize,
    gaps: impl Fn(f64) -> [f64; 4],
    profile: &str,
    seed: u64,
) -> Calibration {
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    let declared = Some(Attribute::larger("gap", 2.4));
    let scale = LoggedScale { name: "gap".to_owned(), declared };
    let mut log = RoundLog::new("log", Score::higher("score"), vec![scale]);
    let mut conditions = vec![(0.0, 1.0); 3];
    for latency_ms in [50.0, 100.0, 150.0] {
        conditions.extend(gaps(latency_ms).map(|gap| (latency_ms, gap)));
    }
    for player in 0..players {
        log.players.push(player.to_string());
        for &(latency_ms, gap) in &conditions {
            let passed = Geometric::new(failure_chance(latency_ms, gap)).unwrap().sample(&mut rng);
            let score = passed.min(MAX_OBSTACLES) as f64;
            let scales = vec![gap];
            log.add(&RoundRecord { player, latency_ms, scales, score, ..Default::default() });
        }
    }
    let profile = ProfileFile::parse(profile.to_owned()).unwrap();
    calibrate_rounds(log, &LogOptions { profile, ..Default::default() }).unwrap()
}

/// Returns true if the result's margin holds its true parity error at 150 ms.
fn margin_holds(result: &Calibration) -> bool {
    let gap = result.profile().groups()[0].value_at(150.0, &|_| None);
    let error = (mean_score(150.0, gap) / mean_score(0.0, 1.0)).ln();
    error.abs() <= result.precision.unwrap().margin.unwrap()
}

#[test]
fn the_margin_holds_on_a_wide_grid_with_few_players_and_with_many() {
    for (players, profile) in [(12, "version = 1"), (150, PROFILE)] {
        let results = (0..12).map(|seed| playtest(players, |_| WIDE_GRID, profile, seed));
        let held = results.filter(margin_holds).count();
        assert!(held >= 11, "with {players} players it held in {held} of 12");
    }
}

/// Returns about the gap that restores the score.
fn right_gap(latency_ms: f64) -> f64 {
    let mut gaps = (100..240).map(|hundredths| f64::from(hundredths) / 100.0);
    gaps.find(|&gap| mean_score(latency_ms, gap) >= mean_score(0.0, 1.0)).unwrap()
}

#[test]
fn rounds_that_all_played_the_right_curve_keep_its_help() {
    let same = PROFILE.replace(
        "[150, 1.5]",
        &[50.0, 100.0, 150.0].map(|ms| format!("[{ms}, {}]", right_gap(ms))).join(", "),
    );
    for profile in ["version = 1", &same] {
        for seed in 0..4 {
            let result = playtest(60, |latency_ms| [right_gap(latency_ms); 4], profile, seed);
            assert_eq!(result.unchanged, profile == same);
            let gap = result.profile().groups()[0].value_at(150.0, &|_| None);
            assert!((gap - right_gap(150.0)).abs() < 0.01, "seed {seed} gives {gap}");
            assert!(result.notes.iter().any(|note| note.contains("only one amount of help")));
        }
    }
}

#[test]
fn rounds_that_all_had_too_much_help_claim_no_precision() {
    for spread in [0.0, 0.1] {
        let too_wide = |latency_ms| {
            [-1.0, 0.0, 0.0, 1.0].map(|side| 1.35 * right_gap(latency_ms) * (1.0 + side * spread))
        };
        let result = playtest(60, too_wide, "version = 1", 0);
        let margin = result.precision.and_then(|precision| precision.margin);
        assert!(margin.is_none_or(|margin| margin > 0.3), "{margin:?}");
    }
}

#[test]
fn more_rounds_are_promised_to_be_enough_only_if_they_lie_near_parity() {
    let near_parity = |latency_ms: f64| {
        let right = right_gap(latency_ms);
        [0.94, 0.98, 1.02, 1.06].map(|share| right * share)
    };
    for profile in ["version = 1", PROFILE] {
        let far = playtest(40, |_| WIDE_GRID, profile, 1).precision.unwrap();
        assert!(!far.is_attainable, "{far:?}");
        let near = playtest(40, near_parity, profile, 1).precision.unwrap();
        assert!(near.is_attainable, "{near:?}");
    }
}

//! Calibrating from tidy logs of scored rounds and of miss distances.

use std::fmt::Write;

use lagfair::spec::Mode;
use lagfair_lab::{
    Calibration, LogFile, LogOptions, Options, Playtest, Result, ScaleColumns, ScoreChoice,
    calibrate_misses, calibrate_rounds,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use crate::synthetic::{Noise, SyntheticGame, linear};
use crate::{run, with_budget};

/// Writes a log of people who differ in skill, and who get 30% better as they play. The log can be
/// read for as long as the returned file is kept.
///
/// `plan` lists each person's latencies and factors in the order played. `value` gives a cell of
/// the log from a latency, a factor, the person's present skill and a standard normal number.
fn write_log(
    people: u32,
    plan: impl Fn(u32, &mut Pcg64Mcg) -> Vec<(f64, f64)>,
    value: impl Fn(f64, f64, f64, f64) -> f64,
) -> (tempfile::NamedTempFile, LogFile) {
    let mut rng = Pcg64Mcg::seed_from_u64(5);
    let mut text = "who,round,lag,scale,value\n".to_owned();
    for person in 0..people {
        let skill = (f64::from(person) / f64::from(people) - 0.5).exp();
        for (round, (ms, factor)) in plan(person, &mut rng).into_iter().enumerate() {
            let ability = skill * (1.3 - 0.3 * (-(round as f64) / 8.0).exp());
            let cell = value(ms, factor, ability, rng.sample(StandardNormal));
            writeln!(text, "p{person},{round},{ms},{factor},{cell:.4}").unwrap();
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let latency_column = "lag".to_owned();
    let player_column = "who".to_owned();
    let log = LogFile {
        paths: vec![file.path().to_owned()],
        latency_column,
        player_column,
        ..Default::default()
    };
    (file, log)
}

/// Returns a plan in which everyone plays every combination `repeats` times, in random order.
fn shuffled(
    latencies: &'static [f64],
    factors: &'static [f64],
    repeats: usize,
) -> impl Fn(u32, &mut Pcg64Mcg) -> Vec<(f64, f64)> {
    move |_, rng| {
        let mut plan = latencies
            .iter()
            .flat_map(|&ms| factors.iter().map(move |&factor| (ms, factor)))
            .collect::<Vec<_>>()
            .repeat(repeats);
        plan.shuffle(rng);
        plan
    }
}

/// Returns a round's score, in a game where parity takes a factor of 1 + ms / 120.
fn points(ms: f64, factor: f64, ability: f64, noise: f64) -> f64 {
    20.0 * linear(ms, factor) * ability * (0.14 * noise).exp()
}

/// Returns a shot's miss distance, which grows in proportion to 1 + ms / 120.
fn miss(ms: f64, _: f64, ability: f64, noise: f64) -> f64 {
    60.0 * (1.0 + ms / 120.0) / ability * (0.4 * noise).exp()
}

/// Calibrates from a log whose `value` column holds scores.
fn from_rounds_with(log: &LogFile, options: &LogOptions) -> Result<Calibration> {
    let columns =
        ScaleColumns::One { column: "scale", group: "size", base: None, mode: Mode::Factor };
    calibrate_rounds(log.read("value", columns)?, options)
}

/// Calibrates from a log of scores, with the default options.
fn from_rounds(log: &LogFile) -> Result<Calibration> {
    from_rounds_with(log, &LogOptions::default())
}

/// Calibrates from a log whose `value` column holds miss distances.
fn from_misses(log: &LogFile, radius: f64) -> Result<Calibration> {
    calibrate_misses(log.read("value", ScaleColumns::None)?, radius, "size", &LogOptions::default())
}

/// Returns the largest true parity error of a result, for the people in these logs.
fn worst_error(result: &Calibration, up_to_ms: f64) -> f64 {
    SyntheticGame::new(linear, Noise::Normal).worst_error(result, up_to_ms)
}

const LATENCIES: [f64; 4] = [0.0, 60.0, 120.0, 240.0];

#[test]
fn scored_rounds_on_a_grid_give_the_curve() {
    let (_file, log) = write_log(24, shuffled(&LATENCIES, &[1.0, 1.5, 2.5, 4.0], 2), points);
    let result = from_rounds(&log).unwrap();
    assert!(worst_error(&result, 240.0) < 0.03, "{}", worst_error(&result, 240.0));
    assert_eq!(result.rows.iter().map(|row| row.latency_ms).collect::<Vec<_>>(), LATENCIES);
    assert_eq!(result.by_skill.len(), 2);
    assert_eq!(result.reach.reachable_up_to_ms, 240.0);
    // 24 people each played 16 conditions twice.
    assert_eq!(result.trials, 768);
}

#[test]
fn practice_and_differences_in_skill_are_not_mistaken_for_the_effect_of_latency() {
    // Everyone meets the latencies in rising order, and the strongest play the most at the top.
    let plan = |person, rng: &mut Pcg64Mcg| {
        let mut plan = shuffled(&LATENCIES, &[1.0, 2.0, 4.0], 3)(person, rng);
        plan.retain(|&(ms, _)| ms < 240.0 || person >= 40);
        plan.sort_by(|a, b| a.0.total_cmp(&b.0));
        plan
    };
    let (_rounds, rounds) = write_log(80, plan, points);
    let (_shots, shots) = write_log(80, plan, miss);
    assert!(worst_error(&from_rounds(&rounds).unwrap(), 240.0) < 0.04);
    assert!(worst_error(&from_misses(&shots, 50.0).unwrap(), 240.0) < 0.06);
}

#[test]
fn a_log_can_show_that_a_smaller_factor_helps_and_a_lower_score_is_better() {
    let time = |ms, factor: f64, ability, noise| 1000.0 / points(ms, 1.0 / factor, ability, noise);
    let (_file, log) = write_log(24, shuffled(&LATENCIES, &[0.25, 0.5, 1.0, 1.5], 2), time);
    let lower = ScoreChoice { lower_is_better: true, ..Default::default() };
    let result =
        from_rounds_with(&log, &LogOptions { score: lower, ..Default::default() }).unwrap();
    // At 240 ms, parity takes a factor of a third.
    assert!((result.rows[3].scales["size"] * 3.0 - 1.0).abs() < 0.05, "{:?}", result.rows[3]);
}

#[test]
fn a_log_is_never_extrapolated() {
    let (_file, log) = write_log(24, shuffled(&LATENCIES, &[1.0, 1.4, 2.2], 2), points);
    let further = LogOptions { max_latency_ms: Some(400.0), ..Default::default() };
    let result = from_rounds_with(&log, &further).unwrap();
    // The largest factor that was played, 2.2, gives parity up to 144 ms.
    assert!((125.0..165.0).contains(&result.reach.reachable_up_to_ms), "{:?}", result.reach);
    assert_eq!(result.rows[3].scales["size"], 2.2);
    assert_eq!(result.reach.max_latency_ms, 240.0);
    assert!(result.reach.unreachable_from_ms.is_some());
    assert!(result.notes[0].contains("no latency above 240 ms"));
}

#[test]
fn latencies_and_factors_need_not_lie_on_a_grid() {
    let plan = |_, rng: &mut Pcg64Mcg| {
        let round = |index| {
            // Every sixth round is local play.
            if index % 6 == 2 {
                (0.0, 1.0)
            } else {
                (rng.random_range(1.0..250.0), rng.random_range(1.0..4.0))
            }
        };
        (0..60).map(round).collect()
    };
    let (_rounds, rounds) = write_log(30, plan, points);
    let (_shots, shots) = write_log(90, plan, miss);
    assert!(worst_error(&from_rounds(&rounds).unwrap(), 240.0) < 0.03);
    assert!(worst_error(&from_misses(&shots, 50.0).unwrap(), 220.0) < 0.04);
}

#[test]
fn misses_give_the_factor_that_keeps_the_hit_rate() {
    let (_file, log) = write_log(40, shuffled(&LATENCIES, &[1.0], 50), miss);
    let result = from_misses(&log, 50.0).unwrap();
    for row in &result.rows {
        let size = row.intervals.scales["size"];
        let needed = 1.0 + row.latency_ms / 120.0;
        assert!((size.value - needed).abs() <= 1.5 * size.margin(), "{size:?}");
        assert!(size.margin() < 0.06 * needed, "{size:?}");
    }
    let error = from_misses(&log, 0.5).unwrap_err();
    assert!(error.to_string().contains("Is the radius in the unit"));
}

#[test]
fn a_log_that_cannot_give_a_curve_says_why() {
    let error = |latencies, factors| {
        let (_file, log) = write_log(4, shuffled(latencies, factors, 2), points);
        from_rounds(&log).unwrap_err().to_string()
    };
    assert!(error(&[10.0, 100.0], &[1.0, 2.0]).contains("--local-latency 10"));
    assert!(error(&[0.0, 0.12], &[1.0, 2.0]).contains("must be in milliseconds"));
    assert!(error(&[0.0, 100.0], &[1.0]).contains("is always 1"));
    assert!(error(&[0.0, 100.0], &[1.5, 2.0]).contains("no local play"));
    assert!(error(&[0.0, -5.0], &[1.0, 2.0]).contains("but is -5"));
}

#[test]
fn a_playtest_without_help_sets_the_simulated_players_adaptation() {
    // These people feel half of the latency, which in this game is an adaptation of 0.8.
    let (_file, log) =
        write_log(40, shuffled(&LATENCIES, &[1.0], 5), |ms, factor, ability, noise| {
            points(ms / 2.0, factor, ability, noise)
        });
    let mut game = SyntheticGame::new(linear, Noise::Skewed);
    game.greeting.supports.adaptation = true;
    let rounds = log.read("value", ScaleColumns::None).unwrap();
    let playtest = Playtest::new(rounds, &LogOptions::default()).unwrap();
    let result = run(&game, &Options { playtest: Some(playtest), ..with_budget(20_000) }).unwrap();
    let share = result.adaptation.unwrap().share;
    assert!((share.value - 0.8).abs() <= 0.02, "{share:?}");
    assert!(share.margin() < 0.06, "{share:?}");
    // At 250 ms these people need what the game's usual players need at 125 ms.
    let needed = 1.0 + 125.0 / 120.0;
    assert!((result.rows[5].scales["size"] / needed - 1.0).abs() < 0.06);
}

//! Measures how accuracy grows with the number of testers, by replaying the clicks of Juke's 56
//! people.
//!
//! A few of them calibrate a hitbox, and it is then tried on the clicks of all the others.

use std::path::Path;

use lagfair::trial::Score;
use lagfair_lab::{LogOptions, RoundLog, RoundRecord, calibrate_misses};
use lagfair_stats::quantile;
use lagfair_table::{Column, Table};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::games::size_under;

/// The latencies that Juke's people played at, besides none.
const LATENCIES_MS: [f64; 3] = [62.5, 125.0, 250.0];
/// The number of random sets of testers that are tried for each size of set.
const DRAWS: u64 = 200;

/// The mean squared parity errors of the two methods, for one set of testers.
struct SquaredErrors {
    /// The error of growing the hitbox until the testers' own hit rate matches their local one.
    plain_quantiles: f64,
    lagfair: f64,
}

/// Runs the benchmark on a table with the columns `user_id`, `turn`, `lag` and `dist`.
pub fn run(path: &Path) {
    let columns = [
        Column::label(["user_id"]),
        Column::number(["turn"]),
        Column::number(["lag"]),
        Column::number(["dist"]),
    ];
    let table = Table::open(path, &columns, None).expect("the table can be read");
    let click = |(row, &player): (usize, &usize)| RoundRecord {
        player,
        order: Some(table.numbers(1)[row]),
        latency_ms: table.numbers(2)[row],
        score: table.numbers(3)[row],
        ..Default::default()
    };
    let clicks: Vec<RoundRecord> = table.labels(0).iter().enumerate().map(click).collect();
    println!(
        "Root mean square error in the other people's hit rate, over three latencies and {DRAWS} \
         draws"
    );
    for radius in [50.0, 70.0] {
        let guess =
            squared_error(&clicks.iter().collect::<Vec<_>>(), radius, |ms| 1.0 + ms / 100.0);
        println!("Radius {radius}: a factor of 1 + ms / 100 is {:.1}% off", 100.0 * guess.sqrt());
        for testers in [1, 3, 5, 10, 20] {
            let draw = |seed| replay(&clicks, table.label_names(0), testers, radius, seed);
            let errors: Vec<SquaredErrors> = (0..DRAWS).into_par_iter().map(draw).collect();
            let rms_percent = |method: fn(&SquaredErrors) -> f64| {
                100.0 * (errors.iter().map(method).sum::<f64>() / DRAWS as f64).sqrt()
            };
            let plain = rms_percent(|each| each.plain_quantiles);
            let ours = rms_percent(|each| each.lagfair);
            println!("{testers:4} testers: plain quantiles {plain:.1}%, Lagfair {ours:.1}%");
        }
    }
}

/// Calibrates from a random set of testers, and tries the result on everyone else.
fn replay(
    clicks: &[RoundRecord],
    names: &[String],
    testers: usize,
    radius: f64,
    seed: u64,
) -> SquaredErrors {
    let mut people: Vec<usize> = (0..names.len()).collect();
    people.shuffle(&mut Pcg64Mcg::seed_from_u64(seed));
    let (tester_clicks, other_clicks): (Vec<_>, Vec<_>) =
        clicks.iter().partition(|click| people[..testers].contains(&click.player));
    let mut log = RoundLog::new("juke", Score::lower("dist"), Vec::new());
    log.players = names.to_vec();
    for click in &tester_clicks {
        log.add(click);
    }
    let found = calibrate_misses(log, radius, "hitbox", &LogOptions::default());
    // A sample in which every local click hit gives no curve, and so no help.
    let profile = found.map(|found| found.profile().clone()).unwrap_or_default();
    let by_quantile = |latency_ms: f64| {
        let mut misses: Vec<f64> = tester_clicks
            .iter()
            .filter(|click| click.latency_ms == latency_ms)
            .map(|click| click.score)
            .collect();
        quantile(&mut misses, hit_rate(&tester_clicks, 0.0, radius)) / radius
    };
    SquaredErrors {
        plain_quantiles: squared_error(&other_clicks, radius, by_quantile),
        lagfair: squared_error(&other_clicks, radius, |ms| size_under(&profile, ms)),
    }
}

/// Returns the share of the clicks at one latency that land within `radius`.
fn hit_rate(clicks: &[&RoundRecord], latency_ms: f64, radius: f64) -> f64 {
    let at_latency = || clicks.iter().filter(|click| click.latency_ms == latency_ms);
    at_latency().filter(|click| click.score <= radius).count() as f64 / at_latency().count() as f64
}

/// Returns the mean squared parity error of the hit rate, if the radius is scaled by `factor_at`.
fn squared_error(clicks: &[&RoundRecord], radius: f64, factor_at: impl Fn(f64) -> f64) -> f64 {
    let local = hit_rate(clicks, 0.0, radius);
    let squared = |ms: f64| (hit_rate(clicks, ms, radius * factor_at(ms)) / local - 1.0).powi(2);
    LATENCIES_MS.map(squared).iter().sum::<f64>() / LATENCIES_MS.len() as f64
}

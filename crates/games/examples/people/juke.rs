//! The Juke study. Its people's figures are summaries of the data of Claypool, Cockburn and Gutwin
//! (MMSys 2019).

use std::ops::Range;

use lagfair_games::tasks::hits_at_still_targets;
use lagfair_games::tasks::juke::{self, Click};
use lagfair_players::Population;
use rayon::prelude::*;

use crate::figures::{Row, Study, mean, quantile, standard_deviation};

/// Single clicks, as in the study.
pub const JUKE: Study = Study { name: "Juke", simulate: simulate_clicks };
/// Whole rounds of the aim trainer, set beside the pace that Juke's people keep at a still target.
pub const AIM_ROUNDS: Study = Study { name: "Aim rounds", simulate: simulate_rounds };

const LATENCIES_S: [f64; 4] = [0.0, 0.0625, 0.125, 0.25];
// Each simulated person clicks as often as a real one did, so that spreads have the same noise.
const CLICKS_AT_MOVING_TARGET: u32 = 20;
const CLICKS_AT_STILL_TARGET: u32 = 5;

/// Reads one number from a click.
type Measure = fn(&Click) -> f64;
const MISS: Measure = |click| click.miss_px;
const TIME: Measure = |click| click.time_ms;

/// Everyone's clicks under one condition.
struct Clicks {
    by_person: Vec<Vec<Click>>,
}

impl Clicks {
    fn simulate(population: &Population, people: Range<u32>, latency_s: f64, moving: bool) -> Self {
        let count = if moving { CLICKS_AT_MOVING_TARGET } else { CLICKS_AT_STILL_TARGET };
        let clicks_of = |number: u32| {
            let person = population.person(number);
            let seeds = number * count..(number + 1) * count;
            seeds.map(|seed| juke::click(&person, latency_s, moving, seed)).collect()
        };
        Self { by_person: people.into_par_iter().map(clicks_of).collect() }
    }

    fn quantile(&self, measure: Measure, share: f64) -> f64 {
        quantile(self.by_person.iter().flatten().map(measure), share)
    }

    fn hit_rate(&self) -> f64 {
        let clicks = self.by_person.iter().flatten();
        mean(clicks.map(|click| f64::from(click.miss_px <= juke::RADIUS_PX)))
    }

    /// Returns each person's median.
    fn medians(&self, measure: Measure) -> impl Iterator<Item = f64> + Clone {
        self.by_person.iter().map(move |clicks| quantile(clicks.iter().map(measure), 0.5))
    }

    /// Returns the standard deviation of the logarithm of each person's median.
    fn spread(&self, measure: Measure) -> f64 {
        standard_deviation(self.medians(measure).map(f64::ln))
    }

    /// Returns how much people differ in the ratio of their median miss to that in `local` play.
    fn spread_of_cost(&self, local: &Self) -> f64 {
        let pairs = self.medians(MISS).zip(local.medians(MISS));
        standard_deviation(pairs.map(|(lagged, local)| (lagged / local).ln()))
    }
}

fn simulate_clicks(population: &Population, people: Range<u32>) -> Vec<Row> {
    let at_each_latency = |moving: bool| {
        LATENCIES_S.map(|latency_s| Clicks::simulate(population, people.clone(), latency_s, moving))
    };
    let moving = at_each_latency(true);
    let still = at_each_latency(false);
    let [local, lagged @ ..] = &moving;

    // A hitbox restores the hit rate if it takes in that same share of the lagged clicks.
    let local_hit_rate = local.hit_rate();
    let factors =
        lagged.each_ref().map(|clicks| clicks.quantile(MISS, local_hit_rate) / juke::RADIUS_PX);
    let misses = moving.each_ref().map(|clicks| clicks.quantile(MISS, 0.5));
    let wide_misses = moving.each_ref().map(|clicks| clicks.quantile(MISS, 0.75));
    let times = moving.each_ref().map(|clicks| clicks.quantile(TIME, 0.5));
    let still_times = still.each_ref().map(|clicks| clicks.quantile(TIME, 0.5));
    let still_hit_rates = still.each_ref().map(Clicks::hit_rate);
    let time_spread = mean(moving.iter().map(|clicks| clicks.spread(TIME)));
    let miss_spread = mean(moving.iter().map(|clicks| clicks.spread(MISS)));
    let cost_spread = mean(lagged.iter().map(|clicks| clicks.spread_of_cost(local)));
    let still_spread = mean(still.iter().map(|clicks| clicks.spread(TIME)));
    vec![
        Row::new("factor that restores the hit rate", 2.0, &[1.61, 2.29, 4.53], &factors),
        Row::new("median miss, px", 1.0, &[50.0, 80.7, 114.6, 226.3], &misses),
        Row::new("upper quartile of the miss, px", 0.5, &[76.1, 114.7, 160.7, 286.8], &wide_misses),
        Row::new("median time, ms", 1.0, &[633.0, 736.0, 855.0, 1075.0], &times),
        Row::new(
            "median time at a still target, ms",
            1.5,
            &[960.0, 1219.0, 1443.0, 2114.0],
            &still_times,
        ),
        Row::new("hit rate at a still target", 0.3, &[0.95, 0.896, 0.879, 0.811], &still_hit_rates),
        Row::new("spread between people in time", 0.7, &[0.189], &[time_spread]),
        Row::new("spread between people in miss", 0.7, &[0.244], &[miss_spread]),
        Row::new(
            "spread between people in the miss that latency adds",
            0.7,
            &[0.246],
            &[cost_spread],
        ),
        Row::new("spread between people at a still target", 0.3, &[0.411], &[still_spread]),
    ]
}

fn simulate_rounds(population: &Population, people: Range<u32>) -> Vec<Row> {
    let total_hits = |latency_ms: f64| {
        let hits_of = |number| hits_at_still_targets(population.person(number), latency_ms, number);
        people.clone().into_par_iter().map(hits_of).sum::<f64>()
    };
    let local = total_hits(0.0);
    let shares_kept = [75.0, 150.0, 225.0].map(|latency_ms| total_hits(latency_ms) / local);
    vec![Row::new("share of local hits kept", 2.0, &[0.78, 0.63, 0.52], &shares_kept)]
}

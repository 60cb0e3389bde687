//! The study of timed presses. Its people's figures summarise the data of Moon et al. (2022).

use std::ops::Range;

use lagfair_games::tasks::timed_presses::{Condition, hit_rate};
use lagfair_players::Population;

use crate::figures::{Row, Study, mean, standard_deviation};

pub const TIMED_PRESSES: Study = Study { name: "Timed presses", simulate };

const PERIODS_MS: [f64; 2] = [1000.0, 2000.0];
const WINDOWS_MS: [f64; 2] = [80.0, 130.0];
const PRESSES_PER_CONDITION: u32 = 50;

/// The results with one length of cue.
struct CueResults {
    /// The mean hit rate with each window at the first period, and then at the second.
    hit_rates: Vec<f64>,
    /// The standard deviation of people's hit rates, averaged over those conditions.
    spread: f64,
}

fn simulate_cue(population: &Population, people: Range<u32>, cue_ms: f64) -> CueResults {
    let mut hit_rates = Vec::new();
    let mut spreads = Vec::new();
    for period_ms in PERIODS_MS {
        for window_ms in WINDOWS_MS {
            let condition = Condition { period_ms, window_ms, cue_ms };
            let hit_rate_of = |number| {
                hit_rate(&population.person(number), condition, PRESSES_PER_CONDITION, number)
            };
            let rates: Vec<f64> = people.clone().map(hit_rate_of).collect();
            spreads.push(standard_deviation(rates.iter().copied()));
            hit_rates.push(mean(rates));
        }
    }
    CueResults { hit_rates, spread: mean(spreads) }
}

fn simulate(population: &Population, people: Range<u32>) -> Vec<Row> {
    let unseen = simulate_cue(population, people.clone(), 0.0);
    let brief = simulate_cue(population, people.clone(), 80.0);
    let clear = simulate_cue(population, people, 250.0);
    let spreads = [unseen.spread, brief.spread, clear.spread];
    vec![
        Row::new("hit rate, no cue", 1.0, &[0.269, 0.475, 0.115, 0.198], &unseen.hit_rates),
        Row::new("hit rate, cue of 80 ms", 1.0, &[0.292, 0.46, 0.108, 0.218], &brief.hit_rates),
        Row::new("hit rate, cue of 250 ms", 1.0, &[0.689, 0.848, 0.656, 0.873], &clear.hit_rates),
        Row::new("spread between people, by cue", 1.0, &[0.151, 0.136, 0.132], &spreads),
    ]
}

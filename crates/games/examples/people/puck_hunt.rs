//! The Puck Hunt study. Its people's figures are summaries of the data of Claypool, Eg and Raaen
//! (MMM 2017).

use std::ops::Range;

use lagfair_games::tasks::puck_hunt::{Hunt, PuckHunter};
use lagfair_players::Population;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::figures::{Row, Study, mean, standard_deviation};

pub const PUCK_HUNT: Study = Study { name: "Puck Hunt", simulate };

const LATENCIES_S: [f64; 7] = [0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4];
/// This many of the latencies are below 200 ms.
const LOW_LATENCIES: usize = 4;
/// The speeds of the slow, the medium and the fast puck, as shares of the fastest.
const SPEEDS: [f64; 3] = [1.0 / 3.0, 2.0 / 3.0, 1.0];
/// Each person plays every condition this many times.
const REPEATS: usize = 5;

/// One person's rounds, indexed by latency and then by speed.
type Results = [[Vec<Hunt>; SPEEDS.len()]; LATENCIES_S.len()];

/// Has one person play all their rounds, in shuffled order.
fn play_all_rounds(population: &Population, number: u32) -> Results {
    let conditions: Vec<_> = (0..LATENCIES_S.len())
        .flat_map(|latency| (0..SPEEDS.len()).map(move |speed| (latency, speed)))
        .collect();
    let mut schedule = conditions.repeat(REPEATS);
    schedule.shuffle(&mut Pcg64Mcg::seed_from_u64(number.into()));

    let mut hunter = PuckHunter::new(population.person(number), number);
    let mut results = Results::default();
    for (latency, speed) in schedule {
        results[latency][speed].push(hunter.hunt(LATENCIES_S[latency], SPEEDS[speed]));
    }
    results
}

fn mean_time_s<'a>(hunts: impl Iterator<Item = &'a Hunt>) -> f64 {
    mean(hunts.map(|hunt| hunt.time_s))
}

fn simulate(population: &Population, people: Range<u32>) -> Vec<Row> {
    let everyone: Vec<Results> =
        people.into_par_iter().map(|number| play_all_rounds(population, number)).collect();

    let mut times_by_speed = SPEEDS.map(|_| Vec::new());
    let mut clicks = Vec::new();
    let mut spreads = Vec::new();
    for latency in 0..LATENCIES_S.len() {
        let each_person = || everyone.iter().map(|results| &results[latency]);
        for (speed, times) in times_by_speed.iter_mut().enumerate() {
            times.push(mean_time_s(each_person().flat_map(|by_speed| &by_speed[speed])));
        }
        clicks.push(mean(each_person().flatten().flatten().map(|hunt| f64::from(hunt.clicks))));
        let personal_times = each_person().map(|by_speed| mean_time_s(by_speed.iter().flatten()));
        spreads.push(standard_deviation(personal_times.map(f64::ln)));
    }

    let [slow, medium, fast] = times_by_speed;
    let (low, high) = spreads.split_at(LOW_LATENCIES);
    let spreads = [mean(low.iter().copied()), mean(high.iter().copied())];
    vec![
        Row::new(
            "mean time, slow puck, s",
            1.0,
            &[0.94, 1.06, 1.22, 1.42, 1.53, 2.05, 2.64],
            &slow,
        ),
        Row::new(
            "mean time, medium puck, s",
            1.0,
            &[0.91, 1.06, 1.16, 1.4, 1.58, 2.27, 3.71],
            &medium,
        ),
        Row::new("mean time, fast puck, s", 0.7, &[0.93, 1.03, 1.2, 1.52, 2.12, 3.24, 5.39], &fast),
        Row::new("clicks for a hit", 0.7, &[1.23, 1.26, 1.31, 1.55, 1.7, 2.34, 3.29], &clicks),
        Row::new("spread between people, below and from 200 ms", 0.5, &[0.218, 0.375], &spreads),
    ]
}

//! Sets the simulated players beside the people of the Juke study.
//!
//!     cargo run --release -p lagfair-games --example juke            # compare
//!     cargo run --release -p lagfair-games --example juke -- --fit   # fit at 0 and 125 ms first
//!
//! The human figures are from the data of Claypool, Cockburn and Gutwin (MMSys 2019).

use lagfair_games::juke::Clicks;
use lagfair_players::{Aiming, Population};
use rayon::prelude::*;

/// Latency; on straight runs the factor, median miss and median time; at a still target the
/// median time.
const HUMAN: [(f64, [f64; 4]); 4] = [
    (0.0, [1.0, 50.0, 633.0, 960.0]),
    (62.5, [1.61, 81.0, 736.0, 1219.0]),
    (125.0, [2.29, 115.0, 855.0, 1443.0]),
    (250.0, [4.53, 226.0, 1075.0, 2114.0]),
];

/// All that the fit sees: latency, whether the target moves, and the quartiles of miss and time.
const FITTED: [(f64, bool, [f64; 3], [f64; 3]); 4] = [
    (0.0, true, [31.5, 50.0, 76.1], [537.0, 633.0, 752.0]),
    (125.0, true, [77.5, 114.6, 160.7], [692.0, 855.0, 1005.0]),
    (0.0, false, [3.2, 5.8, 12.5], [672.0, 960.0, 1258.0]),
    (125.0, false, [3.8, 7.8, 24.2], [973.0, 1443.0, 1870.0]),
];
const FIT_PEOPLE: u32 = 4000;

type Trait = fn(&mut Aiming) -> &mut f64;
const FREE_TRAITS: [Trait; 5] = [
    |aiming| &mut aiming.adaptation,
    |aiming| &mut aiming.first_move_s,
    |aiming| &mut aiming.precision,
    |aiming| &mut aiming.leeway_s,
    |aiming| &mut aiming.patience_s,
];

fn misfit(population: &Population) -> f64 {
    let clicks: Vec<Clicks> = FITTED
        .par_iter()
        .map(|&(latency_ms, moving, ..)| {
            Clicks::simulate(population, latency_ms, moving, 0, FIT_PEOPLE)
        })
        .collect();
    let error = |ours: f64, theirs: f64| (ours / theirs).ln().powi(2);
    // The factor is what the players are for, so it counts most.
    let mut total = 4.0 * error(clicks[1].factor(&clicks[0]), HUMAN[2].1[0]);
    for (clicks, (_, moving, misses, times)) in clicks.iter().zip(FITTED) {
        // Misses of a few pixels at a still target decide no hit, so they count for little.
        let miss_weight = if moving { 1.0 } else { 0.02 };
        for (index, (share, weight)) in
            [(0.25, 0.1), (0.5, 1.0), (0.75, 0.1)].into_iter().enumerate()
        {
            total += weight * miss_weight * error(clicks.miss_px(share), misses[index]);
            total += weight * error(clicks.time_ms(share), times[index]);
        }
    }
    total
}

/// A pattern search, which copes with the steps in a simulated median.
fn fit(mut best: Population) -> Population {
    let (mut least, mut step) = (misfit(&best), 0.3_f64);
    while step > 0.005 {
        let before = least;
        for (first, second) in (0..FREE_TRAITS.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            for (a, b) in [(step, step), (-step, -step), (step, -step), (-step, step)] {
                let mut tried = best;
                *FREE_TRAITS[first](&mut tried.typical.aiming) *= (a / 2.0).exp();
                *FREE_TRAITS[second](&mut tried.typical.aiming) *= (b / 2.0).exp();
                tried.typical.aiming.adaptation = tried.typical.aiming.adaptation.min(1.0);
                let error = misfit(&tried);
                if error < least * 0.999 {
                    (best, least) = (tried, error);
                }
            }
        }
        step /= if least < before { 1.0 } else { 2.0 };
    }
    println!("misfit {least:.4}, with {:#.3?}", best.typical.aiming);
    best
}

fn main() {
    let fitting = std::env::args().any(|argument| argument == "--fit");
    let population = if fitting { fit(Population::default()) } else { Population::default() };
    let fresh =
        |latency_ms, moving| Clicks::simulate(&population, latency_ms, moving, FIT_PEOPLE, 40_000);
    let local = fresh(0.0, true);
    println!("Simulated (people, difference)");
    println!(
        "{:>6} {:>24} {:>24} {:>24} {:>24}",
        "ms", "factor", "miss, px", "time, ms", "still time, ms"
    );
    for (latency_ms, human) in HUMAN {
        let (running, still) = (fresh(latency_ms, true), fresh(latency_ms, false));
        let simulated = [
            running.factor(&local),
            running.miss_px(0.5),
            running.time_ms(0.5),
            still.time_ms(0.5),
        ];
        let cell = |(ours, theirs): (f64, f64)| {
            format!(
                "{:>24}",
                format!("{ours:.2} ({theirs}, {:+.1}%)", (ours / theirs - 1.0) * 100.0)
            )
        };
        let cells: Vec<String> = simulated.into_iter().zip(human).map(cell).collect();
        let fitted = FITTED.iter().any(|condition| condition.0 == latency_ms);
        println!(
            "{latency_ms:>6} {} {}",
            cells.join(" "),
            if fitted { "in the fit" } else { "not in the fit" }
        );
    }
}

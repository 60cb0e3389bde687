//! Compares the simulated players with the people of three studies, and fits their traits.
//!
//!     cargo run --release -p lagfair-games --example people                 # compare them
//!     cargo run --release -p lagfair-games --example people -- fit          # fit them again
//!     cargo run --release -p lagfair-games --example people -- leave-out    # predict each study

mod figures;
mod fit;
mod juke;
mod puck_hunt;
mod timed_presses;

use std::ops::Range;

use figures::{Study, mean};
use fit::{Trait, fit};
use juke::{AIM_ROUNDS, JUKE};
use lagfair_players::Population;
use puck_hunt::PUCK_HUNT;
use timed_presses::TIMED_PRESSES;

/// The numbers of the simulated people in a comparison. No fit uses these people.
const COMPARED_PEOPLE: Range<u32> = 10_000..12_000;

/// Lists traits as `field = starting value`.
macro_rules! traits {
    ($($($field:ident).+ = $start:literal,)*) => {
        &[$(Trait {
            name: stringify!($($field).+),
            start: $start,
            field: |population| &mut population.$($field).+,
        }),*]
    };
}

const AIMING_TRAITS: &[Trait] = traits![
    typical.aiming.adaptation = 0.7,
    typical.aiming.first_move_s = 0.3,
    typical.aiming.horizon_s = 0.125,
    typical.aiming.horizon_per_latency = 0.25,
    typical.aiming.horizon_per_surprise = 1.0,
    typical.aiming.speed_noise = 0.15,
    typical.aiming.noise_along = 0.245,
    typical.aiming.precision = 0.4,
    typical.aiming.centring = 0.05,
    typical.aiming.leeway_s = 0.08,
    typical.aiming.patience_s = 0.6,
    typical.aiming.wariness = 0.2,
    typical.aiming.habit = 0.025,
    differences.slowness = 0.2,
    differences.clumsiness = 0.2,
    differences.haste = 0.4,
    differences.adaptability = 1.0,
];

/// Only whole rounds depend on this, so it is fitted after the rest.
const ROUND_TRAITS: &[Trait] = traits![typical.aiming.refocus_s = 0.25,];

const TIMING_TRAITS: &[Trait] = traits![
    typical.timing.viewing_s = 0.25,
    typical.timing.beat_spread_s = 0.1,
    differences.timing = 0.3,
    differences.rhythm = 0.5,
];

fn main() {
    match std::env::args().nth(1).as_deref() {
        None => {
            for study in [JUKE, PUCK_HUNT, AIM_ROUNDS, TIMED_PRESSES] {
                compare(&Population::default(), study);
            }
        }
        Some("fit") => {
            fit_and_compare(AIMING_TRAITS, &[JUKE, PUCK_HUNT], &[JUKE, PUCK_HUNT]);
            fit_and_compare(ROUND_TRAITS, &[AIM_ROUNDS], &[AIM_ROUNDS]);
            fit_and_compare(TIMING_TRAITS, &[TIMED_PRESSES], &[TIMED_PRESSES]);
        }
        Some("leave-out") => {
            fit_and_compare(AIMING_TRAITS, &[PUCK_HUNT], &[JUKE]);
            fit_and_compare(AIMING_TRAITS, &[JUKE], &[PUCK_HUNT]);
        }
        Some(other) => eprintln!("`{other}` is neither `fit` nor `leave-out`"),
    }
}

/// Fits `traits` to some studies, prints them, and compares the result with some studies.
fn fit_and_compare(traits: &[Trait], fitted_to: &[Study], compared_with: &[Study]) {
    let mut population = fit(traits, fitted_to);
    for fitted in traits {
        println!("{} = {:.3}", fitted.name, (fitted.field)(&mut population));
    }
    for &study in compared_with {
        compare(&population, study);
    }
}

/// Prints how far each simulated figure is from that of the study's people.
fn compare(population: &Population, study: Study) {
    let rows = (study.simulate)(population, COMPARED_PEOPLE);
    let percent_off = |ratio: &f64| (ratio - 1.0) * 100.0;
    let errors: Vec<f64> =
        rows.iter().flat_map(|row| &row.ratios).map(|ratio| percent_off(ratio).abs()).collect();
    let close = errors.iter().filter(|&&error| error <= 10.0).count();
    let total = errors.len();
    let mean_error = mean(errors);
    println!("{}: {mean_error:.1}% off on average, and {close} of {total} within 10%", study.name);
    for row in &rows {
        let cells: Vec<String> =
            row.ratios.iter().map(|ratio| format!("{:+4.0}%", percent_off(ratio))).collect();
        println!("  {:52} {}", row.name, cells.join(" "));
    }
}

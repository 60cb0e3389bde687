//! Tests the calibrator against games and logs whose true answers are known.
//!
//! With the default options a result has a row every 50 ms, so `rows[0]` is local play and
//! `rows[5]` is 250 ms.
#![allow(clippy::unwrap_used)]

mod accuracy;
mod attributes;
#[path = "../../benches/honesty/games.rs"]
mod awkward;
mod choices;
mod grids;
mod limits;
mod logs;
mod output;
mod people;
mod profiles;
mod synthetic;
mod untidy_logs;
mod verdicts;

use lagfair_lab::{Calibration, InProcess, Options, Result, calibrate};
use synthetic::SyntheticGame;

/// Returns options with this budget and no check.
fn with_budget(budget: usize) -> Options {
    Options { budget: Some(budget), check: Some(0), ..Default::default() }
}

/// Calibrates a game in this process.
fn run(game: &SyntheticGame, options: &Options) -> Result<Calibration> {
    calibrate(&mut InProcess(game), options, &|| {})
}

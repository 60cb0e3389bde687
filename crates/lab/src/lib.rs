//! Trials, calibration and reports for Lagfair.
//!
//! This crate knows trials, not games: [`calibrate`] and [`simulate`] take any [`Runner`], and
//! [`calibrate_misses`] and [`calibrate_rounds`] take logs of people's play. The `lagfair` command
//! is the usual way in.

mod adaptive;
mod calibrate;
mod cast;
mod compare;
mod error;
mod experiment;
mod logs;
mod measure;
mod model;
mod path;
pub mod report;
mod runner;
mod simulate;
mod stats;

pub use adaptive::Planner;
pub use calibrate::result::{
    AdaptationBand, Calibration, Check, CurvePoint, Reach, Row, RowIntervals, Series, Source,
    TOLERANCE, Verdict,
};
pub use calibrate::{MIN_BUDGET, Options, calibrate};
pub use compare::{Comparison, Contender, compare, techniques_of};
pub use error::{Error, Result};
pub use experiment::{Experiment, Part, PartResult, Replication};
pub use logs::{Log, LogOptions, Playtest, calibrate_misses, calibrate_rounds};
pub use measure::ScoreChoice;
pub use path::{PathChoice, scales_from_profile};
pub use report::Sheet;
pub use runner::{Exec, ExecOptions, InProcess, Progress, Runner};
pub use simulate::{Grid, SimulatedRow, Simulation, simulate};
pub use stats::{Estimate, quantile};

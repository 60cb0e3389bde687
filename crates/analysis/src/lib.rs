//! Turns people's rounds into statistics and figures: `lagfair report`.
//!
//! People, not rounds, are the unit. Each person's rounds in a condition are first averaged.

mod cells;
mod crossing;
mod data;
mod findings;
mod inference;
mod page;
mod table;

pub use crossing::Crossing;
pub use data::{Data, Factor, Measure, Tally};
pub use findings::{Analysis, Findings, Summary};
pub use inference::{Pair, Statistic, Test};
pub use page::{Report, Svg};
pub use table::Columns;

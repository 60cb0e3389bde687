//! Sorts the latencies of a log, or its amounts of help, into a few levels.

use lagfair_stats as stats;

use crate::latencies::{TABLE_ROWS, round_latencies};

/// With more distinct latencies than this, they were measured rather than set.
const MAX_SET_LATENCIES: usize = 12;
/// Measured latencies are put into this many bins.
const LATENCY_BINS: usize = 8;
/// A chart can tell this many amounts of help apart, besides none.
const MAX_SET_POSITIONS: usize = 5;
/// More amounts of help than that are put into this many bins.
const POSITION_BINS: usize = 3;

/// The values above zero: each one if there are few, or else bins of about equal size.
pub(super) struct Levels {
    /// The highest value in each level.
    tops: Vec<f64>,
    /// The mean value of each level.
    pub(super) means: Vec<f64>,
    pub(super) is_binned: bool,
}

impl Levels {
    pub(super) fn of_latencies(latencies_ms: impl Iterator<Item = f64>) -> Self {
        Self::new(latencies_ms, MAX_SET_LATENCIES, LATENCY_BINS)
    }

    pub(super) fn of_positions(positions: impl Iterator<Item = f64>) -> Self {
        Self::new(positions, MAX_SET_POSITIONS, POSITION_BINS)
    }

    fn new(values: impl Iterator<Item = f64>, max_distinct: usize, bins: usize) -> Self {
        let mut all: Vec<f64> = values.filter(|&value| value > 0.0).collect();
        all.sort_by(f64::total_cmp);
        let mut tops = all.clone();
        tops.dedup();
        if tops.len() <= max_distinct {
            return Self { means: tops.clone(), tops, is_binned: false };
        }
        tops = (1..=bins).map(|bin| all[(all.len() * bin).div_ceil(bins) - 1]).collect();
        tops.dedup();
        let bin_of = |value: &f64| tops.partition_point(|top| top < value);
        let in_bins = all.chunk_by(|a, b| bin_of(a) == bin_of(b));
        let means = in_bins.map(|bin| stats::average(bin.iter().copied())).collect();
        Self { tops, means, is_binned: true }
    }

    /// Returns the latencies of a result's table: those that were played if they are few, or else
    /// round ones.
    pub(super) fn rows_up_to(self, max_ms: f64) -> Vec<f64> {
        let mut latencies_ms =
            if self.is_binned { round_latencies(max_ms, TABLE_ROWS) } else { self.means };
        latencies_ms.retain(|&latency_ms| latency_ms < max_ms);
        latencies_ms.push(max_ms);
        latencies_ms
    }

    /// Returns the number of levels, with the one for zero.
    pub(super) fn count(&self) -> usize {
        self.means.len() + 1
    }

    /// Returns 0 for a value of zero or less, and otherwise the level's number counted from 1.
    pub(super) fn index(&self, value: f64) -> usize {
        usize::from(value > 0.0) + self.tops.partition_point(|&top| top < value)
    }
}

//! Calibrating from logs of people's play.

mod balance;
mod misses;
mod playtest;
mod rounds;

use std::path::PathBuf;

use lagfair::MAX_LATENCY_MS;
use lagfair::trial::Attribute;
use lagfair_table::{Column, Decimal, Table};
pub use misses::calibrate_misses;
pub use playtest::Playtest;
pub use rounds::calibrate_rounds;

use crate::calibrate::check_max_latency;
use crate::error::Result;
use crate::measure::LARGEST_SCORE;
use crate::model::Observation;
use crate::stats;

const ORDER_NAMES: [&str; 6] = ["order", "round", "turn", "trial", "round_number", "trial_number"];
/// With more distinct latencies than this, they were measured rather than set.
const MOST_LEVELS: usize = 12;
const BINS: usize = 8;

const PLAYER: usize = 0;
const LATENCY: usize = 1;
const VALUE: usize = 2;
const ORDER: usize = 3;
const SCALE: usize = 4;

/// A log with one row for each round or shot, and the columns that every log has.
#[derive(Debug, Clone, Default)]
pub struct Log {
    /// The file.
    pub path: PathBuf,
    /// Its contents as a table, where the file itself is not one.
    pub table: Option<Vec<u8>>,
    /// The column of latencies, in ms.
    pub latency_column: String,
    /// The column that tells people apart.
    pub player_column: String,
    /// The column that puts each person's rounds in order. Left out, it is one called `round`,
    /// `turn`, `trial` or `order`, or else the order of the rows.
    pub order_column: Option<String>,
    /// Latency up to this counts as local play, and is taken off the rest.
    pub local_latency_ms: f64,
    /// The decimal mark, where the file leaves it unclear.
    pub decimal: Option<Decimal>,
}

/// What to make of a log.
#[derive(Debug, Clone, Default)]
pub struct LogOptions {
    /// The name of the profile's group.
    pub attribute: String,
    /// A profile's groups, where the rounds moved them all together. The scale is the first's.
    pub groups: Vec<Attribute>,
    /// The last latency on the curve, if lower than the log's highest.
    pub max_latency_ms: Option<f64>,
    /// The mean score or hit rate to aim for, if not local play's.
    pub target: Option<f64>,
    /// Picks the resamples behind a hit rate's intervals.
    pub seed: u64,
}

/// A log's rows, grouped by player in the order played. Each `position` is still a logged scale.
struct Rows {
    table: Table,
    rows: Vec<Observation>,
    notes: Vec<String>,
}

impl Log {
    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn read(&self, value_column: &str, scale_column: Option<&str>) -> Result<Rows> {
        let order = self
            .order_column
            .as_ref()
            .map_or_else(|| Column::number(ORDER_NAMES).optional(), |name| Column::number([name]));
        let mut columns = vec![
            Column::label([&self.player_column]),
            Column::number([&self.latency_column]),
            Column::number([value_column]),
            order,
        ];
        columns.extend(scale_column.map(|name| Column::number([name])));
        let table = match &self.table {
            Some(text) => Table::read(&self.name(), &text[..], &columns, self.decimal),
            None => Table::open(&self.path, &columns, self.decimal),
        }?;
        table.require_within(LATENCY, 0.0..=MAX_LATENCY_MS)?;
        table.require_within(VALUE, -LARGEST_SCORE..=LARGEST_SCORE)?;
        scale_column.map(|_| table.require_within(SCALE, -1e6..=1e6)).transpose()?;

        let players = table.labels(PLAYER);
        let order = |row: usize| table.numbers(ORDER).get(row).copied().unwrap_or(row as f64);
        let mut sorted: Vec<usize> = (0..players.len()).collect();
        sorted.sort_by(|&a, &b| players[a].cmp(&players[b]).then(order(a).total_cmp(&order(b))));
        let observation = |(before, &row): (usize, &usize)| Observation {
            block: players[row],
            latency_ms: (table.numbers(LATENCY)[row] - self.local_latency_ms).max(0.0),
            position: scale_column.map_or(0.0, |_| table.numbers(SCALE)[row]),
            score: table.numbers(VALUE)[row],
            rounds: 1.0,
            practice: before as f64,
        };
        let by_player = sorted.chunk_by(|&a, &b| players[a] == players[b]);
        let rows: Vec<_> =
            by_player.flat_map(|rows| rows.iter().enumerate().map(observation)).collect();

        let lowest_ms = table.numbers(LATENCY).iter().copied().fold(f64::MAX, f64::min);
        if lowest_ms > self.local_latency_ms {
            let cause = format!(
                "no row is at zero latency, so there is no local play to match. If {lowest_ms} ms was local play, add --local-latency {lowest_ms}"
            );
            return Err(table.fault(None, cause).into());
        }
        if rows.iter().all(|row| row.latency_ms < 1.0) {
            let cause = format!(
                "no row has a latency of 1 ms or more. `{}` must be in milliseconds",
                table.heading(LATENCY)
            );
            return Err(table.fault(None, cause).into());
        }
        Ok(Rows { notes: table.omissions().into_iter().collect(), table, rows })
    }
}

impl Rows {
    /// The last latency on the curve.
    fn top_ms(&mut self, options: &LogOptions) -> Result<f64> {
        options.max_latency_ms.map(check_max_latency).transpose()?;
        let logged_ms = self.rows.iter().map(|row| row.latency_ms).fold(0.0, f64::max);
        if options.max_latency_ms.is_some_and(|asked_ms| asked_ms > logged_ms) {
            self.notes.push(format!("The log has no latency above {logged_ms} ms, so it cannot tell what is needed there."));
        }
        Ok(options.max_latency_ms.map_or(logged_ms, |asked_ms| asked_ms.min(logged_ms)))
    }

    /// Compares people with each other if none can be compared with themselves.
    fn pool_if_unpaired(&mut self) {
        let paired =
            |rows: &[Observation]| rows.iter().any(|row| row.latency_ms != rows[0].latency_ms);
        if !self.rows.chunk_by(|a, b| a.block == b.block).any(paired) {
            self.rows.iter_mut().for_each(|row| row.block = 0);
            let note = "Nobody played at more than one latency, so differences between people may pass for its effect.";
            self.notes.push(note.to_owned());
        }
    }
}

/// A log's latencies above zero: each one if they were set, or else bins of about equal size.
struct Levels {
    /// The highest latency in each level.
    tops_ms: Vec<f64>,
    /// The mean latency of each.
    latencies_ms: Vec<f64>,
    binned: bool,
}

impl Levels {
    fn of(rows: &[Observation]) -> Self {
        let mut all: Vec<f64> =
            rows.iter().map(|row| row.latency_ms).filter(|&ms| ms > 0.0).collect();
        all.sort_by(f64::total_cmp);
        let mut tops_ms = all.clone();
        tops_ms.dedup();
        if tops_ms.len() <= MOST_LEVELS {
            return Self { latencies_ms: tops_ms.clone(), tops_ms, binned: false };
        }
        tops_ms = (1..=BINS).map(|bin| all[all.len() * bin / BINS - 1]).collect();
        tops_ms.dedup();
        let same_bin = |a: &f64, b: &f64| {
            tops_ms.partition_point(|top| top < a) == tops_ms.partition_point(|top| top < b)
        };
        let latencies_ms =
            all.chunk_by(same_bin).map(|bin| stats::average(bin.iter().copied())).collect();
        Self { tops_ms, latencies_ms, binned: true }
    }

    /// 0 for local play, and from 1 for the levels.
    fn index(&self, latency_ms: f64) -> usize {
        usize::from(latency_ms > 0.0) + self.tops_ms.partition_point(|&top| top < latency_ms)
    }
}

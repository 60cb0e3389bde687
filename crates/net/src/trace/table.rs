//! Recorded round trips.

use std::io::Read;
use std::path::Path;

use lagfair_table::{Column, Decimal, Table, TableError};

const TIME_NAMES: [&str; 6] =
    ["time_ms", "timestamp_ms", "t_ms", "pub_time_ms", "time_s", "time_seconds"];
const ROUND_TRIP_NAMES: [&str; 9] =
    ["rtt_ms", "sample_ms", "latency_ms", "delay_ms", "ping_ms", "rtt", "latency", "delay", "ping"];
/// Replies can overtake each other, but a longer step back is a second recording or a wrong clock.
const REORDERING_MS: f64 = 1000.0;
const TIME: usize = 0;
const ROUND_TRIP: usize = 1;

/// One measured round trip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TraceSample {
    /// When, on the file's own clock.
    pub time_ms: f64,
    /// How long.
    pub rtt_ms: f64,
}

/// What a trace's file leaves unclear.
#[derive(Debug, Clone, Default)]
pub struct TraceFormat {
    /// The column of times, if it has none of the usual names.
    pub time_column: Option<String>,
    /// The column of round trips, if it has none of the usual names.
    pub column: Option<String>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
}

/// Recorded round trips, in order of time.
#[derive(Debug, Clone, PartialEq)]
pub struct Trace {
    /// At least one.
    pub samples: Vec<TraceSample>,
    /// Says which rows were left out, if any were.
    pub omissions: Option<String>,
}

impl Trace {
    /// Reads a table of times and round trips. Both are in ms, unless a heading ends in another
    /// unit, as in `time_s` or `RTT (us)`.
    pub fn open(path: &Path, format: &TraceFormat) -> Result<Self, TableError> {
        Self::from_table(&Table::open(path, &format.columns(), format.decimal)?)
    }

    /// Reads a stream, which errors will call `file`.
    pub fn read(file: &str, input: impl Read, format: &TraceFormat) -> Result<Self, TableError> {
        Self::from_table(&Table::read(file, input, &format.columns(), format.decimal)?)
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        table.require_within(TIME, -1e19..=1e19)?;
        table.require_within(ROUND_TRIP, 0.0..=1e15)?;
        let in_ms = |column| {
            let unit_ms = unit_ms(table.heading(column));
            table.numbers(column).iter().map(move |value| value * unit_ms)
        };
        let rows = in_ms(TIME).zip(in_ms(ROUND_TRIP));
        let mut samples: Vec<_> =
            rows.map(|(time_ms, rtt_ms)| TraceSample { time_ms, rtt_ms }).collect();
        let newest_first = samples.is_sorted_by(|a, b| a.time_ms >= b.time_ms);
        let jumps_back = |pair: &[TraceSample]| pair[0].time_ms - pair[1].time_ms > REORDERING_MS;
        if let Some(row) = samples.windows(2).position(jumps_back).filter(|_| !newest_first) {
            let (from, to) = (table.numbers(TIME)[row], table.numbers(TIME)[row + 1]);
            return Err(table.fault(Some(row + 1), format!("time jumps back from {from} to {to}")));
        }
        samples.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
        Ok(Self { samples, omissions: table.omissions() })
    }
}

impl TraceFormat {
    fn columns(&self) -> [Column; 2] {
        let column = |chosen: &Option<String>, usual: &[&str]| match chosen {
            Some(name) => Column::number([name]),
            None => Column::number(usual.iter().copied()),
        };
        [column(&self.time_column, &TIME_NAMES), column(&self.column, &ROUND_TRIP_NAMES)]
    }
}

fn unit_ms(heading: &str) -> f64 {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|character: char| !character.is_alphanumeric());
    match words.rfind(|word| !word.is_empty()) {
        Some("s" | "sec" | "secs" | "seconds") => 1000.0,
        Some("us" | "\u{b5}s" | "usec" | "microseconds") => 1e-3,
        Some("ns" | "nanoseconds") => 1e-6,
        _ => 1.0,
    }
}

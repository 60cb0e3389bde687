//! Reads a trace from a table with a column of times and a column of round-trip times.

use std::io::Read;
use std::ops::RangeInclusive;

use lagfair_table::{Column, Table, TableError, TableErrorKind};

use super::format::{FileContents, TraceFormat};
use crate::error::{Error, Problem};
use crate::sample::TraceSample;

/// The headings that a column is recognised by, in order of preference.
struct Headings {
    usual: &'static [&'static str],
    /// A heading may also be one of these quantities, followed by one of the `units`.
    quantities: &'static [&'static str],
    units: &'static [&'static str],
}

const TIME_HEADINGS: Headings = Headings {
    usual: &["time_ms", "timestamp_ms", "t_ms", "pub_time_ms"],
    quantities: &["time", "timestamp"],
    units: &["s", "sec", "seconds", "us", "\u{b5}s", "\u{3bc}s", "ns", "min"],
};
/// There is no `min` among these units, because `rtt_min` would mean the lowest round trip.
const ROUND_TRIP_HEADINGS: Headings = Headings {
    usual: &[
        "rtt_ms",
        "sample_ms",
        "latency_ms",
        "delay_ms",
        "ping_ms",
        "rtt",
        "latency",
        "delay",
        "ping",
    ],
    quantities: &["rtt", "latency", "delay", "ping"],
    units: &["s", "sec", "seconds", "us", "\u{b5}s", "\u{3bc}s", "ns"],
};

// These ranges are wide enough for nanoseconds, and keep all later arithmetic finite.
const TIME_RANGE: RangeInclusive<f64> = -1e19..=1e19;
const ROUND_TRIP_RANGE: RangeInclusive<f64> = 0.0..=1e15;
/// Replies can overtake each other, but a longer step back means a second recording or a bad clock.
const MAX_STEP_BACK_MS: f64 = 1000.0;

// These are the indices of the columns, in the order in which they are asked for.
const TIME: usize = 0;
const ROUND_TRIP: usize = 1;
const CLIENT: usize = 2;

pub(super) fn read(
    file: &str,
    input: impl Read,
    format: &TraceFormat,
) -> Result<FileContents, Error> {
    let columns = [
        number_column(format.time_column.as_deref(), &TIME_HEADINGS),
        number_column(format.column.as_deref(), &ROUND_TRIP_HEADINGS),
        Column::label(["client"]).optional(),
    ];
    let table = match Table::read(file, input, &columns, format.decimal) {
        // A file without a table's header is more likely to be some other tool's log.
        Err(error) if error.kind == TableErrorKind::NoHeader => {
            return Err(Error::at(file, Problem::UnknownTraceFormat(error)));
        }
        result => result?,
    };
    table.require_within(TIME, TIME_RANGE)?;
    table.require_within(ROUND_TRIP, ROUND_TRIP_RANGE)?;
    let time_unit_ms = time_unit_in_ms(table.heading(TIME));
    let round_trip_unit_ms = unit_in_ms(table.heading(ROUND_TRIP));
    check_order(&table, time_unit_ms)?;

    let client_names = table.label_names(CLIENT);
    let mut samples = vec![Vec::new(); client_names.len()];
    for (row, &client) in table.labels(CLIENT).iter().enumerate() {
        samples[client].push(TraceSample {
            time_ms: table.numbers(TIME)[row] * time_unit_ms,
            rtt_ms: table.numbers(ROUND_TRIP)[row] * round_trip_unit_ms,
        });
    }
    Ok(FileContents {
        samples_by_client: client_names.iter().cloned().zip(samples).collect(),
        omissions: table.omissions(),
    })
}

fn number_column(chosen_name: Option<&str>, headings: &Headings) -> Column {
    if let Some(name) = chosen_name {
        return Column::number([name]);
    }
    let mut names: Vec<String> = headings.usual.iter().map(|&name| name.to_owned()).collect();
    for quantity in headings.quantities {
        names.extend(headings.units.iter().map(|unit| format!("{quantity}_{unit}")));
    }
    Column::number(&names)
}

/// Fails if time jumps back between two rows of one client, unless the whole table is newest first.
fn check_order(table: &Table, time_unit_ms: f64) -> Result<(), TableError> {
    let times = table.numbers(TIME);
    let clients = table.labels(CLIENT);
    let is_newest_first = times.is_sorted_by(|earlier_row, later_row| earlier_row >= later_row);
    if is_newest_first {
        return Ok(());
    }
    for row in 1..times.len() {
        let step_back_ms = (times[row - 1] - times[row]) * time_unit_ms;
        if clients[row - 1] == clients[row] && step_back_ms > MAX_STEP_BACK_MS {
            let cause = format!("time jumps back from {} to {}", times[row - 1], times[row]);
            return Err(table.error(Some(row), cause));
        }
    }
    Ok(())
}

/// Returns the length in ms of the unit of a column of times, which may also be minutes or hours.
/// A round trip never is: `rtt_min` is a minimum.
fn time_unit_in_ms(heading: &str) -> f64 {
    match last_word(heading).as_str() {
        "min" | "mins" | "minutes" => 60_000.0,
        "h" | "hours" => 3_600_000.0,
        _ => unit_in_ms(heading),
    }
}

/// Returns the length in ms of the unit that a heading ends with, as in `Time (s)`. The default is ms.
fn unit_in_ms(heading: &str) -> f64 {
    match last_word(heading).as_str() {
        "s" | "sec" | "secs" | "seconds" => 1000.0,
        "us" | "\u{b5}s" | "\u{3bc}s" | "usec" | "microseconds" => 1e-3,
        "ns" | "nanoseconds" => 1e-6,
        _ => 1.0,
    }
}

fn last_word(heading: &str) -> String {
    let mut words = heading.split(|character: char| !character.is_alphanumeric());
    words.rfind(|word| !word.is_empty()).unwrap_or_default().to_lowercase()
}

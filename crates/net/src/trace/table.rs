//! Reads a trace from a table with a column of times and a column of round-trip times.

use std::io::Read;
use std::ops::RangeInclusive;

use lagfair_table::{
    Column, Table, TableError, TableErrorKind, TimeUnit, find_missing_latency_code,
};

use super::format::{FileContents, TraceFormat};
use crate::error::{Error, Problem};
use crate::sample::TraceSample;

/// The headings that a column is recognised by, in order of preference.
struct Headings {
    usual: &'static [&'static str],
    /// A heading may also be one of these quantities, followed by a unit.
    quantities: &'static [&'static str],
}

const TIME_HEADINGS: Headings = Headings {
    usual: &["time_ms", "timestamp_ms", "t_ms", "pub_time_ms"],
    quantities: &["time", "timestamp"],
};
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
};

// These ranges are wide enough for nanoseconds, and keep all later arithmetic finite.
const TIME_RANGE: RangeInclusive<f64> = -1e19..=1e19;
const ROUND_TRIP_RANGE: RangeInclusive<f64> = 0.0..=1e15;
/// Replies can overtake each other, but a longer step back means a second recording or a bad clock.
const MAX_STEP_BACK_MS: f64 = 1000.0;
/// Times with no unit that lie closer together than this are more likely to be in seconds.
const MIN_GAP_WITHOUT_UNIT_MS: f64 = 2.0;
const MIN_SAMPLES_TO_JUDGE_SPACING: usize = 5;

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
        number_column(format.time_column.as_deref(), &TIME_HEADINGS, TimeUnit::timestamp_words()),
        number_column(format.column.as_deref(), &ROUND_TRIP_HEADINGS, TimeUnit::latency_words()),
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
    let time_unit_ms = table.timestamp_unit_in_ms(TIME)?;
    let round_trip_unit_ms = table.unit_in_ms(ROUND_TRIP)?;
    check_order(&table, time_unit_ms)?;
    check_spacing(&table, time_unit_ms)?;
    let lost_code = code_for_lost(&table);

    let client_names = table.label_names(CLIENT);
    let mut samples = vec![Vec::new(); client_names.len()];
    for (row, &client) in table.labels(CLIENT).iter().enumerate() {
        if Some(table.numbers(ROUND_TRIP)[row]) == lost_code {
            continue;
        }
        samples[client].push(TraceSample {
            time_ms: table.numbers(TIME)[row] * time_unit_ms,
            rtt_ms: table.numbers(ROUND_TRIP)[row] * round_trip_unit_ms,
        });
    }
    let lost_note = lost_code.map(|code| {
        format!("{file}: left out the round trips of {code}, as a code for lost ones.")
    });
    let notes = [table.omissions(), lost_note].into_iter().flatten();
    Ok(FileContents {
        samples_by_client: client_names.iter().cloned().zip(samples).collect(),
        omissions: notes.reduce(|first, second| format!("{first} {second}")),
    })
}

fn number_column(
    chosen_name: Option<&str>,
    headings: &Headings,
    units: impl Iterator<Item = &'static str>,
) -> Column {
    if let Some(name) = chosen_name {
        return Column::number([name]);
    }
    let mut names: Vec<String> = headings.usual.iter().map(|&name| name.to_owned()).collect();
    for unit in units {
        let with_unit = headings.quantities.iter().map(|quantity| format!("{quantity}_{unit}"));
        names.extend(with_unit.filter(|name| !headings.usual.contains(&name.as_str())));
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

/// Fails if the samples lie closer together than any real recording's do. The times are then rounded
/// away, as in `1.7E+12`, or are not in ms.
fn check_spacing(table: &Table, time_unit_ms: f64) -> Result<(), TableError> {
    let times = table.numbers(TIME);
    let samples_each = times.len() / table.label_names(CLIENT).len();
    if samples_each < MIN_SAMPLES_TO_JUDGE_SPACING {
        return Ok(());
    }
    let first = times.iter().copied().fold(f64::INFINITY, f64::min);
    let last = times.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mean_gap_ms = (last - first) * time_unit_ms / (samples_each - 1) as f64;
    let heading = table.heading(TIME);
    let has_no_unit = TimeUnit::of_timestamp_heading(heading).is_none();
    let cause = if mean_gap_ms == 0.0 {
        format!("every `{heading}` is the same; a spreadsheet may have rounded them")
    } else if has_no_unit && mean_gap_ms < MIN_GAP_WITHOUT_UNIT_MS {
        format!("`{heading}` may not be in ms; add its unit to its name, as in `time_s`")
    } else {
        return Ok(());
    };
    Err(table.error(None, cause))
}

/// Returns the number, such as 9999, that the table seems to have in place of each lost round trip.
fn code_for_lost(table: &Table) -> Option<f64> {
    let round_trips = table.numbers(ROUND_TRIP);
    let code = find_missing_latency_code(round_trips.iter().copied())?;
    // A single one may be a real spike.
    (round_trips.iter().filter(|&&value| value == code).count() > 1).then_some(code)
}

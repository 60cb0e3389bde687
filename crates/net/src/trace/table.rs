use std::io::Read;

use lagfair_table::{Column, Table};

use super::{ByClient, TraceFormat, TraceSample};
use crate::Error;

const TIME_NAMES: [&str; 6] =
    ["time_ms", "timestamp_ms", "t_ms", "pub_time_ms", "time_s", "time_seconds"];
const ROUND_TRIP_NAMES: [&str; 9] =
    ["rtt_ms", "sample_ms", "latency_ms", "delay_ms", "ping_ms", "rtt", "latency", "delay", "ping"];
/// Replies can overtake each other, but a longer step back is a second recording or a wrong clock.
const REORDERING_MS: f64 = 1000.0;
const TIME: usize = 0;
const ROUND_TRIP: usize = 1;
const CLIENT: usize = 2;

/// Also says which rows were left out, if any were.
pub(super) fn read(
    file: &str,
    input: impl Read,
    format: &TraceFormat,
) -> Result<(ByClient, Option<String>), Error> {
    let column = |chosen: &Option<String>, usual: &[&str]| match chosen {
        Some(name) => Column::number([name]),
        None => Column::number(usual.iter().copied()),
    };
    let columns = [
        column(&format.time_column, &TIME_NAMES),
        column(&format.column, &ROUND_TRIP_NAMES),
        Column::label(["client"]).optional(),
    ];
    let table = Table::read(file, input, &columns, format.decimal)?;
    table.require_within(TIME, -1e19..=1e19)?;
    table.require_within(ROUND_TRIP, 0.0..=1e15)?;

    let (times, clients) = (table.numbers(TIME), table.labels(CLIENT));
    let [time_unit_ms, round_trip_unit_ms] =
        [TIME, ROUND_TRIP].map(|column| unit_ms(table.heading(column)));
    let jumps_back = |row: &usize| {
        clients[row - 1] == clients[*row]
            && (times[row - 1] - times[*row]) * time_unit_ms > REORDERING_MS
    };
    if let Some(row) =
        (1..times.len()).find(jumps_back).filter(|_| !times.is_sorted_by(|a, b| a >= b))
    {
        return Err(table
            .fault(Some(row), format!("time jumps back from {} to {}", times[row - 1], times[row]))
            .into());
    }
    let mut by_client = vec![Vec::new(); table.label_names(CLIENT).len()];
    for ((time, round_trip), &client) in times.iter().zip(table.numbers(ROUND_TRIP)).zip(clients) {
        by_client[client].push(TraceSample {
            time_ms: time * time_unit_ms,
            rtt_ms: round_trip * round_trip_unit_ms,
        });
    }
    Ok((table.label_names(CLIENT).iter().cloned().zip(by_client).collect(), table.omissions()))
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

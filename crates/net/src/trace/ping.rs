//! The output of `ping` on Linux, macOS and Windows, in any language.

use crate::TraceSample;
use crate::sources::leading_number;

/// Gives each reply a time: its own stamp, or else its number times the interval.
#[derive(Debug)]
pub(super) struct PingParser {
    interval_ms: f64,
    /// The last request's number, counted on past the point where `icmp_seq` wraps.
    request: Option<i64>,
}

impl PingParser {
    pub(super) fn new(interval_ms: f64) -> Self {
        Self { interval_ms, request: None }
    }

    pub(super) fn parse(&mut self, line: &str) -> Option<TraceSample> {
        let sequence = line
            .split_once("_seq=")
            .and_then(|(_, rest)| leading_number(rest))
            .map(|(number, _)| number as u16);
        let rtt_ms = round_trip_ms(line).filter(|_| !line.contains("DUP!"));
        self.request = match (self.request, sequence) {
            (Some(last), Some(sequence)) => {
                Some(last + i64::from(sequence.wrapping_sub(last as u16) as i16))
            }
            // Windows numbers nothing, but prints one line for each request, answered or not.
            (Some(last), None) => Some(last + i64::from(!line.trim().is_empty())),
            (None, _) => rtt_ms.map(|_| sequence.map_or(0, i64::from)),
        };
        let stamp = line
            .strip_prefix('[')
            .and_then(leading_number)
            .filter(|(_, rest)| rest.starts_with(']'));
        let time_ms =
            stamp.map_or(self.request? as f64 * self.interval_ms, |(seconds, _)| seconds * 1000.0);
        Some(TraceSample { time_ms, rtt_ms: rtt_ms? }).filter(|_| time_ms.is_finite())
    }
}

/// A reply has `=14.2 ms`, `=14ms` or `<1ms`. Summaries put a space after their `=`.
fn round_trip_ms(line: &str) -> Option<f64> {
    line.match_indices(['=', '<']).find_map(|(at, sign)| {
        let (number, rest) = leading_number(&line[at + 1..])?;
        let in_ms = ["ms", "\u{43c}\u{441}"].iter().any(|unit| rest.trim_start().starts_with(unit));
        in_ms.then_some(if sign == "<" { number / 2.0 } else { number })
    })
}

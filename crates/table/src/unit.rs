//! Reads the unit of time that a heading states, as in `Latency (s)`.

use heck::ToSnakeCase;

use crate::cells::Cells;
use crate::column::Column;
use crate::error::{Problem, ReadError};
use crate::header::Header;
use crate::number::could_be_number;

/// The words for each unit, and its length in ms.
type Units = [(&'static [&'static str], f64)];

const UNITS: &Units = &[
    (&["ms", "msec", "msecs", "millis", "millisec", "millisecond", "milliseconds"], 1.0),
    (&["s", "sec", "secs", "seconds"], 1000.0),
    (&["us", "usec", "usecs", "micros", "microsec", "microsecond", "microseconds"], 1e-3),
    // The micro sign and the Greek letter mu look the same.
    (&["\u{b5}s", "\u{b5}sec", "\u{3bc}s", "\u{3bc}sec"], 1e-3),
    (&["ns", "nsec", "nsecs", "nanos", "nanosec", "nanosecond", "nanoseconds"], 1e-6),
];
const FRAME_WORDS: [&str; 2] = ["frames", "ticks"];
/// Before one of these words, "us" is a country, as in `ping_us_east`.
const REGION_WORDS: [&str; 3] = ["east", "west", "central"];
/// Only timestamps have these units. For a latency, `rtt_min` is a minimum.
const LONG_UNITS: &Units = &[
    (&["min", "mins", "minute", "minutes"], 60_000.0),
    (&["h", "hr", "hrs", "hour", "hours"], 3_600_000.0),
    (&["day", "days"], 86_400_000.0),
];

/// The unit of a column of latencies or times.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TimeUnit {
    /// A unit that is this many ms long.
    Milliseconds(f64),
    /// Frames or ticks, whose length depends on the game.
    Frames,
}

impl TimeUnit {
    /// Returns the unit that `heading` states, if any. If it has several, one that is alone
    /// in brackets counts, or else the last.
    ///
    /// ```
    /// use lagfair_table::TimeUnit;
    ///
    /// assert_eq!(TimeUnit::of_heading("RTT (s)"), Some(TimeUnit::Milliseconds(1000.0)));
    /// assert_eq!(TimeUnit::of_heading("lagFrames"), Some(TimeUnit::Frames));
    /// assert_eq!(TimeUnit::of_heading("US player's lag"), None);
    /// ```
    #[must_use]
    pub fn of_heading(heading: &str) -> Option<Self> {
        Self::in_brackets(heading).or_else(|| Self::among_words(heading))
    }

    /// Only in brackets is a word such as "second" or "frame" surely a unit.
    fn in_brackets(heading: &str) -> Option<Self> {
        heading.split(['(', '[']).skip(1).find_map(|rest| {
            let word = rest.split([')', ']']).next()?.trim().to_lowercase();
            Self::of_word(&word)
                .or_else(|| Self::of_word(&format!("{word}s")).filter(|_| word.len() > 1))
        })
    }

    fn among_words(heading: &str) -> Option<Self> {
        // Without its apostrophe, the end of "player's" cannot pass for seconds.
        let words = heading.replace(['\'', '\u{2019}'], "").to_snake_case();
        // At the start of a heading, "US" is a country.
        let mut words = words.strip_prefix("us_").unwrap_or(&words).to_owned();
        for region in REGION_WORDS {
            words = words.replace(&format!("_us_{region}"), "");
        }
        words.rsplit('_').find_map(Self::of_word)
    }

    /// Does the same as [`of_heading`](Self::of_heading) for a column of timestamps, whose heading
    /// may also end in a word for minutes, hours or days.
    #[must_use]
    pub fn of_timestamp_heading(heading: &str) -> Option<Self> {
        let mut words = heading.split(|character: char| !character.is_alphanumeric());
        let last_word = words.rfind(|word| !word.is_empty())?;
        Self::among(LONG_UNITS, &last_word.to_lowercase()).or_else(|| Self::of_heading(heading))
    }

    /// Returns every word for a latency's unit.
    pub fn latency_words() -> impl Iterator<Item = &'static str> {
        words_of(UNITS).chain(FRAME_WORDS)
    }

    /// Returns every word for a timestamp's unit.
    pub fn timestamp_words() -> impl Iterator<Item = &'static str> {
        Self::latency_words().chain(words_of(LONG_UNITS))
    }

    fn of_word(word: &str) -> Option<Self> {
        if FRAME_WORDS.contains(&word) { Some(Self::Frames) } else { Self::among(UNITS, word) }
    }

    fn among(units: &Units, word: &str) -> Option<Self> {
        let &(_, length_ms) = units.iter().find(|(words, _)| words.contains(&word))?;
        Some(Self::Milliseconds(length_ms))
    }
}

fn words_of(units: &'static Units) -> impl Iterator<Item = &'static str> {
    units.iter().flat_map(|(words, _)| words.iter().copied())
}

/// Fails on a cell such as `5 ms` below a heading such as `rtt (s)`, since only one can be right.
pub(crate) fn check_cells_agree(
    cells: &Cells,
    header: &Header,
    columns: &[Column],
) -> Result<(), ReadError> {
    let is_in_ms = |cell: &[u8]| {
        cell.last_chunk().is_some_and(|end: &[u8; 2]| end.eq_ignore_ascii_case(b"ms"))
            && could_be_number(cell)
    };
    for column in (0..columns.len()).filter(|&column| !columns[column].is_optional()) {
        let heading = header.heading(column);
        if TimeUnit::of_heading(&heading).is_none_or(|unit| unit == TimeUnit::Milliseconds(1.0)) {
            continue;
        }
        let mut rows = cells.column(column).zip(&cells.lines);
        if let Some((cell, &line)) = rows.find(|(cell, _)| is_in_ms(cell)) {
            let cell = String::from_utf8_lossy(cell).into_owned();
            return Err(Problem::ConflictingUnit { cell, heading }.on_line(line));
        }
    }
    Ok(())
}

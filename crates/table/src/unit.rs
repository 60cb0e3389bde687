//! Reads the unit of time that a heading states, as in `Latency (s)`.

use heck::ToSnakeCase;

use crate::cells::Cells;
use crate::column::Column;
use crate::error::{Problem, ReadError};
use crate::header::Header;
use crate::number::could_be_number;

/// The unit of a column of latencies or times.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TimeUnit {
    /// A unit that is this many ms long.
    Milliseconds(f64),
    /// Frames or ticks, whose length depends on the game.
    Frames,
}

impl TimeUnit {
    /// Returns the unit that `heading` states, if any. If it has several, the last one counts.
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
        // Without its apostrophe, the end of "player's" cannot pass for seconds.
        let words = heading.replace(['\'', '\u{2019}'], "").to_snake_case();
        // At the start of a heading, "US" is a country.
        let words = words.strip_prefix("us_").unwrap_or(&words);
        words.rsplit('_').find_map(Self::of_word)
    }

    fn of_word(word: &str) -> Option<Self> {
        let length_ms = match word {
            "frames" | "ticks" => return Some(Self::Frames),
            "s" | "sec" | "secs" | "seconds" => 1000.0,
            "ms" | "msec" | "millis" | "milliseconds" => 1.0,
            "us" | "\u{b5}s" | "\u{3bc}s" | "usec" | "micros" | "microseconds" => 1e-3,
            "ns" | "nanos" | "nanoseconds" => 1e-6,
            _ => return None,
        };
        Some(Self::Milliseconds(length_ms))
    }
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

//! Reads times that are written as on a clock, such as `1:16`.

use crate::error::{Problem, ReadError};
use crate::number::DIGITS_PER_GROUP;

/// Rewrites a time such as `1:16` or `1:02:03,5` as a number of seconds, with the same decimal mark.
pub(crate) fn time_as_seconds(cell: &[u8]) -> Option<String> {
    if !cell.contains(&b':') {
        return None;
    }
    let text = str::from_utf8(cell).ok()?;
    let (clock, mark_and_fraction) = text.split_at(text.find(['.', ',']).unwrap_or(text.len()));
    let mut fields = clock.split(':');
    let mut seconds = u64::from(fields.next()?.parse::<u32>().ok()?);
    for (index, field) in fields.enumerate() {
        let value: u64 = field.parse().ok()?;
        // Only minutes and seconds may follow the first field.
        if value >= 60 || index >= 2 {
            return None;
        }
        seconds = 60 * seconds + value;
    }
    // A fraction of three digits could pass for a group of thousands, so it gets a fourth.
    let padding = if mark_and_fraction.len() == 1 + DIGITS_PER_GROUP { "0" } else { "" };
    Some(format!("{seconds}{mark_and_fraction}{padding}"))
}

/// The forms of the times in a table so far.
///
/// A spreadsheet takes a typed `25:10` for hours and minutes, and may save it as `25:10:00` while it
/// leaves other times as they were typed. Read as it stands, that time would be 60 times too long.
#[derive(Debug, Default)]
pub(crate) struct TimeForms {
    has_time_without_hours: bool,
    /// Whether any time with hours also has seconds, which shows that the hours are real.
    has_real_hours: bool,
    /// The first time with hours that ends in `:00`, and its line.
    first_doubtful: Option<(String, u64)>,
}

impl TimeForms {
    /// Notes the form of a cell that holds a time.
    pub fn add(&mut self, cell: &[u8], line: u64) {
        let has_hours = cell.iter().filter(|&&byte| byte == b':').count() == 2;
        if !has_hours {
            self.has_time_without_hours = true;
        } else if cell.ends_with(b":00") {
            let describe = || (String::from_utf8_lossy(cell).into_owned(), line);
            self.first_doubtful.get_or_insert_with(describe);
        } else {
            self.has_real_hours = true;
        }
    }

    /// Fails if the times with hours look like a spreadsheet's misreading of minutes and seconds.
    pub fn check(&self) -> Result<(), ReadError> {
        match &self.first_doubtful {
            Some((cell, line)) if self.has_time_without_hours && !self.has_real_hours => {
                Err(Problem::AmbiguousTime(cell.clone()).on_line(*line))
            }
            _ => Ok(()),
        }
    }
}

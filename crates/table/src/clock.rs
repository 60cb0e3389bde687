//! Reads times that are written as on a clock, such as `1:16`.

use crate::cells::Cells;
use crate::error::{Problem, ReadError};
use crate::header::Header;
use crate::number::DIGITS_PER_GROUP;

/// A time that may be stretched is refused if it is over this many times as long as any other.
const MAX_RATIO: f64 = 10.0;

/// How a column's heading says that its times are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ClockForm {
    /// The heading has `h:mm`, or the like.
    HoursAndMinutes,
    /// The heading has `mm:ss`, or the like.
    MinutesAndSeconds,
    /// The heading has all three fields, or none.
    Any,
}

impl ClockForm {
    pub fn of_heading(heading: &str) -> Self {
        let lowercase = heading.to_lowercase();
        let has_any = |spellings: [&str; 4]| spellings.iter().any(|each| lowercase.contains(each));
        let has_hours = has_any(["h:m", "hr:m", "hrs:m", "hours:m"]);
        let has_seconds = has_any(["m:s", "min:s", "mins:s", "minutes:s"]);
        match (has_hours, has_seconds) {
            (true, false) => Self::HoursAndMinutes,
            (false, true) => Self::MinutesAndSeconds,
            _ => Self::Any,
        }
    }

    /// Rewrites a time in this form as a number of seconds.
    pub fn seconds_of(self, cell: &[u8]) -> Option<String> {
        let colons = || cell.iter().filter(|&&byte| byte == b':').count();
        if self == Self::HoursAndMinutes && colons() == 1 {
            // Minutes with a fraction, such as `1:16.5`, are refused.
            return time_as_seconds(&[cell, b":00"].concat()).filter(|text| !text.contains(':'));
        }
        time_as_seconds(cell)
    }
}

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
        // Only minutes and seconds may follow the first field. With one digit, they may be cut off.
        if value >= 60 || field.len() != 2 || index >= 2 {
            return None;
        }
        seconds = 60 * seconds + value;
    }
    // A fraction of three digits could pass for a group of thousands, so it gets a fourth.
    let padding = if mark_and_fraction.len() == 1 + DIGITS_PER_GROUP { "0" } else { "" };
    Some(format!("{seconds}{mark_and_fraction}{padding}"))
}

/// Returns true for a time such as `25:10:00`. A spreadsheet takes a typed `25:10` for hours and
/// minutes, and may save it in that form, which is 60 times too long.
pub(crate) fn may_be_stretched(time: &[u8]) -> bool {
    let fields: Vec<&[u8]> = time.split(|&byte| byte == b':').collect();
    matches!(fields[..], [hours, _, b"00"] if hours.iter().any(|&digit| digit != b'0'))
}

/// Fails if a time that [may be stretched](may_be_stretched) is far longer than all the others in
/// its column, or if its heading says that it has no hours.
pub(crate) fn check_none_is_stretched(
    cells: &Cells,
    header: &Header,
    column: usize,
    seconds: &[f64],
) -> Result<(), ReadError> {
    if cells.doubtful_time_lines.is_empty() {
        return Ok(());
    }
    let rows = cells.lines.iter().copied().zip(seconds.iter().copied());
    let (doubtful, others): (Vec<_>, Vec<_>) =
        rows.partition(|(line, _)| cells.doubtful_time_lines.binary_search(line).is_ok());
    let longest_other = others.iter().map(|&(_, time)| time).fold(0.0, f64::max);
    let heading = header.heading(column);
    let has_no_hours = ClockForm::of_heading(&heading) == ClockForm::MinutesAndSeconds;

    let is_stretched =
        |time: f64| has_no_hours || (longest_other > 0.0 && time > MAX_RATIO * longest_other);
    match doubtful.into_iter().find(|&(_, time)| is_stretched(time)) {
        Some((line, _)) => Err(Problem::StretchedTime { heading }.on_line(line)),
        None => Ok(()),
    }
}

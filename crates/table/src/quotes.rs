//! Detects a quotation mark that is not closed.

use csv::ByteRecord;

use crate::error::{Problem, ReadError};
use crate::header::Header;

/// Detects a stray quotation mark, which turns the rows after it into one cell, up to the next mark or
/// the end of the file. A real cell may have several lines too, but they do not look like rows.
pub(crate) fn check_quotes_are_closed(
    record: &ByteRecord,
    last_line: u64,
    header: &Header,
) -> Result<(), ReadError> {
    let text = record.as_slice();
    if memchr::memchr(b'\n', text).is_none() {
        return Ok(());
    }
    let looks_like_row = |line: &&[u8]| {
        let separators = line.iter().filter(|&&byte| byte == header.separator).count();
        separators + 1 == header.headings.len()
    };
    let later_lines = text.split(|&byte| byte == b'\n').skip(1);
    let swallowed_rows = later_lines.clone().filter(looks_like_row).count();
    let runs_to_end_of_file = text.ends_with(b"\n") && swallowed_rows > 0;
    if !runs_to_end_of_file && swallowed_rows < 2 {
        return Ok(());
    }
    // At the end of the file, the last line break is inside the cell too.
    let first_line = last_line + u64::from(runs_to_end_of_file) - later_lines.count() as u64;
    Err(Problem::UnclosedQuote.on_line(first_line))
}

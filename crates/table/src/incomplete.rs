//! Keeps track of the rows that lack a value, including a last row that was cut off.

use crate::cells::Cells;

/// The rows so far that lack a value, or that may do so.
#[derive(Debug, Default)]
pub(crate) struct IncompleteRows {
    /// The lines that were left out. They are all reported with the last part of the table.
    lines: Vec<u64>,
    /// The heading above the first value that was missing.
    pub first_heading: Option<String>,
    /// The number of rows that end at a chosen cell, before the header does.
    short_rows: usize,
    /// The line of the last such row.
    last_short_line: Option<u64>,
}

impl IncompleteRows {
    /// Notes a row that was left out for lacking a value below `heading`.
    pub fn add(&mut self, line: u64, heading: impl FnOnce() -> String) {
        self.first_heading.get_or_insert_with(heading);
        self.lines.push(line);
    }

    /// Notes a row that was kept, but that ends at a chosen cell before the header does.
    pub fn add_short_row(&mut self, line: u64) {
        self.short_rows += 1;
        self.last_short_line = Some(line);
    }

    /// Gives the table's last part the lines that were left out.
    pub fn finish(&mut self, last_part: &mut Cells) {
        self.drop_cut_off_row(last_part);
        last_part.incomplete_lines = std::mem::take(&mut self.lines);
    }

    /// Leaves out the file's last row if it alone stops short, since its last number may be cut off.
    fn drop_cut_off_row(&mut self, part: &mut Cells) {
        if self.short_rows != 1 || part.row_count() < 2 {
            return;
        }
        let last_row = part.row_count() - 1;
        let line = part.lines[last_row];
        let is_summary = part.possible_summaries.last().is_some_and(|last| last.row == last_row);
        if self.last_short_line == Some(line) && !is_summary {
            self.lines.push(line);
            part.remove_last_row();
        }
    }
}

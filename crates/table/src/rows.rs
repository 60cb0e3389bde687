//! Reads the rows below a header, and decides which of them to keep.

use std::io::Read;

use csv::ByteRecord;
use smallvec::SmallVec;

use crate::cells::Cells;
use crate::clock::{ClockForm, may_be_stretched, time_as_seconds};
use crate::column::Column;
use crate::error::{Problem, ReadError};
use crate::filter::Pattern;
use crate::header::{Header, csv_reader, trimmed_cells};
use crate::incomplete::IncompleteRows;
use crate::missing::{is_failed_lookup, is_formula_error, is_missing, is_placeholder};
use crate::number::{self, Decimal};
use crate::options::ReadOptions;
use crate::quotes::check_quotes_are_closed;
use crate::summary::SummarySpotter;

/// Short rows take several times their size in memory, so the limit on bytes is not enough.
const MAX_LINES: u64 = 20_000_000;
/// The fast path does not check that offsets fit in 32 bits. Below this size, no row can overflow them.
const MAX_FAST_PATH_BYTES: usize = 1 << 26;
const READ_BUFFER_BYTES: usize = 1 << 16;

/// Reads the rows below a header, one part at a time.
pub(crate) struct RowReader<'a, R> {
    reader: csv::Reader<R>,
    header: &'a Header,
    columns: &'a [Column],
    options: &'a ReadOptions,
    /// The codes for a missing value in each chosen column.
    missing_codes: Vec<Vec<Pattern>>,
    /// The decimal mark to try first when a cell is compared, before the table's own is known.
    likely_decimal: Decimal,
    /// The header's own record. It is skipped wherever it is repeated, as it is in joined files.
    header_record: Option<ByteRecord>,
    incomplete_rows: IncompleteRows,
    summaries: SummarySpotter,
    /// How each chosen column's heading says that its times are written.
    clock_forms: Vec<ClockForm>,
    has_returned_a_part: bool,
    has_filtered_out_a_row: bool,
}

impl<'a, R: Read> RowReader<'a, R> {
    /// Creates a reader for `input`, which must start at the header's line.
    pub fn new(
        input: R,
        header: &'a Header,
        columns: &'a [Column],
        options: &'a ReadOptions,
    ) -> Self {
        // Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        let usual_decimal = if header.separator == b';' { Decimal::Comma } else { Decimal::Point };
        let codes_for = |(index, column)| options.codes_for(header, index, column);
        Self {
            reader: csv_reader(header.separator)
                .buffer_capacity(READ_BUFFER_BYTES)
                .from_reader(input),
            header,
            columns,
            options,
            missing_codes: columns.iter().enumerate().map(codes_for).collect(),
            likely_decimal: options.decimal.unwrap_or(usual_decimal),
            header_record: None,
            incomplete_rows: IncompleteRows::default(),
            summaries: SummarySpotter::default(),
            clock_forms: (0..columns.len())
                .map(|column| ClockForm::of_heading(&header.heading(column)))
                .collect(),
            has_returned_a_part: false,
            has_filtered_out_a_row: false,
        }
    }

    /// Returns up to `max_rows` more rows, or `None` after the last. A table with no rows at all is
    /// an error.
    pub fn next_part(&mut self, max_rows: usize) -> Result<Option<Cells>, ReadError> {
        let mut part = Cells::new(self.columns.len());
        let mut record = ByteRecord::new();
        let has_fast_path = self.header.separator != b' '
            && self.missing_codes.iter().all(Vec::is_empty)
            && self.options.filters.is_empty();
        while part.row_count() < max_rows {
            if !self.reader.read_byte_record(&mut record).map_err(Problem::Csv)? {
                self.incomplete_rows.finish(&mut part);
                break;
            }
            let line = self.last_line_read();
            if line > MAX_LINES {
                return Err(Problem::TooManyLines(MAX_LINES).into());
            }
            check_quotes_are_closed(&record, line, self.header)?;
            let header_record = self.header_record.get_or_insert_with(|| record.clone());
            if header_record.as_slice() == record.as_slice() {
                continue;
            }
            if has_fast_path && self.try_add_ordinary_row(&record, line, &mut part) {
                continue;
            }
            self.add_any_row(&record, line, &mut part)?;
        }

        if !self.has_returned_a_part && part.row_count() == 0 {
            self.has_returned_a_part = true;
            return Err(self.explain_no_rows(&part));
        }
        self.has_returned_a_part = true;
        let is_empty = part.row_count() == 0 && part.incomplete_lines.is_empty();
        Ok((!is_empty).then_some(part))
    }

    /// Returns the line of the file on which the last record ended.
    fn last_line_read(&self) -> u64 {
        // The record's own position would point at any blank lines before it. The reader's position
        // is on the line after the record, and counts the header's line as 1.
        self.header.line + self.reader.position().line() - 2
    }

    fn explain_no_rows(&self, part: &Cells) -> ReadError {
        if let Some(&line) = part.incomplete_lines.first() {
            let heading = self.incomplete_rows.first_heading.clone().unwrap_or_default();
            Problem::NoCompleteRow { heading }.on_line(line)
        } else if self.has_filtered_out_a_row {
            let filters = self.options.filters.iter().map(ToString::to_string).collect();
            Problem::NoRowPasses(filters).into()
        } else {
            Problem::NoRows.on_line(self.header.line)
        }
    }

    /// This is the fast path, for a row with no gap, word, time or extra cell. Nearly every row is
    /// like that. For any other row it adds nothing, and returns false.
    #[inline]
    fn try_add_ordinary_row(&self, record: &ByteRecord, line: u64, part: &mut Cells) -> bool {
        let first_cell = record.get(0).unwrap_or_default().trim_ascii();
        if part.text_bytes() >= MAX_FAST_PATH_BYTES
            || record.len() != self.header.headings.len()
            || first_cell.is_empty()
            || first_cell[0] == b'#'
            || SummarySpotter::could_start_summary(first_cell)
        {
            return false;
        }
        for (column, position) in self.columns.iter().zip(&self.header.positions) {
            let cell = position.map(|position| record[position].trim_ascii());
            let is_ordinary = match cell {
                None => true,
                Some(cell) if column.is_numeric() => {
                    cell.last().is_some_and(u8::is_ascii_digit)
                        && cell.iter().all(|&byte| byte != b':')
                }
                Some(cell) => {
                    cell.first().is_some_and(|byte| !byte.is_ascii_punctuation())
                        && !is_formula_error(cell)
                }
            };
            if !is_ordinary {
                part.abandon_row();
                return false;
            }
            part.push_cell(cell.unwrap_or_default());
        }
        part.finish_row(line);
        true
    }

    /// Adds a row, unless it is blank, a comment, a summary, filtered out or incomplete.
    fn add_any_row(
        &mut self,
        record: &ByteRecord,
        line: u64,
        part: &mut Cells,
    ) -> Result<(), ReadError> {
        let all_cells: SmallVec<[&[u8]; 32]> =
            trimmed_cells(record, self.header.separator).collect();
        let Some(&first_cell) = all_cells.iter().find(|cell| !cell.is_empty()) else {
            return Ok(());
        };
        let is_comment = first_cell == b"#" || first_cell.starts_with(b"# ");
        if is_comment {
            return Ok(());
        }
        let columns = 0..self.columns.len();
        let cells: SmallVec<[&[u8]; 16]> =
            columns.clone().map(|column| self.chosen_cell(&all_cells, column)).collect();
        let incomplete_column =
            columns.clone().find(|&column| self.lacks_value(column, cells[column]));

        // A "Total" row with a gap or a word is certainly a summary. Others are judged later.
        let summary = self.summaries.spot(first_cell, line, part.row_count());
        if summary.is_some_and(|summary| !summary.may_be_name) {
            let has_word = columns.clone().any(|column| self.lacks_number(column, cells[column]));
            if incomplete_column.is_some() || has_word {
                return Ok(());
            }
        }
        if !self.passes_filters(&all_cells, line)? {
            self.has_filtered_out_a_row = true;
            return Ok(());
        }
        if let Some(column) = incomplete_column {
            self.incomplete_rows.add(line, || self.header.heading(column));
            return Ok(());
        }
        self.check_no_extra_cells(&all_cells, line)?;
        self.check_no_formula_errors(&cells, line)?;

        let ends_at_chosen_cell = self.header.positions.contains(&Some(all_cells.len() - 1));
        if ends_at_chosen_cell && all_cells.len() < self.header.headings.len() {
            self.incomplete_rows.add_short_row(line);
        }
        part.possible_summaries.extend(summary);
        for ((column, cell), &form) in self.columns.iter().zip(cells).zip(&self.clock_forms) {
            if column.is_numeric() && column.allows_gaps && is_missing(cell) {
                part.push_cell(b"0");
            } else if column.allows_times
                && let Some(seconds) = form.seconds_of(cell)
            {
                part.doubtful_time_lines.extend(may_be_stretched(cell).then_some(line));
                part.push_cell(seconds.as_bytes());
            } else {
                part.push_cell(cell);
            }
        }
        if u32::try_from(part.text_bytes()).is_err() {
            return Err(Problem::TooLarge.on_line(line));
        }
        part.finish_row(line);
        Ok(())
    }

    /// Returns a row's cell for a chosen column. It is empty if it holds a code for a missing value.
    fn chosen_cell<'r>(&self, all_cells: &[&'r [u8]], column: usize) -> &'r [u8] {
        let position = self.header.positions[column];
        let cell = position.and_then(|position| all_cells.get(position).copied());
        cell.filter(|cell| !self.is_missing_code(column, cell)).unwrap_or_default()
    }

    fn is_missing_code(&self, column: usize, cell: &[u8]) -> bool {
        self.missing_codes[column].iter().any(|code| code.matches(cell, self.likely_decimal))
    }

    /// Returns true if a row is incomplete without a value in this column.
    fn needs_value(&self, column: usize) -> bool {
        let wanted = &self.columns[column];
        self.header.has(column) && !wanted.is_optional() && !wanted.allows_gaps
    }

    fn lacks_value(&self, column: usize, cell: &[u8]) -> bool {
        let wanted = &self.columns[column];
        let is_blank = if wanted.is_numeric() {
            is_missing(cell)
        } else {
            // `NA` may be somebody's initials, and `-` may be the condition with no help.
            cell.is_empty()
                || is_failed_lookup(cell)
                || (wanted.names_people && is_placeholder(cell))
        };
        is_blank && self.needs_value(column)
    }

    fn lacks_number(&self, column: usize, cell: &[u8]) -> bool {
        let is_number = number::could_be_number(cell) || time_as_seconds(cell).is_some();
        !is_number && self.columns[column].is_numeric() && self.needs_value(column)
    }

    fn passes_filters(&self, all_cells: &[&[u8]], line: u64) -> Result<bool, ReadError> {
        for (filter, &position) in self.options.filters.iter().zip(&self.header.filter_positions) {
            let cell = all_cells.get(position).copied().unwrap_or_default();
            let passes = filter.passes(cell, self.likely_decimal).map_err(|cause| {
                Problem::Filter { filter: filter.to_string(), cause }.on_line(line)
            })?;
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails on a cell such as `#REF!`, which would otherwise become a player or a condition.
    fn check_no_formula_errors(&self, cells: &[&[u8]], line: u64) -> Result<(), ReadError> {
        let Some(column) = cells.iter().position(|cell| is_formula_error(cell)) else {
            return Ok(());
        };
        let cell = String::from_utf8_lossy(cells[column]).into_owned();
        Err(Problem::FormulaError { cell, heading: self.header.heading(column) }.on_line(line))
    }

    fn check_no_extra_cells(&self, all_cells: &[&[u8]], line: u64) -> Result<(), ReadError> {
        let expected = self.header.headings.len();
        let fits = all_cells.iter().skip(expected).all(|cell| cell.is_empty());
        if fits || self.header.extra_cells_are_harmless(all_cells) {
            return Ok(());
        }
        Err(Problem::ExtraCells { found: all_cells.len(), expected }.on_line(line))
    }
}

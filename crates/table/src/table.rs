//! A table that has been read, and the steps of reading one.

use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use crate::cells::Cells;
use crate::column::{Column, ColumnKind};
use crate::error::{Problem, ReadError, TableError, TableErrorKind};
use crate::header::{self, Header};
use crate::label::Labels;
use crate::number::{self, Decimal};
use crate::options::ReadOptions;
use crate::rows::RowReader;
use crate::text::{MAX_BYTES, decode, too_large};
use crate::unit::{TimeUnit, check_cells_agree};
use crate::{numeric_columns, summary};

/// The number of rows in each part of a table that is read in parts.
const ROWS_PER_PART: usize = 50_000;
/// Starting a thread would take longer than reading a file of up to this size.
const MAX_BYTES_ON_ONE_THREAD: u64 = 64 << 10;
/// How many parts the reading thread may get ahead by.
const MAX_WAITING_PARTS: usize = 2;

/// The chosen columns of a table's complete rows.
///
/// A `column` argument is an index into the list of [`Column`]s that the table was read with. A `row`
/// counts from 0 among the rows that were kept. The methods panic if either is out of range. The
/// [crate's documentation](crate) has an example.
#[derive(Debug, Clone)]
pub struct Table {
    file: String,
    /// Each column's heading. It is empty if the header lacks the column.
    headings: Vec<String>,
    decimal: Decimal,
    numbers: Vec<Vec<f64>>,
    /// For each column, the size of its largest number with a percent sign, or else 0.
    largest_percentages: Vec<f64>,
    labels: Vec<Labels>,
    /// The optional columns that were left empty for a few cells, each with the line of the first.
    spoiled_columns: Vec<(usize, u64)>,
    /// The lines that were left out as summaries, although their numbers did not confirm it.
    doubtful_summary_lines: Vec<u64>,
    /// This keeps the text of the cells only if a column of text was asked for.
    cells: Cells,
}

impl Table {
    /// Reads `columns` from a file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be opened, or for any reason that [`read`](Self::read) does.
    pub fn open(
        path: &Path,
        columns: &[Column],
        options: impl Into<ReadOptions>,
    ) -> Result<Self, TableError> {
        let name = path.display().to_string();
        let file = open_within_limit(path).map_err(|error| error.in_file(&name))?;
        Self::read(&name, file, columns, options)
    }

    /// Reads a file as [`open`](Self::open) does, but passes it to `on_part` a part at a time, so that
    /// millions of rows need little memory.
    ///
    /// Each part numbers its labels afresh. The last part's [`omissions`](Self::omissions) count the
    /// incomplete rows of the whole file.
    ///
    /// # Errors
    ///
    /// Fails if `on_part` does, or for any reason that [`open`](Self::open) does.
    pub fn open_in_parts<E: From<TableError>>(
        path: &Path,
        columns: &[Column],
        options: impl Into<ReadOptions>,
        mut on_part: impl FnMut(Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let name = path.display().to_string();
        let in_file = |error: ReadError| error.in_file(&name);
        let options = options.into();
        let file = open_within_limit(path).map_err(in_file)?;
        let is_small = file
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES_ON_ONE_THREAD);
        if is_small {
            return on_part(Self::read(&name, file, columns, options)?);
        }
        let (header, text) = find_header(file, columns, &options).map_err(in_file)?;
        let mut rows = RowReader::new(text, &header, columns, &options);
        let mut decimal = options.decimal;

        // One thread splits the next part into cells while this one parses numbers and labels.
        thread::scope(|scope| {
            let (sender, parts) = mpsc::sync_channel(MAX_WAITING_PARTS);
            let split_rows = move || {
                while let Some(part) = rows.next_part(ROWS_PER_PART).transpose() {
                    if sender.send(part).is_err() {
                        break;
                    }
                }
            };
            let spawned = thread::Builder::new().spawn_scoped(scope, split_rows);
            spawned.map_err(|error| in_file(error.into()))?;
            for cells in parts {
                let cells = cells.map_err(in_file)?;
                let part = Self::parse(&name, cells, &header, columns, decimal).map_err(in_file)?;
                // The first part settles the decimal mark for the rest.
                decimal = Some(part.decimal);
                on_part(part)?;
            }
            Ok(())
        })
    }

    /// Reads `columns` from any input. Error messages refer to the input as `file`.
    ///
    /// # Errors
    ///
    /// Fails if the input cannot be read, is too large, lacks a required column or has no complete
    /// row. Also fails if a row is malformed, or if a number is invalid or could be read in two ways.
    pub fn read(
        file: &str,
        input: impl Read,
        columns: &[Column],
        options: impl Into<ReadOptions>,
    ) -> Result<Self, TableError> {
        Self::read_whole(file, input, columns, &options.into()).map_err(|error| error.in_file(file))
    }

    fn read_whole(
        file: &str,
        input: impl Read,
        columns: &[Column],
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let (header, text) = find_header(input, columns, options)?;
        let mut rows = RowReader::new(text, &header, columns, options);
        let cells = rows.next_part(usize::MAX)?.ok_or(Problem::NoRows)?;
        Self::parse(file, cells, &header, columns, options.decimal)
    }

    /// Turns the text of the cells into numbers and labels.
    fn parse(
        file: &str,
        mut cells: Cells,
        header: &Header,
        columns: &[Column],
        decimal: Option<Decimal>,
    ) -> Result<Self, ReadError> {
        let doubtful_summary_lines = summary::remove_summary_rows(&mut cells, header, columns);
        check_cells_agree(&cells, header, columns)?;
        let decimal = match decimal {
            Some(decimal) => decimal,
            None => numeric_columns::infer_decimal(&cells, header, columns)?,
        };
        let numbers = numeric_columns::parse_all(&cells, header, columns, decimal)?;
        let largest_percentages = (0..columns.len())
            .map(|column| numeric_columns::largest_percentage(&cells, column, &numbers[column]))
            .collect();

        let mut spoiled_columns = Vec::new();
        for column in header.numeric_columns(columns) {
            if numbers[column].is_empty()
                && let Some(line) = numeric_columns::first_stray_line(&cells, column, decimal)
            {
                spoiled_columns.push((column, line));
            }
        }

        let mut labels = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            labels.push(match column.kind {
                ColumnKind::Label if header.has(index) => Labels::from_cells(cells.column(index)),
                ColumnKind::Label => Labels::all_blank(cells.row_count()),
                ColumnKind::Number | ColumnKind::Text => Labels::default(),
            });
        }
        if columns.iter().all(|column| column.kind != ColumnKind::Text) {
            cells.forget_text();
        }
        let headings = (0..columns.len()).map(|column| header.heading(column)).collect();
        Ok(Self {
            file: file.to_owned(),
            headings,
            decimal,
            numbers,
            largest_percentages,
            labels,
            spoiled_columns,
            doubtful_summary_lines,
            cells,
        })
    }

    pub(crate) fn largest_percentage(&self, column: usize) -> f64 {
        self.largest_percentages[column]
    }

    /// Returns each row's value in a column of numbers. All of them are finite.
    #[must_use]
    pub fn numbers(&self, column: usize) -> &[f64] {
        &self.numbers[column]
    }

    /// Returns each row's cell in a column of text.
    pub fn text(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        self.cells.column(column)
    }

    /// Returns each row's label in a column of labels, as an index into
    /// [`label_names`](Self::label_names).
    #[must_use]
    pub fn labels(&self, column: usize) -> &[usize] {
        &self.labels[column].index_by_row
    }

    /// Returns the distinct labels of a column, in the order in which they first appear.
    #[must_use]
    pub fn label_names(&self, column: usize) -> &[String] {
        &self.labels[column].names
    }

    /// Returns each of [`label_names`](Self::label_names) as a number, or `None` where it is not one.
    #[must_use]
    pub fn label_numbers(&self, column: usize) -> Vec<Option<f64>> {
        let names = self.label_names(column);
        names.iter().map(|label| number::parse_label(label, self.decimal)).collect()
    }

    /// Returns the line of the file that a row is on, counted from 1.
    #[must_use]
    pub fn line(&self, row: usize) -> u64 {
        self.cells.lines[row]
    }

    /// Returns true if the file's header has this column.
    #[must_use]
    pub fn has(&self, column: usize) -> bool {
        !self.headings[column].is_empty()
    }

    /// Returns a column's name as the file spells it, or an empty text if the file lacks the column.
    #[must_use]
    pub fn heading(&self, column: usize) -> &str {
        &self.headings[column]
    }

    /// Returns how many ms one unit of a column of latencies is. That is 1, unless its
    /// heading states another unit.
    ///
    /// # Errors
    ///
    /// Fails if the heading says that the column counts frames.
    pub fn unit_in_ms(&self, column: usize) -> Result<f64, TableError> {
        self.length_in_ms(column, TimeUnit::of_heading)
    }

    /// Does the same as [`unit_in_ms`](Self::unit_in_ms) for a column of timestamps, which may also
    /// be in minutes, hours or days.
    ///
    /// # Errors
    ///
    /// Fails if the heading says that the column counts frames.
    pub fn timestamp_unit_in_ms(&self, column: usize) -> Result<f64, TableError> {
        self.length_in_ms(column, TimeUnit::of_timestamp_heading)
    }

    fn length_in_ms(
        &self,
        column: usize,
        unit_of: fn(&str) -> Option<TimeUnit>,
    ) -> Result<f64, TableError> {
        let heading = self.heading(column);
        match unit_of(heading) {
            None => Ok(1.0),
            Some(TimeUnit::Milliseconds(length_ms)) => Ok(length_ms),
            Some(TimeUnit::Frames) => {
                Err(self.error(None, Problem::UnitIsFrames(heading.to_owned())))
            }
        }
    }

    /// Returns what to tell the user about the rows that were left out for lacking a value or as
    /// doubtful summaries, and about any optional column that was left out for a few gaps.
    #[must_use]
    pub fn omissions(&self) -> Option<String> {
        let file = &self.file;
        let mut sentences = Vec::new();
        if let Some(first_line) = self.cells.incomplete_lines.first() {
            let count = self.cells.incomplete_lines.len();
            let rows = if count == 1 { "row" } else { "rows" };
            sentences.push(format!(
                "{file}: left out {count} {rows} with a missing value, from line {first_line}."
            ));
        }
        for line in &self.doubtful_summary_lines {
            sentences.push(format!(
                "{file}: left out line {line}, which is named like a summary and ends the table. \
                 If it is data, move it up."
            ));
        }
        for &(column, line) in &self.spoiled_columns {
            let heading = self.heading(column);
            sentences.push(format!(
                "{file}: line {line} has no number under `{heading}`, so that column was not used."
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// Creates an error for a mistake that the caller has found in `row`, or with `None` in the table
    /// as a whole.
    #[must_use]
    pub fn error(&self, row: Option<usize>, cause: impl ToString) -> TableError {
        let line = row.map(|row| self.line(row));
        TableError {
            file: self.file.clone(),
            line,
            cause: cause.to_string(),
            kind: TableErrorKind::Other,
        }
    }

    /// Checks that every value in a column of numbers is within `range`.
    ///
    /// # Errors
    ///
    /// Fails at the first value that is not.
    pub fn require_within(
        &self,
        column: usize,
        range: RangeInclusive<f64>,
    ) -> Result<(), TableError> {
        let values = self.numbers(column);
        let Some(row) = values.iter().position(|value| !range.contains(value)) else {
            return Ok(());
        };
        let heading = self.heading(column);
        let (low, high) = range.into_inner();
        let cause = format!("`{heading}` must be from {low} to {high}, but is {:?}", values[row]);
        Err(self.error(Some(row), cause))
    }
}

/// Opens a file, and refuses one that is too large before any of it is read.
fn open_within_limit(path: &Path) -> Result<File, ReadError> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large().into());
    }
    Ok(file)
}

/// Returns the header, and the decoded text from the header's line to the end.
fn find_header<R: Read>(
    input: R,
    columns: &[Column],
    options: &ReadOptions,
) -> Result<(Header, impl Read + use<R>), ReadError> {
    let mut text = decode(input);
    let mut start = Vec::new();
    text.by_ref().take(header::MAX_SEARCHED_BYTES).read_to_end(&mut start)?;
    let header = Header::find(&start, columns, options)?;
    start.drain(..header.offset);
    Ok((header, io::Cursor::new(start).chain(text)))
}

//! Finds a table's header, and with it the separator between cells.
//!
//! Each of the first lines is tried with each separator, until one has all the required columns.

use csv::{ByteRecord, ReaderBuilder};
use lagfair::UnknownName;

use crate::column::Column;
use crate::error::{Problem, ReadError};
use crate::number::could_be_number;
use crate::options::ReadOptions;

pub(crate) const MAX_SEARCHED_BYTES: u64 = 256 << 10;
const MAX_SEARCHED_LINES: u64 = 200;
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
/// A reader is made for each line and separator, so its buffer is kept small.
const LINE_BUFFER_BYTES: usize = 256;
/// This many rows are looked at to tell whether the first column numbers them.
const ROWS_CHECKED_FOR_NUMBERING: usize = 3;
/// An `.xlsx` or `.ods` file is a ZIP archive, which starts with these bytes.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// A table's header. A *position* counts the file's own columns, from 0.
pub(crate) struct Header {
    /// The offset of the header's first byte in the text.
    pub offset: usize,
    pub line: u64,
    pub separator: u8,
    /// Every heading in the file, by position.
    pub headings: Vec<String>,
    /// The position of each chosen column.
    pub positions: Vec<Option<usize>>,
    /// The position of each filter's column.
    pub filter_positions: Vec<usize>,
    /// The number of cells in the row below the header. It is counted only if spaces separate them.
    first_row_width: usize,
}

impl Header {
    /// Finds the first line of `text` that has the required `columns`, and those that `options` name.
    pub fn find(text: &[u8], columns: &[Column], options: &ReadOptions) -> Result<Self, ReadError> {
        let filtered = options.filters.iter().map(|filter| filter.column());
        let with_codes = options.declared_codes().filter_map(|(column, _)| column);
        let mut all_columns = columns.to_vec();
        all_columns.extend(filtered.chain(with_codes).map(|name| Column::text([name])));
        let mut header = search_lines(text, &all_columns)?;
        let further_positions = header.positions.drain(columns.len()..).flatten();
        header.filter_positions = further_positions.take(options.filters.len()).collect();
        Ok(header)
    }

    /// Returns true if the file has the chosen column with this index.
    pub fn has(&self, column: usize) -> bool {
        self.positions[column].is_some()
    }

    /// Returns a chosen column's heading, or an empty text if the file lacks it.
    pub fn heading(&self, column: usize) -> String {
        self.positions[column].map(|position| self.headings[position].clone()).unwrap_or_default()
    }

    /// Returns the indices of the chosen columns that hold numbers and that the file has.
    pub fn numeric_columns(&self, columns: &[Column]) -> Vec<usize> {
        (0..columns.len()).filter(|&index| columns[index].is_numeric() && self.has(index)).collect()
    }

    /// Returns true if a row is wider than the header, but its chosen cells are still in their places.
    ///
    /// This is allowed only where spaces separate the cells. There, a name, a unit or a number such as
    /// `1 000` could also have shifted the later cells, so every cell up to the one after the last
    /// chosen column must be a number.
    pub fn extra_cells_are_harmless(&self, row: &[&[u8]]) -> bool {
        if self.separator != b' ' {
            return false;
        }
        // A single extra cell is suspect, unless the first row has one too.
        let extra_cells = row.len().saturating_sub(self.headings.len());
        let is_deliberate =
            extra_cells > 1 || (extra_cells == 1 && row.len() == self.first_row_width);
        let last_used = self.positions.iter().flatten().chain(&self.filter_positions).max();
        let cells_to_check = last_used.map_or(0, |position| position + 2);
        is_deliberate && row.iter().take(cells_to_check).all(|cell| could_be_number(cell))
    }

    /// Returns the first required column that this header lacks.
    fn missing_column<'a>(&self, columns: &'a [Column]) -> Option<&'a Column> {
        let mut columns = columns.iter().enumerate();
        columns
            .find(|&(index, column)| column.is_required() && !self.has(index))
            .map(|(_, column)| column)
    }

    /// Ranks a line that is not the header by how close it comes: first by how many columns it has,
    /// and then by whether it has a real separator.
    fn closeness(&self) -> (usize, bool) {
        let columns_found = self.positions.iter().flatten().count();
        let has_real_separator = self.separator != b' ' && self.headings.len() > 1;
        (columns_found, has_real_separator)
    }

    /// Returns true if the rows `below` do not line up with this header.
    ///
    /// That is checked only where spaces separate the cells, because a title such as "Score by player
    /// and latency" has the right names between spaces too.
    fn is_misaligned(&self, below: &[u8]) -> bool {
        if self.separator != b' ' {
            return false;
        }
        if self.first_row_width > self.headings.len() && has_row_numbers(below) {
            return true;
        }
        first_record(below, self.separator).is_some_and(|record| {
            let row: Vec<&[u8]> = trimmed_cells(&record, self.separator).collect();
            row.len() != self.headings.len() && !self.extra_cells_are_harmless(&row)
        })
    }
}

pub(crate) fn csv_reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// Returns a record's cells without the spaces around them. Where spaces separate the cells, a run of
/// them counts as one separator.
pub(crate) fn trimmed_cells(record: &ByteRecord, separator: u8) -> impl Iterator<Item = &[u8]> {
    record.iter().map(<[u8]>::trim_ascii).filter(move |cell| separator != b' ' || !cell.is_empty())
}

fn first_record(text: &[u8], separator: u8) -> Option<ByteRecord> {
    let reader = csv_reader(separator).buffer_capacity(LINE_BUFFER_BYTES).from_reader(text);
    reader.into_byte_records().next()?.ok()
}

fn search_lines(text: &[u8], columns: &[Column]) -> Result<Header, ReadError> {
    let mut closest: Option<Header> = None;
    let mut offset = 0;
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    for (line_text, line) in lines.zip(1..=MAX_SEARCHED_LINES) {
        let below = &text[offset + line_text.len()..];
        for separator in SEPARATORS {
            let Some(record) = first_record(line_text, separator) else { continue };
            let headings: Vec<String> = trimmed_cells(&record, separator)
                .map(|cell| String::from_utf8_lossy(cell).into_owned())
                .collect();
            let positions = columns
                .iter()
                .map(|column| find_position(column, &headings))
                .collect::<Result<_, _>>()
                .map_err(|problem| problem.on_line(line))?;
            let first_row = if separator == b' ' { first_record(below, separator) } else { None };
            let header = Header {
                offset,
                line,
                separator,
                headings,
                positions,
                filter_positions: Vec::new(),
                first_row_width: first_row.map_or(0, |row| trimmed_cells(&row, separator).count()),
            };

            if header.missing_column(columns).is_none() && !header.is_misaligned(below) {
                return Ok(header);
            }
            if closest.as_ref().is_none_or(|best| header.closeness() > best.closeness()) {
                closest = Some(header);
            }
        }
        offset += line_text.len();
    }
    Err(explain_no_header(text, closest, columns))
}

/// Returns the position of `column` among `headings`. For each of its names in turn, an exact match
/// is preferred to one that ignores case and punctuation.
fn find_position(column: &Column, headings: &[String]) -> Result<Option<usize>, Problem> {
    for name in &column.names {
        let simplified = simplify(name);
        let exact = positions_where(headings, |heading| heading == name);
        let loose = positions_where(headings, |heading| {
            !simplified.is_empty() && simplify(heading) == simplified
        });
        for positions in [exact, loose] {
            match positions[..] {
                [] => {}
                [position] => return Ok(Some(position)),
                _ if column.is_optional() => {}
                _ => return Err(Problem::DuplicateColumn(name.clone())),
            }
        }
    }
    Ok(None)
}

fn positions_where(headings: &[String], matches: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..headings.len()).filter(|&position| matches(&headings[position])).collect()
}

/// Keeps only a name's letters and digits, in lower case.
pub(crate) fn simplify(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Returns true if space-separated `rows` start with consecutive numbers. pandas and R print those
/// in a first column that has no heading.
fn has_row_numbers(rows: &[u8]) -> bool {
    let leading_number = |record: ByteRecord| {
        let first_cell = trimmed_cells(&record, b' ').next()?;
        str::from_utf8(first_cell).ok()?.parse::<u64>().ok()
    };
    let records = csv_reader(b' ').from_reader(rows).into_byte_records().filter_map(Result::ok);
    let numbers: Vec<u64> =
        records.take(ROWS_CHECKED_FOR_NUMBERING).filter_map(leading_number).collect();
    numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
}

/// Says why no line is a header, going by the line that came `closest`.
fn explain_no_header(text: &[u8], closest: Option<Header>, columns: &[Column]) -> ReadError {
    if text.starts_with(ZIP_SIGNATURE) || text.contains(&0) {
        return Problem::NotText.into();
    }
    let Some(header) = closest else { return Problem::Empty.into() };
    let problem = match header.missing_column(columns).map(|column| column.names.as_slice()) {
        Some([name]) => {
            let known = header.headings.iter().map(String::as_str);
            Problem::UnknownColumn(UnknownName::new("column", name, known))
        }
        Some(names) => Problem::NoColumnNamed(names.to_vec()),
        None => Problem::FirstRowDoesNotFit,
    };
    problem.on_line(header.line)
}

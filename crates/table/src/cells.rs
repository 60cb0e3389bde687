use std::collections::HashMap;
use std::io::Read;

use csv::ByteRecord;

use crate::header::{self, Header};
use crate::{Column, Fault};

const MISSING: [&str; 8] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"];
const SUMMARY_ROWS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// The wanted cells of each complete row, still as text.
pub(crate) struct Cells {
    columns: usize,
    text: Vec<u8>,
    /// Where each cell starts, row by row, and where the last ends.
    bounds: Vec<u32>,
    pub(crate) lines: Vec<u64>,
    pub(crate) incomplete_lines: Vec<u64>,
}

fn is_any(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

impl Cells {
    /// `input` starts at the header.
    pub(crate) fn read(
        input: impl Read,
        header: &Header,
        columns: &[Column],
    ) -> Result<Self, Fault> {
        let (text, lines, incomplete_lines) = Default::default();
        let mut table =
            Self { columns: columns.len(), text, bounds: vec![0], lines, incomplete_lines };
        let mut reader = header::reader(header.separator).from_reader(LineEnds::new(input));
        let mut record = ByteRecord::new();
        let mut first_record = None;
        while reader
            .read_byte_record(&mut record)
            .map_err(|error| Fault(None, error.to_string()))?
        {
            // The reader's own start-of-record position would point at any blank lines before it.
            let line = header.line + reader.position().line() - 2;
            if *first_record.get_or_insert_with(|| record.clone()) != record {
                table.add_row(&record, line, header, columns)?;
            }
        }
        match (table.lines.is_empty(), table.incomplete_lines.first()) {
            (true, Some(&line)) => Err(Fault(Some(line), "every row lacks a value".to_owned())),
            (true, None) => {
                Err(Fault(Some(header.line), "there are no rows below the header".to_owned()))
            }
            (false, _) => Ok(table),
        }
    }

    fn add_row(
        &mut self,
        record: &ByteRecord,
        line: u64,
        header: &Header,
        columns: &[Column],
    ) -> Result<(), Fault> {
        let cells = || header::cells(record, header.separator);
        let Some(first) = cells().find(|cell| !cell.is_empty()) else { return Ok(()) };
        let wanted = || {
            header
                .positions
                .iter()
                .map(|position| position.and_then(|at| cells().nth(at)).unwrap_or_default())
        };
        let is_comment = first == b"#" || first.starts_with(b"# ");
        if is_comment || is_any(first.strip_suffix(b":").unwrap_or(first), &SUMMARY_ROWS) {
            return Ok(());
        }
        if record.as_slice().iter().filter(|&&byte| byte == b'\n').count() > 100 {
            return Err(Fault(
                Some(line),
                "a quotation mark above this line is never closed".to_owned(),
            ));
        }
        let lacks = |(cell, column): (&[u8], &Column)| {
            column.required && if column.numeric { is_any(cell, &MISSING) } else { cell.is_empty() }
        };
        if wanted().zip(columns).any(lacks) {
            self.incomplete_lines.push(line);
            return Ok(());
        }
        if record.len() > header.headings.len()
            && cells().skip(header.headings.len()).any(|cell| !cell.is_empty())
        {
            let (found, expected) = (cells().count(), header.headings.len());
            let cause = format!(
                "this row has {found} cells and the header {expected}; quote any cell that holds the separator"
            );
            return Err(Fault(Some(line), cause));
        }
        for cell in wanted() {
            self.text.extend_from_slice(cell);
            self.bounds.push(
                u32::try_from(self.text.len())
                    .map_err(|_| Fault(Some(line), "the table is too large".to_owned()))?,
            );
        }
        self.lines.push(line);
        Ok(())
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        let bounds = self.bounds.windows(2).skip(column).step_by(self.columns);
        bounds.map(|bounds| &self.text[bounds[0] as usize..bounds[1] as usize])
    }

    /// Each cell's number, and each number's label.
    pub(crate) fn labels(&self, column: usize) -> (Vec<usize>, Vec<String>) {
        let (mut indices, mut names) = (HashMap::new(), Vec::new());
        let index = |cell: &[u8]| {
            *indices.entry(cell.to_ascii_lowercase()).or_insert_with(|| {
                names.push(String::from_utf8_lossy(cell).into_owned());
                names.len() - 1
            })
        };
        (self.column(column).map(index).collect(), names)
    }
}

/// Ends every line, the last included, with one `\n`, so that the reader's line count is right.
struct LineEnds<R> {
    input: R,
    last: u8,
}

impl<R> LineEnds<R> {
    fn new(input: R) -> Self {
        Self { input, last: b'\n' }
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        loop {
            let count = self.input.read(buffer)?;
            if count == 0 {
                let unfinished = !b"\r\n".contains(&std::mem::replace(&mut self.last, b'\n'));
                return if unfinished { b"\n".as_slice().read(buffer) } else { Ok(0) };
            }
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept +=
                    usize::from((std::mem::replace(&mut self.last, byte), byte) != (b'\r', b'\n'));
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

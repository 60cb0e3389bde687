//! Stores the text of a table's cells before they are parsed.

/// A row that starts with a word such as "Total", but otherwise looks like data.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PossibleSummary {
    pub row: usize,
    pub word: &'static str,
    /// Whether the word is a usual name, such as Max, and is not just below another summary.
    pub may_be_name: bool,
}

/// The text of the chosen cells in each complete row.
///
/// All the cells share one buffer, because an allocation for each would be far slower.
#[derive(Debug, Clone)]
pub(crate) struct Cells {
    column_count: usize,
    text: Vec<u8>,
    /// The offset in `text` at which each cell starts, row by row, and then the end of the last.
    offsets: Vec<u32>,
    /// The line of the file that each row is on.
    pub lines: Vec<u64>,
    /// The lines that were left out because they lack a value.
    pub incomplete_lines: Vec<u64>,
    pub possible_summaries: Vec<PossibleSummary>,
    /// The lines with a time whose last `:00` a spreadsheet may have added.
    pub doubtful_time_lines: Vec<u64>,
}

impl Cells {
    pub fn new(column_count: usize) -> Self {
        Self {
            column_count,
            text: Vec::new(),
            offsets: vec![0],
            lines: Vec::new(),
            incomplete_lines: Vec::new(),
            possible_summaries: Vec::new(),
            doubtful_time_lines: Vec::new(),
        }
    }

    #[inline]
    pub fn row_count(&self) -> usize {
        self.lines.len()
    }

    #[inline]
    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// Adds a cell to the row that is being built. The caller must keep
    /// [`text_bytes`](Self::text_bytes) within 32 bits.
    #[inline]
    pub fn push_cell(&mut self, cell: &[u8]) {
        self.text.extend(cell.iter().copied());
        self.offsets.push(self.text.len() as u32);
    }

    /// Ends the row that is being built, which is on `line` of the file.
    #[inline]
    pub fn finish_row(&mut self, line: u64) {
        self.lines.push(line);
    }

    /// Removes the cells of the row that is being built.
    pub fn abandon_row(&mut self) {
        let finished_cells = self.row_count() * self.column_count;
        self.offsets.truncate(finished_cells + 1);
        self.text.truncate(self.offsets[finished_cells] as usize);
    }

    /// Frees the text, and keeps only the numbers of the lines.
    pub fn forget_text(&mut self) {
        self.text = Vec::new();
        self.offsets = Vec::new();
    }

    pub fn cell(&self, row: usize, column: usize) -> &[u8] {
        let index = row * self.column_count + column;
        &self.text[self.offsets[index] as usize..self.offsets[index + 1] as usize]
    }

    /// Returns each row's cell in one column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        let spans = self.offsets.windows(2).skip(column).step_by(self.column_count);
        spans.map(|span| &self.text[span[0] as usize..span[1] as usize])
    }

    /// Removes the rows with these indices, which must be sorted.
    pub fn remove_rows(&mut self, rows: &[usize]) {
        let mut kept = Self::new(self.column_count);
        for row in (0..self.row_count()).filter(|row| rows.binary_search(row).is_err()) {
            for column in 0..self.column_count {
                kept.push_cell(self.cell(row, column));
            }
            kept.finish_row(self.lines[row]);
        }
        kept.incomplete_lines = std::mem::take(&mut self.incomplete_lines);
        kept.doubtful_time_lines = std::mem::take(&mut self.doubtful_time_lines);
        *self = kept;
    }

    /// Removes the row that was finished last.
    pub fn remove_last_row(&mut self) {
        self.lines.pop();
        self.abandon_row();
    }
}

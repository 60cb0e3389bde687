//! Tells a spreadsheet's "Total" row from the rows of a player who is called Total.

use std::ops::Range;

use crate::cells::{Cells, PossibleSummary};
use crate::column::Column;
use crate::header::Header;
use crate::number::{Decimal, parse_cell};

const SUMMARY_WORDS: [&str; 7] =
    ["total", "totals", "subtotal", "grand total", "sum", "mean", "average"];
/// These words may also be people's names, so they count only directly below another summary.
const FOLLOWING_WORDS: [&str; 9] =
    ["sd", "std", "stdev", "std dev", "median", "min", "max", "count", "n"];
/// At most this many summaries follow each other, such as a total, a mean and a median.
const MAX_SUMMARIES_IN_A_ROW: usize = 8;
/// A single row equals its own sum, so it proves nothing.
const MIN_SUMMED_ROWS: usize = 2;
/// This allows for the rounding error of a floating-point sum, relative to its size.
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// Spots the rows that start with a word for a summary, as a table is read from the top.
#[derive(Debug, Default)]
pub(crate) struct SummarySpotter {
    /// The line directly below the last row that started with such a word.
    line_below_summary: Option<u64>,
}

impl SummarySpotter {
    /// Returns the word for a summary that a row starts with, if it starts with one.
    #[inline]
    pub fn word(&self, first_cell: &[u8], line: u64) -> Option<&'static str> {
        // This is called for every row, and rules most out quickly.
        if first_cell.last().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        let is_below_summary = self.line_below_summary == Some(line);
        let following_words = if is_below_summary { &FOLLOWING_WORDS[..] } else { &[] };
        let cell = first_cell.strip_suffix(b":").unwrap_or(first_cell);
        let mut words = SUMMARY_WORDS.iter().chain(following_words).copied();
        words.find(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// Notes that the row on this line starts with such a word.
    pub fn add(&mut self, line: u64) {
        self.line_below_summary = Some(line + 1);
    }
}

/// Removes the rows of each word that marks summaries, and keeps those of a word that is a name.
pub(crate) fn remove_summary_rows(cells: &mut Cells, header: &Header, columns: &[Column]) {
    let mut checked_columns = header.numeric_columns(columns);
    checked_columns.retain(|&column| !columns[column].is_optional());

    let words = words_that_mark_summaries(cells, &checked_columns);
    let mut rows: Vec<usize> = cells
        .possible_summaries
        .iter()
        .filter(|summary| words.contains(&summary.word))
        .map(|summary| summary.row)
        .collect();
    // A table may have both a player called Total and a last row that totals all the others.
    if rows.is_empty()
        && let Some(&PossibleSummary { row, .. }) = cells.possible_summaries.last()
        && row + 1 == cells.row_count()
        && summarises(cells, &checked_columns, row, 0..row)
    {
        rows.push(row);
    }
    if !rows.is_empty() {
        cells.remove_rows(&rows);
    }
}

/// A word marks summaries if at least half of its rows hold the sums or the means of the rows above
/// them, or if its only row is at the end of the table.
fn words_that_mark_summaries(cells: &Cells, columns: &[usize]) -> Vec<&'static str> {
    let mut confirmed_words = Vec::new();
    let mut closing_words = Vec::new();
    // Each run of possible summaries is compared with the block of rows since the run before it.
    let mut block_start = 0;
    for run in cells.possible_summaries.chunk_by(|above, below| above.row + 1 == below.row) {
        let first_row = run[0].row;
        let end_row = first_row + run.len();
        for summary in run.iter().take(MAX_SUMMARIES_IN_A_ROW) {
            if summarises(cells, columns, summary.row, block_start..first_row) {
                confirmed_words.push(summary.word);
            }
        }
        if first_row > 0 && end_row == cells.row_count() {
            let last_summaries = run.iter().rev().take(MAX_SUMMARIES_IN_A_ROW);
            closing_words.extend(last_summaries.map(|summary| summary.word));
        }
        block_start = end_row;
    }

    let marks_summaries = |word: &&str| {
        let rows = cells.possible_summaries.iter().filter(|summary| summary.word == *word).count();
        let confirmed_rows = confirmed_words.iter().filter(|&confirmed| confirmed == word).count();
        2 * confirmed_rows >= rows || (rows == 1 && closing_words.contains(word))
    };
    SUMMARY_WORDS.into_iter().chain(FOLLOWING_WORDS).filter(marks_summaries).collect()
}

/// Returns true if, in each of `columns`, `row` holds the sum or the mean of the rows in `block`.
fn summarises(cells: &Cells, columns: &[usize], row: usize, block: Range<usize>) -> bool {
    if block.len() < MIN_SUMMED_ROWS || columns.is_empty() {
        return false;
    }
    // The table's decimal mark is not known yet, so both are tried.
    Decimal::BOTH.into_iter().any(|decimal| {
        columns.iter().all(|&column| {
            let above = block.clone().map(|row| parse_cell(cells.cell(row, column), decimal));
            let Some(sum) = above.sum::<Option<f64>>() else { return false };
            let mean = sum / block.len() as f64;
            let cell = cells.cell(row, column);
            shows(cell, sum, decimal) || shows(cell, mean, decimal)
        })
    })
}

/// Returns true if `cell` is `exact` rounded to the cell's last digit, as a spreadsheet would show it.
fn shows(cell: &[u8], exact: f64, decimal: Decimal) -> bool {
    let Some(shown) = parse_cell(cell, decimal) else { return false };
    let mark_index = cell.iter().rposition(|&byte| byte == decimal.mark());
    let decimals = mark_index.map_or(0, |index| cell.len() - index - 1);
    let tolerance = 0.5 * 0.1_f64.powi(decimals as i32) + RELATIVE_TOLERANCE * shown.abs();
    (shown - exact).abs() <= tolerance
}

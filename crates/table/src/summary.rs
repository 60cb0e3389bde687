//! Tells a spreadsheet's "Total" row from the rows of a player who is called Total.

use std::ops::Range;

use crate::cells::{Cells, PossibleSummary};
use crate::column::Column;
use crate::header::Header;
use crate::number::{Decimal, parse_cell};

const SUMMARY_WORDS: [&str; 17] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "mean",
    "average",
    "avg",
    "median",
    "variance",
    "stdev",
    "st dev",
    "st. dev",
    "std dev",
    "std. dev",
    "stdev.s",
    "stdev.p",
    "standard deviation",
];
/// A spreadsheet's subtotals put a name before one of these words, as in "Ada Total".
const SUBTOTAL_WORDS: [&str; 2] = ["total", "average"];
/// These words may also be people's names, so they count only just below another summary.
const FOLLOWING_WORDS: [&str; 8] = ["sd", "std", "se", "sem", "min", "max", "count", "n"];
/// A summary is just below another if it is at most this many lines on, which allows an empty one.
const MAX_LINES_APART: u64 = 2;
/// At most this many summaries follow each other, such as a total, a mean and a median.
const MAX_SUMMARIES_IN_A_ROW: usize = 8;
/// A single row equals its own sum, so it proves nothing.
const MIN_SUMMED_ROWS: usize = 2;
/// This allows for the rounding error of a floating-point sum, relative to its size.
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// Spots the rows that start with a word for a summary, as a table is read from the top.
#[derive(Debug, Default)]
pub(crate) struct SummarySpotter {
    /// The line of the last row that started with such a word.
    last_line: Option<u64>,
}

impl SummarySpotter {
    /// Returns the word for a summary that a row starts with, if it starts with one.
    #[inline]
    pub fn word(&self, first_cell: &[u8], line: u64) -> Option<&'static str> {
        // This is called for every row, and rules most out quickly.
        if first_cell.last().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        let is_below_summary = self.last_line.is_some_and(|last| line <= last + MAX_LINES_APART);
        let following_words = if is_below_summary { &FOLLOWING_WORDS[..] } else { &[] };
        let cell = match first_cell {
            [start @ .., b':' | b'.'] => start,
            whole => whole,
        };
        let last_word = cell.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        find_word(&SUMMARY_WORDS, cell)
            .or_else(|| find_word(&SUBTOTAL_WORDS, last_word))
            .or_else(|| find_word(following_words, cell))
    }

    /// Notes that the row on this line starts with such a word.
    pub fn add(&mut self, line: u64) {
        self.last_line = Some(line);
    }
}

fn find_word(words: &[&'static str], cell: &[u8]) -> Option<&'static str> {
    words.iter().copied().find(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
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
/// them, or stand beside a row that does. It also does if its only row is at the end of the table.
fn words_that_mark_summaries(cells: &Cells, columns: &[usize]) -> Vec<&'static str> {
    let mut confirmed_words = Vec::new();
    let mut closing_words = Vec::new();
    // Each run of possible summaries is compared with the block of rows since the run before it.
    let mut block_start = 0;
    for run in cells.possible_summaries.chunk_by(|above, below| above.row + 1 == below.row) {
        let first_row = run[0].row;
        let end_row = first_row + run.len();
        let checked = &run[..run.len().min(MAX_SUMMARIES_IN_A_ROW)];
        let is_confirmed = |summary: &PossibleSummary| {
            summarises(cells, columns, summary.row, block_start..first_row)
        };
        let has_confirmed = checked.iter().any(is_confirmed);
        for summary in checked {
            // A person would have more rows than one, so a lone SD beside a true mean is a summary.
            let is_alone = run.iter().filter(|other| other.word == summary.word).count() == 1;
            if has_confirmed && (is_alone || is_confirmed(summary)) {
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

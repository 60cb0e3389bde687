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
/// These words may also be people's names, so they count only beside another summary.
const NAME_LIKE_WORDS: [&str; 10] =
    ["sd", "std", "se", "sem", "min", "max", "count", "n", "m", "mdn"];
/// Papers write `M` for a mean, above a row with one of these words.
const SPREAD_WORDS: [&str; 4] = ["sd", "std", "se", "sem"];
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
    /// Returns true if a row that starts with this cell could be a summary.
    #[inline]
    pub fn could_start_summary(first_cell: &[u8]) -> bool {
        summary_word(first_cell).is_some()
    }

    /// Looks at the row on this line, which would get the index `row`.
    pub fn spot(&mut self, first_cell: &[u8], line: u64, row: usize) -> Option<PossibleSummary> {
        let word = summary_word(first_cell)?;
        let is_below_summary = self.last_line.is_some_and(|last| line <= last + MAX_LINES_APART);
        let may_be_name = NAME_LIKE_WORDS.contains(&word) && !is_below_summary;
        if !may_be_name {
            self.last_line = Some(line);
        }
        Some(PossibleSummary { row, word, may_be_name })
    }
}

#[inline]
fn summary_word(first_cell: &[u8]) -> Option<&'static str> {
    // This is called for every row, and rules most out quickly.
    if first_cell.last().is_some_and(u8::is_ascii_digit) {
        return None;
    }
    let cell = match first_cell {
        [start @ .., b':' | b'.'] => start,
        whole => whole,
    };
    let last_word = cell.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
    find_word(&SUMMARY_WORDS, cell)
        .or_else(|| find_word(&SUBTOTAL_WORDS, last_word))
        .or_else(|| find_word(&NAME_LIKE_WORDS, cell))
}

fn find_word(words: &[&'static str], cell: &[u8]) -> Option<&'static str> {
    words.iter().copied().find(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Removes the rows of each word that marks summaries, and keeps those of a word that is a name.
///
/// Returns the lines of the rows that were removed for their word and place alone. Their numbers
/// did not show them to be summaries, so the user should be told.
pub(crate) fn remove_summary_rows(
    cells: &mut Cells,
    header: &Header,
    columns: &[Column],
) -> Vec<u64> {
    let mut checked_columns = header.numeric_columns(columns);
    checked_columns.retain(|&column| !columns[column].is_optional());

    let candidates = without_people(&cells.possible_summaries);
    let words = confirmed_words(cells, &checked_columns, &candidates);
    let mut rows: Vec<usize> = candidates
        .iter()
        .filter(|summary| words.contains(&summary.word))
        .map(|summary| summary.row)
        .collect();

    let closing = closing_run(&candidates, cells.row_count());
    let mut doubtful_lines = Vec::new();
    let has_no_other_summary = rows.is_empty();
    for summary in closing.iter().filter(|each| !each.may_be_name && !words.contains(&each.word)) {
        let sums_all = summarises(cells, &checked_columns, summary, 0..summary.row);
        if count_of(summary.word, &candidates) == 1 {
            rows.push(summary.row);
            doubtful_lines.extend((!sums_all).then_some(cells.lines[summary.row]));
        } else if sums_all && has_no_other_summary && summary.row + 1 == cells.row_count() {
            // A table may have both a player called Total and a last row that totals the others.
            rows.push(summary.row);
        }
    }
    if !rows.is_empty() {
        rows.sort_unstable();
        cells.remove_rows(&rows);
    }
    doubtful_lines
}

fn count_of(word: &str, summaries: &[PossibleSummary]) -> usize {
    summaries.iter().filter(|summary| summary.word == word).count()
}

fn are_adjacent(above: &PossibleSummary, below: &PossibleSummary) -> bool {
    above.row + 1 == below.row
}

/// Leaves out each name-like word that has more rows than there are summaries to stand beside.
fn without_people(summaries: &[PossibleSummary]) -> Vec<PossibleSummary> {
    let plain_count = summaries.iter().filter(|each| SUMMARY_WORDS.contains(&each.word)).count();
    let is_person = |word: &&str| count_of(word, summaries) > plain_count.max(1);
    let people: Vec<&str> = NAME_LIKE_WORDS.into_iter().filter(is_person).collect();
    summaries.iter().copied().filter(|summary| !people.contains(&summary.word)).collect()
}

/// Returns the possible summaries that end the table, if there are other rows above them.
fn closing_run(summaries: &[PossibleSummary], row_count: usize) -> &[PossibleSummary] {
    match summaries.chunk_by(are_adjacent).next_back() {
        Some(run) if run[0].row > 0 && run[0].row + run.len() == row_count => {
            &run[run.len().saturating_sub(MAX_SUMMARIES_IN_A_ROW)..]
        }
        _ => &[],
    }
}

/// A word is confirmed if at least half of its rows summarise the rows above them, or stand beside
/// a row that does.
fn confirmed_words(
    cells: &Cells,
    columns: &[usize],
    summaries: &[PossibleSummary],
) -> Vec<&'static str> {
    let mut confirmed = Vec::new();
    // Each run of possible summaries is compared with the block of rows since the run before it.
    let mut block_start = 0;
    for run in summaries.chunk_by(are_adjacent) {
        let first_row = run[0].row;
        let checked = &run[..run.len().min(MAX_SUMMARIES_IN_A_ROW)];
        let has_spread = checked.iter().any(|summary| SPREAD_WORDS.contains(&summary.word));
        let is_proven = |summary: &PossibleSummary| {
            // One person's row may equal the mean by chance, so a name alone proves nothing.
            let can_prove = !summary.may_be_name || (summary.word == "m" && has_spread);
            can_prove && summarises(cells, columns, summary, block_start..first_row)
        };
        let proofs: Vec<bool> = checked.iter().map(is_proven).collect();
        for (summary, &is_proven) in checked.iter().zip(&proofs) {
            // A person would have more rows than one, so a lone SD beside a true mean is a summary.
            if is_proven || (proofs.contains(&true) && count_of(summary.word, run) == 1) {
                confirmed.push(*summary);
            }
        }
        block_start = first_row + run.len();
    }
    let is_confirmed = |word: &&str| 2 * count_of(word, &confirmed) >= count_of(word, summaries);
    SUMMARY_WORDS.into_iter().chain(NAME_LIKE_WORDS).filter(is_confirmed).collect()
}

/// Returns true if, in each of `columns`, a row holds the sum or the mean of the rows in `block`.
/// A row that is called a median may also hold that.
fn summarises(
    cells: &Cells,
    columns: &[usize],
    summary: &PossibleSummary,
    block: Range<usize>,
) -> bool {
    if block.len() < MIN_SUMMED_ROWS || columns.is_empty() {
        return false;
    }
    // The table's decimal mark is not known yet, so both are tried.
    Decimal::BOTH.into_iter().any(|decimal| {
        columns.iter().all(|&column| {
            let above = block.clone().map(|row| parse_cell(cells.cell(row, column), decimal));
            let Some(values) = above.collect::<Option<Vec<f64>>>() else { return false };
            let sum: f64 = values.iter().sum();
            let cell = cells.cell(summary.row, column);
            shows(cell, sum, decimal)
                || shows(cell, sum / block.len() as f64, decimal)
                || (summary.word == "median" && is_median(cell, &values, decimal))
        })
    })
}

/// Returns true if at most half of the values lie on each side of the number in `cell`.
fn is_median(cell: &[u8], values: &[f64], decimal: Decimal) -> bool {
    let Some(shown) = parse_cell(cell, decimal) else { return false };
    let others = values.iter().filter(|&&value| !shows(cell, value, decimal));
    let below = others.clone().filter(|&&value| value < shown).count();
    let above = others.count() - below;
    2 * below.max(above) <= values.len()
}

/// Returns true if `cell` is `exact` rounded to the cell's last digit, as a spreadsheet would show it.
fn shows(cell: &[u8], exact: f64, decimal: Decimal) -> bool {
    let Some(shown) = parse_cell(cell, decimal) else { return false };
    let mark_index = cell.iter().rposition(|&byte| byte == decimal.mark());
    let decimals = mark_index.map_or(0, |index| cell.len() - index - 1);
    let tolerance = 0.5 * 0.1_f64.powi(decimals as i32) + RELATIVE_TOLERANCE * shown.abs();
    (shown - exact).abs() <= tolerance
}

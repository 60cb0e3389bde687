//! Tells a spreadsheet's "Total" row from the rows of a player who is called Total.

use std::ops::Range;

use crate::cells::{Cells, PossibleSummary};
use crate::column::Column;
use crate::header::Header;
use crate::number::{Decimal, parse_cell};
use crate::statistic::Statistic;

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
const SUBTOTAL_WORDS: [&str; 4] = ["total", "average", "mean", "median"];
/// These words may also be people's names, so they count only beside another summary.
const NAME_LIKE_WORDS: [&str; 11] =
    ["sd", "std", "se", "sem", "min", "max", "range", "count", "n", "m", "mdn"];
/// A summary is just below another if it is at most this many lines on, which allows an empty one.
const MAX_LINES_APART: u64 = 2;
/// At most this many summaries follow each other, such as a total, a mean and a median.
const MAX_SUMMARIES_IN_A_ROW: usize = 8;
/// A single row equals its own sum, so it proves nothing.
const MIN_SUMMED_ROWS: usize = 2;

/// Spots the rows that start with a word for a summary, as a table is read from the top.
#[derive(Debug, Default)]
pub(crate) struct SummarySpotter {
    /// The line and the index of the last row that started with such a word.
    last: Option<(u64, usize)>,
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
        let is_below_summary = self.last.is_some_and(|(last_line, last_row)| {
            line <= last_line + MAX_LINES_APART && row <= last_row + 1
        });
        let may_be_name = NAME_LIKE_WORDS.contains(&word) && !is_below_summary;
        if !may_be_name {
            self.last = Some((line, row));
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
        .or_else(|| find_word(&NAME_LIKE_WORDS, last_word))
}

fn find_word(words: &[&'static str], cell: &[u8]) -> Option<&'static str> {
    words.iter().copied().find(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Returns what a row that starts with this word would hold.
fn statistic_of(word: &str) -> Statistic {
    match word {
        "median" | "mdn" => Statistic::Median,
        "min" => Statistic::Min,
        "max" => Statistic::Max,
        "range" => Statistic::Range,
        "n" | "count" => Statistic::Count,
        "sd" | "std" | "se" | "sem" => Statistic::Spread,
        _ if word.contains("dev") => Statistic::Spread,
        _ => Statistic::SumOrMean,
    }
}

/// Removes the summary rows, and keeps those of people whose names look like summaries.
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
    let judge = Judge { cells, columns: &checked_columns };
    let mut rows = judge.confirmed_rows();

    let mut doubtful_lines = Vec::new();
    for summary in judge.closing_summaries() {
        if summary.may_be_name || rows.contains(&summary.row) {
            continue;
        }
        let summarises_all = judge.summarises(summary, 0..summary.row);
        // A table may have both a player called Total and a last row that totals the others.
        let is_last = summary.row + 1 == cells.row_count();
        if judge.count_of(summary.word) == 1 || (summarises_all && is_last) {
            rows.push(summary.row);
            doubtful_lines.extend((!summarises_all).then_some(cells.lines[summary.row]));
        }
    }
    if !rows.is_empty() {
        rows.sort_unstable();
        cells.remove_rows(&rows);
    }
    doubtful_lines
}

fn are_adjacent(above: &PossibleSummary, below: &PossibleSummary) -> bool {
    above.row + 1 == below.row
}

fn is_name_like(summary: &PossibleSummary) -> bool {
    NAME_LIKE_WORDS.contains(&summary.word)
}

/// Returns the index of the first row in a run that is likely to be a summary. A run of one
/// name-like word has none.
fn first_likely(run: &[PossibleSummary]) -> Option<usize> {
    let first_other_word = || run.iter().position(|summary| summary.word != run[0].word);
    run.iter().position(|summary| !is_name_like(summary)).or_else(first_other_word)
}

/// Judges the possible summaries of a table by their numbers.
struct Judge<'a> {
    cells: &'a Cells,
    /// The columns in which a summary must hold its statistic.
    columns: &'a [usize],
}

impl Judge<'_> {
    fn count_of(&self, word: &str) -> usize {
        self.cells.possible_summaries.iter().filter(|summary| summary.word == word).count()
    }

    /// Returns the possible summaries that end the table, if there are other rows above them.
    fn closing_summaries(&self) -> &[PossibleSummary] {
        match self.cells.possible_summaries.chunk_by(are_adjacent).next_back() {
            Some(run) if run[0].row > 0 && run[0].row + run.len() == self.cells.row_count() => {
                &run[run.len().saturating_sub(MAX_SUMMARIES_IN_A_ROW)..]
            }
            _ => &[],
        }
    }

    /// Returns the rows that the numbers show to be summaries.
    ///
    /// A word marks summaries if at least half of its rows were confirmed. Beside a word such as
    /// Mean, a name-like word is judged row by row, since a table may have both a Max and a maximum.
    fn confirmed_rows(&self) -> Vec<usize> {
        let summaries = &self.cells.possible_summaries;
        let mut confirmed = Vec::new();
        let mut beside_plain_word = Vec::new();
        // Each group of summaries is compared with the block of rows since the group before it.
        let mut block_start = 0;
        for run in summaries.chunk_by(are_adjacent) {
            let Some(likely) = first_likely(run) else {
                continue;
            };
            let mut group = self.confirmed_group(run, likely, block_start);
            if group.is_empty() && run[run.len() - 1].row + 1 == self.cells.row_count() {
                // Summaries at the very end may be of the whole table.
                group = self.confirmed_group(run, likely, 0);
            }
            block_start = group.last().unwrap_or(&run[run.len() - 1]).row + 1;
            if !group.iter().all(is_name_like) {
                beside_plain_word.extend(group.iter().copied().filter(is_name_like));
            }
            confirmed.extend(group);
        }

        let marks_summaries = |word: &&str| {
            2 * confirmed.iter().filter(|summary| summary.word == *word).count()
                >= self.count_of(word)
        };
        let all_words = SUMMARY_WORDS.into_iter().chain(NAME_LIKE_WORDS);
        let words: Vec<&str> = all_words.filter(marks_summaries).collect();
        // The other rows of a name-like word may still be a person's.
        let plain = summaries.iter().filter(|summary| !is_name_like(summary));
        let name_like = confirmed.iter().filter(|summary| is_name_like(summary));
        let by_word = plain.chain(name_like).filter(|summary| words.contains(&summary.word));
        by_word.chain(&beside_plain_word).map(|summary| summary.row).collect()
    }

    /// Returns the summaries in a run of adjacent rows, of which the one at `likely` seems to be one.
    fn confirmed_group(
        &self,
        run: &[PossibleSummary],
        likely: usize,
        block_start: usize,
    ) -> Vec<PossibleSummary> {
        // The rows just above that one may be summaries or people, so each start is tried.
        let starts = likely.saturating_sub(MAX_SUMMARIES_IN_A_ROW)..=likely;
        let groups = starts.map(|start| &run[start..run.len().min(start + MAX_SUMMARIES_IN_A_ROW)]);
        groups
            .map(|group| self.proven_in(group, block_start))
            .max_by_key(Vec::len)
            .unwrap_or_default()
    }

    /// Returns those of these adjacent rows that summarise the block above the first of them.
    fn proven_in(&self, group: &[PossibleSummary], block_start: usize) -> Vec<PossibleSummary> {
        let block = match group[0].row {
            // Summaries at the very top are of the rows below them.
            0 => group.len()..self.cells.row_count(),
            first_row => block_start..first_row,
        };
        let (mut proven, others): (Vec<PossibleSummary>, Vec<PossibleSummary>) =
            group.iter().partition(|summary| self.summarises(summary, block.clone()));
        // One person's row may equal a statistic by chance, so a name needs a second witness.
        if proven.iter().all(|summary| is_name_like(summary) && summary.word == proven[0].word) {
            return Vec::new();
        }
        // A person would have more rows than one, so a lone Variance beside a true mean counts.
        let is_lone_word = |summary: &PossibleSummary| {
            !is_name_like(summary)
                && group.iter().filter(|other| other.word == summary.word).count() == 1
        };
        proven.extend(others.into_iter().filter(is_lone_word));
        proven.sort_by_key(|summary| summary.row);
        proven
    }

    /// Returns true if, in each column, a row holds its word's statistic of the rows in `block`.
    fn summarises(&self, summary: &PossibleSummary, block: Range<usize>) -> bool {
        if block.len() < MIN_SUMMED_ROWS || self.columns.is_empty() {
            return false;
        }
        let statistic = statistic_of(summary.word);
        // The table's decimal mark is not known yet, so both are tried.
        Decimal::BOTH.into_iter().any(|decimal| {
            let mut shows_statistic = false;
            for &column in self.columns {
                let parse = |row| parse_cell(self.cells.cell(row, column), decimal);
                let Some(values) = block.clone().map(parse).collect::<Option<Vec<f64>>>() else {
                    return false;
                };
                // The summary of one condition repeats that condition's values.
                let own_value = parse(summary.row);
                if values.iter().all(|&value| Some(value) == own_value) {
                    continue;
                }
                if !statistic.is_shown_by(self.cells.cell(summary.row, column), &values, decimal) {
                    return false;
                }
                shows_statistic = true;
            }
            // A block of equal rows has no other mean than those rows.
            shows_statistic || !is_name_like(summary)
        })
    }
}

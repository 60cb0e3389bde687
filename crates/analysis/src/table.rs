//! Rounds from any table with named columns.

use std::collections::HashMap;
use std::path::Path;

use lagfair_table::{Column, Decimal, Table, TableError};

use crate::{Data, Factor, Measure};

const LATENCY_WORDS: [&str; 6] = ["latency", "delay", "lag", "ping", "rtt", "_ms"];
const HELP_WORDS: [&str; 6] = ["help", "profile", "scal", "assist", "technique", "compensat"];
/// Levels that go first. As ratings they count as 0, and the others as 1.
const NO: [&str; 7] = ["no", "false", "n", "none", "off", "without", "control"];
const YES: [&str; 3] = ["yes", "true", "y"];
const UNKNOWN: [&str; 6] = ["", "na", "n/a", "#n/a", "nan", "null"];
/// A rating with more different answers than this is drawn as a number.
const MOST_ANSWERS: usize = 11;

/// Which of a table's columns hold what.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    /// What tells people apart.
    pub player: String,
    /// The score.
    pub score: String,
    /// The factors.
    pub by: Vec<String>,
    /// Ratings: numbers, or yes and no. They may be empty.
    pub ratings: Vec<String>,
    /// Where a shot landed from the target's centre: right, and down.
    pub shot: Option<[String; 2]>,
    /// The decimal mark, where the file leaves it unclear.
    pub decimal: Option<Decimal>,
}

fn is_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn mentions(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

impl Data {
    /// Reads a table with a row for each round or shot.
    pub fn from_table(path: &Path, columns: &Columns) -> Result<Self, TableError> {
        let mut wanted = vec![Column::label([&columns.player]), Column::number([&columns.score])];
        wanted.extend(columns.by.iter().map(|name| Column::label([name])));
        wanted.extend(columns.ratings.iter().map(|name| Column::label([name]).with_gaps()));
        wanted.extend(columns.shot.iter().flatten().map(|name| Column::number([name])));
        let table = Table::open(path, &wanted, columns.decimal)?;
        table.require_within(1, -1e100..=1e100)?;

        let (first_rating, first_shot) =
            (2 + columns.by.len(), 2 + columns.by.len() + columns.ratings.len());
        let known =
            |column| table.label_names(column).iter().map(|name| !is_any(name, &UNKNOWN)).collect();
        let known: Vec<Vec<bool>> = (2..first_rating).map(known).collect();
        let is_known = |row: &usize| {
            known.iter().zip(2..).all(|(known, column)| known[table.labels(column)[*row]])
        };
        let rows: Vec<usize> = (0..table.labels(0).len()).filter(is_known).collect();
        let unknown = table.labels(0).len() - rows.len();
        let mut data = Self {
            title: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            notes: table.omissions().into_iter().collect(),
            people: rows.iter().map(|&row| table.labels(0)[row]).collect(),
            factors: columns
                .by
                .iter()
                .zip(2..)
                .map(|(name, column)| factor(&table, name, column, &rows))
                .collect(),
            ..Self::default()
        };
        data.notes.extend(
            (unknown > 0).then(|| format!("Left out {unknown} rows whose condition is missing.")),
        );
        let values = rows.iter().map(|&row| table.numbers(1)[row]).collect();
        data.measures.push(Measure { name: columns.score.clone(), values, ..Measure::default() });
        for (name, column) in columns.ratings.iter().zip(first_rating..) {
            data.measures.push(rating(&table, name, column, &rows)?);
        }
        if columns.shot.is_some() {
            data.shots = rows
                .iter()
                .map(|&row| [0, 1].map(|axis| table.numbers(first_shot + axis)[row]))
                .enumerate()
                .collect();
        }
        Ok(data)
    }
}

fn factor(table: &Table, name: &str, column: usize, rows: &[usize]) -> Factor {
    // 60, 60.0 and 60,0 are one level.
    let spellings = table.label_names(column);
    let names: Vec<String> = spellings
        .iter()
        .zip(table.label_numbers(column))
        .map(|(text, number)| number.map_or(text.clone(), |number| (number + 0.0).to_string()))
        .collect();
    let mut levels: Vec<String> =
        names.iter().filter(|name| !is_any(name, &UNKNOWN)).cloned().collect();
    levels.sort_by_key(|level| (!is_any(level, &NO), level.to_lowercase()));
    levels.dedup();
    let place: HashMap<&String, usize> = levels.iter().zip(0..).collect();
    let level_of: Vec<usize> =
        names.iter().map(|name| place.get(name).copied().unwrap_or(0)).collect();
    let of_round = rows.iter().map(|&row| level_of[table.labels(column)[row]]).collect();

    let factor = Factor { name: name.to_owned(), levels, of_round, departs_from_local: false };
    let starts_with_none =
        factor.numbers().is_some() || factor.levels.first().is_some_and(|first| is_any(first, &NO));
    Factor {
        departs_from_local: starts_with_none
            && (mentions(name, &LATENCY_WORDS) || mentions(name, &HELP_WORDS)),
        ..factor
    }
}

fn rating(table: &Table, name: &str, column: usize, rows: &[usize]) -> Result<Measure, TableError> {
    let mut answers = Vec::new();
    for (label, (text, number)) in
        table.label_names(column).iter().zip(table.label_numbers(column)).enumerate()
    {
        answers.push(match number {
            Some(number) => (number, number.to_string()),
            None if is_any(text, &YES) => (1.0, "yes".to_owned()),
            None if is_any(text, &NO[..3]) => (0.0, "no".to_owned()),
            None if is_any(text, &UNKNOWN) => (f64::NAN, String::new()),
            None => {
                let row = table.labels(column).iter().position(|&found| found == label);
                return Err(table
                    .fault(row, format!("`{name}` must be a number, yes or no, but is `{text}`")));
            }
        });
    }
    let values = rows.iter().map(|&row| answers[table.labels(column)[row]].0).collect();
    answers.retain(|(value, _)| !value.is_nan());
    answers.sort_by(|a, b| a.0.total_cmp(&b.0));
    answers.dedup_by_key(|(value, _)| *value);
    let answers = if answers.len() <= MOST_ANSWERS { answers } else { Vec::new() };
    Ok(Measure { name: name.to_owned(), values, question: Some(name.to_owned()), answers })
}

impl Data {
    /// The factor for the horizontal axis: the one that names latency, or else the first.
    pub(crate) fn axis(&self) -> usize {
        self.factors.iter().position(|factor| mentions(&factor.name, &LATENCY_WORDS)).unwrap_or(0)
    }
}

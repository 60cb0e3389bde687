//! Filters that choose rows by the value in one column.

use std::fmt;
use std::str::FromStr;

use crate::clock::time_as_seconds;
use crate::label::label_identity;
use crate::missing::is_missing;
use crate::number::{Decimal, parse_with_either_mark};

/// An operator that starts like another comes before it, so that the longest match wins.
const OPERATORS: [&str; 7] = ["==", "!=", "<=", ">=", "=", "<", ">"];

/// A test of one column, written as `game=pong`, `game!=pong,tanks` or `latency<=200`.
///
/// ```
/// use lagfair_table::{Decimal, Filter};
///
/// let filter: Filter = "latency<=200".parse()?;
/// assert_eq!(filter.column(), "latency");
/// assert!(filter.passes(b"62,5", Decimal::Comma)?);
/// # Ok::<(), lagfair_table::FilterError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    column: String,
    comparison: Comparison,
    /// The filter as the user wrote it.
    text: String,
}

#[derive(Debug, Clone, PartialEq)]
enum Comparison {
    AnyOf(Vec<Pattern>),
    NoneOf(Vec<Pattern>),
    Less(f64),
    LessOrEqual(f64),
    Greater(f64),
    GreaterOrEqual(f64),
}

/// The reason why a filter could not be parsed or applied.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FilterError {
    /// The filter has no column or no operator.
    #[error("write a column, one of = != < <= > >=, and a value, as in game=pong")]
    Malformed,
    /// This text is not a number, but is on one side of `<` or `>`.
    #[error("`{0}` is not a number, so it cannot be compared by size")]
    NotANumber(String),
}

impl Filter {
    /// Creates a filter that passes only `value`, even if that contains a comma.
    #[must_use]
    pub fn equal_to(column: &str, value: &str) -> Self {
        let comparison = Comparison::AnyOf(vec![Pattern::new(value)]);
        Self { column: column.to_owned(), comparison, text: format!("{column}={value}") }
    }

    /// Returns the name of the column that this filter tests.
    #[must_use]
    pub fn column(&self) -> &str {
        &self.column
    }

    /// Returns true if `cell` passes this filter. `decimal` decides how a number such as `1,200` is
    /// read. A missing value fails every comparison by size.
    ///
    /// # Errors
    ///
    /// Fails if the filter compares by size, and the cell is neither a number nor missing.
    pub fn passes(&self, cell: &[u8], decimal: Decimal) -> Result<bool, FilterError> {
        let matches_any =
            |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(cell, decimal));
        Ok(match &self.comparison {
            Comparison::AnyOf(patterns) => matches_any(patterns),
            Comparison::NoneOf(patterns) => !matches_any(patterns),
            _ if is_missing(cell) => false,
            Comparison::Less(limit) => require_number(cell, decimal)? < *limit,
            Comparison::LessOrEqual(limit) => require_number(cell, decimal)? <= *limit,
            Comparison::Greater(limit) => require_number(cell, decimal)? > *limit,
            Comparison::GreaterOrEqual(limit) => require_number(cell, decimal)? >= *limit,
        })
    }
}

impl FromStr for Filter {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Self, FilterError> {
        let operator_start = text.find(['=', '!', '<', '>']).ok_or(FilterError::Malformed)?;
        let (column, rest) = text.split_at(operator_start);
        let column = column.trim();
        if column.is_empty() {
            return Err(FilterError::Malformed);
        }
        let operator = OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator))
            .ok_or(FilterError::Malformed)?;
        let value = rest[operator.len()..].trim();

        let patterns = || value.split(',').map(Pattern::new).collect();
        let limit = || require_number(value.as_bytes(), Decimal::Point);
        let comparison = match operator {
            "!=" => Comparison::NoneOf(patterns()),
            "<" => Comparison::Less(limit()?),
            "<=" => Comparison::LessOrEqual(limit()?),
            ">" => Comparison::Greater(limit()?),
            ">=" => Comparison::GreaterOrEqual(limit()?),
            _ => Comparison::AnyOf(patterns()),
        };
        Ok(Self { column: column.to_owned(), comparison, text: text.trim().to_owned() })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A value that cells are tested for being equal to.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Pattern {
    /// This matches any way of writing the number, such as `60`, `60.0` and `60 ms`.
    Number(f64),
    /// This matches any spelling of the label that has this [`label_identity`].
    Label(Vec<u8>),
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let text = text.trim().as_bytes();
        match number_or_time(text, Decimal::Point) {
            Some(number) => Self::Number(number),
            None => Self::Label(label_identity(text)),
        }
    }

    pub fn matches(&self, cell: &[u8], decimal: Decimal) -> bool {
        match self {
            Self::Number(number) => number_or_time(cell, decimal) == Some(*number),
            Self::Label(identity) => label_identity(cell) == *identity,
        }
    }
}

/// Reads a number, or a time such as `1:16` as seconds.
fn number_or_time(cell: &[u8], decimal: Decimal) -> Option<f64> {
    match time_as_seconds(cell) {
        Some(seconds) => parse_with_either_mark(seconds.as_bytes(), decimal),
        None => parse_with_either_mark(cell, decimal),
    }
}

fn require_number(cell: &[u8], decimal: Decimal) -> Result<f64, FilterError> {
    number_or_time(cell, decimal)
        .ok_or_else(|| FilterError::NotANumber(String::from_utf8_lossy(cell).into_owned()))
}

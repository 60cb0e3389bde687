//! The errors that reading a table can give.

use std::path::PathBuf;
use std::{fmt, io};

use lagfair::UnknownName;

use crate::codes::NO_CODE;
use crate::filter::FilterError;

/// An error suggests at most this many names for a missing column.
const MAX_LISTED_NAMES: usize = 9;

/// A mistake in a table, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct TableError {
    /// The name of the file.
    pub file: String,
    /// The line of the mistake, counted from 1. It is `None` if the whole file is meant.
    pub line: Option<u64>,
    /// What is wrong, and how to put it right.
    pub cause: String,
    /// The kind of mistake, for a caller that can carry on after some kinds.
    pub kind: TableErrorKind,
}

/// The kinds of [`TableError`] that a caller may want to tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableErrorKind {
    /// The table has the right header, but no row below it that passes the filters.
    NoRows,
    /// A column was asked for under several names, and no line has any of them.
    NoHeader,
    /// Any other mistake.
    Other,
}

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}: line {line}: {}", self.file, self.cause),
            None => write!(formatter, "{}: {}", self.file, self.cause),
        }
    }
}

/// Everything that this crate can find wrong with a table.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is not a text table; if it is a spreadsheet, save it as CSV")]
    NotText,
    #[error("a table may have at most {0} lines")]
    TooManyLines(u64),
    #[error("the table is too large")]
    TooLarge,

    #[error(transparent)]
    UnknownColumn(UnknownName),
    #[error(
        "no column is called any of `{}`; rename one, or choose it with an option",
        .0[..MAX_LISTED_NAMES.min(.0.len())].join("`, `")
    )]
    NoColumnNamed(Vec<String>),
    #[error("two columns are called `{0}`")]
    DuplicateColumn(String),
    #[error("the row below the header has a different number of cells")]
    FirstRowDoesNotFit,

    #[error("there are no rows below the header")]
    NoRows,
    #[error("no row passes the filter `{}`", .0.join("` and `"))]
    NoRowPasses(Vec<String>),
    #[error("every row lacks a value, as this one does under `{heading}`")]
    NoCompleteRow { heading: String },
    #[error("in the filter `{filter}`, {cause}")]
    Filter { filter: String, cause: FilterError },
    #[error(
        "this row has {found} cells and the header has {expected}; put quotation marks around any \
         cell that contains the separator"
    )]
    ExtraCells { found: usize, expected: usize },
    #[error("a quotation mark here is not closed, so the rows below it cannot be read")]
    UnclosedQuote,

    #[error("`{}` in column `{heading}` is not a number", .cell.escape_debug())]
    NotANumber { cell: String, heading: String },
    #[error(
        "`{}` in column `{heading}` is a spreadsheet's error; correct the formula, or empty the cell",
        .cell.escape_debug()
    )]
    FormulaError { cell: String, heading: String },
    #[error("`{}` is in ms, but its heading `{heading}` has another unit", .cell.escape_debug())]
    ConflictingUnit { cell: String, heading: String },
    #[error(
        "`{0}` counts frames or ticks, whose length depends on the game; convert it to ms, and \
         rename it"
    )]
    UnitIsFrames(String),
    #[error(
        "`{}` in column `{heading}` has a different decimal mark from the rest",
        .cell.escape_debug()
    )]
    MixedDecimalMarks { cell: String, heading: String },
    #[error(
        "`{cell}` could be {with_point} or {with_comma}: add --decimal point or --decimal comma"
    )]
    AmbiguousNumber { cell: String, with_point: String, with_comma: String },
    #[error(
        "this time in column `{heading}` has hours, but a spreadsheet may have added its last `:00`; \
         remove that, or give the time in seconds"
    )]
    StretchedTime { heading: String },
    #[error(
        "`{column}` has the value {code}, which stands apart as a code for a missing value would. \
         If it is one, add --missing {name}={code}. If it is real, add --missing {name}={NO_CODE}."
    )]
    PossibleCode { column: String, name: String, code: f64 },
    #[error(
        "{value} in column `{heading}` has no percent sign, but other rows have one; write \
         {value}%, or give it as a fraction"
    )]
    MissingPercentSign { value: f64, heading: String },

    #[error("this folder has no file that ends in .csv or .tsv")]
    NoTablesInFolder,
    #[error(
        "it has no column for the player, and its name does not say whose it is, because {} has \
         the same. Add such a column, or give each person's files a name of their own",
        .other_file.display()
    )]
    UnclearPlayer { other_file: PathBuf },
}

impl Problem {
    pub fn on_line(self, line: u64) -> ReadError {
        ReadError { line: Some(line), problem: self }
    }
}

/// A problem and its line, before the file's name is attached.
#[derive(Debug)]
pub(crate) struct ReadError {
    line: Option<u64>,
    problem: Problem,
}

impl ReadError {
    pub fn in_file(self, file: impl ToString) -> TableError {
        let kind = match self.problem {
            Problem::NoRows | Problem::NoRowPasses(_) => TableErrorKind::NoRows,
            Problem::NoColumnNamed(_) => TableErrorKind::NoHeader,
            _ => TableErrorKind::Other,
        };
        let cause = self.problem.to_string();
        TableError { file: file.to_string(), line: self.line, cause, kind }
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { line: None, problem }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Problem::Io(error).into()
    }
}

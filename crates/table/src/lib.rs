//! Reads CSV and similar tables, in the many forms in which people save them.
//!
//! The caller lists the [`Column`]s that it wants. The first line that has them is the header, and
//! any title above it is skipped. The separator, the encoding and the decimal mark are detected.
//! Comments, repeated headers and rows of totals are left out. A number that could be read in two ways
//! is an error rather than a guess.
//!
//! ```
//! use lagfair_table::{Column, Table};
//!
//! let text = "Playtest, day 1\n\nPlayer;Lag (ms)\nAda;62,5\n";
//! let table = Table::read("day1.csv", text.as_bytes(), &[Column::number(["lag_ms"])], None)?;
//! assert_eq!(table.numbers(0), [62.5]);
//! # Ok::<(), lagfair_table::TableError>(())
//! ```

mod cells;
mod clock;
mod codes;
mod column;
mod copies;
mod error;
mod files;
mod filter;
mod header;
mod incomplete;
mod label;
mod missing;
mod number;
mod numeric_columns;
mod options;
mod percentages;
mod quotes;
mod rows;
mod statistic;
mod summary;
mod table;
mod text;
mod unit;

pub use codes::{find_missing_code, find_missing_latency_code};
pub use column::Column;
pub use error::{TableError, TableErrorKind};
pub use files::{FileRead, TableFiles};
pub use filter::{Filter, FilterError};
pub use label::label_identity;
pub use missing::is_missing;
pub use number::{Decimal, ParseDecimalError};
pub use options::ReadOptions;
pub use percentages::PercentCheck;
pub use table::Table;
pub use text::{MAX_BYTES, decode};
pub use unit::TimeUnit;

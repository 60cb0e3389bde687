//! What a user can say about how their tables should be read.

use crate::filter::Filter;
use crate::number::Decimal;

/// The options for reading a table. Where only the decimal mark is needed, an `Option<Decimal>` can be
/// passed in their place.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// The decimal mark. If this is `None`, it is worked out from the table's numbers.
    pub decimal: Option<Decimal>,
    /// Values such as `-1` that stand for a missing number or answer. One that is written like
    /// `fun=99` applies only to that column. The code `none` says that every value is real.
    pub missing_codes: Vec<String>,
    /// A row is read only if it passes all of these filters.
    pub filters: Vec<Filter>,
}

impl From<Option<Decimal>> for ReadOptions {
    fn from(decimal: Option<Decimal>) -> Self {
        Self { decimal, ..Self::default() }
    }
}

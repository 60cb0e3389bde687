//! Notices a column in which only some of the percentages have their sign.

use crate::error::{Problem, TableError};
use crate::table::Table;

/// A plain number is suspect if it is this many times the largest percentage. That lies half way,
/// as a ratio, between a fraction such as `0.65` and a percentage without its sign such as `65`.
const SUSPECT_RATIO: f64 = 10.0;

/// Checks one column over all the tables that are read together.
///
/// `70%` is read as 0.7, so a tester who types `65` beside it would seem to be a hundred times as
/// good.
#[derive(Debug, Clone, Default)]
pub struct PercentCheck {
    /// The size of the largest number so far that had a percent sign, as a fraction.
    largest_percentage: f64,
    /// The size of the largest number so far, and the error to give if it proves to be suspect.
    largest_number: Option<(f64, TableError)>,
}

impl PercentCheck {
    /// Takes in a column of numbers from one more table, or one more part of a table.
    ///
    /// # Errors
    ///
    /// Fails if a number without a percent sign is far larger than all those that have one.
    pub fn add(&mut self, table: &Table, column: usize) -> Result<(), TableError> {
        self.largest_percentage = self.largest_percentage.max(table.largest_percentage(column));
        let rows = table.numbers(column).iter().enumerate();
        if let Some((row, &value)) = rows.max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))
            && self.largest_number.as_ref().is_none_or(|(size, _)| value.abs() > *size)
        {
            let heading = table.heading(column).to_owned();
            let error = table.error(Some(row), Problem::MissingPercentSign { value, heading });
            self.largest_number = Some((value.abs(), error));
        }
        match &self.largest_number {
            Some((size, error))
                if self.largest_percentage > 0.0
                    && *size > SUSPECT_RATIO * self.largest_percentage =>
            {
                Err(error.clone())
            }
            _ => Ok(()),
        }
    }
}

//! Numbers such as -99 that stand for a missing value: those that the user declares, and those that
//! only look like one.

use crate::column::Column;
use crate::error::{Problem, ReadError, TableError};
use crate::filter::Pattern;
use crate::header::{Header, simplify};
use crate::options::ReadOptions;

/// Declared in place of a code, this word says that every value is real.
pub(crate) const NO_CODE: &str = "none";
/// Surveys and logs often write one of these numbers in place of a missing value.
const USUAL_CODES: [f64; 9] = [-1.0, -9.0, -99.0, -999.0, -9999.0, 9.0, 99.0, 999.0, 9999.0];
/// A number from this size up is rarely all nines by chance, so it takes less to make it suspect.
const SMALLEST_LONG_CODE: f64 = 999.0;
/// Among fewer answers than this, a 9 may just be the highest answer on a scale of ten.
const MIN_ANSWERS_BELOW_NINE: usize = 20;
const FIVE_POINT_SCALE: [f64; 6] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
/// A code stands apart if it is more than this many times the size of every other value.
const MIN_CODE_TO_VALUE_RATIO: f64 = 5.0;
const MIN_LONG_CODE_TO_VALUE_RATIO: f64 = 2.0;

impl ReadOptions {
    /// Returns each declared code, with the column that it is limited to, if any.
    pub(crate) fn declared_codes(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        self.missing_codes.iter().map(|text| match text.rsplit_once('=') {
            Some((column, code)) => (Some(column.trim()), code.trim()),
            None => (None, text.trim()),
        })
    }

    /// Returns the codes that stand for a missing value in the chosen column with this index.
    pub(crate) fn codes_for(&self, header: &Header, index: usize, column: &Column) -> Vec<Pattern> {
        // A code with no column applies only to measurements, since a participant may be number 99.
        let is_measurement = (column.is_numeric() && !column.is_optional()) || column.allows_gaps;
        let heading = simplify(&header.heading(index));
        let applies = |&(only_in, code): &(Option<&str>, &str)| {
            code != NO_CODE && only_in.map_or(is_measurement, |name| simplify(name) == heading)
        };
        self.declared_codes().filter(applies).map(|(_, code)| Pattern::new(code)).collect()
    }

    /// Checks what [`find_missing_code`] found in one column of `file`.
    ///
    /// # Errors
    ///
    /// Fails if there is a `code`, with a message that asks whether it is a real value. It does not
    /// fail if the user has already said that all of the column's values are real.
    pub fn check_code(
        &self,
        file: &str,
        column: &str,
        code: Option<f64>,
    ) -> Result<(), TableError> {
        let is_settled = self.declared_codes().any(|(only_in, declared)| {
            declared == NO_CODE && only_in.is_none_or(|name| simplify(name) == simplify(column))
        });
        let Some(code) = code.filter(|_| !is_settled) else {
            return Ok(());
        };
        // Only letters and digits count in a heading, and without the rest it needs no quoting.
        let name = column.replace(|each: char| !each.is_alphanumeric() && each != '_', "");
        let problem = Problem::PossibleCode { column: column.to_owned(), name, code };
        Err(ReadError::from(problem).in_file(file))
    }
}

/// Returns a number such as -99 that seems to stand for a missing value among `values`.
#[must_use]
pub fn find_missing_code(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let lowest = values.clone().fold(f64::INFINITY, f64::min);
    let highest = values.clone().fold(f64::NEG_INFINITY, f64::max);
    [lowest, highest]
        .into_iter()
        .find(|&value| USUAL_CODES.contains(&value) && stands_apart(value, values.clone()))
}

/// Does the same as [`find_missing_code`] for latencies in ms, among which 9 and 99 are ordinary.
#[must_use]
pub fn find_missing_latency_code(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    find_missing_code(values).filter(|&code| !(0.0..SMALLEST_LONG_CODE).contains(&code))
}

/// Returns true if `code` does not look like part of the same scale as the other values.
fn stands_apart(code: f64, values: impl Iterator<Item = f64> + Clone) -> bool {
    let mut others = values.filter(|&value| value != code && !value.is_nan());
    let other_count = others.clone().count();
    if code == 9.0 {
        return other_count >= MIN_ANSWERS_BELOW_NINE
            && others.all(|value| FIVE_POINT_SCALE.contains(&value));
    }
    // A column of -1, 0 and 1 is a scale of three, such as a loss, a draw and a win.
    let is_scale_of_three =
        code == -1.0 && others.clone().all(|value| value == 0.0 || value == 1.0);
    if other_count == 0 || is_scale_of_three {
        return false;
    }
    let is_long = code.abs() >= SMALLEST_LONG_CODE;
    let min_ratio = if is_long { MIN_LONG_CODE_TO_VALUE_RATIO } else { MIN_CODE_TO_VALUE_RATIO };
    others.all(|value| {
        let has_other_sign = code < 0.0 && value >= 0.0;
        has_other_sign || min_ratio * value.abs() < code.abs()
    })
}

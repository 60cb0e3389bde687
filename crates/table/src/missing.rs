//! Recognises the ways in which people write that a value is missing.

const MISSING_WORDS: [&str; 8] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"];
/// Surveys and logs often write one of these numbers in place of a missing value.
const USUAL_CODES: [f64; 9] = [-1.0, -9.0, -99.0, -999.0, -9999.0, 9.0, 99.0, 999.0, 9999.0];
/// Among fewer answers than this, a 9 may just be the highest answer on a scale of ten.
const MIN_ANSWERS_BELOW_NINE: usize = 20;
const FIVE_POINT_SCALE: [f64; 6] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
/// A code stands apart if it is more than this many times the size of every other value.
const MIN_CODE_TO_VALUE_RATIO: f64 = 5.0;

/// Returns true if a cell is empty, or is a usual word for a missing number, such as `NA`.
#[must_use]
pub fn is_missing(cell: &[u8]) -> bool {
    // Nearly every cell is a number, and this rules those out quickly.
    let ends_in_digit = cell.last().is_some_and(u8::is_ascii_digit);
    !ends_in_digit && MISSING_WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Returns true if a cell is what a spreadsheet writes for a lookup that found nothing.
pub(crate) fn is_failed_lookup(cell: &[u8]) -> bool {
    cell.eq_ignore_ascii_case(b"#n/a")
}

/// Returns true if a cell is a spreadsheet's error, such as `#DIV/0!` or `#NAME?`.
///
/// Spreadsheets translate the words, so this goes by the form alone.
pub(crate) fn is_formula_error(cell: &[u8]) -> bool {
    let [b'#', word @ .., b'!' | b'?'] = cell else { return false };
    word.iter().any(u8::is_ascii_uppercase) && !word.iter().any(u8::is_ascii_lowercase)
}

/// Looks for a number such as -99 that seems to stand for a missing value in `column`.
///
/// If there is one, this returns a message that asks the user to say whether it is real.
#[must_use]
pub fn doubt_missing_code(
    column: &str,
    values: impl Iterator<Item = f64> + Clone,
) -> Option<String> {
    let lowest = values.clone().fold(f64::INFINITY, f64::min);
    let highest = values.clone().fold(f64::NEG_INFINITY, f64::max);
    let code = [lowest, highest]
        .into_iter()
        .find(|&value| USUAL_CODES.contains(&value) && stands_apart(value, values.clone()))?;
    Some(format!(
        "`{column}` has the value {code}, which stands apart as a code for a missing value would. \
         If it is one, add --missing={code}. If it is real, add --missing=none."
    ))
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
    others.all(|value| {
        let has_other_sign = code < 0.0 && value >= 0.0;
        has_other_sign || MIN_CODE_TO_VALUE_RATIO * value.abs() < code.abs()
    })
}

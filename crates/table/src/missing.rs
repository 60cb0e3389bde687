//! Recognises the ways in which people write that a value is missing.

const MISSING_WORDS: [&str; 8] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"];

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
/// Spreadsheets translate the words, so this goes by the form alone. LibreOffice also writes codes
/// such as `Err:502`, and a number that is too wide for its column can be saved as `###`.
pub(crate) fn is_formula_error(cell: &[u8]) -> bool {
    if let Some(code) = cell.strip_prefix(b"Err:") {
        return code.len() == 3 && code.iter().all(u8::is_ascii_digit);
    }
    if cell.starts_with(b"###") {
        return cell.iter().all(|&byte| byte == b'#');
    }
    let [b'#', word @ .., b'!' | b'?'] = cell else { return false };
    word.iter().any(u8::is_ascii_uppercase) && !word.iter().any(u8::is_ascii_lowercase)
}

/// Returns true if a cell is a mere placeholder for a name, such as `-` or `???`.
pub(crate) fn is_placeholder(cell: &[u8]) -> bool {
    cell.iter().all(u8::is_ascii_punctuation)
}

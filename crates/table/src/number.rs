//! Parses one number as people write it, such as `1234.5`, `1.234,5`, `1 234,5 ms` or `85%`.

use std::borrow::Cow;
use std::str::FromStr;

/// The units that may follow a number, and what each multiplies it by.
const UNITS: [(&str, f64); 4] = [("ms", 1.0), ("px", 1.0), ("x", 1.0), ("%", 0.01)];
const MINUS_SIGN: char = '\u{2212}';
/// No-break spaces and apostrophes, which some countries use to group thousands.
const OTHER_GROUP_MARKS: [char; 4] = ['\u{a0}', '\u{202f}', '\'', '\u{2019}'];
pub(crate) const DIGITS_PER_GROUP: usize = 3;

/// The mark that comes before a number's fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// A point, as in `1,234.5`.
    Point,
    /// A comma, as in `1.234,5`.
    Comma,
}

impl Decimal {
    pub(crate) const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    pub(crate) fn mark(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }

    /// Returns the other mark, which groups thousands where this one is the decimal mark.
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// The error for a text that does not name a [`Decimal`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("expected `point` or `comma`")]
#[non_exhaustive]
pub struct ParseDecimalError;

impl FromStr for Decimal {
    type Err = ParseDecimalError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(ParseDecimalError),
        }
    }
}

/// The text of a number with its unit taken off, before its decimal mark is known.
pub(crate) struct NumberText<'a> {
    /// The sign and the digits, with any points, commas and plain spaces between them.
    pub digits: Cow<'a, str>,
    multiplier: f64,
}

impl<'a> NumberText<'a> {
    /// Takes off the unit, and rewrites unusual signs. `yes` and `true` become 1, and their opposites 0.
    pub fn new(cell: &'a str) -> Self {
        if cell.bytes().all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte)) {
            return Self { digits: cell.into(), multiplier: 1.0 };
        }
        let cell = cell.trim().to_lowercase().replace(MINUS_SIGN, "-");
        let (digits, multiplier) = match cell.as_str() {
            "true" | "yes" => ("1", 1.0),
            "false" | "no" => ("0", 1.0),
            cell => UNITS
                .into_iter()
                .find_map(|(unit, multiplier)| Some((cell.strip_suffix(unit)?, multiplier)))
                .unwrap_or((cell, 1.0)),
        };
        Self { digits: digits.trim().replace(OTHER_GROUP_MARKS, " ").into(), multiplier }
    }

    /// Returns the number, if the text is a finite one with this decimal mark.
    pub fn parse(&self, decimal: Decimal) -> Option<f64> {
        Some(parse_digits(&self.digits, decimal)? * self.multiplier)
    }
}

/// Parses a number that has no unit. Thousands may be grouped by spaces or by the other mark.
pub(crate) fn parse_digits(text: &str, decimal: Decimal) -> Option<f64> {
    let group_mark = decimal.other().mark();
    let needs_rewriting =
        text.bytes().any(|byte| byte == b',' || byte == b' ' || byte == group_mark);
    if !needs_rewriting {
        return parse_finite(text);
    }
    let group_marks = [char::from(group_mark), ' '];
    let (whole, fraction) = text.split_once(char::from(decimal.mark())).unwrap_or((text, ""));

    // In a grouped number, the first group is like 1 to 999 and every later one has three digits.
    let mut groups = whole.split(group_marks);
    let first_group = groups.next()?.trim_start_matches(['-', '+']);
    let can_be_grouped =
        (1..=DIGITS_PER_GROUP).contains(&first_group.len()) && !first_group.starts_with('0');
    if !groups.all(|group| can_be_grouped && group.len() == DIGITS_PER_GROUP) {
        return None;
    }
    parse_finite(&format!("{}.{fraction}", whole.replace(group_marks, "")))
}

#[inline]
pub(crate) fn parse_finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Returns the number in a cell, if it is one with exactly this decimal mark.
pub(crate) fn parse_cell(cell: &[u8], decimal: Decimal) -> Option<f64> {
    NumberText::new(&String::from_utf8_lossy(cell)).parse(decimal)
}

/// Returns the number in a cell with the `preferred` decimal mark, or failing that with the other.
pub(crate) fn parse_with_either_mark(cell: &[u8], preferred: Decimal) -> Option<f64> {
    parse_cell(cell, preferred).or_else(|| parse_cell(cell, preferred.other()))
}

/// Returns true if a cell is a number with either decimal mark.
pub(crate) fn could_be_number(cell: &[u8]) -> bool {
    parse_with_either_mark(cell, Decimal::Point).is_some()
}

/// Returns the number that a label stands for. Words such as `yes` stay labels.
///
/// Either mark is accepted, because the table's mark may only be a default that no number confirmed.
pub(crate) fn parse_label(label: &str, decimal: Decimal) -> Option<f64> {
    if !label.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    parse_with_either_mark(label.as_bytes(), decimal)
}

//! Works out a table's decimal mark, and parses its columns of numbers.

use crate::cells::Cells;
use crate::clock::check_none_is_stretched;
use crate::column::Column;
use crate::error::{Problem, ReadError};
use crate::header::Header;
use crate::number::{Decimal, NumberText, parse_cell, parse_digits, parse_finite};

/// The typical size of a column's numbers is judged from at most this many of them.
const MAX_COMPARED_CELLS: usize = 1000;
/// Reading a point as a mark of thousands makes a number three orders of magnitude larger. If numbers
/// with points are smaller than the rest by more than half of that, this reading fits better.
const MAX_MAGNITUDE_GAP: f64 = 1.5;
/// An error quotes at most this many characters of a cell.
const MAX_QUOTED_CHARACTERS: usize = 40;

/// Returns the table's decimal mark, which the first number that can be read in only one way settles.
///
/// If nothing settles it, the mark is a point, unless there is real reason for doubt. That is an error,
/// since a wrong guess would change the numbers a thousandfold.
pub(crate) fn infer_decimal(
    cells: &Cells,
    header: &Header,
    columns: &[Column],
) -> Result<Decimal, ReadError> {
    let numeric_columns = header.numeric_columns(columns);
    // Only where semicolons separate the cells is a lone point likely to group thousands.
    let points_are_suspect = header.separator == b';';
    let mut first_ambiguity = None;
    for &column in &numeric_columns {
        for (cell, &line) in cells.column(column).zip(&cells.lines) {
            let has_mark = cell.iter().any(|byte| b".,".contains(byte));
            if !has_mark || (!points_are_suspect && has_three_decimals(cell)) {
                continue;
            }
            let cell = String::from_utf8_lossy(cell);
            let digits = NumberText::new(&cell).digits;
            match (parse_digits(&digits, Decimal::Point), parse_digits(&digits, Decimal::Comma)) {
                (Some(_), None) => return Ok(Decimal::Point),
                (None, Some(_)) => return Ok(Decimal::Comma),
                (Some(with_point), Some(with_comma))
                    if first_ambiguity.is_none()
                        && (points_are_suspect || digits.contains(',')) =>
                {
                    let problem = Problem::AmbiguousNumber {
                        cell: cell.to_string(),
                        with_point: with_point.to_string(),
                        with_comma: with_comma.to_string(),
                    };
                    first_ambiguity = Some(problem.on_line(line));
                }
                _ => {}
            }
        }
    }
    if let Some(error) = first_ambiguity {
        return Err(error);
    }
    for column in numeric_columns {
        check_points_are_decimal(cells, column)?;
    }
    Ok(Decimal::Point)
}

/// Returns true for a number like `12.345`, whose point could equally group thousands. Whole columns
/// are like this, so the test is a quick one.
fn has_three_decimals(cell: &[u8]) -> bool {
    let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
    let [b'1'..=b'9', more_digits @ .., b'.', a, b, c] = unsigned else { return false };
    more_digits.len() < 3 && more_digits.iter().chain([a, b, c]).all(u8::is_ascii_digit)
}

/// Fails for a column that has numbers like `1.257` beside ones like `995`. Those would be far closer
/// in size if the points grouped thousands.
fn check_points_are_decimal(cells: &Cells, column: usize) -> Result<(), ReadError> {
    let mut rows = cells.column(column).zip(&cells.lines);
    let Some((cell, &line)) = rows.find(|(cell, _)| has_three_decimals(cell)) else {
        return Ok(());
    };
    let with_points = mean_magnitude(cells.column(column).filter(|cell| has_three_decimals(cell)));
    let others = mean_magnitude(cells.column(column).filter(|cell| !has_three_decimals(cell)));
    // Where points group thousands, every number of a thousand or more has one.
    let is_ungrouped_thousand = |cell: &[u8]| cell.len() > 3 && cell.iter().all(u8::is_ascii_digit);

    if others - with_points > MAX_MAGNITUDE_GAP && !cells.column(column).any(is_ungrouped_thousand)
    {
        let cell = String::from_utf8_lossy(cell).into_owned();
        let with_comma = cell.replace('.', "");
        let problem = Problem::AmbiguousNumber { with_point: cell.clone(), with_comma, cell };
        return Err(problem.on_line(line));
    }
    Ok(())
}

/// Returns the mean base-ten logarithm of the sizes of the non-zero numbers, or NaN if there are none.
fn mean_magnitude<'a>(cells: impl Iterator<Item = &'a [u8]>) -> f64 {
    let logarithms: Vec<f64> = cells
        .filter_map(|cell| str::from_utf8(cell).ok()?.parse::<f64>().ok())
        .map(f64::abs)
        .filter(|&size| size > 0.0)
        .take(MAX_COMPARED_CELLS)
        .map(f64::log10)
        .collect();
    logarithms.iter().sum::<f64>() / logarithms.len() as f64
}

/// Returns the numbers of each chosen column. The list is empty for a column that has none.
pub(crate) fn parse_all(
    cells: &Cells,
    header: &Header,
    columns: &[Column],
    decimal: Decimal,
) -> Result<Vec<Vec<f64>>, ReadError> {
    let mut numbers = vec![Vec::new(); columns.len()];
    for column in header.numeric_columns(columns) {
        match parse_column(cells, header, column, decimal) {
            Ok(values) => numbers[column] = values,
            Err(_) if columns[column].is_optional() => {}
            Err(error) => return Err(error),
        }
        if columns[column].allows_times {
            check_none_is_stretched(cells, header, column, &numbers[column])?;
        }
    }
    Ok(numbers)
}

/// Returns the line of the first cell that is not a number, if most of a column's cells are.
pub(crate) fn first_stray_line(cells: &Cells, column: usize, decimal: Decimal) -> Option<u64> {
    let rows = cells.column(column).zip(&cells.lines);
    let mut strays = rows.filter(|(cell, _)| parse_cell(cell, decimal).is_none());
    let (_, &first_line) = strays.next()?;
    let stray_count = 1 + strays.count();
    (2 * stray_count < cells.row_count()).then_some(first_line)
}

/// Returns the size of the largest number in a column that has a percent sign, or else 0.
pub(crate) fn largest_percentage(cells: &Cells, column: usize, numbers: &[f64]) -> f64 {
    let percentages =
        numbers.iter().zip(cells.column(column)).filter(|(_, cell)| cell.ends_with(b"%"));
    percentages.map(|(number, _)| number.abs()).fold(0.0, f64::max)
}

fn parse_column(
    cells: &Cells,
    header: &Header,
    column: usize,
    decimal: Decimal,
) -> Result<Vec<f64>, ReadError> {
    let mut values = Vec::with_capacity(cells.row_count());
    for (cell, &line) in cells.column(column).zip(&cells.lines) {
        // Most cells are plain numbers, which the standard parser reads fastest.
        if decimal == Decimal::Point
            && let Some(value) = str::from_utf8(cell).ok().and_then(parse_finite)
        {
            values.push(value);
        } else if let Some(value) = parse_cell(cell, decimal) {
            values.push(value);
        } else {
            return Err(explain_bad_cell(cell, header.heading(column), decimal).on_line(line));
        }
    }
    Ok(values)
}

fn explain_bad_cell(cell: &[u8], heading: String, decimal: Decimal) -> Problem {
    let quoted = String::from_utf8_lossy(cell).chars().take(MAX_QUOTED_CHARACTERS).collect();
    if parse_cell(cell, decimal.other()).is_some() {
        Problem::MixedDecimalMarks { cell: quoted, heading }
    } else {
        Problem::NotANumber { cell: quoted, heading }
    }
}

//! Checks whether a cell holds a statistic of other cells, as a spreadsheet would show it.

use crate::number::{Decimal, parse_cell};

/// This allows for the rounding error of a floating-point sum, relative to its size.
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// What a summary row may hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Statistic {
    /// A row of totals often has the mean in columns where a sum would make no sense.
    SumOrMean,
    Median,
    Min,
    Max,
    Range,
    Count,
    /// The standard deviation of a sample or of a population, or the standard error of the mean.
    Spread,
}

impl Statistic {
    /// Returns true if `cell` holds this statistic of `values`, of which there are at least two.
    pub fn is_shown_by(self, cell: &[u8], values: &[f64], decimal: Decimal) -> bool {
        let Some(shown) = parse_cell(cell, decimal) else { return false };
        let tolerance = rounding_of(cell, decimal) + RELATIVE_TOLERANCE * shown.abs();
        let shows = |exact: f64| (shown - exact).abs() <= tolerance;
        let count = values.len() as f64;
        let sum: f64 = values.iter().sum();
        let min = || values.iter().copied().fold(f64::INFINITY, f64::min);
        let max = || values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        match self {
            Self::SumOrMean => shows(sum) || shows(sum / count),
            Self::Median => {
                let below = values.iter().filter(|&&value| value < shown - tolerance).count();
                let above = values.iter().filter(|&&value| value > shown + tolerance).count();
                2 * below.max(above) <= values.len()
            }
            Self::Min => shows(min()),
            Self::Max => shows(max()),
            Self::Range => shows(max() - min()),
            Self::Count => shows(count),
            Self::Spread => {
                let squares: f64 = values.iter().map(|value| (value - sum / count).powi(2)).sum();
                let divisors = [count - 1.0, count, count * (count - 1.0)];
                divisors.into_iter().any(|divisor| shows((squares / divisor).sqrt()))
            }
        }
    }
}

/// Returns half a unit in the cell's last digit.
fn rounding_of(cell: &[u8], decimal: Decimal) -> f64 {
    let mark_index = cell.iter().rposition(|&byte| byte == decimal.mark());
    let decimals = mark_index.map_or(0, |index| cell.len() - index - 1);
    0.5 * 0.1_f64.powi(decimals as i32)
}

//! Numbers as people read them.

use crate::Estimate;

/// A number with three significant digits, or its whole part if that is longer.
pub fn short(value: f64) -> String {
    format!("{value:.*}", decimals(value))
}

fn decimals(value: f64) -> usize {
    if value == 0.0 { 0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 8.0) as usize }
}

/// A latency, to a tenth of a millisecond at most.
pub(super) fn ms(latency_ms: f64) -> String {
    format!("{} ms", (latency_ms * 10.0).round() / 10.0)
}

pub(super) fn percent(ratio: f64) -> String {
    format!("{:.0}%", ratio * 100.0)
}

/// A ratio, to a tenth of a percent.
pub fn fine_percent(ratio: f64) -> String {
    format!("{:.1}%", ratio * 100.0)
}

/// An axis's label, without the noise of its arithmetic.
pub fn tick(value: f64) -> String {
    format!("{}", (value * 1e4).round() / 1e4 + 0.0)
}

/// A mean, and the margin of its interval if it has one.
pub fn with_margin(mean: Estimate) -> String {
    let (value, margin) = (mean.value, mean.margin());
    if !margin.is_finite() {
        return if value.fract() == 0.0 { value.to_string() } else { short(value) };
    }
    let decimals = decimals(value.abs().max(margin)).min(4);
    format!("{value:.decimals$} \u{b1} {margin:.decimals$}")
}

/// Writes a ratio and its interval, as in "97% (94% to 101%)".
pub(super) fn percent_with_interval(ratio: Estimate) -> String {
    format!(
        "{} ({} to {})",
        fine_percent(ratio.value),
        fine_percent(ratio.low),
        fine_percent(ratio.high)
    )
}

/// Writes a ratio as the change that it stands for, as in "+12%".
pub(super) fn change(ratio: f64) -> String {
    format!("{:+.0}%", ((ratio - 1.0) * 100.0).round() + 0.0)
}

/// Writes one latency, or a stretch such as "113 to 119 ms".
pub(super) fn stretch(from_ms: f64, to_ms: f64) -> String {
    if from_ms == to_ms { ms(to_ms) } else { format!("{from_ms} to {}", ms(to_ms)) }
}

/// Rounds a count up to two significant digits, because it is only an estimate.
pub(super) fn about(count: usize) -> usize {
    let unit = 10_usize.pow(count.max(1).ilog10().saturating_sub(1));
    count.div_ceil(unit).saturating_mul(unit)
}

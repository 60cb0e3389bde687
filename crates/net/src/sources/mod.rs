//! Hosts that report latency in a log or a metric.

mod gauge;
mod steam;

pub use gauge::Gauge;
pub use steam::SteamLog;
pub(crate) use steam::SteamParser;

/// The plain decimal number that `text` starts with, and what follows it.
pub(crate) fn leading_number(text: &str) -> Option<(f64, &str)> {
    let end = text
        .find(|character: char| !character.is_ascii_digit() && character != '.')
        .unwrap_or(text.len());
    let number = text[..end].parse().ok().filter(|number: &f64| number.is_finite())?;
    Some((number, &text[end..]))
}

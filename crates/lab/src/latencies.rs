//! The latencies at which curves and tables have their points.

use lagfair::MAX_LATENCY_MS;

use crate::error::{Result, require};

/// The number of rows in the short table, besides the one for local play.
pub(crate) const TABLE_ROWS: usize = 5;
/// The usual number of points on a curve.
pub(crate) const CURVE_STEPS: usize = 25;

/// Returns about `steps` round latencies above zero. The last of them is `top_ms`.
pub(crate) fn round_latencies(top_ms: f64, steps: usize) -> Vec<f64> {
    let rough = top_ms / steps as f64;
    let decade = libm::exp10(libm::log10(rough).floor());
    let mut candidates =
        [1.0, 2.0, 2.5, 4.0, 5.0, 10.0].into_iter().map(|multiple| multiple * decade);
    let step = candidates.find(|&step| step >= rough * 0.999).unwrap_or(rough).ceil();
    let below = (1..)
        .map(|index| step * f64::from(index))
        .take_while(|&latency| latency < top_ms - step / 4.0);
    below.chain([top_ms]).collect()
}

pub(crate) fn check_max_latency(latency_ms: f64) -> Result<()> {
    let message = format_args!(
        "the highest latency must be from 1 to {MAX_LATENCY_MS} ms, but is {latency_ms:?}"
    );
    require((1.0..=MAX_LATENCY_MS).contains(&latency_ms), message)
}

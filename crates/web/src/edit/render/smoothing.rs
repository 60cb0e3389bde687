//! How fast help follows a change of latency: its fields, and a picture of their effect.

use std::time::Duration;

use lagfair::spec::{Curve, GroupSpec, ProfileSpec, SmoothingSpec};
use lagfair::{Compensator, Profile};
use lagfair_report::Plot;
use maud::{Markup, html};

use super::fields::number;

const PLOT_SIZE: [f64; 2] = [700.0, 100.0];
/// The picture's time is divided into this many steps.
const STEPS: u8 = 100;
/// The steps during which latency is high.
const HIGH_STEPS: std::ops::Range<u8> = 5..55;
/// The high latency, in ms. At 100, it shares an axis with the percentage of the help.
const HIGH_MS: f64 = 100.0;
/// The picture spans this many time constants, which leaves five each for the rise and the fall.
const TIME_CONSTANTS_SHOWN: f64 = 10.0;
const MIN_LENGTH_S: f64 = 2.0;
const MAX_LENGTH_S: f64 = 600.0;
const DESCRIPTION: &str = "Percentage of the help given, as latency rises and then falls";

/// Returns the fields for a group's smoothing or, outside any group, for the whole profile's.
pub(super) fn fields(spec: &SmoothingSpec) -> Markup {
    let rise = number(
        "Rise, ms",
        "Growing help covers 63% of a change in this time",
        "/smoothing/rise_ms",
        Some(spec.rise_ms),
    );
    let fall = number(
        "Fall, ms",
        "Shrinking help covers 63% of a change in this time",
        "/smoothing/fall_ms",
        Some(spec.fall_ms),
    );
    let dead_band = number(
        "Dead band",
        "Changes below this share of the value wait, which saves the engine's writes",
        "/smoothing/dead_band",
        Some(spec.dead_band),
    );
    html! { (rise) (fall) (dead_band) }
}

/// Draws help as the runtime gives it, when the estimate rises at once and later falls.
pub(super) fn step_response(smoothing: SmoothingSpec) -> Markup {
    // A factor of 2 has a strength of 1, so the strength is the share of the help that is given.
    let groups = vec![GroupSpec::new("help", Curve::Points(vec![[HIGH_MS, 2.0]]))];
    let spec = ProfileSpec { smoothing, groups, ..Default::default() };
    let mut player = Compensator::new(Profile::new(spec).unwrap_or_default());
    let slowest_s = smoothing.rise_ms.max(smoothing.fall_ms) / 1000.0;
    let length_s = (TIME_CONSTANTS_SHOWN * slowest_s).ceil().clamp(MIN_LENGTH_S, MAX_LENGTH_S);

    let mut latency_line = Vec::new();
    let mut help_line = Vec::new();
    for step in 0..=STEPS {
        let time_s = length_s * f64::from(step) / f64::from(STEPS);
        let latency_ms = if HIGH_STEPS.contains(&step) { HIGH_MS } else { 0.0 };
        player.update(Duration::from_secs_f64(time_s));
        player.set_override(Some(latency_ms));
        latency_line.push([time_s, latency_ms]);
        help_line.push([time_s, 100.0 * player.strength("help")]);
    }

    let plot = Plot::new(PLOT_SIZE, [0.0, length_s], [0.0, 100.0]);
    html! {
        svg viewBox=(plot.view_box()) role="img" aria-label=(DESCRIPTION) {
            title { (DESCRIPTION) }
            (plot.grid("s"))
            (plot.line("faint", latency_line))
            (plot.line("accent", help_line))
        }
    }
}

//! The settings that apply to the whole profile, and the text of its file.

use lagfair::spec::{LatencySpec, PersonalSpec};
use maud::{Markup, html};

use super::fields::{number, toggle};
use super::smoothing;
use crate::edit::workbench::Workbench;

/// The page shows no more of the file's text than this.
const MAX_TEXT_BYTES: usize = 100_000;

pub(super) fn settings(workbench: &Workbench) -> Markup {
    let spec = workbench.document.profile().spec();
    let text = workbench.document.text();
    let shown_text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let personal_toggle = toggle(
        "Less help for strong players",
        "The game must report each player's results",
        "/personal",
        spec.personal.is_some(),
    );
    html! {
        section #settings {
            details {
                summary { "The whole profile" }
                div.fields { (smoothing::fields(&spec.smoothing)) }
                div.fields { (latency_fields(&spec.latency)) }
                (personal_toggle)
                div.fields {
                    @if let Some(personal) = &spec.personal { (personal_fields(personal)) }
                }
            }
            details {
                summary { "The file" }
                pre #text tabindex="0" { (shown_text) }
            }
        }
    }
}

fn latency_fields(spec: &LatencySpec) -> Markup {
    let spike = number(
        "Spike, ms",
        "A rise that lasts less than this is ignored",
        "/latency/spike_ms",
        Some(spec.spike_ms),
    );
    let timeout = number(
        "Timeout, ms",
        "Help ends after this long without a sample",
        "/latency/timeout_ms",
        Some(spec.timeout_ms),
    );
    let jitter_margin = number(
        "Jitter margin",
        "This many times the jitter is added to the latency",
        "/latency/jitter_margin",
        Some(spec.jitter_margin),
    );
    let offset = number(
        "Offset, ms",
        "Added to every estimate, for capture, encoding and display",
        "/latency/offset_ms",
        Some(spec.offset_ms),
    );
    html! { (spike) (timeout) (jitter_margin) (offset) }
}

fn personal_fields(spec: &PersonalSpec) -> Markup {
    let rate = number(
        "Rate",
        "The share of the help that twice the intended result takes away",
        "/personal/rate",
        Some(spec.rate),
    );
    let least = number(
        "Least",
        "The share of the help that everyone keeps",
        "/personal/least",
        Some(spec.least),
    );
    html! { (rate) (least) }
}

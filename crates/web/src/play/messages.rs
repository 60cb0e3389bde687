//! What the play page and the host say to each other.

use lagfair::trial::{Outcome, Values};
use lagfair_games::live::{Canvas, Input, Overlays, Phase};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromPage {
    Input(Input),
    /// The frame with this number has arrived.
    Ack(u64),
    Controls(Controls),
    /// The screen's refresh rate.
    ScreenHz(f64),
    Restart,
}

/// The panel beside the game.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Controls {
    pub(super) delay_ms: f64,
    pub(super) jitter_ms: f64,
    pub(super) trace: String,
    pub(super) help: Help,
    pub(super) profile: String,
    /// Each attribute's value under manual help.
    pub(super) manual: Values,
    /// A simulated player plays.
    pub(super) watch: bool,
    #[serde(flatten)]
    pub(super) overlays: Overlays,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Help {
    #[default]
    Off,
    Automatic,
    Manual,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ToPage {
    Frame(Frame),
    /// Elements that replace those with the same ids.
    Html(String),
}

#[derive(Debug, Serialize)]
pub(super) struct Frame {
    pub(super) number: u64,
    pub(super) phase: Phase,
    /// How many of the page's inputs it shows the effect of.
    pub(super) inputs: u64,
    /// How long the last of those waited for a tick.
    pub(super) waited_ms: f32,
    /// How long after its time the tick began.
    pub(super) late_ms: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) outcome: Option<Outcome>,
    #[serde(flatten)]
    pub(super) canvas: Canvas,
}

//! What the play page and the host say to each other.

use lagfair::trial::Values;
use lagfair_games::live::{Input, Overlays};
use serde::{Deserialize, Serialize};

use crate::host::Frame;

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

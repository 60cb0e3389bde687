//! What the play page and the host say to each other.

use std::sync::LazyLock;

use lagfair::trial::Values;
use lagfair_games::live::Overlays;
use maud::Markup;
use serde::{Deserialize, Serialize};

use crate::game_stream::StreamMessage;
use crate::host::to_json;

/// Tells this run of the server from any other. A page that is left from another run forgets its
/// choices and reloads, so that it cannot overrule this run's options.
pub(super) static RUN: LazyLock<u32> = LazyLock::new(|| getrandom::u32().unwrap_or_default());

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromPage {
    Controls(Controls),
    Restart,
    #[serde(untagged)]
    Stream(StreamMessage),
}

/// The values of the panel beside the game.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Controls {
    pub(super) delay_ms: f64,
    pub(super) jitter_ms: f64,
    /// The name of the chosen trace.
    pub(super) trace: String,
    pub(super) help: HelpMode,
    /// The key of the chosen profile.
    pub(super) profile: String,
    /// Each attribute's value under manual help.
    pub(super) manual: Values,
    /// Whether a simulated player plays.
    pub(super) watch: bool,
    #[serde(flatten)]
    pub(super) overlays: Overlays,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum HelpMode {
    #[default]
    Off,
    Automatic,
    Manual,
}

#[derive(Debug, Serialize)]
struct PageUpdate {
    html: String,
    run: u32,
}

/// Returns the message that makes these elements replace those with the same ids.
pub(super) fn page_update(parts: Markup) -> String {
    to_json(&PageUpdate { html: parts.into_string(), run: *RUN })
}

use std::time::Duration;

use super::Timeline;
use crate::clock::millis;

/// Time warp: an input is judged against the state that the player saw when they made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimeWarp {
    /// The longest rewind, which bounds how late another player can be hit behind cover.
    pub cap: Duration,
}

impl TimeWarp {
    /// A timeline long enough for any rewind.
    pub fn timeline<T>(&self) -> Timeline<T> {
        Timeline::new(self.cap)
    }

    /// How far back to judge: the profile's `wanted_ms`, but no further than the cap, or than the
    /// player's latency. Nobody saw anything older than that.
    pub fn rewind(&self, wanted_ms: f64, latency_ms: Option<f64>) -> Duration {
        millis(wanted_ms).min(millis(latency_ms.unwrap_or(0.0))).min(self.cap)
    }
}

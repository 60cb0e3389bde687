use std::time::Duration;

use super::{Motion, Timeline, share};
use crate::Compensator;
use crate::clock::millis;

/// Delay made visible, as data for any renderer. Each is `None` while there is nothing to show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Decorators {
    /// The delay at which a gauge is full.
    pub full_ms: f64,
    /// The jitter at which its gauge is full.
    pub full_jitter_ms: f64,
    /// The share of a round trip that input takes to reach the game. Hosts do not measure it.
    pub uplink_share: f64,
    /// The latencies between which a future ghost fades out, if it does.
    pub fade_ms: Option<[f64; 2]>,
}

/// An amount of delay.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gauge {
    /// For a label.
    pub ms: f64,
    /// From 0 to 1, for a length or a colour.
    pub level: f32,
}

/// A see-through copy of an object at another time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ghost<const N: usize> {
    /// Where to draw it.
    pub position: [f32; N],
    /// Above 0, and at most 1.
    pub opacity: f32,
}

impl Default for Decorators {
    fn default() -> Self {
        Self { full_ms: 250.0, full_jitter_ms: 30.0, uplink_share: 0.5, fade_ms: None }
    }
}

impl Decorators {
    /// From an input to its showing on screen.
    pub fn round_trip(&self, player: &Compensator) -> Option<Gauge> {
        Some(gauge(player.latency_ms()?, self.full_ms))
    }

    /// How much the round trip varies.
    pub fn jitter(&self, player: &Compensator) -> Option<Gauge> {
        Some(gauge(player.jitter_ms()?, self.full_jitter_ms))
    }

    /// One way, from the player to the game.
    pub fn uplink(&self, player: &Compensator) -> Option<Gauge> {
        Some(gauge(player.latency_ms()? * f64::from(share(self.uplink_share)), self.full_ms))
    }

    /// One way, from the game to the player.
    pub fn downlink(&self, player: &Compensator) -> Option<Gauge> {
        Some(gauge(player.latency_ms()? - self.uplink(player)?.ms, self.full_ms))
    }

    /// From one player's acting to another's seeing it, for a third party who watches both.
    pub fn between(&self, actor: &Compensator, watcher: &Compensator) -> Option<Gauge> {
        Some(gauge(self.uplink(actor)?.ms + self.downlink(watcher)?.ms, self.full_ms))
    }

    /// Where an object was in the frame that this player's input now answers.
    pub fn past<const N: usize>(
        &self,
        player: &Compensator,
        now: Duration,
        timeline: &Timeline<[f32; N]>,
        strength: f64,
    ) -> Option<Ghost<N>>
    where
        [f32; N]: crate::Scalable,
    {
        ghost(timeline.at(now.checked_sub(millis(player.latency_ms()?))?)?, share(strength))
    }

    /// Where an object will be when an input that this player makes now takes effect.
    pub fn future<const N: usize>(
        &self,
        player: &Compensator,
        motion: Motion<N>,
        strength: f64,
    ) -> Option<Ghost<N>> {
        let then = motion.at.saturating_add(millis(player.latency_ms()?));
        ghost(motion.position_at(then), self.shadow_opacity(player, strength))
    }

    /// The opacity of a future ghost. A client that draws one at its own pointer needs only this.
    pub fn shadow_opacity(&self, player: &Compensator, strength: f64) -> f32 {
        let latency_ms = player.latency_ms().unwrap_or(0.0);
        let left = |[from, to]: [f64; 2]| share((to - latency_ms) / (to - from).max(0.0));
        share(strength) * self.fade_ms.map_or(1.0, left)
    }
}

fn gauge(ms: f64, full_ms: f64) -> Gauge {
    Gauge { ms, level: share(ms / full_ms) }
}

fn ghost<const N: usize>(position: [f32; N], opacity: f32) -> Option<Ghost<N>> {
    let shows = opacity > 0.0 && position.iter().all(|part| part.is_finite());
    shows.then_some(Ghost { position, opacity })
}

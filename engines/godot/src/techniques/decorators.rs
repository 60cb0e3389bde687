//! Gauges and ghosts.

use std::time::Duration;

use godot::prelude::*;
use lagfair::technique::{Decorators, Gauge, Ghost, Motion};

use super::timing::LagfairTimeline;
use crate::player::read_player;
use crate::session::Session;
use crate::variant::{vector, vector_like};

/// Delay made visible. `player` is `Lagfair` or a `LagfairPlayer`. A gauge is a dictionary of `ms`
/// and `level`, and a ghost one of `position` and `opacity`. Each is empty with nothing to show.
#[derive(GodotClass)]
#[class(init)]
struct LagfairDecorators {
    /// The delay at which a gauge is full.
    #[var]
    #[init(val = Decorators::default().full_ms)]
    full_ms: f64,
    /// The jitter at which its gauge is full.
    #[var]
    #[init(val = Decorators::default().full_jitter_ms)]
    full_jitter_ms: f64,
    /// The share of a round trip that input takes to reach the game.
    #[var]
    #[init(val = Decorators::default().uplink_share)]
    uplink_share: f64,
    /// The latencies between which a future ghost fades out. With zeros, it never does.
    #[var]
    fade_ms: Vector2,
}

#[godot_api]
impl LagfairDecorators {
    /// From an input to its showing on screen.
    #[func]
    fn round_trip(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().round_trip(player)))
    }

    /// How much the round trip varies.
    #[func]
    fn jitter(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().jitter(player)))
    }

    /// One way, from the player to the game.
    #[func]
    fn uplink(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().uplink(player)))
    }

    /// One way, from the game to the player.
    #[func]
    fn downlink(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().downlink(player)))
    }

    /// From one player's acting to another's seeing it.
    #[func]
    fn between(&self, actor: Gd<Node>, watcher: Gd<Node>) -> VarDictionary {
        gauge(
            read_player(&actor, |actor| {
                read_player(&watcher, |watcher| self.rule().between(actor, watcher))
            })
            .flatten(),
        )
    }

    /// Where an object was in the frame that this player's input now answers.
    #[func]
    fn past(
        &self,
        player: Gd<Node>,
        timeline: Gd<LagfairTimeline>,
        strength: f64,
    ) -> VarDictionary {
        let LagfairTimeline { timeline, latest } = &*timeline.bind();
        ghost(
            latest,
            read_player(&player, |player| {
                self.rule().past(player, Session::time(), timeline, strength)
            }),
        )
    }

    /// Where an object will be when an input that this player makes now takes effect.
    #[func]
    fn future(
        &self,
        player: Gd<Node>,
        position: Variant,
        velocity: Variant,
        strength: f64,
    ) -> VarDictionary {
        let motion =
            Motion { at: Duration::ZERO, position: vector(&position), velocity: vector(&velocity) };
        ghost(
            &position,
            read_player(&player, |player| self.rule().future(player, motion, strength)),
        )
    }

    fn rule(&self) -> Decorators {
        let Self { full_ms, full_jitter_ms, uplink_share, fade_ms } = *self;
        let fade_ms = (fade_ms != Vector2::ZERO).then(|| fade_ms.to_array().map(f64::from));
        Decorators { full_ms, full_jitter_ms, uplink_share, fade_ms }
    }
}

fn gauge(gauge: Option<Option<Gauge>>) -> VarDictionary {
    gauge
        .flatten()
        .map(|Gauge { ms, level }| vdict! { "ms" => ms, "level" => level })
        .unwrap_or_default()
}

fn ghost(model: &Variant, ghost: Option<Option<Ghost<3>>>) -> VarDictionary {
    let entries = |Ghost { position, opacity }| vdict! { "position" => &vector_like(model, position), "opacity" => opacity };
    ghost.flatten().map(entries).unwrap_or_default()
}

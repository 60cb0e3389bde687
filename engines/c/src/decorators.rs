//! Delay made visible.

use std::time::Duration;

use lagfair::technique::{Decorators, Gauge, Ghost, Motion};

use crate::boundary::*;
use crate::player::LagfairPlayer;
use crate::timing::LagfairTimeline;

/// How delay is shown. Where a function takes one, null means 250, 30, 0.5 and no fading.
#[repr(C)]
pub struct LagfairDecorators {
    /// The delay at which a gauge is full.
    pub full_ms: f64,
    /// The jitter at which its gauge is full.
    pub full_jitter_ms: f64,
    /// The share of a round trip that input takes to reach the game.
    pub uplink_share: f64,
    /// The latencies between which a future ghost fades out. With zeros, it never does.
    pub fade_from_ms: f64,
    pub fade_to_ms: f64,
}

/// An amount of delay.
#[repr(C)]
pub struct LagfairGauge {
    pub ms: f64,
    /// From 0 to 1, for a length or a colour.
    pub level: f32,
}

/// A see-through copy of an object at another time.
#[repr(C)]
pub struct LagfairGhost {
    pub position: LagfairVec3,
    pub opacity: f32,
}

unsafe fn rule(decorators: *const LagfairDecorators) -> Decorators {
    unsafe { decorators.as_ref() }.map_or_else(Decorators::default, |given| Decorators {
        full_ms: given.full_ms,
        full_jitter_ms: given.full_jitter_ms,
        uplink_share: given.uplink_share,
        fade_ms: (given.fade_to_ms > 0.0).then_some([given.fade_from_ms, given.fade_to_ms]),
    })
}

fn gauge(gauge: Option<Gauge>) -> Outcome<LagfairGauge> {
    gauge.map(|Gauge { ms, level }| LagfairGauge { ms, level }).ok_or(LagfairStatus::Nothing)
}

fn ghost(ghost: Option<Ghost<3>>) -> Outcome<LagfairGhost> {
    let Ghost { position, opacity } = ghost.ok_or(LagfairStatus::Nothing)?;
    Ok(LagfairGhost { position: position.into(), opacity })
}

/// From an input to its showing on screen. Each gauge and ghost gives NOTHING with nothing to show.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_gauge_round_trip(
    decorators: *const LagfairDecorators,
    player: *const LagfairPlayer,
    out: *mut LagfairGauge,
) -> LagfairStatus {
    unsafe { give(out, || gauge(rule(decorators).round_trip(&shared("player", player)?.0))) }
}

/// How much the round trip varies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_gauge_jitter(
    decorators: *const LagfairDecorators,
    player: *const LagfairPlayer,
    out: *mut LagfairGauge,
) -> LagfairStatus {
    unsafe { give(out, || gauge(rule(decorators).jitter(&shared("player", player)?.0))) }
}

/// One way, from the player to the game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_gauge_uplink(
    decorators: *const LagfairDecorators,
    player: *const LagfairPlayer,
    out: *mut LagfairGauge,
) -> LagfairStatus {
    unsafe { give(out, || gauge(rule(decorators).uplink(&shared("player", player)?.0))) }
}

/// One way, from the game to the player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_gauge_downlink(
    decorators: *const LagfairDecorators,
    player: *const LagfairPlayer,
    out: *mut LagfairGauge,
) -> LagfairStatus {
    unsafe { give(out, || gauge(rule(decorators).downlink(&shared("player", player)?.0))) }
}

/// From one player's acting to another's seeing it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_gauge_between(
    decorators: *const LagfairDecorators,
    actor: *const LagfairPlayer,
    watcher: *const LagfairPlayer,
    out: *mut LagfairGauge,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            gauge(
                rule(decorators)
                    .between(&shared("actor", actor)?.0, &shared("watcher", watcher)?.0),
            )
        })
    }
}

/// Where an object was in the frame that this player's input now answers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_ghost_past(
    decorators: *const LagfairDecorators,
    player: *const LagfairPlayer,
    now_s: f64,
    timeline: *const LagfairTimeline,
    strength: f64,
    out: *mut LagfairGhost,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            let timeline = &shared("timeline", timeline)?.0;
            ghost(rule(decorators).past(
                &shared("player", player)?.0,
                time(now_s)?,
                timeline,
                strength,
            ))
        })
    }
}

/// Where an object will be when an input that this player makes now takes effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_ghost_future(
    decorators: *const LagfairDecorators,
    player: *const LagfairPlayer,
    position: LagfairVec3,
    velocity: LagfairVec3,
    strength: f64,
    out: *mut LagfairGhost,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            let motion =
                Motion { at: Duration::ZERO, position: position.into(), velocity: velocity.into() };
            ghost(rule(decorators).future(&shared("player", player)?.0, motion, strength))
        })
    }
}

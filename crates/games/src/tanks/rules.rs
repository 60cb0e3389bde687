//! BZFlag's measurements, and what a trial's settings and a player's help make of them.
//!
//! Lengths are in metres, and speeds are in metres a second.

use std::time::Duration;

use lagfair::Compensator;
use lagfair::technique::TimeWarp;

use crate::round_help::max_time_shift_ms;

pub(super) const TICK: Duration = Duration::from_millis(15);
pub(super) const TICK_S: f32 = TICK.as_secs_f32();
/// How fast a tank can turn, in radians a second.
pub(super) const TURN_RATE: f32 = 45.0_f32.to_radians();
/// The time between a tank's shots. A shot flies for just as long, so its range follows its speed.
pub(super) const RELOAD_S: f32 = 3.5;
pub(super) const RESPAWN_S: f32 = 5.0;
pub(super) const TANK_LENGTH: f32 = 6.0;
/// The radius of a tank's hitbox.
pub(super) const HIT_RADIUS: f32 = 4.3;
const TANK_SPEED: f32 = 25.0;
const SHOT_SPEED: f32 = 100.0;
const SHOT_RADIUS: f32 = 0.5;

/// Whatever a profile asks for, a shot is this fast, since bots divide by its speed.
const MIN_SHOT_SPEED: f32 = 1.0;
pub(super) const MAX_TANKS: usize = 16;
/// The index of the player's tank. It comes before all the others.
pub(super) const PLAYER: usize = 0;
pub(super) const TIME_WARP: TimeWarp = TimeWarp { cap: Duration::from_secs(1) };

/// The parts of a battle that a trial can set.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rules {
    /// The number of tanks.
    pub(super) tanks: usize,
    /// The number of teams into which the tanks are dealt.
    pub(super) teams: usize,
    /// The size of a tank, as a multiple of BZFlag's.
    pub(super) tank_size: f32,
    /// The speed of a tank, as a multiple of BZFlag's.
    pub(super) tank_speed: f32,
    /// The speed of a shot, as a multiple of BZFlag's.
    pub(super) shot_speed: f32,
    /// The radius of a shot, as a multiple of BZFlag's.
    pub(super) shot_radius: f32,
}

/// One tank's measurements, including any help.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct TankSpec {
    pub(super) hit_radius: f32,
    pub(super) speed: f32,
    pub(super) shot_speed: f32,
    pub(super) shot_radius: f32,
    /// How strongly the tank's shots bend toward an enemy.
    pub(super) magnetism: f64,
    /// How far in the past time warp starts the tank's shots.
    pub(super) rewind: Duration,
}

impl Rules {
    /// Returns the measurements of a tank with no help.
    pub(super) fn base_spec(&self) -> TankSpec {
        TankSpec {
            hit_radius: HIT_RADIUS * self.tank_size,
            speed: TANK_SPEED * self.tank_speed,
            shot_speed: SHOT_SPEED * self.shot_speed,
            shot_radius: SHOT_RADIUS * self.shot_radius,
            magnetism: 0.0,
            rewind: Duration::ZERO,
        }
    }

    /// Returns the measurements of a tank with the help that `player` gets now.
    pub(super) fn helped_spec(&self, player: &Compensator) -> TankSpec {
        let base = self.base_spec();
        TankSpec {
            hit_radius: player.scale("own_size", base.hit_radius),
            speed: player.scale("own_speed", base.speed),
            shot_speed: player.scale("own_shot_speed", base.shot_speed).max(MIN_SHOT_SPEED),
            shot_radius: player.scale("own_shot_radius", base.shot_radius),
            magnetism: player.strength("magnetism"),
            rewind: TIME_WARP.rewind(player.strength("time_warp_ms"), max_time_shift_ms(player)),
        }
    }
}

/// Returns how far into the future `player` is shown the other tanks.
pub(super) fn reckoning_ms(player: &Compensator) -> f64 {
    player.strength("reckoning_ms").min(max_time_shift_ms(player).unwrap_or(0.0))
}

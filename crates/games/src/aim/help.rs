//! The help that the aim trainer can give.

use std::time::Duration;

use lagfair::Compensator;
use lagfair::technique::TimeWarp;

use super::rules::Rules;
use crate::round_help::max_time_shift_ms;

pub(super) const TIME_WARP: TimeWarp = TimeWarp { cap: Duration::from_millis(500) };
/// Magnetism at full strength bends a shot by up to this many radians.
const MAX_BEND: f32 = 0.3;

/// The values that a player's help gives this game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Help {
    /// The length of a side of the invisible square that a shot must hit.
    pub(super) hitbox_m: f64,
    /// The widest angle by which a shot bends toward the target, in radians.
    pub(super) bend: f32,
    /// How strongly the crosshair slows down near the target.
    pub(super) friction: f64,
    /// How strongly the crosshair follows the target.
    pub(super) adhesion: f64,
    /// How far in the past time warp judges a shot.
    pub(super) rewind: Duration,
}

impl Help {
    /// Returns the help that `player` gets now.
    pub(super) fn new(player: &Compensator, rules: &Rules) -> Self {
        Self {
            hitbox_m: player.scale("hitbox", rules.target_size_m),
            bend: MAX_BEND * player.strength("magnetism").min(1.0) as f32,
            friction: player.strength("friction"),
            adhesion: player.strength("adhesion"),
            rewind: TIME_WARP.rewind(player.strength("time_warp_ms"), max_time_shift_ms(player)),
        }
    }
}

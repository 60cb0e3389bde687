//! The help that Spectres can give.

use lagfair::Compensator;
use lagfair::technique::{Foresight, Magnetism, Steering};

use super::rules::{SHIP_RADIUS, SHIP_SPEED};

/// Bends the player's shots toward the enemy that is nearest to their aim.
pub(super) const MAGNETISM: Magnetism =
    Magnetism { cone: 0.45, range: 1200.0, turn_rate: 1.5, hysteresis: 0.03 };
/// Pushes the ship away from any bullet that is near, as in the paper.
pub(super) const PROXIMITY_STEERING: Steering =
    Steering { clearance: 50.0, top_speed: SHIP_SPEED, foresight: Foresight::Proximity };
/// Pushes the ship away from the bullets that will soon pass near it.
pub(super) const PREDICTIVE_STEERING: Steering =
    Steering { foresight: Foresight::Predictive { horizon_s: 0.4 }, ..PROXIMITY_STEERING };

/// The values that a player's help gives this game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Help {
    /// The strength of [`MAGNETISM`].
    pub(super) magnetism: f64,
    /// The strength of [`PROXIMITY_STEERING`].
    pub(super) proximity_steering: f64,
    /// The strength of [`PREDICTIVE_STEERING`].
    pub(super) predictive_steering: f64,
    /// The radius of the ship's hitbox.
    pub(super) ship_radius: f32,
    /// The size of an enemy's hitbox, as a multiple of its drawn size.
    pub(super) enemy_hitbox_factor: f32,
}

impl Help {
    /// Returns the help that `player` gets now.
    pub(super) fn new(player: &Compensator) -> Self {
        Self {
            magnetism: player.strength("magnetism"),
            proximity_steering: player.strength("proximity_steering"),
            predictive_steering: player.strength("predictive_steering"),
            ship_radius: player.scale("ship_hitbox", SHIP_RADIUS),
            enemy_hitbox_factor: player.scale("enemy_hitbox", 1.0),
        }
    }
}

//! The help that Flappy Bird can give.

use lagfair::Compensator;

use super::flight::{FLAP_SPEED, GRAVITY, Physics};

/// The base height of the gap between two pipes, in pixels.
pub(super) const GAP: f64 = 100.0;
/// Whatever a profile asks for, there is this much gravity, since the bird's path divides by it.
const MIN_GRAVITY: f64 = 1.0;

/// The values that a player's help gives this game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Help {
    pub(super) physics: Physics,
    /// The height of the gap between two pipes, in pixels.
    pub(super) gap: f64,
}

impl Help {
    /// Returns the help that `player` gets now.
    pub(super) fn new(player: &Compensator) -> Self {
        let gravity = player.scale("gravity", GRAVITY).max(MIN_GRAVITY);
        let flap_speed = player.scale("flap", FLAP_SPEED);
        Self {
            physics: Physics::from_flap_speed(gravity, flap_speed),
            gap: player.scale("gap", GAP),
        }
    }
}

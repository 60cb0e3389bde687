//! The help that Pong can give.

use lagfair::Compensator;
use lagfair::technique::Decorators;

use super::rules::{COURT_SIZE, Rules};

/// The shadow starts to fade at this share of the latency at which it is gone.
const FADE_START_SHARE: f64 = 0.5;
// Whatever a profile asks for, the ball's speed stays within these limits.
const MIN_BALL_PX_S: f64 = 1.0;
const MAX_BALL_PX_S: f64 = 10_000.0;

/// The values that a player's help gives this game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Help {
    /// The length of the player's paddle.
    pub(super) paddle_px: f64,
    /// The ball's speed, in pixels a second.
    pub(super) ball_px_s: f64,
    /// How much longer the ball takes to cross the river.
    pub(super) river_s: f64,
    /// How visible the shadow is, from 0 to 1.
    pub(super) shadow: f64,
}

impl Help {
    /// Returns the help that `player` gets now.
    pub(super) fn new(player: &Compensator, rules: &Rules) -> Self {
        let fade_ms = rules.shadow_gone_ms.map(|gone_ms| [FADE_START_SHARE * gone_ms, gone_ms]);
        let decorators = Decorators { fade_ms, ..Default::default() };
        let ball_px_s = player.scale("ball_speed", rules.ball_px_s);
        Self {
            paddle_px: player.scale("paddle_size", rules.paddle_px).min(COURT_SIZE.y),
            ball_px_s: ball_px_s.clamp(MIN_BALL_PX_S, MAX_BALL_PX_S),
            river_s: player.strength("river_ms") / 1000.0,
            shadow: decorators.shadow_opacity(player, player.strength("shadow")).into(),
        }
    }

    /// Returns the nearest place to `y` for the middle of the player's paddle, within the court.
    pub(super) fn clamp_paddle(&self, y: f64) -> f64 {
        y.clamp(self.paddle_px / 2.0, COURT_SIZE.y - self.paddle_px / 2.0)
    }
}

//! The measurements of the court, and the parts of Pong that a trial can set.
//!
//! Positions are in the court's pixels, from its top left corner.

use glam::DVec2;

/// The size of the paper's court.
pub(super) const COURT_SIZE: DVec2 = DVec2::new(300.0, 200.0);
pub(super) const BALL_RADIUS: f64 = 3.0;
pub(super) const RIVER_LEFT: f64 = 135.0;
pub(super) const RIVER_RIGHT: f64 = 165.0;

/// The paddles, the ball and the length of a round, before any help.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rules {
    /// The length of a paddle.
    pub(super) paddle_px: f64,
    /// The ball's speed, in pixels a second.
    pub(super) ball_px_s: f64,
    pub(super) round_s: f64,
    /// The latency at which the shadow has faded out, or `None` if it never fades.
    pub(super) shadow_gone_ms: Option<f64>,
}

/// One end of the court.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// The left end.
    Player,
    /// The right end.
    Computer,
}

impl Side {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Player => Self::Computer,
            Self::Computer => Self::Player,
        }
    }

    /// Returns the x coordinate of the ball's centre when it meets this side's paddle.
    pub(super) fn paddle_x(self) -> f64 {
        match self {
            Self::Player => 15.0,
            Self::Computer => 285.0,
        }
    }

    /// Returns the x coordinate of the ball's centre when it meets the wall behind the paddle.
    pub(super) fn wall_x(self) -> f64 {
        match self {
            Self::Player => BALL_RADIUS,
            Self::Computer => COURT_SIZE.x - BALL_RADIUS,
        }
    }
}

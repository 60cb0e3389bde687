//! The generator of enemy fire.

use std::f32::consts::TAU;

use glam::Vec2;

/// How the bullets of a volley are laid out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// One behind another.
    Line,
    /// Evenly all round.
    Circle,
    /// Evenly all round, and turned by this many radians with each volley.
    Spiral(f32),
}

/// One gun's way of firing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pattern {
    /// The layout.
    pub shape: Shape,
    /// Volleys a second.
    pub fire_rate: f32,
    /// Bullets in a volley.
    pub count: u32,
    /// The fastest one's, in pixels a second.
    pub speed: f32,
    /// Whether a volley is aimed at the player, or straight down the screen.
    pub lock_on: bool,
}

/// Each bullet of a line is this much slower than the one ahead.
const LINE_STRETCH: f32 = 0.9;

impl Pattern {
    /// The velocities of a gun's `volley`th volley, where the player lies along `to_player`.
    pub(crate) fn volley(self, volley: u32, to_player: Vec2) -> impl Iterator<Item = Vec2> {
        let ahead =
            if self.lock_on { to_player.normalize_or(Vec2::Y) } else { Vec2::Y } * self.speed;
        let around = Vec2::from_angle(TAU / self.count as f32);
        let (first, step) = match self.shape {
            Shape::Line => (ahead, Vec2::X * LINE_STRETCH),
            Shape::Circle => (ahead, around),
            Shape::Spiral(turn) => (Vec2::from_angle(turn * volley as f32).rotate(ahead), around),
        };
        std::iter::successors(Some(first), move |last| Some(step.rotate(*last)))
            .take(self.count as usize)
    }
}

//! The patterns in which enemies fire their bullets.

use std::f32::consts::TAU;

use glam::Vec2;

/// How the bullets of a volley are laid out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// The bullets follow one another in one direction.
    Line,
    /// The bullets spread evenly in all directions.
    Circle,
    /// The bullets form a circle that turns by this many radians with each volley.
    Spiral(f32),
}

/// One gun's way of firing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pattern {
    pub(super) shape: Shape,
    /// The number of volleys in a second.
    pub(super) fire_rate: f32,
    /// The number of bullets in a volley.
    pub(super) count: u32,
    /// The speed of the fastest bullet, in pixels a second.
    pub(super) speed: f32,
    /// Whether a volley is aimed at the player. If not, it points straight down the screen.
    pub(super) is_aimed: bool,
}

/// Each bullet of a line has this share of the speed of the one ahead.
const LINE_SPEED_RATIO: f32 = 0.9;

impl Pattern {
    /// Returns the velocity of each bullet in a volley, for a gun that has fired `earlier_volleys`.
    pub(super) fn volley(
        self,
        earlier_volleys: u32,
        to_player: Vec2,
    ) -> impl Iterator<Item = Vec2> {
        let aim = if self.is_aimed { to_player.normalize_or(Vec2::Y) } else { Vec2::Y };
        let mut first = aim * self.speed;
        if let Shape::Spiral(turn) = self.shape {
            first = Vec2::from_angle(turn * earlier_volleys as f32).rotate(first);
        }
        // `rotate` multiplies two vectors as complex numbers, so this step can slow each bullet
        // down or turn it.
        let step = match self.shape {
            Shape::Line => Vec2::X * LINE_SPEED_RATIO,
            Shape::Circle | Shape::Spiral(_) => Vec2::from_angle(TAU / self.count as f32),
        };
        std::iter::successors(Some(first), move |last| Some(step.rotate(*last)))
            .take(self.count as usize)
    }
}

//! The ball's path, as a formula of time.
//!
//! The path is worked out as a straight line, as though there were no walls above and below. It is
//! then folded back into the court, so that the ball can be found at any time without stepping.

use glam::DVec2;

use super::help::Help;
use super::rules::{BALL_RADIUS, COURT_SIZE, RIVER_LEFT, RIVER_RIGHT, Side};

/// The ball's path from one paddle or end wall to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Flight {
    pub(super) start_s: f64,
    pub(super) end_s: f64,
    start: DVec2,
    /// The ball's velocity at the start, in pixels a second.
    pub(super) velocity: DVec2,
    pub(super) end_x: f64,
    /// The time that the river adds to this flight.
    river_s: f64,
}

impl Flight {
    pub(super) fn new(
        start_s: f64,
        start: DVec2,
        velocity: DVec2,
        end_x: f64,
        help: &Help,
    ) -> Self {
        let crosses_river = start.x.min(end_x) < RIVER_LEFT && start.x.max(end_x) > RIVER_RIGHT;
        let river_s = if crosses_river { help.river_s } else { 0.0 };
        let end_s = start_s + (end_x - start.x) / velocity.x + river_s;
        Self { start_s, end_s, start, velocity, end_x, river_s }
    }

    /// Returns the side toward which the ball moves.
    pub(super) fn toward(&self) -> Side {
        if self.velocity.x > 0.0 { Side::Computer } else { Side::Player }
    }

    /// Returns whether the flight ends where the paddle of `side` could return the ball.
    pub(super) fn ends_at_paddle(&self, side: Side) -> bool {
        self.toward() == side && self.end_x == side.paddle_x()
    }

    /// Returns the ball's centre at `time_s`.
    #[inline]
    pub(super) fn position(&self, time_s: f64) -> DVec2 {
        let unfolded = self.unfolded_position(time_s);
        DVec2::new(unfolded.x, fold(unfolded.y).y)
    }

    /// Returns the ball's direction at the end of the flight, as a unit vector.
    #[inline]
    pub(super) fn final_direction(&self) -> DVec2 {
        let y_sign = fold(self.unfolded_position(self.end_s).y).y_sign;
        DVec2::new(self.velocity.x, self.velocity.y * y_sign).normalize()
    }

    /// Predicts at `time_s` the y coordinate at which the flight will end.
    ///
    /// The rest of the path is taken to be `slope_factor` times as steep as it is, so a factor of 1
    /// gives the true answer.
    #[inline]
    pub(super) fn predict_end_y(&self, time_s: f64, slope_factor: f64) -> f64 {
        let ball = self.unfolded_position(time_s);
        let drop = slope_factor * self.velocity.y * (self.end_x - ball.x) / self.velocity.x;
        fold(ball.y + drop).y
    }

    /// Returns where the ball would be if there were no walls above and below.
    #[inline]
    fn unfolded_position(&self, time_s: f64) -> DVec2 {
        let elapsed_s = time_s.clamp(self.start_s, self.end_s) - self.start_s;
        let near_bank = if self.velocity.x < 0.0 { RIVER_RIGHT } else { RIVER_LEFT };
        let since_bank_s = elapsed_s - (near_bank - self.start.x) / self.velocity.x;
        let crossing_s = (RIVER_RIGHT - RIVER_LEFT) / self.velocity.x.abs() + self.river_s;
        let lost_s = self.river_s * (since_bank_s / crossing_s).clamp(0.0, 1.0);
        self.start + self.velocity * (elapsed_s - lost_s)
    }
}

/// The ball after its bounces off the walls above and below.
struct Folded {
    y: f64,
    /// This is -1 after an odd number of bounces, and 1 after an even number.
    y_sign: f64,
}

#[inline]
fn fold(unfolded_y: f64) -> Folded {
    let free_height = COURT_SIZE.y - 2.0 * BALL_RADIUS;
    // The path repeats each time that the ball has gone down the court and back up.
    let period = 2.0 * free_height;
    let from_top = unfolded_y - BALL_RADIUS;
    let phase = from_top - period * (from_top / period).floor();
    if phase <= free_height {
        Folded { y: BALL_RADIUS + phase, y_sign: 1.0 }
    } else {
        Folded { y: BALL_RADIUS + period - phase, y_sign: -1.0 }
    }
}

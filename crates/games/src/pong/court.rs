//! How the ball rebounds, how the computer plays, and how a round is scored.

use glam::DVec2;
use lagfair_players::Dice;

use super::flight::Flight;
use super::help::Help;
use super::rules::{BALL_RADIUS, COURT_SIZE, Rules, Side};
use crate::trials::GAME_STREAM;

/// The ball leaves a paddle at a random angle of up to this much from the horizontal.
const MAX_REBOUND_ANGLE: f64 = 50.0_f64.to_radians();
/// The speed of the computer's paddle, in pixels a second.
const COMPUTER_PX_S: f64 = 90.0;

/// The misses and returns so far.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) player_misses: u32,
    pub(super) player_returns: u32,
    pub(super) computer_misses: u32,
}

impl Tally {
    /// Records a ball that reached the paddle of `side`, or passed it.
    fn record(&mut self, side: Side, is_returned: bool) {
        match (side, is_returned) {
            (Side::Player, true) => self.player_returns += 1,
            (Side::Player, false) => self.player_misses += 1,
            (Side::Computer, true) => {}
            (Side::Computer, false) => self.computer_misses += 1,
        }
    }
}

/// One round against the computer. The ball never stops: a missed one bounces off the end wall.
#[derive(Debug, Clone)]
pub(super) struct Court {
    rules: Rules,
    flight: Flight,
    /// Where the middle of the computer's paddle was when this flight began.
    computer_start_y: f64,
    tally: Tally,
    dice: Dice,
}

impl Court {
    /// Serves the ball from the middle toward the computer. `seed` picks the angles of rebound.
    pub(super) fn new(rules: Rules, seed: u32, help: &Help) -> Self {
        let mut dice = Dice::new(seed, GAME_STREAM);
        let velocity = random_rebound(&mut dice, Side::Computer) * help.ball_px_s;
        let flight = Flight::new(0.0, COURT_SIZE / 2.0, velocity, Side::Computer.paddle_x(), help);
        Self { rules, flight, computer_start_y: COURT_SIZE.y / 2.0, tally: Tally::default(), dice }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(super) fn tally(&self) -> Tally {
        self.tally
    }

    /// Returns the ball's current flight.
    pub(super) fn flight(&self) -> &Flight {
        &self.flight
    }

    /// Returns the middle of the computer's paddle, at a time during the current flight.
    ///
    /// The computer knows where the ball will arrive, and misses only if it is too slow.
    pub(super) fn computer_y(&self, time_s: f64) -> f64 {
        let flight = &self.flight;
        let goal_y = match flight.toward() {
            Side::Computer => flight.predict_end_y(flight.start_s, 1.0),
            Side::Player => COURT_SIZE.y / 2.0,
        };
        let max_travel = COMPUTER_PX_S * (time_s - flight.start_s).max(0.0);
        let travel = (goal_y - self.computer_start_y).clamp(-max_travel, max_travel);
        let half_paddle = self.rules.paddle_px / 2.0;
        (self.computer_start_y + travel).clamp(half_paddle, COURT_SIZE.y - half_paddle)
    }

    /// Plays on until `time_s`. `pointer_y` says where the player holds their paddle at any time.
    #[inline]
    pub(super) fn advance_to(
        &mut self,
        time_s: f64,
        help: &Help,
        mut pointer_y: impl FnMut(f64) -> f64,
    ) {
        while self.flight.end_s <= time_s {
            self.start_next_flight(help, &mut pointer_y);
        }
    }

    /// Decides what becomes of the ball at the end of its current flight.
    #[inline]
    fn start_next_flight(&mut self, help: &Help, pointer_y: impl FnOnce(f64) -> f64) {
        let now_s = self.flight.end_s;
        let side = self.flight.toward();
        let ball = self.flight.position(now_s).with_x(self.flight.end_x);
        self.computer_start_y = self.computer_y(now_s);
        let touches = |paddle_y: f64, paddle_px: f64| {
            (ball.y - paddle_y).abs() <= paddle_px / 2.0 + BALL_RADIUS
        };
        let is_level_with_paddle = match side {
            Side::Player => touches(help.clamp_paddle(pointer_y(now_s)), help.paddle_px),
            Side::Computer => touches(self.computer_start_y, self.rules.paddle_px),
        };

        let mut direction = self.flight.final_direction();
        let mut end_x = side.opposite().paddle_x();
        if self.flight.ends_at_paddle(side) {
            self.tally.record(side, is_level_with_paddle);
            // A miss draws an angle too, so that it leaves the later rebounds as they were.
            let rebound = random_rebound(&mut self.dice, side.opposite());
            if is_level_with_paddle {
                direction = rebound;
            } else {
                end_x = side.wall_x();
            }
        } else {
            // The ball was missed, and has now reached the end wall.
            direction.x = -direction.x;
        }
        self.flight = Flight::new(now_s, ball, direction * help.ball_px_s, end_x, help);
    }
}

/// Returns a unit vector that points toward one side of the court, at a random angle.
fn random_rebound(dice: &mut Dice, toward: Side) -> DVec2 {
    let rightward = DVec2::from_angle(dice.between(-MAX_REBOUND_ANGLE..MAX_REBOUND_ANGLE));
    match toward {
        Side::Computer => rightward,
        Side::Player => rightward.with_x(-rightward.x),
    }
}

//! What a reference game implements so that it can be played in real time.

use glam::Vec2;
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial, TrialError};

use super::canvas::Canvas;
use super::input::InputState;

/// Who plays a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pilot {
    /// A person plays, by sending input. Their latency is real, so the trial's latency is not used.
    Person,
    /// The simulated player whom the trial names plays, under the trial's latency.
    Simulated,
}

/// A shot that a person fired.
///
/// Positions are `[right, down]`, in the game's own unit. That is metres in the aim trainer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// Where the shot landed.
    pub impact: [f64; 2],
    /// Where the target's centre was.
    pub target: [f64; 2],
    /// Whether the shot counted as a hit.
    pub hit: bool,
}

/// One game in play. Times are in seconds from the end of the countdown.
pub(crate) trait LiveGame: Send {
    /// Plays on until `now_s`, with the help that `player` gets at this moment.
    fn advance_to(&mut self, now_s: f64, input: &InputState, player: &Compensator);

    /// Handles a press of the fire button, at the time last advanced to.
    fn fire(&mut self, _player: &Compensator) {}

    /// Returns the shot that the last press fired, once, in a game whose shots land at once.
    fn take_shot(&mut self) -> Option<Shot> {
        None
    }

    /// Handles a move of a locked mouse, in the mouse's own counts.
    fn look(&mut self, _counts: Vec2) {}

    /// Tells `player` how well they have done since the last call, in a game that gives strong
    /// players less help.
    fn report_results(&mut self, _player: &mut Compensator) {}

    /// Returns the result, once the round has ended.
    fn outcome(&self) -> Option<Outcome>;

    /// Draws the game at the time last advanced to.
    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool);

    /// Returns the position on the canvas of the object that gets past and future ghosts, such as
    /// the ball.
    fn ghost_anchor(&self) -> Option<Vec2>;

    /// Returns the base value of `attribute`, or `None` if no factor multiplies that attribute.
    fn base_value(&self, attribute: &str) -> Option<f64>;
}

/// A started game, or the reason why the trial was refused.
pub(crate) type StartResult = Result<Box<dyn LiveGame>, TrialError>;

/// The function that starts a game for a trial.
pub(crate) type StartFn = fn(&Trial, Pilot, &Compensator) -> StartResult;

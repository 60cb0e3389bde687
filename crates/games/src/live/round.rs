//! One round in real time: its title card, its countdown, the game and its results.

use std::time::Duration;

use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial, TrialError};
use serde::{Deserialize, Serialize};

use super::decorators::{self, Trail};
use super::{Button, Canvas, Cursor, Input, InputState, LiveGame, Pilot, Shot, hud};
use crate::reference::ReferenceGame;

const COUNTDOWN: Duration = Duration::from_secs(3);
/// The results ignore presses for this long, so that one meant for the game cannot dismiss them.
const RESULTS_HOLD: Duration = Duration::from_secs(1);
/// A simulated player's results are dismissed after this long.
const SIMULATED_RESULTS_TIME: Duration = Duration::from_secs(3);

/// The optional drawings over a game. The default has none of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    /// Whether to outline the shapes that hits are judged by.
    pub hitboxes: bool,
    /// Whether to show gauges of the latency and the jitter.
    pub gauges: bool,
    /// Whether to mark where the game's main object was, and where it will be, given the latency.
    pub ghosts: bool,
}

/// How far a round has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The title card shows, and the round waits for the fire button.
    Ready,
    /// The round counts down three seconds to its start.
    Countdown,
    /// The game is being played.
    Playing,
    /// The game has ended, and its results show.
    Over,
}

/// One round of one game, from its title card to its results.
///
/// Times are counted from the moment when the round was created. In each method, `player` gives
/// the current help. See the [module](super) for an example.
pub struct Round {
    reference: &'static ReferenceGame,
    /// The heading of the title card.
    heading: String,
    /// The line on the card of results that says what the round was played under.
    conditions: String,
    trial: Trial,
    pilot: Pilot,
    game: Box<dyn LiveGame>,
    input_state: InputState,
    trail: Trail,
    now: Duration,
    phase: Phase,
    phase_started: Duration,
    dismissed: bool,
}

impl Round {
    /// Creates a round with the seed and settings of `trial`.
    ///
    /// Help comes from `player`, never from `trial`. A person's round starts at its title card, and
    /// a simulated player's at its countdown.
    ///
    /// # Errors
    ///
    /// Fails if the game does not allow one of the trial's settings.
    pub fn new(
        reference: &'static ReferenceGame,
        trial: Trial,
        pilot: Pilot,
        player: &Compensator,
    ) -> Result<Self, TrialError> {
        Ok(Self {
            reference,
            heading: reference.name.to_uppercase(),
            conditions: String::new(),
            game: (reference.start)(&trial, pilot, player)?,
            trial,
            pilot,
            input_state: InputState::default(),
            trail: Trail::default(),
            now: Duration::ZERO,
            phase: if pilot == Pilot::Person { Phase::Ready } else { Phase::Countdown },
            phase_started: Duration::ZERO,
            dismissed: false,
        })
    }

    /// Creates another round of the same game, with the pointer and the held buttons as they are.
    ///
    /// # Errors
    ///
    /// Fails if the game does not allow one of the trial's settings.
    pub fn next(
        &self,
        trial: Trial,
        pilot: Pilot,
        player: &Compensator,
    ) -> Result<Self, TrialError> {
        let mut next = Self::new(self.reference, trial, pilot, player)?;
        next.input_state = self.input_state.clone();
        Ok(next)
    }

    /// Goes from the title card to the countdown, as a press of the fire button does.
    pub fn skip_title_card(&mut self) {
        if self.phase == Phase::Ready {
            self.enter(Phase::Countdown, self.now);
        }
    }

    /// Replaces the game's name on the title card.
    pub fn set_heading(&mut self, heading: String) {
        self.heading = heading;
    }

    /// Sets the line on the card of results that says what the round was played under.
    pub fn set_conditions(&mut self, conditions: String) {
        self.conditions = conditions;
    }

    /// Tells `player` their latest results, in a game that gives strong players less help.
    pub fn report_results(&mut self, player: &mut Compensator) {
        self.game.report_results(player);
    }

    /// Returns how far the round has got.
    #[must_use]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Returns the round's score and metrics, or `None` until it is over.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    /// Returns whether the player has seen the results, and is ready for another round.
    #[must_use]
    pub fn is_dismissed(&self) -> bool {
        match self.pilot {
            Pilot::Person => self.dismissed,
            Pilot::Simulated => {
                self.phase == Phase::Over && self.time_in_phase() > SIMULATED_RESULTS_TIME
            }
        }
    }

    /// Returns the base value of `attribute`, in the game's own unit.
    ///
    /// It is 0 for an attribute that takes an offset, and for one that the game does not have.
    #[must_use]
    pub fn base(&self, attribute: &str) -> f64 {
        self.game.base_value(attribute).unwrap_or(0.0)
    }

    /// Plays on until the time `now`. Time never goes back, even if `now` does.
    pub fn advance_to(&mut self, now: Duration, player: &Compensator) {
        self.now = self.now.max(now);
        if self.phase == Phase::Countdown && self.time_in_phase() >= COUNTDOWN {
            // Some help is fixed at the start, and latency may have changed since the title card.
            if let Ok(game) = (self.reference.start)(&self.trial, self.pilot, player) {
                self.game = game;
            }
            self.enter(Phase::Playing, self.phase_started + COUNTDOWN);
        }
        if self.phase == Phase::Playing {
            self.game.advance_to(self.time_in_phase().as_secs_f64(), &self.input_state, player);
            self.trail.record(self.now, self.game.ghost_anchor());
            if self.game.outcome().is_some() {
                self.enter(Phase::Over, self.now);
            }
        }
    }

    /// Handles a person's input at the time last advanced to.
    ///
    /// The input has no effect on a round that a simulated player plays.
    pub fn input(&mut self, input: Input, player: &Compensator) {
        let Some(input) = self.input_state.apply(input) else { return };
        if self.pilot != Pilot::Person {
            return;
        }
        match (self.phase, input) {
            (Phase::Ready, Input::Press(Button::Fire)) => self.skip_title_card(),
            (Phase::Playing, Input::Press(Button::Fire)) => self.game.fire(player),
            (Phase::Playing, Input::Look(counts)) => self.game.look(counts.into()),
            (Phase::Over, Input::Press(Button::Fire)) => {
                self.dismissed |= self.time_in_phase() > RESULTS_HOLD
            }
            _ => {}
        }
    }

    /// Returns the shot that the last input fired, once. Only the aim trainer reports its shots.
    pub fn take_shot(&mut self) -> Option<Shot> {
        self.game.take_shot()
    }

    /// Returns the time since the countdown ended, or `None` if the game is not being played.
    #[must_use]
    pub fn playing_for(&self) -> Option<Duration> {
        (self.phase == Phase::Playing).then(|| self.time_in_phase())
    }

    /// Replaces the round's seed and settings, from the end of the countdown.
    ///
    /// This has no effect if play has begun, or if the game does not allow the new settings.
    pub fn set_trial(&mut self, trial: Trial) {
        self.trial = trial;
    }

    /// Draws the round at the time last advanced to.
    #[must_use]
    pub fn draw(&self, player: &Compensator, overlays: Overlays) -> Canvas {
        let mut canvas = Canvas::default();
        self.game.draw(&mut canvas, player, overlays.hitboxes);
        match (self.phase, self.game.outcome()) {
            (Phase::Ready, _) => hud::draw_title_card(&mut canvas, self.reference, &self.heading),
            (Phase::Countdown, _) => {
                let left = COUNTDOWN.saturating_sub(self.time_in_phase());
                hud::draw_countdown(&mut canvas, left.as_secs_f32());
            }
            (_, Some(outcome)) => self.draw_results(&mut canvas, &outcome),
            _ if overlays.ghosts => self.trail.draw_ghosts(&mut canvas, self.now, player),
            _ => {}
        }
        if overlays.gauges {
            decorators::draw_gauges(&mut canvas, player);
        }
        if self.pilot == Pilot::Simulated {
            // Someone who only watches keeps their pointer.
            canvas.cursor = Cursor::Shown;
        }
        canvas
    }

    fn draw_results(&self, canvas: &mut Canvas, outcome: &Outcome) {
        let prompt = match self.pilot {
            Pilot::Simulated => "A simulated player",
            Pilot::Person if self.time_in_phase() > RESULTS_HOLD => "Click or press Space to go on",
            Pilot::Person => "",
        };
        hud::draw_results(canvas, self.reference, outcome, &self.conditions, prompt);
    }

    fn time_in_phase(&self) -> Duration {
        self.now - self.phase_started
    }

    fn enter(&mut self, phase: Phase, at: Duration) {
        self.phase = phase;
        self.phase_started = at;
    }
}

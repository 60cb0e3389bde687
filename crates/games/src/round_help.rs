//! The help that a player gets during one trial.
//!
//! Most trials fix the help for the whole round. A trial can instead ask for help that follows a
//! varying latency, as it does in a real game.

use std::time::Duration;

use lagfair::trial::{Greeting, HelpRangeError, LiveHelp, Trial, TrialError};
use lagfair::{Compensator, MAX_LATENCY_MS};

/// Help that follows the latency is brought up to date this often, in seconds.
const UPDATE_INTERVAL_S: f64 = 0.25;

/// Returns the furthest that time warp or prediction may shift time for `player`, in ms.
///
/// Automatic help never shifts it by more than the latency. A manual level is the player's own
/// choice, so it applies in full at any latency.
pub(crate) fn max_time_shift_ms(player: &Compensator) -> Option<f64> {
    match player.level() {
        Some(_) => Some(MAX_LATENCY_MS),
        None => player.latency_ms(),
    }
}

/// The reason why a game cannot give the help that a trial asks for.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RoundHelpError {
    /// The trial's fixed factors do not suit the game.
    #[error(transparent)]
    Factors(#[from] TrialError),
    /// The profile that the help should follow does not suit the game.
    #[error(transparent)]
    Profile(#[from] HelpRangeError),
}

/// Lets `?` work in `Game::play`, whose error is the text of a reply.
impl From<RoundHelpError> for String {
    fn from(error: RoundHelpError) -> Self {
        error.to_string()
    }
}

/// The help in one trial, kept up to date as the round goes on.
pub(crate) struct RoundHelp<'a> {
    greeting: &'a Greeting,
    player: Compensator,
    /// This is `None` if the trial fixes the help.
    varying: Option<VaryingHelp>,
    next_update_s: f64,
}

/// Help that follows the latency.
struct VaryingHelp {
    /// Runs the real estimator and the profile, to give the factors at any time.
    source: LiveHelp,
    /// A copy of the trial, whose `scales` hold the latest factors.
    trial: Trial,
}

impl<'a> RoundHelp<'a> {
    /// Creates the help that `trial` asks for, as it is at the start of the round.
    pub(crate) fn new(greeting: &'a Greeting, trial: &Trial) -> Result<Self, RoundHelpError> {
        let source = LiveHelp::for_trial(greeting, trial)?;
        let varying = source.map(|source| VaryingHelp { source, trial: trial.clone() });
        let next_update_s = if varying.is_some() { 0.0 } else { f64::INFINITY };
        let player = greeting.compensator(trial)?;
        let mut help = Self { greeting, player, varying, next_update_s };
        help.update(0.0);
        Ok(help)
    }

    /// Returns a compensator that gives the current help.
    pub(crate) fn player(&self) -> &Compensator {
        &self.player
    }

    /// Returns the next time at which the help may change, which is infinity if it is fixed.
    pub(crate) fn next_update_s(&self) -> f64 {
        self.next_update_s
    }

    /// Moves on to `now_s` seconds into the round. Returns the new compensator if the help changed.
    #[inline]
    pub(crate) fn update(&mut self, now_s: f64) -> Option<&Compensator> {
        let varying = self.varying.as_mut()?;
        if now_s < self.next_update_s {
            return None;
        }
        self.next_update_s = now_s + UPDATE_INTERVAL_S;

        let now = Duration::try_from_secs_f64(now_s).ok()?;
        let mut factors = varying.source.scales_at(now);
        self.greeting.keep_within_limits(&mut factors);
        if factors == varying.trial.scales {
            return None;
        }
        varying.trial.scales = factors;
        self.player = self.greeting.compensator(&varying.trial).ok()?;
        Some(&self.player)
    }
}

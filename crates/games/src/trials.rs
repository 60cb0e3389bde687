//! The code that every game uses to describe itself in a greeting, and to read a trial.

use std::ops::RangeInclusive;

use lagfair::trial::{Adaptation, Greeting, Setting, Supports, Trial, TrialError};
use lagfair_players::{Person, Population};

/// Every reference game supports all the optional parts of a trial.
pub(crate) const SUPPORTS_ALL: Supports =
    Supports { settings: true, adaptation: true, jitter: true };

/// The random stream for a game's own luck, such as where its targets appear.
pub(crate) const GAME_STREAM: u32 = 0;

/// A sum of many ticks can fall just short of a round number. Two times that are this close, in
/// seconds, count as equal.
pub(crate) const TIME_TOLERANCE_S: f64 = 1e-9;

/// The multiplier of Fibonacci hashing, which is 2^32 divided by the golden ratio. It sends
/// neighbouring player numbers far apart.
const FIBONACCI_HASH: u32 = 0x9E37_79B9;

/// The simulated person who plays a trial.
pub(crate) struct SimulatedPlayer {
    /// The person's traits, such as their reaction time.
    pub(crate) person: Person,
    /// The seed of the person's random errors in this round.
    pub(crate) seed: u32,
}

impl SimulatedPlayer {
    /// Returns the person whom `trial` names.
    pub(crate) fn for_trial(trial: &Trial) -> Self {
        let mut population = Population::default();
        if let Some(share) = trial.adaptation {
            population = population.with_adaptation(share);
        }
        Self { person: population.person(trial.player), seed: player_seed(trial) }
    }

    /// Moves the person into a population whose typical member's presses have a standard deviation
    /// of `spread_ms`. They stay as much better or worse than the typical person as they were.
    pub(crate) fn with_timing_spread(mut self, spread_ms: f64) -> Self {
        self.person.timing.spread_s *= spread_ms / typical_timing_spread_ms();
        self
    }
}

/// Returns a seed that differs between two players, even if their trials have the same seed.
pub(crate) fn player_seed(trial: &Trial) -> u32 {
    trial.seed ^ trial.player.wrapping_mul(FIBONACCI_HASH)
}

/// Describes one of a game's settings, for its greeting.
pub(crate) fn setting(
    name: &str,
    default: f64,
    range: RangeInclusive<f64>,
    about: &str,
) -> Setting {
    Setting {
        name: name.to_owned(),
        default,
        min: *range.start(),
        max: *range.end(),
        about: about.to_owned(),
    }
}

/// Checks `trial` against `greeting`, and returns its settings in the greeting's order.
pub(crate) fn read_settings<const N: usize>(
    greeting: &Greeting,
    trial: &Trial,
) -> Result<[f64; N], TrialError> {
    greeting.check_trial(trial)?;
    Ok(std::array::from_fn(|index| greeting.settings[index].value_in(trial)))
}

/// Describes the setting whose value goes to [`SimulatedPlayer::with_timing_spread`].
pub(crate) fn timing_spread_setting() -> Setting {
    let about = "the standard deviation of a typical player's presses";
    setting("timing_spread_ms", typical_timing_spread_ms(), 0.0..=300.0, about)
}

fn typical_timing_spread_ms() -> f64 {
    Population::default().typical.timing.spread_s * 1000.0
}

/// Returns the plausible range of adaptation in aiming, which docs/players.md lists.
pub(crate) fn aiming_adaptation() -> Adaptation {
    Adaptation { low: 0.5, default: Population::default().typical.aiming.adaptation, high: 0.9 }
}

/// Returns the plausible range of adaptation in timed presses, which docs/players.md lists.
pub(crate) fn timing_adaptation() -> Adaptation {
    Adaptation { low: 0.5, default: Population::default().typical.timing.adaptation, high: 0.8 }
}

//! How well a result is known to hold for people.

use serde::Serialize;

use super::{Calibration, Row};
use crate::model::ModelBias;

/// A result whose score is known within this share, at 95%, is precise enough to ship.
pub const USEFUL_MARGIN: f64 = 0.1;
/// If this many times the play would not be enough, it is the kind of play that must change.
const MAX_TIMES: f64 = 1000.0;
/// If a bot has no adaptation to vary, people are assumed to feel a latency as up to this many
/// times longer or shorter than the bot does.
pub(crate) const SENSITIVITY: f64 = 1.4;
/// The amount of play that is needed is searched for in steps of 10%.
const GROWTH_PER_STEP: f64 = 1.1;

/// The curve that people's rounds started from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StartingPoint {
    /// The curves that the user's profile already had.
    Profile,
    /// The curve of a game's bot.
    Bot {
        /// The name of the game.
        game: String,
    },
    /// The shape of another game's curve, but not its height.
    ShapeOf {
        /// The name of the game.
        game: String,
    },
}

/// How much more play by people would bring the score with help within [`USEFUL_MARGIN`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Precision {
    /// The widest 95% margin of that score so far, as a share of it. It is `None` for a result from
    /// simulated players.
    pub margin: Option<f64>,
    /// Whether more play of the same kind would be enough. If not, the counts are only a lower
    /// limit.
    pub is_attainable: bool,
    /// About how many more rounds or shots it would take.
    pub more_rounds: usize,
    /// About how many more people would play those.
    pub more_people: usize,
}

impl Precision {
    /// Finds how much more play a log needs. `margin_with` gives the margin that there would be
    /// with a multiple of the log's play.
    pub(crate) fn of_log(margin_with: impl Fn(f64) -> f64, rounds: usize, people: usize) -> Self {
        let mut times = 1.0;
        while margin_with(times) > USEFUL_MARGIN && times < MAX_TIMES {
            times *= GROWTH_PER_STEP;
        }
        let more = |count: usize| (count as f64 * (times - 1.0)).ceil() as usize;
        Self {
            margin: Some(margin_with(1.0)),
            is_attainable: times < MAX_TIMES,
            more_rounds: more(rounds),
            more_people: more(people),
        }
    }

    /// Takes the margin from a result's rows. The part of it that is not `bias` is assumed to shrink
    /// with the square root of the amount of play.
    pub(crate) fn of_rows(
        calibration: &Calibration,
        bias: ModelBias,
        rounds: usize,
        people: usize,
    ) -> Option<Self> {
        let limit_ms = calibration.reach.unreachable_from_ms.unwrap_or(f64::INFINITY);
        let margin_of = |row: &Row, times: f64| {
            let margin = row.intervals.compensated.margin() / calibration.goal;
            let lasting = bias.at(row.latency_ms).min(margin);
            lasting + (margin - lasting) / times.sqrt()
        };
        let widest_with = |times: f64| {
            let rows = calibration.rows[1..].iter().filter(|row| row.latency_ms < limit_ms);
            rows.map(|row| margin_of(row, times)).reduce(f64::max).unwrap_or(f64::INFINITY)
        };
        widest_with(1.0).is_finite().then(|| Self::of_log(widest_with, rounds, people))
    }
}

/// The scores that people may get with a profile that was calibrated for simulated players.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PeopleRange {
    /// The highest latency of the table at which parity is claimed.
    pub latency_ms: f64,
    /// The lowest score there, as a ratio to local play.
    pub low: f64,
    /// The highest score there, as a ratio to local play.
    pub high: f64,
    /// Whether simulated players at each end of their plausible adaptation played the profile.
    /// Otherwise the range is from the fit, for people who feel the latency more or less keenly.
    pub is_measured: bool,
}

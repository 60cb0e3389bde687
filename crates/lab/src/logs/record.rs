//! People's rounds in the one form that calibration takes, whether from a table or from a study.

use lagfair::trial::{Attribute, Score};

use super::error::{LogError, LogProblem};
use crate::error::Error;
use crate::result::Source;

/// One round, or one shot, that a person played.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RoundRecord {
    /// The index of the person in [`RoundLog::players`].
    pub player: usize,
    /// A number that grows with each round that the person plays, if the order of play is known.
    pub order: Option<f64>,
    /// The mean added round trip.
    pub latency_ms: f64,
    /// The standard deviation of that round trip.
    pub jitter_ms: f64,
    /// The value of each of [`RoundLog::scales`].
    pub scales: Vec<f64>,
    /// The score of the round, or the distance by which the shot missed.
    pub score: f64,
    /// The line of the file that the round is on, counted from 1.
    pub line: Option<u64>,
}

/// Something that was scaled in a log's rounds.
#[derive(Debug, Clone, PartialEq)]
pub struct LoggedScale {
    /// The name of the attribute or of the profile's group.
    pub name: String,
    /// What the game or its profile says about it. Without that, the rounds themselves must show
    /// whether it is a factor or an offset, and which way is easier.
    pub declared: Option<Attribute>,
}

/// The rounds that some people played. The order of the list means nothing.
#[derive(Debug, Clone)]
pub struct RoundLog {
    /// The name of the file without its folder, which a shipped profile may mention.
    pub name: String,
    /// Whether people or simulated players played.
    pub source: Source,
    /// What the rounds are judged by.
    pub score: Score,
    /// The name of each person.
    pub players: Vec<String>,
    /// What was scaled.
    pub scales: Vec<LoggedScale>,
    /// The rounds.
    pub rounds: Vec<RoundRecord>,
    /// A sentence for each thing that was left out.
    pub notes: Vec<String>,
}

impl RoundLog {
    pub(super) fn error(&self, line: Option<u64>, problem: LogProblem) -> Error {
        LogError { log: self.name.clone(), line, problem }.into()
    }

    /// Names a round as a reader would look for it.
    pub(super) fn place_of(&self, round: &RoundRecord) -> String {
        let player = &self.players[round.player];
        match (round.line, round.order) {
            (Some(line), _) => format!("Line {line} (player {player})"),
            (None, Some(order)) => format!("Round {order} of {player}"),
            (None, None) => format!("A round of {player}"),
        }
    }
}

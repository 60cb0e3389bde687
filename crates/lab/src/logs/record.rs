//! People's rounds in the one form that calibration takes, whether from a table or from a study.

use lagfair::trial::{Attempts, Attribute, Score};

use crate::error::{Error, LogError, LogProblem};
use crate::result::PlayerKind;

/// An error repeats at most this many of the notes on a log.
const MAX_NOTES_IN_ERROR: usize = 5;

/// One round, or one shot, that a person played.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RoundRecord {
    /// The index of the person in [`RoundLog::players`].
    pub player: usize,
    /// A number that grows with each round that the person plays, if the order of play is known.
    pub order: Option<f64>,
    /// The mean latency during the round, in ms.
    pub latency_ms: f64,
    /// The standard deviation of that latency, in ms.
    pub jitter_ms: f64,
    /// The factor of each of [`RoundLog::scales`].
    pub scales: Vec<f64>,
    /// The score of the round, or the distance by which the shot missed.
    pub score: f64,
    /// The attempts within the round, if the game reported them.
    pub attempts: Attempts,
    /// The line of the file that the round is on, counted from 1.
    pub line: Option<u64>,
}

/// A round as a log stores it. A shipped game's log has millions, so it is kept small.
#[derive(Debug, Clone, Copy)]
pub(super) struct LoggedRound {
    pub(super) player: u32,
    /// The round's place among those that were added. It is the index of its factors and attempts.
    pub(super) number: u32,
    /// The line of its file, or 0 if it is not from a file.
    line: u32,
    pub(super) jitter_ms: f32,
    /// Its place in the order of play, or minus infinity if that is not known.
    pub(super) order: f64,
    pub(super) latency_ms: f64,
    pub(super) score: f64,
}

impl LoggedRound {
    pub(super) fn has_order(&self) -> bool {
        self.order.is_finite()
    }
}

/// A group or an attribute whose factor is recorded in a log.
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
    pub source: PlayerKind,
    /// The score that the rounds are judged by.
    pub score: Score,
    /// The name of each person.
    pub players: Vec<String>,
    /// The groups or attributes whose factors each round records.
    pub scales: Vec<LoggedScale>,
    /// A sentence for each thing that was left out.
    pub notes: Vec<String>,
    pub(super) rounds: Vec<LoggedRound>,
    /// The value of each scale in each round that was added.
    pub(super) values: Vec<f64>,
    /// The attempts of each round that was added, up to the last that had any.
    attempts: Vec<Attempts>,
    added: u32,
    /// Whether each player has about one latency, as in a shipped game. Preparing the log sets it.
    pub(super) is_from_field: bool,
    /// Where each file starts, if the log has several.
    pub(super) files: Vec<FileStart>,
}

/// One of a log's several files.
#[derive(Debug, Clone)]
pub(super) struct FileStart {
    /// The number of the first round that came from it.
    first_round: u32,
    pub(super) name: String,
}

impl RoundLog {
    /// Starts a log of people's play that has no players and no rounds yet.
    #[must_use]
    pub fn new(name: &str, score: Score, scales: Vec<LoggedScale>) -> Self {
        Self {
            name: name.to_owned(),
            source: PlayerKind::Logged,
            score,
            players: Vec::new(),
            scales,
            notes: Vec::new(),
            rounds: Vec::new(),
            values: Vec::new(),
            attempts: Vec::new(),
            added: 0,
            is_from_field: false,
            files: Vec::new(),
        }
    }

    /// Adds a round.
    ///
    /// # Panics
    ///
    /// Panics if the round does not have one value for each of [`scales`](Self::scales).
    pub fn add(&mut self, record: &RoundRecord) {
        assert_eq!(record.scales.len(), self.scales.len(), "a round needs a value for each scale");
        self.rounds.push(LoggedRound {
            player: record.player as u32,
            number: self.added,
            line: record.line.unwrap_or(0) as u32,
            jitter_ms: record.jitter_ms as f32,
            order: record.order.unwrap_or(f64::NEG_INFINITY),
            latency_ms: record.latency_ms,
            score: record.score,
        });
        self.values.extend_from_slice(&record.scales);
        if record.attempts.count > 0.0 {
            self.attempts.resize(self.added as usize, Attempts::default());
            self.attempts.push(record.attempts);
        }
        self.added += 1;
    }

    /// Returns true if the rounds did not all have the same factors.
    #[must_use]
    pub fn varies_help(&self) -> bool {
        self.rounds.iter().any(|round| self.scales_of(round) != self.scales_of(&self.rounds[0]))
    }

    /// Says that the rounds added from now on come from the file with this name.
    pub(super) fn start_file(&mut self, name: String) {
        self.files.push(FileStart { first_round: self.added, name });
    }

    pub(super) fn scales_of(&self, round: &LoggedRound) -> &[f64] {
        &self.values[round.number as usize * self.scales.len()..][..self.scales.len()]
    }

    pub(super) fn attempts_of(&self, round: &LoggedRound) -> Attempts {
        self.attempts.get(round.number as usize).copied().unwrap_or_default()
    }

    /// Returns the name of the file that a round is from, if the log has several.
    pub(super) fn file_of(&self, round: &LoggedRound) -> Option<&str> {
        self.file_index(round).map(|index| self.files[index].name.as_str())
    }

    /// Returns the index of the file that a round is in, if the rounds came from files.
    pub(super) fn file_index(&self, round: &LoggedRound) -> Option<usize> {
        self.files.partition_point(|file| file.first_round <= round.number).checked_sub(1)
    }

    /// Returns an error about one round, or with `None` about the whole log.
    pub(super) fn error(&self, round: Option<&LoggedRound>, problem: LogProblem) -> Error {
        let log = round.and_then(|round| self.file_of(round)).unwrap_or(&self.name).to_owned();
        let line = round.map(|round| round.line.into()).filter(|&line| line > 0);
        // Rows that were left out may be the very ones that the whole log seems to lack.
        let notes = self.notes.iter().filter(|_| round.is_none()).take(MAX_NOTES_IN_ERROR);
        LogError { log, line, problem, notes: notes.cloned().collect() }.into()
    }

    /// Names a round as a reader would look for it.
    pub(super) fn place_of(&self, round: &LoggedRound) -> String {
        let player = &self.players[round.player as usize];
        match (round.line, self.file_of(round)) {
            (0, _) if round.has_order() => format!("Round {} of {player}", round.order),
            (0, _) => format!("A round of {player}"),
            (line, Some(file)) => format!("Line {line} of {file} (player {player})"),
            (line, None) => format!("Line {line} (player {player})"),
        }
    }
}

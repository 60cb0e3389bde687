//! What a client asks a board, and what it answers.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A board shows this many players for each segment.
pub(crate) const PLACES: usize = 5;
/// One request may have this many times.
pub(crate) const MAX_TIMES_PER_REQUEST: usize = 100;
/// A server refuses a request that is larger than this.
pub(crate) const MAX_REQUEST_BYTES: usize = 1 << 20;
const MAX_GROUPS: usize = 32;
const MAX_LABEL_LENGTH: usize = 40;
const NAME_LENGTH: RangeInclusive<usize> = 1..=16;
const PASSWORD_LENGTH: RangeInclusive<usize> = 8..=128;

/// A name and a password. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    /// The account's name. Upper and lower case count as the same.
    pub name: String,
    /// The password, exactly as it was typed.
    pub password: String,
}

/// One finished run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Time {
    /// The segment, counted from 0.
    pub segment: u8,
    /// The run's time in ms, by the game's clock.
    pub ms: u32,
    /// The mean latency over the run, if it was known.
    pub latency_ms: Option<f64>,
    /// The mean factor of each of the profile's groups.
    pub help: BTreeMap<String, f64>,
}

/// A player's best time on a segment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The player's name.
    pub name: String,
    /// The player's best time.
    pub time: Time,
}

/// The part of a board that one player sees: the top of each segment, and their own best times. The
/// fastest come first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings(pub Vec<Entry>);

/// A request to a board.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Makes an account, and logs in.
    SignUp(Credentials),
    /// Starts a session.
    LogIn(Credentials),
    /// Ends the session with this token.
    LogOut(String),
    /// Stores times, and asks for the standings.
    Sync {
        /// The session's token.
        token: String,
        /// The times, each with an id that the client chooses, so that sending one again does no
        /// harm.
        times: Vec<(String, Time)>,
    },
}

/// A board's answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// A session has started.
    LoggedIn {
        /// The player's name, as the account spells it.
        name: String,
        /// The secret that replaces the password until the session ends.
        token: String,
    },
    /// The session has ended.
    LoggedOut,
    /// Every time that was sent is stored.
    Synced(Standings),
}

/// The reason why a request failed. Each message is written for the player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each has its message")]
pub enum BoardError {
    #[error("A name is 1 to 16 letters, digits, - or _.")]
    BadName,
    #[error("A password is 8 to 128 characters.")]
    BadPassword,
    #[error("That name is taken.")]
    NameTaken,
    #[error("Wrong name or password.")]
    WrongPassword,
    #[error("Too many tries. Wait {0} seconds.")]
    TooOften(u64),
    #[error("The session has ended. Log in again.")]
    SessionEnded,
    #[error("The board takes no such times.")]
    BadTimes,
    #[error("The board cannot be reached: {0}")]
    Unreachable(#[from] ConnectionError),
    #[error("The records cannot be used: {0}")]
    Storage(String),
}

/// The reason why a server gave no usable answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConnectionError {
    /// The server did not answer in time.
    #[error("it did not answer in time")]
    TimedOut,
    /// The server answered with this HTTP status, which is an error.
    #[error("it answered with HTTP status {0}")]
    HttpStatus(u16),
    /// The reply was of the wrong kind for its request.
    #[error("it gave an answer to something else")]
    UnexpectedReply,
    /// The connection failed in another way, which the HTTP client describes with this text.
    #[error("{0}")]
    Other(String),
}

impl From<rusqlite::Error> for BoardError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(error.to_string())
    }
}

impl Credentials {
    /// Fails if the name or the password breaks the rules for an account.
    pub(crate) fn check(&self) -> Result<(), BoardError> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !NAME_LENGTH.contains(&self.name.len()) || !self.name.chars().all(is_plain) {
            return Err(BoardError::BadName);
        }
        if !PASSWORD_LENGTH.contains(&self.password.chars().count()) {
            return Err(BoardError::BadPassword);
        }
        Ok(())
    }
}

impl Time {
    /// Returns the nearest time that a board accepts, so that an unusual profile cannot cost a
    /// player their run.
    pub(crate) fn within_limits(&self) -> Self {
        let label = |name: &String| name.chars().take(MAX_LABEL_LENGTH).collect();
        let help = self.help.iter().filter(|(_, value)| value.is_finite()).take(MAX_GROUPS);
        Self {
            segment: self.segment,
            ms: self.ms.max(1),
            latency_ms: self.latency_ms.filter(|ms| ms.is_finite() && *ms >= 0.0),
            help: help.map(|(name, &value)| (label(name), value)).collect(),
        }
    }
}

/// Fails if there are too many times, or if any of them is outside the limits.
pub(crate) fn check_times(times: &[(String, Time)]) -> Result<(), BoardError> {
    let is_valid =
        |(id, time): &(String, Time)| id.len() <= MAX_LABEL_LENGTH && time.within_limits() == *time;
    if times.len() <= MAX_TIMES_PER_REQUEST && times.iter().all(is_valid) {
        Ok(())
    } else {
        Err(BoardError::BadTimes)
    }
}

impl Standings {
    fn on_segment(&self, segment: u8) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(move |entry| entry.time.segment == segment)
    }

    /// Returns a segment's five fastest players.
    pub fn top(&self, segment: u8) -> impl Iterator<Item = &Entry> {
        self.on_segment(segment).take(PLACES)
    }

    /// Returns a player's best time on a segment, if they are among its fastest or these standings
    /// are theirs.
    pub fn best(&self, segment: u8, name: &str) -> Option<&Time> {
        self.on_segment(segment).find(|entry| entry.name == name).map(|entry| &entry.time)
    }

    /// Counts a time that the board may not have yet.
    pub(crate) fn include(&mut self, name: &str, time: &Time) {
        if self.best(time.segment, name).is_none_or(|best| time.ms < best.ms) {
            self.0.retain(|entry| entry.name != name || entry.time.segment != time.segment);
            let place = self.0.partition_point(|entry| entry.time.ms <= time.ms);
            self.0.insert(place, Entry { name: name.to_owned(), time: time.clone() });
        }
    }
}

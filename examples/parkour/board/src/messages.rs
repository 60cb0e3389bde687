//! What a client asks a board, and what it answers.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A board shows this many for each segment.
pub(crate) const PLACES: usize = 5;
/// In one request.
pub(crate) const MOST_TIMES: usize = 100;
pub(crate) const MOST_BYTES: usize = 1 << 20;
const MOST_GROUPS: usize = 32;
const LONGEST_LABEL: usize = 40;
const NAME_LENGTH: RangeInclusive<usize> = 1..=16;
const PASSWORD_LENGTH: RangeInclusive<usize> = 8..=128;

/// A name and a password. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    /// The same whatever its letter case.
    pub name: String,
    /// As typed.
    pub password: String,
}

/// One finished run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Time {
    /// Counted from 0.
    pub segment: u8,
    /// On the game's clock.
    pub ms: u32,
    /// The mean over the run, if it was known.
    pub latency_ms: Option<f64>,
    /// The mean value of each of the profile's groups.
    pub help: BTreeMap<String, f64>,
}

/// Someone's best on a segment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Whose it is.
    pub name: String,
    /// What it is.
    pub time: Time,
}

/// What one player sees of a board: the top of each segment, and their own bests. Fastest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings(pub Vec<Entry>);

/// Something to ask a board.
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
        /// The session's.
        token: String,
        /// Each by an id of the client's choosing, so that sending one again does no harm.
        times: Vec<(String, Time)>,
    },
}

/// A board's answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// A session has started.
    LoggedIn {
        /// As the account spells it.
        name: String,
        /// Stands in for the password until the session ends.
        token: String,
    },
    /// The session has ended.
    LoggedOut,
    /// Every time that was sent is stored.
    Synced(Standings),
}

/// Why a request was not met. Each reads as a message for the player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each has its message")]
pub enum Refusal {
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
    Unreachable(String),
    #[error("The records cannot be used: {0}")]
    Storage(String),
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(error.to_string())
    }
}

impl Credentials {
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !NAME_LENGTH.contains(&self.name.len()) || !self.name.chars().all(is_plain) {
            return Err(Refusal::BadName);
        }
        let fits = PASSWORD_LENGTH.contains(&self.password.chars().count());
        fits.then_some(()).ok_or(Refusal::BadPassword)
    }
}

impl Time {
    /// The nearest time that a board takes, so that an odd profile cannot cost a player theirs.
    pub(crate) fn within_limits(&self) -> Self {
        let label = |name: &String| name.chars().take(LONGEST_LABEL).collect();
        let help = self.help.iter().filter(|(_, value)| value.is_finite()).take(MOST_GROUPS);
        Self {
            segment: self.segment,
            ms: self.ms.max(1),
            latency_ms: self.latency_ms.filter(|ms| ms.is_finite() && *ms >= 0.0),
            help: help.map(|(name, &value)| (label(name), value)).collect(),
        }
    }
}

pub(crate) fn check_times(times: &[(String, Time)]) -> Result<(), Refusal> {
    let is_sound =
        |(id, time): &(String, Time)| id.len() <= LONGEST_LABEL && time.within_limits() == *time;
    (times.len() <= MOST_TIMES && times.iter().all(is_sound)).then_some(()).ok_or(Refusal::BadTimes)
}

impl Standings {
    fn of(&self, segment: u8) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(move |entry| entry.time.segment == segment)
    }

    /// A segment's five fastest players.
    pub fn top(&self, segment: u8) -> impl Iterator<Item = &Entry> {
        self.of(segment).take(PLACES)
    }

    /// Someone's best on a segment, if they are at its top or these standings are theirs.
    pub fn best(&self, segment: u8, name: &str) -> Option<&Time> {
        self.of(segment).find(|entry| entry.name == name).map(|entry| &entry.time)
    }

    /// Counts a time that the board may not have yet.
    pub(crate) fn include(&mut self, name: &str, time: &Time) {
        if self.best(time.segment, name).is_none_or(|best| time.ms < best.ms) {
            self.0.retain(|entry| (&*entry.name, entry.time.segment) != (name, time.segment));
            let place = self.0.partition_point(|entry| entry.time.ms <= time.ms);
            self.0.insert(place, Entry { name: name.to_owned(), time: time.clone() });
        }
    }
}

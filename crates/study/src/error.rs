//! The errors of this crate.
//!
//! Each message includes the message of its cause, because web pages show only the outermost one.

use std::io;

use lagfair::UnknownName;
use rusqlite::ErrorCode;

/// The result of an operation on a study.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason why an operation on a study failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The study's file has a mistake.
    #[error(transparent)]
    StudyFile(#[from] StudyFileError),
    /// A participant's request was refused. The message is meant to be shown to that participant.
    #[error(transparent)]
    Refused(#[from] ParticipantError),
    /// A file of results could not be read or written.
    #[error("{file}: {cause}")]
    Results {
        /// The name of the file.
        file: String,
        /// What went wrong with it.
        cause: ResultsError,
    },
    /// A report asked for a score that is not measured in every round.
    #[error(transparent)]
    UnknownMeasure(UnknownName),
    /// A calibration was asked of rounds in which the game's settings differed.
    #[error(
        "to give a curve, a study must keep the game's settings the same in every round. \
         Export the results, and calibrate from the rows that share their settings"
    )]
    MixedSettings,
    /// The operating system could not supply random bytes for a secret or a pseudonym.
    #[error("the system cannot supply random numbers: {0}")]
    Randomness(getrandom::Error),
    /// The game failed while simulated participants were playing it.
    #[error(transparent)]
    Game(#[from] lagfair_lab::Error),
}

impl Error {
    /// Creates an error about the results file called `file`.
    pub(crate) fn in_file(file: &str, cause: impl Into<ResultsError>) -> Self {
        Self::Results { file: file.to_owned(), cause: cause.into() }
    }
}

/// The reason why a participant's request was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParticipantError {
    /// A question that must be answered was not.
    #[error("Please answer: {question}")]
    MissingAnswer {
        /// The text of the question.
        question: String,
    },
    /// An answer is not one that its question allows.
    #[error("That is not a possible answer to: {question}")]
    ImpossibleAnswer {
        /// The text of the question.
        question: String,
    },
    /// Nobody else can join the study.
    #[error("a study may have at most {max} participants")]
    StudyFull {
        /// The most participants that a study can have.
        max: usize,
    },
}

/// The reason why a results file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResultsError {
    /// The disk has no space left.
    #[error("the disk is full. Nothing that was saved is lost: free some space")]
    DiskFull,
    /// The file holds something other than a study's results.
    #[error("this is not a study's results file")]
    NotResults,
    /// The file has a format that this release does not know.
    #[error("it has format version {found}, and this release reads only up to version {newest}")]
    UnsupportedVersion {
        /// The file's format version.
        found: i32,
        /// The newest format version that can be read.
        newest: i32,
    },
    /// The study has changed since participants began it.
    #[error(
        "it holds results of another version of this study, or of its profiles or traces. \
         Name a new file with --results"
    )]
    StudyChanged,
    /// The file cannot be merged with another, because their studies differ.
    #[error("it holds another study than {other_file}, or another version of that study")]
    DifferentStudy {
        /// The name of the file that it was compared with.
        other_file: String,
    },
    /// The copy of the study inside the file has a mistake.
    #[error(transparent)]
    StoredStudy(Box<Error>),
    /// The file of link secrets cannot be parsed.
    #[error("{}. Delete this file to get new links", .0.message())]
    DamagedLinks(Box<toml::de::Error>),
    /// The file of link secrets cannot be written.
    #[error("the secrets of its links cannot be saved beside it: {0}")]
    LinksNotSaved(io::Error),
    /// SQLite reported some other error.
    #[error(transparent)]
    Database(Box<dyn std::error::Error + Send + Sync>),
    /// The operating system reported an error.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rusqlite::Error> for ResultsError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::NotADatabase) => Self::NotResults,
            _ => Self::Database(error.into()),
        }
    }
}

/// A mistake in a study's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudyFileError {
    /// The mistake is in one part of the file.
    #[error("{part}: {cause}")]
    In {
        /// The part, such as `[practice]` or ``question `fun` ``.
        part: String,
        /// The mistake.
        cause: Box<Self>,
    },
    /// The text is too long to be a study.
    #[error("a study file may be at most 1 MiB")]
    TooLarge,
    /// The file has a format version that this release does not know.
    #[error("this study has version {0}, and this release reads only version 1")]
    UnsupportedVersion(i64),
    /// The text is not TOML, or a key is missing, unknown or of the wrong type.
    #[error("line {line}: {message}")]
    Syntax {
        /// The line of the mistake, counted from 1.
        line: usize,
        /// What the parser found.
        message: String,
    },
    /// Exactly one of two things is needed, and the file has both or neither.
    #[error("give either {0} or {1}")]
    NeedsOneOf(&'static str, &'static str),
    /// Two things that exclude each other are both given.
    #[error("{0} cannot be used together with {1}")]
    Conflict(&'static str, &'static str),
    /// A key is missing or empty.
    #[error("`{0}` is needed, and must not be empty")]
    Missing(&'static str),
    /// A key is in a table where it means nothing.
    #[error("`{key}` is allowed only {allowed}")]
    Misplaced {
        /// The key.
        key: &'static str,
        /// Where the key may be used.
        allowed: &'static str,
    },
    /// A number is outside its limits.
    #[error("`{key}` must be from {min} to {max}, but is {value:?}")]
    OutOfRange {
        /// The key.
        key: &'static str,
        /// The number in the file.
        value: f64,
        /// The lowest number allowed.
        min: f64,
        /// The highest number allowed.
        max: f64,
    },
    /// A value is not of the kind that its key needs.
    #[error("`{key}` must be {expected}")]
    BadValue {
        /// The key.
        key: &'static str,
        /// What the value must be.
        expected: &'static str,
    },
    /// The study has too many of something.
    #[error("there may be at most {max} {items}")]
    TooMany {
        /// What there are too many of, in the plural.
        items: &'static str,
        /// The most that are allowed.
        max: usize,
    },
    /// A participant would have nothing to play.
    #[error(
        "there are no rounds: `repeats` and `rounds` must be at least 1, and a factor needs levels"
    )]
    NoRounds,
    /// A name cannot be the heading of a column.
    #[error("the name `{0}` must be a letter, and then up to 59 letters, digits or underscores")]
    BadName(String),
    /// A name is the heading of a column that all results have.
    #[error("the results already have a column `{0}`: choose another name")]
    ReservedName(String),
    /// Two names are the same, apart from upper and lower case.
    #[error("the {kind} `{name}` is used twice")]
    Duplicate {
        /// What is named, such as `level`.
        kind: &'static str,
        /// The name.
        name: String,
    },
    /// A level, profile, technique or trace does not exist.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A profile that the study uses has a mistake.
    #[error(transparent)]
    Profile(Box<dyn std::error::Error + Send + Sync>),
    /// The study asks for an attribute, a setting or a value that the game does not have.
    #[error(transparent)]
    NotInGame(Box<dyn std::error::Error + Send + Sync>),
}

impl StudyFileError {
    /// Says which part of the file this mistake is in.
    pub(crate) fn inside(self, part: impl ToString) -> Self {
        Self::In { part: part.to_string(), cause: Box::new(self) }
    }

    /// Wraps the game's reason for refusing something.
    pub(crate) fn not_in_game(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::NotInGame(cause.into())
    }
}

/// Fails unless the value of `key` is from `min` to `max`. NaN fails too.
pub(crate) fn check_range(
    key: &'static str,
    value: f64,
    min: f64,
    max: f64,
) -> Result<(), StudyFileError> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(StudyFileError::OutOfRange { key, value, min, max })
    }
}

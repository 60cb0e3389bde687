use std::io;
use std::path::PathBuf;

use lagfair::trial::HelpRangeError;

use crate::logs::LogError;
use crate::profile_file::ProfileFileError;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for makes no sense for this game or this data.
    #[error("{0}")]
    Invalid(String),
    /// Help of these attributes clearly made the game harder.
    #[error("scaling `{}` made the game harder, not easier. Check which way is easier, and whether a lower score is better", .0.join("`, `"))]
    Backfired(Vec<String>),
    /// The game crashed, hung, or answered outside the protocol.
    #[error("{0}")]
    Game(String),
    /// The game and the profile give no range of help to search.
    #[error(transparent)]
    HelpRange(#[from] HelpRangeError),
    /// The new curves cannot be written into the user's profile.
    #[error(transparent)]
    ProfileFile(#[from] ProfileFileError),
    /// A log was read, but its rounds cannot give a curve.
    #[error(transparent)]
    Log(#[from] LogError),
    /// A log could not be read.
    #[error(transparent)]
    Table(#[from] lagfair_table::TableError),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The caller asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<lagfair::UnknownName> for Error {
    fn from(unknown: lagfair::UnknownName) -> Self {
        Self::Invalid(unknown.to_string())
    }
}

pub(crate) fn require(holds: bool, message: impl ToString) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(message.to_string())) }
}

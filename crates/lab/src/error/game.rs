//! The ways in which a game can fail while it plays trials.

use std::process::ExitStatus;
use std::time::Duration;
use std::{fmt, io};

use lagfair::trial::PROTOCOL;

/// A failure of the game itself.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// A game that is linked into this program returned this error for a trial.
    #[error("{0}")]
    Trial(Box<dyn std::error::Error + Send + Sync>),
    /// The game gave a score that is not finite, or is too large to calculate with.
    #[error("the game gave {value:e} for `{name}`, which is too large to be a score")]
    ScoreTooLarge {
        /// The name of the score.
        name: String,
        /// The value that the game gave.
        value: f64,
    },
    /// The shell that runs the game could not be started.
    #[error("cannot start `{command}`: {cause}")]
    CannotStart {
        /// The command line.
        command: String,
        /// The operating system's error.
        cause: io::Error,
    },
    /// A game that runs as another program broke the trial protocol.
    #[error(transparent)]
    Program(Box<ProgramError>),
}

/// A program's breach of the trial protocol, with the output that may explain it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct ProgramError {
    /// The command line that started the program.
    pub command: String,
    /// What went wrong.
    pub problem: ProgramProblem,
    /// The last lines of the program's own logging.
    pub log_tail: Vec<String>,
}

impl fmt::Display for ProgramError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` {}", self.command, self.problem)?;
        if !self.log_tail.is_empty() {
            write!(formatter, "\nIts last output:\n    {}", self.log_tail.join("\n    "))?;
        }
        Ok(())
    }
}

/// What a program did in place of following the trial protocol.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramProblem {
    /// The program speaks this version of the protocol, which is newer than this release.
    #[error("speaks protocol {0}, but this release only knows up to {PROTOCOL}")]
    NewerProtocol(u32),
    /// Another copy of the program gave a different greeting.
    #[error("greeted differently when started again")]
    GreetingChanged,
    /// The program's reply had an error, no score or the wrong `id`.
    #[error("failed in {awaited}: {detail}")]
    BadReply {
        /// The reply that was expected, in words.
        awaited: String,
        /// What was wrong with the reply.
        detail: String,
    },
    /// The program sent a line that looks like a message, but cannot be read as one.
    #[error("sent a malformed line as {awaited}: {detail}")]
    Malformed {
        /// The greeting or reply that was expected, in words.
        awaited: String,
        /// What was wrong with the line.
        detail: String,
    },
    /// The program exited.
    #[error("exited ({status}) before {awaited}")]
    Exited {
        /// The greeting or reply that was expected, in words.
        awaited: String,
        /// Its exit status.
        status: ExitStatus,
    },
    /// The program closed its standard output, but kept running.
    #[error("closed its output before {awaited}")]
    ClosedOutput {
        /// The greeting or reply that was expected, in words.
        awaited: String,
    },
    /// The program did not answer in time.
    #[error(
        "hung: timed out after {} s waiting for {awaited}. Does it flush each line? If it is \
         only slow, raise --timeout",
        timeout.as_secs_f64()
    )]
    TimedOut {
        /// The greeting or reply that was expected, in words.
        awaited: String,
        /// How long it was given.
        timeout: Duration,
    },
}

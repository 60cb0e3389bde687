//! The reasons why a log of people's play cannot give a curve.

use std::fmt;

/// The reason why a log cannot give a curve, with the place in the log.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub struct LogError {
    /// The name of the log.
    pub log: String,
    /// The line that shows the problem, counted from 1, if one does.
    pub line: Option<u64>,
    /// What is wrong.
    pub problem: LogProblem,
    /// Sentences about rows that were left out before the problem showed, and may have caused it.
    pub notes: Vec<String>,
}

impl fmt::Display for LogError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}: line {line}: {}", self.log, self.problem)?,
            None => write!(formatter, "{}: {}", self.log, self.problem)?,
        }
        self.notes.iter().try_for_each(|note| write!(formatter, "\n{note}"))
    }
}

/// Something that keeps a log from giving a curve.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LogProblem {
    /// The log has no rounds that count.
    #[error("there are no rounds to calibrate from")]
    Empty,
    /// One of several files has columns for other groups than the first.
    #[error("its columns of help differ from those of the first file, so they cannot be combined")]
    OtherGroups,
    /// A row has more failed attempts than attempts, or fewer than none.
    #[error("`attempt_failures` must be from 0 to `attempt_count`")]
    ImpossibleFailures,
    /// No round is at zero latency. This holds the lowest latency, in ms.
    #[error(
        "no row is at zero latency, so there is no local play to match. If {0} ms was local play, \
         add --local-latency {0}"
    )]
    NoZeroLatency(f64),
    /// Every round at zero latency had jitter.
    #[error("every round at zero latency has jitter, so there is no local play to match")]
    OnlyJitteredLocalPlay,
    /// Every latency is below 1 ms, which suggests another unit.
    #[error("no row has a latency of 1 ms or more. Latencies must be in milliseconds")]
    NoLatency,
    /// No round at zero latency is without help.
    #[error(
        "no row has zero latency and a `{column}` of {neutral}, so there is no local play to \
         match. If `{column}` is in real units, give its value without help, such as --base \
         {example}"
    )]
    NoLocalPlay {
        /// The name of the scale.
        column: String,
        /// The value of that scale without help.
        neutral: f64,
        /// Its most common value at zero latency.
        example: f64,
    },
    /// No round had help. This holds the name of the scale and its neutral value.
    #[error(
        "`{0}` is always {1}, so the log cannot tell what scaling does. With a game named, such a \
         log can set its simulated players' adaptation"
    )]
    NoHelp(String, f64),
    /// The log has no column for any of these groups of the profile.
    #[error(
        "no column is named after a group of the profile (`{}`). Give the profile that the \
         playtest used, or name the column with --scale-column", .0.join("`, `")
    )]
    NoGroupColumn(Vec<String>),
    /// The groups did not move together, so there is no single amount of help for each round.
    #[error(
        "`{}` did not move together, so the rounds cannot be put in order of help. Calibrate from \
         rounds in which they did, or in which only one moved", .0.join("` and `")
    )]
    GroupsMovedApart(Vec<String>),
    /// One latency has too few shots.
    #[error("there are only {shots} shots at {latency_ms} ms, and each latency needs {needed}")]
    TooFewShots {
        /// The latency.
        latency_ms: f64,
        /// The number of shots there.
        shots: usize,
        /// The number that it needs.
        needed: usize,
    },
    /// Nearly all local shots hit, or nearly none.
    #[error(
        "{:.1}% of local shots fall within a radius of {radius}, which leaves nothing to match. Is \
         the radius in the unit of `{column}`?", hit_rate * 100.0
    )]
    NoHitRate {
        /// The share of local shots that hit.
        hit_rate: f64,
        /// The radius that was given.
        radius: f64,
        /// The column of misses.
        column: String,
    },
}

//! The reasons why rounds cannot be analysed.

use lagfair::UnknownName;
use lagfair_table::FilterError;

use crate::data::{MAX_CONDITIONS, MAX_LEVELS};

/// Why rounds could not be analysed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// No round is left to analyse. The sentences say what was left out.
    #[error("there are no rounds to report.{}", each_after_a_space(.0))]
    NoRounds(Vec<String>),
    /// A factor has too many levels.
    #[error(
        "`{factor}` has {count} different values, and a factor may have {MAX_LEVELS}. Name the \
         column of what was set, not of what was measured"
    )]
    TooManyLevels {
        /// The name of the factor.
        factor: String,
        /// The number of levels that it has.
        count: usize,
    },
    /// The factors have too many combinations.
    #[error("a report takes at most {MAX_CONDITIONS} conditions: choose fewer factors with --by")]
    TooManyConditions,
    /// A factor or a level was named that the rounds do not have.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// A filter could not be applied to a factor.
    #[error(transparent)]
    Filter(#[from] FilterError),
    /// The analysis was to use logarithms, but a score is zero or negative.
    #[error(
        "`{score}` is {value} in a round, and only a number above 0 has a logarithm. Try \
         --average median, or leave such rounds out with --where"
    )]
    NoLogarithm {
        /// The score's name.
        score: String,
        /// The first such value.
        value: f64,
    },
}

fn each_after_a_space(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!(" {sentence}")).collect()
}

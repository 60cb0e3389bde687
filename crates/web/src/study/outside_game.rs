//! The interface to a study's game that is a program of its own, such as a Godot game.

use lagfair::trial::{Outcome, Trial};

/// A function that has a person play one round in a game outside the browser.
///
/// It blocks until the round is over, and is never called for two rounds at once.
pub type OutsideGame = Box<dyn FnMut(&Trial) -> Result<Outcome, OutsideGameError> + Send>;

/// The reason why an [`OutsideGame`] could not play a round.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutsideGameError {
    /// The game's program could not be started, or failed during the round.
    #[error(transparent)]
    Program(#[from] lagfair_lab::Error),
    /// The round ended without a score.
    #[error("the game gave no outcome")]
    NoOutcome,
    /// A game that is not run through `lagfair-lab` failed for a reason of its own.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

//! Six small games that come with Lagfair, each with its own simulated players.
//!
//! Each game reads its scaled values from a [`lagfair::Compensator`], as any game would. It reads
//! no clock or input device, so the same seed always gives the same round. There are two ways to
//! play one:
//!
//! - [`by_name`] gives a game that plays [trials](lagfair::trial) as fast as it can, with nothing
//!   drawn. Calibrations and simulations use this.
//! - [`live::Round`] plays the same rules in real time, for a person to play or to watch.
//!
//! The [`tasks`] module repeats three studies of people, to test the simulated players.
//!
//! ```
//! use lagfair::trial::Trial;
//!
//! let flappy = lagfair_games::by_name("flappy")?;
//! let trial = Trial { seed: 7, player: 3, latency_ms: 60.0, ..Default::default() };
//! let outcome = flappy.play(&trial)?;
//! assert!((0.0..=100.0).contains(&outcome.score));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Every game's folder has the same layout. `mod.rs` declares the game and plays a trial, `live.rs`
// plays it in real time, and `about.rs` holds the words that players see. The other files are the
// game's rules and its bot.
mod aim;
mod flappy;
pub mod live;
mod mouse;
mod pong;
mod reference;
mod rhythm;
mod round_help;
mod simulated_delay;
mod spectres;
mod tanks;
pub mod tasks;
mod trials;

use lagfair::UnknownName;
pub use reference::{
    AttributeLabel, ComparisonPlan, Figure, ReferenceGame, SharedGame, TechniqueProfile, Unit,
};

/// Every reference game. A new game needs its folder, and an entry here.
pub static GAMES: &[&ReferenceGame] =
    &[&aim::GAME, &flappy::GAME, &rhythm::GAME, &spectres::GAME, &pong::GAME, &tanks::GAME];

/// Returns the reference game with this name, in any letter case.
///
/// # Errors
///
/// Fails if no game has the name.
pub fn find(name: &str) -> Result<&'static ReferenceGame, UnknownName> {
    let found = GAMES.iter().copied().find(|game| game.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| UnknownName::new("game", name, GAMES.iter().map(|game| game.name)))
}

/// Returns every reference game, ready to answer trials.
#[must_use]
pub fn all() -> Vec<SharedGame> {
    GAMES.iter().map(|game| (game.headless)()).collect()
}

/// Returns the reference game with this name, ready to answer trials.
///
/// # Errors
///
/// Fails if no game has the name.
pub fn by_name(name: &str) -> Result<SharedGame, UnknownName> {
    find(name).map(|game| (game.headless)())
}

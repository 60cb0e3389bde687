//! Lagfair's reference games: deterministic, headless, each with its simulated player.
//!
//! Each reads its scaled values from a [`lagfair::Compensator`], as any game would, and answers
//! [trials](lagfair::trial).
//!
//! ```
//! use lagfair::trial::Trial;
//!
//! let flappy = lagfair_games::by_name("flappy")?;
//! let outcome = flappy.play(&Trial { seed: 7, player: 3, latency_ms: 60.0, ..Default::default() })?;
//! assert!((0.0..=100.0).contains(&outcome.score));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod aim;
pub mod flappy;
pub mod juke;
mod mouse;

use lagfair::UnknownName;
use lagfair::trial::{Game, Setting, Trial};
use lagfair_players::{Person, Population};

/// A game that several threads can play at once.
pub type SharedGame = Box<dyn Game + Send + Sync>;

/// Every reference game.
pub fn all() -> Vec<SharedGame> {
    vec![Box::new(aim::Aim::default()), Box::new(flappy::Flappy::default())]
}

/// The reference game of this name.
pub fn by_name(name: &str) -> Result<SharedGame, UnknownName> {
    let mut games = all();
    match games.iter().position(|game| game.greeting().game.eq_ignore_ascii_case(name)) {
        Some(index) => Ok(games.swap_remove(index)),
        None => Err(UnknownName::new(
            "game",
            name,
            games.iter().map(|game| game.greeting().game.as_str()),
        )),
    }
}

/// The person whom a trial names, and a seed for their slips that no other person shares.
fn cast(trial: &Trial) -> (Person, u32) {
    let population = Population::default();
    let population = trial.adaptation.map_or(population, |share| population.with_adaptation(share));
    (population.person(trial.player), trial.seed ^ trial.player.wrapping_mul(0x9E37_79B9))
}

fn setting(name: &str, default: f64, range: std::ops::RangeInclusive<f64>, about: &str) -> Setting {
    Setting {
        name: name.to_owned(),
        default,
        min: *range.start(),
        max: *range.end(),
        about: about.to_owned(),
    }
}

//! The reference games in real time: they take a person's [`Input`], and draw on a [`Canvas`].
//!
//! Nothing here reads a clock or a device, so a [`Round`] runs the same behind a socket and in a test.
//!
//! ```
//! use std::time::Duration;
//! use lagfair_games::live::{Overlays, Pilot, Round, Title};
//!
//! let player = lagfair::Compensator::new(Default::default());
//! let mut round = Round::new(Title::named("pong")?, Default::default(), Pilot::Simulated, &player)?;
//! round.advance_to(Duration::from_secs(40), &player);
//! assert!(round.outcome().is_some() && !round.draw(&player, Overlays::default()).shapes.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod camera;
pub(crate) mod canvas;
mod decor;
pub(crate) mod hud;
mod input;
mod round;
pub(crate) mod sparks;

use std::sync::LazyLock;

pub use canvas::{Align, Canvas, Colour, Cursor, Shape};
use glam::Vec2;
pub(crate) use input::Hands;
pub use input::{Button, Input};
use lagfair::trial::{Greeting, Outcome, Trial};
use lagfair::{Compensator, UnknownName};
pub use round::{Overlays, Phase, Round};

use crate::{aim, flappy, pong, rhythm, spectres, tanks};

/// Who plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pilot {
    /// Whoever sends input. Their latency is real, and the trial's is not used.
    Person,
    /// The simulated player whom the trial names, under its latency.
    Simulated,
}

/// A person's shot. Places are to the right and down, in the game's own unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// Where it landed.
    pub impact: [f64; 2],
    /// Where the target's centre was.
    pub target: [f64; 2],
    /// Whether it counted.
    pub hit: bool,
}

/// One game in play. Times are in seconds from the end of the countdown.
pub(crate) trait Live: Send {
    fn advance_to(&mut self, now_s: f64, hands: &Hands, player: &Compensator);

    /// A press of the fire button, at the time last advanced to.
    fn fire(&mut self, _player: &Compensator) {}

    /// The shot that the last press fired, once, in a game whose shots land at once.
    fn take_shot(&mut self) -> Option<Shot> {
        None
    }

    /// A move of a locked mouse, in its own counts.
    fn look(&mut self, _counts: Vec2) {}

    /// `Some` once the round has ended.
    fn outcome(&self) -> Option<Outcome>;

    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool);

    /// Where on the canvas the thing is whose past and future are worth showing.
    fn focus(&self) -> Option<Vec2>;

    /// The game's own value of each attribute that is a factor.
    fn bases(&self) -> Vec<(&'static str, f64)>;
}

pub(crate) type Started = Result<Box<dyn Live>, String>;

/// A game that can be played live.
#[derive(Debug)]
pub struct Title {
    /// Its name, as in its greeting.
    pub name: &'static str,
    /// What to do.
    pub goal: &'static str,
    /// How.
    pub controls: &'static str,
    pub(crate) start: fn(&Trial, Pilot, &Compensator) -> Started,
}

/// Every reference game.
pub static TITLES: [&Title; 6] =
    [&aim::TITLE, &flappy::TITLE, &rhythm::TITLE, &spectres::TITLE, &pong::TITLE, &tanks::TITLE];

impl Title {
    /// What the game declares.
    pub fn greeting(&self) -> &'static Greeting {
        static GAMES: LazyLock<Vec<crate::SharedGame>> = LazyLock::new(crate::all);
        GAMES.iter().find(|game| game.greeting().game == self.name).unwrap_or(&GAMES[0]).greeting()
    }

    /// The game of this name.
    pub fn named(name: &str) -> Result<&'static Self, UnknownName> {
        let found = TITLES.into_iter().find(|title| title.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownName::new("game", name, TITLES.map(|title| title.name)))
    }
}

//! The reference games in real time: they take a person's [`Input`], and draw on a [`Canvas`].
//!
//! Nothing here reads a clock or a device. The caller passes the time and the input to a [`Round`],
//! so a round runs the same in a web server as in a test.
//!
//! ```
//! use std::time::Duration;
//! use lagfair_games::live::{Overlays, Pilot, Round};
//!
//! let player = lagfair::Compensator::new(Default::default());
//! let pong = lagfair_games::find("pong")?;
//! let mut round = Round::new(pong, Default::default(), Pilot::Simulated, &player)?;
//! round.advance_to(Duration::from_secs(40), &player);
//! assert!(round.outcome().is_some());
//!
//! let frame = round.draw(&player, Overlays::default());
//! assert!(!frame.shapes.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod camera;
pub(crate) mod canvas;
mod decorators;
pub(crate) mod game;
pub(crate) mod hud;
mod input;
mod round;
pub(crate) mod sparks;

pub use canvas::{Align, Canvas, Colour, Cursor, Shape};
pub(crate) use game::{LiveGame, StartResult};
pub use game::{Pilot, Shot};
pub(crate) use input::InputState;
pub use input::{Button, Input};
pub use round::{Overlays, Phase, Round};

//! Parkour Escape: climb out of a crystal mine against the clock.
//!
//! [`game`] is the rules, and knows nothing of windows, accounts or Lagfair. The rest is built on it.

pub mod game;
#[cfg(feature = "window")]
pub mod records;
pub mod rounds;
pub mod runner;
#[cfg(feature = "window")]
pub mod screens;
#[cfg(feature = "window")]
pub mod view;

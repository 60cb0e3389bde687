//! The tasks from three studies of people, played by simulated players.
//!
//! They show how closely the simulated players match people. The `people` example of this crate
//! makes that comparison, and fits the players' traits.

pub mod juke;
pub mod puck_hunt;
pub mod timed_presses;

pub use crate::aim::hits_at_still_targets;

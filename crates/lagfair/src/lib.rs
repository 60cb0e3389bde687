//! Keeps a cloud-streamed game as hard as its designer meant it to be.
//!
//! In a streamed game, the player sees the result of every input one network round trip late. That
//! added delay is the *latency*, and it makes the game harder. Lagfair makes up for it with *help*,
//! such as larger hitboxes or slower enemies.
//!
//! A [`Profile`] says how much help to give at each latency. A [`Compensator`], one for each
//! player, estimates the latency from samples and applies the profile.
//!
//! ```
//! # use std::time::Duration;
//! # let text = "version = 1\n[[group]]\nname = 'hitbox'\ncurve.points = [[0, 1], [120, 2]]";
//! # let mut radius = 0.0;
//! # let round_trip_ms = 60.0;
//! let mut player = lagfair::Compensator::new(lagfair::Profile::from_toml(text)?);
//! for frame in 0..120 {
//!     let now = Duration::from_millis(frame * 16);
//!     player.sample(now, round_trip_ms); // whenever the streaming host reports one
//!     player.update(now); // once a frame
//!     radius = player.scale("hitbox", 10.0);
//! }
//! assert_eq!(radius, 15.0);
//! # Ok::<(), lagfair::ProfileError>(())
//! ```
//!
//! The caller passes the time, as a [`Duration`](std::time::Duration) since any moment it likes.
//! Use real time, so that pausing the game does not freeze the estimate. The crate reads no clock,
//! holds no global state, and allocates no memory during a frame.
//!
//! # Where to go next
//!
//! - To scale values where the game stores them, as the engine plugins do, use a [`Scaler`].
//!   [`Profile::select`] finds the values of an object that the profile applies to.
//! - For other kinds of help, such as aim assistance and time warp, see [`technique`].
//! - To record rounds of a shipped game for calibration, use [`FieldRounds`].
//!
//! # Features
//!
//! No feature is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `file` | `Profile::load`, and `ProfileWatcher` for reloading while the game runs |
//! | `listen` | The `listen` module, which takes latency from `lagfair probe` |
//! | `edit` | The `edit` module, through which `lagfair edit` tunes the running game |
//! | `link` | The `link` module: a model of a network link, and a delay line |
//! | `trial` | The `trial` module, through which `lagfair calibrate --exec` plays a game |
//! | `schema` | `Profile::json_schema` |
//! | `excerpt` | `ProfileError::excerpt`, which shows the line that an error is in |

mod adjustment;
mod clock;
mod compensator;
mod delay_line;
#[cfg(feature = "edit")]
pub mod edit;
mod estimator;
mod exposure;
mod field;
#[cfg(any(feature = "edit", feature = "file"))]
mod inbox;
#[cfg(any(feature = "edit", feature = "trial"))]
mod json_lines;
#[cfg(feature = "link")]
pub mod link;
#[cfg(feature = "listen")]
pub mod listen;
#[cfg(doctest)]
mod manual;
mod profile;
mod ramp;
mod scalable;
mod scaler;

pub mod technique;
#[cfg(feature = "trial")]
pub mod trial;
mod unknown_name;

pub use adjustment::Adjustment;
pub use clock::millis;
pub use compensator::Compensator;
pub use estimator::{MAX_LATENCY_MS, Source};
pub use exposure::Exposure;
pub use field::{FieldRecord, FieldRounds};
#[cfg(feature = "file")]
pub use profile::{LoadError, ProfileWatcher};
pub use profile::{Location, Object, Profile, ProfileError, Rule, Selection, spec};
pub use scalable::Scalable;
pub use scaler::{Abandoned, Scaler, World, WrongProfile};
pub use unknown_name::UnknownName;

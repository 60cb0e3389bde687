//! Lagfair's pages: the reference games as cloud games, the profile editor, and studies.
//!
//! Rust simulates the games and renders every form and chart. The browser only draws, and forwards
//! what its user does. The `lagfair` command is the usual way in.
//!
//! | Type | Job |
//! |---|---|
//! | [`Server`] | Serves the pages over HTTP. Its documentation has an example. |
//! | [`PlayOptions`] | Says which profiles and traces the games offer, and what they start with. |
//! | [`Editor`] | Holds the profile that is being edited, and the games that are linked to it. |
//! | [`StudyServer`] | Holds a study in progress. |

mod assets;
mod connection;
mod edit;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod game_stream;
mod guard;
mod host;
mod play;
mod server;
mod socket;
mod study;

pub use edit::{DocumentError, Editor};
pub use play::{NamedTrace, OwnProfile, PlayOptions};
pub use server::Server;
pub use study::{OutsideGame, OutsideGameError, StudyServer};

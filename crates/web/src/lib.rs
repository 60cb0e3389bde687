//! Lagfair's pages: the reference games as cloud games, and the profile editor.
//!
//! Rust simulates the games and renders every form and chart. The browser only draws, and forwards
//! what its user does. `lagfair play` and `lagfair edit` are the usual way in.

mod assets;
mod edit;
mod guard;
mod play;
mod plot;
mod server;
mod socket;

pub use edit::{DocumentError, Editor};
pub use play::{Arcade, NamedTrace};
pub use server::Server;

//! The trial protocol, through which `lagfair calibrate --exec` plays a game.
//!
//! The game prints a [`Greeting`] as one line of JSON, then answers each [`Request`] line with a
//! [`Reply`] line until its input closes. Implement [`Game`] and call [`respond`]:
//!
//! ```
//! use lagfair::trial::{Attribute, Game, Greeting, Outcome, Score, Trial, respond};
//!
//! struct Darts(Greeting);
//!
//! impl Game for Darts {
//!     fn greeting(&self) -> &Greeting {
//!         &self.0
//!     }
//!
//!     fn play(&self, trial: &Trial) -> Result<Outcome, String> {
//!         let player = self.0.compensator(trial)?;
//!         let board = player.scale("board", 20.0);
//!         Ok(Outcome::new(board / (1.0 + trial.latency_ms / 100.0))) // a bot's round goes here
//!     }
//! }
//!
//! let darts = Darts(Greeting::new("darts", [Attribute::larger("board", 6.0)], Score::higher("hits")));
//! let request = r#"{"id": 1, "seed": 7, "player": 3, "latency_ms": 100, "scales": {"board": 1.5}}"#;
//! let mut output = Vec::new();
//! respond(&darts, request.as_bytes(), &mut output)?;
//! assert!(output.ends_with(b"{\"id\":1,\"score\":15.0}\n"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod attempts;
mod declarations;
mod error;
mod following;
mod greeting;
mod help_range;
mod messages;

use std::io::{self, BufRead, Read, Write};

pub use attempts::{ATTEMPT_COUNT, ATTEMPT_FAILURES, Attempts};
pub use declarations::{
    Adaptation, Attribute, Better, Easier, Effort, Score, Setting, Supports, Technique,
};
pub use error::TrialError;
pub use following::{Following, LiveHelp};
pub use greeting::{Greeting, PROTOCOL};
use help_range::Wiring;
pub use help_range::{GroupRange, HelpChoice, HelpRange, HelpRangeError};
pub use messages::{Outcome, Reply, Request, Trial, Values};

pub use crate::json_lines::send;

/// The environment variable that tells an engine plugin who plays: `trials` for a bot, `study` for a
/// person whose rounds come over the protocol, or `playtest`.
pub const MODE_VARIABLE: &str = "LAGFAIR_MODE";
/// The environment variable that names a file for an engine plugin to use in place of the game's own
/// profile, in development.
pub const PROFILE_VARIABLE: &str = "LAGFAIR_PROFILE";
/// The name of the metric in which a person's round reports the mean latency that it really had, in
/// ms.
pub const ACHIEVED_MS: &str = "achieved_ms";
/// The name of the metric that is 1 if the game's window lost the keyboard focus during a person's
/// round.
pub const LOST_FOCUS: &str = "lost_focus";
/// The size of the longest line that either side of the protocol reads as a message.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A game that can play a round by itself, with a bot.
pub trait Game {
    /// Returns the game's description of what can be scaled and what the score is.
    fn greeting(&self) -> &Greeting;

    /// Plays one round. The same trial should always give the same outcome.
    ///
    /// # Errors
    ///
    /// Returns a message if the round cannot be played. It is text because it is sent to the
    /// calibrator, which shows it to the user.
    fn play(&self, trial: &Trial) -> Result<Outcome, String>;
}

/// Writes the game's greeting to `output`, and then answers each request until `input` closes.
///
/// A trial that the greeting does not allow, or that the game cannot play, gets a reply with an
/// error.
///
/// # Errors
///
/// Fails if a stream fails, or if a line is not a request.
pub fn respond(
    game: &(impl Game + ?Sized),
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    send(&mut output, game.greeting())?;
    while let Some(Request { id, trial }) = receive(&mut input)? {
        let played = match game.greeting().check_trial(&trial) {
            Ok(()) => game.play(&trial),
            Err(refusal) => Err(refusal.into()),
        };
        send(&mut output, &Reply::new(id, played))?;
    }
    Ok(())
}

/// Reads the next request, skipping blank lines. Returns `None` once `input` has closed.
///
/// # Errors
///
/// Fails if `input` cannot be read, or if a line is not a request.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Request>> {
    let mut line = String::new();
    while line.trim().is_empty() {
        line.clear();
        if input.take(MAX_LINE_BYTES as u64).read_line(&mut line)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(serde_json::from_str(&line)?))
}

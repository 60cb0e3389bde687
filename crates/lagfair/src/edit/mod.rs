//! Lets `lagfair edit`, on the same machine, tune the running game.
//!
//! Any local program can change the help of a game that has an [`EditorLink`], so leave it out of
//! shipped builds.
//!
//! ```no_run
//! # use lagfair::{Compensator, Profile, edit::{Catalogue, EditorLink, Property}};
//! # let now = std::time::Duration::ZERO;
//! # let mut player = Compensator::new(Profile::default());
//! let mut editor = EditorLink::new("darts")?;
//! // Once a frame:
//! editor.poll([&mut player]);
//! editor.list_if_asked(|| Catalogue {
//!     attributes: vec![Property { name: "board".into(), value: vec![20.0], fix: None }],
//!     objects: Vec::new(),
//! });
//! editor.report_if_due(now, &player, Vec::new);
//! let hold_input_for = editor.input_delay();
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Nothing here blocks. The game may start before the editor, and outlive it.

mod connection;
mod messages;

use std::io;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use connection::Event;
pub use messages::*;

use crate::clock::millis;
use crate::inbox::Inbox;
pub use crate::json_lines::send as write_message;
use crate::{Compensator, MAX_LATENCY_MS};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The number of messages that can wait in each direction.
const QUEUE_LENGTH: usize = 16;
/// The most values that one [`Status`] has.
pub const MAX_LIVE_VALUES: usize = 200;

/// The game's end of the link to the editor.
#[derive(Debug)]
pub struct EditorLink {
    outbox: SyncSender<FromGame>,
    inbox: Inbox<Event>,
    /// The latency that the editor simulates. It is `None` while no editor is connected.
    sample: Option<Sample>,
    list_asked: bool,
    /// The attributes of the last catalogue. The link reports their values by itself.
    attributes: Vec<Property>,
    reported_at: Duration,
}

impl EditorLink {
    /// Starts looking for the editor on its usual port, and goes on until the link is dropped.
    /// `game` is the name that the editor shows.
    ///
    /// # Errors
    ///
    /// Fails if the background thread cannot be started.
    pub fn new(game: &str) -> io::Result<Self> {
        Self::on_port(game, EDITOR_PORT)
    }

    /// Starts looking for an editor that was started with `--link-port`.
    ///
    /// # Errors
    ///
    /// Fails if the background thread cannot be started.
    pub fn on_port(game: &str, port: u16) -> io::Result<Self> {
        Self::for_project(game, port, None)
    }

    /// Starts looking for the editor on `port`, and tells it which project the game runs from. An
    /// editor that has another project's profile open then leaves this game alone.
    ///
    /// # Errors
    ///
    /// Fails if the background thread cannot be started.
    pub fn for_project(game: &str, port: u16, project: Option<Project>) -> io::Result<Self> {
        let (outbox, to_send) = mpsc::sync_channel(QUEUE_LENGTH);
        let (received, inbox) = mpsc::sync_channel(QUEUE_LENGTH);
        let hello = FromGame::Hello { game: game.to_owned(), version: LINK_VERSION, project };
        let thread = std::thread::Builder::new().name("lagfair-editor".to_owned());
        thread.spawn(move || connection::run(&hello, port, &to_send, &received))?;
        Ok(Self {
            outbox,
            inbox: Inbox::new(inbox),
            sample: None,
            list_asked: false,
            attributes: Vec::new(),
            reported_at: Duration::ZERO,
        })
    }

    /// Gives each player the editor's profile and simulated latency. Call it once a frame.
    ///
    /// When the editor disconnects, the simulated latency ends, but the profile stays.
    pub fn poll<'a>(&mut self, players: impl IntoIterator<Item = &'a mut Compensator>) {
        let was_overriding = self.help_at_ms().is_some();
        let mut profile = None;
        for event in std::iter::from_fn(|| self.inbox.take()).take(QUEUE_LENGTH) {
            match event {
                Event::Profile(newest) => profile = Some(newest),
                Event::Sample(sample) => self.sample = Some(sample),
                Event::List => self.list_asked = true,
                Event::Disconnected => {
                    self.sample = None;
                    self.list_asked = false;
                }
            }
        }
        for player in players {
            if let Some(profile) = &profile {
                player.set_profile(profile.clone());
            }
            // At other times, the override is the game's own to set.
            if self.help_at_ms().is_some() || was_overriding {
                player.set_override(self.help_at_ms());
            }
        }
    }

    /// Returns true while an editor is connected.
    #[must_use]
    pub fn is_connected(&self) -> bool {
        self.sample.is_some()
    }

    /// Returns how long the game should delay its input, so that the developer feels the simulated
    /// latency.
    #[must_use]
    pub fn input_delay(&self) -> Duration {
        millis(self.sample.map_or(0.0, |sample| sample.delay_ms)).min(millis(MAX_LATENCY_MS))
    }

    /// Returns true if the editor is waiting for a catalogue.
    #[must_use]
    pub fn wants_list(&self) -> bool {
        self.list_asked
    }

    /// Makes the next [`list_if_asked`](Self::list_if_asked) send a new catalogue. Call it after a
    /// change of level, for example.
    pub fn relist(&mut self) {
        self.list_asked = self.is_connected();
    }

    /// Calls `catalogue` and sends the result, if the editor is waiting for one. Call it once a
    /// frame.
    pub fn list_if_asked(&mut self, catalogue: impl FnOnce() -> Catalogue) {
        if self.list_asked {
            let catalogue = catalogue();
            self.attributes.clone_from(&catalogue.attributes);
            self.list_asked = self.outbox.try_send(FromGame::Catalogue(catalogue)).is_err();
        }
    }

    /// Sends the editor the current values, at most ten times a second. Call it once a frame.
    ///
    /// The values of the catalogue's attributes are included automatically. `in_place` returns any
    /// values that the game scales in place.
    pub fn report_if_due(
        &mut self,
        now: Duration,
        player: &Compensator,
        in_place: impl FnOnce() -> Vec<LiveValue>,
    ) {
        if !self.is_connected() || now.abs_diff(self.reported_at) < REPORT_INTERVAL {
            return;
        }
        self.reported_at = now;
        let driven =
            self.attributes.iter().filter(|each| player.profile().attribute(&each.name).is_some());
        let attributes = driven.map(|Property { name, value, .. }| {
            let effective = match value[..] {
                [x, y] => player.scale(name, [x, y]).into(),
                [x, y, z] => player.scale(name, [x, y, z]).into(),
                _ => value.iter().map(|&base| player.scale(name, base)).collect(),
            };
            LiveValue { name: name.clone(), base: value.clone(), effective }
        });
        let values = attributes.chain(in_place()).take(MAX_LIVE_VALUES).collect();
        let status = Status { latency_ms: player.latency_ms(), values };
        // If the queue is full, the editor misses this report and gets the next.
        let _ = self.outbox.try_send(FromGame::Status(status));
    }

    /// Returns the simulated latency in ms that the help follows, if the editor has set one.
    #[must_use]
    pub fn help_at_ms(&self) -> Option<f64> {
        self.sample?.help_at_ms
    }
}

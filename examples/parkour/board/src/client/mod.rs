//! The client through which a game uses a leaderboard.
//!
//! It has two threads. One keeps the state and saves it to disk, and the other sends requests. So
//! neither a frame nor the saving of a time ever waits for a server.

mod local_store;
mod state;
mod transport;

use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use local_store::LocalStore;
use state::{ClientState, Event};
use transport::Transport;
pub use transport::{Address, AddressError};

use crate::{BoardError, Credentials, Request, Standings, Time};

/// What a game should show.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct View {
    /// The name of the player who is logged in. It stays if the board ends their session, and their
    /// times are kept for their next login.
    pub name: Option<String>,
    /// Whether a login is under way.
    pub is_logging_in: bool,
    /// The standings that the board last sent, together with the times that it has yet to store.
    pub standings: Standings,
    /// The number of times that the board has yet to store.
    pub unsent: usize,
    /// The last error, until a request succeeds.
    pub error: Option<BoardError>,
}

/// A player's link to a board. Every method but `open` returns at once.
pub struct Client {
    events: Sender<Event>,
    view: Arc<Mutex<Arc<View>>>,
    /// The thread that owns the [`ClientState`].
    state_thread: Option<JoinHandle<()>>,
}

impl Client {
    /// Resumes the session that is saved in `folder`. Without a server, the board is in that folder
    /// too.
    ///
    /// # Errors
    ///
    /// Fails if the files in the folder cannot be used.
    pub fn open(folder: &Path, server: Option<Address>) -> Result<Self, BoardError> {
        // Logins and unsent times are saved under the board's address, which is empty for a local one.
        let board = server.as_ref().map(Address::to_string).unwrap_or_default();
        let mut state = ClientState::new(LocalStore::open(&folder.join("player.db"), board)?)?;
        let mut transport = Transport::new(folder, server)?;
        let view = Arc::new(Mutex::new(Arc::new(state.view())));
        let (events, inbox) = mpsc::channel();
        let (requests, request_queue) = mpsc::channel();

        let answers = events.clone();
        thread::spawn(move || {
            for request in request_queue {
                let answer = transport.send(&request);
                _ = answers.send(Event::Answered(request, answer));
            }
        });
        let shared_view = Arc::clone(&view);
        let state_thread = thread::spawn(move || {
            let is_open = |event: &Event| !matches!(event, Event::Close);
            for event in std::iter::once(Event::Refresh).chain(inbox).take_while(is_open) {
                state.handle(event);
                if let Some(request) = state.next_request() {
                    _ = requests.send(request);
                }
                let view = Arc::new(state.view());
                *shared_view.lock().unwrap_or_else(PoisonError::into_inner) = view;
            }
        });
        Ok(Self { events, view, state_thread: Some(state_thread) })
    }

    /// Returns what the game should show now.
    pub fn view(&self) -> Arc<View> {
        Arc::clone(&self.view.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Creates an account, and logs in.
    pub fn sign_up(&self, credentials: Credentials) {
        self.send_event(Event::Authenticate(Request::SignUp(credentials)));
    }

    /// Logs in, until [`log_out`](Self::log_out).
    pub fn log_in(&self, credentials: Credentials) {
        self.send_event(Event::Authenticate(Request::LogIn(credentials)));
    }

    /// Forgets the session. Unsent times wait for the same player's next login.
    pub fn log_out(&self) {
        self.send_event(Event::LogOut);
    }

    /// Saves a time, and sends it.
    pub fn record(&self, time: Time) {
        self.send_event(Event::Record(time));
    }

    /// Fetches the standings, and tries again with any unsent times.
    pub fn refresh(&self) {
        self.send_event(Event::Refresh);
    }

    fn send_event(&self, event: Event) {
        _ = self.events.send(event);
    }
}

impl Drop for Client {
    /// Waits until every recorded time is saved, but not for the board.
    fn drop(&mut self) {
        self.send_event(Event::Close);
        if let Some(thread) = self.state_thread.take() {
            _ = thread.join();
        }
    }
}

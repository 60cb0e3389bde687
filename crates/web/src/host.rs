//! Runs a game for a page. Each player has a thread, so that none holds up another.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::socket::{self, Socket, SocketError};

const MAX_PLAYERS: usize = 200;
/// While a page is slow to read, messages beyond this many are dropped.
const MAX_QUEUED_MESSAGES: usize = 16;

/// One player's game. It has no clock or socket of its own, so tests can run it in virtual time.
///
/// All times count from the start of the session.
pub(crate) trait HostedSession: Send + 'static {
    /// What the page sends.
    type Message: DeserializeOwned + Send;

    /// Takes a message that arrived from the page at `now`.
    fn receive(&mut self, now: Duration, message: Self::Message);

    /// Does whatever is due by `now`, and calls `send` with each message for the page.
    fn poll(&mut self, now: Duration, send: impl FnMut(String));

    /// Returns when [`poll`](Self::poll) next has something to do.
    fn wakes_at(&self) -> Duration;
}

/// The reason why a page's game has ended.
#[derive(Debug, thiserror::Error)]
enum HostError {
    #[error(transparent)]
    Socket(#[from] SocketError),
    #[error("the game could not be started: {0}")]
    NoThread(#[from] std::io::Error),
    #[error("the game stopped")]
    Stopped,
}

/// A message from a page, and the time at which it came off the socket.
struct Received<Message> {
    at: Instant,
    message: Message,
}

/// Returns a message as JSON.
pub(crate) fn to_json(message: &impl Serialize) -> String {
    // Only a map whose keys are not text could fail, and no message has one.
    serde_json::to_string(message).unwrap_or_default()
}

/// Limits how many players a server hosts at once. Clones share the count.
#[derive(Debug, Clone)]
pub(crate) struct PlayerSlots(Arc<Semaphore>);

impl Default for PlayerSlots {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MAX_PLAYERS)))
    }
}

impl PlayerSlots {
    /// Accepts a page's socket, and runs `session` over it.
    ///
    /// The socket is accepted even if there is no session or no free slot, because a page can show
    /// the reason only for a socket that is closed after it has opened.
    pub(crate) fn host(
        self,
        upgrade: WebSocketUpgrade,
        session: Result<impl HostedSession, impl std::error::Error>,
    ) -> Response {
        let session = session.map_err(|error| error.to_string());
        socket::with_size_limits(upgrade).on_upgrade(async move |socket| {
            let mut socket = Socket::new(socket);
            let reason = match (self.0.try_acquire(), session) {
                (Ok(_slot), Ok(session)) => {
                    let Err(error) = relay(&mut socket, session).await;
                    error.to_string()
                }
                (Err(_), _) => format!("all {MAX_PLAYERS} places are taken"),
                (_, Err(reason)) => reason,
            };
            socket.close(reason).await;
        })
    }
}

/// Passes messages between a page and its session's thread, until either ends.
async fn relay(socket: &mut Socket, session: impl HostedSession) -> Result<Infallible, HostError> {
    let (to_session, inbox) = mpsc::channel();
    let (outbox, mut from_session) = tokio::sync::mpsc::channel(MAX_QUEUED_MESSAGES);
    let thread = std::thread::Builder::new().name("lagfair-player".to_owned());
    thread.spawn(move || run_session(session, &inbox, &outbox))?;
    loop {
        tokio::select! {
            // Frames go first, so that a busy mouse cannot hold them up.
            biased;
            text = from_session.recv() => socket.send(text.ok_or(HostError::Stopped)?).await?,
            message = socket.receive() => {
                // If the session has stopped, the other branch finds that out next.
                let _ = to_session.send(Received { at: Instant::now(), message: message? });
            }
        }
    }
}

/// Runs a session in real time, until its page has gone.
fn run_session<Session: HostedSession>(
    mut session: Session,
    inbox: &Receiver<Received<Session::Message>>,
    outbox: &tokio::sync::mpsc::Sender<String>,
) {
    let start = Instant::now();
    loop {
        match inbox.try_recv() {
            Ok(Received { at, message }) => {
                session.receive(at.saturating_duration_since(start), message);
            }
            Err(TryRecvError::Empty) => {
                session.poll(start.elapsed(), |text| {
                    // If the queue is full, the page misses this message.
                    let _ = outbox.try_send(text);
                });
                // Messages carry their time of arrival, so they need not wake the thread.
                std::thread::sleep(session.wakes_at().saturating_sub(start.elapsed()));
            }
            Err(TryRecvError::Disconnected) => return,
        }
    }
}

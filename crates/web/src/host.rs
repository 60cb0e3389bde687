//! Runs a game for a page. Each player has a thread, so that none holds up another.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use lagfair::trial::Outcome;
use lagfair_games::live::{Canvas, Phase};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::socket::{self, Socket};

const MOST_PLAYERS: usize = 200;
/// Frames beyond these are dropped while a page is slow to take them.
const OUTBOX: usize = 16;

/// One player's game, with no clock or socket of its own.
pub(crate) trait Hosted: Send + 'static {
    type Message: DeserializeOwned + Send;

    fn receive(&mut self, now: Duration, message: Self::Message);

    fn poll(&mut self, now: Duration, send: impl FnMut(String));

    /// When [`poll`](Self::poll) next has something to do.
    fn wakes_at(&self) -> Duration;
}

#[derive(Debug, Serialize)]
pub(crate) struct Frame {
    pub(crate) number: u64,
    pub(crate) phase: Phase,
    /// How many of the page's inputs it shows the effect of.
    pub(crate) inputs: u64,
    /// How long the last of those waited for a tick.
    pub(crate) waited_ms: f32,
    /// How long after its time the tick began.
    pub(crate) late_ms: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) outcome: Option<Outcome>,
    #[serde(flatten)]
    pub(crate) canvas: Canvas,
}

/// When a game's ticks are due.
pub(crate) struct Ticker {
    tick: Duration,
    pub(crate) next: Duration,
}

/// A whole number of ticks to a refresh keeps motion even, and two of them shorten the wait.
fn tick_for(screen_hz: f64) -> Duration {
    let hz = match screen_hz {
        50.0..100.0 => 2.0 * screen_hz,
        250.0.. => screen_hz / (screen_hz / 250.0).ceil(),
        _ => screen_hz,
    };
    Duration::from_secs_f64(1.0 / hz.clamp(5.0, 250.0))
}

impl Ticker {
    pub(crate) fn new() -> Self {
        Self { tick: tick_for(60.0), next: Duration::ZERO }
    }

    pub(crate) fn suit_screen(&mut self, screen_hz: f64) {
        self.tick = tick_for(screen_hz);
    }

    /// If a tick is due: the time to play to, and how late it is.
    pub(crate) fn take(&mut self, now: Duration) -> Option<(Duration, Duration)> {
        let late = now.checked_sub(self.next)?;
        let due = if late < self.tick { self.next } else { now };
        self.next = due + self.tick;
        Some((due, late))
    }
}

pub(crate) fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).unwrap_or_default()
}

/// The places for players on one server.
#[derive(Debug, Clone)]
pub(crate) struct Seats(std::sync::Arc<Semaphore>);

impl Default for Seats {
    fn default() -> Self {
        Self(Semaphore::new(MOST_PLAYERS).into())
    }
}

impl Seats {
    /// Plays `session` over the socket, or closes it with the reason why not.
    pub(crate) fn host(
        self,
        upgrade: WebSocketUpgrade,
        session: Result<impl Hosted, String>,
    ) -> Response {
        socket::limited(upgrade).on_upgrade(async move |socket| {
            let mut socket = Socket::new(socket);
            let Err(reason) = match (self.0.try_acquire(), session) {
                (Ok(_seat), Ok(session)) => relay(&mut socket, session).await,
                (Err(_), _) => Err(format!("all {MOST_PLAYERS} places are taken")),
                (_, Err(reason)) => Err(reason),
            };
            socket.close(&reason).await;
        })
    }
}

/// Passes messages between a page and its session's thread, until either ends.
async fn relay(socket: &mut Socket, session: impl Hosted) -> Result<Infallible, String> {
    let ((heard, inbox), (outbox, mut to_send)) =
        (mpsc::channel(), tokio::sync::mpsc::channel(OUTBOX));
    let thread = std::thread::Builder::new().name("lagfair-player".to_owned());
    thread.spawn(move || run(session, &inbox, &outbox)).map_err(|error| error.to_string())?;
    loop {
        tokio::select! {
            biased;
            text = to_send.recv() => socket.send(text.ok_or("the game stopped")?).await?,
            message = socket.receive() => drop(heard.send((Instant::now(), message?))),
        }
    }
}

fn run<S: Hosted>(
    mut session: S,
    inbox: &Receiver<(Instant, S::Message)>,
    outbox: &tokio::sync::mpsc::Sender<String>,
) {
    let start = Instant::now();
    loop {
        match inbox.try_recv() {
            // Messages carry their time of arrival, so they need not wake the thread.
            Ok((at, message)) => session.receive(at.saturating_duration_since(start), message),
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) => {
                session.poll(start.elapsed(), |text| drop(outbox.try_send(text)));
                std::thread::sleep(session.wakes_at().saturating_sub(start.elapsed()));
            }
        }
    }
}

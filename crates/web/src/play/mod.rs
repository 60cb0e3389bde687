//! The reference games as cloud games. Each player has a thread, so that none holds up another.

mod arcade;
mod history;
mod messages;
mod page;
mod session;
mod stream;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Instant, SystemTime};

pub use arcade::{Arcade, NamedTrace};
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use lagfair_games::live::Title;
use maud::Markup;
use messages::FromPage;
use session::Session;
use tokio::sync::Semaphore;

use crate::guard::Guard;
use crate::socket::{self, Socket};

const MOST_PLAYERS: usize = 200;
/// Frames beyond these are dropped while a page is slow to take them.
const OUTBOX: usize = 16;

type Refusal = (StatusCode, String);

pub(crate) fn routes(arcade: Arc<Arcade>) -> Router {
    Router::new()
        .route("/play/{game}", get(show))
        .route("/play/{game}/socket", get(connect))
        .layer(Extension(Arc::new(Semaphore::new(MOST_PLAYERS))))
        .with_state(arcade)
}

fn title(name: &str) -> Result<&'static Title, Refusal> {
    Title::named(name).map_err(|unknown| (StatusCode::NOT_FOUND, unknown.to_string()))
}

async fn show(
    State(arcade): State<Arc<Arcade>>,
    Extension(guard): Extension<Guard>,
    Path(game): Path<String>,
) -> Result<Markup, Refusal> {
    Ok(page::page(title(&game)?, &arcade, &guard.query()))
}

async fn connect(
    State(arcade): State<Arc<Arcade>>,
    Extension(seats): Extension<Arc<Semaphore>>,
    Path(game): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let title = title(&game)?;
    Ok(socket::limited(upgrade).on_upgrade(async move |socket| {
        let mut socket = Socket::new(socket);
        let Err(reason) = match seats.try_acquire() {
            Ok(_seat) => relay(&mut socket, title, arcade).await,
            Err(_) => Err(format!("all {MOST_PLAYERS} places are taken")),
        };
        socket.close(&reason).await;
    }))
}

/// Passes messages between a page and its session's thread, until either ends.
async fn relay(
    socket: &mut Socket,
    title: &'static Title,
    arcade: Arc<Arcade>,
) -> Result<std::convert::Infallible, String> {
    let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let session = Session::new(title, arcade, seed)?;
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

fn run(
    mut session: Session,
    inbox: &Receiver<(Instant, FromPage)>,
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

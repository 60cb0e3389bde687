//! The profile editor. Every open page shares one [`Workbench`], and has a [`Tab`] of its own.

mod action;
mod calibration;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod games;
mod object_list;
mod render;
mod tab;
mod view;
mod workbench;

use std::convert::Infallible;
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
pub use lagfair_editor::DocumentError;
use lagfair_editor::{Document, Reference};
use lagfair_lab::ProfileFile;
use maud::Markup;
use parking_lot::Mutex;
use tab::Tab;
use tokio::task::block_in_place;
use workbench::{SharedWorkbench, Workbench};

use crate::guard::Guard;
use crate::socket::{self, Socket, SocketError};

/// How often a page is brought up to date with games, other pages and the disk.
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);
/// A page hears from the editor at least this often, so that it can tell a hung connection.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);

/// One profile that is open for editing. Clones share it.
///
/// Pass it to [`Server::start`](crate::Server::start), which serves its page at `/edit`.
#[derive(Debug, Clone)]
pub struct Editor(SharedWorkbench);

impl Editor {
    /// Opens a profile, which need not exist yet. It is the only file that the editor writes.
    ///
    /// # Errors
    ///
    /// Fails if the file exists but cannot be read, or is not a valid profile.
    pub fn open(path: &Path) -> Result<Self, DocumentError> {
        let workbench = Workbench::new(Document::open(path)?);
        Ok(Self(Arc::new(Mutex::new(workbench))))
    }

    /// Loads a calibrated profile, which the page calls `name`. The page then warns wherever the
    /// open profile gives more help than that one.
    pub fn load_calibration(&self, name: &str, file: &ProfileFile) {
        self.0.lock().reference = Some(Reference::from_file(name.to_owned(), file));
    }

    /// Starts linking the games that connect to `listener`, on a background thread.
    ///
    /// # Errors
    ///
    /// Fails if the thread cannot be started.
    pub fn accept_games(&self, listener: TcpListener) -> std::io::Result<()> {
        let shared = Arc::clone(&self.0);
        std::thread::Builder::new().spawn(move || games::accept(&listener, &shared))?;
        Ok(())
    }

    /// Returns the profile's text if it has changes that are not saved, and otherwise `None`.
    #[must_use]
    pub fn unsaved(&self) -> Option<String> {
        let document = &self.0.lock().document;
        document.has_unsaved_work().then(|| document.text().to_owned())
    }
}

pub(crate) fn routes(editor: Editor) -> Router {
    Router::new()
        .route("/edit", get(show_page))
        .route("/edit/socket", get(accept_socket))
        .with_state(editor)
}

async fn show_page(Extension(guard): Extension<Guard>) -> Markup {
    render::page(&guard.token_query())
}

async fn accept_socket(State(editor): State<Editor>, upgrade: WebSocketUpgrade) -> Response {
    socket::with_size_limits(upgrade).on_upgrade(async move |socket| {
        let mut socket = Socket::new(socket);
        let Err(error) = serve_page(&mut socket, &editor).await;
        socket.close(error.to_string()).await;
    })
}

/// Carries out a page's requests and sends it the parts that change, until its socket fails.
async fn serve_page(socket: &mut Socket, editor: &Editor) -> Result<Infallible, SocketError> {
    let mut tab = Tab::default();
    let mut sent_at = Instant::now();
    let mut refresh = tokio::time::interval(REFRESH_INTERVAL);
    refresh.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let request = tokio::select! {
            request = socket.receive() => Some(request?),
            _ = refresh.tick() => None,
        };
        let html = block_in_place(|| {
            let mut workbench = editor.0.lock();
            match request {
                Some(request) => tab.handle(request, &mut workbench, &editor.0),
                None => workbench.follow_disk(),
            }
            tab.changed_parts(&mut workbench)
        });
        if !html.is_empty() || sent_at.elapsed() > HEARTBEAT_INTERVAL {
            sent_at = Instant::now();
            socket.send(serde_json::json!({ "html": html }).to_string()).await?;
        }
    }
}

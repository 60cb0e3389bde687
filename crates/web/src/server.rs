//! The HTTP server that carries all of the pages.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::RawQuery;
use axum::response::Redirect;
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tokio::runtime::Runtime;

use crate::guard::{self, Guard};
use crate::{Editor, PlayOptions, StudyServer, assets, edit, play, study};

/// These threads only pass messages on. Each game runs on a thread of its own.
const WORKER_THREADS: usize = 2;

/// Serves the pages on threads of its own, until it is dropped.
///
/// ```
/// use lagfair_web::{PlayOptions, Server};
///
/// // Port 0 lets the system pick a free port.
/// let server = Server::start(([127, 0, 0, 1], 0).into(), PlayOptions::default(), None)?;
/// println!("Open {}", server.url("/play/pong"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the server stops when it is dropped"]
pub struct Server {
    address: SocketAddr,
    guard: Guard,
    _runtime: Runtime,
}

impl Server {
    /// Starts serving the reference games, and the editor if there is one.
    ///
    /// Unless `address` is a loopback address, every page needs a random token. [`url`](Self::url)
    /// includes it.
    ///
    /// # Errors
    ///
    /// Fails if the address cannot be listened on, or if the system refuses threads or random
    /// bytes.
    pub fn start(
        address: SocketAddr,
        options: PlayOptions,
        editor: Option<Editor>,
    ) -> io::Result<Self> {
        let guard = Guard::for_address(address)?;
        let games = play::routes(Arc::new(options));
        match editor {
            Some(editor) => Self::serve(address, guard, "/edit", games.merge(edit::routes(editor))),
            None => Self::serve(address, guard, "/play/aim", games),
        }
    }

    /// Starts serving a study, and nothing else. Participants start at `/study`.
    ///
    /// # Errors
    ///
    /// Fails if the address cannot be listened on, or if the system refuses threads.
    pub fn start_study(address: SocketAddr, study_server: Arc<StudyServer>) -> io::Result<Self> {
        let guard = Guard::with_token(address, study_server.join_token());
        Self::serve(address, guard, "/study", study::routes(study_server))
    }

    /// Returns the address that the server listens on, with the real port if 0 was asked for.
    #[must_use]
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Returns the URL of a page, for a browser on this machine. It has the token, if one is
    /// needed.
    #[must_use]
    pub fn url(&self, path: &str) -> String {
        let host = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            host => host,
        };
        let address = SocketAddr::new(host, self.address.port());
        format!("http://{address}{path}{}", self.guard.token_query())
    }

    fn serve(
        address: SocketAddr,
        guard: Guard,
        home_path: &'static str,
        pages: Router,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(WORKER_THREADS)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind(address))?;
        let address = listener.local_addr()?;
        let listener = listener.tap_io(|stream| {
            // A frame must not wait for the one after it. If this fails, frames are only later.
            let _ = stream.set_nodelay(true);
        });

        // The query is kept, because it may have the token.
        let redirect_home = async move |RawQuery(query): RawQuery| match query {
            Some(query) => Redirect::temporary(&format!("{home_path}?{query}")),
            None => Redirect::temporary(home_path),
        };
        let app = Router::new()
            .route("/", get(redirect_home))
            .merge(pages)
            .layer(middleware::from_fn_with_state(guard.clone(), guard::check_access))
            // Assets are outside the guard, because scripts import each other without the token.
            .route("/assets/{name}", get(assets::serve));
        runtime.spawn(axum::serve(listener, app).into_future());
        Ok(Self { address, guard, _runtime: runtime })
    }
}

//! A board over HTTP: one JSON request in, one JSON answer out.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::SystemTime;

use axum::extract::{ConnectInfo, DefaultBodyLimit, State};
use axum::http::HeaderMap;
use axum::routing::post;
use axum::{Json, Router};
use tokio::sync::Mutex;

use crate::messages::MAX_REQUEST_BYTES;
use crate::{BoardError, Reply, Request, Store};

/// Serves a board until `stop` completes.
///
/// # Errors
///
/// Fails if the server cannot be started on `listener`.
pub fn serve(
    store: Store,
    listener: TcpListener,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    let routes = Router::new()
        .route("/", post(answer))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .with_state(Arc::new(Mutex::new(store)));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let service = routes.into_make_service_with_connect_info::<SocketAddr>();
        axum::serve(listener, service).with_graceful_shutdown(stop).await
    })
}

/// Answers one request. Requests take turns, which also limits the memory that password hashing
/// needs.
async fn answer(
    State(store): State<Arc<Mutex<Store>>>,
    ConnectInfo(socket): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Json(request): Json<Request>,
) -> Json<Result<Reply, BoardError>> {
    let peer = peer(socket.ip(), &headers);
    let mut store = store.lock_owned().await;
    let task = move || store.answer(&request, peer, SystemTime::now());
    let answer = tokio::task::spawn_blocking(task).await;
    Json(match answer.unwrap_or_else(|panic| Err(BoardError::Storage(panic.to_string()))) {
        Err(BoardError::Storage(cause)) => {
            // The cause may name the server's files, so only its operator sees it.
            eprintln!("{cause}");
            Err(BoardError::Storage("the server had an internal error".to_owned()))
        }
        answer => answer,
    })
}

/// Returns the client's address. A proxy on this machine adds the address that it saw to the end of
/// the header. Earlier entries come from the client, and cannot be trusted.
fn peer(socket: IpAddr, headers: &HeaderMap) -> IpAddr {
    let forwarded = || {
        let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
        list.rsplit(',').next()?.trim().parse().ok()
    };
    if socket.to_canonical().is_loopback() { forwarded().unwrap_or(socket) } else { socket }
}

//! The reference games as cloud games.

mod arcade;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod history;
mod messages;
mod page;
mod session;

use std::sync::Arc;
use std::time::SystemTime;

pub use arcade::{Arcade, NamedTrace};
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use lagfair_games::live::Title;
use maud::Markup;
use session::Session;

use crate::guard::Guard;
use crate::host::Seats;

type Refusal = (StatusCode, String);

pub(crate) fn routes(arcade: Arc<Arcade>) -> Router {
    Router::new()
        .route("/play/{game}", get(show))
        .route("/play/{game}/socket", get(connect))
        .layer(Extension(Seats::default()))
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
    Extension(seats): Extension<Seats>,
    Path(game): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let title = title(&game)?;
    let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    Ok(seats.host(upgrade, Session::new(title, arcade, seed)))
}

//! The reference games as cloud games: free play, and the guided blind comparison.

mod comparison;
mod conditions;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod help;
mod history;
mod messages;
mod options;
mod page;
mod session;
#[cfg(test)]
mod virtual_page;

use std::sync::Arc;

use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use comparison::ComparisonSession;
use lagfair_games::{ComparisonPlan, ReferenceGame};
use maud::Markup;
pub use options::{NamedTrace, OwnProfile, PlayOptions};
use session::PlaySession;

use crate::guard::Guard;
use crate::host::PlayerSlots;

type NotFound = (StatusCode, String);

pub(crate) fn routes(options: Arc<PlayOptions>) -> Router {
    Router::new()
        .route("/play/{game}", get(show_game))
        .route("/play/{game}/socket", get(host_game))
        .route("/compare/{game}", get(show_comparison))
        .route("/compare/{game}/socket", get(host_comparison))
        .layer(Extension(PlayerSlots::default()))
        .with_state(options)
}

fn find_game(name: &str) -> Result<&'static ReferenceGame, NotFound> {
    lagfair_games::find(name).map_err(|unknown| (StatusCode::NOT_FOUND, unknown.to_string()))
}

fn find_plan(game: &ReferenceGame) -> Result<&ComparisonPlan, NotFound> {
    let missing = || (StatusCode::NOT_FOUND, format!("The game {} has no blind test.", game.name));
    game.comparison.as_ref().ok_or_else(missing)
}

fn random_seed() -> u32 {
    getrandom::u32().unwrap_or_default()
}

async fn show_game(
    State(options): State<Arc<PlayOptions>>,
    Extension(guard): Extension<Guard>,
    Path(name): Path<String>,
) -> Result<Markup, NotFound> {
    Ok(page::page(find_game(&name)?, &options, &guard.token_query()))
}

async fn host_game(
    State(options): State<Arc<PlayOptions>>,
    Extension(slots): Extension<PlayerSlots>,
    Path(name): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, NotFound> {
    Ok(slots.host(upgrade, PlaySession::new(find_game(&name)?, options, random_seed())))
}

async fn show_comparison(
    Extension(guard): Extension<Guard>,
    Path(name): Path<String>,
) -> Result<Markup, NotFound> {
    let game = find_game(&name)?;
    find_plan(game)?;
    Ok(comparison::page::page(game, &guard.token_query()))
}

async fn host_comparison(
    State(options): State<Arc<PlayOptions>>,
    Extension(slots): Extension<PlayerSlots>,
    Path(name): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, NotFound> {
    let game = find_game(&name)?;
    let session = ComparisonSession::new(game, find_plan(game)?, &options, random_seed());
    Ok(slots.host(upgrade, session))
}

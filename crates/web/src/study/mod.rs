//! The pages of a study.
//!
//! Everyone starts at the consent form, `/study`. Each participant then gets a link with a secret
//! of their own, which reaches only their own data. That one address always shows their next step:
//! a page of questions, a round, or the end. The experimenter's pages have another secret.

mod consent;
mod error_page;
mod experimenter;
mod forms;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod link;
mod outside_game;
mod outside_round;
mod pages;
mod participant;
mod server;
mod session;
mod visitor;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use axum::{Extension, Router, middleware};
pub use outside_game::{OutsideGame, OutsideGameError};
pub use server::StudyServer;

use crate::host::PlayerSlots;

/// This leaves room for a page of long written answers.
const MAX_FORM_BYTES: usize = 1024 * 1024;

pub(crate) fn routes(server: Arc<StudyServer>) -> Router {
    Router::new()
        .merge(consent::routes())
        .merge(participant::routes())
        .merge(experimenter::routes())
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(middleware::map_response(forbid_caching))
        .layer(Extension(PlayerSlots::default()))
        .with_state(server)
}

/// Marks a response as not to be stored, because the same address soon shows something else.
async fn forbid_caching(mut response: Response) -> Response {
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

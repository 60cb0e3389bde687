//! Handles the requests that come by a participant's own link.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::{Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use lagfair_study::Step;
use maud::Markup;

use super::error_page::ErrorPage;
use super::forms::FormFields;
use super::server::StudyServer;
use super::session::{NoRoundSession, StudySession};
use super::visitor::Visitor;
use super::{outside_round, pages};
use crate::host::PlayerSlots;

pub(super) fn routes() -> Router<Arc<StudyServer>> {
    Router::new()
        .route("/study/{secret}", get(show_next_step))
        .route("/study/{secret}/answers/{form}", post(store_answers))
        .route("/study/{secret}/socket", get(host_round))
        .route("/study/{secret}/start", post(outside_round::start))
        .route("/study/{secret}/pause", get(show_pause))
        .route("/study/{secret}/withdraw", get(confirm_withdrawal).post(withdraw))
}

async fn show_next_step(visitor: Visitor) -> Result<Markup, ErrorPage> {
    Ok(match visitor.next_step()? {
        Step::Questions(form, questions) => pages::questions(&visitor, form, &questions),
        Step::Round(round, round_count) if visitor.server.outside_game.is_some() => {
            outside_round::page(&visitor, &round, round_count)
        }
        Step::Round(round, round_count) => pages::round(&visitor, &round, round_count),
        Step::Done => pages::done(&visitor),
    })
}

async fn store_answers(
    visitor: Visitor,
    Path((_secret, form_number)): Path<(String, i64)>,
    Form(fields): Form<FormFields>,
) -> Result<Redirect, ErrorPage> {
    let Visitor { server, participant, link } = visitor;
    server.with_conductor(|conductor| conductor.answer(&participant, form_number, &fields.0))?;
    Ok(Redirect::to(&link.home()))
}

async fn host_round(
    visitor: Visitor,
    Extension(slots): Extension<PlayerSlots>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, ErrorPage> {
    let Step::Round(round, _) = visitor.next_step()? else {
        return Ok(slots.host(upgrade, Ok::<_, Infallible>(NoRoundSession::default())));
    };
    let session = StudySession::new(visitor.server, visitor.participant, *round);
    Ok(slots.host(upgrade, session))
}

async fn show_pause(visitor: Visitor) -> Markup {
    pages::pause(&visitor)
}

async fn confirm_withdrawal(visitor: Visitor) -> Markup {
    pages::confirm_withdrawal(&visitor)
}

/// This takes no [`Visitor`], because a repeated request comes from someone who is already erased.
async fn withdraw(
    State(server): State<Arc<StudyServer>>,
    Path(secret): Path<String>,
) -> Result<Markup, ErrorPage> {
    let id = server.withdraw(&secret)?;
    Ok(pages::withdrawn(&id))
}

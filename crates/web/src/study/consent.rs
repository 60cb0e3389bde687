//! The consent form, by which people join a study.
//!
//! However often someone presses Begin, they become one participant.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Form, Router};
use lagfair_study::{Step, is_secret, new_secret};
use maud::{Markup, html};

use super::error_page::ErrorPage;
use super::forms::FormFields;
use super::server::StudyServer;
use crate::assets;
use crate::guard::Guard;

/// This cookie holds the secret of whoever last began in this browser, until the browser closes.
const COOKIE_NAME: &str = "lagfair_participant";

/// Someone who began the study in this browser, and has not finished it.
struct ReturningParticipant {
    id: String,
    secret: String,
}

pub(super) fn routes() -> Router<Arc<StudyServer>> {
    Router::new().route("/study", get(show_form).post(join))
}

async fn show_form(
    State(server): State<Arc<StudyServer>>,
    headers: HeaderMap,
) -> Result<Markup, ErrorPage> {
    let study = &server.study;
    let minutes = study.minutes(&study.schedule(0)).ceil();
    let consent = study.file.consent.replace("\r\n", "\n");
    let returning = find_returning_participant(&server, &headers)?;
    // The form carries the secret that they will have, so sending it twice adds only one person.
    let secret = server.with_conductor(|_| new_secret())?;

    let body = html! {
        header { b.brand { "Study" } }
        main {
            h1 { (study.file.title) }
            @for paragraph in consent.trim().split("\n\n") {
                p { (paragraph) }
            }
            p.hint {
                "It takes about " (minutes) " minutes. You are known only by a random name. "
                "You can pause at any time, or withdraw, which erases your data."
            }
            form method="post" autocomplete="off" {
                input type="hidden" name="secret" value=(secret);
                @if let Some(returning) = returning {
                    p.notice {
                        "In this browser, " (returning.id) " has begun and not finished. "
                        "Begin goes on from there."
                    }
                    label.check {
                        input type="checkbox" name="someone_else";
                        "I am someone else"
                    }
                }
                label.check {
                    input type="checkbox" name="agree" required;
                    "I have read this, and agree to take part"
                }
                p { button.go { "Begin" } }
            }
        }
    };
    Ok(assets::page(&study.file.title, "study", body))
}

async fn join(
    State(server): State<Arc<StudyServer>>,
    Extension(guard): Extension<Guard>,
    headers: HeaderMap,
    Form(fields): Form<FormFields>,
) -> Result<Response, ErrorPage> {
    if fields.get("agree").is_none() {
        return Err(ErrorPage::refused("To take part, go back and agree."));
    }
    let returning = find_returning_participant(&server, &headers)?;
    let is_someone_else = fields.get("someone_else").is_some();
    let secret = match (returning, fields.get("secret")) {
        (Some(returning), _) if !is_someone_else => returning.secret,
        (_, Some(from_form)) if is_secret(from_form) => from_form.to_owned(),
        _ => server.with_conductor(|_| new_secret())?,
    };
    server.with_conductor(|conductor| conductor.results.join_with(&secret, server.first_place))?;

    let cookie = format!("{COOKIE_NAME}={secret}; Path=/study; HttpOnly; SameSite=Lax");
    let own_page = Redirect::to(&format!("/study/{secret}{}", guard.token_query()));
    Ok(([(header::SET_COOKIE, cookie)], own_page).into_response())
}

/// Returns whoever began in this browser, unless they have finished. After that, the cookie is
/// ignored, because the next participant often uses the same computer.
fn find_returning_participant(
    server: &StudyServer,
    headers: &HeaderMap,
) -> Result<Option<ReturningParticipant>, ErrorPage> {
    let Some(secret) = secret_in_cookie(headers) else { return Ok(None) };
    server.with_conductor(|conductor| {
        let Some(participant) = conductor.results.by_secret(secret)? else { return Ok(None) };
        if matches!(conductor.step(&participant)?, Step::Done) {
            return Ok(None);
        }
        Ok(Some(ReturningParticipant { id: participant.id, secret: secret.to_owned() }))
    })
}

fn secret_in_cookie(headers: &HeaderMap) -> Option<&str> {
    headers
        .get_all(header::COOKIE)
        .into_iter()
        .filter_map(|header| header.to_str().ok())
        .flat_map(|cookies| cookies.split(';'))
        .filter_map(|cookie| cookie.trim().split_once('='))
        .find(|(name, _)| *name == COOKIE_NAME)
        .map(|(_, secret)| secret)
}

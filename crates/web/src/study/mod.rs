//! A study's pages. A participant's link carries their own secret, and reaches only their own data.

mod consent;
mod forms;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod live;
mod outside;
mod pages;
mod session;

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{
    DefaultBodyLimit, FromRequestParts, Path, RawPathParams, State, WebSocketUpgrade,
};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router, middleware};
use lagfair::trial::{Outcome, Trial};
use lagfair_study::{Conductor, Error, Links, Participant, Results, Step, Study};
use maud::Markup;
use parking_lot::Mutex;
use session::StudySession;

use crate::guard::Guard;
use crate::host::Seats;

/// Plays one round with a person, in a game that runs outside the browser.
pub type OutsideGame = Box<dyn FnMut(&Trial) -> Result<Outcome, OutsideGameError> + Send>;

/// The reason why an [`OutsideGame`] could not play a round.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutsideGameError {
    /// The game's program could not be started, or failed during the round.
    #[error(transparent)]
    Program(#[from] lagfair_lab::Error),
    /// The round ended without a score.
    #[error("the game gave no outcome")]
    NoOutcome,
    /// A game that is not run through `lagfair-lab` failed for a reason of its own.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

type Fields = Vec<(String, String)>;

/// A study in progress.
pub struct StudyServer {
    study: Study,
    conductor: Mutex<Conductor>,
    links: Links,
    first_place: usize,
    outside: Option<Mutex<OutsideGame>>,
    /// What each participant is doing now, where the results do not tell.
    activity: Mutex<HashMap<String, Activity>>,
    /// For each participant, the last round that is no longer theirs to play. A running game looks here, since it must not wait for the disk.
    closed_rounds: Mutex<HashMap<String, usize>>,
    /// Who has withdrawn since the server started, by the secret in their link.
    withdrawn: Mutex<HashMap<String, String>>,
    last_error: Mutex<Option<String>>,
    tell: fn(&str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Activity {
    Playing,
    /// Their last round in an outside game could not be played or saved.
    Failed,
}

impl StudyServer {
    /// New participants get places from `first_place` on. `tell` is told of each error, for the experimenter.
    pub fn new(
        results: Results,
        links: Links,
        first_place: usize,
        outside: Option<OutsideGame>,
        tell: fn(&str),
    ) -> Arc<Self> {
        Arc::new(Self {
            study: results.study.clone(),
            conductor: Mutex::new(Conductor::new(results)),
            links,
            first_place,
            outside: outside.map(Mutex::new),
            activity: Mutex::default(),
            closed_rounds: Mutex::default(),
            withdrawn: Mutex::default(),
            last_error: Mutex::default(),
            tell,
        })
    }

    /// The path of the experimenter's page.
    pub fn live_path(&self) -> String {
        format!("/live/{}", self.links.live_secret)
    }

    pub(crate) fn join_token(&self) -> String {
        self.links.join_token.clone()
    }

    /// Tells the experimenter, once for as long as it lasts. It may give a condition away.
    fn report(&self, error: &impl ToString) {
        let error = error.to_string();
        if self.last_error.lock().replace(error.clone()).is_none_or(|last| last != error) {
            (self.tell)(&error);
        }
    }

    fn set_activity(&self, id: &str, activity: Option<Activity>) {
        let mut all = self.activity.lock();
        all.remove(id);
        all.extend(activity.map(|activity| (id.to_owned(), activity)));
    }

    /// Ends every page of a participant's that shows a round up to this one.
    fn close_rounds(&self, id: &str, last: usize) {
        self.closed_rounds.lock().insert(id.to_owned(), last);
    }

    fn is_closed(&self, id: &str, round: usize) -> bool {
        self.closed_rounds.lock().get(id).is_some_and(|&last| round <= last)
    }

    fn participant(&self, secret: &str) -> Result<Option<Participant>, Refusal> {
        self.with(|conductor| match self.links.owner_of_spare(secret) {
            Some(id) => conductor.results.by_id(id),
            None => conductor.results.by_secret(secret),
        })
    }

    /// The disk may take a while, and the threads that carry frames must not wait for it.
    fn with<T>(
        &self,
        job: impl FnOnce(&mut Conductor) -> lagfair_study::Result<T>,
    ) -> Result<T, Refusal> {
        tokio::task::block_in_place(|| job(&mut self.conductor.lock())).map_err(|error| match error
        {
            Error::Refused(cause) => Refusal(StatusCode::UNPROCESSABLE_ENTITY, cause.to_string()),
            error => {
                self.report(&error);
                Refusal(StatusCode::INSUFFICIENT_STORAGE, pages::NOT_SAVED.to_owned())
            }
        })
    }
}

struct Refusal(StatusCode, String);

impl Refusal {
    fn unknown() -> Self {
        Self(StatusCode::NOT_FOUND, "This link leads nowhere. Check that it is whole.".to_owned())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, pages::message("Sorry", &self.1)).into_response()
    }
}

/// The participant whose link a request came by.
struct Visitor {
    server: Arc<StudyServer>,
    participant: Participant,
    /// Their page's path, and what every link must end with.
    path: String,
    query: String,
}

impl Visitor {
    fn link(&self, below: &str) -> String {
        format!("{}{below}{}", self.path, self.query)
    }

    fn step(&self) -> Result<Step, Refusal> {
        self.server.with(|conductor| conductor.step(&self.participant))
    }
}

/// The secret in a request's path, and what every link must end with.
async fn secret_and_query(parts: &mut Parts) -> Result<(String, String), Refusal> {
    let given =
        RawPathParams::from_request_parts(parts, &()).await.map_err(|_| Refusal::unknown())?;
    let secret =
        given.iter().find(|(name, _)| *name == "secret").map(|(_, secret)| secret.to_owned());
    secret.zip(parts.extensions.get().map(Guard::query)).ok_or_else(Refusal::unknown)
}

impl FromRequestParts<Arc<StudyServer>> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(
        parts: &mut Parts,
        server: &Arc<StudyServer>,
    ) -> Result<Self, Refusal> {
        let (secret, query) = secret_and_query(parts).await?;
        let participant = server.participant(&secret)?.ok_or_else(Refusal::unknown)?;
        Ok(Self { server: server.clone(), participant, path: format!("/study/{secret}"), query })
    }
}

pub(crate) fn routes(server: Arc<StudyServer>) -> Router {
    let never_cached = async |mut response: Response| {
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    };
    Router::new()
        .route("/study", get(consent::page).post(consent::join))
        .route("/study/{secret}", get(show))
        .route("/study/{secret}/answers/{form}", post(answer))
        .route("/study/{secret}/socket", get(connect))
        .route("/study/{secret}/start", post(outside::start))
        .route("/study/{secret}/pause", get(async |visitor: Visitor| pages::pause(&visitor)))
        .route(
            "/study/{secret}/withdraw",
            get(async |visitor: Visitor| pages::withdraw(&visitor)).post(withdraw),
        )
        .merge(live::routes())
        .layer(DefaultBodyLimit::max(1 << 20))
        .layer(middleware::map_response(never_cached))
        .layer(Extension(Seats::default()))
        .with_state(server)
}

async fn show(visitor: Visitor) -> Result<Markup, Refusal> {
    Ok(match visitor.step()? {
        Step::Questions(form, questions) => pages::questions(&visitor, form.number(), &questions),
        Step::Round(round, of) if visitor.server.outside.is_some() => {
            outside::page(&visitor, &round, of)
        }
        Step::Round(round, of) => pages::round(&visitor, &round, of),
        Step::Done => pages::done(&visitor),
    })
}

async fn answer(
    visitor: Visitor,
    Path((_, form)): Path<(String, i64)>,
    Form(fields): Form<Fields>,
) -> Result<Redirect, Refusal> {
    visitor.server.with(|conductor| conductor.answer(&visitor.participant, form, &fields))?;
    Ok(Redirect::to(&visitor.link("")))
}

/// A second press of the button finds nobody left to erase, and gets the same page.
async fn withdraw(
    State(server): State<Arc<StudyServer>>,
    Path(secret): Path<String>,
) -> Result<Markup, Refusal> {
    if let Some(participant) = server.participant(&secret)? {
        server.with(|conductor| {
            conductor.results.withdraw(&participant.id)?;
            server.withdrawn.lock().insert(secret.clone(), participant.id.clone());
            Ok(())
        })?;
        server.close_rounds(&participant.id, usize::MAX);
    }
    let id = server.withdrawn.lock().get(&secret).cloned();
    Ok(pages::withdrawn(&id.ok_or_else(Refusal::unknown)?))
}

async fn connect(
    visitor: Visitor,
    Extension(seats): Extension<Seats>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    Ok(match visitor.step()? {
        Step::Round(round, _) => {
            seats.host(upgrade, StudySession::new(visitor.server, visitor.participant, *round))
        }
        _ => seats.host(upgrade, Ok::<_, Infallible>(session::MoveOn::default())),
    })
}

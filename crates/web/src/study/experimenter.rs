//! The experimenter's pages: everyone's progress, the report so far, and exclusions.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{Html, Redirect};
use axum::routing::{get, post};
use lagfair_analysis::{Analysis, AnalysisOptions};
use lagfair_editor::format_number;
use lagfair_study::{Participant, Record, ScheduledRound, Snapshot};
use maud::{Markup, html};
use subtle::ConstantTimeEq;

use super::error_page::ErrorPage;
use super::link::SecretLink;
use super::server::{Activity, StudyServer};
use crate::assets;

const COLUMNS: [&str; 9] = [
    "Participant",
    "Place",
    "Rounds",
    "Now",
    "Last round",
    "Its latency",
    "Its score",
    "Flagged",
    "",
];

/// A request that came by the experimenter's link. A handler that takes one refuses any other link.
struct Experimenter {
    server: Arc<StudyServer>,
    link: SecretLink,
}

impl FromRequestParts<Arc<StudyServer>> for Experimenter {
    type Rejection = ErrorPage;

    async fn from_request_parts(
        parts: &mut Parts,
        server: &Arc<StudyServer>,
    ) -> Result<Self, ErrorPage> {
        let link = SecretLink::read("live", parts).await?;
        // The comparison takes a constant time, so that timing it reveals nothing of the secret.
        let is_genuine = server.links.live_secret.as_bytes().ct_eq(link.secret.as_bytes());
        if !bool::from(is_genuine) {
            return Err(ErrorPage::unknown_link());
        }
        Ok(Self { server: Arc::clone(server), link })
    }
}

pub(super) fn routes() -> Router<Arc<StudyServer>> {
    Router::new()
        .route("/live/{secret}", get(show_overview))
        .route("/live/{secret}/report", get(show_report))
        .route("/live/{secret}/exclude/{id}", get(confirm_exclusion).post(exclude))
        .route("/live/{secret}/include/{id}", post(include))
}

async fn show_overview(experimenter: Experimenter) -> Result<Markup, ErrorPage> {
    let server = &experimenter.server;
    let snapshot = server.with_conductor(|conductor| conductor.results.snapshot())?;
    let shared_places = server.with_conductor(|conductor| conductor.results.shared_places())?;
    let included_count = snapshot.participants.iter().filter(|each| !each.excluded).count();
    let mut records_by_id: HashMap<&str, Vec<&Record>> = HashMap::new();
    for record in &snapshot.records {
        records_by_id.entry(&record.participant).or_default().push(record);
    }

    let main = html! {
        div #refreshes {
            h1 { (included_count) " of " (snapshot.study.file.participants) " participants" }
            @if snapshot.withdrawals > 0 {
                p { (snapshot.withdrawals) " withdrew." }
            }
            @for place in shared_places {
                p.notice { "Several participants have place " (place + 1) " in the order." }
            }
            @if let Some(error) = server.last_error() {
                p.error { "The last error: " (error) }
            }
            table {
                thead { tr { @for heading in COLUMNS { th { (heading) } } } }
                tbody {
                    @for participant in &snapshot.participants {
                        @let records = records_by_id.remove(&*participant.id).unwrap_or_default();
                        (participant_row(&experimenter, &snapshot, participant, &records))
                    }
                }
            }
        }
    };
    Ok(with_header(&experimenter, main))
}

async fn show_report(experimenter: Experimenter) -> Result<Html<String>, ErrorPage> {
    let data =
        experimenter.server.with_conductor(|conductor| conductor.results.data(None, false))?;
    tokio::task::block_in_place(|| {
        let analysis =
            Analysis::new(data, &AnalysisOptions::default()).map_err(ErrorPage::refused)?;
        Ok(Html(analysis.report().html))
    })
}

async fn confirm_exclusion(
    experimenter: Experimenter,
    Path((_secret, id)): Path<(String, String)>,
) -> Markup {
    let main = html! {
        h1 { "Exclude " (id) "?" }
        p {
            "They will play no more, and reports will leave them out. Their data stays in the "
            "results. The next to join gets their place in the order. You can take them back later."
        }
        form method="post" {
            button.go.danger { "Exclude" }
            " "
            a href=(experimenter.link.home()) { "Go back" }
        }
    };
    with_header(&experimenter, main)
}

async fn exclude(
    experimenter: Experimenter,
    Path((_secret, id)): Path<(String, String)>,
) -> Result<Redirect, ErrorPage> {
    experimenter.server.set_excluded(&id, true)?;
    Ok(Redirect::to(&experimenter.link.home()))
}

async fn include(
    experimenter: Experimenter,
    Path((_secret, id)): Path<(String, String)>,
) -> Result<Redirect, ErrorPage> {
    experimenter.server.set_excluded(&id, false)?;
    Ok(Redirect::to(&experimenter.link.home()))
}

fn with_header(Experimenter { server, link }: &Experimenter, main: Markup) -> Markup {
    let body = html! {
        header {
            b.brand { (server.study.file.title) }
            span.hint { "For the experimenter only" }
            span.header-links {
                // With `noreferrer`, the participant's page cannot learn this page's address.
                a href={ "/study" (link.token_query) } target="_blank" rel="noreferrer" {
                    "Link for participants"
                }
                a href=(link.to("/report")) { "Report so far" }
            }
        }
        main.wide { (main) }
    };
    assets::page("Live", "study", body)
}

fn participant_row(
    Experimenter { server, link }: &Experimenter,
    snapshot: &Snapshot,
    participant: &Participant,
    records: &[&Record],
) -> Markup {
    let id = &participant.id;
    let schedule = snapshot.study.schedule(participant.place);
    let spare_link = format!("/study/{}{}", server.links.spare_secret(id), link.token_query);
    let flagged_count = records.iter().filter(|record| record.played.flags.any()).count();
    html! {
        tr.excluded[participant.excluded] {
            td {
                a href=(spare_link) target="_blank" rel="noreferrer"
                    title="A link for them, if they have lost their own" { (id) }
            }
            td { (participant.place + 1) }
            td { (participant.played) " of " (schedule.len()) }
            td { (describe_activity(server, snapshot, participant, &schedule)) }
            (last_round_cells(records.last().copied()))
            td.error[flagged_count > 0] { (flagged_count) }
            td {
                @if participant.excluded {
                    form method="post" action=(link.to(&format!("/include/{id}"))) {
                        button { "Take back" }
                    }
                } @else {
                    a href=(link.to(&format!("/exclude/{id}"))) { "Exclude" }
                }
            }
        }
    }
}

fn describe_activity(
    server: &StudyServer,
    snapshot: &Snapshot,
    participant: &Participant,
    schedule: &[ScheduledRound],
) -> &'static str {
    if participant.excluded {
        "excluded"
    } else if snapshot.has_questions_due(participant, schedule) {
        "answering questions"
    } else if participant.played >= schedule.len() {
        "finished"
    } else {
        match server.activity(&participant.id) {
            Some(Activity::Playing) => "in a round",
            Some(Activity::Failed) => "the game failed",
            None => "between rounds",
        }
    }
}

/// Returns the cells for the condition, the latency and the score of a participant's last round.
fn last_round_cells(record: Option<&Record>) -> Markup {
    let Some(Record { round, played, .. }) = record else {
        return html! { td {} td {} td {} };
    };
    let latency = format!("{:.0} of {:.0} ms", played.achieved_ms, round.trial.latency_ms);
    html! {
        td { (round.describe()) }
        td.error[played.flags.missed] { (latency) }
        td { (format_number(played.outcome.score)) }
    }
}

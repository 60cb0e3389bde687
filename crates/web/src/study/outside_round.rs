//! Rounds in a game that runs outside the browser. Such a game takes one participant at a time.

use std::time::Duration;

use axum::Form;
use axum::response::Redirect;
use lagfair::trial::{ACHIEVED_MS, LOST_FOCUS};
use lagfair_study::{Choices, Flags, Played, ScheduledRound, Step};
use maud::{Markup, html};

use super::error_page::ErrorPage;
use super::forms::{self, FormFields};
use super::outside_game::OutsideGameError;
use super::pages;
use super::server::{Activity, StudyServer};
use super::visitor::Visitor;

/// A failed save is tried again for a minute, in which time a full disk can be cleared.
const MAX_SAVE_RETRIES: u32 = 60;
const SAVE_RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The reason why a round was not played or not saved.
#[derive(Debug, thiserror::Error)]
enum RoundError {
    #[error(transparent)]
    Results(#[from] lagfair_study::Error),
    #[error("there is no outside game")]
    NoGame,
    #[error(transparent)]
    Game(#[from] OutsideGameError),
}

/// Returns the page that starts a round, or that waits while someone is playing.
pub(super) fn page(visitor: &Visitor, round: &ScheduledRound, round_count: usize) -> Markup {
    let content = match visitor.server.current_player() {
        Some(id) if id == visitor.participant.id => {
            waiting_notice("Switch to the game's window", "Come back here when the round is over.")
        }
        Some(_) => waiting_notice("Please wait", "Someone else is playing."),
        None => start_form(visitor, round),
    };
    let heading = pages::round_heading(round, round_count);
    pages::with_header(visitor, &heading, html! { main { (content) } })
}

/// Returns a notice that the page's script keeps refreshing until the wait is over.
fn waiting_notice(heading: &str, text: &str) -> Markup {
    html! {
        div #refreshes {
            h1 { (heading) }
            p { (text) }
        }
    }
}

fn start_form(visitor: &Visitor, round: &ScheduledRound) -> Markup {
    html! {
        @if visitor.server.activity(&visitor.participant.id) == Some(Activity::Failed) {
            p.error {
                "The game stopped before the round was over. Tell the experimenter, and try again."
            }
        }
        form method="post" action=(visitor.link.to("/start")) {
            input type="hidden" name="round" value=(round.number);
            (forms::offers(round, &visitor.participant.choices))
            p { "This round is played in the game's own window." }
            button.go { "Start the round" }
        }
    }
}

/// Starts the visitor's round in the background if it can, and sends them back to their page.
pub(super) async fn start(
    visitor: Visitor,
    Form(fields): Form<FormFields>,
) -> Result<Redirect, ErrorPage> {
    let home = Redirect::to(&visitor.link.home());
    let Step::Round(round, _) = visitor.next_step()? else { return Ok(home) };
    // A second tab may still show a round that is over.
    if fields.get("round").is_some_and(|shown| shown != round.number.to_string()) {
        return Ok(home);
    }
    let Visitor { server, participant, .. } = visitor;
    if !server.claim_outside_game(&participant.id) {
        return Ok(home);
    }

    let mut choices = participant.choices;
    round.choose(&mut choices, &fields.numbers());
    tokio::task::spawn_blocking(move || match play(&server, &participant.id, &round, choices) {
        Ok(()) => server.set_activity(&participant.id, None),
        Err(error) => {
            server.report_error(&error);
            server.set_activity(&participant.id, Some(Activity::Failed));
        }
    });
    Ok(home)
}

/// Has the game play a round, and saves it. This blocks until the round is over.
fn play(
    server: &StudyServer,
    participant_id: &str,
    round: &ScheduledRound,
    choices: Choices,
) -> Result<(), RoundError> {
    server.conductor.lock().results.begin_round(participant_id, &choices)?;
    let game = server.outside_game.as_ref().ok_or(RoundError::NoGame)?;
    let (trial, _) = server.study.trial_with(round, &choices);
    let mut outcome = game.lock()(&trial)?;

    // The game reports these two among its metrics, but the results keep them apart.
    let achieved_ms = outcome.metrics.remove(ACHIEVED_MS).unwrap_or(trial.latency_ms);
    let lost_focus = outcome.metrics.remove(LOST_FOCUS) == Some(1.0);
    // Under jitter or a trace, the mean latency is meant to differ from the trial's.
    let missed = trial.jitter.is_none()
        && (achieved_ms - trial.latency_ms).abs() > server.study.file.tolerance_ms;
    let flags = Flags { missed, lost_focus };
    let played = Played { outcome, achieved_ms, flags, choices, events: Vec::new() };
    Ok(save_with_retries(server, participant_id, round, &played)?)
}

fn save_with_retries(
    server: &StudyServer,
    participant_id: &str,
    round: &ScheduledRound,
    played: &Played,
) -> lagfair_study::Result<()> {
    let save = || server.conductor.lock().results.finish_round(participant_id, round, played);
    for _ in 0..MAX_SAVE_RETRIES {
        let Err(error) = save() else { return Ok(()) };
        server.report_error(&error);
        std::thread::sleep(SAVE_RETRY_INTERVAL);
    }
    save()
}

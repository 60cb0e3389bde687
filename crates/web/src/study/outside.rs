//! Rounds in a game that runs beside the browser. It takes one participant at a time.

use std::time::Duration;

use axum::Form;
use axum::response::Redirect;
use lagfair::trial::{ACHIEVED_MS, LOST_FOCUS};
use lagfair_study::{Choices, Flags, Played, ScheduledRound, Step};
use maud::{Markup, html};

use super::{Activity, Fields, OutsideGameError, Refusal, StudyServer, Visitor, forms, pages};

/// A full disk has a minute in which to be cleared, with one attempt to save in each second.
const SAVE_ATTEMPTS: u32 = 60;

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

pub(super) fn page(visitor: &Visitor, round: &ScheduledRound, of: usize) -> Markup {
    let activity = visitor.server.activity.lock().clone();
    let own = activity.get(&visitor.participant.id);
    let main = html! {
        main {
            @if own == Some(&Activity::Playing) {
                div #refreshes {
                    h1 { "Switch to the game's window" }
                    p { "Come back here when the round is over." }
                }
            } @else if activity.values().any(|activity| *activity == Activity::Playing) {
                div #refreshes {
                    h1 { "Please wait" }
                    p { "Someone else is playing." }
                }
            } @else {
                @if own.is_some() { p.fault { "The game stopped before the round was over. Tell the experimenter, and try again." } }
                form method="post" action=(visitor.link("/start")) {
                    input type="hidden" name="round" value=(round.number);
                    (forms::offers(round, &visitor.participant.choices))
                    p { "This round is played in the game's own window." }
                    button.go { "Start the round" }
                }
            }
        }
    };
    pages::framed(visitor, &pages::heading(round, of), main)
}

pub(super) async fn start(
    visitor: Visitor,
    Form(fields): Form<Fields>,
) -> Result<Redirect, Refusal> {
    let home = Redirect::to(&visitor.link(""));
    let step = visitor.step()?;
    let (Visitor { server, participant, .. }, Step::Round(round, _)) = (visitor, step) else {
        return Ok(home);
    };
    // A second tab may still show a round that is over.
    if fields.iter().any(|(name, shown)| name == "round" && *shown != round.number.to_string()) {
        return Ok(home);
    }
    let mut activity = server.activity.lock();
    if server.outside.is_none() || activity.values().any(|activity| *activity == Activity::Playing)
    {
        return Ok(home);
    }
    activity.insert(participant.id.clone(), Activity::Playing);
    drop(activity);
    let mut choices = participant.choices;
    round.choose(
        &mut choices,
        &fields.into_iter().filter_map(|(name, value)| Some((name, value.parse().ok()?))).collect(),
    );
    tokio::task::spawn_blocking(move || {
        let failed = play(&server, &participant.id, &round, choices)
            .inspect_err(|error| server.report(error))
            .is_err();
        server.set_activity(&participant.id, failed.then_some(Activity::Failed));
    });
    Ok(home)
}

fn play(
    server: &StudyServer,
    id: &str,
    round: &ScheduledRound,
    choices: Choices,
) -> Result<(), RoundError> {
    server.conductor.lock().results.begin_round(id, &choices)?;
    let game = server.outside.as_ref().ok_or(RoundError::NoGame)?;
    let (trial, _) = server.study.trial_with(round, &choices);
    let mut outcome = game.lock()(&trial)?;
    let achieved_ms = outcome.metrics.remove(ACHIEVED_MS).unwrap_or(trial.latency_ms);
    // Under jitter or a trace, the mean is meant to differ.
    let missed = trial.jitter.is_none()
        && (achieved_ms - trial.latency_ms).abs() > server.study.file.tolerance_ms;
    let flags = Flags { missed, lost_focus: outcome.metrics.remove(LOST_FOCUS) == Some(1.0) };
    let played = Played { outcome, achieved_ms, flags, choices, events: Vec::new() };
    let save = || server.conductor.lock().results.finish_round(id, round, &played);
    for _ in 0..SAVE_ATTEMPTS {
        let Err(error) = save() else { return Ok(()) };
        server.report(&error);
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(save()?)
}

//! One participant's round of a reference game, from its title card until it is saved.

mod log;

use std::sync::Arc;
use std::time::Duration;

use lagfair::trial::{Greeting, Trial, TrialError};
use lagfair::{Compensator, Profile};
use lagfair_games::live::{self, Input, Overlays, Phase, Pilot};
use lagfair_study::file::SENSITIVITY;
use lagfair_study::{Choices, Participant, Played, ScheduledRound};
use log::Log;
use serde::{Deserialize, Serialize};

use super::{Activity, StudyServer, pages};
use crate::connection::Arrived;
use crate::game_stream::{GameStream, StreamMessage};
use crate::host::{Hosted, encode};

/// How often the delay is topped up, the page told how things stand, and a failed save tried again.
const UPDATE_STATUS_EVERY: Duration = Duration::from_millis(250);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromPage {
    Choose(Choices),
    Focus(bool),
    #[serde(untagged)]
    Stream(StreamMessage),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum ToPage {
    /// A page that shows another `round` reloads.
    Status { round: usize, may_choose: bool, trouble: &'static str },
}

const MOVE_ON: ToPage = ToPage::Status { round: 0, may_choose: false, trouble: "" };

/// The reason why a participant's round cannot be hosted.
#[derive(Debug, thiserror::Error)]
pub(super) enum SessionError {
    #[error("this study is not played in the browser")]
    NotInBrowser,
    #[error(transparent)]
    UnknownGame(#[from] lagfair::UnknownName),
    #[error(transparent)]
    Trial(#[from] TrialError),
}

pub(super) struct StudySession {
    server: Arc<StudyServer>,
    id: String,
    plan: ScheduledRound,
    choices: Choices,
    player: Compensator,
    stream: GameStream,
    status_updated_at: Option<Duration>,
    log: Log,
    has_focus: bool,
    has_begun: bool,
    /// The round, from its end until it is on the disk.
    unsaved: Option<Played>,
    is_saved: bool,
}

impl StudySession {
    pub(super) fn new(
        server: Arc<StudyServer>,
        participant: Participant,
        plan: ScheduledRound,
    ) -> Result<Self, SessionError> {
        let name = server.study.file.game.as_deref().ok_or(SessionError::NotInBrowser)?;
        let game = lagfair_games::find(name)?;
        let mut choices = participant.choices;
        plan.choose(&mut choices, &Choices::new());
        let (trial, _) = server.study.trial_with(&plan, &choices);
        let player = player_for(game.greeting(), &plan, &trial)?;
        let seed = trial.seed;
        let stream = GameStream::new(live::Round::new(game, trial, Pilot::Person, &player)?, seed);
        server.set_activity(&participant.id, Some(Activity::Playing));
        Ok(Self {
            server,
            id: participant.id,
            plan,
            choices,
            player,
            stream,
            status_updated_at: None,
            log: Log::default(),
            has_focus: true,
            has_begun: false,
            unsaved: None,
            is_saved: false,
        })
    }

    /// In practice they may try things out as they play.
    fn may_choose(&self) -> bool {
        self.stream.round.phase() == Phase::Ready
            || (self.plan.is_practice() && self.stream.round.phase() != Phase::Over)
    }

    fn choose(&mut self, wanted: &Choices) {
        let (earlier_trial, _) = self.server.study.trial_with(&self.plan, &self.choices);
        self.plan.choose(&mut self.choices, wanted);
        let (trial, _) = self.server.study.trial_with(&self.plan, &self.choices);

        let greeting = &self.server.study.materials.greeting;
        let keeps_following = followed_profile(&self.plan, &earlier_trial).is_some()
            && followed_profile(&self.plan, &trial).is_some();
        if keeps_following {
            // A new player would lose the latency estimate.
            greeting.set_variables(&mut self.player, &trial.settings);
        } else if let Ok(player) = player_for(greeting, &self.plan, &trial) {
            self.player = player;
        }
        self.stream.round.set_trial(trial);
    }

    fn play_to(&mut self, now: Duration) {
        while let Some((at, arrived)) = self.stream.next_arrival(&self.player) {
            match arrived {
                Arrived::RoundTrip { ms } => {
                    self.player.sample(at, ms);
                    if self.stream.round.phase() == Phase::Playing {
                        self.log.note_round_trip(ms);
                    }
                }
                Arrived::Input(input) => self.take_input(input),
            }
        }
        self.stream.finish_tick(&mut self.player);
        self.log.lost_focus |= self.stream.round.phase() == Phase::Playing && !self.has_focus;
        if let Some(time) = self.stream.round.playing_for() {
            self.log.note_silence(
                time,
                self.stream.connection.overdue_ms(now) - self.server.study.file.tolerance_ms,
            );
        }
    }

    fn take_input(&mut self, input: Input) {
        let sensitivity = self.choices.get(SENSITIVITY).map_or(1.0, |&times| times as f32);
        let felt = match input {
            Input::Look(counts) => Input::Look(counts.map(|count| count * sensitivity)),
            other => other,
        };
        self.stream.round.input(felt, &self.player);
        if let Some(time) = self.stream.round.playing_for() {
            self.log.note_input(time, input, self.stream.round.take_shot());
        }
    }

    /// Another tab has saved this round, or its participant has withdrawn or been excluded.
    fn is_superseded(&self) -> bool {
        !self.is_saved && self.server.is_closed(&self.id, self.plan.number)
    }

    fn update_status(&mut self) -> ToPage {
        let trial = &self.plan.trial;
        let own_ms = self.stream.connection.own_ms();
        self.stream
            .connection
            .add_latency(trial.latency_ms - own_ms, &trial.jitter.clone().unwrap_or_default());
        self.stream
            .round
            .playing_for()
            .inspect(|_| self.log.note_steady(own_ms.max(trial.latency_ms)));
        if self.stream.round.phase() != Phase::Ready
            && !std::mem::replace(&mut self.has_begun, true)
        {
            let begun = self.server.conductor.lock().results.begin_round(&self.id, &self.choices);
            begun.unwrap_or_else(|error| self.server.report(&error));
        }
        self.save();
        let trouble = if self.unsaved.is_some() { pages::NOT_SAVED } else { "" };
        match self.is_saved && self.stream.round.is_dismissed() {
            true => MOVE_ON,
            false => {
                ToPage::Status { round: self.plan.number, may_choose: self.may_choose(), trouble }
            }
        }
    }

    fn save(&mut self) {
        let Some(played) = &self.unsaved else { return };
        let saved = self.server.conductor.lock().results.finish_round(&self.id, &self.plan, played);
        self.is_saved = saved.inspect_err(|error| self.server.report(error)).is_ok();
        if self.is_saved {
            self.unsaved = None;
            self.server.close_rounds(&self.id, self.plan.number);
        }
    }
}

impl Hosted for StudySession {
    type Message = FromPage;

    fn receive(&mut self, now: Duration, message: FromPage) {
        match message {
            FromPage::Stream(message) => self.stream.receive(now, message),
            FromPage::Choose(wanted) if self.may_choose() => self.choose(&wanted),
            FromPage::Choose(_) => {}
            FromPage::Focus(has_focus) => {
                self.has_focus = has_focus;
                self.log.lost_focus |= self.stream.round.phase() == Phase::Playing && !has_focus;
            }
        }
    }

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        if let Some(due) = self.stream.start_tick(now) {
            if self.is_superseded() {
                return send(encode(&MOVE_ON));
            }
            self.play_to(due);
            // Saved before the page can show its results, which is what tells the player that it counts.
            if let Some(outcome) =
                self.stream.round.outcome().filter(|_| !self.is_saved && self.unsaved.is_none())
            {
                let log = std::mem::take(&mut self.log);
                let tolerance_ms = self.server.study.file.tolerance_ms;
                self.unsaved = Some(Played {
                    outcome,
                    choices: self.choices.clone(),
                    ..log.into_played(&self.plan.trial, tolerance_ms)
                });
                self.save();
            }
            if self.status_updated_at.is_none_or(|then| now >= then + UPDATE_STATUS_EVERY) {
                self.status_updated_at = Some(now);
                send(encode(&self.update_status()));
            }
            if self.unsaved.is_none() {
                self.stream.send_frame(now, &self.player, Overlays::default());
            }
        }
        self.stream.release_frames(now, send);
    }

    fn wakes_at(&self) -> Duration {
        self.stream.wakes_at()
    }
}

impl Drop for StudySession {
    fn drop(&mut self) {
        self.save();
        self.server.set_activity(&self.id, None);
    }
}

/// Returns the profile by which help follows the measured latency, or `None` if the help is fixed.
///
/// `trial` is the round with the participant's choices applied. A choice of factors fixes the help.
fn followed_profile<'a>(plan: &'a ScheduledRound, trial: &Trial) -> Option<&'a Profile> {
    plan.follows.as_ref().filter(|_| trial.scales == plan.trial.scales)
}

/// Returns the compensator that gives the help in `trial`.
fn player_for(
    greeting: &Greeting,
    plan: &ScheduledRound,
    trial: &Trial,
) -> Result<Compensator, TrialError> {
    match followed_profile(plan, trial) {
        Some(profile) => Ok(greeting.player_with(profile, &trial.settings)),
        None => greeting.compensator(trial),
    }
}

/// For a page whose round is over, as after a restart of the server.
#[derive(Default)]
pub(super) struct MoveOn(Duration);

impl Hosted for MoveOn {
    type Message = FromPage;

    fn receive(&mut self, _: Duration, _: FromPage) {}

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        self.0 = now + UPDATE_STATUS_EVERY;
        send(encode(&MOVE_ON));
    }

    fn wakes_at(&self) -> Duration {
        self.0
    }
}

#[cfg(test)]
mod tests;

//! One participant's round of a reference game, from its title card until it is saved.

mod messages;
mod no_round;
mod recorder;

use std::sync::Arc;
use std::time::Duration;

use lagfair::trial::{Greeting, Trial, TrialError};
use lagfair::{Compensator, Profile};
use lagfair_games::live::{self, Input, Overlays, Phase, Pilot};
use lagfair_study::file::SENSITIVITY;
use lagfair_study::{Choices, Participant, Played, ScheduledRound};
use messages::{FromPage, MOVE_ON, STATUS_INTERVAL, ToPage};
pub(super) use no_round::NoRoundSession;
use recorder::RoundRecorder;

use super::error_page::NOT_SAVED;
use super::server::{Activity, StudyServer};
use crate::connection::Arrival;
use crate::game_stream::GameStream;
use crate::host::{HostedSession, to_json};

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

/// How far a round has got on its way into the results file.
enum SaveState {
    /// The round has not ended.
    Unfinished,
    /// The round has ended, and is not on the disk yet.
    Pending(Played),
    Saved,
}

pub(super) struct StudySession {
    server: Arc<StudyServer>,
    participant_id: String,
    /// The round as it was scheduled, before the participant's choices are applied.
    plan: ScheduledRound,
    choices: Choices,
    player: Compensator,
    stream: GameStream,
    recorder: RoundRecorder,
    next_status_at: Duration,
    has_focus: bool,
    /// Whether the results have been told of this attempt at the round.
    has_recorded_start: bool,
    save_state: SaveState,
}

impl StudySession {
    pub(super) fn new(
        server: Arc<StudyServer>,
        participant: Participant,
        plan: ScheduledRound,
    ) -> Result<Self, SessionError> {
        let game_name = server.study.file.game.as_deref().ok_or(SessionError::NotInBrowser)?;
        let game = lagfair_games::find(game_name)?;
        // Each offer starts at the participant's earlier choice, or else at its default.
        let mut choices = participant.choices;
        plan.choose(&mut choices, &Choices::new());
        let (trial, _) = server.study.trial_with(&plan, &choices);
        let player = player_for(game.greeting(), &plan, &trial)?;
        let round = live::Round::new(game, trial, Pilot::Person, &player)?;

        server.set_activity(&participant.id, Some(Activity::Playing));
        Ok(Self {
            stream: GameStream::new(round, plan.trial.seed),
            recorder: RoundRecorder::new(server.study.file.tolerance_ms),
            server,
            participant_id: participant.id,
            plan,
            choices,
            player,
            next_status_at: Duration::ZERO,
            has_focus: true,
            has_recorded_start: false,
            save_state: SaveState::Unfinished,
        })
    }

    /// Returns true if the participant may change the offers now. In practice, they may try things
    /// out as they play.
    fn may_choose(&self) -> bool {
        match self.stream.round.phase() {
            Phase::Ready => true,
            Phase::Countdown | Phase::Playing => self.plan.is_practice(),
            Phase::Over => false,
        }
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

    fn play_tick(&mut self, tick_at: Duration) {
        while let Some((at, arrival)) = self.stream.next_arrival(&self.player) {
            match arrival {
                Arrival::RoundTrip { ms } => {
                    self.player.sample(at, ms);
                    if self.is_playing() {
                        self.recorder.record_round_trip(ms);
                    }
                }
                Arrival::Input(input) => self.take_input(input),
            }
        }
        self.stream.finish_tick(&mut self.player);
        self.check_focus();
        if let Some(time_played) = self.stream.round.playing_for() {
            self.recorder.record_tick(time_played, self.stream.connection.overdue_ms(tick_at));
        }
    }

    /// Passes an input to the game with the chosen sensitivity, and records it as it was sent.
    fn take_input(&mut self, input: Input) {
        let sensitivity = self.choices.get(SENSITIVITY).copied().unwrap_or(1.0) as f32;
        let scaled_input = match input {
            Input::Look(movement) => Input::Look(movement.map(|counts| counts * sensitivity)),
            other => other,
        };
        self.stream.round.input(scaled_input, &self.player);
        if let Some(time_played) = self.stream.round.playing_for() {
            self.recorder.record_input(time_played, input, self.stream.round.take_shot());
        }
    }

    fn is_playing(&self) -> bool {
        self.stream.round.phase() == Phase::Playing
    }

    fn is_saved(&self) -> bool {
        matches!(self.save_state, SaveState::Saved)
    }

    fn is_save_pending(&self) -> bool {
        matches!(self.save_state, SaveState::Pending(_))
    }

    /// Returns true if another tab has saved this round, or if its participant has withdrawn or
    /// been excluded.
    fn is_superseded(&self) -> bool {
        !self.is_saved() && self.server.is_round_closed(&self.participant_id, self.plan.number)
    }

    fn check_focus(&mut self) {
        if self.is_playing() && !self.has_focus {
            self.recorder.record_lost_focus();
        }
    }

    /// Adds as much latency as the participant's own connection lacks of the round's.
    fn adjust_added_latency(&mut self) {
        let trial = &self.plan.trial;
        let own_ms = self.stream.connection.own_round_trip_ms();
        let jitter = trial.jitter.clone().unwrap_or_default();
        self.stream.connection.set_added_latency(trial.latency_ms - own_ms, &jitter);
        if self.is_playing() {
            // A connection that is too slow already cannot be made faster.
            self.recorder.record_base_latency(own_ms.max(trial.latency_ms));
        }
    }

    /// Counts an attempt at this round in the results, once its title card has been passed.
    fn record_start_once(&mut self) {
        if self.has_recorded_start || self.stream.round.phase() == Phase::Ready {
            return;
        }
        self.has_recorded_start = true;
        let stored =
            self.server.conductor.lock().results.begin_round(&self.participant_id, &self.choices);
        if let Err(error) = stored {
            self.server.report_error(&error);
        }
    }

    fn save_if_just_ended(&mut self) {
        if matches!(self.save_state, SaveState::Unfinished)
            && let Some(outcome) = self.stream.round.outcome()
        {
            let recorder = std::mem::take(&mut self.recorder);
            let played = recorder.finish(&self.plan.trial, outcome, self.choices.clone());
            self.save_state = SaveState::Pending(played);
            self.save_if_pending();
        }
    }

    fn save_if_pending(&mut self) {
        let SaveState::Pending(played) = &self.save_state else { return };
        let id = &self.participant_id;
        let stored = self.server.conductor.lock().results.finish_round(id, &self.plan, played);
        match stored {
            Ok(()) => {
                self.save_state = SaveState::Saved;
                self.server.close_rounds_up_to(id, self.plan.number);
            }
            Err(error) => self.server.report_error(&error),
        }
    }

    fn status(&self) -> ToPage {
        if self.is_saved() && self.stream.round.is_dismissed() {
            return MOVE_ON;
        }
        let problem = if self.is_save_pending() { NOT_SAVED } else { "" };
        ToPage::Status { round: self.plan.number, may_choose: self.may_choose(), problem }
    }
}

impl HostedSession for StudySession {
    type Message = FromPage;

    fn receive(&mut self, now: Duration, message: FromPage) {
        match message {
            FromPage::Stream(message) => self.stream.receive(now, message),
            FromPage::Choose(wanted) if self.may_choose() => self.choose(&wanted),
            FromPage::Choose(_) => {}
            FromPage::Focus(has_focus) => {
                self.has_focus = has_focus;
                self.check_focus();
            }
        }
    }

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        if let Some(tick_at) = self.stream.start_tick(now) {
            if self.is_superseded() {
                send(to_json(&MOVE_ON));
                return;
            }
            self.play_tick(tick_at);
            self.save_if_just_ended();
            if now >= self.next_status_at {
                self.next_status_at = now + STATUS_INTERVAL;
                self.adjust_added_latency();
                self.record_start_once();
                self.save_if_pending();
                send(to_json(&self.status()));
            }
            // The card of results tells the participant that the round counts, so it must not show
            // until the round is saved.
            if !self.is_save_pending() {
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
        self.save_if_pending();
        self.server.set_activity(&self.participant_id, None);
    }
}

/// Returns the profile by which help follows the measured latency, or `None` if the help is fixed.
///
/// `trial` is the round with the participant's choices applied. A choice of factors fixes the help.
fn followed_profile<'a>(plan: &'a ScheduledRound, trial: &Trial) -> Option<&'a Profile> {
    plan.profile.as_ref().filter(|_| plan.help_follows_latency && trial.scales == plan.trial.scales)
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

#[cfg(test)]
mod tests;

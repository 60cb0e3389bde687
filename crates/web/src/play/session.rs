//! One player's free play, with no clock or socket of its own.

use std::sync::Arc;
use std::time::Duration;

use lagfair::link::{Jitter, Link};
use lagfair::trial::{Trial, TrialError};
use lagfair_games::ReferenceGame;
use lagfair_games::live::{Phase, Pilot, Round};
use maud::html;

use super::conditions::Conditions;
use super::help::Help;
use super::history::History;
use super::messages::{Controls, FromPage, page_update};
use super::options::PlayOptions;
use super::page;
use crate::connection::Arrival;
use crate::game_stream::GameStream;
use crate::host::HostedSession;

const MAX_JITTER_MS: f64 = 200.0;

pub(super) struct PlaySession {
    game: &'static ReferenceGame,
    options: Arc<PlayOptions>,
    controls: Controls,
    stream: GameStream,
    help: Help,
    /// The round's seed and settings, and the latency of a simulated player.
    trial: Trial,
    added_ms: f64,
    /// A copy of the varying connection over which a simulated player plays.
    simulated_link: Option<Link>,
    conditions: Conditions,
    history: History,
}

impl PlaySession {
    pub(super) fn new(
        game: &'static ReferenceGame,
        options: Arc<PlayOptions>,
        seed: u32,
    ) -> Result<Self, TrialError> {
        let trial =
            Trial { seed, player: seed, settings: options.settings_for(game), ..Trial::default() };
        let help = Help::new(game, &trial.settings);
        let round = Round::new(game, trial.clone(), Pilot::Person, help.player())?;
        Ok(Self {
            game,
            options,
            controls: Controls::default(),
            stream: GameStream::new(round, seed),
            help,
            trial,
            added_ms: 0.0,
            simulated_link: None,
            conditions: Conditions::default(),
            history: History::default(),
        })
    }

    fn play_tick(&mut self, now: Duration) {
        if self.controls.watch && self.stream.round.phase() == Phase::Countdown {
            self.prepare_simulated_player();
        }
        while let Some((at, arrival)) = self.stream.next_arrival(self.help.player()) {
            match arrival {
                Arrival::RoundTrip { ms } => self.take_round_trip(at, ms),
                Arrival::Input(input) => self.stream.round.input(input, self.help.player()),
            }
        }

        let editor_delay_ms = self.help.editor_delay_ms();
        self.help.update(now, &self.stream.round);
        if self.help.editor_delay_ms() != editor_delay_ms {
            self.set_latency();
            if self.controls.watch {
                self.restart(now);
            }
        }

        self.stream.finish_tick(self.help.player_mut());
        if self.stream.round.phase() == Phase::Over {
            self.stream.round.set_conditions(self.conditions.sentence());
        }
        if self.stream.round.is_dismissed() {
            self.restart(now);
            self.stream.round.skip_title_card();
        }
    }

    /// Gives a simulated player the latency that the visitor would have: the connection's own,
    /// and what is added to it. It is then fixed for the round.
    fn prepare_simulated_player(&mut self) {
        self.trial.latency_ms = (self.added_ms + self.stream.connection.own_round_trip_ms())
            .min(lagfair::MAX_LATENCY_MS);
        self.simulated_link = self.trial.jittery_link(self.trial.latency_ms);
        self.stream.round.set_trial(self.trial.clone());
    }

    fn take_round_trip(&mut self, at: Duration, measured_ms: f64) {
        // Help must follow the latency of whoever plays, which is not the watcher's.
        let round_trip_ms =
            if self.controls.watch { self.simulated_round_trip_ms() } else { measured_ms };
        self.help.sample(at, round_trip_ms);
        self.history.note_round_trip(round_trip_ms);
        if self.stream.round.phase() == Phase::Playing {
            self.conditions.record(round_trip_ms, self.help.label());
        }
    }

    fn simulated_round_trip_ms(&mut self) -> f64 {
        match (&mut self.simulated_link, self.stream.round.playing_for()) {
            (Some(link), Some(time)) => (link.send(time).due - time).as_secs_f64() * 1000.0,
            _ => self.trial.latency_ms,
        }
    }

    fn set_controls(&mut self, now: Duration, controls: Controls) {
        let before = std::mem::replace(&mut self.controls, controls);
        self.help.mode = self.controls.help;
        self.help.choose_profile(&self.controls.profile, &self.options);
        self.help.set_manual_values(&self.controls.manual);
        self.set_latency();

        // A simulated player's latency and habits are fixed for a round.
        let involves_simulated_player = self.controls.watch || before.watch;
        let has_changed = self.controls != Controls { overlays: self.controls.overlays, ..before };
        if has_changed && involves_simulated_player {
            self.restart(now);
        }
    }

    fn set_latency(&mut self) {
        let trace = self.options.traces().find(|trace| trace.name == self.controls.trace);
        let (traced_ms, traced_jitter) =
            trace.map(|trace| (trace.median_ms, trace.jitter)).unwrap_or_default();
        let sd_ms = self.controls.jitter_ms.clamp(0.0, MAX_JITTER_MS);
        let jitter = Jitter { sd_ms, ..traced_jitter };
        let wanted_ms = self.controls.delay_ms + traced_ms + self.help.editor_delay_ms();
        self.added_ms = self.stream.connection.set_added_latency(wanted_ms, &jitter);
        self.trial.jitter = Some(jitter).filter(Jitter::varies);
    }

    fn restart(&mut self, now: Duration) {
        let pilot = if self.controls.watch { Pilot::Simulated } else { Pilot::Person };
        self.trial.seed = self.trial.seed.wrapping_add(1);
        // The first round has shown that the game takes these settings.
        if let Ok(round) = self.stream.round.next(self.trial.clone(), pilot, self.help.player()) {
            self.stream.start_round(now, round);
            self.conditions = Conditions::default();
        }
    }
}

impl HostedSession for PlaySession {
    type Message = FromPage;

    fn receive(&mut self, now: Duration, message: FromPage) {
        match message {
            FromPage::Stream(message) => self.stream.receive(now, message),
            FromPage::Controls(controls) => self.set_controls(now, controls),
            FromPage::Restart => self.restart(now),
        }
    }

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        let tick_at = self.stream.start_tick(now);
        if let Some(tick_at) = tick_at {
            self.play_tick(tick_at);
            self.stream.send_frame(now, self.help.player(), self.controls.overlays);
        }
        self.stream.release_frames(now, &mut send);
        if tick_at.is_some() && self.history.record_if_due(now, self.game, self.help.player()) {
            send(page_update(html! {
                (self.history.readout(self.game, self.help.player()))
                (page::help_status(self.help.about(), &self.help.warnings()))
            }));
        }
    }

    fn wakes_at(&self) -> Duration {
        self.stream.wakes_at()
    }
}

#[cfg(test)]
mod tests;

//! One player's game, with no clock or socket of its own.

use std::sync::Arc;
use std::time::Duration;

use lagfair::Compensator;
use lagfair::edit::{Catalogue, EditorLink, Property};
use lagfair::link::Jitter;
use lagfair::trial::Trial;
use lagfair_games::live::{Pilot, Round, Title};

use super::arcade::{Arcade, MANUAL, manual_profile};
use super::history::History;
use super::messages::{Controls, FromPage, Help, ToPage};
use crate::host::{Frame, Hosted, Ticker, encode};
use crate::stream::{Arrived, Stream};

const MOST_JITTER_MS: f64 = 200.0;

pub(super) struct Session {
    title: &'static Title,
    arcade: Arc<Arcade>,
    controls: Controls,
    stream: Stream,
    /// One for each kind of help, all kept up to date, so that a switch shows at once.
    players: [Compensator; 3],
    editor: Option<EditorLink>,
    /// The seed, the game's settings, and the latency that is being added.
    trial: Trial,
    round: Round,
    round_from: Duration,
    ticker: Ticker,
    inputs: u64,
    waited: Duration,
    history: History,
}

impl Session {
    pub(super) fn new(
        title: &'static Title,
        arcade: Arc<Arcade>,
        seed: u32,
    ) -> Result<Self, String> {
        let players = std::array::from_fn(|_| Compensator::new(Default::default()));
        let mut settings = arcade.settings.clone();
        settings.retain(|name, _| title.greeting().settings.iter().any(|each| each.name == *name));
        let trial = Trial { seed, player: seed, settings, ..Trial::default() };
        Ok(Self {
            round: Round::new(title, trial.clone(), Pilot::Person, &players[0])?,
            title,
            arcade,
            controls: Controls::default(),
            stream: Stream::new(seed),
            players,
            editor: None,
            trial,
            round_from: Duration::ZERO,
            ticker: Ticker::new(),
            inputs: 0,
            waited: Duration::ZERO,
            history: History::default(),
        })
    }
}

impl Hosted for Session {
    type Message = FromPage;

    fn receive(&mut self, now: Duration, message: FromPage) {
        match message {
            FromPage::Input(input) => self.stream.hear_input(now, input),
            FromPage::Ack(number) => self.stream.hear_ack(now, number),
            FromPage::ScreenHz(hz) => self.ticker.suit_screen(hz),
            FromPage::Controls(controls) => self.set_controls(now, controls),
            FromPage::Restart => self.restart(now),
        }
    }

    fn wakes_at(&self) -> Duration {
        self.stream.next_release_by(self.ticker.next)
    }

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        let tick = self.ticker.take(now);
        if let Some((due, late)) = tick {
            self.play_to(due);
            self.send_frame(now, late);
        }
        std::iter::from_fn(|| self.stream.release(now)).for_each(&mut send);
        if tick.is_some()
            && let Some(readout) =
                self.history.readout(now, &self.players[self.controls.help as usize])
        {
            send(encode(&ToPage::Html(readout.into_string())));
        }
    }
}

impl Session {
    fn play_to(&mut self, now: Duration) {
        let help = self.controls.help as usize;
        while let Some((at, arrived)) = self.stream.arrived(now) {
            match arrived {
                Arrived::RoundTrip(round_trip) => {
                    let round_trip_ms = round_trip.as_secs_f64() * 1000.0;
                    self.players.iter_mut().for_each(|player| player.sample(at, round_trip_ms));
                    self.history.note_round_trip(round_trip_ms);
                }
                Arrived::Input(input) => {
                    self.round.advance_to(at.saturating_sub(self.round_from), &self.players[help]);
                    self.round.input(input, &self.players[help]);
                    (self.inputs, self.waited) = (self.inputs + 1, now - at);
                }
            }
        }
        self.follow_editor(now);
        self.players.iter_mut().for_each(|player| player.update(now));
        self.round.advance_to(now.saturating_sub(self.round_from), &self.players[help]);
        if self.round.is_dismissed() {
            self.restart(now);
        }
    }

    fn send_frame(&mut self, now: Duration, late: Duration) {
        let (round, player) = (&self.round, &self.players[self.controls.help as usize]);
        self.stream.send_frame(now, |number| {
            encode(&ToPage::Frame(Frame {
                number,
                phase: round.phase(),
                inputs: self.inputs,
                waited_ms: self.waited.as_secs_f32() * 1000.0,
                late_ms: late.as_secs_f32() * 1000.0,
                outcome: round.outcome(),
                canvas: round.draw(player, self.controls.overlays),
            }))
        });
    }

    fn follow_editor(&mut self, now: Duration) {
        let Some(editor) = &mut self.editor else { return };
        let (player, delay) = (&mut self.players[Help::Automatic as usize], editor.input_delay());
        editor.poll([&mut *player]);
        editor.list_if_asked(|| {
            let names = self.title.greeting().attributes.iter().map(|each| each.name.clone());
            let attributes =
                names.map(|name| Property { value: vec![self.round.base(&name)], name, fix: None });
            Catalogue { attributes: attributes.collect(), objects: Vec::new() }
        });
        editor.report_if_due(now, player, Vec::new);
        if editor.input_delay() != delay {
            self.set_latency();
        }
    }

    fn set_controls(&mut self, now: Duration, controls: Controls) {
        let before = std::mem::replace(&mut self.controls, controls);
        let (greeting, [_, automatic, manual]) = (self.title.greeting(), &mut self.players);
        if self.controls.profile != before.profile {
            let found = self
                .arcade
                .profiles_for(greeting)
                .into_iter()
                .rfind(|(name, _)| *name == self.controls.profile);
            automatic.set_override(None);
            automatic.set_profile(found.map(|(_, profile)| profile).unwrap_or_default());
            let linked = self.controls.profile == Arcade::FROM_THE_EDITOR;
            self.editor = linked
                .then(|| EditorLink::on_port(self.title.name, self.arcade.link_port).ok())
                .flatten();
        }
        manual.set_profile(manual_profile(greeting, &self.controls.manual));
        let _ = manual.set_level(Some(MANUAL));
        self.set_latency();
        // A simulated player's latency and habits are fixed for a round.
        let changed = self.controls != Controls { overlays: self.controls.overlays, ..before };
        if changed && (self.controls.watch || before.watch) {
            self.restart(now);
        }
    }

    fn set_latency(&mut self) {
        let trace = self.arcade.traces().find(|trace| trace.name == self.controls.trace);
        let (median_ms, traced) =
            trace.map(|trace| (trace.median_ms, trace.jitter)).unwrap_or_default();
        let jitter = Jitter { sd_ms: self.controls.jitter_ms.clamp(0.0, MOST_JITTER_MS), ..traced };
        let sampled_ms =
            self.editor.as_ref().map_or(0.0, |editor| editor.input_delay().as_secs_f64() * 1000.0);
        self.trial.latency_ms =
            self.stream.add(self.controls.delay_ms + median_ms + sampled_ms, &jitter);
        self.trial.jitter = Some(jitter).filter(Jitter::varies);
    }

    fn restart(&mut self, now: Duration) {
        let pilot = if self.controls.watch { Pilot::Simulated } else { Pilot::Person };
        self.trial.seed = self.trial.seed.wrapping_add(1);
        let player = &self.players[self.controls.help as usize];
        if let Ok(round) = self.round.next(self.trial.clone(), pilot, player) {
            (self.round, self.round_from) = (round, now);
        }
    }
}

#[cfg(test)]
mod tests;

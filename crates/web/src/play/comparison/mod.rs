//! The guided, blind comparison of local play, lag, and lag with help.
//!
//! The visitor plays a practice round, and then one round under each condition in a random order.
//! The page is told nothing about the conditions until the last round is over.

pub(super) mod page;
mod results;

use std::time::Duration;

use lagfair::link::Jitter;
use lagfair::trial::{Trial, TrialError, Values};
use lagfair::{Compensator, Profile};
use lagfair_games::live::{Overlays, Phase, Pilot, Round};
use lagfair_games::{ComparisonPlan, ReferenceGame};
use results::{Condition, FinishedRound};

use super::conditions::Conditions;
use super::messages::page_update;
use super::options::{PlayOptions, ProfileChoice};
use crate::connection::Arrival;
use crate::game_stream::{GameStream, StreamMessage};
use crate::host::HostedSession;

/// The added latency, unless the user chose one. A poor mobile connection has about this much.
const USUAL_LAG_MS: f64 = 150.0;
const PAGE_UPDATE_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct ComparisonSession {
    game: &'static ReferenceGame,
    help: ProfileChoice,
    /// The profile of `help`, as it was when the comparison began.
    profile: Profile,
    lag_ms: f64,
    order: [Condition; 3],
    /// The seed and settings that all three rounds share, so that only the condition differs.
    trial: Trial,
    is_practising: bool,
    finished: Vec<FinishedRound>,
    stream: GameStream,
    player: Compensator,
    conditions: Conditions,
    next_update_at: Duration,
}

impl ComparisonSession {
    pub(super) fn new(
        game: &'static ReferenceGame,
        plan: &ComparisonPlan,
        options: &PlayOptions,
        seed: u32,
    ) -> Result<Self, TrialError> {
        let trial_with = |seed, length| {
            let mut settings = Values::from([(plan.length_setting.to_owned(), length)]);
            settings.extend(options.settings_for(game));
            Trial { seed, settings, ..Trial::default() }
        };
        let player = Compensator::new(Profile::default());
        // Practice has another seed, so that it gives away nothing of the rounds that count.
        let practice_trial = trial_with(!seed, plan.practice_length);
        let mut practice = Round::new(game, practice_trial, Pilot::Person, &player)?;
        practice.set_heading("Practice".to_owned());

        // The first choice is the user's own profile, or else the game's first technique.
        let help = options.profile_choices(game).swap_remove(0);
        let profile = match help.file.as_ref().map(Profile::load) {
            Some(Ok(newest)) => newest,
            _ => help.profile(),
        };
        Ok(Self {
            game,
            help,
            profile,
            lag_ms: if options.delay_ms > 0.0 { options.delay_ms } else { USUAL_LAG_MS },
            order: shuffled_conditions(seed),
            trial: trial_with(seed, plan.round_length),
            is_practising: true,
            finished: Vec::new(),
            stream: GameStream::new(practice, seed),
            player,
            conditions: Conditions::default(),
            next_update_at: Duration::ZERO,
        })
    }

    fn is_finished(&self) -> bool {
        self.finished.len() == self.order.len()
    }

    fn play_tick(&mut self, now: Duration) {
        while let Some((at, arrival)) = self.stream.next_arrival(&self.player) {
            match arrival {
                Arrival::Input(input) => self.stream.round.input(input, &self.player),
                Arrival::RoundTrip { ms } => {
                    self.player.sample(at, ms);
                    if self.stream.round.phase() == Phase::Playing {
                        self.conditions.record(ms, None);
                    }
                }
            }
        }
        self.stream.finish_tick(&mut self.player);
        if self.stream.round.is_dismissed() && !self.is_finished() {
            self.keep_result();
            self.start_next_round(now);
        }
    }

    fn keep_result(&mut self) {
        let conditions = std::mem::take(&mut self.conditions);
        if self.is_practising {
            self.is_practising = false;
            return;
        }
        self.finished.push(FinishedRound {
            condition: self.order[self.finished.len()],
            number: self.finished.len() + 1,
            latency_ms: conditions.latency_ms(),
            outcome: self.stream.round.outcome().unwrap_or_default(),
        });
    }

    fn start_next_round(&mut self, now: Duration) {
        let Some(&condition) = self.order.get(self.finished.len()) else { return };
        let (added_ms, profile) = match condition {
            Condition::Local => (0.0, Profile::default()),
            Condition::Lag => (self.lag_ms, Profile::default()),
            Condition::LagWithHelp => (self.lag_ms, self.profile.clone()),
        };
        // The help follows measured latency, as in a real game. It settles during the countdown.
        self.stream.connection.set_added_latency(added_ms, &Jitter::default());
        self.player = self.game.greeting().player_with(&profile, &self.trial.settings);
        // The practice round has shown that the game takes these settings.
        let next = self.stream.round.next(self.trial.clone(), Pilot::Person, &self.player);
        if let Ok(mut round) = next {
            round.set_heading(format!("Round {} of {}", self.finished.len() + 1, self.order.len()));
            self.stream.start_round(now, round);
        }
    }

    fn page_update(&self) -> String {
        // The practice round is the first step, and the results are the last.
        let step = if self.is_practising { 0 } else { self.finished.len() + 1 };
        let results =
            self.is_finished().then(|| results::section(self.game, &self.help, &self.finished));
        page_update(page::progress(step, results))
    }
}

impl HostedSession for ComparisonSession {
    type Message = StreamMessage;

    fn receive(&mut self, now: Duration, message: StreamMessage) {
        self.stream.receive(now, message);
    }

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        if let Some(tick_at) = self.stream.start_tick(now) {
            self.play_tick(tick_at);
            if !self.is_finished() {
                self.stream.send_frame(now, &self.player, Overlays::default());
            }
        }
        self.stream.release_frames(now, &mut send);
        if now >= self.next_update_at {
            self.next_update_at = now + PAGE_UPDATE_INTERVAL;
            send(self.page_update());
        }
    }

    fn wakes_at(&self) -> Duration {
        self.stream.wakes_at()
    }
}

/// Returns one of the six orders of the conditions, each equally likely.
fn shuffled_conditions(seed: u32) -> [Condition; 3] {
    let mut order = [Condition::Local, Condition::Lag, Condition::LagWithHelp];
    order.rotate_left(seed as usize % 3);
    if seed.is_multiple_of(2) {
        order.reverse();
    }
    order
}

#[cfg(test)]
mod tests;

//! A round that is streamed to a page: input comes up the connection, and frames go down it.
//!
//! Free play, the blind comparison and studies all host their rounds through this.

use std::time::Duration;

use lagfair::Compensator;
use lagfair::trial::Outcome;
use lagfair_games::live::{Canvas, Input, Overlays, Phase, Round};
use serde::{Deserialize, Serialize};

use crate::connection::{Arrival, Connection};
use crate::host::to_json;

/// The host never ticks faster than this, in Hz.
const MAX_TICK_HZ: f64 = 250.0;
const MIN_TICK_HZ: f64 = 5.0;
/// The refresh rate that is assumed until the page has measured its own.
const USUAL_SCREEN_HZ: f64 = 60.0;

/// What every page that shows a game sends.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StreamMessage {
    Input(Input),
    /// The frame with this number has arrived.
    Ack(u64),
    /// The screen's refresh rate.
    ScreenHz(f64),
}

#[derive(Serialize)]
struct FrameMessage {
    frame: Frame,
}

#[derive(Serialize)]
struct Frame {
    number: u64,
    phase: Phase,
    /// How many of the page's inputs the frame shows the effect of.
    inputs: u64,
    /// How long the last of those inputs waited for a tick.
    waited_ms: f32,
    /// How long after its time the tick began.
    late_ms: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(flatten)]
    canvas: Canvas,
}

pub(crate) struct GameStream {
    pub(crate) connection: Connection,
    pub(crate) round: Round,
    round_started_at: Duration,
    tick_length: Duration,
    next_tick_at: Duration,
    /// The time that the current tick plays to.
    tick_at: Duration,
    /// How long after its time the current tick began.
    tick_delay: Duration,
    /// How many inputs have reached the game.
    inputs: u64,
    /// How long the last of those inputs waited for a tick.
    input_wait: Duration,
}

impl GameStream {
    /// Creates a stream whose added jitter is drawn from `seed`.
    pub(crate) fn new(round: Round, seed: u32) -> Self {
        Self {
            connection: Connection::new(seed),
            round,
            round_started_at: Duration::ZERO,
            tick_length: tick_length_for(USUAL_SCREEN_HZ),
            next_tick_at: Duration::ZERO,
            tick_at: Duration::ZERO,
            tick_delay: Duration::ZERO,
            inputs: 0,
            input_wait: Duration::ZERO,
        }
    }

    /// Replaces the round with one that starts at `now`.
    pub(crate) fn start_round(&mut self, now: Duration, round: Round) {
        self.round = round;
        self.round_started_at = now;
    }

    pub(crate) fn receive(&mut self, now: Duration, message: StreamMessage) {
        match message {
            StreamMessage::Input(input) => self.connection.receive_input(now, input),
            StreamMessage::Ack(number) => self.connection.receive_ack(now, number),
            StreamMessage::ScreenHz(screen_hz) => self.tick_length = tick_length_for(screen_hz),
        }
    }

    /// Starts a tick if one is due, and returns the time that it plays to.
    pub(crate) fn start_tick(&mut self, now: Duration) -> Option<Duration> {
        self.tick_delay = now.checked_sub(self.next_tick_at)?;
        // After a long delay, the missed ticks are dropped rather than played in a burst.
        self.tick_at = if self.tick_delay < self.tick_length { self.next_tick_at } else { now };
        self.next_tick_at = self.tick_at + self.tick_length;
        Some(self.tick_at)
    }

    /// Returns the next thing that reached the game during this tick, and the time at which it did.
    /// The round is played up to that time, so that an input takes effect when it arrived.
    pub(crate) fn next_arrival(&mut self, player: &Compensator) -> Option<(Duration, Arrival)> {
        let (at, arrival) = self.connection.next_arrival(self.tick_at)?;
        self.round.advance_to(at.saturating_sub(self.round_started_at), player);
        if matches!(arrival, Arrival::Input(_)) {
            self.inputs += 1;
            self.input_wait = self.tick_at - at;
        }
        Some((at, arrival))
    }

    /// Plays the rest of this tick.
    pub(crate) fn finish_tick(&mut self, player: &mut Compensator) {
        player.update(self.tick_at);
        self.round.advance_to(self.tick_at.saturating_sub(self.round_started_at), player);
        self.round.report_results(player);
    }

    /// Draws the round, and puts the frame on the connection.
    pub(crate) fn send_frame(&mut self, now: Duration, player: &Compensator, overlays: Overlays) {
        self.connection.send_frame(now, |number| {
            let frame = Frame {
                number,
                phase: self.round.phase(),
                inputs: self.inputs,
                waited_ms: self.input_wait.as_secs_f32() * 1000.0,
                late_ms: self.tick_delay.as_secs_f32() * 1000.0,
                outcome: self.round.outcome(),
                canvas: self.round.draw(player, overlays),
            };
            to_json(&FrameMessage { frame })
        });
    }

    /// Passes on the frames whose added delay is over.
    pub(crate) fn release_frames(&mut self, now: Duration, mut send: impl FnMut(String)) {
        while let Some(frame) = self.connection.release_frame(now) {
            send(frame);
        }
    }

    /// Returns when the next tick or the next frame is due.
    pub(crate) fn wakes_at(&self) -> Duration {
        match self.connection.next_release_at() {
            Some(release_at) => release_at.min(self.next_tick_at),
            None => self.next_tick_at,
        }
    }
}

/// Returns the length of a tick for a screen with this refresh rate.
///
/// Motion looks even only if one rate is a whole multiple of the other. A common screen gets two
/// ticks for each refresh, which halves the time that an input waits for a tick.
fn tick_length_for(screen_hz: f64) -> Duration {
    let tick_hz = match screen_hz {
        50.0..100.0 => 2.0 * screen_hz,
        MAX_TICK_HZ.. => {
            let refreshes_per_tick = (screen_hz / MAX_TICK_HZ).ceil();
            screen_hz / refreshes_per_tick
        }
        _ => screen_hz,
    };
    Duration::from_secs_f64(1.0 / tick_hz.clamp(MIN_TICK_HZ, MAX_TICK_HZ))
}

//! A page and its session, joined in virtual time, for tests.

use std::time::Duration;

use lagfair::link::DelayLine;
use serde_json::{Value, json};

use crate::host::HostedSession;

pub(super) struct VirtualPage<S> {
    pub(super) session: S,
    pub(super) real_round_trip: Duration,
    /// Every frame, with the time at which it was sent.
    pub(super) frames: Vec<(Duration, Value)>,
    /// The newest update of the page's HTML.
    pub(super) html: String,
    now: Duration,
    acks: DelayLine<u64>,
}

impl<S: HostedSession> VirtualPage<S> {
    /// Joins a page to `session` by a connection whose own round trip is `real_ms`.
    pub(super) fn new(session: S, real_ms: u64) -> Self {
        Self {
            session,
            real_round_trip: Duration::from_millis(real_ms),
            frames: Vec::new(),
            html: String::new(),
            now: Duration::ZERO,
            acks: DelayLine::default(),
        }
    }

    pub(super) fn send(&mut self, message: Value) {
        self.session.receive(self.now, serde_json::from_value(message).unwrap());
    }

    pub(super) fn click(&mut self) {
        self.send(json!({ "input": { "press": "fire" } }));
        self.send(json!({ "input": { "release": "fire" } }));
    }

    /// Returns the newest frame.
    pub(super) fn frame(&self) -> &Value {
        &self.frames.last().unwrap().1
    }

    pub(super) fn wait_for(&mut self, phase: &str) {
        let limit = self.now + Duration::from_secs(200);
        while self.frames.is_empty() || self.frame()["phase"] != phase {
            assert!(self.now < limit, "the round never reached {phase}");
            self.wait(10);
        }
    }

    /// Lets virtual time pass, and acknowledges each frame after the real round trip.
    pub(super) fn wait(&mut self, ms: u64) {
        let until = self.now + Duration::from_millis(ms);
        while self.now < until {
            self.now =
                self.session.wakes_at().min(until).min(self.acks.next_due().unwrap_or(until));
            while let Some(number) = self.acks.pop_due(self.now) {
                self.send(json!({ "ack": number }));
            }
            self.session.poll(self.now, |text| {
                let mut message: Value = serde_json::from_str(&text).unwrap();
                if let Some(html) = message["html"].as_str() {
                    self.html = html.to_owned();
                }
                if let Some(number) = message["frame"]["number"].as_u64() {
                    self.acks.push(self.now + self.real_round_trip, number);
                    self.frames.push((self.now, message["frame"].take()));
                }
            });
        }
    }
}

//! The session for a page whose round is already over, as after a restart of the server.

use std::time::Duration;

use super::messages::{FromPage, MOVE_ON, STATUS_INTERVAL};
use crate::host::{HostedSession, to_json};

/// A session that only keeps telling its page to move on.
#[derive(Default)]
pub(in crate::study) struct NoRoundSession {
    next_status_at: Duration,
}

impl HostedSession for NoRoundSession {
    type Message = FromPage;

    fn receive(&mut self, _now: Duration, _message: FromPage) {}

    fn poll(&mut self, now: Duration, mut send: impl FnMut(String)) {
        self.next_status_at = now + STATUS_INTERVAL;
        send(to_json(&MOVE_ON));
    }

    fn wakes_at(&self) -> Duration {
        self.next_status_at
    }
}

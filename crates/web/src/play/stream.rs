//! The connection as the game meets it: made longer on request, and measured from end to end.

use std::collections::VecDeque;
use std::time::Duration;

use lagfair::link::{DelayLine, Jitter, Link, LinkSpec};
use lagfair_games::live::Input;

use super::Arcade;

/// Frames stop while the oldest unanswered one is overdue by this much, so that none queue up.
const PATIENCE: Duration = Duration::from_secs(1);
/// One is sent this often even so, in case the answers were lost with dropped frames.
const PROBE_EVERY: Duration = Duration::from_millis(250);
const MOST_UNANSWERED: usize = 4096;

pub(super) enum Arrived {
    Input(Input),
    RoundTrip(Duration),
}

enum Upward {
    Input(Input),
    Ack(u64),
}

pub(super) struct Stream {
    up: (Link, DelayLine<Upward>),
    down: (Link, DelayLine<String>),
    added: Duration,
    /// When each unanswered frame was made. The last has the number before `next_number`.
    made_at: VecDeque<Duration>,
    next_number: u64,
}

impl Stream {
    pub(super) fn new(seed: u32) -> Self {
        let link = |seed| Link::new(LinkSpec::default(), seed);
        Self {
            up: (link(seed.into()), DelayLine::default()),
            down: (link(!u64::from(seed)), DelayLine::default()),
            added: Duration::ZERO,
            made_at: VecDeque::new(),
            next_number: 0,
        }
    }

    /// Adds half of this round trip to each direction, and returns as much of it as is allowed.
    pub(super) fn add(&mut self, delay_ms: f64, jitter: &Jitter) -> f64 {
        let delay_ms = delay_ms.clamp(0.0, Arcade::MOST_ADDED_MS);
        let spec =
            LinkSpec { delay_ms: delay_ms / 2.0, jitter: jitter.one_way(), ..Default::default() };
        self.up.0.set_spec(spec.clone());
        self.down.0.set_spec(spec);
        self.added = Duration::from_secs_f64(delay_ms / 1000.0);
        delay_ms
    }

    pub(super) fn hear_input(&mut self, now: Duration, input: Input) {
        self.up.1.push(self.up.0.send(now).due, Upward::Input(input));
    }

    pub(super) fn hear_ack(&mut self, now: Duration, number: u64) {
        self.up.1.push(self.up.0.send(now).due, Upward::Ack(number));
    }

    /// The next thing to have reached the game by `now`, and when it did.
    pub(super) fn arrived(&mut self, now: Duration) -> Option<(Duration, Arrived)> {
        loop {
            let due = self.up.1.next_due()?;
            let number = match self.up.1.pop_due(now)? {
                Upward::Input(input) => return Some((due, Arrived::Input(input))),
                Upward::Ack(number) => number,
            };
            let first = self.next_number - self.made_at.len() as u64;
            if (first..self.next_number).contains(&number)
                && let Some(made_at) = self.made_at.drain(..=(number - first) as usize).next_back()
            {
                return Some((due, Arrived::RoundTrip(due.saturating_sub(made_at))));
            }
        }
    }

    /// Sends the frame that `make` makes with its number, unless the page is too far behind.
    pub(super) fn send_frame(&mut self, now: Duration, make: impl FnOnce(u64) -> String) {
        let is_behind =
            self.made_at.front().is_some_and(|&oldest| now > oldest + self.added + PATIENCE);
        if is_behind && self.made_at.back().is_some_and(|&newest| now < newest + PROBE_EVERY) {
            return;
        }
        if self.made_at.len() == MOST_UNANSWERED {
            self.made_at.pop_front();
        }
        self.down.1.push(self.down.0.send(now).due, make(self.next_number));
        self.made_at.push_back(now);
        self.next_number += 1;
    }

    pub(super) fn next_release(&self) -> Option<Duration> {
        self.down.1.next_due()
    }

    pub(super) fn release(&mut self, now: Duration) -> Option<String> {
        self.down.1.pop_due(now)
    }
}

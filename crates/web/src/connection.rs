//! The connection between a page and its game, which adds latency and measures the round trip.
//!
//! Each frame has a number, which the page sends back as an acknowledgement ("ack"). That gives two
//! round trips. The *whole* one includes the added latency, and is what the player feels. The
//! connection's *own* one leaves it out.

use std::collections::VecDeque;
use std::time::Duration;

use lagfair::link::{DelayLine, Jitter, Link, LinkSpec};
use lagfair_games::live::Input;

use crate::PlayOptions;

/// Frames stop while the oldest ack is overdue by more than this, so that none queue up.
const MAX_ACK_WAIT: Duration = Duration::from_secs(1);
/// One frame is sent this often even then, in case the missing acks belong to dropped frames.
const PROBE_INTERVAL: Duration = Duration::from_millis(250);
/// This bounds the memory that a page which never answers can take.
const MAX_UNACKED_FRAMES: usize = 4096;
/// The connection's own round trip is judged by this many frames, which is about a second of them.
const MAX_OWN_ROUND_TRIPS: usize = 120;

/// Something that has reached the game, after any added latency.
pub(crate) enum Arrival {
    Input(Input),
    /// A frame's ack, which came this long after the frame was made.
    RoundTrip {
        ms: f64,
    },
}

enum FromPage {
    Input(Input),
    Ack(u64),
}

struct DelayedFrame {
    number: u64,
    text: String,
}

/// The times at which frames passed one point on their way, kept until their acks come back to it.
#[derive(Default)]
struct UnackedFrames(VecDeque<FrameTime>);

struct FrameTime {
    number: u64,
    at: Duration,
}

impl UnackedFrames {
    fn push(&mut self, number: u64, at: Duration) {
        if self.0.len() == MAX_UNACKED_FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(FrameTime { number, at });
    }

    /// Forgets a frame and all earlier ones. Returns the frame's time, unless it is not known.
    fn acknowledge(&mut self, number: u64) -> Option<Duration> {
        let index = self.0.binary_search_by_key(&number, |frame| frame.number).ok()?;
        self.0.drain(..=index).next_back().map(|frame| frame.at)
    }

    fn oldest(&self) -> Option<Duration> {
        self.0.front().map(|frame| frame.at)
    }

    fn newest(&self) -> Option<Duration> {
        self.0.back().map(|frame| frame.at)
    }
}

pub(crate) struct Connection {
    /// Decides how long each message from the page is delayed.
    uplink: Link,
    /// Decides how long each frame is delayed.
    downlink: Link,
    delayed_messages: DelayLine<FromPage>,
    delayed_frames: DelayLine<DelayedFrame>,
    added_round_trip: Duration,
    next_frame_number: u64,
    /// When the game made each frame.
    made_frames: UnackedFrames,
    /// When each frame went to the socket, after its added delay.
    sent_frames: UnackedFrames,
    /// The latest round trips without the added latency, newest first.
    own_round_trips: VecDeque<Duration>,
}

impl Connection {
    /// Creates a connection that adds no latency yet. Any jitter will be drawn from `seed`.
    pub(crate) fn new(seed: u32) -> Self {
        let seed = u64::from(seed);
        Self {
            uplink: Link::new(LinkSpec::default(), seed),
            // The other direction has another seed, so that its jitter is independent.
            downlink: Link::new(LinkSpec::default(), !seed),
            delayed_messages: DelayLine::default(),
            delayed_frames: DelayLine::default(),
            added_round_trip: Duration::ZERO,
            next_frame_number: 0,
            made_frames: UnackedFrames::default(),
            sent_frames: UnackedFrames::default(),
            own_round_trips: VecDeque::new(),
        }
    }

    /// Sets the round trip to add, of which each direction gets half. Returns that round trip in
    /// ms, after it has been clamped to the range that is allowed.
    pub(crate) fn set_added_latency(&mut self, round_trip_ms: f64, jitter: &Jitter) -> f64 {
        let round_trip_ms = round_trip_ms.clamp(0.0, PlayOptions::MAX_ADDED_MS);
        let one_way = LinkSpec {
            delay_ms: round_trip_ms / 2.0,
            jitter: jitter.one_way(),
            ..Default::default()
        };
        self.uplink.set_spec(one_way.clone());
        self.downlink.set_spec(one_way);
        self.added_round_trip = Duration::from_secs_f64(round_trip_ms / 1000.0);
        round_trip_ms
    }

    pub(crate) fn receive_input(&mut self, now: Duration, input: Input) {
        self.delayed_messages.push(self.uplink.send(now).due, FromPage::Input(input));
    }

    pub(crate) fn receive_ack(&mut self, now: Duration, number: u64) {
        self.delayed_messages.push(self.uplink.send(now).due, FromPage::Ack(number));
        if let Some(sent_at) = self.sent_frames.acknowledge(number) {
            self.own_round_trips.push_front(now.saturating_sub(sent_at));
            self.own_round_trips.truncate(MAX_OWN_ROUND_TRIPS);
        }
    }

    /// Returns how much longer the oldest missing ack has taken than the fastest recent one, in ms.
    pub(crate) fn overdue_ms(&self, now: Duration) -> f64 {
        let Some(sent_at) = self.sent_frames.oldest() else { return 0.0 };
        let fastest = self.own_round_trips.iter().min().copied().unwrap_or_default();
        to_ms(now.saturating_sub(sent_at + fastest))
    }

    /// Returns the median round trip without the added latency, in ms. It is 0 until an ack comes.
    pub(crate) fn own_round_trip_ms(&self) -> f64 {
        if self.own_round_trips.is_empty() {
            return 0.0;
        }
        let mut round_trips_ms: Vec<f64> =
            self.own_round_trips.iter().copied().map(to_ms).collect();
        lagfair_stats::quantile(&mut round_trips_ms, 0.5)
    }

    /// Returns the next thing that has reached the game by `now`, and the time at which it did.
    pub(crate) fn next_arrival(&mut self, now: Duration) -> Option<(Duration, Arrival)> {
        loop {
            let arrived_at = self.delayed_messages.next_due()?;
            match self.delayed_messages.pop_due(now)? {
                FromPage::Input(input) => return Some((arrived_at, Arrival::Input(input))),
                FromPage::Ack(number) => {
                    // An ack for a frame that is unknown, or acknowledged already, is skipped.
                    if let Some(made_at) = self.made_frames.acknowledge(number) {
                        let ms = to_ms(arrived_at.saturating_sub(made_at));
                        return Some((arrived_at, Arrival::RoundTrip { ms }));
                    }
                }
            }
        }
    }

    /// Queues a frame, unless the page is too far behind. `make_frame` is given the frame's number.
    pub(crate) fn send_frame(&mut self, now: Duration, make_frame: impl FnOnce(u64) -> String) {
        let max_wait = self.added_round_trip + MAX_ACK_WAIT;
        let is_page_behind = self.made_frames.oldest().is_some_and(|at| now > at + max_wait);
        let is_probe_due = self.made_frames.newest().is_none_or(|at| now >= at + PROBE_INTERVAL);
        if is_page_behind && !is_probe_due {
            return;
        }
        let number = self.next_frame_number;
        self.next_frame_number += 1;
        self.made_frames.push(number, now);
        let frame = DelayedFrame { number, text: make_frame(number) };
        self.delayed_frames.push(self.downlink.send(now).due, frame);
    }

    /// Returns when the next queued frame is due to go to the socket.
    pub(crate) fn next_release_at(&self) -> Option<Duration> {
        self.delayed_frames.next_due()
    }

    /// Returns the next frame whose added delay is over. The caller must send it at once.
    pub(crate) fn release_frame(&mut self, now: Duration) -> Option<String> {
        let frame = self.delayed_frames.pop_due(now)?;
        self.sent_frames.push(frame.number, now);
        Some(frame.text)
    }
}

fn to_ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

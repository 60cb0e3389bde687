use std::sync::Mutex;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use lagfair::link::{Arrival, Link, LinkSpec};
use serde::Serialize;

use super::queue::lock;

/// What one direction of a proxy has done so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct DirectionReport {
    /// Datagrams, and reads from streams, that were passed on.
    pub packets: u64,
    /// Their size.
    pub bytes: u64,
    /// Datagrams lost on purpose.
    pub lost: u64,
    /// Datagrams that found no room or could not be sent, and streams whose server was unreachable.
    pub dropped: u64,
    /// The mean delay that the link model asked for.
    pub requested_ms: f64,
    /// The mean delay from arriving to leaving, including waits behind earlier packets.
    pub achieved_ms: f64,
    /// How long after it was due the median packet left.
    pub late_median_ms: f64,
    /// The same at the 99th percentile.
    pub late_p99_ms: f64,
}

/// A packet's schedule.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ticket {
    came: Duration,
    pub(super) arrival: Arrival,
}

/// One link, which every port and client shares as they would a real one, and its records.
pub(super) struct Direction {
    pub(super) epoch: Instant,
    link: Mutex<Link>,
    tally: Mutex<(DirectionReport, Option<Histogram<u64>>)>,
}

impl Direction {
    pub(super) fn new(epoch: Instant, spec: LinkSpec, seed: u64) -> Self {
        Self {
            epoch,
            link: Mutex::new(Link::new(spec, seed)),
            tally: Mutex::new((DirectionReport::default(), Histogram::new(2).ok())),
        }
    }

    pub(super) fn set_spec(&self, spec: LinkSpec) {
        lock(&self.link).set_spec(spec);
    }

    /// Whether the next datagram is lost on purpose.
    pub(super) fn loses(&self) -> bool {
        let lost = lock(&self.link).loses();
        lock(&self.tally).0.lost += u64::from(lost);
        lost
    }

    /// Schedules a packet that came `waited` ago.
    pub(super) fn schedule(&self, waited: Duration) -> Ticket {
        let came = self.epoch.elapsed().saturating_sub(waited);
        Ticket { came, arrival: lock(&self.link).send(came) }
    }

    pub(super) fn count_drop(&self) {
        lock(&self.tally).0.dropped += 1;
    }

    /// Sends a packet that is due, and records how that went. Says whether it was sent.
    pub(super) fn deliver(
        &self,
        ticket: Ticket,
        bytes: usize,
        send: impl FnOnce() -> bool,
    ) -> bool {
        let (left, sent) = (self.epoch.elapsed(), send());
        let (report, lateness) = &mut *lock(&self.tally);
        if !sent {
            report.dropped += 1;
            return false;
        }
        report.packets += 1;
        report.bytes += bytes as u64;
        for (mean_ms, delay) in [
            (&mut report.requested_ms, ticket.arrival.drawn),
            (&mut report.achieved_ms, left - ticket.came),
        ] {
            *mean_ms += (delay.as_secs_f64() * 1000.0 - *mean_ms) / report.packets as f64;
        }
        let _ = lateness.as_mut().map(|lateness| {
            lateness.record(left.saturating_sub(ticket.arrival.due).as_micros() as u64)
        });
        true
    }

    pub(super) fn report(&self) -> DirectionReport {
        let (report, lateness) = &*lock(&self.tally);
        let late_ms = |share| {
            lateness
                .as_ref()
                .map_or(0.0, |lateness| lateness.value_at_quantile(share) as f64 / 1000.0)
        };
        DirectionReport { late_median_ms: late_ms(0.5), late_p99_ms: late_ms(0.99), ..*report }
    }
}

//! Turns round-trip samples into one steady figure.
//!
//! The *floor* is the lowest sample of the last `spike_ms`, so only a rise that lasts can lift it.
//! The estimate is the median of the recent samples near that floor, which, unlike the floor
//! itself, jitter does not pull down.

use std::time::Duration;

use crate::clock::millis;
use crate::spec::LatencySpec;

/// Latencies above this count as this much: no game is playable beyond it.
pub const MAX_LATENCY_MS: f64 = 10_000.0;

/// Samples are averaged into slots, so that memory and work do not grow with the sample rate.
const SLOTS_PER_SPIKE: u32 = 15;
const SLOTS: usize = 32;

/// Samples this far above the floor belong to a spike, or to a level that has since fallen.
fn spike_threshold_ms(floor_ms: f64) -> f64 {
    floor_ms + f64::max(30.0, floor_ms / 2.0)
}

/// How the samples from one source of latency behave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Source {
    /// How long a sample stays good, in place of the profile's `timeout_ms`. A source that only
    /// reports changes needs [`Duration::MAX`].
    pub timeout: Option<Duration>,
    /// The source has smoothed its samples already, so each is believed at once.
    pub smoothed: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Slot {
    closed_at: Duration,
    mean_ms: f64,
    /// How far the slot's last sample lay from the one before it.
    change_ms: f64,
}

#[derive(Debug, Clone, Copy)]
struct Sample {
    at: Duration,
    ms: f64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Estimator {
    /// Newest first.
    slots: [Slot; SLOTS],
    filled: usize,
    open_sum_ms: f64,
    open_count: u32,
    last: Option<Sample>,
    level_ms: f64,
    jitter_ms: f64,
    expires_at: Duration,
}

impl Estimator {
    pub(crate) fn sample(&mut self, now: Duration, ms: f64, source: Source, spec: &LatencySpec) {
        let spike = millis(spec.spike_ms);
        let slot_length = spike / SLOTS_PER_SPIKE;
        let previous = self.last.replace(Sample { at: now, ms }).unwrap_or(Sample { at: now, ms });
        self.expires_at = now.saturating_add(source.timeout.unwrap_or(millis(spec.timeout_ms)));

        // The tail of a burst must not be averaged into a sample that comes much later.
        if now - previous.at >= slot_length {
            (self.open_sum_ms, self.open_count) = (0.0, 0);
        }
        self.open_sum_ms += ms;
        self.open_count = self.open_count.saturating_add(1);
        if self.filled == 0 || now - self.slots[0].closed_at >= slot_length {
            self.close_slot(now, (ms - previous.ms).abs());
            self.level_ms = self.sustained_level_ms(spike);
            self.jitter_ms = lower_median(self.history().iter().map(|slot| slot.change_ms));
        }
        if source.smoothed {
            self.level_ms = ms;
        }
    }

    /// The moment at which the estimate lapses for want of samples.
    #[inline]
    pub(crate) fn expires_at(&self) -> Duration {
        self.expires_at
    }

    pub(crate) fn latency_ms(&self, now: Duration, spec: &LatencySpec) -> Option<f64> {
        let padded = self.level_ms + spec.jitter_margin * self.jitter_ms(now)? + spec.offset_ms;
        Some(padded.clamp(0.0, MAX_LATENCY_MS))
    }

    pub(crate) fn jitter_ms(&self, now: Duration) -> Option<f64> {
        (now < self.expires_at).then_some(self.jitter_ms)
    }

    fn history(&self) -> &[Slot] {
        &self.slots[..self.filled]
    }

    fn close_slot(&mut self, now: Duration, change_ms: f64) {
        // Rounding to a nanosecond keeps the mean of equal samples equal to them.
        let mean_ms = (self.open_sum_ms / f64::from(self.open_count) * 1e6).round() / 1e6;
        self.slots.copy_within(..SLOTS - 1, 1);
        self.slots[0] = Slot { closed_at: now, mean_ms, change_ms };
        self.filled = SLOTS.min(self.filled + 1);
        (self.open_sum_ms, self.open_count) = (0.0, 0);
    }

    /// The fewest newest slots whose first and last lie `span` apart. Slots from before a silence
    /// stay, because the first samples after an outage are usually its backlog.
    fn spanning(&self, span: Duration) -> &[Slot] {
        let newest = self.slots[0].closed_at;
        let oldest = self.history().iter().position(|slot| newest - slot.closed_at >= span);
        &self.slots[..oldest.map_or(self.filled, |index| index + 1)]
    }

    fn sustained_level_ms(&self, spike: Duration) -> f64 {
        let means = |span| self.spanning(span).iter().map(|slot| slot.mean_ms);
        let floor_ms = means(spike).fold(f64::INFINITY, f64::min);
        let threshold_ms = spike_threshold_ms(floor_ms);
        lower_median(means(spike.saturating_mul(2)).filter(|&ms| ms <= threshold_ms)).max(floor_ms)
    }
}

fn lower_median(values: impl Iterator<Item = f64>) -> f64 {
    let mut buffer = [0.0; SLOTS];
    let count = buffer.iter_mut().zip(values).map(|(place, value)| *place = value).count().max(1);
    *buffer[..count].select_nth_unstable_by((count - 1) / 2, f64::total_cmp).1
}

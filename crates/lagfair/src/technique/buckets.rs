use std::time::Duration;

use crate::MAX_LATENCY_MS;
use crate::clock::millis;
use crate::delay_line::DelayLine;

/// Bucket synchronisation: every input takes effect a constant delay after it was made.
///
/// That turns jitter into steady latency, and gives every player the same latency.
#[derive(Debug, Clone)]
pub struct Buckets<T> {
    length: Duration,
    capacity: usize,
    held: DelayLine<T>,
}

impl<T> Buckets<T> {
    /// Releases inputs at each multiple of `length`, or at any time if that is zero. At most
    /// `capacity` can wait.
    pub fn new(length: Duration, capacity: usize) -> Self {
        Self { length, capacity, held: DelayLine::with_capacity(capacity) }
    }

    /// Holds an input until `delay_ms` after `made_at`; one that came too late for that leaves with
    /// the next bucket. If there is no room, it comes back, to be applied at once or dropped.
    ///
    /// Where inputs carry no time stamp, `made_at` is their arrival less the player's latency.
    pub fn hold(&mut self, made_at: Duration, delay_ms: f64, input: T) -> Result<(), T> {
        if self.held.waiting() >= self.capacity {
            return Err(input);
        }
        self.held.push(made_at.saturating_add(millis(delay_ms).min(millis(MAX_LATENCY_MS))), input);
        Ok(())
    }

    /// When the next input will be released.
    pub fn next_due(&self) -> Option<Duration> {
        let due = self.held.next_due()?;
        let over = self.time_in_bucket(due);
        Some(if over.is_zero() { due } else { due.saturating_add(self.length - over) })
    }

    /// The next input whose bucket has ended by `now`. They leave in the order in which they were
    /// made, whatever order they came in.
    #[inline]
    pub fn pop_due(&mut self, now: Duration) -> Option<T> {
        self.held.pop_due(now - self.time_in_bucket(now))
    }

    #[inline]
    fn time_in_bucket(&self, time: Duration) -> Duration {
        Duration::from_nanos_u128(time.as_nanos().checked_rem(self.length.as_nanos()).unwrap_or(0))
    }
}

use std::time::Duration;

/// Samples may be stamped a little before the frame that delivers them. A longer step back means
/// that the game restarted its clock, as on a new level.
const RESTART: Duration = Duration::from_secs(1);

/// Turns the caller's times into time that starts at zero and never runs backwards.
#[derive(Debug, Clone, Default)]
pub(crate) struct Clock {
    latest: Option<Duration>,
    elapsed: Duration,
}

impl Clock {
    #[inline]
    pub(crate) fn observe(&mut self, now: Duration) -> Duration {
        let latest = self.latest.get_or_insert(now);
        match now.checked_sub(*latest) {
            Some(step) => {
                self.elapsed = self.elapsed.saturating_add(step);
                *latest = now;
            }
            None if *latest - now > RESTART => *latest = now,
            None => {}
        }
        self.elapsed
    }
}

/// Milliseconds as a duration, with negative numbers and NaN as zero.
#[inline]
pub fn millis(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms.max(0.0) / 1000.0).unwrap_or(Duration::MAX)
}

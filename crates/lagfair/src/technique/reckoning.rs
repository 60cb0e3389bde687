use std::time::Duration;

use super::vector;

/// Where something was and how it moved, from which to reckon where it will be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Motion<const N: usize> {
    /// When.
    pub at: Duration,
    /// Where.
    pub position: [f32; N],
    /// In units a second.
    pub velocity: [f32; N],
}

impl<const N: usize> Motion<N> {
    /// Where it is at `time`, if it has kept going.
    #[inline]
    pub fn position_at(&self, time: Duration) -> [f32; N] {
        let elapsed_s = time.saturating_sub(self.at).as_secs_f32();
        vector::finite_or(vector::add(self.position, self.velocity, elapsed_s), self.position)
    }
}

/// Dead reckoning: an object reports its motion only when the last report has come to mislead.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DeadReckoning<const N: usize> {
    /// The largest error that goes unreported.
    pub threshold: f32,
    /// The longest time between reports, so that a lost one is made good.
    pub heartbeat: Duration,
    reported: Option<Motion<N>>,
}

impl<const N: usize> DeadReckoning<N> {
    /// An object that has reported nothing yet.
    pub fn new(threshold: f32, heartbeat: Duration) -> Self {
        Self { threshold, heartbeat, reported: None }
    }

    /// Takes the true motion, and returns it if it must be reported.
    #[inline]
    pub fn update(&mut self, truth: Motion<N>) -> Option<Motion<N>> {
        let holds = |last: &Motion<N>| {
            let error = vector::from_to(last.position_at(truth.at), truth.position);
            truth.at.checked_sub(last.at).is_some_and(|age| age < self.heartbeat)
                && vector::length(error) <= self.threshold
        };
        (!self.reported.as_ref().is_some_and(holds)).then(|| *self.reported.insert(truth))
    }
}

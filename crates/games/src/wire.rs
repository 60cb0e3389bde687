use std::time::Duration;

use lagfair::link::Link;
use lagfair::trial::Trial;

/// Carries a simulated player's input to the game. Times are in seconds.
#[derive(Debug, Clone, Default)]
pub(crate) struct Wire {
    latency_s: f64,
    link: Option<Link>,
}

impl Wire {
    pub(crate) fn for_trial(trial: &Trial) -> Self {
        Self { latency_s: trial.latency_ms / 1000.0, link: trial.jittery_link(trial.latency_ms) }
    }

    /// When an input made at `sent_s` arrives. Inputs keep their order.
    #[inline]
    pub(crate) fn arrival_s(&mut self, sent_s: f64) -> f64 {
        match &mut self.link {
            Some(link) => link.send(Duration::from_secs_f64(sent_s)).due.as_secs_f64(),
            None => sent_s + self.latency_s,
        }
    }
}

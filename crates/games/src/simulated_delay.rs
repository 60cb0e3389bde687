//! The delay between a simulated player's key press and its arrival at the game.

use std::time::Duration;

use lagfair::link::Link;
use lagfair::trial::Trial;

/// Works out when a simulated player's inputs reach the game. The default has no delay.
#[derive(Debug, Clone, Default)]
pub(crate) struct SimulatedDelay {
    latency_s: f64,
    /// The model of the network, which takes the place of `latency_s` in a trial with jitter.
    link: Option<Link>,
}

impl SimulatedDelay {
    /// Creates a delay with the trial's latency and jitter.
    pub(crate) fn for_trial(trial: &Trial) -> Self {
        Self { latency_s: trial.latency_ms / 1000.0, link: trial.jittery_link(trial.latency_ms) }
    }

    /// Sends an input at `sent_s`, and returns the time at which it arrives. Both times are in
    /// seconds. Inputs arrive in the order in which they were sent.
    #[inline]
    pub(crate) fn send(&mut self, sent_s: f64) -> f64 {
        match &mut self.link {
            Some(link) => link.send(Duration::from_secs_f64(sent_s)).due.as_secs_f64(),
            None => sent_s + self.latency_s,
        }
    }
}

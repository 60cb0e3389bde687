//! The delay between a simulated player's mouse and the game.

use std::collections::VecDeque;
use std::time::Duration;

use glam::DVec2;
use lagfair::link::{DelayLine, Link};
use lagfair::trial::Trial;
use lagfair_players::AimAction;

/// A simulated hand acts once in each tick of this many seconds.
pub(crate) const TICK_S: f64 = 0.01;

/// Delays a hand's moves and clicks by any time, even one that is not a whole number of ticks.
///
/// A queue gives the whole ticks of the delay. For the remainder, each tick is cut in two at the
/// moment when an action arrives.
pub(crate) struct DelayedMouse {
    /// The actions that have not arrived yet, one for each whole tick of the delay.
    in_transit: VecDeque<AimAction>,
    /// How far into a tick each action arrives.
    remainder_s: f64,
    /// The cursor's velocity in the last action that arrived.
    velocity: DVec2,
    /// Only a trial with jitter has this.
    network: Option<JitteryNetwork>,
}

/// One of the two parts of a tick, as the game receives it.
pub(crate) struct MouseSegment {
    /// Whether a click arrives at the start of the segment.
    pub(crate) fire: bool,
    pub(crate) length_s: f64,
    /// How far the cursor moves during the segment.
    pub(crate) travel: DVec2,
}

impl DelayedMouse {
    /// Creates a mouse with a steady delay.
    pub(crate) fn new(delay_s: f64) -> Self {
        let whole_ticks = (delay_s / TICK_S).floor();
        Self {
            in_transit: vec![AimAction::default(); whole_ticks as usize].into(),
            remainder_s: (delay_s - whole_ticks * TICK_S).max(0.0),
            velocity: DVec2::ZERO,
            network: None,
        }
    }

    /// Creates a mouse with the trial's latency and jitter, on top of the delay of local play.
    pub(crate) fn for_trial(trial: &Trial, local_delay_s: f64) -> Self {
        // The network delivers on ticks, so the part of a tick that is left over stays out of it.
        let remainder_ms = trial.latency_ms % (TICK_S * 1000.0);
        let Some(link) = trial.jittery_link(trial.latency_ms - remainder_ms) else {
            return Self::new(local_delay_s + trial.latency_ms / 1000.0);
        };
        let network = JitteryNetwork { link, packets: DelayLine::default(), now: Duration::ZERO };
        Self { network: Some(network), ..Self::new(local_delay_s + remainder_ms / 1000.0) }
    }

    /// Sends this tick's action. Returns what the game receives during the tick: first the part
    /// before an earlier action arrives, and then the part after it.
    #[inline]
    pub(crate) fn tick(&mut self, mut action: AimAction) -> [MouseSegment; 2] {
        if let Some(network) = &mut self.network {
            action = network.tick(action);
        }
        self.in_transit.push_back(action);
        let arrived = self.in_transit.pop_front().unwrap_or(action);

        let before = self.segment(self.remainder_s, false);
        self.velocity = arrived.velocity.into();
        let after = self.segment(TICK_S - self.remainder_s, arrived.fire);
        [before, after]
    }

    #[inline]
    fn segment(&self, length_s: f64, fire: bool) -> MouseSegment {
        MouseSegment { fire, length_s, travel: self.velocity * length_s }
    }
}

/// Carries each tick's action as a packet, so that jitter makes the cursor stall and then jump.
struct JitteryNetwork {
    link: Link,
    packets: DelayLine<AimAction>,
    now: Duration,
}

impl JitteryNetwork {
    /// Sends one action, and returns the sum of those that arrive nearest to this tick.
    fn tick(&mut self, action: AimAction) -> AimAction {
        let tick = Duration::from_secs_f64(TICK_S);
        self.packets.push(self.link.send(self.now).due, action);
        let mut velocity = DVec2::ZERO;
        let mut fire = false;
        while let Some(arrived) = self.packets.pop_due(self.now + tick / 2) {
            velocity += DVec2::from(arrived.velocity);
            fire |= arrived.fire;
        }
        self.now += tick;
        AimAction { velocity: velocity.into(), fire }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_and_a_move_arrive_after_exactly_the_delay() {
        for delay_s in [0.0, 0.003, 0.02, 0.0625] {
            let mut mouse = DelayedMouse::new(delay_s);
            let mut now_s = 0.0;
            let mut clicked_at_s = f64::NAN;
            let mut cursor = 0.0;
            for tick in 0..10 {
                for segment in mouse.tick(AimAction { velocity: [1.0, 0.0], fire: tick == 0 }) {
                    if segment.fire {
                        clicked_at_s = now_s;
                    }
                    now_s += segment.length_s;
                    cursor += segment.travel.x;
                }
            }
            assert!((clicked_at_s - delay_s).abs() < 1e-12);
            assert!((cursor - (0.1 - delay_s)).abs() < 1e-12);
        }
    }
}

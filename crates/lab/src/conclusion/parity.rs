//! Where parity lies, according to whichever model the rounds support.
//!
//! The surface is the more precise model, but it takes help to do the same at every latency. That
//! holds near parity, which is where a search plays. A log's rounds are often far from it, and if
//! the score has a ceiling, the surface can then miss parity by far. The landscape takes over
//! there.

use lagfair_stats::{Estimate, Z_95};

use super::evidence::{Evidence, MARGINS_TO_BE_CLEAR};
use crate::latencies::{TABLE_ROWS, round_latencies};
use crate::result::TOLERANCE;

impl Evidence<'_> {
    /// Tests the surface against the landscape, and stops using it if it clearly misses parity.
    pub(crate) fn cross_check(mut self) -> Self {
        let misses = |latency_ms: f64| {
            let played_ms = self.nearest_played(latency_ms);
            let position = self.surface.position_for(played_ms, 0.0);
            let ease = self.landscape_ease(played_ms, position);
            let limit = ease.margin().max(TOLERANCE);
            let claims_reach = self.surface.shortfall(played_ms) < 0.0;
            (position > 0.0 && ease.value > limit) || (claims_reach && ease.value < -limit)
        };
        // Only the surface can follow a cliff.
        let is_smooth = self.surface.cliff_ms().is_none();
        let latencies_ms = round_latencies(self.max_ms, TABLE_ROWS);
        self.trusts_surface = !(is_smooth && latencies_ms.into_iter().any(misses));
        self
    }

    /// Returns true if the rounds clearly show that the game is not an ordinary one, or that the
    /// help that `position_at` gives at each latency misses parity.
    pub(crate) fn contradicts(&self, position_at: impl Fn(f64) -> f64) -> bool {
        let misses = |latency_ms: f64| {
            let played_ms = self.nearest_played(latency_ms);
            let position = position_at(played_ms);
            let ease = self.landscape_ease(played_ms, position.min(1.0));
            let limit = (MARGINS_TO_BE_CLEAR * ease.margin()).max(TOLERANCE);
            // Beyond the help that was played, the rounds can show only that it is too much.
            (position > 0.0 && ease.value > limit) || (position < 1.0 && ease.value < -limit)
        };
        self.has_peak()
            || self.surface.cliff_ms().is_some()
            || self.find_late_start().is_some()
            || round_latencies(self.max_ms, TABLE_ROWS).into_iter().any(misses)
    }

    fn landscape_ease(&self, latency_ms: f64, position: f64) -> Estimate {
        let surface = self.surface;
        let effect = self.landscape().effect(latency_ms, position);
        effect.map(|effect| surface.link.sign * (effect - surface.goal.value))
    }

    /// Returns how much harder than the goal the game stays with the best help. Below zero there
    /// is help to spare.
    pub(super) fn shortfall(&self, latency_ms: f64) -> f64 {
        if self.trusts_surface {
            return self.surface.shortfall(latency_ms);
        }
        -self.landscape_ease(latency_ms, self.landscape().best_position(latency_ms)).value
    }

    /// Returns the least help that makes the game `surplus` easier than the goal, or else the best.
    pub(super) fn position_for(&self, latency_ms: f64, surplus: f64) -> f64 {
        if self.trusts_surface {
            return self.surface.position_for(latency_ms, surplus);
        }
        let wanted = self.surface.link.sign * self.surface.goal.value + surplus;
        self.landscape().position_for(latency_ms, wanted)
    }

    /// Returns the 95% margin of the effect of this help at this latency.
    pub(super) fn margin(&self, latency_ms: f64, position: f64) -> f64 {
        self.bias.widen(self.margin_of_noise(latency_ms, position), latency_ms)
    }

    /// Widens the interval of the help that reaches parity, by as much as bias widens the margin.
    pub(super) fn allow_for_bias(&self, latency_ms: f64, position: Estimate) -> Estimate {
        let noise = self.margin_of_noise(latency_ms, position.value);
        let extra = self.bias.widen(noise, latency_ms) - noise;
        let at_parity = self.position_for(latency_ms, 0.0);
        let shift = |ease| self.position_for(latency_ms, ease) - at_parity;
        Estimate {
            low: position.low + shift(-extra),
            high: position.high + shift(extra),
            ..position
        }
    }

    fn margin_of_noise(&self, latency_ms: f64, position: f64) -> f64 {
        if self.trusts_surface {
            return Z_95 * self.surface.error(latency_ms, position);
        }
        self.landscape_ease(latency_ms, position).margin().hypot(self.surface.goal.margin())
    }
}

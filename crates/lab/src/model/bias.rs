//! Allows for the error that a smooth model makes when the rounds lie far from parity.
//!
//! A search plays near parity, where any smooth model will do. A fixed grid of conditions may not,
//! and then the curve depends on the shape that the model assumes between the grid's steps. More
//! rounds of the same grid do not reduce that error, so it is a bias and not noise.

use lagfair_stats::Z_95;

use super::{Observation, Surface};

/// This is the bias if the rounds lie at a typical distance of one unit of ease from parity. It is
/// fitted to simulated playtests on a grid, as is the power below.
const BIAS_AT_UNIT_DISTANCE: f64 = 0.3;
/// With nearer rounds the bias falls by this power of the distance, because the models can follow
/// a slope and a bend. With further rounds it grows in proportion.
const POWER_OF_DISTANCE: i32 = 4;
/// The 95th percentile of the standard normal distribution.
const Z_95_ONE_SIDED: f64 = 1.645;

/// How far the fitted ease at parity may be from the truth, however many such rounds are played.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ModelBias {
    /// The bias is zero in local play, and grows by this much with each ms of latency.
    per_ms: f64,
}

impl ModelBias {
    /// This is for rounds that follow the curve, such as those of a search or of a shipped game.
    pub(crate) const NONE: Self = Self { per_ms: 0.0 };

    /// Estimates the bias from how far the rounds with up to `max_ms` of latency lie from parity.
    pub(crate) fn of(surface: &Surface, observations: &[Observation], max_ms: f64) -> Self {
        let mut squares = 0.0;
        let mut total_weight = 0.0;
        for each in observations {
            if each.latency_ms > 0.0 && each.latency_ms <= max_ms {
                let ease = surface.ease(each.latency_ms, each.position);
                // The fits give very distant rounds little weight, so those cause little bias.
                let weight = each.rounds / (1.0 + ease.powi(4));
                squares += weight * ease * ease;
                total_weight += weight;
            }
        }
        if total_weight == 0.0 {
            return Self::NONE;
        }
        let distance = (squares / total_weight).sqrt();
        let at_top = BIAS_AT_UNIT_DISTANCE * distance.powi(POWER_OF_DISTANCE).min(distance);
        Self { per_ms: at_top / max_ms }
    }

    /// Returns the bias at a latency, as an ease.
    pub(crate) fn at(self, latency_ms: f64) -> f64 {
        self.per_ms * latency_ms
    }

    /// Turns a 95% margin for noise alone into a bias-aware one, which also covers this bias.
    pub(crate) fn widen(self, margin: f64, latency_ms: f64) -> f64 {
        // A biased estimate can miss on one side only, so the noise gets a one-sided limit.
        margin.max(self.at(latency_ms) + margin * Z_95_ONE_SIDED / Z_95)
    }
}

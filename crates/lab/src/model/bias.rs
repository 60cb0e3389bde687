//! Allows for the error that a smooth model makes when the rounds lie far from parity.
//!
//! A search plays near parity, where any smooth model will do. A fixed grid of conditions may not,
//! and then the curve depends on the shape that the model assumes between the grid's steps. More
//! rounds of the same grid do not reduce that error, so it is a bias and not noise.
//!
//! The sizes of the bias below are fitted to simulated playtests on grids.

use lagfair_stats::Z_95;

use super::Observation;

/// This is the bias if the rounds lie at a typical distance of one unit of ease from parity.
const BIAS_AT_UNIT_DISTANCE: f64 = 0.3;
/// With nearer rounds the bias falls by this power of the distance, because the models can follow
/// a slope and a bend. With further rounds it grows in proportion.
const POWER_OF_DISTANCE: i32 = 4;
/// The error of interpolating across a gap grows with the product of the distances to its two
/// sides. This is the bias for a product of 1.
const BIAS_ACROSS_UNIT_GAP: f64 = 0.15;
/// If every round had too much help, this share of the nearest one's ease is the bias of
/// extrapolating down to parity.
const SHARE_OF_EXTRAPOLATION: f64 = 0.5;
/// The gap around parity is measured in this many equal bands of latency.
const BANDS: usize = 4;
/// The distances are measured on a sample of about this many rounds.
const SAMPLE_ROUNDS: usize = 5000;
/// The 95th percentile of the standard normal distribution.
const Z_95_ONE_SIDED: f64 = 1.645;

/// How far the fitted ease at parity may be from the truth, however many such rounds are played.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ModelBias {
    max_ms: f64,
    /// The bias at `max_ms` from the pull of distant rounds. It falls to zero in local play.
    from_distance: f64,
    /// The bias in each band of latency from having no round close to parity.
    from_gaps: [f64; BANDS],
}

impl ModelBias {
    /// This is for rounds that follow the curve, such as those of a search or of a shipped game.
    pub(crate) const NONE: Self = Self { max_ms: 1.0, from_distance: 0.0, from_gaps: [0.0; BANDS] };

    /// Estimates the bias from the rounds with up to `max_ms` of latency. `ease_of` gives how much
    /// easier than parity a round's condition is.
    pub(crate) fn of(
        observations: &[Observation],
        max_ms: f64,
        ease_of: impl Fn(&Observation) -> f64,
    ) -> Self {
        let mut squares = 0.0;
        let mut total_weight = 0.0;
        let mut nearest_easier = [f64::INFINITY; BANDS];
        let mut nearest_harder = [f64::INFINITY; BANDS];
        let mut has_unhelped = [false; BANDS];
        for each in sample(observations) {
            if each.latency_ms <= 0.0 || each.latency_ms > max_ms {
                continue;
            }
            let ease = ease_of(each);
            // The fits give very distant rounds little weight, so those pull little.
            let weight = each.rounds / (1.0 + ease.powi(4));
            squares += weight * ease * ease;
            total_weight += weight;

            let side = if ease > 0.0 { &mut nearest_easier } else { &mut nearest_harder };
            let band = band_of(each.latency_ms, max_ms);
            side[band] = side[band].min(ease.abs());
            has_unhelped[band] |= each.position <= 0.0;
        }
        if total_weight == 0.0 {
            return Self::NONE;
        }
        let distance = (squares / total_weight).sqrt();
        let from_distance = BIAS_AT_UNIT_DISTANCE * distance.powi(POWER_OF_DISTANCE).min(distance);
        let from_gaps = std::array::from_fn(|band| {
            let easier = nearest_easier[band];
            let harder = nearest_harder[band];
            if easier.is_finite() && harder.is_finite() {
                BIAS_ACROSS_UNIT_GAP * easier * harder
            } else if easier.is_finite() && !has_unhelped[band] {
                SHARE_OF_EXTRAPOLATION * easier
            } else {
                // Parity is out of reach here, or needs no help, or nobody played.
                0.0
            }
        });
        Self { max_ms, from_distance, from_gaps }
    }

    /// Returns the bias at a latency, as an ease.
    pub(crate) fn at(self, latency_ms: f64) -> f64 {
        let from_gap = self.from_gaps[band_of(latency_ms, self.max_ms)];
        from_gap.max(self.from_distance * latency_ms / self.max_ms)
    }

    /// Turns a 95% margin for noise alone into a bias-aware one, which also covers this bias.
    pub(crate) fn widen(self, margin: f64, latency_ms: f64) -> f64 {
        // A biased estimate can miss on one side only, so the noise gets a one-sided limit.
        margin.max(self.at(latency_ms) + margin * Z_95_ONE_SIDED / Z_95)
    }
}

/// Returns all the rounds of evenly spaced blocks, so that the sample has every condition.
fn sample(observations: &[Observation]) -> impl Iterator<Item = &Observation> {
    let blocks = observations.chunk_by(|a, b| a.block == b.block);
    blocks.step_by(1 + observations.len() / SAMPLE_ROUNDS).flatten()
}

fn band_of(latency_ms: f64, max_ms: f64) -> usize {
    let upper_edge = (BANDS as f64 * latency_ms / max_ms).ceil() as usize;
    upper_edge.clamp(1, BANDS) - 1
}

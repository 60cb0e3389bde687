//! Games whose true parity error is known.

use lagfair::Compensator;
use lagfair::trial::{Attribute, Game, Greeting, Outcome, Score, Trial};
use lagfair_lab::Calibration;
use rand::{RngExt, SeedableRng};
use rand_distr::{Binomial, Distribution, Poisson, StandardNormal};
use rand_pcg::Pcg64Mcg;

/// A round's standard deviation, as a share of its mean in local play.
const NOISE: f64 = 0.14;
/// The spread of the logarithm of players' levels.
const PLAYER_SPREAD: f64 = 0.25;

/// The mean score, as a ratio to local play, at a latency in ms and a factor.
pub type Shape = fn(f64, f64) -> f64;

/// The mean score of a game in which parity takes a factor of 1 + ms / 120.
pub fn linear(ms: f64, factor: f64) -> f64 {
    (factor / (1.0 + ms / 120.0)).powf(0.6)
}

/// Named shapes that differ in how the harm of latency grows, and in how help works against it.
pub const SHAPES: [(&str, Shape); 6] = [
    ("linear", linear),
    ("convex", |ms, factor| {
        let hit = |radius: f64| 1.0 - (-0.7 * radius * radius).exp();
        hit(factor / (1.0 + (ms / 140.0).powi(2))) / hit(1.0)
    }),
    ("concave", |ms, factor| 1.0 + 0.45 * factor.ln() - 0.3 * (1.0 + ms / 40.0).ln()),
    ("threshold", |ms, factor| (factor / (1.0 + (ms - 80.0).max(0.0) / 90.0)).powf(0.7)),
    ("s-shaped", |ms, factor| {
        let rise = |ms: f64| 1.0 / (1.0 + ((120.0 - ms) / 30.0).exp());
        2.0 / (1.0 + (1.0 + 2.0 * (rise(ms) - rise(0.0))) / factor)
    }),
    ("steep", |ms, factor| 4.0 / (1.0 + 3.0 * ((ms / 300.0).exp() / factor).powi(4))),
];

/// How a round's score varies around its mean.
#[derive(Debug, Clone, Copy)]
pub enum Noise {
    /// Normal noise, of the same size whatever the mean.
    Normal,
    /// Log-normal noise, in proportion to the mean.
    Skewed,
    /// Poisson noise, as in a count of events.
    Counts,
    /// Mostly small, with one round in twenty far out.
    Outliers,
    /// One hit or miss a round: much noisier than the rest.
    Coin,
}

/// A game whose mean score is a formula. It has one attribute, `size`, and a local score of 20.
pub struct SyntheticGame {
    pub greeting: Greeting,
    pub shape: Shape,
    pub noise: Noise,
}

impl SyntheticGame {
    /// Creates a game whose size may grow up to six times.
    pub fn new(shape: Shape, noise: Noise) -> Self {
        let greeting =
            Greeting::new("synthetic", [Attribute::larger("size", 6.0)], Score::higher("points"));
        Self { greeting, shape, noise }
    }

    /// Returns the true ratio to local play with a calibration's profile.
    pub fn truth(&self, calibration: &Calibration, latency_ms: f64) -> f64 {
        let mut player = Compensator::new(calibration.profile().clone());
        player.set_override(Some(latency_ms));
        player.settle();
        (self.shape)(latency_ms, player.scale("size", self.greeting.attributes[0].neutral))
    }

    /// Returns the largest true parity error at any whole latency up to `up_to_ms`.
    pub fn worst_error(&self, calibration: &Calibration, up_to_ms: f64) -> f64 {
        let errors =
            (0..=up_to_ms as u32).map(|ms| (self.truth(calibration, ms.into()) - 1.0).abs());
        errors.fold(0.0, f64::max)
    }
}

impl Game for SyntheticGame {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        self.greeting.check_trial(trial)?;
        let factor = trial.scales["size"];
        // Players feel the part of the latency that they do not allow for. By default that is 0.4
        // of it.
        let felt_ms = trial.latency_ms * trial.adaptation.map_or(1.0, |share| (1.0 - share) / 0.4);
        let skill: f64 = Pcg64Mcg::seed_from_u64(trial.player.into()).sample(StandardNormal);
        let mean =
            (self.shape)(felt_ms, factor) * (PLAYER_SPREAD * (skill - PLAYER_SPREAD / 2.0)).exp();
        // The noise depends on the whole trial, so sharing a seed cancels none of it.
        let mixed = u64::from(trial.seed)
            ^ factor.to_bits().rotate_left(17)
            ^ felt_ms.to_bits().rotate_left(41);
        let mut rng = Pcg64Mcg::seed_from_u64(mixed);
        let normal: f64 = rng.sample(StandardNormal);
        let ratio = match self.noise {
            Noise::Normal => mean + NOISE * normal,
            Noise::Skewed => mean * (NOISE * (normal - NOISE / 2.0)).exp(),
            Noise::Counts => {
                let count = Poisson::new(mean.max(1e-9) / NOISE.powi(2)).unwrap().sample(&mut rng);
                count * NOISE.powi(2)
            }
            Noise::Outliers => {
                // With these two widths, the overall standard deviation is still `NOISE`.
                let width = if rng.random_bool(0.05) { 3.0 } else { 0.76 };
                mean * (1.0 + NOISE * normal * width)
            }
            Noise::Coin => {
                // A local round is a hit one time in four.
                let hits = Binomial::new(1, (mean / 4.0).clamp(0.0, 1.0)).unwrap().sample(&mut rng);
                hits as f64 * 4.0
            }
        };
        Ok(Outcome::new(20.0 * ratio).with("cost", 10.0 / ratio.max(0.01)))
    }
}

//! Games that are awkward to calibrate, each with an exact mean score.

use std::hash::{DefaultHasher, Hash, Hasher};

use lagfair::trial::{Attribute, Game, Greeting, Outcome, Score, Trial, Values};
use lagfair::{Compensator, Profile};
use rand::{RngExt, SeedableRng};
use rand_distr::{Binomial, Exp1, Pareto, StandardNormal};
use rand_pcg::Pcg64Mcg;

/// Gives the mean score as a ratio to local play, from the latency in ms and each attribute's
/// factor.
type Mean = fn(f64, &[f64]) -> f64;

/// How a round's score varies around its mean.
#[derive(Debug, Clone, Copy)]
pub enum Luck {
    /// Log-normal with this spread, and the same for every round with one seed.
    Shared(f64),
    /// Log-normal with this spread, and drawn afresh for every trial.
    Fresh(f64),
    /// The hits of this many shots, at this hit rate in local play.
    Shots(u64, f64),
    /// A win at this rate in local play. Rounds with one seed share their luck, so few end
    /// differently.
    SharedWin(f64),
    /// The time until the first mistake.
    Survival,
    /// Pareto, with a tail so heavy that its third moment is infinite.
    HeavyTail,
    /// The round's time. All that makes the mean longer is a rare time-out at ten times the usual.
    Timeouts,
}

/// A game whose true mean score is known at any latency and factors.
pub struct AwkwardGame {
    greeting: Greeting,
    mean: Mean,
    luck: Luck,
}

/// The mean score of an ordinary game, in which parity takes a factor of 1 + ms / 140.
fn ordinary(ms: f64, factor: f64) -> f64 {
    (factor / (1.0 + ms / 140.0)).powf(0.7)
}

/// Returns 1 below `edge_ms`, and `ratio` from there on.
fn step_at(ms: f64, edge_ms: f64, ratio: f64) -> f64 {
    if ms < edge_ms { 1.0 } else { ratio }
}

/// Rounds `value` to the nearest multiple of `step`.
fn rounded(value: f64, step: f64) -> f64 {
    (value / step).round() * step
}

/// Returns a gain that is 1 without help, rises to `height` at a factor of `peak`, and falls again.
fn hump(factor: f64, peak: f64, height: f64) -> f64 {
    height.powf(1.0 - (factor.ln() / peak.ln() - 1.0).powi(2))
}

/// Returns the mean score of a game whose hit rate rises toward a ceiling, and which a little
/// latency hardly harms.
fn hits(ms: f64, factor: f64) -> f64 {
    let rate = |radius: f64| 1.0 - (-0.8 * radius * radius).exp();
    rate(factor / (ms / 110.0).hypot(1.0)) / rate(1.0)
}

/// Returns every game. The table gives each one's name, number of attributes, noise and mean score.
pub fn all() -> Vec<AwkwardGame> {
    use Luck::{Fresh, HeavyTail, Shared, SharedWin, Shots, Survival, Timeouts};
    let games: [(&str, usize, Luck, Mean); 29] = [
        // These are ordinary games, for comparison.
        ("smooth", 1, Fresh(0.12), |ms, factors| ordinary(ms, factors[0])),
        ("smooth, shared luck", 1, Shared(0.3), |ms, factors| ordinary(ms, factors[0])),
        // The score changes suddenly at some latency.
        ("cliff", 1, Shared(0.15), |ms, factors| factors[0].powf(0.7) * step_at(ms, 83.0, 0.6)),
        ("two cliffs", 1, Shared(0.15), |ms, factors| {
            factors[0].powf(0.7) * step_at(ms, 83.0, 0.6) * step_at(ms, 164.0, 0.8)
        }),
        ("small cliff", 1, Fresh(0.1), |ms, factors| {
            ordinary(ms, factors[0]) * step_at(ms, 171.0, 0.88)
        }),
        ("cliff at the end", 1, Fresh(0.1), |ms, factors| {
            ordinary(ms, factors[0]) * step_at(ms, 243.0, 0.9)
        }),
        ("notch", 1, Fresh(0.1), |ms, factors| {
            ordinary(ms, factors[0]) * step_at((ms - 131.0).abs(), 3.0, 1.0 / 0.85) * 0.85
        }),
        // The game rounds the latency to frames, or the size to steps.
        ("frames at 60 Hz", 1, Fresh(0.1), |ms, factors| {
            ordinary((ms * 0.06).ceil() / 0.06, factors[0])
        }),
        ("nearest frame, 30 Hz", 1, Fresh(0.1), |ms, factors| {
            ordinary(rounded(ms, 100.0 / 3.0), factors[0])
        }),
        ("whole frames, steep", 1, Fresh(0.1), |ms, factors| {
            ordinary((ms * 0.06).floor() / 0.06, factors[0]).powi(2)
        }),
        ("size in quarters", 1, Shared(0.15), |ms, factors| {
            ordinary(ms, rounded(factors[0], 0.25))
        }),
        ("size in sixths", 1, Fresh(0.1), |ms, factors| {
            ordinary(ms, rounded(factors[0], 1.0 / 6.0))
        }),
        ("size in twentieths", 1, Fresh(0.1), |ms, factors| {
            ordinary(ms, rounded(factors[0], 0.05))
        }),
        // More help is not always better, or is not enough, or is not needed.
        ("hump", 1, Fresh(0.1), |ms, factors| hump(factors[0], 2.0, 1.6) * ordinary(ms, 1.0)),
        ("hump, within reach", 1, Shared(0.15), |ms, factors| {
            hump(factors[0], 2.2, 2.6) * ordinary(ms, 1.0)
        }),
        ("ceiling", 1, Fresh(0.08), |ms, factors| ordinary(ms, factors[0]).min(1.0)),
        ("limit too low", 1, Fresh(0.1), |ms, factors| ordinary(3.0 * ms, factors[0])),
        ("latency helps", 1, Fresh(0.1), |ms, factors| factors[0].sqrt() * (1.0 + ms / 2500.0)),
        // The score has an awkward distribution, or the attribute's range is awkward.
        ("hit rate", 1, Shots(60, 0.55), |ms, factors| hits(ms, factors[0])),
        ("win or lose", 1, Shots(1, 0.55), |ms, factors| hits(ms, factors[0])),
        ("win or lose, shared luck", 1, SharedWin(0.3), |ms, factors| ordinary(ms, factors[0])),
        ("far too wide a range", 1, Fresh(0.08), |ms, factors| {
            ordinary(ms, factors[0].powi(24)).min(2.5)
        }),
        ("nearly always won", 1, Shots(1, 0.97), |ms, factors| {
            (1.0 - 0.03_f64.powf(ordinary(ms, factors[0]))) / 0.97
        }),
        ("survival", 1, Survival, |ms, factors| ordinary(ms, factors[0]).powi(2)),
        ("heavy tail", 1, HeavyTail, |ms, factors| ordinary(ms, factors[0])),
        ("time-outs", 1, Timeouts, |ms, factors| {
            (1.0 + 0.09 * ordinary(ms, factors[0]).powi(-3)) / 1.09
        }),
        // There are several attributes, and not all of them help.
        ("harmful attribute", 2, Fresh(0.1), |ms, factors| {
            ordinary(ms, factors[0]) / factors[1].sqrt()
        }),
        ("two of ten matter", 10, Fresh(0.1), |ms, factors| {
            ordinary(ms, factors[2] * factors[7].sqrt()) / factors[4].powf(0.2)
        }),
        ("help only together", 2, Fresh(0.1), |ms, factors| {
            ordinary(ms, factors[0].min(factors[1]))
        }),
    ];
    games
        .into_iter()
        .map(|(name, attributes, luck, mean)| AwkwardGame::new(name, attributes, luck, mean))
        .collect()
}

impl AwkwardGame {
    /// Creates a game whose attributes are named `a`, `b` and so on. Each may grow up to four
    /// times.
    pub fn new(name: &str, attributes: usize, luck: Luck, mean: Mean) -> Self {
        let names = ('a'..='z').take(attributes);
        let attributes: Vec<_> =
            names.map(|name| Attribute::larger(&name.to_string(), 4.0)).collect();
        let score = if matches!(luck, Luck::Timeouts) {
            Score::lower("time")
        } else {
            Score::higher("points")
        };
        Self { greeting: Greeting::new(name, attributes, score), mean, luck }
    }

    /// Returns the true ratio to local play for a game that has loaded `profile`.
    pub fn truth(&self, profile: &Profile, latency_ms: f64) -> f64 {
        let mut player = Compensator::new(profile.clone());
        player.set_override(Some(latency_ms));
        player.settle();
        let factors: Vec<f64> =
            self.greeting.attributes.iter().map(|each| player.scale(&each.name, 1.0)).collect();
        (self.mean)(latency_ms, &factors)
    }

    /// Returns the largest true parity error at any whole latency up to `up_to_ms`.
    pub fn worst_error(&self, profile: &Profile, up_to_ms: f64) -> f64 {
        (1..=up_to_ms as u32)
            .map(|ms| (self.truth(profile, ms.into()) - 1.0).abs())
            .fold(0.0, f64::max)
    }
}

/// Returns a generator that depends on the whole trial, so that a shared seed cancels no noise.
fn fresh_rng(seed: u32, latency_ms: f64, scales: &Values) -> Pcg64Mcg {
    let mut hasher = DefaultHasher::new();
    (seed, latency_ms.to_bits()).hash(&mut hasher);
    for scale in scales.values() {
        scale.to_bits().hash(&mut hasher);
    }
    Pcg64Mcg::seed_from_u64(hasher.finish())
}

/// Draws a log-normal number whose mean is 1.
fn log_normal(rng: &mut Pcg64Mcg, spread: f64) -> f64 {
    (spread * (rng.sample::<f64, _>(StandardNormal) - spread / 2.0)).exp()
}

impl Game for AwkwardGame {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        self.greeting.check_trial(trial)?;
        let factors: Vec<f64> = trial.scales.values().copied().collect();
        let mean = (self.mean)(trial.latency_ms, &factors);
        let skill = log_normal(&mut Pcg64Mcg::seed_from_u64(trial.player.into()), 0.2);
        let mut rng = fresh_rng(trial.seed, trial.latency_ms, &trial.scales);
        let score = match self.luck {
            Luck::Shared(spread) => {
                skill * mean * log_normal(&mut Pcg64Mcg::seed_from_u64(trial.seed.into()), spread)
            }
            Luck::Fresh(spread) => skill * mean * log_normal(&mut rng, spread),
            Luck::Shots(shots, rate) => {
                let hits = Binomial::new(shots, (rate * mean).min(1.0))
                    .map_err(|error| error.to_string())?;
                rng.sample(hits) as f64
            }
            Luck::SharedWin(rate) => {
                let luck: f64 = Pcg64Mcg::seed_from_u64(trial.seed.into()).random();
                f64::from(luck < rate * mean)
            }
            Luck::Survival => skill * mean * rng.sample::<f64, _>(Exp1),
            Luck::HeavyTail => {
                let tail = Pareto::new(1.0, 2.8).map_err(|error| error.to_string())?;
                skill * mean * rng.sample::<f64, _>(tail)
            }
            Luck::Timeouts => {
                // One local round in a hundred times out, so the local mean is 1.09 usual rounds.
                let chance = ((1.09 * mean - 1.0) / 9.0).clamp(0.0, 1.0);
                let usual_time = skill * log_normal(&mut rng, 0.03);
                if rng.random_bool(chance) { usual_time * 10.0 } else { usual_time }
            }
        };
        Ok(Outcome::new(score))
    }
}

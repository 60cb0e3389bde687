//! Made-up games whose true mean scores are known, and the people and bots who play them.

use lagfair::Profile;
use lagfair::trial::{Attempts, Attribute, Game, Greeting, Outcome, Score, Trial};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use statrs::distribution::{ContinuousCDF, Normal};

/// The highest latency that the games are calibrated for.
pub const MAX_MS: f64 = 150.0;
/// The name of the games' only attribute, and of its group.
pub const GROUP: &str = "size";
const SHOTS: u32 = 40;
/// A survival round ends after this many obstacles, however well it goes.
const MAX_OBSTACLES: u32 = 200;
/// A survival round's gap is this many standard deviations of a typical player's error to each
/// side.
const GAP: f64 = 1.7;

/// What a game's score is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Hits in 40 shots, whose spread grows with latency. Help enlarges the target.
    Hits,
    /// Points for hits, where the worth of a hit varies by 50% from round to round.
    Points,
    /// A lap time with 14% noise, on which latency and help act independently.
    Time,
    /// Obstacles passed with two lives, which has 70% noise. Latency makes presses late.
    Survival,
}

/// A game, with how much latency troubles those who play it.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub kind: Kind,
    /// How much the highest latency troubles the players, where 1 is usual.
    pub trouble: f64,
    /// Trouble grows with this power of the latency.
    pub power: f64,
    greeting: Greeting,
}

/// The result of one round.
pub struct PlayedRound {
    pub score: f64,
    pub attempts: Attempts,
    /// Its length, where a typical local round takes 1.
    pub length: f64,
}

/// Draws a standard normal number.
pub fn normal(rng: &mut Pcg64Mcg) -> f64 {
    rng.sample(StandardNormal)
}

impl Scenario {
    /// Creates a game with this `trouble` and `power`, which the fields of those names explain.
    pub fn new(kind: Kind, trouble: f64, power: f64) -> Self {
        let score = if kind == Kind::Time { Score::lower("score") } else { Score::higher("score") };
        let limit = if kind == Kind::Survival { 2.5 } else { 5.0 };
        Self {
            kind,
            trouble,
            power,
            greeting: Greeting::new("bot", [Attribute::larger(GROUP, limit)], score),
        }
    }

    /// Creates a game for a random population, so that neither the harm of latency nor its shape is
    /// known beforehand.
    pub fn of_people(kind: Kind, rng: &mut Pcg64Mcg) -> Self {
        Self::new(kind, (0.2 * normal(rng)).exp(), rng.random_range(0.85..1.3))
    }

    /// Returns how badly latency troubles a typical player.
    fn trouble_at(&self, latency_ms: f64) -> f64 {
        self.trouble * (latency_ms / MAX_MS).powf(self.power)
    }

    /// Returns the chance that one attempt fails. `skill` is a standard normal number.
    fn failure_chance(&self, skill: f64, latency_ms: f64, size: f64) -> f64 {
        let trouble = self.trouble_at(latency_ms);
        if self.kind == Kind::Survival {
            // Latency shifts the timing error, and a press fails if that falls outside the gap.
            let errors = Normal::new(trouble, (-0.08 * skill).exp()).unwrap_or_default();
            return errors.sf(GAP * size) + errors.cdf(-GAP * size);
        }
        // Shots scatter normally in two dimensions, so the miss distance has a Rayleigh
        // distribution.
        (-(size / (1.0 + trouble) * (0.15 * skill).exp()).powi(2) * 0.8).exp()
    }

    /// Returns the exact mean score of a player with this skill.
    fn mean_score(&self, skill: f64, latency_ms: f64, size: f64) -> f64 {
        let failure = self.failure_chance(skill, latency_ms, size);
        match self.kind {
            Kind::Hits | Kind::Points => f64::from(SHOTS) * (1.0 - failure),
            Kind::Time => {
                30.0 * (-0.25 * skill).exp()
                    * (1.0 + 0.4 * self.trouble_at(latency_ms))
                    * (0.3 + 0.7 / size.sqrt())
            }
            Kind::Survival => {
                // With two lives, a player survives `count` obstacles by failing at most one.
                let alive_after = |count: u32| {
                    (1.0 - failure).powi(count as i32 - 1)
                        * (1.0 - failure + f64::from(count) * failure)
                };
                (1..=MAX_OBSTACLES).map(alive_after).sum()
            }
        }
    }

    /// Returns the true parity error of a profile at one latency.
    pub fn error(&self, profile: &Profile, latency_ms: f64) -> f64 {
        // The mean is taken over 21 evenly spaced quantiles of skill.
        let skills =
            || (0..21).map(|rank| Normal::standard().inverse_cdf((f64::from(rank) + 0.5) / 21.0));
        let total = |ms, size| skills().map(|skill| self.mean_score(skill, ms, size)).sum::<f64>();
        total(latency_ms, size_under(profile, latency_ms)) / total(0.0, 1.0) - 1.0
    }

    /// Plays a round after `practice` earlier ones, which make a player up to a fifth better.
    pub fn play_round(
        &self,
        skill: f64,
        practice: usize,
        latency_ms: f64,
        size: f64,
        rng: &mut Pcg64Mcg,
    ) -> PlayedRound {
        let skill = skill - 0.8 * (-(practice as f64) / 4.0).exp();
        let trouble = self.trouble_at(latency_ms);
        let mut attempts = Attempts::default();
        let mut successes = 0;
        match self.kind {
            Kind::Time => {
                let score = self.mean_score(skill, latency_ms, size) * (0.14 * normal(rng)).exp();
                PlayedRound { score, attempts, length: 1.0 }
            }
            Kind::Hits | Kind::Points => {
                // This spread gives the chance of a miss that `failure_chance` states.
                let spread = (1.0 + trouble) * (-0.15 * skill).exp() / 1.6_f64.sqrt();
                for _ in 0..SHOTS {
                    let miss = spread * normal(rng).hypot(normal(rng)) / size;
                    attempts.add(miss);
                    successes += u32::from(miss <= 1.0);
                }
                let worth =
                    if self.kind == Kind::Points { (0.47 * normal(rng)).exp() } else { 1.0 };
                PlayedRound { score: f64::from(successes) * worth, attempts, length: 1.0 }
            }
            Kind::Survival => {
                // The round ends at the second failure.
                while attempts.count < f64::from(MAX_OBSTACLES.min(successes + 2)) {
                    let miss = (trouble + (-0.08 * skill).exp() * normal(rng)) / (GAP * size);
                    attempts.add(miss);
                    successes += u32::from(miss.abs() <= 1.0);
                }
                // Starting a round takes as long as five obstacles.
                PlayedRound {
                    score: successes.into(),
                    attempts,
                    length: (attempts.count + 5.0) / 28.0,
                }
            }
        }
    }
}

/// Returns the factor of a profile's first group, or 1 if it has none.
pub fn size_under(profile: &Profile, latency_ms: f64) -> f64 {
    profile.groups().first().map_or(1.0, |group| group.value_at(latency_ms, &|_| None))
}

impl Game for Scenario {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let skill = normal(&mut Pcg64Mcg::seed_from_u64(trial.player.into()));
        let size = trial.scales[GROUP];
        // The noise depends on the whole trial, so sharing a seed cancels none of it.
        let mut rng = Pcg64Mcg::seed_from_u64(
            u64::from(trial.seed) ^ trial.latency_ms.to_bits() ^ size.to_bits().rotate_left(17),
        );
        // A bot has nothing left to learn.
        let practice = 100;
        let round = self.play_round(skill, practice, trial.latency_ms, size, &mut rng);
        Ok(Outcome::new(round.score))
    }
}

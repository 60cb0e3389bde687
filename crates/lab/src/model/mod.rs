//! Regressions of the score on latency and help.
//!
//! Three terms are used throughout:
//!
//! - A *position* is an amount of help, from 0 (none) to 1 (the most that the game allows).
//! - An *effect* is the logarithm of a score's ratio to local play. For a score with a span, it is
//!   the difference from local play in spans.
//! - An *ease* is an effect with its sign turned so that more always means easier.
//!
//! Each block of rounds has a fixed effect of its own, so every player is compared with themselves.
//! [`Surface`] is precise near parity, [`ParityCurve`] refines the curve that it gives, and
//! [`Landscape`] answers questions far from parity. `docs/method.md` describes them all.

mod basis;
mod bias;
mod cliff;
mod contributions;
mod curve;
mod gain;
mod grid;
mod landscape;
mod latency_effect;
mod regression;
mod surface;

pub(crate) use bias::ModelBias;
pub(crate) use contributions::{GroupGains, group_gains};
pub(crate) use curve::ParityCurve;
pub(crate) use gain::{gains_within, mean_effect_of};
use lagfair::trial::Attempts;
use lagfair_stats::{self as stats, Estimate};
pub(crate) use landscape::Landscape;
pub(crate) use latency_effect::LatencyEffect;
pub(crate) use surface::{Design, Surface};

use crate::error::{Error, Result};
use crate::measure::Measure;

/// An effect is capped at this before it is exponentiated, so that a wild estimate stays finite.
const MAX_LOG_RATIO: f64 = 20.0;

/// The mean score of one or more rounds under one condition.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Observation {
    /// The block that it belongs to. Observations in a block have the same players, and are
    /// adjacent in any list.
    pub(crate) block: usize,
    pub(crate) latency_ms: f64,
    /// The share of the most help, from 0 to 1. A log may have rounds outside that range.
    pub(crate) position: f64,
    pub(crate) score: f64,
    /// The number of rounds that `score` is the mean of.
    pub(crate) rounds: f64,
    /// How many rounds the player had played before. Simulated players carry nothing over.
    pub(crate) practice: f64,
    /// The attempts within all of those rounds, if the game reported them.
    pub(crate) attempts: Attempts,
}

impl Observation {
    /// Describes a single round by a player without any practice.
    pub(crate) fn of_round(block: usize, latency_ms: f64, position: f64, score: f64) -> Self {
        Self {
            block,
            latency_ms,
            position,
            score,
            rounds: 1.0,
            practice: 0.0,
            attempts: Attempts::default(),
        }
    }

    pub(crate) fn is_local(&self) -> bool {
        self.latency_ms == 0.0 && self.position == 0.0
    }
}

/// Returns each latency above zero at which a round was played, in rising order.
pub(crate) fn played_latencies(observations: &[Observation]) -> Vec<f64> {
    let all = observations.iter().map(|each| each.latency_ms);
    stats::distinct(all.filter(|&ms| ms > 0.0))
}

/// The link function, which relates effects to scores. It is the logarithm if no score is negative
/// and there is no span, and otherwise the identity.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    /// The mean score in local play.
    pub(crate) local: Estimate,
    /// It is 1 if a higher score means an easier game, and otherwise -1.
    pub(crate) sign: f64,
    /// The score that an effect of 1 stands for, near local play.
    unit: f64,
    /// Whether the link is the logarithm, so that effects multiply scores.
    multiplies: bool,
}

impl Link {
    /// Chooses the link for these observations. Fails if the local score is not clearly positive
    /// and has no span, because ratios to it would mean nothing.
    pub(crate) fn new(measure: &Measure, observations: &[Observation]) -> Result<Self> {
        let link = Self::provisional(measure, observations);
        let ever_negative = observations.iter().any(|each| each.is_local() && each.score < 0.0);
        let is_positive = if ever_negative { link.local.low > 0.0 } else { link.local.value > 0.0 };
        if is_positive || measure.score.span.is_some() {
            return Ok(link);
        }
        Err(Error::ScoreNeedsSpan {
            score: measure.score.name.clone(),
            local_mean: link.local.value,
        })
    }

    /// Chooses a link without that test. This suits the first few rounds, whose local mean may be
    /// zero by chance.
    pub(crate) fn provisional(measure: &Measure, observations: &[Observation]) -> Self {
        let local = local_score(observations);
        let typical =
            || stats::average(observations.iter().map(|each| each.score.abs())).max(1e-100);
        let unit = measure
            .score
            .span
            .unwrap_or_else(|| if local.value > 0.0 { local.value } else { typical() });
        let multiplies =
            measure.score.span.is_none() && observations.iter().all(|each| each.score >= 0.0);
        Self { local, sign: measure.sign(), unit, multiplies }
    }

    /// Returns the ratio to local play that an effect stands for.
    pub(crate) fn ratio(&self, effect: f64) -> f64 {
        if self.multiplies { libm::exp(effect.min(MAX_LOG_RATIO)) } else { 1.0 + effect }
    }

    /// Returns the effect that would bring the mean score to `score`.
    pub(crate) fn effect_of(&self, score: f64) -> Estimate {
        let effect = self.effect_of_ratio(1.0 + (score - self.local.value) / self.unit);
        Estimate::around(effect.value, (self.local.margin() / self.unit).min(1.0))
    }

    /// Returns the effect that a ratio to local play stands for.
    pub(crate) fn effect_of_ratio(&self, ratio: f64) -> Estimate {
        Estimate::exact(if self.multiplies { libm::log(ratio.max(1e-6)) } else { ratio - 1.0 })
    }
}

/// Returns the mean score in local play. Its interval is clustered by block, because blocks are
/// independent of each other but the rounds within one are not.
fn local_score(observations: &[Observation]) -> Estimate {
    let mut total_scores = Vec::new();
    let mut total_rounds = Vec::new();
    for block in observations.chunk_by(|a, b| a.block == b.block) {
        let local = || block.iter().filter(|each| each.is_local());
        let rounds: f64 = local().map(|each| each.rounds).sum();
        if rounds > 0.0 {
            total_scores.push(local().map(|each| each.score * each.rounds).sum());
            total_rounds.push(rounds);
        }
    }
    if total_scores.len() > 1 {
        return stats::ratio_of_means(&total_scores, &total_rounds);
    }
    let local = observations.iter().filter(|each| each.is_local());
    stats::mean_estimate(&local.map(|each| each.score).collect::<Vec<_>>())
}

//! A curve that starts from a prior and is moved by the rounds, with `lagfair-fit`'s model.
//!
//! That model assumes an ordinary game, in which more help is easier and more latency is harder.
//! The assumption is what lets it work with few rounds. The regressions in `model` assume less, and
//! show when a game is not like that.

mod attempts;
mod curve;

use lagfair::trial::Better;
use lagfair_fit::{Condition, Fit, Prior, Rounds, Scoring};
use lagfair_stats::Z_95;

use crate::measure::Measure;
use crate::model::{ModelBias, Observation};

/// Attempts are only a surrogate for the score, so this share of the difference between their two
/// curves is added to the standard error, in quadrature.
const SHARE_OF_DIFFERENCE: f64 = 0.7;

/// Who each player's rounds are compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparing {
    /// Each player is compared only with themselves.
    WithinPlayers,
    /// Players are also compared with each other.
    AcrossPlayers,
}

/// The fits of one set of rounds.
pub(crate) struct Guided {
    /// The fit to the scores, which says what latency and help do to them.
    pub(crate) by_score: Fit,
    /// Whether help clearly made the score worse.
    pub(crate) is_reversed: bool,
    /// The fit to the attempts' failure rates, if that gives the better curve.
    by_attempts: Option<Fit>,
    /// The error that comes from rounds that lie far from parity.
    bias: ModelBias,
}

impl Guided {
    /// Fits the observations, whose blocks are players.
    pub(crate) fn fit(
        observations: impl Iterator<Item = Observation> + Clone,
        measure: &Measure,
        prior: &Prior,
        comparing: Comparing,
        max_ms: f64,
    ) -> Self {
        let fit = |rounds: &Rounds| match comparing {
            Comparing::WithinPlayers => Fit::within_players(rounds, prior),
            Comparing::AcrossPlayers => Fit::across_players(rounds, prior),
        };
        let lower_is_better = measure.score.better == Better::Lower;
        let mut scores = Rounds::new(Scoring { lower_is_better, span: measure.score.span });
        let mut has_attempts = false;
        for each in observations.clone() {
            scores.add(each.block, condition_of(&each), each.score, each.rounds);
            has_attempts |= each.attempts.count > 0.0;
        }
        let by_score = fit(&scores);
        // The model takes it that help makes the game easier, so it cannot find the opposite
        // itself.
        let is_reversed = !by_score.shows_gain() && fit(&scores.reversed()).shows_gain();

        let by_attempts = has_attempts
            .then(|| attempts::failure_rates(observations, measure))
            .flatten()
            .map(|rates| fit(&rates))
            .filter(|by_attempts| attempts::are_better(by_attempts, &by_score, max_ms));
        Self { by_score, is_reversed, by_attempts, bias: ModelBias::NONE }
    }

    /// Makes the margins allow for this bias.
    pub(crate) fn with_bias(self, bias: ModelBias) -> Self {
        Self { bias, ..self }
    }

    /// Returns the fit that the curve comes from.
    pub(crate) fn best(&self) -> &Fit {
        self.by_attempts.as_ref().unwrap_or(&self.by_score)
    }

    pub(crate) fn uses_attempts(&self) -> bool {
        self.by_attempts.is_some()
    }

    /// Returns the 95% margin of the score's ease on the curve, with `times` as many players.
    pub(crate) fn margin(&self, latency_ms: f64, times: f64) -> f64 {
        let noise = Z_95 * self.by_score.gain(latency_ms) * self.help_error(latency_ms, times);
        self.bias.widen(noise, latency_ms)
    }

    /// Returns the widest [`margin`](Self::margin) at these latencies.
    pub(crate) fn widest_margin(&self, latencies_ms: &[f64], times: f64) -> f64 {
        latencies_ms.iter().map(|&ms| self.margin(ms, times)).fold(0.0, f64::max)
    }

    /// Returns the standard error of the curve, with `times` as many players.
    fn help_error(&self, latency_ms: f64, times: f64) -> f64 {
        let error = |fit: &Fit| {
            if times == 1.0 {
                fit.help_error(latency_ms)
            } else {
                fit.help_error_with_more(times, latency_ms)
            }
        };
        let Some(by_attempts) = &self.by_attempts else { return error(&self.by_score) };
        // Attempts only stand in for the score, so the further its own curve lies, the less sure
        // they are.
        let difference = by_attempts.help(latency_ms) - self.by_score.help(latency_ms);
        error(by_attempts).hypot(SHARE_OF_DIFFERENCE * difference / times.sqrt())
    }
}

fn condition_of(observation: &Observation) -> Condition {
    Condition {
        latency_ms: observation.latency_ms,
        help: observation.position,
        practice: observation.practice,
    }
}

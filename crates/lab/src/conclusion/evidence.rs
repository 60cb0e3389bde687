//! The models of one set of rounds, and the questions that they answer together.

use std::cell::OnceCell;

use lagfair_stats::Estimate;

use super::useless::LateStart;
use crate::latencies::{TABLE_ROWS, round_latencies};
use crate::model::{
    Design, Landscape, LatencyEffect, ModelBias, Observation, Surface, mean_effect_of,
    played_latencies,
};
use crate::result::TOLERANCE;

/// An effect of half a percent or less counts as none.
pub(super) const NEGLIGIBLE: f64 = 0.005;
/// Several tests each get a chance to show that help works, so each needs this many 95% margins.
/// That is 2.7 standard errors, or a one-sided p of 0.003.
pub(super) const MARGINS_TO_BE_CLEAR: f64 = 1.4;
/// Help that a developer chose needs only this many, which is about one standard error.
const MARGINS_TO_BE_LIKELY: f64 = 0.5;
/// A round with this much more of the range than parity takes should be clearly easier.
const SURPLUS_HELP: f64 = 0.25;
/// A score is at its ceiling only if the data rules out a gain of this size from far more help.
const MAX_GAIN_AT_CEILING: f64 = 5.0 * TOLERANCE;

/// What help does to the game, over all latencies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HelpEffect {
    Helps,
    NoDifference,
    Harms,
}

/// Everything that was fitted to one set of rounds.
pub(crate) struct Evidence<'a> {
    pub(super) surface: &'a Surface,
    pub(super) observations: &'a [Observation],
    pub(super) max_ms: f64,
    /// Each latency above zero at which a round was played, in rising order.
    pub(super) played_ms: Vec<f64>,
    /// Where help begins to work, if it is known to do nothing at the lowest latencies.
    pub(super) late_start: Option<LateStart>,
    /// Whether parity is read from the surface. Otherwise it is read from the landscape.
    pub(super) trusts_surface: bool,
    /// The error that comes from rounds that lie far from parity.
    pub(crate) bias: ModelBias,
    /// The effect of latency without help, if any such rounds were played.
    unhelped: Option<LatencyEffect>,
    /// The effect of latency with the most help, if any such rounds were played.
    at_limit: Option<LatencyEffect>,
    /// It is fitted on first use, because a game that reaches parity everywhere never needs it.
    landscape: OnceCell<Landscape>,
    has_peak: OnceCell<bool>,
}

impl<'a> Evidence<'a> {
    pub(crate) fn new(surface: &'a Surface, observations: &'a [Observation], max_ms: f64) -> Self {
        let mut evidence = Self {
            surface,
            observations,
            max_ms,
            played_ms: played_latencies(observations),
            late_start: None,
            trusts_surface: true,
            bias: ModelBias::NONE,
            unhelped: LatencyEffect::unhelped(observations, surface.link),
            at_limit: LatencyEffect::at_limit(observations, surface.link),
            landscape: OnceCell::new(),
            has_peak: OnceCell::new(),
        };
        if surface.design == Design::Log {
            // Only the landscape describes the rounds that lie far from parity.
            let ease_of = |each: &Observation| {
                let effect = evidence.landscape().expected_effect(each.latency_ms, each.position);
                surface.link.sign * (effect - surface.goal.value)
            };
            evidence.bias = ModelBias::of(observations, max_ms, ease_of);
        }
        evidence
    }

    pub(crate) fn landscape(&self) -> &Landscape {
        self.landscape.get_or_init(|| Landscape::fit(self.observations, self.surface.link))
    }

    /// Returns the effect of latency with help that is not on the parity curve.
    ///
    /// At the two ends of the range, only the rounds that were played there count.
    pub(super) fn effect(&self, latency_ms: f64, position: f64) -> Estimate {
        match (&self.unhelped, &self.at_limit) {
            (Some(line), _) if position == 0.0 => line.effect(latency_ms),
            (_, Some(line)) if position == 1.0 => line.effect(latency_ms),
            _ => self.landscape().effect(latency_ms, position),
        }
    }

    /// Returns how much easier than the goal the game is. Below zero it is harder.
    pub(super) fn ease(&self, latency_ms: f64, position: f64) -> Estimate {
        let effect = self.effect(latency_ms, position);
        let goal = self.surface.goal;
        let margin = effect.margin().hypot(goal.margin());
        Estimate::around(self.surface.link.sign * (effect.value - goal.value), margin)
    }

    /// Returns the help that comes closest to parity at a latency where none reaches it.
    pub(super) fn best_position(&self, latency_ms: f64) -> f64 {
        if self.has_peak() { self.landscape().best_position(latency_ms) } else { 1.0 }
    }

    /// Returns true if less help clearly beats the most, where parity is out of reach.
    ///
    /// It is decided once for all latencies, so that noise cannot make the curve jump between the
    /// peak and the limit.
    pub(super) fn has_peak(&self) -> bool {
        *self.has_peak.get_or_init(|| {
            let mut short_ms = round_latencies(self.max_ms, 2 * TABLE_ROWS);
            short_ms.retain(|&latency_ms| self.shortfall(latency_ms) >= 0.0);
            let best = |&latency_ms: &f64| (latency_ms, self.landscape().best_position(latency_ms));
            let peaks: Vec<(f64, f64)> = short_ms.iter().map(best).collect();
            !peaks.is_empty() && self.landscape().gain(1.0, &peaks).low > NEGLIGIBLE
        })
    }

    /// Returns true if even the best help leaves the game clearly too hard at this latency.
    pub(super) fn is_clearly_short(&self, latency_ms: f64) -> bool {
        let is_short = |position: f64| self.ease(latency_ms, position).high < -2.0 * NEGLIGIBLE;
        if self.is_before_help_works(latency_ms) {
            return is_short(0.0);
        }
        is_short(1.0) && is_short(self.easiest_position(latency_ms))
    }

    /// Returns the help that makes the game easiest. That is the most, unless less clearly beats
    /// it.
    pub(super) fn easiest_position(&self, latency_ms: f64) -> f64 {
        let peak = self.landscape().best_position(latency_ms);
        let beats_limit = self.landscape().gain(1.0, &[(latency_ms, peak)]).low > NEGLIGIBLE;
        if beats_limit || self.has_peak() { peak } else { 1.0 }
    }

    /// Returns the played latency that is nearest to this one.
    pub(super) fn nearest_played(&self, latency_ms: f64) -> f64 {
        let next = self.played_ms.partition_point(|&played_ms| played_ms < latency_ms);
        let around = self.played_ms.iter().skip(next.saturating_sub(1)).take(2).copied();
        let distance = |played_ms: &f64| (played_ms - latency_ms).abs();
        around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(latency_ms)
    }

    /// Returns true if far more help than parity takes leaves the score where it is.
    pub(super) fn is_at_ceiling(&self) -> bool {
        let link = self.surface.link;
        // Finding parity can be slow, and a log has far fewer latencies than rounds.
        let latencies_ms = [&[0.0], self.played_ms.as_slice()].concat();
        let parity: Vec<f64> = latencies_ms.iter().map(|&ms| self.position_for(ms, 0.0)).collect();
        let has_surplus = |each: &Observation| {
            let index = latencies_ms.partition_point(|&ms| ms < each.latency_ms);
            each.position >= parity[index] + SURPLUS_HELP
        };
        let effect = mean_effect_of(self.observations, link, has_surplus);
        let gain = effect.map(|effect| link.sign * (effect - self.surface.goal.value));
        gain.low < TOLERANCE && gain.high < MAX_GAIN_AT_CEILING && gain.high > -TOLERANCE
    }

    /// Decides whether help makes the game easier. `furthest` is the most that the curve would
    /// give.
    /// With `is_expected`, it is enough that help is likely to work.
    pub(super) fn help_effect(&self, furthest: f64, is_expected: bool) -> HelpEffect {
        let latencies_ms = round_latencies(self.max_ms, TABLE_ROWS);
        // Each of these is one way to measure the gain. The first two are means over all latencies.
        let mut gains = vec![self.surface.ease_from_help(furthest)];
        if let (Some(without), Some(with)) = (&self.unhelped, &self.at_limit) {
            let without = without.mean_effect(&latencies_ms);
            let with = with.mean_effect(&latencies_ms);
            let gain = self.surface.link.sign * (with.value - without.value);
            gains.push(Estimate::around(gain, with.margin().hypot(without.margin())));
        }
        if self.shortfall(self.max_ms) >= 0.0 || !self.trusts_surface {
            // Help that works only at some latencies is lost in the means above.
            for &latency_ms in &latencies_ms {
                let best = [(latency_ms, self.best_position(latency_ms))];
                gains.push(self.landscape().gain(0.0, &best));
            }
            // Few rounds are at the limit itself, so harm shows more clearly half way to it.
            let half_way: Vec<(f64, f64)> = latencies_ms.iter().map(|&ms| (ms, 0.5)).collect();
            gains.push(self.landscape().gain(0.0, &half_way));
        }

        let is_likely =
            is_expected && gains.iter().take(2).any(|gain| exceeds(gain, MARGINS_TO_BE_LIKELY));
        let harms = |gain: &Estimate| {
            gain.value < -TOLERANCE && exceeds(&gain.map(|value| -value), MARGINS_TO_BE_CLEAR)
        };
        if is_likely || gains.iter().any(|gain| exceeds(gain, MARGINS_TO_BE_CLEAR)) {
            HelpEffect::Helps
        } else if gains.iter().any(harms) {
            HelpEffect::Harms
        } else {
            HelpEffect::NoDifference
        }
    }
}

/// Returns true if a gain is more than negligible by this many of its 95% margins.
pub(super) fn exceeds(gain: &Estimate, margins: f64) -> bool {
    gain.value > margins * gain.margin() + NEGLIGIBLE
}

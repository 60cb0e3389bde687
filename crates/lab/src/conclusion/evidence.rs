//! The models of one set of rounds, and the questions that they answer together.

use std::cell::OnceCell;

use crate::latencies::{TABLE_ROWS, round_latencies};
use crate::model::{Landscape, Line, Observation, Surface};
use crate::result::TOLERANCE;
use crate::stats::Estimate;

/// An effect this small is as good as none.
pub(super) const NEGLIGIBLE: f64 = 0.005;
/// Help counts as doing nothing only if the data rules out a gain of this size.
const MAX_UNSEEN_GAIN: f64 = 0.08;
/// Several tests each get a chance to show that help works, so each needs this many margins of its
/// 95% interval.
const MARGINS_TO_BE_CLEAR: f64 = 1.4;
/// Help that a developer chose needs only this many, which is about one standard error.
const MARGINS_TO_BE_LIKELY: f64 = 0.5;

/// What help does to the game, over all latencies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    Helps,
    NoDifference,
    Harms,
}

/// Everything that was fitted to one set of rounds.
pub(crate) struct Evidence<'a> {
    pub(super) surface: &'a Surface,
    pub(super) observations: &'a [Observation],
    pub(super) top_ms: f64,
    unhelped: Option<Line>,
    at_limit: Option<Line>,
    /// It is fitted on first use, because a game that reaches parity everywhere never needs it.
    landscape: OnceCell<Landscape>,
    has_peak: OnceCell<bool>,
}

impl<'a> Evidence<'a> {
    pub(crate) fn new(surface: &'a Surface, observations: &'a [Observation], top_ms: f64) -> Self {
        Self {
            surface,
            observations,
            top_ms,
            unhelped: Line::unhelped(observations, surface.link),
            at_limit: Line::at_limit(observations, surface.link),
            landscape: OnceCell::new(),
            has_peak: OnceCell::new(),
        }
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
            let mut short_ms = round_latencies(self.top_ms, 2 * TABLE_ROWS);
            short_ms.retain(|&latency_ms| self.surface.shortfall(latency_ms) >= 0.0);
            let best = |&latency_ms: &f64| (latency_ms, self.landscape().best_position(latency_ms));
            let peaks: Vec<(f64, f64)> = short_ms.iter().map(best).collect();
            !peaks.is_empty() && self.landscape().gain(1.0, &peaks).low > NEGLIGIBLE
        })
    }

    /// Returns true if even the best help leaves the game clearly too hard at this latency.
    pub(super) fn is_clearly_short(&self, latency_ms: f64) -> bool {
        let is_short = |position: f64| self.ease(latency_ms, position).high < -2.0 * NEGLIGIBLE;
        is_short(1.0) && is_short(self.easiest_position(latency_ms))
    }

    /// Returns the help that makes the game easiest. That is the most, unless less clearly beats it.
    pub(super) fn easiest_position(&self, latency_ms: f64) -> f64 {
        let peak = self.landscape().best_position(latency_ms);
        let beats_limit = self.landscape().gain(1.0, &[(latency_ms, peak)]).low > NEGLIGIBLE;
        if beats_limit || self.has_peak() { peak } else { 1.0 }
    }

    /// Returns true if the data shows that this help does nothing at this latency, or does harm.
    pub(super) fn does_nothing(&self, latency_ms: f64, position: f64) -> bool {
        let gain = self.landscape().gain(0.0, &[(latency_ms, position)]);
        gain.low < NEGLIGIBLE && gain.high < MAX_UNSEEN_GAIN
    }

    /// Returns true if the most help, with next to no latency, leaves the score where it is.
    pub(super) fn is_at_ceiling(&self, lowest_ms: f64) -> bool {
        let Some(line) = &self.at_limit else { return false };
        let gain = line.effect(lowest_ms).map(|effect| self.surface.link.sign * effect);
        gain.low < TOLERANCE && gain.high < 5.0 * TOLERANCE && gain.high > -TOLERANCE
    }

    /// Decides whether help makes the game easier. `furthest` is the most that the curve would give.
    /// With `is_expected`, it is enough that help is likely to work.
    pub(super) fn finding(&self, furthest: f64, is_expected: bool) -> Finding {
        let latencies_ms = round_latencies(self.top_ms, TABLE_ROWS);
        let mut gains = vec![self.surface.ease_from_help(furthest)];
        if let (Some(without), Some(with)) = (&self.unhelped, &self.at_limit) {
            let without = without.mean_effect(&latencies_ms);
            let with = with.mean_effect(&latencies_ms);
            let gain = self.surface.link.sign * (with.value - without.value);
            gains.push(Estimate::around(gain, with.margin().hypot(without.margin())));
        }
        if self.surface.shortfall(self.top_ms) >= 0.0 {
            // Help that works only at some latencies is lost in the means above.
            for &latency_ms in &latencies_ms {
                let best = [(latency_ms, self.best_position(latency_ms))];
                gains.push(self.landscape().gain(0.0, &best));
            }
        }

        let exceeds =
            |gain: &Estimate, margins: f64| gain.value > margins * gain.margin() + NEGLIGIBLE;
        let is_likely =
            is_expected && gains.iter().take(2).any(|gain| exceeds(gain, MARGINS_TO_BE_LIKELY));
        let harms = |gain: &Estimate| {
            gain.value < -TOLERANCE && exceeds(&gain.map(|value| -value), MARGINS_TO_BE_CLEAR)
        };
        if is_likely || gains.iter().any(|gain| exceeds(gain, MARGINS_TO_BE_CLEAR)) {
            Finding::Helps
        } else if gains.iter().any(harms) {
            Finding::Harms
        } else {
            Finding::NoDifference
        }
    }
}

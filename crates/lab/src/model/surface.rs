//! The response surface: an additive model in which the effect is a smooth function of the latency
//! plus a smooth function of the help.
//!
//! No game is additive everywhere, but any game is nearly so close to the curve on which latency
//! and help balance. So this is a local regression around that curve. It starts with every round,
//! and each step gives less weight to the rounds whose fitted effect is far from the goal.

use lagfair_stats::{self as stats, Estimate, Z_95};

use super::basis::{ALLOWS_KINKS, Basis, ONLY_BENDS, Roughness, VAGUE_SPREAD};
use super::regression::{Posterior, Prior, Regression};
use super::{Link, Observation, cliff};

/// The number of sine waves along latency, which is enough to follow a bend within a tenth of it.
const LATENCY_WAVES: usize = 10;
/// The number of sine waves along help, whose effect is usually smoother.
const POSITION_WAVES: usize = 6;
/// The features start with the two bases. The next is a step at a cliff.
const CLIFF: usize = LATENCY_WAVES + POSITION_WAVES + 4;
/// This feature is 1 except in local play, so the surface need not pass through local play when the
/// user states another score to aim for.
const LEAP: usize = CLIFF + 1;
/// This feature is the squared distance from the goal. It absorbs the curvature that an additive
/// model misses, which would otherwise bias the curve.
const BEND: usize = CLIFF + 2;
const FEATURES: usize = CLIFF + 3;
/// The number of times that the surface is refitted with a narrower window.
const STEPS: usize = 12;
/// The first bandwidth, as an effect. It is wide enough for every round to count in full.
const FIRST_WINDOW: f64 = 4.0;
/// The window never excludes rounds within about 5% of the goal, since those show the slope.
const MIN_WINDOW: f64 = 0.05;
/// The effect of help is tabulated at this many positions, so that it can be inverted.
const HELP_TABLE_STEPS: usize = 200;
/// Each step narrows the window by this factor, so it can reach its minimum with a few steps to
/// spare.
const WINDOW_SHRINKAGE: f64 = 0.55;
/// The window is at least this many times the square root of the pooled standard error.
const WINDOW_PER_ROOT_ERROR: f64 = 3.0;
/// A log's window is not kept wider than this merely to hold most of its rounds. Scores that are
/// several times the local one would otherwise outweigh those near parity.
const MAX_WINDOW_TO_HOLD_LOG: f64 = 1.0;
/// The bases span the rounds that have at least this weight.
const MIN_RELEVANCE_TO_COVER: f64 = 0.1;
/// However few rounds that leaves, the bases span at least one part in this many of all the rounds.
const MAX_ZOOM: f64 = 20.0;
/// The term for curvature stops growing at this distance, so that far rounds cannot dominate it.
const MAX_BEND_DISTANCE: f64 = 0.5;
/// The slope of ease against help is taken to be at least this, so that it can be divided by.
const MIN_SLOPE: f64 = 1e-3;

/// How the conditions of the rounds were chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Design {
    /// A search chose them, and will play nearer to parity if they lie far from it.
    Search,
    /// They come from a log, and may all lie far from parity.
    Log,
}

#[derive(Debug, Clone, Copy)]
struct Bases {
    latency: Basis,
    position: Basis,
    cliff_ms: Option<f64>,
}

impl Bases {
    /// Spans the rounds that matter, which may be only a corner of what was tried.
    fn covering(observations: &[Observation], relevance: &[f64], cliff_ms: Option<f64>) -> Self {
        let end_of = |value: fn(&Observation) -> f64| {
            let all = observations.iter().map(value);
            let furthest = all.clone().fold(1e-6, f64::max);
            all.zip(relevance)
                .filter(|(_, relevance)| **relevance > MIN_RELEVANCE_TO_COVER)
                .map(|(value, _)| value)
                .fold(furthest / MAX_ZOOM, f64::max)
        };
        Self {
            latency: Basis { end: end_of(|each| each.latency_ms), waves: LATENCY_WAVES },
            position: Basis { end: end_of(|each| each.position), waves: POSITION_WAVES },
            cliff_ms,
        }
    }

    fn features(&self, latency_ms: f64, position: f64) -> [f64; FEATURES] {
        let mut row = [0.0; FEATURES];
        self.latency.evaluate(latency_ms, &mut row);
        self.position.evaluate(position, &mut row[self.latency.len()..]);
        row[CLIFF] = f64::from(self.cliff_ms.is_some_and(|cliff_ms| latency_ms >= cliff_ms));
        row[LEAP] = 1.0;
        row
    }

    /// Returns a prior for each pair of roughnesses. `leap` is the spread of the [`LEAP`] term.
    fn priors(&self, leap: f64) -> Vec<Vec<Prior>> {
        let prior = |harm, help| {
            let shapes = self.latency.prior(harm, VAGUE_SPREAD, 1.0).chain(self.position.prior(
                help,
                VAGUE_SPREAD,
                1.0,
            ));
            let height = self.cliff_ms.map_or(0.0, |_| VAGUE_SPREAD);
            shapes.chain([height, leap, 1.0]).map(Prior::within).collect()
        };
        Roughness::grid(&[ALLOWS_KINKS, ONLY_BENDS])
            .flat_map(|harm| Roughness::grid(&[ONLY_BENDS]).map(move |help| prior(harm, help)))
            .collect()
    }
}

/// The fitted effect of any latency with any help, and the help that meets the goal.
#[derive(Debug, Clone)]
pub(crate) struct Surface {
    pub(crate) link: Link,
    /// The effect that counts as parity: zero, unless the designer stated a score.
    pub(crate) goal: Estimate,
    /// The bandwidth: a round whose effect is this far from the goal counts half.
    pub(crate) window: f64,
    pub(crate) design: Design,
    bases: Bases,
    posterior: Posterior,
    /// Pairs of the most ease that any help up to a position adds, and that position.
    help: Vec<(f64, f64)>,
}

impl Surface {
    /// Fits the surface around the curve on which the effect equals `goal`. If the residuals show a
    /// cliff, it is fitted again with a step there.
    pub(crate) fn near_goal(
        observations: &[Observation],
        link: Link,
        goal: Estimate,
        design: Design,
    ) -> Self {
        let fit = |cliff_ms| Self::fit(observations, link, goal, design, MIN_WINDOW, cliff_ms);
        let smooth = fit(None);
        let Some(&rough_ms) = smooth.jumps(observations, cliff::CERTAIN).first() else {
            return smooth;
        };
        let rough = fit(Some(rough_ms));
        let height =
            rough.expected_effect(rough_ms, 0.0) - rough.expected_effect(rough_ms - 1.0, 0.0);
        let cliff_ms =
            cliff::locate(&rough.near_rounds(observations), link, rough_ms, height, |each| {
                rough.effect_in(each)
            });
        if cliff_ms == rough_ms {
            return rough;
        }
        fit(Some(cliff_ms))
    }

    /// Returns the latencies at which the rounds hint at a jump that this surface does not follow.
    pub(crate) fn suspected_cliffs(&self, observations: &[Observation]) -> Vec<f64> {
        self.jumps(observations, cliff::SUSPECTED)
    }

    fn jumps(&self, observations: &[Observation], threshold: cliff::Threshold) -> Vec<f64> {
        let near = self.near_rounds(observations);
        cliff::find(&near, self.link, threshold, |each| self.effect_in(each))
    }

    /// Makes a rougher fit to every round, for effects far from the goal.
    pub(crate) fn overall(observations: &[Observation], link: Link) -> Self {
        Self::fit(observations, link, Estimate::exact(0.0), Design::Log, FIRST_WINDOW, None)
    }

    /// Returns the first latency after a sudden change of the score, if the rounds show one.
    pub(crate) fn cliff_ms(&self) -> Option<f64> {
        self.bases.cliff_ms
    }

    fn fit(
        observations: &[Observation],
        link: Link,
        goal: Estimate,
        design: Design,
        min_window: f64,
        cliff_ms: Option<f64>,
    ) -> Self {
        let mut regression = Regression::new(observations, link);
        let mut distances = vec![0.0; observations.len()];
        let mut window = FIRST_WINDOW;
        let mut step = 0;
        loop {
            let relevance: Vec<f64> =
                distances.iter().map(|&distance| relevance(distance, window)).collect();
            let bases = Bases::covering(observations, &relevance, cliff_ms);
            let features = |index: usize, row: &mut [f64]| {
                let each = &observations[index];
                row.copy_from_slice(&bases.features(each.latency_ms, each.position));
                row[LEAP] = f64::from(!each.is_local());
                row[BEND] = bend_feature(distances[index], window);
            };
            // The leap is expected to be a fraction of the way from local play to the goal.
            let priors = bases.priors(goal.value.abs() / 4.0);
            let posterior = regression.step(&features, &relevance, &priors);
            step += 1;
            if step == STEPS {
                return Self { link, goal, window, design, bases, posterior, help: Vec::new() }
                    .with_help_table();
            }
            for (distance, each) in distances.iter_mut().zip(observations) {
                if !each.is_local() {
                    let effect = posterior.value(&bases.features(each.latency_ms, each.position));
                    *distance = (effect - goal.value).abs();
                }
            }
            let narrowest =
                narrowest_window(observations, &distances, regression.pooled_error, design)
                    .max(min_window);
            window = f64::max(window * WINDOW_SHRINKAGE, narrowest);
        }
    }

    fn with_help_table(mut self) -> Self {
        let without_help = self.ease(0.0, 0.0);
        let reach = self.bases.position.end.min(1.0);
        let positions = (0..=HELP_TABLE_STEPS)
            .map(|index| reach * index as f64 / HELP_TABLE_STEPS as f64)
            .chain([1.0]);
        let mut most = 0.0_f64;
        for position in positions {
            most = most.max(self.ease(0.0, position) - without_help);
            self.help.push((most, position));
        }
        // Past its peak, more help only does harm.
        let peak = self.help.partition_point(|entry| entry.0 < most);
        self.help.truncate(peak + 1);
        self
    }

    /// Returns the effect of this latency with this help, with its 95% interval.
    pub(crate) fn effect(&self, latency_ms: f64, position: f64) -> Estimate {
        self.posterior.estimate(&self.bases.features(latency_ms, position))
    }

    /// Returns the rounds that lie near enough to the goal for this surface to describe them.
    fn near_rounds(&self, observations: &[Observation]) -> Vec<Observation> {
        let is_near = |each: &&Observation| {
            each.is_local() || self.ease(each.latency_ms, each.position).abs() < 2.0 * self.window
        };
        observations.iter().filter(is_near).copied().collect()
    }

    fn effect_in(&self, round: &Observation) -> f64 {
        if round.is_local() { 0.0 } else { self.expected_effect(round.latency_ms, round.position) }
    }

    fn expected_effect(&self, latency_ms: f64, position: f64) -> f64 {
        self.posterior.value(&self.bases.features(latency_ms, position))
    }

    /// Returns how much easier than the goal the game is. Below zero it is harder.
    pub(crate) fn ease(&self, latency_ms: f64, position: f64) -> f64 {
        self.link.sign * (self.expected_effect(latency_ms, position) - self.goal.value)
    }

    /// Returns the standard error of the ease.
    pub(crate) fn error(&self, latency_ms: f64, position: f64) -> f64 {
        self.effect(latency_ms, position).margin().hypot(self.goal.margin()) / Z_95
    }

    /// Returns how much harder than the goal the game stays with the best help. Below zero there is
    /// help to spare.
    pub(crate) fn shortfall(&self, latency_ms: f64) -> f64 {
        -self.ease(latency_ms, 0.0) - self.help[self.help.len() - 1].0
    }

    /// Returns the least help that makes the game `surplus` easier than the goal, or else the best
    /// help.
    pub(crate) fn position_for(&self, latency_ms: f64, surplus: f64) -> f64 {
        stats::interpolate(&self.help, surplus - self.ease(latency_ms, 0.0))
    }

    /// Returns the position at which the ease is zero, and the slope of the ease there. If the game
    /// is too easy without help, the position is extrapolated below 0.
    pub(super) fn crossing(&self, latency_ms: f64) -> (f64, f64) {
        let position = self.position_for(latency_ms, 0.0);
        let step = self.bases.position.end / 100.0;
        let ease = self.ease(latency_ms, position);
        let slope = ((self.ease(latency_ms, position + step) - ease) / step).max(MIN_SLOPE);
        (if position > 0.0 { position } else { (-ease / slope).max(-1.0) }, slope)
    }

    /// Returns the weight of a round with this ease, from 0 to 1.
    pub(super) fn relevance(&self, ease: f64) -> f64 {
        relevance(ease, self.window)
    }

    /// Returns how much easier help up to `position` makes the game.
    pub(crate) fn ease_from_help(&self, position: f64) -> Estimate {
        let mut row = self.bases.features(0.0, position);
        row[LEAP] = 0.0;
        self.posterior.estimate(&row).map(|effect| self.link.sign * effect)
    }
}

/// The kernel of the local regression. It is nearly 1 inside the window, a half at its edge, and
/// falls with the fourth power of the distance outside.
fn relevance(distance: f64, window: f64) -> f64 {
    1.0 / (1.0 + (distance / window).powi(4))
}

/// Returns the feature that absorbs curvature, for a round at this distance from the goal.
pub(super) fn bend_feature(distance: f64, window: f64) -> f64 {
    distance.min(2.0 * window).min(MAX_BEND_DISTANCE).powi(2)
}

/// Returns the least bandwidth that the data supports.
///
/// A round's bias grows with the square of its distance from the curve, so bias and noise balance
/// when the window shrinks with the square root of the error. The window also stays at twice the
/// median distance of the rounds that could show a slope, so that most of them count.
fn narrowest_window(
    observations: &[Observation],
    distances: &[f64],
    pooled_error: f64,
    design: Design,
) -> f64 {
    let between_limits = observations
        .iter()
        .zip(distances)
        .filter(|(each, _)| each.position > 0.0 && each.position < 1.0);
    let mut informative: Vec<f64> = between_limits.map(|(_, distance)| *distance).collect();
    if informative.is_empty() {
        return FIRST_WINDOW;
    }
    let mut holding_most = 2.0 * stats::quantile(&mut informative, 0.5);
    if design == Design::Log {
        holding_most = holding_most.min(MAX_WINDOW_TO_HOLD_LOG);
    }
    f64::max(WINDOW_PER_ROOT_ERROR * pooled_error.sqrt(), holding_most)
}

//! The amount of help at each latency, and the points that a profile needs to follow it.

use lagfair::trial::HelpRange;
use lagfair_stats::{self as stats, Estimate};

use super::evidence::{Evidence, NEGLIGIBLE};
use super::useless::LateStart;
use crate::latencies::{CURVE_STEPS, round_latencies};
use crate::model::ParityCurve;

/// Where parity ends, the curve ramps up to the help beyond it. The ramp covers this share of the
/// reach on either side.
const RAMP_SHARE: f64 = 0.25;
/// A smaller step than this share of the range needs no ramp.
const MIN_GAP_TO_RAMP: f64 = 0.08;
/// The ramp may make the game this much easier than the goal, and no more.
const MAX_RAMP_SURPLUS: f64 = 0.01;
/// The curve is worked out at this many latencies, of which the profile keeps those that matter.
const FINE_STEPS: usize = 10 * CURVE_STEPS;
/// A range of help is treated as spanning a factor from about 1.1 to about 1,100, which keeps the
/// families of curve distinct and finite.
const MIN_LOG_RANGE: f64 = 0.1;
/// The logarithm of the upper end of that span.
const MAX_LOG_RANGE: f64 = 7.0;

/// The help at one latency, and the reason for it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Help {
    pub(crate) latency_ms: f64,
    /// The share of the most help.
    pub(crate) position: Estimate,
    pub(crate) reason: Reason,
}

/// Why a latency gets the help that it gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    /// It restores the score.
    Parity,
    /// Nothing restores the score, and this comes closest.
    Closest,
    /// Help does nothing here, so there is none.
    Useless,
    /// Help is on its way up to what a higher latency gets, so that it does not leap.
    Rising,
}

impl Evidence<'_> {
    /// Returns the help at each of `latencies_ms`, which must rise.
    pub(crate) fn help_at(&self, range: &HelpRange, latencies_ms: &[f64]) -> Vec<Help> {
        let within_reach = latencies_ms.iter().rposition(|&ms| self.shortfall(ms) < 0.0);
        let (near_ms, far_ms) = latencies_ms.split_at(within_reach.map_or(0, |last| last + 1));
        let mut curve = self.parity_curve(range, near_ms);
        for &latency_ms in far_ms {
            curve.push(Help {
                latency_ms,
                position: self.closest(latency_ms),
                reason: Reason::Closest,
            });
        }
        ramp_into_closest(&mut curve, self);
        self.withdraw_useless_help(&mut curve);
        if let Some(start) = self.late_start {
            start_late(&mut curve, start);
        }
        curve
    }

    /// Returns the help within reach. Isotonic regression keeps it from falling as latency rises.
    fn parity_curve(&self, range: &HelpRange, latencies_ms: &[f64]) -> Vec<Help> {
        let Some(&reach_ms) = latencies_ms.last() else { return Vec::new() };
        let raw = self.parity_positions(range, latencies_ms, reach_ms);
        let most = if reach_ms < self.max_ms { self.best_position(reach_ms) } else { 1.0 };
        let most = most.max(self.position_for(reach_ms, 0.0));
        let rising = stats::isotonic(raw.iter().map(|position| position.value.clamp(0.0, most)));
        let help = |index: usize| {
            let value = rising[index];
            let low = raw[index].low.clamp(0.0, value);
            let high = raw[index].high.clamp(value, 1.0);
            let position = Estimate { value, low, high };
            Help { latency_ms: latencies_ms[index], position, reason: Reason::Parity }
        };
        (0..raw.len()).map(help).collect()
    }

    /// The refined curve needs rounds near it, so it ends at the last latency that was played
    /// within reach. The surface, which also learns from rounds beyond reach, continues it from
    /// there.
    fn parity_positions(
        &self,
        range: &HelpRange,
        latencies_ms: &[f64],
        reach_ms: f64,
    ) -> Vec<Estimate> {
        let surface = self.surface;
        let last_ms = match self.played_ms.last() {
            Some(&highest_ms) if reach_ms >= highest_ms.min(self.max_ms) => Some(reach_ms),
            _ => self.played_ms.iter().copied().rfind(|&ms| ms <= reach_ms),
        };
        let refine = |ms| ParityCurve::refine(surface, self.observations, ms, log_range(range));
        let fit = last_ms.filter(|_| self.trusts_surface).map(refine);
        let step_at_end = fit.as_ref().map_or(0.0, |fit| {
            fit.position(fit.reach_ms).value - surface.position_for(fit.reach_ms, 0.0)
        });
        let position = |&latency_ms: &f64| match &fit {
            Some(fit) if latency_ms <= fit.reach_ms => {
                self.allow_for_bias(latency_ms, fit.position(latency_ms))
            }
            _ => {
                let margin = self.margin(latency_ms, self.position_for(latency_ms, 0.0));
                Estimate::around(0.0, margin)
                    .map(|surplus| self.position_for(latency_ms, surplus) + step_at_end)
            }
        };
        latencies_ms.iter().map(position).collect()
    }

    /// Returns the help that comes closest to parity at a latency beyond reach.
    fn closest(&self, latency_ms: f64) -> Estimate {
        let value = self.best_position(latency_ms);
        if self.is_clearly_short(latency_ms) {
            return Estimate::exact(value);
        }
        // Parity may be within reach after all, and then less help would do.
        let margin = self.margin(latency_ms, value);
        Estimate { value, low: self.position_for(latency_ms, -margin).min(value), high: value }
    }

    /// Takes help away where the game is clearly too hard and the data shows that help does
    /// nothing.
    ///
    /// At lower latencies the harm is too small to be clear, so the withdrawal spreads downward for
    /// as long as help still does nothing.
    fn withdraw_useless_help(&self, curve: &mut [Help]) {
        let mut is_withdrawing = false;
        for help in curve.iter_mut().rev() {
            let may_be_useless = is_withdrawing || self.is_clearly_short(help.latency_ms);
            is_withdrawing = may_be_useless
                && self.does_nothing(help.latency_ms, self.easiest_position(help.latency_ms))
                && self.does_nothing(help.latency_ms, help.position.value);
            if is_withdrawing {
                help.position = Estimate::exact(0.0);
                help.reason = Reason::Useless;
            }
        }
    }

    /// Returns the help at each of `fixed_ms`, and between two of them where a straight line would
    /// miss the curve by enough to change the score.
    pub(super) fn points(&self, range: &HelpRange, fixed_ms: &[f64]) -> Vec<Help> {
        let all_ms = fixed_ms.iter().copied().chain(round_latencies(self.max_ms, FINE_STEPS));
        let fine_ms = stats::distinct(all_ms);
        let fine = self.help_at(range, &fine_ms);

        let mut points = Vec::new();
        let mut start = (0.0, 0.0);
        for stretch in fine.split_inclusive(|help| fixed_ms.contains(&help.latency_ms)) {
            let end = stretch[stretch.len() - 1];
            let chord = [start, (end.latency_ms, end.position.value)];
            let miss = |help: &Help| {
                let ease = |position: f64| self.surface.ease(help.latency_ms, position);
                let on_chord = stats::interpolate(&chord, help.latency_ms);
                (ease(help.position.value) - ease(on_chord)).abs()
            };
            let worst = stretch.iter().max_by(|a, b| miss(a).total_cmp(&miss(b)));
            points.extend(worst.filter(|help| miss(help) > NEGLIGIBLE));
            points.push(end);
            start = chord[1];
        }
        points
    }
}

/// Gives no help up to `useless_ms`, and raises it evenly to what it is at `working_ms`.
fn start_late(curve: &mut [Help], LateStart { useless_ms, working_ms }: LateStart) {
    let working = curve.iter().find(|help| help.latency_ms >= working_ms);
    let full = working.map_or(Estimate::exact(0.0), |help| help.position);
    for help in curve {
        if help.latency_ms <= useless_ms {
            help.position = Estimate::exact(0.0);
            help.reason = Reason::Useless;
        } else if help.latency_ms < working_ms && full.value > 0.0 {
            let progress = (help.latency_ms - useless_ms) / (working_ms - useless_ms);
            help.position = full.map(|position| position * progress);
            help.reason = Reason::Rising;
        }
    }
}

/// Where help levels off, the parity curve ends well below the help that follows it. Scores barely
/// differ between the two, but a player would see the world leap at one latency. So the curve rises
/// to meet that help over a stretch around the end of its reach.
fn ramp_into_closest(curve: &mut [Help], evidence: &Evidence) {
    let Some(last) = curve.iter().rposition(|help| help.reason == Reason::Parity) else { return };
    let [within, beyond, ..] = curve[last..] else { return };
    let gap = beyond.position.value - within.position.value;
    if gap < MIN_GAP_TO_RAMP || evidence.surface.cliff_ms() == Some(beyond.latency_ms) {
        return;
    }
    for help in curve {
        let progress = ((help.latency_ms / within.latency_ms - 1.0) / RAMP_SHARE + 1.0) / 2.0;
        let rise = gap * progress.clamp(0.0, 1.0).powi(2);
        if help.reason == Reason::Parity {
            let mut ramped = help.position.value + rise;
            if evidence.shortfall(help.latency_ms) < -MAX_RAMP_SURPLUS {
                ramped = ramped.min(evidence.position_for(help.latency_ms, MAX_RAMP_SURPLUS));
            }
            help.position.value = help.position.value.max(ramped);
            help.position.high = help.position.high.max(help.position.value);
        } else if progress < 1.0 {
            help.position.value = help.position.value.min(within.position.value + rise);
            help.position.low = help.position.low.min(help.position.value);
            help.reason = Reason::Rising;
        }
    }
}

/// Returns the logarithm of the largest factor that the range spans, kept within what games use.
fn log_range(range: &HelpRange) -> f64 {
    let spans = range.groups().iter().map(|group| group.value_at(1.0) / group.value_at(0.0));
    let logs = spans.map(|span| libm::log(span).abs()).filter(|log| log.is_finite() && *log > 0.0);
    logs.reduce(f64::max).unwrap_or(1.0).clamp(MIN_LOG_RANGE, MAX_LOG_RANGE)
}

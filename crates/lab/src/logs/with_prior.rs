//! Turns a guided fit of a log into a result, or leaves the user's curve alone if it says too
//! little.

use lagfair_fit::Prior;
use lagfair_stats::{Estimate, Z_95};

use super::placement::{MAX_PRIOR_MS, Placement};
use super::{LogOptions, RoundLog, guide};
use crate::error::{Error, Result};
use crate::guided::Guided;
use crate::latencies::{CURVE_STEPS, round_latencies};
use crate::measure::Measure;
use crate::result::{
    Calibration, CurvePoint, FittedCurve, Precision, STRETCH_TOLERANCE, StartingPoint, Subject,
};

/// The curve may go this many times as far as the help that people played or that was believed.
pub(super) const MAX_EXTRAPOLATION: f64 = 2.5;
/// Rounds that supply less than this share of what is known about the curve do not replace it.
const MIN_SHARE_FROM_ROUNDS: f64 = 0.4;
/// Rounds within this share of the most help count as played at the limit.
pub(super) const AT_LIMIT: f64 = 0.98;
/// Two curves count as one if they differ by no more than this share of the help at the top.
const SAME_HELP: f64 = 0.03;

/// A log, and its guided fit.
pub(super) struct GuidedLog<'a> {
    pub(super) log: &'a RoundLog,
    pub(super) options: &'a LogOptions,
    pub(super) measure: &'a Measure,
    pub(super) placement: &'a Placement,
    pub(super) guided: &'a Guided,
    pub(super) prior: &'a Prior,
    pub(super) starting_point: Option<StartingPoint>,
    pub(super) row_latencies_ms: &'a [f64],
    pub(super) local_score: Estimate,
    /// The curve that everyone played, if each latency had only one amount of help.
    pub(super) only_curve: Option<&'a Prior>,
    /// The ease to aim for.
    pub(super) goal: f64,
}

impl GuidedLog<'_> {
    fn max_ms(&self) -> f64 {
        self.row_latencies_ms[self.row_latencies_ms.len() - 1]
    }

    /// Returns the result. `cannot_tell` says that the fit is known to be unreliable.
    pub(super) fn conclude(self, mut cannot_tell: bool) -> Result<Calibration> {
        let Self { log, options, placement, guided, .. } = self;
        let range = &placement.range;
        if guided.is_reversed {
            return Err(Error::Backfired(
                range.groups().iter().map(|group| group.name.clone()).collect(),
            ));
        }
        let was_limit_played =
            log.sample().any(|round| placement.position_of(log, round) >= AT_LIMIT);
        let mut curve = guided.curve(
            range,
            self.row_latencies_ms,
            self.local_score,
            self.goal,
            was_limit_played,
        );

        let has_bots_curve = matches!(self.starting_point, Some(StartingPoint::Bot { .. }));
        let says_little =
            guided.best().share_from_rounds() < MIN_SHARE_FROM_ROUNDS && !has_bots_curve;
        let own = guide::curve_of(options.profile.profile(), placement, options, self.max_ms());
        // Rounds can show that a curve is wrong even where they say little of what is right.
        let is_refuted = |own: &Prior| {
            let score = guided.score_with(self.max_ms(), own.help(self.max_ms()));
            !(score.low..=score.high).contains(&curve.goal)
        };
        let kept = match self.only_curve {
            None => own.filter(|own| cannot_tell || (says_little && !is_refuted(own))),
            // Such rounds can show whether their curve is right, but not how far to change it.
            Some(played) => {
                cannot_tell |= self.clearly_misses(played);
                own.filter(|own| cannot_tell || self.is_same_curve(own, played))
            }
        };
        let shown = kept.as_ref().or(self.only_curve);
        if let Some(shown) = shown {
            self.show_kept(shown, &mut curve);
        }
        if kept.is_none() {
            curve.tail = self.tail(&curve);
        }
        if cannot_tell || kept.is_some() {
            curve.reach.reachable_up_to_ms = 0.0;
            curve.reach.unreachable_from_ms = None;
            curve.reach.uncertain_from_ms = Some(0.0);
        }

        let subject = Subject {
            name: &log.name,
            source: log.source,
            score: &self.measure.score,
            range,
            base: &options.profile,
        };
        let mut calibration = Calibration::new(&subject, curve, self.row_latencies_ms)?;
        if kept.is_some() {
            calibration.keep(&options.profile);
        }
        // More of the same rounds would not mend what keeps a log from telling.
        calibration.precision = (!cannot_tell).then(|| self.precision(shown));
        calibration.starting_point = self.starting_point;
        Ok(calibration)
    }

    /// Returns how precisely the score is known, with the `kept` curve or else with the fitted one.
    fn precision(&self, kept: Option<&Prior>) -> Precision {
        let margin_with = |times: f64| self.guided.widest_margin(self.row_latencies_ms, times);
        // The model aims its own curve at the goal, but a curve that is kept may lie to one side.
        let misses = kept.into_iter().flat_map(|curve| self.misses(curve));
        let largest_miss = misses.map(|(offset, margin)| offset + margin).fold(0.0, f64::max);
        let widening = (largest_miss / margin_with(1.0)).max(1.0);
        let people = self.log.by_player().count();
        Precision::of_log(|times| widening * margin_with(times), self.log.rounds.len(), people)
    }

    /// Returns, for each row, how far the ease with this curve lies from the goal, and the 95%
    /// margin of that.
    fn misses(&self, curve: &Prior) -> impl Iterator<Item = (f64, f64)> {
        let fit = &self.guided.by_score;
        self.row_latencies_ms.iter().map(move |&latency_ms| {
            let position = curve.help(latency_ms);
            let offset = (fit.ease(latency_ms, position) - self.goal).abs();
            (offset, Z_95 * fit.ease_error(latency_ms, position))
        })
    }

    /// Returns true if, in any row, the score with this curve clearly differs from the goal.
    fn clearly_misses(&self, curve: &Prior) -> bool {
        self.misses(curve).any(|(offset, margin)| offset > STRETCH_TOLERANCE.max(margin))
    }

    /// Returns true if two curves give about the same help at every latency that was played.
    fn is_same_curve(&self, first: &Prior, second: &Prior) -> bool {
        let allowed = SAME_HELP * second.help(self.max_ms());
        let is_close = |ms: f64| (first.help(ms) - second.help(ms)).abs() <= allowed;
        self.log.sample().all(|round| is_close(round.latency_ms))
    }

    /// Makes the points describe a curve that is kept as it was.
    fn show_kept(&self, own: &Prior, curve: &mut FittedCurve) {
        for point in &mut curve.points[1..] {
            let position = own.help(point.latency_ms);
            let helped = self.guided.score_with(point.latency_ms, position);
            let range = &self.placement.range;
            *point = CurvePoint::new(
                point.latency_ms,
                range,
                Estimate::exact(position),
                point.uncompensated,
                helped,
            );
        }
    }

    /// Returns the points above the log's highest latency, for as far as the prior still rises.
    /// They keep its shape, at the height that the rounds gave it.
    fn tail(&self, curve: &FittedCurve) -> Vec<(f64, f64)> {
        let max_ms = self.max_ms();
        let most = self.prior.help(MAX_PRIOR_MS);
        let height = curve.points[curve.points.len() - 1].position() / self.prior.help(max_ms);
        let end_ms = self.options.max_latency_ms.unwrap_or(MAX_PRIOR_MS);
        let mut tail = Vec::new();
        let mut reached = self.prior.help(max_ms);
        for latency_ms in round_latencies(end_ms, 4 * CURVE_STEPS) {
            if latency_ms > max_ms && reached < most && height > 0.0 && reached * height < 1.0 {
                reached = reached.max(self.prior.help(latency_ms));
                tail.push((latency_ms, (reached * height).min(1.0)));
            }
        }
        tail
    }
}

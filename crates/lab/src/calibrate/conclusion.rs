//! From a fitted surface to a curve, and to what can be said of it.

use super::result::{Calibration, CurvePoint, Reach, Row, Source, TOLERANCE};
use crate::error::{Error, Result};
use crate::measure::Measure;
use crate::model::{Line, Observation, ParityCurve, Surface};
use crate::path::HelpPath;
use crate::stats::{self, Estimate, Z_95};

const CURVE_STEPS: usize = 25;
/// Where the score with help is known no better than this, the data cannot tell.
const WIDEST_USEFUL_MARGIN: f64 = 0.1;
/// Far along a line through fewer rounds than this, even a wide interval can be too narrow.
const FEWEST_TO_WITHDRAW: usize = 500;
/// The share of its reach over which a curve rises to its limit.
const EASING: f64 = 0.25;
/// A shortfall this small is as good as parity.
const NEGLIGIBLE: f64 = 0.005;

/// About `steps` round latencies above zero, the last of them `top_ms`.
pub(crate) fn round_latencies(top_ms: f64, steps: usize) -> Vec<f64> {
    let rough = top_ms / steps as f64;
    let decade = libm::exp10(libm::log10(rough).floor());
    let mut candidates =
        [1.0, 2.0, 2.5, 4.0, 5.0, 10.0].into_iter().map(|multiple| multiple * decade);
    let step = candidates.find(|&step| step >= rough * 0.999).unwrap_or(rough).ceil();
    let below = (1..)
        .map(|index| step * f64::from(index))
        .take_while(|&latency| latency < top_ms - step / 4.0);
    below.chain([top_ms]).collect()
}

/// The position that meets the goal at each of `latencies_ms`, which rise. So does the result.
pub(super) fn positions(
    surface: &Surface,
    observations: &[Observation],
    path: &HelpPath,
    latencies_ms: &[f64],
) -> Vec<Estimate> {
    let reach_ms = latencies_ms.iter().copied().rfind(|&ms| surface.shortfall(ms) < 0.0);
    let curve = reach_ms
        .map(|reach_ms| ParityCurve::refine(surface, observations, reach_ms, path.log_range()));
    let position = |&latency_ms: &f64| match &curve {
        Some(curve) if latency_ms <= curve.reach_ms => curve.position(latency_ms),
        _ => Estimate::around(0.0, Z_95 * surface.error(latency_ms, 1.0))
            .map(|surplus| surface.position_for(latency_ms, surplus)),
    };
    let raw: Vec<Estimate> = latencies_ms.iter().map(position).collect();
    let rising = stats::never_falling(raw.iter().map(|position| position.value.clamp(0.0, 1.0)));
    let widened = |(raw, value): (Estimate, f64)| Estimate {
        value,
        low: raw.low.clamp(0.0, value),
        high: raw.high.clamp(value, 1.0),
    };
    raw.into_iter().zip(rising).map(widened).collect()
}

/// Where help levels off, the curve within reach ends well below the limit that follows it. Scores
/// barely differ between the two, but a player would see the world leap at one latency, so the
/// curve rises to meet the limit over the last part of its reach.
fn ease_into_limit(curve: &mut [(f64, Estimate)], is_within_reach: impl Fn(f64) -> bool) {
    let Some(last) = curve.iter().rposition(|&(ms, _)| is_within_reach(ms)) else { return };
    let [(reach_ms, within), (_, beyond), ..] = curve[last..] else { return };
    for (ms, position) in &mut curve[..=last] {
        let share = ((*ms / reach_ms - 1.0) / EASING + 1.0).max(0.0);
        position.value += (beyond.value - within.value) * share * share;
        position.high = position.high.max(position.value);
    }
}

/// Everything that the rounds say, ready to be read off.
pub(crate) struct Conclusion<'a> {
    surface: &'a Surface,
    observations: &'a [Observation],
    unhelped: Option<Line>,
    at_limit: Option<Line>,
    top_ms: f64,
    /// The developer chose these attributes as help, and people's rounds are too few to prove it anew.
    pub(crate) expects_help: bool,
}

impl<'a> Conclusion<'a> {
    pub(crate) fn new(surface: &'a Surface, observations: &'a [Observation], top_ms: f64) -> Self {
        let (unhelped, at_limit) = (
            Line::unhelped(observations, surface.link),
            Line::at_limit(observations, surface.link),
        );
        Self { surface, observations, unhelped, at_limit, top_ms, expects_help: false }
    }

    /// The calibration, with a row at zero and at each of `row_latencies_ms`, and no check.
    pub(crate) fn calibration(
        &self,
        subject: &str,
        source: Source,
        measure: &Measure,
        path: &HelpPath,
        row_latencies_ms: &[f64],
    ) -> Result<Calibration> {
        let link = self.surface.link;
        // A stated score above the local one needs its help from the first millisecond.
        let leaps = link.sign * self.surface.goal.value > 0.0;
        let fixed_ms = [
            round_latencies(self.top_ms, CURVE_STEPS),
            row_latencies_ms.to_vec(),
            Vec::from_iter(leaps.then_some(1.0)),
        ];
        let (latencies_ms, best): (Vec<f64>, Vec<Estimate>) =
            self.points(path, &fixed_ms.concat()).into_iter().unzip();
        let furthest = best[best.len() - 1].value;
        let helps = self.helps(furthest, path)?;
        let reach = self.reach(helps);
        let overall = self.unhelped.is_none().then(|| Surface::overall(self.observations, link));
        let mut curve = vec![CurvePoint::local(path)];
        for (index, &latency_ms) in latencies_ms.iter().enumerate() {
            let beyond_reach =
                reach.unreachable_from_ms.is_some_and(|from_ms| latency_ms >= from_ms);
            let position = match (helps, beyond_reach) {
                (false, _) => Estimate::exact(0.0),
                (true, true) if self.limit_hurts(latency_ms) => Estimate::exact(0.0),
                (true, true) => Estimate::exact(1.0),
                (true, false) => best[index],
            };
            let unhelped = match &self.unhelped {
                Some(line) => line.effect(latency_ms),
                None => overall.as_ref().unwrap_or(self.surface).effect(latency_ms, 0.0),
            };
            let helped = match &self.at_limit {
                _ if position.value == 0.0 => unhelped,
                Some(line) if beyond_reach => line.effect(latency_ms),
                _ if position.value == 1.0 => self.surface.effect(latency_ms, 1.0),
                _ => Estimate::around(
                    self.surface.goal.value,
                    self.surface.error(latency_ms, position.value) * Z_95,
                ),
            };
            let [unhelped, helped] =
                [unhelped, helped].map(|effect| effect.map(|effect| link.ratio(effect)));
            curve.push(CurvePoint::new(latency_ms, path, position, unhelped, helped));
        }

        let in_table = |point: &&CurvePoint| {
            point.latency_ms == 0.0 || row_latencies_ms.contains(&point.latency_ms)
        };
        let withdrawn = curve.windows(2).find(|pair| pair[1].position() < pair[0].position());
        let withdrawn_ms = withdrawn.map(|pair| pair[1].latency_ms);
        let rows = curve.iter().filter(in_table).map(Row::from).collect();
        let mut calibration =
            Calibration::new(subject, source, measure.score.clone(), path, reach, curve, rows)?;
        calibration.local_score = link.local;
        calibration.goal = link.ratio(self.surface.goal.value);
        if !helps && furthest > 0.0 {
            calibration.notes.push(
                "Scaling made no measurable difference, so the profile changes nothing.".to_owned(),
            );
        }
        if helps && self.is_at_ceiling(latencies_ms[0]) {
            let note = "Even the most help barely beats local play, so this score cannot tell when help is too much, and \
                        the profile may give more than is needed. Calibrate a harder level, or by another score.";
            calibration.notes.push(note.to_owned());
        }
        calibration.notes.extend(withdrawn_ms.map(|ms| {
            format!("At {ms} ms the most help was clearly worse than none, so the profile withdraws it there.")
        }));
        if leaps {
            let note = "The stated score is better than local play's, so any latency at all makes this game easier. \
                        To avoid that, put the help at 1 ms into the game's own values and calibrate again.";
            calibration.notes.push(note.to_owned());
        }
        Ok(calibration)
    }

    /// The curve at each of `fixed_ms`, and between two of them where a straight line would stray.
    fn points(&self, path: &HelpPath, fixed_ms: &[f64]) -> Vec<(f64, Estimate)> {
        let mut fine_ms = [fixed_ms, &round_latencies(self.top_ms, 10 * CURVE_STEPS)].concat();
        fine_ms.sort_by(f64::total_cmp);
        fine_ms.dedup();
        let fine = positions(self.surface, self.observations, path, &fine_ms);
        let mut fine: Vec<(f64, Estimate)> = fine_ms.into_iter().zip(fine).collect();
        ease_into_limit(&mut fine, |ms| self.surface.shortfall(ms) < 0.0);

        let (mut points, mut from) = (Vec::new(), (0.0, 0.0));
        for stretch in fine.split_inclusive(|point| fixed_ms.contains(&point.0)) {
            let end = stretch[stretch.len() - 1];
            let chord = [from, (end.0, end.1.value)];
            let stray = |&(ms, position): &(f64, Estimate)| {
                let ease = |position| self.surface.ease(ms, position);
                (ease(position.value) - ease(stats::interpolate(&chord, ms))).abs()
            };
            let furthest = stretch.iter().max_by(|a, b| stray(a).total_cmp(&stray(b)));
            points.extend(
                furthest.filter(|point| stray(point) > NEGLIGIBLE).into_iter().chain([&end]),
            );
            from = chord[1];
        }
        points
    }

    /// How much easier the most help makes the game than none, where `effect` reads each line.
    fn gain_at_limit(&self, effect: impl Fn(&Line) -> Estimate) -> Option<Estimate> {
        let (without, with) = (effect(self.unhelped.as_ref()?), effect(self.at_limit.as_ref()?));
        let gain = self.surface.link.sign * (with.value - without.value);
        Some(Estimate::around(gain, with.margin().hypot(without.margin())))
    }

    /// Whether the most help is clearly worse than none at this latency.
    fn limit_hurts(&self, latency_ms: f64) -> bool {
        let gain = self.gain_at_limit(|line| line.effect(latency_ms));
        self.observations.len() >= FEWEST_TO_WITHDRAW
            && gain.is_some_and(|gain| gain.high < -NEGLIGIBLE)
    }

    /// Whether the most help, with next to no latency, leaves the score where it is.
    fn is_at_ceiling(&self, lowest_ms: f64) -> bool {
        let gain = self
            .at_limit
            .as_ref()
            .map(|line| line.effect(lowest_ms).map(|effect| self.surface.link.sign * effect));
        gain.is_some_and(|gain| gain.low < TOLERANCE && gain.high < 5.0 * TOLERANCE)
    }

    /// Whether help clearly makes the game easier. It is an error if it clearly does the opposite.
    fn helps(&self, furthest: f64, path: &HelpPath) -> Result<bool> {
        let latencies_ms = round_latencies(self.top_ms, 5);
        let by_lines = self.gain_at_limit(|line| line.mean_effect(&latencies_ms));
        let gains = || by_lines.into_iter().chain([self.surface.ease_from_help(furthest)]);
        // Wider than 95%, because two tests get a chance.
        let clearly = |gain: Estimate| gain.value.abs() > 1.4 * gain.margin() + NEGLIGIBLE;
        let likely =
            |gain: Estimate| self.expects_help && gain.value > 0.5 * gain.margin() + NEGLIGIBLE;
        let helps = gains().any(|gain| (clearly(gain) && gain.value > 0.0) || likely(gain));
        if !helps && gains().any(|gain| clearly(gain) && gain.value < -TOLERANCE) {
            let names = path.moving().map(|(attribute, _)| attribute.name.clone());
            return Err(Error::Backfired(names.collect()));
        }
        Ok(helps)
    }

    fn reach(&self, helps: bool) -> Reach {
        let (surface, top_ms) = (self.surface, self.top_ms);
        let latencies_ms = round_latencies(top_ms, 250);
        // The first latency from which something holds all the way to the top.
        let holds_from = |holds: &dyn Fn(f64) -> bool| {
            latencies_ms.iter().copied().rev().take_while(|&ms| holds(ms)).last()
        };
        let before = |latency_ms: f64| {
            latencies_ms.iter().copied().rfind(|&ms| ms < latency_ms).unwrap_or(0.0)
        };
        let ease = |line: &Option<Line>, latency_ms: f64| {
            let effect = line.as_ref()?.effect(latency_ms);
            let margin = effect.margin().hypot(surface.goal.margin());
            Some(Estimate::around(surface.link.sign * (effect.value - surface.goal.value), margin))
        };
        let shortfall = |ms| match ease(&self.unhelped, ms) {
            Some(unhelped) if !helps => -unhelped.value,
            _ => surface.shortfall(ms),
        };

        let clearly_harder =
            |ms| ease(&self.at_limit, ms).is_some_and(|ease| ease.high < -2.0 * NEGLIGIBLE);
        let unreachable_from_ms =
            holds_from(&|ms| clearly_harder(ms) && shortfall(ms) > NEGLIGIBLE);
        let falls_short = unreachable_from_ms.is_some() || shortfall(top_ms) > TOLERANCE;
        let short_from_ms = holds_from(&|ms| shortfall(ms) > NEGLIGIBLE).filter(|_| falls_short);

        let vague = |ms: &f64| {
            Z_95 * surface.error(*ms, surface.position_for(*ms, 0.0)) > WIDEST_USEFUL_MARGIN
        };
        let within_reach = || {
            latencies_ms
                .iter()
                .copied()
                .take_while(|&ms| short_from_ms.is_none_or(|from| ms < from))
        };
        let has_room = |ms| ease(&self.at_limit, ms).is_some_and(|ease| ease.low > 0.0);
        let unproven_from_ms = within_reach().find(|ms| vague(ms) && !has_room(*ms));
        let undecided_from_ms = short_from_ms.filter(|_| unreachable_from_ms.is_none());
        Reach {
            max_latency_ms: top_ms,
            reachable_up_to_ms: unproven_from_ms.or(short_from_ms).map_or(top_ms, before),
            unreachable_from_ms,
            uncertain_from_ms: within_reach().find(vague).or(undecided_from_ms),
        }
    }
}

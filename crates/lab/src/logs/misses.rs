//! Calibrating from miss distances: the radius at each latency that keeps the local hit rate.
//!
//! People could not see this hitbox, so it restores how often they hit, not how soon.

use lagfair::spec::Mode;
use lagfair::trial::{Attribute, Greeting, HelpChoice, HelpRange, Score};
use lagfair_stats::{self as stats, Estimate};

use super::balance::adjust_for_players;
use super::levels::Levels;
use super::shots::Shots;
use super::{LogOptions, RoundLog};
use crate::error::{LogProblem, OptionsError, Result, require};
use crate::latencies::{CURVE_STEPS, round_latencies};
use crate::model::{ModelBias, Observation};
use crate::result::{
    Calibration, CurvePoint, FittedCurve, ObservedMean, Precision, Reach, Series, Subject,
};

/// With fewer shots than this at a latency, their quantiles mean nothing.
const MIN_SHOTS: usize = 10;
/// Outside this range of local hit rates, the radius is probably in the wrong unit.
const USEFUL_HIT_RATES: std::ops::RangeInclusive<f64> = 0.02..=0.995;
/// A miss counts as at most this many radii, which keeps the arithmetic finite.
const MAX_MISS: f64 = 1e6;
/// Where the 95% margin of a factor is wider than this share of it, the data cannot tell.
const MAX_USEFUL_MARGIN: f64 = 0.25;
/// The range of help goes at least this far, so that it is never empty.
const MIN_FACTOR_LIMIT: f64 = 1.5;

/// Finds the factor on `radius` that keeps people's hit rate at parity, for the group named
/// `group`.
/// The log's scores are the distances by which shots missed the centre.
///
/// # Errors
///
/// Fails if a latency has too few shots, or if nearly all or nearly none of the local shots hit.
pub fn calibrate_misses(
    mut log: RoundLog,
    radius: f64,
    group: &str,
    options: &LogOptions,
) -> Result<Calibration> {
    require(radius > 0.0 && radius.is_finite(), OptionsError::Radius)?;
    let is_rate = |rate: f64| rate > 0.0 && rate < 1.0;
    require(options.target.is_none_or(is_rate), OptionsError::TargetHitRate)?;
    log.prepare(options)?;
    let mut observations = log.observations();
    for observation in &mut observations {
        // A timing error has a sign, and early is as much a miss as late.
        observation.score = (observation.score.abs() / radius).min(MAX_MISS);
    }
    let levels = Levels::of_latencies(observations.iter().map(|each| each.latency_ms));
    adjust_for_players(&mut observations, &levels);
    let shots = Shots::new(&observations, &levels, options.seed);
    let latencies_ms = [&[0.0], &levels.means[..]].concat();
    require_usable(&log, &shots, &latencies_ms, radius)?;
    let max_ms = log.max_ms(options)?.min(latencies_ms[latencies_ms.len() - 1]);

    let score = Score::higher("hit rate");
    let needed = shots.needed(&latencies_ms, options.target);
    let range = range_for(&log, group, radius, &needed, options)?;
    let limit = range.scales_at(1.0)[group] / range.scales_at(0.0)[group];
    let levels = MeasuredLevels::new(&shots, latencies_ms, needed, limit);
    let mut row_latencies_ms = levels.latencies_ms.clone();
    row_latencies_ms.push(max_ms);
    let curve = levels.curve(&shots, &range, max_ms, options.target);
    let subject = Subject {
        name: &log.name,
        source: log.source,
        score: &score,
        range: &range,
        base: &options.profile,
    };
    let mut calibration = Calibration::new(&subject, curve, &row_latencies_ms)?;

    calibration.observed = levels.observed(&shots, &range, max_ms);
    if shots.resamples_people {
        calibration.by_skill = levels.by_skill(&shots, &observations, max_ms);
    } else {
        let note = "The intervals cover the luck of these few people's shots, not how other \
            people may differ.";
        log.notes.push(note.to_owned());
    }
    let note = "A hitbox that people cannot see restores their hit rate, not the time that they \
        take to aim.";
    log.notes.push(note.to_owned());
    calibration.notes.append(&mut log.notes);
    calibration.precision = Precision::of_rows(
        &calibration,
        ModelBias::NONE,
        observations.len(),
        log.by_player().count(),
    );
    calibration.trials = observations.len();
    Ok(calibration)
}

fn require_usable(log: &RoundLog, shots: &Shots, latencies_ms: &[f64], radius: f64) -> Result<()> {
    for (level, &latency_ms) in latencies_ms.iter().enumerate() {
        let count = shots.count_at(level);
        if count < MIN_SHOTS {
            let problem = LogProblem::TooFewShots { latency_ms, shots: count, needed: MIN_SHOTS };
            return Err(log.error(None, problem));
        }
    }
    let hit_rate = shots.hit_rate(0, 1.0, &shots.equal_weights());
    if !USEFUL_HIT_RATES.contains(&hit_rate) {
        let column = log.score.name.clone();
        return Err(log.error(None, LogProblem::NoHitRate { hit_rate, radius, column }));
    }
    Ok(())
}

/// Returns a range that holds every factor that may be needed, unless the profile has a lower
/// limit.
fn range_for(
    log: &RoundLog,
    group: &str,
    radius: f64,
    needed: &[Estimate],
    options: &LogOptions,
) -> Result<HelpRange> {
    let limit = needed.iter().map(|factor| factor.high).fold(MIN_FACTOR_LIMIT, f64::max).ceil();
    let profile = options.profile.profile();
    let own = profile.groups().iter().find(|each| each.name == group);
    // An offset is added to the radius, so it is in the radius's own unit.
    let neutral = if own.is_some_and(|own| own.mode == Mode::Offset) { radius } else { 1.0 };
    let targets = own.and_then(|own| own.targets.clone());
    let attribute =
        Attribute { neutral, min: neutral, targets, ..Attribute::larger(group, limit * neutral) };
    let greeting = Greeting::new(&log.name, [attribute], log.score.clone());
    let choice = HelpChoice {
        attributes: vec![group.to_owned()],
        variables: options.variables.clone(),
        ..Default::default()
    };
    Ok(HelpRange::new(&greeting, profile, &choice)?)
}

/// What the shots show at each latency level. Local play comes first.
struct MeasuredLevels {
    latencies_ms: Vec<f64>,
    /// The factor that restores the hit rate.
    needed: Vec<Estimate>,
    /// The largest factor that the profile allows.
    limit: f64,
    /// The factor that the profile gives.
    given: Vec<f64>,
    /// The hit rate without help, as a ratio to local play.
    unhelped: Vec<Estimate>,
    /// The hit rate with the profile's factor, as a ratio to local play.
    helped: Vec<Estimate>,
}

impl MeasuredLevels {
    fn new(shots: &Shots, latencies_ms: Vec<f64>, needed: Vec<Estimate>, limit: f64) -> Self {
        let given: Vec<f64> = needed.iter().map(|factor| factor.value.min(limit)).collect();
        let unhelped = shots.bootstrap(|weights| shots.ratios(&vec![1.0; given.len()], weights));
        let helped = shots.bootstrap(|weights| shots.ratios(&given, weights));
        Self { latencies_ms, needed, limit, given, unhelped, helped }
    }

    /// Joins one figure for each level by a smooth curve, and reads that curve at `latency_ms`.
    fn interpolate_at(&self, figures: &[Estimate], latency_ms: f64) -> Estimate {
        let read = |part: fn(&Estimate) -> f64| {
            let parts: Vec<f64> = figures.iter().map(part).collect();
            stats::steffen_interpolate(&self.latencies_ms, &parts, latency_ms)
        };
        Estimate {
            value: read(|each| each.value),
            low: read(|each| each.low),
            high: read(|each| each.high),
        }
    }

    /// Returns the share of the most help that gives this factor, or else the most.
    fn position_of(&self, range: &HelpRange, factor: f64) -> f64 {
        let factor = factor.min(self.limit);
        match range.groups()[0].mode {
            Mode::Factor => libm::log(factor) / libm::log(self.limit),
            Mode::Offset => (factor - 1.0) / (self.limit - 1.0),
        }
    }

    fn curve(
        &self,
        shots: &Shots,
        range: &HelpRange,
        max_ms: f64,
        target: Option<f64>,
    ) -> FittedCurve {
        let needed_at = |latency_ms: f64| self.interpolate_at(&self.needed, latency_ms);
        let fine_ms = round_latencies(max_ms, 10 * CURVE_STEPS);
        let reachable = fine_ms.iter().take_while(|&&ms| needed_at(ms).value <= self.limit);
        let reachable_up_to_ms = reachable.last().copied().unwrap_or(0.0);

        let mut curve_ms =
            [&round_latencies(max_ms, CURVE_STEPS), &self.latencies_ms[..], &[reachable_up_to_ms]]
                .concat();
        curve_ms.retain(|&latency_ms| latency_ms <= max_ms);
        curve_ms.sort_by(f64::total_cmp);
        curve_ms.dedup();
        let point = |&latency_ms: &f64| {
            let position = needed_at(latency_ms).map(|factor| self.position_of(range, factor));
            let unhelped = self.interpolate_at(&self.unhelped, latency_ms);
            CurvePoint::new(
                latency_ms,
                range,
                position,
                unhelped,
                self.interpolate_at(&self.helped, latency_ms),
            )
        };
        let is_vague =
            |ms: &f64| needed_at(*ms).margin() > MAX_USEFUL_MARGIN * needed_at(*ms).value;
        let unreachable_from_ms =
            fine_ms.iter().copied().find(|&ms| needed_at(ms).low > self.limit);
        let is_undecided = reachable_up_to_ms < max_ms && unreachable_from_ms.is_none();
        let reach = Reach {
            max_latency_ms: max_ms,
            reachable_up_to_ms,
            unreachable_from_ms,
            uncertain_from_ms: curve_ms
                .iter()
                .copied()
                .find(is_vague)
                .or(is_undecided.then_some(reachable_up_to_ms)),
        };
        let local_score = shots.bootstrap(|weights| vec![shots.hit_rate(0, 1.0, weights)])[0];
        FittedCurve {
            points: curve_ms.iter().map(point).collect(),
            reach,
            claimed_up_to_ms: reachable_up_to_ms,
            local_score,
            goal: target.map_or(1.0, |target| target / local_score.value),
            notes: Vec::new(),
            tail: Vec::new(),
        }
    }

    /// Returns the hit rates without help. The curve goes through them, so they are also the fit.
    fn observed(&self, shots: &Shots, range: &HelpRange, max_ms: f64) -> Vec<ObservedMean> {
        let mean = |(level, &latency_ms): (usize, &f64)| ObservedMean {
            latency_ms,
            scales: range.scales_at(0.0),
            rounds: shots.count_at(level),
            observed: self.unhelped[level],
            fitted: self.unhelped[level],
        };
        self.latencies_ms.iter().take_while(|&&ms| ms <= max_ms).enumerate().map(mean).collect()
    }

    /// Returns the hit rates of the weaker and the stronger half of the people.
    fn by_skill(&self, shots: &Shots, observations: &[Observation], max_ms: f64) -> Vec<Series> {
        let factor_at: Vec<(f64, f64)> =
            self.latencies_ms.iter().copied().zip(self.given.clone()).collect();
        // Ranking by all of a person's shots lets luck favour no latency over another.
        let is_hit =
            |shot: &Observation| shot.score <= stats::interpolate(&factor_at, shot.latency_ms);
        let skill =
            |own: &[Observation]| stats::average(own.iter().map(|shot| f64::from(is_hit(shot))));
        let skills: Vec<f64> =
            observations.chunk_by(|a, b| a.block == b.block).map(skill).collect();
        let median = stats::quantile(&mut skills.clone(), 0.5);
        let series = |name: &str, is_stronger: bool| {
            let ratios = shots.bootstrap(|weights| {
                let in_half = |(weight, &skill): (&f64, &f64)| {
                    weight * f64::from((skill > median) == is_stronger)
                };
                let weights: Vec<f64> = weights.iter().zip(&skills).map(in_half).collect();
                shots.ratios(&self.given, &weights)
            });
            let points = self.latencies_ms.iter().copied().zip(ratios).skip(1);
            let points =
                points.filter(|(ms, ratio)| *ms <= max_ms && ratio.value.is_finite()).collect();
            Series { name: name.to_owned(), points }
        };
        vec![series("Weaker half", false), series("Stronger half", true)]
    }
}

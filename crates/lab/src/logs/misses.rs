//! From miss distances: the radius at each latency that keeps the hit rate of local play.
//!
//! People could not see this hitbox, so it restores how often they hit, not how soon.

use lagfair::trial::{Attribute, Score};
use rand::RngExt;
use rayon::prelude::*;

use super::balance::even_out;
use super::{Levels, Log, LogOptions, VALUE};
use crate::calibrate::conclusion::round_latencies;
use crate::calibrate::result::{Calibration, CurvePoint, Reach, Row, Series, Source};
use crate::cast::Cast;
use crate::error::{Result, require};
use crate::model::Observation;
use crate::path::HelpPath;
use crate::stats::{self, Estimate};

const RESAMPLES: u64 = 400;
const FEWEST_SHOTS: usize = 10;
/// With fewer people than this, shots are resampled instead, and the intervals cover only them.
const FEWEST_PLAYERS: usize = 5;
/// Where a factor is known no better than this share of itself, the data cannot tell.
const WIDEST_USEFUL_MARGIN: f64 = 0.25;

/// One level's shots, from the nearest to the widest: the miss in radii, and who it is counted under.
type Shots = Vec<(f64, usize)>;

/// Finds the factor on `radius` that keeps people's hit rate at parity.
pub fn calibrate_misses(
    log: &Log,
    miss_column: &str,
    radius: f64,
    options: &LogOptions,
) -> Result<Calibration> {
    require(radius > 0.0 && radius.is_finite(), "the radius must be above 0")?;
    require(
        options.target.is_none_or(|rate| rate > 0.0 && rate < 1.0),
        "the target must be a hit rate between 0 and 1",
    )?;
    let mut read = log.read(miss_column, None)?;
    read.table.require_within(VALUE, -1e6 * radius..=1e6 * radius)?;
    let levels = Levels::of(&read.rows);
    let top_ms = read.top_ms(options)?.min(levels.latencies_ms[levels.latencies_ms.len() - 1]);
    read.pool_if_unpaired();
    // A timing error has a sign, and early is as much a miss as late.
    read.rows.iter_mut().for_each(|row| row.score = row.score.abs() / radius);
    even_out(&mut read.rows, &levels);

    let players = read.rows[read.rows.len() - 1].block + 1;
    let units = if players < FEWEST_PLAYERS { read.rows.len() } else { players };
    let mut shots = vec![Shots::new(); levels.latencies_ms.len() + 1];
    for (index, row) in read.rows.iter().enumerate() {
        shots[levels.index(row.latency_ms)]
            .push((row.score, if units == players { row.block } else { index }));
    }
    shots.iter_mut().for_each(|level| level.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let latencies_ms = [&[0.0], &levels.latencies_ms[..]].concat();
    if let Some((latency_ms, few)) =
        latencies_ms.iter().zip(&shots).find(|(_, shots)| shots.len() < FEWEST_SHOTS)
    {
        let cause = format!(
            "there are only {} shots at {latency_ms} ms, and each latency needs {FEWEST_SHOTS}",
            few.len()
        );
        return Err(read.table.fault(None, cause).into());
    }
    let local_rate = hit_rate(&shots[0], 1.0, &vec![1.0; units]);
    if !(0.02..=0.995).contains(&local_rate) {
        let cause = format!(
            "{:.1}% of local shots fall within a radius of {radius}, which leaves nothing to match. Is the radius in the unit of `{miss_column}`?",
            local_rate * 100.0
        );
        return Err(read.table.fault(None, cause).into());
    }

    let sample = Sample { shots, units, seed: options.seed, target: options.target };
    let mut calibration =
        sample.calibration(&log.name(), &options.attribute, &latencies_ms, top_ms)?;
    if units == players {
        calibration.by_skill = sample.by_skill(&read.rows, &latencies_ms, top_ms);
    } else {
        read.notes.push("The intervals cover the luck of these few people's shots, not how other people may differ.".to_owned());
    }
    read.notes.push("A hitbox that people cannot see restores their hit rate, not the time that they take to aim.".to_owned());
    Ok(Calibration { trials: read.rows.len(), notes: read.notes, ..calibration })
}

fn hit_rate(shots: &Shots, factor: f64, weights: &[f64]) -> f64 {
    let weight = |shots: &[(f64, usize)]| shots.iter().map(|shot| weights[shot.1]).sum::<f64>();
    weight(&shots[..shots.partition_point(|shot| shot.0 <= factor * (1.0 + 1e-9))]) / weight(shots)
}

fn factor_for(shots: &Shots, rate: f64, weights: &[f64]) -> f64 {
    let mut wanted = rate * shots.iter().map(|shot| weights[shot.1]).sum::<f64>() - 1e-9;
    let last_hit = shots.iter().find(|shot| {
        wanted -= weights[shot.1];
        wanted <= 0.0
    });
    last_hit.map_or(f64::NAN, |shot| shot.0)
}

struct Sample {
    shots: Vec<Shots>,
    /// How many people, or shots, there are to resample.
    units: usize,
    seed: u64,
    target: Option<f64>,
}

impl Sample {
    /// `statistic` of the units' weights, with percentile intervals from resampling the units.
    fn bootstrap(&self, statistic: impl Fn(&[f64]) -> Vec<f64> + Sync) -> Vec<Estimate> {
        let resample = |index: u64| {
            let (mut rng, mut weights) = (
                Cast::new(self.seed.wrapping_mul(RESAMPLES).wrapping_add(index)).rng,
                vec![0.0; self.units],
            );
            (0..self.units).for_each(|_| weights[rng.random_range(0..self.units)] += 1.0);
            statistic(&weights)
        };
        let resamples: Vec<Vec<f64>> = (0..RESAMPLES).into_par_iter().map(resample).collect();
        let estimate = |(index, value): (usize, f64)| {
            let mut values: Vec<f64> = resamples
                .iter()
                .map(|each| each[index])
                .filter(|value| value.is_finite())
                .chain([value])
                .collect();
            Estimate {
                value,
                low: stats::quantile(&mut values, 0.025).min(value),
                high: stats::quantile(&mut values, 0.975).max(value),
            }
        };
        statistic(&vec![1.0; self.units]).into_iter().enumerate().map(estimate).collect()
    }

    /// Each level's factor, never below 1 or below the level before.
    fn factors(&self, weights: &[f64]) -> Vec<f64> {
        let rate = self.target.unwrap_or_else(|| hit_rate(&self.shots[0], 1.0, weights));
        let lagged = self.shots[1..].iter().map(|shots| factor_for(shots, rate, weights));
        std::iter::once(1.0)
            .chain(stats::never_falling(lagged).into_iter().map(|factor| factor.max(1.0)))
            .collect()
    }

    /// Each level's hit rate with its factor, as a ratio to local play's.
    fn ratios(&self, factors: &[f64], weights: &[f64]) -> Vec<f64> {
        let local = hit_rate(&self.shots[0], 1.0, weights);
        self.shots
            .iter()
            .zip(factors)
            .map(|(shots, &factor)| hit_rate(shots, factor, weights) / local)
            .collect()
    }

    fn calibration(
        &self,
        subject: &str,
        attribute: &str,
        latencies_ms: &[f64],
        top_ms: f64,
    ) -> Result<Calibration> {
        let factors = self.bootstrap(|weights| self.factors(weights));
        let chosen: Vec<f64> = factors.iter().map(|factor| factor.value).collect();
        let unhelped = self.bootstrap(|weights| self.ratios(&vec![1.0; chosen.len()], weights));
        let helped = self.bootstrap(|weights| self.ratios(&chosen, weights));
        let limit = factors.iter().map(|factor| factor.high).fold(1.5, f64::max).ceil();
        let path = HelpPath::straight(vec![Attribute::larger(attribute, limit)]);

        let mut curve_ms = [&round_latencies(top_ms, 25), latencies_ms].concat();
        curve_ms.retain(|&latency_ms| latency_ms <= top_ms);
        curve_ms.sort_by(f64::total_cmp);
        curve_ms.dedup();
        let point = |latency_ms: f64| {
            let between = |levels: &[Estimate]| {
                let part = |of: fn(&Estimate) -> f64| {
                    stats::smooth_between(
                        latencies_ms,
                        &levels.iter().map(of).collect::<Vec<_>>(),
                        latency_ms,
                    )
                };
                Estimate {
                    value: part(|each| each.value),
                    low: part(|each| each.low),
                    high: part(|each| each.high),
                }
            };
            let position = between(&factors).map(|factor| path.position(factor));
            CurvePoint::new(latency_ms, &path, position, between(&unhelped), between(&helped))
        };
        let curve: Vec<CurvePoint> = curve_ms.into_iter().map(point).collect();
        let in_table = |point: &&CurvePoint| {
            point.latency_ms == top_ms || latencies_ms.contains(&point.latency_ms)
        };
        let rows = curve.iter().filter(in_table).map(Row::from).collect();

        let vague = |point: &&CurvePoint| {
            point
                .scales
                .values()
                .any(|factor| factor.margin() > WIDEST_USEFUL_MARGIN * factor.value)
        };
        let uncertain_from_ms = curve.iter().find(vague).map(|point| point.latency_ms);
        let reach = Reach {
            max_latency_ms: top_ms,
            reachable_up_to_ms: top_ms,
            unreachable_from_ms: None,
            uncertain_from_ms,
        };
        let local_score = self.bootstrap(|weights| vec![hit_rate(&self.shots[0], 1.0, weights)])[0];
        let goal = self.target.map_or(1.0, |target| target / local_score.value);
        let calibration = Calibration::new(
            subject,
            Source::Logged,
            Score::higher("hit rate"),
            &path,
            reach,
            curve,
            rows,
        )?;
        Ok(Calibration { local_score, goal, ..calibration })
    }

    fn by_skill(&self, rows: &[Observation], latencies_ms: &[f64], top_ms: f64) -> Vec<Series> {
        let factors = self.factors(&vec![1.0; self.units]);
        let factor_at: Vec<(f64, f64)> =
            latencies_ms.iter().copied().zip(factors.iter().copied()).collect();
        // Ranking by all of a person's shots lets luck favour no latency over another.
        let skill = |shots: &[Observation]| {
            stats::average(shots.iter().map(|shot| {
                f64::from(shot.score <= stats::interpolate(&factor_at, shot.latency_ms))
            }))
        };
        let skills: Vec<f64> = rows.chunk_by(|a, b| a.block == b.block).map(skill).collect();
        let middle = stats::quantile(&mut skills.clone(), 0.5);
        let series = |(name, stronger): (&str, bool)| {
            let ratios = self.bootstrap(|weights| {
                let in_half = weights
                    .iter()
                    .zip(&skills)
                    .map(|(weight, &skill)| weight * f64::from((skill > middle) == stronger));
                self.ratios(&factors, &in_half.collect::<Vec<_>>())
            });
            let points = latencies_ms.iter().copied().zip(ratios).skip(1);
            Series {
                name: name.to_owned(),
                points: points
                    .filter(|(ms, ratio)| *ms <= top_ms && ratio.value.is_finite())
                    .collect(),
            }
        };
        [("Weaker half", false), ("Stronger half", true)].into_iter().map(series).collect()
    }
}

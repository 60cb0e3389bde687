//! Calibrating from scored rounds that people played at several latencies and scales.

use super::levels::Levels;
use super::{LogOptions, RoundLog, observed, outliers, placement};
use crate::conclusion::Evidence;
use crate::error::Result;
use crate::latencies::{TABLE_ROWS, round_latencies};
use crate::measure::Measure;
use crate::model::{Link, Observation, Surface};
use crate::result::{Calibration, Series, Subject};
use crate::stats::{self, Estimate};

const MIN_PLAYERS_TO_SPLIT: usize = 6;

/// Finds the curve that keeps people's score at parity, never beyond the scales that they played.
///
/// # Errors
///
/// Fails if the log has no local play or no help, or if help clearly made the game harder.
pub fn calibrate_rounds(mut log: RoundLog, options: &LogOptions) -> Result<Calibration> {
    let measure = Measure::named(log.score.clone(), &options.score)?;
    measure.check_target(options.target)?;
    log.prepare(options)?;
    let top_ms = log.top_ms(options)?;
    let mut observations = log.observations();
    let range = placement::place(&log, &mut observations, &measure, options)?;
    outliers::handle_wild_scores(&mut log, &mut observations, !options.keep_outliers);

    let link = Link::new(&measure, &observations)?;
    let goal = options.target.map_or(Estimate::exact(0.0), |target| link.effect_of(target));
    let surface = Surface::near_goal(&observations, link, goal);
    let levels = Levels::of_latencies(observations.iter().map(|each| each.latency_ms));
    let mut row_latencies_ms =
        if levels.is_binned { round_latencies(top_ms, TABLE_ROWS) } else { levels.means };
    row_latencies_ms.retain(|&latency_ms| latency_ms < top_ms);
    row_latencies_ms.push(top_ms);

    let evidence = Evidence::new(&surface, &observations, top_ms).cross_check();
    let expects_help = log.scales.iter().any(|scale| scale.declared.is_some());
    let curve = evidence.curve(&range, &row_latencies_ms, expects_help)?;
    let subject = Subject {
        name: &log.name,
        source: log.source,
        score: &measure.score,
        range: &range,
        base: &options.profile,
    };
    let mut calibration = Calibration::new(&subject, curve, &row_latencies_ms)?;
    calibration.by_skill = by_skill(&observations, &measure, &calibration).unwrap_or_default();
    calibration.observed =
        observed::means(&observations, evidence.landscape(), link, &measure, &range);
    calibration.notes.append(&mut log.notes);
    calibration.trials = observations.len();
    Ok(calibration)
}

/// Fits each half of the players on its own, and reads off its score on everyone's curve.
fn by_skill(
    observations: &[Observation],
    measure: &Measure,
    calibration: &Calibration,
) -> Option<Vec<Series>> {
    let mut players: Vec<&[Observation]> =
        observations.chunk_by(|a, b| a.block == b.block).collect();
    if players.len() < MIN_PLAYERS_TO_SPLIT {
        return None;
    }
    // Ranking by all of a person's rounds lets luck favour no condition over another.
    let skill = |rounds: &[Observation]| {
        measure.sign() * stats::average(rounds.iter().map(|round| round.score))
    };
    players.sort_by(|a, b| skill(a).total_cmp(&skill(b)));
    let is_row =
        |latency_ms: f64| calibration.rows[1..].iter().any(|row| row.latency_ms == latency_ms);
    let series = |name: &str, half: &[&[Observation]]| {
        let rounds = half.concat();
        let link = Link::new(measure, &rounds).ok()?;
        let surface = Surface::near_goal(&rounds, link, link.effect_of_ratio(calibration.goal));
        let mut points = Vec::new();
        for point in calibration.curve.iter().filter(|point| is_row(point.latency_ms)) {
            let effect = surface.effect(point.latency_ms, point.position());
            points.push((point.latency_ms, effect.map(|effect| link.ratio(effect))));
        }
        Some(Series { name: name.to_owned(), points })
    };
    let (weaker, stronger) = players.split_at(players.len().div_ceil(2));
    Some(vec![series("Weaker half", weaker)?, series("Stronger half", stronger)?])
}

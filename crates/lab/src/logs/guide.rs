//! Finds the prior: what was believed about the curve before a log's rounds were played.

use lagfair::Profile;
use lagfair_fit::Prior;

use super::placement::{MAX_PRIOR_MS, Placement};
use super::{LogOptions, RoundLog};
use crate::result::StartingPoint;

/// An earlier curve is read at every this many ms.
const STEP_MS: usize = 5;

/// Returns a profile's curves as a prior, if they give any help by `max_ms` in the log's groups.
pub(super) fn curve_of(
    profile: &Profile,
    placement: &Placement,
    options: &LogOptions,
    max_ms: f64,
) -> Option<Prior> {
    let point = |ms: u32| {
        Some((f64::from(ms), placement.position_under(profile, &options.variables, ms.into())?))
    };
    let points = (0..=MAX_PRIOR_MS.max(max_ms) as u32).step_by(STEP_MS).map(point);
    Some(Prior::curve(points.collect::<Option<_>>()?)).filter(|prior| prior.help(max_ms) > 0.0)
}

/// Returns the curve that a log's rounds played, where each latency had one amount of help.
pub(super) fn as_played(log: &RoundLog, placement: &Placement) -> Prior {
    let lagged = log.sample().filter(|round| round.latency_ms > 0.0);
    let mut points: Vec<(f64, f64)> =
        lagged.map(|round| (round.latency_ms, placement.position_of(log, round))).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points.dedup_by_key(|point| point.0);
    Prior::curve(points)
}

/// Returns the best prior that there is, and where it comes from.
pub(super) fn prior(
    placement: &Placement,
    options: &LogOptions,
    max_ms: f64,
) -> Option<(Prior, StartingPoint)> {
    let Some(guide) = &options.guide else {
        let prior = curve_of(options.profile.profile(), placement, options, max_ms)?;
        return Some((prior, StartingPoint::Profile));
    };
    let game = guide.game.clone();
    if let Some(prior) = curve_of(&guide.profile, placement, options, max_ms) {
        return Some((prior, StartingPoint::Bot { game }));
    }
    // Another game scales other things, so only the shape of its curve carries over.
    let shape = Prior::shape(guide.shape.clone());
    (shape.help(max_ms) > 0.0).then_some((shape, StartingPoint::ShapeOf { game }))
}

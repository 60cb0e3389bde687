//! Works out the range of help that a log covers, and how much of it each round had.

use lagfair::Profile;
use lagfair::spec::Mode;
use lagfair::trial::{Attribute, Easier, Greeting, HelpChoice, HelpRange, Values};

use super::LogOptions;
use super::error::LogProblem;
use super::record::RoundLog;
use crate::error::Result;
use crate::measure::Measure;
use crate::model::{Link, Observation, Surface};
use crate::stats;

/// Several groups' way through a log is described by this many steps.
const PATH_STEPS: u32 = 48;
/// A group may step back by this share of its range while the others go on. Logs round their values.
const PATH_TOLERANCE: f64 = 0.03;

/// One logged scale that varied.
struct Axis {
    /// Its index among the log's scales.
    column: usize,
    /// It runs from neutral to the most help in the log.
    attribute: Attribute,
}

impl Axis {
    fn moves_by_ratios(&self) -> bool {
        self.attribute.neutral > 0.0 && self.attribute.min > 0.0
    }

    /// Returns 0 for the neutral value and 1 for the most help. Below 0 the game was made harder.
    fn share_of(&self, value: f64) -> f64 {
        let neutral = self.attribute.neutral;
        let limit = self.attribute.limit();
        if self.moves_by_ratios() {
            libm::log(value / neutral) / libm::log(limit / neutral)
        } else {
            (value - neutral) / (limit - neutral)
        }
    }

    fn value_at(&self, share: f64) -> f64 {
        let neutral = self.attribute.neutral;
        let limit = self.attribute.limit();
        let value = if self.moves_by_ratios() {
            neutral * libm::pow(limit / neutral, share)
        } else {
            neutral + (limit - neutral) * share
        };
        if share >= 1.0 { limit } else { value.clamp(neutral.min(limit), neutral.max(limit)) }
    }
}

/// Returns the range that the curve may use, and sets the position of each observation within it.
///
/// The range ends at the most help in the log, or at a limit of the profile if that comes first.
/// Rounds past such a limit still inform the fit, and have positions above 1.
pub(super) fn place(
    log: &RoundLog,
    observations: &mut [Observation],
    measure: &Measure,
    options: &LogOptions,
) -> Result<HelpRange> {
    let profile = options.profile.profile();
    let axes = axes(log, observations, measure, profile)?;
    let paths = set_positions(log, &axes, observations)?;

    let attributes: Vec<Attribute> = axes.iter().map(|axis| axis.attribute.clone()).collect();
    let greeting = Greeting::new(&log.name, attributes, measure.score.clone());
    let names = axes.iter().map(|axis| axis.attribute.name.clone()).collect();
    let mut choice = HelpChoice {
        attributes: names,
        variables: options.variables.clone(),
        ..Default::default()
    };
    let allowed = HelpRange::new(&greeting, profile, &choice)?.scales_at(1.0);

    // The path ends where the first group meets its limit.
    let mut end = 1.0_f64;
    for (axis, path) in axes.iter().zip(&paths) {
        let limit = axis.share_of(allowed[&axis.attribute.name]);
        if limit < 1.0 - 1e-9 {
            let inverse: Vec<(f64, f64)> =
                path.iter().map(|&(position, share)| (share, position)).collect();
            end = end.min(stats::interpolate(&inverse, limit));
        }
    }
    if axes.len() > 1 {
        let waypoint = |step: u32| -> Values {
            let position = end * f64::from(step) / f64::from(PATH_STEPS);
            let value = |(axis, path): (&Axis, &Vec<(f64, f64)>)| {
                (axis.attribute.name.clone(), axis.value_at(stats::interpolate(path, position)))
            };
            axes.iter().zip(&paths).map(value).collect()
        };
        choice.waypoints = (1..=PATH_STEPS).map(waypoint).collect();
    }
    for observation in observations {
        observation.position /= end.max(1e-6);
    }
    Ok(HelpRange::new(&greeting, profile, &choice)?)
}

/// Sets each round's position to the mean of its groups' shares. Returns, for each group, its share
/// at each position.
fn set_positions(
    log: &RoundLog,
    axes: &[Axis],
    observations: &mut [Observation],
) -> Result<Vec<Vec<(f64, f64)>>> {
    let share = |round: usize, axis: &Axis| axis.share_of(log.rounds[round].scales[axis.column]);
    for (round, observation) in observations.iter_mut().enumerate() {
        observation.position = stats::average(axes.iter().map(|axis| share(round, axis)));
    }
    if axes.len() == 1 {
        return Ok(vec![vec![(0.0, 0.0), (1.0, 1.0)]]);
    }
    let mut by_help: Vec<usize> = (0..observations.len()).collect();
    by_help.sort_by(|&a, &b| observations[a].position.total_cmp(&observations[b].position));

    let mut paths = Vec::new();
    for axis in axes {
        let mut path: Vec<(f64, f64)> = Vec::new();
        for &round in &by_help {
            let point = (observations[round].position, share(round, axis));
            let furthest = path.last().map_or(point.1, |last| last.1);
            if point.1 < furthest - PATH_TOLERANCE {
                let names = axes.iter().map(|axis| axis.attribute.name.clone()).collect();
                return Err(log.error(log.rounds[round].line, LogProblem::GroupsMovedApart(names)));
            }
            if path.last().is_none_or(|last| point != *last) {
                path.push((point.0, point.1.max(furthest)));
            }
        }
        paths.push(path);
    }
    Ok(paths)
}

/// Returns the scales that varied, each with the direction in which it helps.
fn axes(
    log: &RoundLog,
    observations: &[Observation],
    measure: &Measure,
    profile: &Profile,
) -> Result<Vec<Axis>> {
    let in_profile = HelpRange::attributes_of(profile);
    let mut axes = Vec::new();
    let mut neutrals = Vec::new();
    for (column, scale) in log.scales.iter().enumerate() {
        let values = || log.rounds.iter().map(|round| round.scales[column]);
        let min = values().fold(f64::MAX, f64::min);
        let max = values().fold(f64::MIN, f64::max);
        let declared =
            scale.declared.as_ref().or(in_profile.iter().find(|group| group.name == scale.name));
        let neutral =
            declared.map_or(if min > 0.0 { 1.0 } else { 0.0 }, |declared| declared.neutral);
        neutrals.push(neutral);
        if min == neutral && max == neutral {
            continue;
        }
        let targets = declared.and_then(|declared| declared.targets.clone());
        let name = scale.name.clone();
        let attribute = Attribute { name, easier: Easier::Larger, min, max, neutral, targets };
        let declared_way =
            declared.filter(|declared| declared.min < declared.max).map(|declared| declared.easier);
        axes.push((Axis { column, attribute }, declared_way));
    }
    require_help_and_local_play(log, &neutrals, axes.first().map(|(axis, _)| axis))?;

    let mut directed = Vec::new();
    for (mut axis, declared_way) in axes {
        let Attribute { min, max, neutral, .. } = axis.attribute;
        axis.attribute.easier = match declared_way {
            _ if max == neutral => Easier::Smaller,
            _ if min == neutral => Easier::Larger,
            Some(easier) => easier,
            None => easier_by_scores(log, &axis, observations, measure)?,
        };
        directed.push(axis);
    }
    Ok(directed)
}

/// Finds out which way helps, for a scale that the log has on both sides of its neutral value.
fn easier_by_scores(
    log: &RoundLog,
    axis: &Axis,
    observations: &[Observation],
    measure: &Measure,
) -> Result<Easier> {
    let mut placed = observations.to_vec();
    for (observation, round) in placed.iter_mut().zip(&log.rounds) {
        observation.position = axis.share_of(round.scales[axis.column]);
    }
    let surface = Surface::overall(&placed, Link::new(measure, &placed)?);
    Ok(if surface.ease_from_help(0.5).value >= 0.0 { Easier::Larger } else { Easier::Smaller })
}

fn require_help_and_local_play(
    log: &RoundLog,
    neutrals: &[f64],
    first: Option<&Axis>,
) -> Result<()> {
    let Some(first) = first else {
        let name = log.scales.first().map_or("the scale", |scale| &scale.name);
        let neutral = neutrals.first().copied().unwrap_or(Mode::Factor.neutral());
        return Err(log.error(None, LogProblem::NoHelp(name.to_owned(), neutral)));
    };
    let unlagged = || log.rounds.iter().filter(|round| round.latency_ms == 0.0);
    if unlagged().any(|round| round.scales == neutrals) {
        return Ok(());
    }
    let mut values: Vec<f64> = unlagged().map(|round| round.scales[first.column]).collect();
    values.sort_by(|a, b| b.total_cmp(a));
    let most_common = values.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
    let problem = LogProblem::NoLocalPlay {
        column: first.attribute.name.clone(),
        neutral: first.attribute.neutral,
        example: most_common.map_or(1.0, |same| same[0]),
    };
    Err(log.error(None, problem))
}

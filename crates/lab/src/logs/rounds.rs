//! Calibrating from scored rounds that people played at several latencies and scales.

use lagfair::Profile;
use lagfair_fit::Prior;
use lagfair_stats::{self as stats, Estimate};

use super::axes::Axis;
use super::field::PlayedHelp;
use super::levels::Levels;
use super::placement::Placement;
use super::with_prior::{AT_LIMIT, GuidedLog, MAX_EXTRAPOLATION};
use super::{LogOptions, RoundLog, axes, field, guide, observed, outliers};
use crate::conclusion::Evidence;
use crate::error::Result;
use crate::guided::{Comparing, Guided};
use crate::measure::Measure;
use crate::model::{Design, Link, Observation, Surface};
use crate::result::{Calibration, FittedCurve, Precision, Series, Subject};

/// With fewer players than this, they are not split into a weaker and a stronger half.
const MIN_PLAYERS_TO_SPLIT: usize = 6;
/// Amounts of help that differ by no more than this share of the most that was played count as one.
const MAX_UNVARIED_HELP: f64 = 0.05;
/// The flexible models would take too long over a larger log than this.
const MAX_FLEXIBLE_ROUNDS: usize = 1_500_000;

/// Finds the curve that keeps people's score at parity.
///
/// If a bot's result or the profile gives a curve already, the rounds move that curve as far as
/// they support. Otherwise the curve never goes beyond the help that people played.
///
/// # Errors
///
/// Fails if the log has no local play or no help, or if help clearly made the game harder.
pub fn calibrate_rounds(mut log: RoundLog, options: &LogOptions) -> Result<Calibration> {
    let measure = Measure::named(log.score.clone(), &options.score)?;
    measure.check_target(options.target)?;
    log.prepare(options)?;
    if log.is_from_field || log.rounds.len() > MAX_FLEXIBLE_ROUNDS {
        return field::calibrate(log, &measure, options, PlayedHelp::MayVary);
    }
    let mut observations = log.observations();
    let axes = axes::find(&log, &measure, options.profile.profile())?;
    let played = Placement::new(&log, axes.clone(), 1.0, &Profile::default(), options)?;
    for (observation, round) in observations.iter_mut().zip(&log.rounds) {
        observation.position = played.position_of(&log, round);
    }
    outliers::handle_wild_scores(&mut log, &mut observations, !options.keep_outliers);
    if help_follows_latency(&observations) {
        // The flexible models would see the two cancel, and conclude that neither does anything.
        return field::calibrate(log, &measure, options, PlayedHelp::OneCurve);
    }

    let max_ms = log.max_ms(options)?;
    let link = Link::new(&measure, &observations)?;
    let goal = options.target.map_or(Estimate::exact(0.0), |target| link.effect_of(target));
    let surface = Surface::near_goal(&observations, link, goal, Design::Log);
    let evidence = Evidence::new(&surface, &observations, max_ms).cross_check();
    let row_latencies_ms =
        Levels::of_latencies(observations.iter().map(|each| each.latency_ms)).rows_up_to(max_ms);
    let expects_help = log.scales.iter().any(|scale| scale.declared.is_some());
    let flexible = FlexibleFit {
        curve: evidence.curve(&played.range, &row_latencies_ms, expects_help)?,
        log: &log,
        options,
        measure: &measure,
        played: &played,
        observations: &observations,
        evidence: &evidence,
        row_latencies_ms: &row_latencies_ms,
    };
    let mut calibration = match flexible.guided_result(axes)? {
        Some(calibration) => calibration,
        None => flexible.own_result()?,
    };
    calibration.observed =
        observed::means(&observations, evidence.landscape(), link, &measure, &played.range);
    calibration.notes.append(&mut log.notes);
    calibration.trials = observations.len();
    Ok(calibration)
}

/// Returns true if help only ever rose with the latency, as it does when everyone plays one curve.
/// The rounds alone cannot then tell the effect of one from that of the other.
fn help_follows_latency(observations: &[Observation]) -> bool {
    let mut conditions: Vec<(f64, f64)> =
        observations.iter().map(|each| (each.latency_ms, each.position)).collect();
    // Within a latency the most help comes first, so that any variation there shows as a fall.
    conditions.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let mut most = f64::NEG_INFINITY;
    conditions.iter().all(|&(_, position)| {
        most = most.max(position);
        most - position <= MAX_UNVARIED_HELP
    })
}

/// A log, and what the models that assume least make of it.
struct FlexibleFit<'a> {
    log: &'a RoundLog,
    options: &'a LogOptions,
    measure: &'a Measure,
    /// The range of help that people played, in which `observations` have their positions.
    played: &'a Placement,
    observations: &'a [Observation],
    evidence: &'a Evidence<'a>,
    curve: FittedCurve,
    row_latencies_ms: &'a [f64],
}

impl FlexibleFit<'_> {
    /// Returns the result of the flexible models, which ignores any prior.
    fn own_result(self) -> Result<Calibration> {
        let Self { log, options, measure, observations, .. } = self;
        let range = &self.played.range;
        let subject = Subject {
            name: &log.name,
            source: log.source,
            score: &measure.score,
            range,
            base: &options.profile,
        };
        let mut calibration = Calibration::new(&subject, self.curve, self.row_latencies_ms)?;
        calibration.by_skill = by_skill(observations, measure, &calibration).unwrap_or_default();
        let had_start =
            guide::prior(self.played, options, calibration.reach.max_latency_ms).is_some();
        if had_start && options.target.is_none() {
            let note = "The rounds do not follow the curve that there was to start from, so it \
                was set aside, and this one rests on them alone.";
            calibration.notes.push(note.to_owned());
        }
        let people = log.by_player().count();
        calibration.precision = if calibration.reach.reachable_up_to_ms > 0.0 {
            Precision::of_rows(&calibration, self.evidence.bias, observations.len(), people)
        } else {
            // With no curve, the rows' margins are about play without help, and say little of what
            // a curve would take. A model of an ordinary game can still estimate that.
            let max_ms = calibration.reach.max_latency_ms;
            let prior = Prior::steady_rise(max_ms);
            let rounds = observations.iter().copied();
            let guided = Guided::fit(rounds, measure, &prior, Comparing::WithinPlayers, max_ms)
                .with_bias(self.evidence.bias);
            let margin_with = |times: f64| guided.widest_margin(self.row_latencies_ms, times);
            Some(Precision::of_log(margin_with, observations.len(), people))
        }
        .filter(|precision| precision.margin.is_some_and(f64::is_finite));
        Ok(calibration)
    }

    /// Returns the guided model's result, if it has a prior or attempts to gain from, and if the
    /// rounds do not contradict it.
    fn guided_result(&self, axes: Vec<Axis>) -> Result<Option<Calibration>> {
        let Self { log, options, measure, played, row_latencies_ms, .. } = *self;
        let max_ms = self.curve.reach.max_latency_ms;
        let wide = Placement::new(log, axes, MAX_EXTRAPOLATION, options.prior_profile(), options)?;
        let (prior, starting_point) = guide::prior(&wide, options, max_ms).unzip();
        let has_attempts = self.observations.iter().any(|each| each.attempts.count > 0.0);
        if options.target.is_some() || (prior.is_none() && !has_attempts) {
            return Ok(None);
        }
        let prior = prior.unwrap_or_else(|| Prior::steady_rise(max_ms));
        let in_wide = |each: &Observation| Observation {
            position: wide.convert(played, each.position),
            ..*each
        };
        let observations: Vec<Observation> = self.observations.iter().map(in_wide).collect();
        let guided = Guided::fit(
            observations.iter().copied(),
            measure,
            &prior,
            Comparing::WithinPlayers,
            max_ms,
        )
        .with_bias(self.evidence.bias);
        let position_at = |ms: f64| played.convert(&wide, guided.best().help(ms).clamp(0.0, 1.0));
        let is_of_use = starting_point.is_some() || guided.uses_attempts();
        // Too little help in every round shows only that more must be tried, if the profile allows
        // more.
        let may_go_further = guided.by_score.shows_gain() && wide.convert(played, 1.0) < AT_LIMIT;
        let is_out_of_reach = self.curve.reach.unreachable_from_ms.is_some() && !may_go_further;
        let is_contradicted = || is_out_of_reach || self.evidence.contradicts(position_at);
        if !guided.is_reversed && (!is_of_use || is_contradicted()) {
            return Ok(None);
        }
        let fitted = GuidedLog {
            log,
            options,
            measure,
            placement: &wide,
            guided: &guided,
            prior: &prior,
            starting_point,
            row_latencies_ms,
            local_score: self.curve.local_score,
            only_curve: None,
            goal: 0.0,
        };
        let mut calibration = fitted.conclude(false)?;
        calibration.by_skill = by_skill(&observations, measure, &calibration).unwrap_or_default();
        Ok(Some(calibration))
    }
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
        let goal = link.effect_of_ratio(calibration.goal);
        let surface = Surface::near_goal(&rounds, link, goal, Design::Log);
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

//! Calibrating from a shipped game's own rounds, in which each player has about one latency.
//!
//! The same method serves for a playtest in which everyone played one curve.

use lagfair_fit::Prior;
use lagfair_report::numbers::percent;
use lagfair_stats::{self as stats, Estimate, RunningMean};

use super::levels::Levels;
use super::placement::Placement;
use super::record::LoggedRound;
use super::with_prior::{GuidedLog, MAX_EXTRAPOLATION};
use super::{LogOptions, RoundLog, axes, guide, outliers};
use crate::error::Result;
use crate::guided::{Comparing, Guided};
use crate::latencies::{TABLE_ROWS, round_latencies};
use crate::measure::Measure;
use crate::model::{Link, Observation};
use crate::result::{Calibration, Series, USEFUL_MARGIN};

/// Fewer players than this cannot be compared with each other.
const MIN_PLAYERS: usize = 30;
/// In a shipped game's log, at least this share of the variance of latency lies between players.
const MIN_SHARE_BETWEEN: f64 = 0.5;
/// The curve ends at the latency that this share of the streamed rounds stay below.
const COVERED_SHARE: f64 = 0.99;
/// Rounds up to this many times that latency still inform the fit.
const FITTED_REACH: f64 = 1.1;
/// A difference in skill that the fit allows for is mentioned if it is above this share.
const NOTABLE_SKILL_GAP: f64 = 0.05;
/// The local score is measured on about this many players.
const LOCAL_SAMPLE: usize = 50_000;
/// The end of the curve is rounded up to a multiple of this.
const CURVE_END_STEP_MS: f64 = 5.0;

const ONE_CURVE_NOTE: &str = "Each latency was played with only one amount of help. So the rounds \
    show how that help did, but not how to change it, and the scores with any other help or with \
    none are a guess. To improve the curve, add rounds with more and less help.";

impl RoundLog {
    /// Returns true if players differ in latency far more than each one's own rounds do.
    pub(super) fn looks_like_field(&self) -> bool {
        let mean_ms = mean_latency_ms(&self.rounds);
        let total: f64 = self.rounds.iter().map(|round| (round.latency_ms - mean_ms).powi(2)).sum();
        let between: f64 = self
            .by_player()
            .map(|own| own.len() as f64 * (mean_latency_ms(own) - mean_ms).powi(2))
            .sum();
        // An experiment that gave each person one of a few set latencies may have tried any help.
        let is_experiment = || {
            !self.is_paired()
                && !Levels::of_latencies(self.sample().map(|round| round.latency_ms)).is_binned
        };
        self.by_player().count() >= MIN_PLAYERS
            && between > MIN_SHARE_BETWEEN * total
            && !is_experiment()
    }

    /// Returns the last latency on the curve, and leaves out the rounds far beyond it. A few
    /// dreadful connections would otherwise stretch the curve over latencies that it knows little
    /// of.
    fn cut_at_top(&mut self, options: &LogOptions) -> Result<f64> {
        let mut streamed_ms: Vec<f64> =
            self.sample().map(|round| round.latency_ms).filter(|&ms| ms > 0.0).collect();
        let highest_ms = self.max_ms(options)?;
        let covered_ms = if streamed_ms.is_empty() {
            highest_ms
        } else {
            stats::quantile(&mut streamed_ms, COVERED_SHARE)
        };
        let max_ms = options
            .max_latency_ms
            .map_or((covered_ms / CURVE_END_STEP_MS).ceil() * CURVE_END_STEP_MS, |_| highest_ms)
            .min(highest_ms.ceil());
        let before = self.rounds.len();
        let limit_ms = FITTED_REACH * max_ms.max(covered_ms);
        self.rounds.retain(|round| round.latency_ms <= limit_ms);
        if self.rounds.len() < before {
            self.notes.push(format!(
                "Rounds left out for a latency above {limit_ms:.0} ms: {}.",
                before - self.rounds.len()
            ));
        }
        Ok(max_ms)
    }
}

fn mean_latency_ms(own: &[LoggedRound]) -> f64 {
    stats::average(own.iter().map(|round| round.latency_ms))
}

/// What is known of the help in a log's rounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PlayedHelp {
    MayVary,
    /// It is a playtest's, and had only one amount at each latency.
    OneCurve,
}

/// Fits a prepared log with the guided model alone, which stays quick for millions of rounds.
pub(super) fn calibrate(
    mut log: RoundLog,
    measure: &Measure,
    options: &LogOptions,
    played_help: PlayedHelp,
) -> Result<Calibration> {
    if !options.keep_outliers {
        outliers::leave_out_impossible_scores(&mut log);
    }
    let max_ms = log.cut_at_top(options)?;
    let axes = axes::find(&log, measure, options.profile.profile())?;
    let placement =
        Placement::new(&log, axes, MAX_EXTRAPOLATION, options.prior_profile(), options)?;
    let link = Link::new(measure, &local_means(&log))?;
    let (prior, starting_point) = guide::prior(&placement, options, max_ms).unzip();
    let only_curve =
        (played_help == PlayedHelp::OneCurve).then(|| guide::as_played(&log, &placement));
    let prior = prior.or(only_curve.clone()).unwrap_or_else(|| Prior::steady_rise(max_ms));

    let observations = log.each_observation(|round| placement.position_of(&log, round));
    let comparing =
        if log.is_from_field { Comparing::AcrossPlayers } else { Comparing::WithinPlayers };
    let fit_prior = only_curve.as_ref().unwrap_or(&prior);
    let mut guided = Guided::fit(observations, measure, fit_prior, comparing, max_ms);
    let Assessment { note, cannot_tell } = match played_help {
        PlayedHelp::MayVary => check_assumptions(&log, &guided, max_ms),
        PlayedHelp::OneCurve => {
            // Such rounds cannot show that it is the help that does harm.
            guided.is_reversed = false;
            Assessment { note: Some(ONE_CURVE_NOTE.to_owned()), cannot_tell: false }
        }
    };
    let row_latencies_ms = match played_help {
        PlayedHelp::MayVary => round_latencies(max_ms, TABLE_ROWS),
        PlayedHelp::OneCurve => {
            Levels::of_latencies(log.sample().map(|round| round.latency_ms)).rows_up_to(max_ms)
        }
    };
    let fitted = GuidedLog {
        log: &log,
        options,
        measure,
        placement: &placement,
        guided: &guided,
        prior: &prior,
        starting_point,
        row_latencies_ms: &row_latencies_ms,
        local_score: link.local,
        only_curve: only_curve.as_ref(),
        goal: options.target.map_or(0.0, |target| link.sign * link.effect_of(target).value),
    };
    let mut calibration = fitted.conclude(cannot_tell)?;
    calibration.comparisons.extend(scores_as_played(&log, measure, link.local, &row_latencies_ms));
    calibration.notes.extend(note);
    let is_unhelped_at_high_latency = |round: &LoggedRound| {
        round.latency_ms >= max_ms / 2.0 && placement.position_of(&log, round) <= 0.0
    };
    if played_help == PlayedHelp::MayVary && !log.sample().any(is_unhelped_at_high_latency) {
        let note = "Nobody played the higher latencies without help, so those scores are only a \
            rough extrapolation.";
        calibration.notes.push(note.to_owned());
    }
    calibration.notes.append(&mut log.notes);
    calibration.trials = log.rounds.len();
    Ok(calibration)
}

/// Returns the mean local score of each player in a sample, as one observation.
fn local_means(log: &RoundLog) -> Vec<Observation> {
    let with_local =
        || log.by_player().filter(|own| own.iter().any(|round| round.latency_ms == 0.0));
    let mean = |(block, own): (usize, &[LoggedRound])| {
        let scores = own.iter().filter(|round| round.latency_ms == 0.0).map(|round| round.score);
        Observation::of_round(block, 0.0, 0.0, stats::average(scores))
    };
    with_local().step_by(1 + with_local().count() / LOCAL_SAMPLE).enumerate().map(mean).collect()
}

/// How far a shipped game's log can be trusted.
struct Assessment {
    /// A sentence or two on what the curve assumes, or on why there is none.
    note: Option<String>,
    /// Whether the log cannot give a curve.
    cannot_tell: bool,
}

/// Checks that the harm of latency can be told from skill, and that the effect of help shows.
fn check_assumptions(log: &RoundLog, guided: &Guided, max_ms: f64) -> Assessment {
    let middle_ms = max_ms / 2.0;
    let played_both_ways = |own: &&[LoggedRound]| {
        own.iter().any(|round| round.latency_ms == 0.0)
            && own.iter().any(|round| round.latency_ms > 0.0)
    };
    let both = log.by_player().filter(played_both_ways).count();

    if guided.by_score.skill_differs() {
        // The question is whether the harm is known with the help that was played. The right help
        // may lie far from that, and be vague for that reason alone.
        let played = guided.by_score.played_help(middle_ms);
        let help = played.map_or(0.0, |(least, most)| least.midpoint(most));
        let harm_margin = stats::Z_95 * guided.by_score.ease_error(middle_ms, help);
        let cannot_tell = both < MIN_PLAYERS || harm_margin > USEFUL_MARGIN;
        let outcome = if cannot_tell {
            format!(
                "Too few of them ({both}) played both ways, so the log cannot tell that \
                 difference from the harm of latency."
            )
        } else {
            format!(
                "So the curve rests on those whose own latency varied, such as the {both} who \
                 played both ways."
            )
        };
        let note = format!(
            "The players who stream differ in skill from those who play locally. {outcome}"
        );
        return Assessment { note: Some(note), cannot_tell };
    }

    let is_vague = guided.margin(middle_ms, 1.0) > USEFUL_MARGIN;
    if is_vague && !guided.best().shows_gain() {
        let note = "The log cannot tell what help does. Either the help hardly varied at any one \
            latency, or it changes the score very little. A `[field]` table varies it by a share \
            of itself, so it needs a curve that gives real help. Run a playtest to find one.";
        return Assessment { note: Some(note.to_owned()), cannot_tell: true };
    }

    let skill_gap = guided.by_score.streaming_skill();
    if skill_gap.abs() > NOTABLE_SKILL_GAP {
        let direction = if skill_gap > 0.0 { "more" } else { "less" };
        let note = format!(
            "The players who stream seem to score {} {direction} than local ones for reasons other \
             than latency. The curve allows for that, but the log cannot confirm it ({both} played \
             both ways). Check the curve with a playtest.",
            percent(skill_gap.abs())
        );
        return Assessment { note: Some(note), cannot_tell: false };
    }

    let note = (log.is_from_field && both < MIN_PLAYERS).then(|| {
        format!(
            "Too few players ({both}) played both locally and streamed to test it, so the curve \
             assumes that skill does not change with latency."
        )
    });
    Assessment { note, cannot_tell: false }
}

/// Returns the plain mean score of the players around each latency, with the help that they had.
fn scores_as_played(
    log: &RoundLog,
    measure: &Measure,
    local: Estimate,
    latencies_ms: &[f64],
) -> Option<Series> {
    let half_width_ms = latencies_ms[0] / 2.0;
    let mut tallies: Vec<_> = latencies_ms.iter().map(|_| RunningMean::default()).collect();
    for own in log.by_player() {
        for (tally, &latency_ms) in tallies.iter_mut().zip(latencies_ms) {
            let mut near = own
                .iter()
                .filter(|round| (round.latency_ms - latency_ms).abs() <= half_width_ms)
                .peekable();
            if near.peek().is_some() {
                tally.add(stats::average(near.map(|round| round.score)));
            }
        }
    }
    let ratio = |tally: &RunningMean| {
        let mean = Estimate::around(tally.value(), tally.estimate().margin().hypot(local.margin()));
        mean.margin().is_finite().then(|| mean.map(|score| measure.ratio(score, local.value)))
    };
    let point = |(&latency_ms, tally): (&f64, &RunningMean)| Some((latency_ms, ratio(tally)?));
    let points = latencies_ms.iter().zip(&tallies).map(point).collect::<Option<_>>()?;
    Some(Series { name: "the help as played".to_owned(), points })
}

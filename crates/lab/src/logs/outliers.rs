//! Finds the few rounds whose values look mistyped. Each one that is left out is named in a note.

use std::collections::BTreeSet;

use lagfair_stats as stats;

use super::levels::Levels;
use super::record::{LoggedRound, RoundLog};
use crate::model::Observation;

/// A smaller log than this cannot show what is usual.
const MIN_ROUNDS: usize = 20;
/// If more than one round in this many is odd, such rounds are part of the game.
const ROUNDS_PER_OUTLIER: usize = 30;
/// A latency or a scale is mistyped if only one round has it, and it is this many times beyond
/// those of all the other rounds.
const MISTYPED_RATIO: f64 = 3.0;
/// A score is wild if it is this many robust standard deviations from what is usual for its player
/// and condition, and at least `MISTYPED_RATIO` times too large or too small.
const WILD_DEVIATIONS: f64 = 6.0;
/// A wild score is left out only if its squared deviation is this share of that of all the usual
/// rounds together. Any less, and it hardly moves the curve.
const MIN_INFLUENCE: f64 = 0.2;
/// In a shipped game's log, a score is impossible if it is this many times that of a high quantile.
const IMPOSSIBLE_RATIO: f64 = 10.0;
const HIGH_QUANTILE: f64 = 0.95;
/// The notes name at most this many rounds.
const MAX_NAMED: usize = 10;
/// Median polish settles within this many sweeps over players and conditions.
const POLISH_SWEEPS: usize = 3;
/// In a normal distribution, nine absolute deviations in ten are below this many standard
/// deviations.
const NORMAL_90TH: f64 = 1.645;
const ADVICE: &str = "Correct it, or add --keep-outliers if it is right.";
/// The median divided by this is added to every score, so that a zero has a finite logarithm.
const ZERO_SCORE_DIVISOR: f64 = 50.0;

/// The end of a range of values at which to look for a mistake.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Low,
    High,
}

/// Leaves out a round whose latency or scale lies far beyond all others. It would otherwise set
/// the end of the curve or the limit of the help all by itself.
pub(super) fn leave_out_mistyped_conditions(log: &mut RoundLog) {
    leave_out_lone_extreme(log, "a latency", |_, round| round.latency_ms, Side::High);
    for index in 0..log.scales.len() {
        let name = format!("a `{}`", log.scales[index].name);
        for side in [Side::High, Side::Low] {
            leave_out_lone_extreme(log, &name, |log, round| log.scales_of(round)[index], side);
        }
    }
}

/// Leaves out the round with the most extreme value, if that is far from all the others. `name`
/// describes the value in the note.
fn leave_out_lone_extreme(
    log: &mut RoundLog,
    name: &str,
    value_in: impl Fn(&RoundLog, &LoggedRound) -> f64,
    side: Side,
) {
    let is_low = side == Side::Low;
    let value = |round: &LoggedRound| value_in(log, round);
    let sign = if is_low { -1.0 } else { 1.0 };
    let extreme_among = |skipped: Option<usize>| {
        let others = (0..log.rounds.len()).filter(|&index| Some(index) != skipped);
        others.max_by(|&a, &b| {
            (sign * value(&log.rounds[a])).total_cmp(&(sign * value(&log.rounds[b])))
        })
    };
    let Some(first) = extreme_among(None).filter(|_| log.rounds.len() >= MIN_ROUNDS) else {
        return;
    };
    let Some(second) = extreme_among(Some(first)) else { return };
    let extreme = value(&log.rounds[first]);
    let next = value(&log.rounds[second]);
    let is_factor = || log.rounds.iter().filter(|round| value(round) == 1.0).count() > 1;
    // Offsets come arbitrarily close to zero, so only a factor can be too low.
    let is_mistyped = if is_low {
        (0.1..=1.0).contains(&next)
            && extreme < next / MISTYPED_RATIO
            && (extreme != 0.0 || is_factor())
    } else {
        next > 0.0 && extreme > next * MISTYPED_RATIO
    };
    if is_mistyped {
        let round = log.rounds.remove(first);
        let place = log.place_of(&round);
        let side = if is_low { "below" } else { "above" };
        log.notes.push(format!(
            "{place} was left out: it has {name} of {extreme}, and no other round goes {side} \
             {next}. {ADVICE}"
        ));
    }
}

/// Leaves out the rounds of a shipped game's log whose scores only a cheat or a bug could give.
pub(super) fn leave_out_impossible_scores(log: &mut RoundLog) {
    let mut sizes: Vec<f64> = log.sample().map(|round| round.score.abs()).collect();
    let limit = IMPOSSIBLE_RATIO * stats::quantile(&mut sizes, HIGH_QUANTILE);
    let before = log.rounds.len();
    // Where nearly every score is zero, the others are not odd.
    log.rounds.retain(|round| limit == 0.0 || round.score.abs() <= limit);
    if log.rounds.len() < before {
        log.notes.push(format!(
            "Rounds left out for a score beyond {}: {}. Add --keep-outliers if such scores are \
             real.",
            lagfair_report::numbers::three_digits(limit),
            before - log.rounds.len()
        ));
    }
}

/// Names each round whose score is wildly unlike the others, and leaves it out if it would move the
/// curve by itself. `observations` has one entry for each of the log's rounds.
pub(super) fn handle_wild_scores(
    log: &mut RoundLog,
    observations: &mut Vec<Observation>,
    may_leave_out: bool,
) {
    let Some(usual) = UsualScores::of(observations) else { return };
    let wild: Vec<usize> = (0..observations.len()).filter(|&index| usual.is_wild[index]).collect();
    if wild.len() > observations.len().div_ceil(ROUNDS_PER_OUTLIER) {
        return;
    }
    let square = |index: usize| (observations[index].score - usual.expected[index]).powi(2);
    let ordinary = (0..observations.len()).filter(|&index| !usual.is_wild[index]);
    let ordinary_squares: f64 = ordinary.map(square).sum();

    let mut left_out = BTreeSet::new();
    let mut by_size = wild;
    by_size.sort_by(|&a, &b| square(b).total_cmp(&square(a)));
    for (rank, &index) in by_size.iter().enumerate() {
        let score = observations[index].score;
        // A score of zero is far more often a lost round than a slip of the finger.
        let is_left_out =
            may_leave_out && score != 0.0 && square(index) >= MIN_INFLUENCE * ordinary_squares;
        let place = log.place_of(&log.rounds[index]);
        let expected = lagfair_report::numbers::three_digits(usual.expected[index]);
        let finding = format!("its score is {score}, where about {expected} is usual");
        if is_left_out {
            left_out.insert(index);
        }
        if rank < MAX_NAMED && is_left_out {
            log.notes.push(format!("{place} was left out: {finding}. {ADVICE}"));
        } else if rank < MAX_NAMED {
            log.notes.push(format!("{place} was kept, but check it: {finding}."));
        }
    }
    if by_size.len() > MAX_NAMED {
        let all = by_size.len();
        let dropped = left_out.len();
        log.notes
            .push(format!("In all, {all} rounds have such scores, and {dropped} were left out."));
    }
    for &index in left_out.iter().rev() {
        log.rounds.remove(index);
        observations.remove(index);
    }
}

/// What is usual for each round's player and condition, by Tukey's median polish.
struct UsualScores {
    expected: Vec<f64>,
    /// Whether each round's score is wildly unlike the expected one.
    is_wild: Vec<bool>,
}

impl UsualScores {
    fn of(observations: &[Observation]) -> Option<Self> {
        let mut scores: Vec<f64> = observations.iter().map(|each| each.score).collect();
        scores.sort_by(f64::total_cmp);
        let median = *scores.get(scores.len() / 2)?;
        // A few equal negative scores are a code for a missing one, and not the game's own.
        let negatives = &scores[..scores.partition_point(|&score| score < 0.0)];
        let multiplies = negatives.first() == negatives.last()
            && negatives.len() <= scores.len().div_ceil(ROUNDS_PER_OUTLIER);
        scores.dedup();
        // With wins and losses, the rarer outcome is no mistake.
        if observations.len() < MIN_ROUNDS || scores.len() <= 3 || (multiplies && median == 0.0) {
            return None;
        }
        let floor = median / ZERO_SCORE_DIVISOR;
        let transform =
            |score: f64| if multiplies { libm::log(score.max(0.0) + floor) } else { score };

        let latencies = Levels::of_latencies(observations.iter().map(|each| each.latency_ms));
        let positions = Levels::of_positions(observations.iter().map(|each| each.position));
        let condition = |each: &Observation| {
            latencies.index(each.latency_ms) * positions.count() + positions.index(each.position)
        };
        let conditions: Vec<usize> = observations.iter().map(condition).collect();
        let players: Vec<usize> = observations.iter().map(|each| each.block).collect();
        let mut residuals: Vec<f64> =
            observations.iter().map(|each| transform(each.score)).collect();
        subtract_medians(&mut residuals, &vec![0; observations.len()]);
        for _ in 0..POLISH_SWEEPS {
            subtract_medians(&mut residuals, &players);
            subtract_medians(&mut residuals, &conditions);
        }

        let mut sizes: Vec<f64> = residuals.iter().map(|residual| residual.abs()).collect();
        let deviation = stats::quantile(&mut sizes, 0.9) / NORMAL_90TH;
        let mut threshold = WILD_DEVIATIONS * deviation;
        if multiplies {
            threshold = threshold.max(libm::log(MISTYPED_RATIO));
        }
        let expected = |(each, residual): (&Observation, &f64)| {
            let usual = transform(each.score) - residual;
            if multiplies { libm::exp(usual) - floor } else { usual }
        };
        let expected: Vec<f64> = observations.iter().zip(&residuals).map(expected).collect();
        let is_wild = |index: usize| {
            // With negative scores the residuals are differences, and those of high scores are
            // large without being a mistake.
            let ratio = observations[index].score / expected[index];
            let is_near = 1.0 / MISTYPED_RATIO < ratio && ratio < MISTYPED_RATIO;
            residuals[index].abs() > threshold && !is_near
        };
        let is_wild = (0..observations.len()).map(is_wild).collect();
        (threshold > 0.0).then_some(Self { expected, is_wild })
    }
}

/// Subtracts from each value the median of its group. In a group of one or two, a wild value would
/// pull the median to itself, so zero counts as a member there too.
fn subtract_medians(values: &mut [f64], groups: &[usize]) {
    let mut members = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
    for (&value, &group) in values.iter().zip(groups) {
        members[group].push(value);
    }
    let median = |members: &mut Vec<f64>| {
        members.resize(members.len().max(3), 0.0);
        stats::quantile(members, 0.5)
    };
    let medians: Vec<f64> = members.iter_mut().map(median).collect();
    for (value, &group) in values.iter_mut().zip(groups) {
        *value -= medians[group];
    }
}

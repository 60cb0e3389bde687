//! Turns a guided fit into the curve that ships.

use lagfair::trial::HelpRange;
use lagfair_stats::{self as stats, Estimate, Z_95};

use super::Guided;
use crate::latencies::{CURVE_STEPS, round_latencies};
use crate::result::{CurvePoint, FittedCurve, Reach, USEFUL_MARGIN};

const ATTEMPTS_NOTE: &str = "The curve restores how often attempts fail. They measure it more \
    precisely than the score does, and the score does not contradict them.";

/// Far too much help can bring a score near its ceiling, where it says little of how much is right.
/// So one fit gives at least this share of the least help that was played.
const MIN_SHARE_OF_PLAYED: f64 = 0.45;
const HELD_BACK_NOTE: &str = "The right help seems far less than any that was played, so the \
    curve goes only part of the way. Play the new profile, and calibrate again.";

impl Guided {
    /// Returns the curve, with a point at each of `row_latencies_ms`, the last of which is its top.
    ///
    /// `goal` is the ease to aim for. `was_limit_played` says that some rounds had the most help.
    pub(crate) fn curve(
        &self,
        range: &HelpRange,
        row_latencies_ms: &[f64],
        local_score: Estimate,
        goal: f64,
        was_limit_played: bool,
    ) -> FittedCurve {
        let max_ms = row_latencies_ms[row_latencies_ms.len() - 1];
        let all_ms = round_latencies(max_ms, CURVE_STEPS)
            .into_iter()
            .chain(row_latencies_ms.iter().copied());
        let latencies_ms = stats::distinct(all_ms);
        let extra_for_goal = |ms: f64| self.by_score.help_for(ms, goal) - self.by_score.help(ms);
        // Help outside the range shows that parity is out of reach, but a wild value must not drag
        // its neighbours along in the isotonic regression.
        let wanted = |&ms: &f64| (self.best().help(ms) + extra_for_goal(ms)).clamp(-1.0, 2.0);
        let needed = stats::isotonic(latencies_ms.iter().map(wanted));

        let mut points = vec![CurvePoint::local(range)];
        let mut is_held_back = false;
        let mut reach = Reach {
            max_latency_ms: max_ms,
            reachable_up_to_ms: 0.0,
            unreachable_from_ms: None,
            uncertain_from_ms: None,
        };
        for (&latency_ms, &needed) in latencies_ms.iter().zip(&needed) {
            let margin = self.margin(latency_ms, 1.0);
            let position = Estimate::around(needed, margin / self.by_score.gain(latency_ms));
            let least_played = self.best().played_help(latency_ms).map_or(0.0, |(least, _)| least);
            let given = needed.max(MIN_SHARE_OF_PLAYED * least_played).clamp(0.0, 1.0);
            is_held_back |= given > needed.max(0.0);
            let helped = if given == needed {
                Estimate::around(goal, margin).map(|ease| self.by_score.ratio(ease))
            } else {
                self.score_with(latency_ms, given)
            };
            let within_range = Estimate {
                value: given,
                low: position.low.clamp(0.0, given),
                high: position.high.clamp(given, 1.0),
            };
            points.push(CurvePoint::new(
                latency_ms,
                range,
                within_range,
                self.score_with(latency_ms, 0.0),
                helped,
            ));

            if needed <= 1.0 {
                reach.reachable_up_to_ms = latency_ms;
            }
            if position.low > 1.0 && was_limit_played {
                reach.unreachable_from_ms.get_or_insert(latency_ms);
            } else if margin > USEFUL_MARGIN && row_latencies_ms.contains(&latency_ms) {
                reach.uncertain_from_ms.get_or_insert(latency_ms);
            }
        }
        if reach.reachable_up_to_ms < max_ms && reach.unreachable_from_ms.is_none() {
            reach.uncertain_from_ms.get_or_insert(reach.reachable_up_to_ms);
        }
        let mut notes = Vec::new();
        if self.uses_attempts() {
            notes.push(ATTEMPTS_NOTE.to_owned());
        }
        if is_held_back {
            notes.push(HELD_BACK_NOTE.to_owned());
        }
        FittedCurve {
            points,
            reach,
            claimed_up_to_ms: reach
                .unreachable_from_ms
                .map_or(max_ms, |_| reach.reachable_up_to_ms),
            local_score,
            goal: self.by_score.ratio(goal),
            notes,
            tail: Vec::new(),
        }
    }

    /// Returns the fitted score with this help, as a ratio to local play.
    pub(crate) fn score_with(&self, latency_ms: f64, position: f64) -> Estimate {
        let fit = &self.by_score;
        let margin = Z_95 * fit.ease_error(latency_ms, position);
        Estimate::around(fit.ease(latency_ms, position), margin).map(|ease| fit.ratio(ease))
    }
}

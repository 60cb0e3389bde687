//! Turns the fitted models into the curve that ships, and into statements about it.
//!
//! [`Evidence`] holds the models of one set of rounds. Each file here asks it one question: where
//! parity lies, how much help each latency gets, where help is useless, and how far parity reaches.

mod evidence;
mod parity;
mod reach;
mod shape;
mod useless;

pub(crate) use evidence::Evidence;
use evidence::{HelpEffect, NEGLIGIBLE};
use lagfair::trial::HelpRange;
use lagfair_stats::Estimate;
use shape::{Help, Reason};

use crate::error::{Error, Result};
use crate::latencies::{CURVE_STEPS, round_latencies};
use crate::model::Surface;
use crate::result::{CurvePoint, FittedCurve};

/// A wider share of the range than this without any round gets a note.
const MAX_GAP: f64 = 0.5;

impl Evidence<'_> {
    /// Returns the curve, with a point at each of `row_latencies_ms` among others.
    ///
    /// `expects_help` says that a developer chose these groups as help, and that people's rounds
    /// are too few to prove it anew.
    pub(crate) fn curve(
        &self,
        range: &HelpRange,
        row_latencies_ms: &[f64],
        expects_help: bool,
    ) -> Result<FittedCurve> {
        let Some(start) = self.find_late_start() else {
            return self.conclude(range, row_latencies_ms, expects_help);
        };
        // The surface takes help to do the same at every latency, so the rounds in which it did
        // nothing would dilute the rest. They count as rounds without help instead.
        let mut rounds = self.observations.to_vec();
        for round in rounds.iter_mut().filter(|round| round.latency_ms <= start.useless_ms) {
            round.position = 0.0;
        }
        let surface =
            Surface::near_goal(&rounds, self.surface.link, self.surface.goal, self.surface.design);
        let mut later = Evidence::new(&surface, &rounds, self.max_ms);
        later.late_start = Some(start);
        later.conclude(range, row_latencies_ms, expects_help)
    }

    /// Chooses the points of the curve, and takes the help away again if it makes no difference.
    fn conclude(
        &self,
        range: &HelpRange,
        row_latencies_ms: &[f64],
        expects_help: bool,
    ) -> Result<FittedCurve> {
        let link = self.surface.link;
        let mut fixed_ms = [&round_latencies(self.max_ms, CURVE_STEPS), row_latencies_ms].concat();
        if self.needs_help_at_once() {
            fixed_ms.push(1.0);
        }
        if let Some(cliff_ms) = self.cliff_ms() {
            fixed_ms.extend([cliff_ms - 1.0, cliff_ms]);
        }
        let mut curve = self.points(range, &fixed_ms);
        let furthest = curve.iter().map(|help| help.position.value).fold(0.0, f64::max);

        let help_effect = self.help_effect(furthest, expects_help);
        let notes = self.notes(&curve, help_effect);
        match help_effect {
            HelpEffect::Helps => {}
            HelpEffect::NoDifference => {
                for help in &mut curve {
                    help.position = Estimate::exact(0.0);
                    help.reason = Reason::Useless;
                }
            }
            HelpEffect::Harms => {
                let moving = range.groups().iter().filter(|group| group.moves());
                return Err(Error::Backfired(moving.map(|group| group.name.clone()).collect()));
            }
        }

        let (reach, claimed_up_to_ms) = self.reach(&curve, help_effect == HelpEffect::Helps);
        let mut points = vec![CurvePoint::local(range)];
        points.extend(curve.iter().map(|help| self.point(range, help)));
        let goal = link.ratio(self.surface.goal.value);
        Ok(FittedCurve {
            points,
            reach,
            claimed_up_to_ms,
            local_score: link.local,
            goal,
            notes,
            tail: Vec::new(),
        })
    }

    /// Returns the latency of a sudden change in the score, if there is one on the curve.
    fn cliff_ms(&self) -> Option<f64> {
        self.surface.cliff_ms().filter(|&cliff_ms| cliff_ms <= self.max_ms)
    }

    /// Returns true if the stated score is better than local play's, so that it needs help from the
    /// first millisecond.
    fn needs_help_at_once(&self) -> bool {
        self.surface.link.sign * self.surface.goal.value > 0.0
    }

    fn is_goal_below_local(&self) -> bool {
        self.surface.link.sign * self.surface.goal.value < 0.0
    }

    /// Adds the fitted scores to the help at one latency.
    fn point(&self, range: &HelpRange, help: &Help) -> CurvePoint {
        let Help { latency_ms, position, reason } = *help;
        let is_at_parity = reason == Reason::Parity && position.value > 0.0;
        let helped = if is_at_parity {
            let margin = self.margin(latency_ms, position.value);
            Estimate::around(self.surface.goal.value, margin)
        } else {
            self.effect(latency_ms, position.value)
        };
        let ratio = |effect: Estimate| effect.map(|effect| self.surface.link.ratio(effect));
        let unhelped = self.effect(latency_ms, 0.0);
        CurvePoint::new(latency_ms, range, position, ratio(unhelped), ratio(helped))
    }

    /// Points out a wide stretch of latencies in which nobody played.
    fn gap_note(&self) -> Option<String> {
        let played_ms = [&[0.0], self.played_ms.as_slice()].concat();
        let is_wide = |pair: &&[f64]| pair[1].min(self.max_ms) - pair[0] > MAX_GAP * self.max_ms;
        let gap = played_ms.windows(2).find(is_wide)?;
        Some(format!(
            "No round was played between {} and {} ms, so the curve there only assumes that the \
             harm grows steadily.",
            gap[0], gap[1]
        ))
    }

    /// Returns a sentence for everything about the curve that might surprise a reader.
    fn notes(&self, curve: &[Help], help_effect: HelpEffect) -> Vec<String> {
        if help_effect != HelpEffect::Helps {
            // Where no help is called for, hardly any is tried, so its effect is not known.
            let is_too_hard = |help: &Help| self.ease(help.latency_ms, 0.0).high < -NEGLIGIBLE;
            let note = if curve.iter().any(is_too_hard) {
                "Scaling made no measurable difference, so the profile gives no help."
            } else {
                "Latency did not make the game measurably harder, so the profile gives no help."
            };
            return vec![note.to_owned()];
        }
        let mut notes = Vec::new();
        let runs = curve.chunk_by(|a, b| a.reason == b.reason);
        for run in runs.filter(|run| run[0].reason == Reason::Useless) {
            let from_ms = run[0].latency_ms;
            let to_ms = run[run.len() - 1].latency_ms;
            let is_first = from_ms == curve[0].latency_ms;
            let start = if is_first { "Up".to_owned() } else { format!("From {from_ms}") };
            notes.push(format!(
                "{start} to {to_ms} ms help did nothing for the score, or made it worse, so the \
                 profile gives none there."
            ));
        }
        notes.extend(self.gap_note());
        let unhelped = curve.iter().take_while(|help| help.position.value == 0.0).last();
        if let Some(help) = unhelped.filter(|_| self.is_goal_below_local()) {
            notes.push(format!(
                "Up to {} ms the game is no harder than the stated score asks, so the profile \
                 gives no help there.",
                help.latency_ms
            ));
        }
        if let Some(cliff_ms) = self.cliff_ms() {
            notes.push(format!(
                "The score changes suddenly at {cliff_ms} ms. Help cannot follow that for a \
                 player whose latency wavers around it, so it is better mended in the game."
            ));
        }
        let is_past_reach = |help: &Help| help.reason == Reason::Closest;
        if curve.iter().any(|help| is_past_reach(help) && help.position.value < 1.0) {
            notes.push(
                "Help works best below its limit, so the profile stops at that amount.".to_owned(),
            );
        } else if curve[0].reason == Reason::Parity && self.is_at_ceiling() {
            notes.push(
                "Even far more help barely beats local play, so this score cannot tell when help \
                 is too much, and the profile may give more than is needed. Calibrate a harder \
                 level, or by another score."
                    .to_owned(),
            );
        }
        if self.needs_help_at_once() {
            notes.push(
                "The stated score is better than local play's, so any latency at all makes this \
                 game easier. To avoid that, put the help at 1 ms into the game's own values and \
                 calibrate again."
                    .to_owned(),
            );
        }
        notes
    }
}

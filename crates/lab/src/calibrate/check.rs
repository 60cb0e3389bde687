//! Plays the finished profile with players whom the fit never saw.

use lagfair::Profile;
use lagfair::trial::Trial;

use super::Session;
use super::result::{Calibration, Check, Series, Verdict};
use crate::error::{Error, Result};
use crate::path::scales_from_profile;
use crate::runner::Block;
use crate::stats::{self, Estimate};

/// Each player plays every condition with two seeds. Local play with one ranks them for the other,
/// so that a lucky round cannot pass for skill.
const SEEDS: usize = 2;
const FEWEST_PLAYERS: usize = 3;
const FEWEST_PLAYERS_TO_SPLIT: usize = 20;

/// Scores by condition, and then by block. Condition 0 is local play.
struct Scores(Vec<Vec<f64>>);

impl Scores {
    fn by_player(&self, condition: usize) -> Vec<f64> {
        self.0[condition]
            .chunks(SEEDS)
            .map(|rounds| stats::average(rounds.iter().copied()))
            .collect()
    }

    /// Every block, from the weakest player's to the strongest's.
    fn ranked_blocks(&self, sign: f64) -> Vec<usize> {
        let mut blocks: Vec<usize> = (0..self.0[0].len()).collect();
        let skill = |block: usize| sign * self.0[0][block ^ 1];
        blocks.sort_by(|&a, &b| skill(a).total_cmp(&skill(b)));
        blocks
    }
}

impl Session<'_> {
    /// The conditions that put `profile` to the test at each latency.
    pub(super) fn conditions_with(
        &self,
        profile: &Profile,
        latencies_ms: &[f64],
        adaptation: Option<f64>,
    ) -> Result<Vec<Trial>> {
        let condition = |&latency_ms: &f64| {
            let greeting = self.runner.greeting();
            let scales =
                scales_from_profile(greeting, profile, latency_ms, &self.options.settings)?;
            let trial = self.trial(latency_ms, scales, adaptation);
            greeting.check_trial(&trial).map_err(|cause| {
                Error::Invalid(format!("with the profile at {latency_ms} ms, {cause}"))
            })?;
            Ok(trial)
        };
        latencies_ms.iter().map(condition).collect()
    }

    /// Measures the score with the profile, and with each one given for comparison, at every row.
    pub(super) fn check(
        &mut self,
        calibration: &mut Calibration,
        trials: usize,
        adaptation: Option<f64>,
    ) -> Result<()> {
        let latencies_ms: Vec<f64> =
            calibration.rows[1..].iter().map(|row| row.latency_ms).collect();
        let mut conditions = vec![self.trial(0.0, self.path.scales(0.0), adaptation)];
        let position = |latency_ms: f64| {
            calibration
                .curve
                .iter()
                .find(|point| point.latency_ms == latency_ms)
                .map_or(0.0, |point| point.position())
        };
        conditions.extend(
            latencies_ms
                .iter()
                .map(|&ms| self.trial(ms, self.path.scales(position(ms)), adaptation)),
        );
        for (_, profile) in &self.options.comparisons {
            conditions.extend(self.conditions_with(profile, &latencies_ms, adaptation)?);
        }
        if let Some(jitter) = &self.options.jitter {
            conditions[1..]
                .iter_mut()
                .for_each(|condition| condition.jitter = Some(jitter.clone()));
            calibration.notes.push("The check ran under jitter, which the curve and the scores without help do not allow for.".to_owned());
        }
        let players = trials / (SEEDS * conditions.len());
        if players < FEWEST_PLAYERS {
            let least = FEWEST_PLAYERS * SEEDS * conditions.len();
            calibration
                .notes
                .push(format!("There was no check: it takes at least {least} trials."));
            return Ok(());
        }
        let scores = self.play_check(&conditions, players)?;

        let (measure, local) = (&self.measure, scores.by_player(0));
        let series = |name: &str, first: usize, ratio: &dyn Fn(usize) -> Estimate| Series {
            name: name.to_owned(),
            points: latencies_ms
                .iter()
                .enumerate()
                .map(|(row, &ms)| (ms, ratio(first + row)))
                .collect(),
        };
        let ratio = |condition| measure.paired_ratio(&scores.by_player(condition), &local);
        let compared = self.options.comparisons.iter().enumerate();
        calibration.comparisons = compared
            .map(|(index, (name, _))| series(name, 1 + (index + 1) * latencies_ms.len(), &ratio))
            .collect();
        if players >= FEWEST_PLAYERS_TO_SPLIT {
            let ranked = scores.ranked_blocks(measure.sign());
            for (name, half) in
                ["Weaker half", "Stronger half"].into_iter().zip(ranked.chunks(players))
            {
                let of_half = |condition: usize| {
                    half.iter().map(|&block| scores.0[condition][block]).collect::<Vec<_>>()
                };
                calibration.by_skill.push(series(name, 1, &|condition| {
                    measure.paired_ratio(&of_half(condition), &of_half(0))
                }));
            }
        }

        let mut check = Check {
            trials: players * SEEDS * conditions.len(),
            verdict: None,
            worst_error: 0.0,
            widest_margin: 0.0,
        };
        for (condition, row) in calibration.rows.iter_mut().enumerate().skip(1) {
            row.intervals.compensated = ratio(condition);
            row.compensated = row.intervals.compensated.value;
            let against_goal = self.options.target.map_or(row.intervals.compensated, |target| {
                stats::mean(&scores.by_player(condition)).map(|score| measure.ratio(score, target))
            });
            // A stated score may be one that latency has yet to bring the game down to.
            let idle = self.options.target.is_some()
                && conditions[condition].scales == conditions[0].scales;
            if row.latency_ms <= calibration.reach.reachable_up_to_ms && !idle {
                row.verdict = Some(Verdict::of(against_goal));
                check.verdict = check.verdict.max(row.verdict);
                check.worst_error = check.worst_error.max((against_goal.value - 1.0).abs());
                check.widest_margin = check.widest_margin.max(against_goal.margin());
            }
        }
        calibration.check = Some(check);
        Ok(())
    }

    fn play_check(&mut self, conditions: &[Trial], players: usize) -> Result<Scores> {
        let mut blocks = Vec::with_capacity(players * SEEDS);
        for _ in 0..players {
            let player = self.cast.player();
            blocks.extend((0..SEEDS).map(|_| Block { player, seed: self.cast.seed(), conditions }));
        }
        let mut scores = vec![Vec::with_capacity(blocks.len()); conditions.len()];
        self.play(&blocks, |_, condition, score| scores[condition].push(score))?;
        Ok(Scores(scores))
    }
}

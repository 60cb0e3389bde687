//! Turns a log's records into the observations that the models take.

use std::collections::HashSet;

use lagfair_stats::{NumberedRound, repeated_rounds};
use rayon::prelude::*;

use super::record::{LoggedRound, RoundLog};
use super::{LogOptions, outliers};
use crate::error::{LogProblem, Result};
use crate::latencies::check_max_latency;
use crate::model::Observation;

/// Jitter up to this many ms counts as a steady connection.
const STEADY_JITTER_MS: f64 = 2.0;
/// Jitter up to this share of the latency also counts as steady.
const STEADY_JITTER_SHARE: f64 = 0.1;
/// Jittered rounds are left out if at least this share of the rounds with latency are steady.
const MIN_STEADY_SHARE: f64 = 0.2;
/// A sample of this many rounds shows how a log's values are spread.
const SAMPLE_ROUNDS: usize = 100_000;

impl RoundLog {
    /// Takes the local latency off, leaves out the rounds that would mislead a fit, and sorts the
    /// rest by player. The result is the same for any order of the same rounds.
    pub(super) fn prepare(&mut self, options: &LogOptions) -> Result<()> {
        let Some(lowest_ms) = self.rounds.iter().map(|round| round.latency_ms).reduce(f64::min)
        else {
            return Err(self.error(None, LogProblem::Empty));
        };
        if lowest_ms > options.local_latency_ms {
            return Err(self.error(None, LogProblem::NoZeroLatency(lowest_ms)));
        }
        self.leave_out_repeats();
        self.sort();
        if !options.keep_outliers {
            outliers::leave_out_mistyped_conditions(self);
        }
        for round in &mut self.rounds {
            round.latency_ms = (round.latency_ms - options.local_latency_ms).max(0.0);
        }
        if self.rounds.iter().all(|round| round.latency_ms < 1.0) {
            return Err(self.error(None, LogProblem::NoLatency));
        }
        self.leave_out_jitter()?;
        self.is_from_field = self.looks_like_field();
        Ok(())
    }

    /// Sorts by the name of the player, then by the order of play, and then by the values.
    fn sort(&mut self) {
        let mut by_name: Vec<usize> = (0..self.players.len()).collect();
        by_name.sort_by_cached_key(|&player| self.players[player].to_lowercase());
        let mut ranks = vec![0; by_name.len()];
        for (rank, &player) in by_name.iter().enumerate() {
            ranks[player] = rank;
        }
        self.players =
            by_name.iter().map(|&player| std::mem::take(&mut self.players[player])).collect();
        let mut rounds = std::mem::take(&mut self.rounds);
        for round in &mut rounds {
            round.player = ranks[round.player as usize] as u32;
        }
        let key = |round: &LoggedRound| (round.player, round.order, round.latency_ms, round.score);
        rounds.par_sort_unstable_by(|a, b| {
            let by_scales =
                || (self.scales_of(a), a.number).partial_cmp(&(self.scales_of(b), b.number));
            let ordering = key(a).partial_cmp(&key(b)).filter(|ordering| ordering.is_ne());
            ordering.or_else(by_scales).unwrap_or(std::cmp::Ordering::Equal)
        });
        self.rounds = rounds;
    }

    /// Leaves out the rounds that a tester sent twice, or that were pasted twice.
    fn leave_out_repeats(&mut self) {
        // Without an order of play, a copy cannot be told from a score that happened twice.
        let ordered: Vec<&LoggedRound> =
            self.rounds.iter().filter(|round| round.has_order()).collect();
        let numbered = |round: &&LoggedRound| NumberedRound {
            person: round.player as usize,
            file: self.file_index(round).unwrap_or_default(),
            order: round.order,
        };
        let details_of = |index: usize| {
            let round = ordered[index];
            let conditions = self.scales_of(round).iter().chain([&round.latency_ms]);
            let conditions: Vec<u64> = conditions.map(|value| value.to_bits()).collect();
            (conditions, round.score.to_bits())
        };
        let repeats = repeated_rounds(&Vec::from_iter(ordered.iter().map(numbered)), details_of);
        let copies: HashSet<_> =
            repeats.copies.iter().map(|&index| ordered[index].number).collect();
        self.rounds.retain(|round| !copies.contains(&round.number));
        self.notes.extend(repeats.notes());
    }

    /// Leaves out rounds with jitter, unless that would leave too few. A profile's curve is for
    /// steady latency, and a round with jitter is never local play.
    fn leave_out_jitter(&mut self) -> Result<()> {
        let is_steady = |round: &LoggedRound| {
            f64::from(round.jitter_ms)
                <= STEADY_JITTER_MS.max(STEADY_JITTER_SHARE * round.latency_ms)
        };
        let lagged = || self.rounds.iter().filter(|round| round.latency_ms > 0.0);
        let steady_share =
            lagged().filter(|round| is_steady(round)).count() as f64 / lagged().count() as f64;
        let keeps_jitter = steady_share < MIN_STEADY_SHARE;
        let before = self.rounds.len();
        self.rounds.retain(|round| is_steady(round) || (keeps_jitter && round.latency_ms > 0.0));
        if self.rounds.iter().all(|round| round.latency_ms > 0.0) {
            return Err(self.error(None, LogProblem::OnlyJitteredLocalPlay));
        }
        let left_out = before - self.rounds.len();
        if left_out > 0 {
            self.notes.push(format!("Rounds left out for having jitter: {left_out}."));
        }
        if keeps_jitter {
            let note = "Most rounds with latency had jitter too, so the curve gives more help \
                than a steady connection needs.";
            self.notes.push(note.to_owned());
        }
        Ok(())
    }

    /// Returns the last latency on the curve.
    pub(super) fn max_ms(&mut self, options: &LogOptions) -> Result<f64> {
        let logged_ms = self.rounds.iter().map(|round| round.latency_ms).fold(0.0, f64::max);
        let Some(asked_ms) = options.max_latency_ms else { return Ok(logged_ms) };
        check_max_latency(asked_ms)?;
        if asked_ms > logged_ms {
            self.notes.push(format!(
                "The log has no latency above {logged_ms} ms, so it cannot tell what is needed \
                 there."
            ));
        }
        Ok(asked_ms.min(logged_ms))
    }

    /// Returns each player's rounds. The log must have been prepared.
    pub(super) fn by_player(&self) -> impl Iterator<Item = &[LoggedRound]> + Clone {
        self.rounds.chunk_by(|a, b| a.player == b.player)
    }

    /// Returns an even sample of the rounds, which is all of them in any but a very large log.
    pub(super) fn sample(&self) -> impl Iterator<Item = &LoggedRound> + Clone {
        // An odd step does not keep meeting the same place in each player's rounds.
        self.rounds.iter().step_by((self.rounds.len() / SAMPLE_ROUNDS) | 1)
    }

    /// Returns true if anyone played at more than one latency.
    pub(super) fn is_paired(&self) -> bool {
        self.by_player().any(|own| own.iter().any(|round| round.latency_ms != own[0].latency_ms))
    }

    /// Returns an observation for each round, in the same order, with each player as a block.
    /// `position_of` gives the share of the most help that a round had.
    pub(super) fn each_observation(
        &self,
        position_of: impl Fn(&LoggedRound) -> f64 + Copy,
    ) -> impl Iterator<Item = Observation> + Clone {
        self.by_player().enumerate().flat_map(move |(block, own)| {
            own.iter().map(move |round| {
                // Rounds with the same place in the order, or with none, get the same practice.
                let earlier = own.partition_point(|other| other.order < round.order);
                let tied = own[earlier..].partition_point(|other| other.order == round.order);
                let practice =
                    if round.has_order() { earlier as f64 + (tied - 1) as f64 / 2.0 } else { 0.0 };
                let plain =
                    Observation::of_round(block, round.latency_ms, position_of(round), round.score);
                Observation { practice, attempts: self.attempts_of(round), ..plain }
            })
        })
    }

    /// Returns an observation for each round, in the same order, with no help yet.
    ///
    /// People are compared with themselves. If nobody can be, they are compared with each other.
    pub(super) fn observations(&mut self) -> Vec<Observation> {
        let is_paired = self.is_paired();
        let in_block =
            |each: Observation| if is_paired { each } else { Observation { block: 0, ..each } };
        let observations = self.each_observation(|_| 0.0).map(in_block).collect();
        if !is_paired {
            let note = "Nobody played at more than one latency, so differences between people \
                may pass for its effect.";
            self.notes.push(note.to_owned());
        }
        if !self.rounds[0].has_order() {
            let note = "The log does not give the order of play, so practice is not allowed for. \
                That is harmless if the conditions were shuffled. Otherwise add a `round` \
                column.";
            self.notes.push(note.to_owned());
        }
        observations
    }
}

//! Turns a log's records into the observations that the models take.

use super::LogOptions;
use super::error::LogProblem;
use super::outliers;
use super::record::{RoundLog, RoundRecord};
use crate::error::Result;
use crate::latencies::check_max_latency;
use crate::model::Observation;

/// Jitter up to this many ms, or up to this share of the latency, counts as a steady connection.
const STEADY_JITTER_MS: f64 = 2.0;
const STEADY_JITTER_SHARE: f64 = 0.1;
/// Jittered rounds are left out if at least this share of the rounds with latency are steady.
const MIN_STEADY_SHARE: f64 = 0.2;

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
        self.leave_out_jitter()
    }

    /// Sorts by the name of the player, then by the order of play, and then by the values.
    fn sort(&mut self) {
        let mut by_name: Vec<usize> = (0..self.players.len()).collect();
        by_name.sort_by_cached_key(|&player| self.players[player].to_lowercase());
        let mut ranks = vec![0; by_name.len()];
        for (rank, &player) in by_name.iter().enumerate() {
            ranks[player] = rank;
        }
        self.players = by_name.iter().map(|&player| self.players[player].clone()).collect();
        for round in &mut self.rounds {
            round.player = ranks[round.player];
        }
        let key = |round: &RoundRecord| (round.player, round.order, round.latency_ms, round.score);
        self.rounds.sort_by(|a, b| {
            let by_scales = || a.scales.partial_cmp(&b.scales);
            let ordering = key(a).partial_cmp(&key(b)).filter(|ordering| ordering.is_ne());
            ordering.or_else(by_scales).unwrap_or(std::cmp::Ordering::Equal)
        });
    }

    /// A profile's curve is for steady latency, and a round with jitter is never local play.
    fn leave_out_jitter(&mut self) -> Result<()> {
        let is_steady = |round: &RoundRecord| {
            round.jitter_ms <= STEADY_JITTER_MS.max(STEADY_JITTER_SHARE * round.latency_ms)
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
            let note = "Most rounds with latency had jitter too, so the curve gives more help than a steady connection needs.";
            self.notes.push(note.to_owned());
        }
        Ok(())
    }

    /// Returns the last latency on the curve.
    pub(super) fn top_ms(&mut self, options: &LogOptions) -> Result<f64> {
        let logged_ms = self.rounds.iter().map(|round| round.latency_ms).fold(0.0, f64::max);
        let Some(asked_ms) = options.max_latency_ms else { return Ok(logged_ms) };
        check_max_latency(asked_ms)?;
        if asked_ms > logged_ms {
            self.notes.push(format!(
                "The log has no latency above {logged_ms} ms, so it cannot tell what is needed there."
            ));
        }
        Ok(asked_ms.min(logged_ms))
    }

    /// Returns an observation for each round, in the same order, with no help yet.
    ///
    /// People are compared with themselves. If nobody can be, they are compared with each other.
    pub(super) fn observations(&mut self) -> Vec<Observation> {
        let by_player = || self.rounds.chunk_by(|a, b| a.player == b.player);
        let is_paired =
            by_player().any(|own| own.iter().any(|round| round.latency_ms != own[0].latency_ms));
        let mut observations = Vec::with_capacity(self.rounds.len());
        for (player, own) in by_player().enumerate() {
            let block = if is_paired { player } else { 0 };
            let mut played = 0;
            // Rounds with the same place in the order, or with none, get the same practice.
            for tied in own.chunk_by(|a, b| a.order == b.order) {
                let practice =
                    tied[0].order.map_or(0.0, |_| played as f64 + (tied.len() - 1) as f64 / 2.0);
                for round in tied {
                    let observation =
                        Observation::of_round(block, round.latency_ms, 0.0, round.score);
                    observations.push(Observation { practice, ..observation });
                }
                played += tied.len();
            }
        }
        if !is_paired {
            let note = "Nobody played at more than one latency, so differences between people may pass for its effect.";
            self.notes.push(note.to_owned());
        }
        if self.rounds[0].order.is_none() {
            let note = "The log does not give the order of play, so practice is not allowed for. That is harmless if the \
                        conditions were shuffled. Otherwise add a `round` column.";
            self.notes.push(note.to_owned());
        }
        observations
    }
}

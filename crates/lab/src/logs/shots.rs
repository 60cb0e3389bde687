//! A sample of shots at several latencies, and the hit rates that any radius would have given.

use rand::RngExt;
use rayon::prelude::*;

use super::levels::Levels;
use crate::model::Observation;
use crate::seeds::SeedSource;
use crate::stats::{self, Estimate};

const RESAMPLES: u64 = 400;
/// With fewer people than this, shots are resampled instead, and the intervals cover only them.
const MIN_PLAYERS: usize = 5;

#[derive(Debug, Clone, Copy)]
struct Shot {
    /// The distance from the target's centre, in radii.
    miss: f64,
    /// The person, or the shot itself, that is drawn when resampling.
    unit: usize,
}

/// Every method that takes `weights` counts each unit's shots that many times.
pub(super) struct Shots {
    /// The shots at each latency level, from the nearest to the widest. Local play comes first.
    by_level: Vec<Vec<Shot>>,
    units: usize,
    pub(super) resamples_people: bool,
    seed: u64,
}

impl Shots {
    /// Sorts observations, whose scores are misses in radii, by their latency level.
    pub(super) fn new(observations: &[Observation], levels: &Levels, seed: u64) -> Self {
        let players = observations.last().map_or(0, |last| last.block + 1);
        let resamples_people = players >= MIN_PLAYERS;
        let mut by_level = vec![Vec::new(); levels.count()];
        for (index, each) in observations.iter().enumerate() {
            let unit = if resamples_people { each.block } else { index };
            by_level[levels.index(each.latency_ms)].push(Shot { miss: each.score, unit });
        }
        for shots in &mut by_level {
            shots.sort_by(|a, b| a.miss.total_cmp(&b.miss));
        }
        let units = if resamples_people { players } else { observations.len() };
        Self { by_level, units, resamples_people, seed }
    }

    pub(super) fn count_at(&self, level: usize) -> usize {
        self.by_level[level].len()
    }

    /// Returns the weights of the sample as it was played.
    pub(super) fn equal_weights(&self) -> Vec<f64> {
        vec![1.0; self.units]
    }

    /// Returns the share of a level's shots that hit when the radius is multiplied by `factor`.
    pub(super) fn hit_rate(&self, level: usize, factor: f64, weights: &[f64]) -> f64 {
        let shots = &self.by_level[level];
        let hits = shots.partition_point(|shot| shot.miss <= factor * (1.0 + 1e-9));
        total_weight(&shots[..hits], weights) / total_weight(shots, weights)
    }

    /// Returns each level's factor for the hit rate `target`, or else for that of local play.
    /// No factor is below 1 or below the one before it.
    pub(super) fn factors(&self, target: Option<f64>, weights: &[f64]) -> Vec<f64> {
        let rate = target.unwrap_or_else(|| self.hit_rate(0, 1.0, weights));
        let quantile = |shots: &Vec<Shot>| {
            let mut wanted = rate * total_weight(shots, weights) - 1e-9;
            let last_hit = shots.iter().find(|shot| {
                wanted -= weights[shot.unit];
                wanted <= 0.0
            });
            last_hit.map_or(f64::NAN, |shot| shot.miss)
        };
        let rising = stats::isotonic(self.by_level[1..].iter().map(quantile));
        std::iter::once(1.0).chain(rising.into_iter().map(|factor| factor.max(1.0))).collect()
    }

    /// Returns each level's hit rate with its factor, as a ratio to that of local play.
    pub(super) fn ratios(&self, factors: &[f64], weights: &[f64]) -> Vec<f64> {
        let local = self.hit_rate(0, 1.0, weights);
        let ratio = |(level, &factor): (usize, &f64)| self.hit_rate(level, factor, weights) / local;
        factors.iter().enumerate().map(ratio).collect()
    }

    /// Returns `statistic` of the sample, with percentile bootstrap intervals.
    pub(super) fn bootstrap(&self, statistic: impl Fn(&[f64]) -> Vec<f64> + Sync) -> Vec<Estimate> {
        let resample = |index: u64| {
            let mut rng =
                SeedSource::new(self.seed.wrapping_mul(RESAMPLES).wrapping_add(index)).rng;
            let mut weights = vec![0.0; self.units];
            for _ in 0..self.units {
                weights[rng.random_range(0..self.units)] += 1.0;
            }
            statistic(&weights)
        };
        let resamples: Vec<Vec<f64>> = (0..RESAMPLES).into_par_iter().map(resample).collect();
        let estimate = |(index, value): (usize, f64)| {
            let resampled = resamples.iter().map(|each| each[index]);
            let mut values: Vec<f64> =
                resampled.filter(|value| value.is_finite()).chain([value]).collect();
            let low = stats::quantile(&mut values, 0.025).min(value);
            let high = stats::quantile(&mut values, 0.975).max(value);
            Estimate { value, low, high }
        };
        statistic(&self.equal_weights()).into_iter().enumerate().map(estimate).collect()
    }
}

fn total_weight(shots: &[Shot], weights: &[f64]) -> f64 {
    shots.iter().map(|shot| weights[shot.unit]).sum()
}

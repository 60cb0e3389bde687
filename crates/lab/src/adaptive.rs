//! Picks each next round of a study with people, so that few rounds pin the parity curve down.

use lagfair::trial::Score;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::measure::Measure;
use crate::model::{Link, Observation, Surface};
use crate::stats::Estimate;

/// A block's latencies, as shares of the highest. The curve is pinned at zero, and loosest at its
/// far end. Everything is compared with local play, and so that has three rounds.
const BLOCK: [f64; 7] = [0.0, 0.0, 0.0, 0.4, 0.7, 1.0, 1.0];
/// Until there are this many rounds, help is spread over its whole range.
const SURVEY_ROUNDS: usize = 7;

/// Chooses conditions close to the curve that the rounds so far point to.
#[derive(Debug, Clone)]
pub struct Planner {
    measure: Measure,
    top_ms: f64,
    /// The last fit, and the rounds that it was made from.
    fitted: Option<(Vec<[f64; 4]>, Surface)>,
}

impl Planner {
    /// For a curve up to `top_ms`.
    pub fn new(score: Score, top_ms: f64) -> Self {
        Self { measure: Measure::of(score), top_ms, fitted: None }
    }

    /// The latency of a person's round `number`, and its share of the most help.
    ///
    /// `history` has everyone's rounds in the order played: person, latency, share of help, score.
    /// `seed` is the person's own.
    pub fn next(&mut self, history: &[[f64; 4]], seed: u64, number: usize) -> (f64, f64) {
        let mut dice = Pcg64Mcg::seed_from_u64(seed ^ ((number / BLOCK.len()) as u64) << 32);
        let mut block = BLOCK.map(|share| (share, dice.random::<f64>()));
        block.shuffle(&mut dice);
        let (share, draw) = block[number % BLOCK.len()];
        let latency_ms = (self.top_ms * share).round();
        if latency_ms == 0.0 {
            return (0.0, 0.0);
        }
        let Some(surface) = self.fit(history) else { return (latency_ms, share * draw) };
        // A little to either side, so that the slope shows, and wider while the curve is in doubt.
        let position = surface.position_for(latency_ms, 0.0);
        let width = f64::max(0.1, surface.error(latency_ms, position));
        (latency_ms, surface.position_for(latency_ms, width * (4.0 * draw - 2.0)).clamp(0.0, 1.0))
    }

    /// Fits again once there are a tenth more rounds.
    fn fit(&mut self, history: &[[f64; 4]]) -> Option<&Surface> {
        let counts =
            std::iter::successors(Some(SURVEY_ROUNDS), |count| Some(count + 1 + count / 10));
        let used = &history[..counts.take_while(|&count| count <= history.len()).last()?];
        if self.fitted.as_ref().is_none_or(|(before, _)| before != used) {
            let mut sorted = used.to_vec();
            sorted.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let observation =
                |(before, &[person, latency_ms, position, score]): (usize, &[f64; 4])| {
                    Observation {
                        block: person as usize,
                        latency_ms,
                        position,
                        score,
                        rounds: 1.0,
                        practice: before as f64,
                    }
                };
            let rows: Vec<_> = sorted
                .chunk_by(|a, b| a[0] == b[0])
                .flat_map(|own| own.iter().enumerate().map(observation))
                .collect();
            let surface = Surface::near_goal(
                &rows,
                Link::provisional(&self.measure, &rows),
                Estimate::exact(0.0),
            );
            self.fitted = Some((used.to_vec(), surface));
        }
        self.fitted.as_ref().map(|(_, surface)| surface)
    }
}

//! Chooses trials in stages, each closer around the curve that the last one found.

use lagfair::trial::Trial;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::Session;
use crate::error::Result;
use crate::model::{Link, Observation, Surface};
use crate::runner::Block;
use crate::stats::Estimate;

const STAGES: i32 = 8;
/// Beyond this many blocks a stage, several players share a layout and their scores are averaged,
/// so the cost of fitting does not grow with the budget.
const MOST_LAYOUTS: usize = 60;
/// Each block also has one round of local play. Few are needed, because rounds at low latency say
/// nearly as much about it.
const HELPED_PER_BLOCK: usize = 5;
/// After the first stage, one block in this many also has a round with latency and no help.
const UNHELPED_EVERY: usize = 4;
const LONGEST_BLOCK: usize = HELPED_PER_BLOCK + 2;

/// With this many local rounds, a score that is not clearly positive ends the search at once.
const ROUNDS_TO_JUDGE_SCORE: f64 = 60.0;

/// The least that a search can work with.
pub const MIN_BUDGET: usize = 2 * LONGEST_BLOCK;

/// A latency in ms, and a position on the path.
type Condition = (f64, f64);

pub(super) struct Found {
    pub(super) observations: Vec<Observation>,
    pub(super) surface: Surface,
}

impl Session<'_> {
    /// Finds the curve with at most `budget` trials, by players with the given adaptation.
    pub(super) fn search(&mut self, budget: usize, adaptation: Option<f64>) -> Result<Found> {
        let first = (budget * 8 / 100).min(1500 + budget / 100).max(MIN_BUDGET);
        let growth = libm::pow(budget as f64 / first as f64, 1.0 / f64::from(STAGES - 1));
        let (started_at, mut observations) = (self.trials, Vec::new());
        let layouts = self.survey(first / LONGEST_BLOCK);
        self.observe(&layouts, first, adaptation, &mut observations)?;
        let mut surface = self.fit(&observations)?;
        for stage in 1..STAGES {
            let due = if stage == STAGES - 1 {
                budget
            } else {
                (first as f64 * growth.powi(stage)) as usize
            };
            let trials = due.saturating_sub(self.trials - started_at);
            let layouts = self.around_curve(&surface, trials);
            if !layouts.is_empty() {
                self.observe(&layouts, trials, adaptation, &mut observations)?;
                surface = self.fit(&observations)?;
            }
        }
        Link::new(&self.measure, &observations)?;
        Ok(Found { observations, surface })
    }

    fn fit(&self, observations: &[Observation]) -> Result<Surface> {
        let local_rounds: f64 =
            observations.iter().filter(|each| each.is_local()).map(|each| each.rounds).sum();
        let link = if local_rounds < ROUNDS_TO_JUDGE_SCORE {
            Link::provisional(&self.measure, observations)
        } else {
            Link::new(&self.measure, observations)?
        };
        let goal =
            self.options.target.map_or(Estimate::exact(0.0), |target| link.effect_of(target));
        Ok(Surface::near_goal(observations, link, goal))
    }

    /// Blocks spread over every latency and the whole path, both of its ends included.
    fn survey(&mut self, blocks: usize) -> Vec<Vec<Condition>> {
        let (blocks, top_ms) = (blocks.min(MOST_LAYOUTS), self.options.max_latency_ms);
        let latencies = self.spread(blocks * HELPED_PER_BLOCK);
        let positions = self.spread(latencies.len());
        // Most games need only the start of their path.
        let helped = latencies
            .iter()
            .zip(positions)
            .map(|(share, along)| (latency(*share, top_ms), (1.3 * along * along).min(1.0)));
        self.deal(helped.collect(), 1)
    }

    /// Blocks close to the curve, a little to either side so that the slope shows.
    fn around_curve(&mut self, surface: &Surface, trials: usize) -> Vec<Vec<Condition>> {
        let blocks = trials * UNHELPED_EVERY / (UNHELPED_EVERY * (HELPED_PER_BLOCK + 1) + 1);
        let blocks = blocks / blocks.div_ceil(MOST_LAYOUTS).max(1);
        let top_ms = self.options.max_latency_ms;
        let reachable = (1..=50).rfind(|&step| {
            surface.shortfall(top_ms * f64::from(step) / 50.0) < surface.window / 2.0
        });
        let useful_ms = top_ms * f64::from(reachable.unwrap_or(0) + 5).min(50.0) / 50.0;

        let shares = self.spread(blocks * HELPED_PER_BLOCK);
        let sides = self.spread(shares.len());
        let condition = |(index, (share, side)): (usize, (f64, f64))| {
            let latency_ms = latency(share, if index % 6 == 0 { top_ms } else { useful_ms });
            let error = surface.error(latency_ms, surface.position_for(latency_ms, 0.0));
            let width = f64::max(surface.window / 2.0, 2.0 * error);
            (latency_ms, surface.position_for(latency_ms, width * (2.0 * side - 1.0)))
        };
        let helped = shares.into_iter().zip(sides).enumerate().map(condition).collect();
        self.deal(helped, UNHELPED_EVERY)
    }

    /// Deals the helped rounds into blocks, so that each spans the latencies.
    fn deal(&mut self, mut helped: Vec<Condition>, unhelped_every: usize) -> Vec<Vec<Condition>> {
        let blocks = helped.len() / HELPED_PER_BLOCK;
        helped.sort_by(|a, b| a.0.total_cmp(&b.0));
        helped.chunks_mut(blocks.max(1)).for_each(|band| band.shuffle(&mut self.cast.rng));
        let mut unhelped = self.spread(blocks / unhelped_every);
        let layout = |block: usize| {
            let unhelped =
                unhelped.pop().map(|share| (latency(share, self.options.max_latency_ms), 0.0));
            [(0.0, 0.0)]
                .into_iter()
                .chain(helped.iter().copied().skip(block).step_by(blocks))
                .chain(unhelped)
                .collect()
        };
        (0..blocks).map(layout).collect()
    }

    /// One random number from each of `count` equal parts of 0 to 1, in random order.
    fn spread(&mut self, count: usize) -> Vec<f64> {
        let rng = &mut self.cast.rng;
        let mut shares: Vec<f64> =
            (0..count).map(|part| (part as f64 + rng.random::<f64>()) / count as f64).collect();
        shares.shuffle(rng);
        shares
    }

    /// Has each layout played by as many fresh players as `trials` allows.
    fn observe(
        &mut self,
        layouts: &[Vec<Condition>],
        trials: usize,
        adaptation: Option<f64>,
        observations: &mut Vec<Observation>,
    ) -> Result<()> {
        let trial = |&(latency_ms, position): &Condition| {
            self.trial(latency_ms, self.path.scales(position), adaptation)
        };
        let conditions: Vec<Vec<Trial>> =
            layouts.iter().map(|layout| layout.iter().map(trial).collect()).collect();
        let repeats = (trials / layouts.iter().map(Vec::len).sum::<usize>()).max(1);
        let repeated =
            conditions.iter().flat_map(|conditions| std::iter::repeat_n(conditions, repeats));
        let blocks: Vec<Block> = repeated
            .map(|conditions| Block {
                player: self.cast.player(),
                seed: self.cast.seed(),
                conditions,
            })
            .collect();

        let mut sums = vec![[0.0; LONGEST_BLOCK]; layouts.len()];
        self.play(&blocks, |block, condition, score| sums[block / repeats][condition] += score)?;
        let (first_block, rounds) =
            (observations.last().map_or(0, |last| last.block + 1), repeats as f64);
        for (block, (layout, sums)) in (first_block..).zip(layouts.iter().zip(sums)) {
            let observation = |(&(latency_ms, position), sum): (&Condition, f64)| Observation {
                block,
                latency_ms,
                position,
                score: sum / rounds,
                rounds,
                practice: 0.0,
            };
            observations.extend(layout.iter().zip(sums).map(observation));
        }
        Ok(())
    }
}

/// Some rounds go to the very top of the range: the curve is pinned at zero, and loosest at its far end.
fn latency(share: f64, top_ms: f64) -> f64 {
    (top_ms * 1.08 * share).ceil().clamp(1.0, top_ms)
}

//! Chooses the trials for the fit. This is a sequential design: a survey covers the whole range of
//! latency and help, and each later stage plays closer around the curve that was found so far.

use lagfair::trial::{Attempts, Trial};
use lagfair_stats::{Estimate, Z_95};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::session::TrialSession;
use crate::error::Result;
use crate::latencies::round_latencies;
use crate::model::{Design, Link, Observation, Surface};

/// The number of stages, including the survey. The trials played so far grow geometrically from one
/// to the next.
const STAGES: i32 = 8;
/// Beyond this many blocks a stage, several players share a layout and their scores are averaged,
/// so the cost of fitting does not grow with the budget.
const MAX_LAYOUTS: usize = 60;
/// The number of rounds with latency and help in a block. Each block also has one round of local
/// play. Few of those are needed, because rounds at low latency say nearly as much about it.
const HELPED_PER_BLOCK: usize = 5;
/// After the first stage, one block in this many also has a round with latency and no help.
const UNHELPED_EVERY: usize = 4;
const MAX_BLOCK_ROUNDS: usize = HELPED_PER_BLOCK + 2;
/// One helped round in this many may lie at any latency, even far beyond the reach of parity.
const ANYWHERE_EVERY: usize = 6;
/// This share of the rounds is at the highest latency. The curve is pinned at zero, so it is
/// loosest at its far end.
const SHARE_AT_TOP: f64 = 0.1;
/// If the game needs very little help, the survey is repeated over this share of the last range.
const ZOOM: f64 = 0.25;
/// Fewer rounds than this could all be easier than local play by luck.
const MIN_ROUNDS_TO_ZOOM: usize = 15;
/// With this many local rounds, a score that is not clearly positive ends the search at once.
const ROUNDS_TO_JUDGE_SCORE: f64 = 60.0;
/// A curve whose score has this 95% margin everywhere is likely to pass its check quickly.
const MARGIN_TO_PASS: f64 = 0.015;

/// The fewest trials that a search can work with.
pub const MIN_BUDGET: usize = 2 * MAX_BLOCK_ROUNDS;
/// The survey takes this percentage of a small budget.
const SURVEY_PERCENT: usize = 8;
/// It takes at most this many trials, plus 1% of the budget.
const SURVEY_BASE_TRIALS: usize = 1500;
/// Repeated surveys may take the budget divided by this.
const REPEATS_BUDGET_DIVISOR: usize = 3;
/// The survey's help is this times the square of a uniform number, capped at 1. Squaring puts more
/// rounds at the start of the range, which is all that most games need, and the factor puts one
/// round in eight at the limit.
const SURVEY_OVERSHOOT: f64 = 1.3;
/// The curve's margin is judged at about this many latencies.
const MARGIN_LATENCIES: usize = 10;
/// The end of the reach is looked for among about this many latencies.
const REACH_LATENCIES: usize = 50;
/// Rounds lie up to this many standard errors to each side of the curve, so that the true curve is
/// likely to be among them.
const ERRORS_ASIDE: f64 = 2.0;

/// A latency and a share of the most help.
#[derive(Debug, Clone, Copy)]
struct Condition {
    latency_ms: f64,
    position: f64,
}

/// The conditions that one player plays with one seed.
type Layout = Vec<Condition>;

/// The rounds that a search has played, and the surface fitted to them.
pub(super) struct Search {
    pub(super) observations: Vec<Observation>,
    pub(super) surface: Surface,
}

impl Search {
    /// Finds the curve with at most `budget` trials.
    pub(super) fn run(session: &mut TrialSession, budget: usize) -> Result<Self> {
        let started_at = session.trials;
        let survey_trials = survey_trials(budget);
        let max_repeats = budget / REPEATS_BUDGET_DIVISOR / survey_trials;
        let observations = survey(session, survey_trials, max_repeats)?;
        let mut search = Self { surface: fit(session, &observations)?, observations };

        let growth = libm::pow(budget as f64 / survey_trials as f64, 1.0 / f64::from(STAGES - 1));
        for stage in 1..STAGES {
            let is_last = stage == STAGES - 1;
            let due =
                if is_last { budget } else { (survey_trials as f64 * growth.powi(stage)) as usize };
            search.add_stage(session, due.saturating_sub(session.trials - started_at))?;
        }
        // With all the rounds in, fail if the local score turns out not to be clearly positive.
        Link::new(&session.measure, &search.observations)?;
        Ok(search)
    }

    /// Plays up to `spare` more trials, if so many would make the curve precise enough to pass.
    /// Checking a rough curve would take far more trials than improving it does.
    pub(super) fn sharpen(&mut self, session: &mut TrialSession, spare: usize) -> Result<()> {
        let played: f64 = self.observations.iter().map(|each| each.rounds).sum();
        let mut latencies_ms = round_latencies(session.options.max_latency_ms, MARGIN_LATENCIES);
        latencies_ms.retain(|&latency_ms| self.surface.shortfall(latency_ms) < 0.0);
        let margin_at =
            |&ms: &f64| Z_95 * self.surface.error(ms, self.surface.position_for(ms, 0.0));
        let margin = latencies_ms.iter().map(margin_at).fold(0.0, f64::max);
        // The margin shrinks with the square root of the number of trials.
        let missing = (played * (margin / MARGIN_TO_PASS).powi(2) - played).max(0.0) as usize;
        // With up to twice as many missing as there are to spare, a pass is still within reach.
        if missing <= 2 * spare {
            let trials = missing.min(spare);
            self.add_stage(session, trials / 3)?;
            self.add_stage(session, trials - trials / 3)?;
        }
        Ok(())
    }

    fn add_stage(&mut self, session: &mut TrialSession, trials: usize) -> Result<()> {
        let layouts = around_curve(session, &self.surface, trials);
        if !layouts.is_empty() {
            play_layouts(session, &layouts, trials, &mut self.observations)?;
            self.surface = fit(session, &self.observations)?;
        }
        Ok(())
    }
}

/// Returns the trials for the survey. It only has to find the curve roughly, so its share of a
/// large budget shrinks toward 1%.
fn survey_trials(budget: usize) -> usize {
    (budget * SURVEY_PERCENT / 100).min(SURVEY_BASE_TRIALS + budget / 100).max(MIN_BUDGET)
}

/// Fits the surface to the rounds so far.
fn fit(session: &TrialSession, observations: &[Observation]) -> Result<Surface> {
    let local = observations.iter().filter(|each| each.is_local());
    let link = if local.map(|each| each.rounds).sum::<f64>() < ROUNDS_TO_JUDGE_SCORE {
        Link::provisional(&session.measure, observations)
    } else {
        Link::new(&session.measure, observations)?
    };
    let goal = session.options.target.map_or(Estimate::exact(0.0), |target| link.effect_of(target));
    Ok(Surface::near_goal(observations, link, goal, Design::Search))
}

/// Plays `trials` rounds over the whole range of help. If the game needs only a sliver of that
/// range, the fit could not resolve it, so up to `max_repeats` more surveys close in on it.
fn survey(
    session: &mut TrialSession,
    trials: usize,
    max_repeats: usize,
) -> Result<Vec<Observation>> {
    let mut observations = Vec::new();
    let mut span = 1.0;
    for repeat in 0.. {
        let layouts = survey_layouts(session, trials / MAX_BLOCK_ROUNDS, span);
        play_layouts(session, &layouts, trials, &mut observations)?;
        let may_repeat = repeat < max_repeats && session.options.target.is_none();
        if !may_repeat || !is_too_much(session, &observations, span * ZOOM * ZOOM) {
            break;
        }
        span *= ZOOM;
        observations.retain(|each| each.position <= span);
    }
    Ok(observations)
}

/// Returns true if every round with at least this much help was easier than its player's local
/// round.
fn is_too_much(session: &TrialSession, observations: &[Observation], position: f64) -> bool {
    let mut rounds = 0;
    // Each block starts with its local round.
    for block in observations.chunk_by(|a, b| a.block == b.block) {
        for each in block.iter().filter(|each| each.position >= position) {
            if session.measure.sign() * (each.score - block[0].score) <= 0.0 {
                return false;
            }
            rounds += 1;
        }
    }
    rounds >= MIN_ROUNDS_TO_ZOOM
}

/// Lays out blocks over every latency and over help up to `span`, both ends included.
fn survey_layouts(session: &mut TrialSession, blocks: usize, span: f64) -> Vec<Layout> {
    let max_ms = session.options.max_latency_ms;
    let latency_shares = stratified(session, blocks.min(MAX_LAYOUTS) * HELPED_PER_BLOCK);
    let help_shares = stratified(session, latency_shares.len());

    let condition = |(&latency_share, help_share): (&f64, f64)| Condition {
        latency_ms: latency(latency_share, max_ms),
        position: span * (SURVEY_OVERSHOOT * help_share * help_share).min(1.0),
    };
    let helped = latency_shares.iter().zip(help_shares).map(condition).collect();
    deal_into_blocks(session, helped, 1)
}

/// Lays out blocks close to the curve, a little to either side so that the slope shows.
fn around_curve(session: &mut TrialSession, surface: &Surface, trials: usize) -> Vec<Layout> {
    // Every block has a local round and its helped rounds, and some have an unhelped round too.
    let blocks = trials * UNHELPED_EVERY / (UNHELPED_EVERY * (HELPED_PER_BLOCK + 1) + 1);
    let blocks = blocks / blocks.div_ceil(MAX_LAYOUTS).max(1);
    let max_ms = session.options.max_latency_ms;
    let is_near_reach = |latency_ms: f64| surface.shortfall(latency_ms) < surface.window / 2.0;
    let reach_ms =
        round_latencies(max_ms, REACH_LATENCIES).into_iter().rfind(|&ms| is_near_reach(ms));
    // Most rounds stay below this, which is a tenth of the range beyond the end of the reach.
    let useful_ms = (reach_ms.unwrap_or(0.0) + max_ms / 10.0).min(max_ms);

    let latency_shares = stratified(session, blocks * HELPED_PER_BLOCK);
    let sides = stratified(session, latency_shares.len());
    let mut helped = Vec::new();
    for (index, (share, side)) in latency_shares.into_iter().zip(sides).enumerate() {
        let latency_ms =
            latency(share, if index % ANYWHERE_EVERY == 0 { max_ms } else { useful_ms });
        let position = if is_near_reach(latency_ms) {
            let error = surface.error(latency_ms, surface.position_for(latency_ms, 0.0));
            let width = f64::max(surface.window / 2.0, ERRORS_ASIDE * error);
            surface.position_for(latency_ms, width * (2.0 * side - 1.0))
        } else {
            // Beyond reach, half of the rounds show that the limit is not enough. The other half
            // look for an amount of help that does better than the limit.
            (2.0 * side).min(1.0)
        };
        helped.push(Condition { latency_ms, position });
    }
    deal_into_blocks(session, helped, UNHELPED_EVERY)
}

/// Deals the helped rounds into blocks, so that each block spans the latencies.
fn deal_into_blocks(
    session: &mut TrialSession,
    mut helped: Vec<Condition>,
    unhelped_every: usize,
) -> Vec<Layout> {
    let blocks = helped.len() / HELPED_PER_BLOCK;
    helped.sort_by(|a, b| a.latency_ms.total_cmp(&b.latency_ms));
    for band in helped.chunks_mut(blocks.max(1)) {
        band.shuffle(&mut session.seeds.rng);
    }
    let mut unhelped_shares = stratified(session, blocks / unhelped_every);
    let layout = |block: usize| {
        let mut layout = vec![Condition { latency_ms: 0.0, position: 0.0 }];
        layout.extend(helped.iter().skip(block).step_by(blocks));
        if let Some(share) = unhelped_shares.pop() {
            let latency_ms = latency(share, session.options.max_latency_ms);
            layout.push(Condition { latency_ms, position: 0.0 });
        }
        layout
    };
    (0..blocks).map(layout).collect()
}

/// Draws one random number from each of `count` equal parts of 0 to 1, in random order. Two such
/// lists together are a Latin hypercube sample.
fn stratified(session: &mut TrialSession, count: usize) -> Vec<f64> {
    let rng = &mut session.seeds.rng;
    let mut shares: Vec<f64> =
        (0..count).map(|part| (part as f64 + rng.random::<f64>()) / count as f64).collect();
    shares.shuffle(rng);
    shares
}

/// Has each layout played by as many fresh players as `trials` allows.
fn play_layouts(
    session: &mut TrialSession,
    layouts: &[Layout],
    trials: usize,
    observations: &mut Vec<Observation>,
) -> Result<()> {
    let trial = |each: &Condition| session.trial_at(each.latency_ms, each.position);
    let lists: Vec<Vec<Trial>> =
        layouts.iter().map(|layout| layout.iter().map(trial).collect()).collect();
    let players = (trials / layouts.iter().map(Vec::len).sum::<usize>()).max(1);
    let mut sums = vec![[(0.0, Attempts::default()); MAX_BLOCK_ROUNDS]; layouts.len()];
    session.play(&lists, players, |layout, condition, score, attempts| {
        sums[layout][condition].0 += score;
        sums[layout][condition].1 += attempts;
    })?;

    let first_block = observations.last().map_or(0, |last| last.block + 1);
    let rounds = players as f64;
    for (block, (layout, sums)) in (first_block..).zip(layouts.iter().zip(sums)) {
        for (each, (sum, attempts)) in layout.iter().zip(sums) {
            let mean = Observation::of_round(block, each.latency_ms, each.position, sum / rounds);
            observations.push(Observation { rounds, attempts, ..mean });
        }
    }
    Ok(())
}

/// Turns a share from 0 to 1 into a whole latency up to `max_ms`.
fn latency(share: f64, max_ms: f64) -> f64 {
    (max_ms * share / (1.0 - SHARE_AT_TOP)).ceil().clamp(1.0, max_ms)
}

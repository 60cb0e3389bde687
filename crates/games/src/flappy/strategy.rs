//! How a practised player chooses the moment of their next flap.
//!
//! They follow the bird's path in their mind, look up the [risk](super::risk) of flapping at each
//! step along it, and aim for the safest step.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::course::{BIRD_HEIGHT, MAX_GAP_SHIFT, Pipe, View};
use super::flight::{Physics, Trajectory};
use super::help::GAP;
use super::risk::{
    CrashRisk, MIN_WAIT_STEPS, PIPE_STEPS, RiskTable, RowPosition, STEP_S, rows_per_px, safest_wait,
};
use super::training::{NextPipe, Trainer};

/// The number of heights of the next gap that have a table each, from far above to far below.
const NEXT_GAP_HEIGHTS: usize = 9;
/// With no pipe in view, the player flaps when the bird sinks to this y coordinate, which is level
/// with an average gap.
const HOVER_Y: f64 = 210.0;
/// A gap counts as leaving at least this much room, so that its rows have a size.
const MIN_CLEARANCE_PX: f64 = 1.0;

// Strategies are learned only for worlds whose gravity, flap and gap differ from the game's own by
// whole steps of these sizes, on a logarithmic scale. Finer steps would let each strategy's quirks
// show in the mean score.
const GRAVITY_LOG_STEP: f64 = 0.15;
const LAUNCH_SPEED_LOG_STEP: f64 = 0.2;
const CLEARANCE_LOG_STEP: f64 = 0.4;

/// Learning a strategy takes as long as a thousand rounds, and a calibration needs only a few, so
/// they are kept. The cache cannot change a result, since a strategy depends only on its world.
static CACHE: Mutex<BTreeMap<World, Arc<Strategy>>> = Mutex::new(BTreeMap::new());
const MAX_CACHED: usize = 256;

/// A world in which a strategy is learned. Each number counts steps from the game's own value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct World {
    gravity: i32,
    launch_speed: i32,
    clearance: i32,
}

impl World {
    const BASE_CLEARANCE_PX: f64 = GAP - BIRD_HEIGHT;

    /// Picks a world near to the real one, by stochastic rounding with `dither`.
    fn near(physics: &Physics, clearance_px: f64, dither: f64) -> Self {
        let base = Physics::original();
        let round =
            |ratio: f64, log_step: f64| (libm::log(ratio) / log_step + dither).floor() as i32;
        let clearance_px = clearance_px.max(MIN_CLEARANCE_PX);
        Self {
            gravity: round(physics.gravity() / base.gravity(), GRAVITY_LOG_STEP),
            launch_speed: round(
                physics.launch_speed() / base.launch_speed(),
                LAUNCH_SPEED_LOG_STEP,
            ),
            clearance: round(clearance_px / Self::BASE_CLEARANCE_PX, CLEARANCE_LOG_STEP),
        }
    }

    fn physics(self) -> Physics {
        let base = Physics::original();
        Physics::new(
            base.gravity() * ratio_of(self.gravity, GRAVITY_LOG_STEP),
            base.launch_speed() * ratio_of(self.launch_speed, LAUNCH_SPEED_LOG_STEP),
        )
    }

    fn clearance_px(self) -> f64 {
        Self::BASE_CLEARANCE_PX * ratio_of(self.clearance, CLEARANCE_LOG_STEP)
    }
}

fn ratio_of(steps: i32, log_step: f64) -> f64 {
    libm::exp(f64::from(steps) * log_step)
}

/// The risk of every flap, as it was learned in one world.
#[derive(Debug)]
pub(super) struct Strategy {
    /// How many rows a flap lifted the bird in that world.
    rise_rows: f64,
    /// The risks near a pipe after which no other is known.
    last_pipe: RiskTable,
    /// The risks near a pipe, for each height of the next gap.
    by_next_gap: Vec<RiskTable>,
}

impl Strategy {
    /// Returns a strategy for these physics, and a gap in which the bird can move by
    /// `clearance_px`.
    ///
    /// `dither` is a random number from 0 to 1. It picks among the nearest worlds, the nearer ones
    /// more often, so that the mean score changes smoothly with the help.
    pub(super) fn for_world(physics: &Physics, clearance_px: f64, dither: f64) -> Arc<Self> {
        let lock_cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let world = World::near(physics, clearance_px, dither);
        if let Some(strategy) = lock_cache().get(&world) {
            return Arc::clone(strategy);
        }
        // The lock is not held while learning, so other threads can go on playing.
        let strategy = Arc::new(Self::learn(world));
        let mut cache = lock_cache();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.insert(world, Arc::clone(&strategy));
        strategy
    }

    fn learn(world: World) -> Self {
        let physics = world.physics();
        let rows_per_px = rows_per_px(world.clearance_px());
        let trainer = Trainer::new(&physics, rows_per_px);
        let last_pipe = trainer.solve(None);
        let solve_for_next_gap = |index: usize| {
            let from_minus_one_to_one = 2.0 * index as f64 / (NEXT_GAP_HEIGHTS - 1) as f64 - 1.0;
            let shift = MAX_GAP_SHIFT * from_minus_one_to_one * rows_per_px;
            trainer.solve(Some(NextPipe { shift, risks: &last_pipe }))
        };
        let by_next_gap = (0..NEXT_GAP_HEIGHTS).map(solve_for_next_gap).collect();
        Self { rise_rows: physics.rise() * rows_per_px, last_pipe, by_next_gap }
    }

    /// Returns the time at which the player wants the flap that ends `trajectory`, given the pipes
    /// in view. They believe that it can come no sooner than `earliest_s`.
    pub(super) fn next_flap_s(&self, view: &View, trajectory: Trajectory, earliest_s: f64) -> f64 {
        let physics = view.physics;
        let time_at_y = |y: f64| trajectory.start_s + physics.time_to_drop(y - trajectory.start_y);
        let mut pipes_ahead = view.pipes.iter().filter(|pipe| pipe.leave_s > earliest_s);
        let Some(pipe) = pipes_ahead.next() else { return time_at_y(HOVER_Y) };
        let next_pipe = pipes_ahead.next();
        let steps_left = ((pipe.leave_s - earliest_s) / STEP_S) as usize;
        if steps_left > PIPE_STEPS + MIN_WAIT_STEPS {
            // The pipe is further away than the tables reach, so they hover level with its gap.
            return time_at_y(pipe.middle_y() + physics.rise() / 2.0);
        }

        let mut lookahead = Lookahead {
            physics,
            trajectory,
            learned_rise_rows: self.rise_rows,
            start_s: pipe.leave_s - steps_left as f64 * STEP_S,
            crash_risk: CrashRisk::default(),
            risks: [0.0; MAX_LOOKAHEAD_STEPS],
            steps: 0,
        };
        let shift_px = next_pipe.map_or(0.0, |next| next.middle_y() - pipe.middle_y());
        let survives = lookahead.follow_through(pipe, self.tables_for_shift(shift_px));
        if survives && let Some(next_pipe) = next_pipe {
            let tables = TablePair { higher: &self.last_pipe, lower: &self.last_pipe, blend: 0.0 };
            lookahead.follow_through(next_pipe, tables);
        }
        let wait = safest_wait(&mut lookahead.risks[..lookahead.steps]);
        lookahead.start_s + f64::from(wait.steps) * STEP_S
    }

    /// Returns the tables for a pipe whose next gap lies `shift_px` lower than its own.
    #[inline]
    fn tables_for_shift(&self, shift_px: f64) -> TablePair<'_> {
        let position = (shift_px / MAX_GAP_SHIFT + 1.0) / 2.0 * (NEXT_GAP_HEIGHTS - 1) as f64;
        let index = (position as usize).min(NEXT_GAP_HEIGHTS - 2);
        TablePair {
            higher: &self.by_next_gap[index],
            lower: &self.by_next_gap[index + 1],
            blend: (position - index as f64) as f32,
        }
    }
}

/// The tables for a next gap that is a little higher, and a little lower, than the real one.
#[derive(Clone, Copy)]
struct TablePair<'a> {
    higher: &'a RiskTable,
    lower: &'a RiskTable,
    /// How far the real gap lies from the higher toward the lower, from 0 to 1.
    blend: f32,
}

impl TablePair<'_> {
    #[inline]
    fn risk(self, steps_left: usize, below_middle: f64) -> f32 {
        let position = RowPosition::new(below_middle);
        let step = steps_left.min(PIPE_STEPS);
        let higher = position.risk_in(&self.higher[step]);
        let lower = position.risk_in(&self.lower[step]);
        higher + (lower - higher) * self.blend
    }
}

/// This many steps are more than enough to pass two pipes.
const MAX_LOOKAHEAD_STEPS: usize = 3 * PIPE_STEPS;

/// Follows one trajectory, and lists the risk of flapping at each step along it.
struct Lookahead<'a> {
    physics: &'a Physics,
    trajectory: Trajectory,
    learned_rise_rows: f64,
    /// The time of the first step.
    start_s: f64,
    crash_risk: CrashRisk,
    /// Only the first `steps` of these are filled in. An array saves an allocation for each plan.
    risks: [f32; MAX_LOOKAHEAD_STEPS],
    steps: usize,
}

impl Lookahead<'_> {
    /// Follows the bird until it leaves `pipe`. Returns false if it crashes first.
    #[inline]
    fn follow_through(&mut self, pipe: &Pipe, tables: TablePair) -> bool {
        let rows_per_px = rows_per_px((pipe.lowest_y - pipe.highest_y).max(MIN_CLEARANCE_PX));
        // The real world differs a little from the one in which the tables were learned. What
        // matters is where a flap peaks, so a stronger flap is looked up as one from higher up.
        let extra_rise = self.physics.rise() * rows_per_px - self.learned_rise_rows;
        let mut time_s = self.start_s + self.steps as f64 * STEP_S;
        let steps_to_leave = ((pipe.leave_s - time_s) / STEP_S + 0.5) as usize;
        for steps_left in (0..=steps_to_leave).rev() {
            let y = self.trajectory.y(self.physics, time_s);
            let below_middle = (y - pipe.middle_y()) * rows_per_px;
            // After the first step between the lips, only the lower lip matters, since no flap can
            // undo a rise that is under way.
            if time_s >= pipe.enter_s && (below_middle > 0.0 || time_s < pipe.enter_s + STEP_S) {
                self.crash_risk.pass_between_lips(below_middle);
            }
            let later_risk = tables.risk(steps_left, below_middle - extra_rise);
            let Some(risk) = self.crash_risk.combined_with(later_risk) else { return false };
            self.risks[self.steps] = risk;
            self.steps += 1;
            time_s += STEP_S;
        }
        true
    }
}

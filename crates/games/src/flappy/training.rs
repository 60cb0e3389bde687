//! Fills in a [`RiskTable`] by dynamic programming, which stands for a player's practice.
//!
//! The risk of a flap is that of the safest flap that can follow it. A table is therefore filled in
//! backward in time, from the moment when the bird leaves the pipe.

use super::flight::Physics;
use super::risk::{
    CROSSING_STEPS, CrashRisk, MIDDLE_ROW, MIN_WAIT_STEPS, PIPE_STEPS, ROWS, RiskTable,
    RowPosition, STEP_S, safest_wait,
};

/// The risk of a flap with no pipe ahead. If it were exactly zero, all safe moments would tie.
const OPEN_AIR_RISK: f32 = 1e-12;

/// Works out tables of risk for one kind of flight and one size of gap. Distances are in rows.
pub(super) struct Trainer {
    /// How far below a flap the bird is after each number of steps.
    drops: Vec<f64>,
    /// The number of steps for which the bird rises after a flap.
    rising_steps: usize,
    /// The risks after the last pipe.
    open_air: RiskTable,
}

/// The pipe after the one that is being passed.
#[derive(Clone, Copy)]
pub(super) struct NextPipe<'a> {
    /// How many rows its gap lies below that of the pipe before it.
    pub(super) shift: f64,
    pub(super) risks: &'a RiskTable,
}

impl Trainer {
    pub(super) fn new(physics: &Physics, rows_per_px: f64) -> Self {
        let drop_after = |steps: usize| physics.drop_after(steps as f64 * STEP_S) * rows_per_px;
        Self {
            drops: (0..=2 * PIPE_STEPS).map(drop_after).collect(),
            rising_steps: (physics.time_to_drop(-physics.rise()) / STEP_S) as usize,
            open_air: vec![[OPEN_AIR_RISK; ROWS]; PIPE_STEPS + 1],
        }
    }

    /// Returns the risks near a pipe that is followed by `next`, or by open air.
    pub(super) fn solve(&self, next: Option<NextPipe>) -> RiskTable {
        let mut table = vec![[1.0; ROWS]; PIPE_STEPS + 1];
        let mut risks = Vec::new();
        for steps_left in 0..=PIPE_STEPS {
            for row in 0..ROWS {
                let below_middle = row as f64 - MIDDLE_ROW as f64;
                risks.clear();
                risks.extend(self.risks_of_next_flap(steps_left, below_middle, &table, next));
                let allowed = risks.get_mut(MIN_WAIT_STEPS..).unwrap_or_default();
                table[steps_left][row] = safest_wait(allowed).risk;
            }
        }
        table
    }

    /// Follows the bird from a flap that is `steps_left` steps before it leaves the pipe, and
    /// `start` rows below the middle of the gap. Returns the risk of flapping again after each
    /// number of steps, for as long as the bird may be alive.
    fn risks_of_next_flap(
        &self,
        steps_left: usize,
        start: f64,
        table: &RiskTable,
        next: Option<NextPipe>,
    ) -> impl Iterator<Item = f32> {
        let starts_between_lips = steps_left <= CROSSING_STEPS;
        let mut crash_risk = CrashRisk::default();
        let mut risk_near_pipe =
            move |table: &RiskTable, steps_left: usize, wait: usize, below_middle: f64| {
                // The lip below a flap has counted against the fall that led to it, and must not
                // count again as the bird rises away.
                let is_leaving_lip =
                    starts_between_lips && wait < self.rising_steps && below_middle > 0.0;
                if steps_left <= CROSSING_STEPS && !is_leaving_lip {
                    crash_risk.pass_between_lips(below_middle);
                }
                crash_risk.combined_with(RowPosition::new(below_middle).risk_in(&table[steps_left]))
            };
        (0..=steps_left + PIPE_STEPS).map_while(move |wait| {
            let below_middle = start + self.drops[wait];
            if wait <= steps_left {
                risk_near_pipe(table, steps_left - wait, wait, below_middle)
            } else if let Some(next) = next {
                let steps_left = steps_left + PIPE_STEPS - wait;
                risk_near_pipe(next.risks, steps_left, wait, below_middle - next.shift)
            } else {
                risk_near_pipe(&self.open_air, PIPE_STEPS, wait, below_middle)
            }
        })
    }
}

//! Tables of how risky it is to flap at each place near a pipe.
//!
//! A flap's *risk* is the chance of crashing into this pipe or the next one afterward, for a player
//! whose timing is a little unsteady but who otherwise plays as well as possible.
//!
//! A table is a grid. Its time is in *steps* until the bird leaves the pipe. Its height is in
//! *rows* below the middle of the gap, and the rows stretch with the gap.

use super::course::{CROSSING_S, MIN_SPACING_S};

/// The length of one step.
pub(super) const STEP_S: f64 = 0.02;
/// The number of steps from leaving one pipe to leaving the next.
pub(super) const PIPE_STEPS: usize = (MIN_SPACING_S / STEP_S + 0.5) as usize;
/// The number of those steps that are spent between the lips of a pipe.
pub(super) const CROSSING_STEPS: usize = (CROSSING_S / STEP_S + 0.5) as usize;
/// The player does not count on flapping again sooner than this many steps after a flap.
pub(super) const MIN_WAIT_STEPS: usize = 8;

/// The number of rows in a table.
pub(super) const ROWS: usize = 101;
/// The row that is level with the middle of the gap.
pub(super) const MIDDLE_ROW: usize = ROWS / 2;
/// The number of rows from the middle of a gap to its lip.
const ROWS_TO_LIP: f64 = 9.5;
/// The player is unsure of a lip's place over this many rows. With a sharp lip, their strategy
/// would change abruptly whenever a slightly larger gap let one more row through.
const LIP_BLUR_ROWS: f64 = 3.0;
/// The player expects a timing error to be this many times as likely as one that is a step smaller.
const ERROR_DECAY: f32 = 0.42;

/// The risk of a flap, indexed by the steps until the bird leaves the pipe, and then by the row.
pub(super) type RiskTable = Vec<[f32; ROWS]>;

/// Returns the scale of a table, for a gap in which the bird can move by `clearance_px`.
#[inline]
pub(super) fn rows_per_px(clearance_px: f64) -> f64 {
    2.0 * ROWS_TO_LIP / clearance_px
}

/// A height between two rows of a table, for linear interpolation.
#[derive(Clone, Copy)]
pub(super) struct RowPosition {
    row: usize,
    /// How far the height lies toward the next row, from 0 to 1.
    fraction: f32,
}

impl RowPosition {
    /// Finds the height that is this many rows below the middle of the gap.
    #[inline]
    pub(super) fn new(below_middle: f64) -> Self {
        let position = below_middle as f32 + MIDDLE_ROW as f32;
        let row = (position as i32).clamp(0, ROWS as i32 - 2);
        Self { row: row as usize, fraction: (position - row as f32).clamp(0.0, 1.0) }
    }

    /// Returns the risk at this height, given the risks of one step.
    #[inline]
    pub(super) fn risk_in(self, risks: &[f32; ROWS]) -> f32 {
        risks[self.row] + (risks[self.row + 1] - risks[self.row]) * self.fraction
    }
}

/// The chance that the bird has touched a lip so far along one trajectory.
#[derive(Default)]
pub(super) struct CrashRisk(f32);

impl CrashRisk {
    /// Records a moment between the lips of a pipe, this many rows below the middle of its gap.
    #[inline]
    pub(super) fn pass_between_lips(&mut self, below_middle: f64) {
        let beyond_lip = below_middle.abs() - ROWS_TO_LIP;
        self.0 = self.0.max((0.5 + beyond_lip / LIP_BLUR_ROWS) as f32);
    }

    /// Returns the chance of crashing either so far or after a flap that has the risk `later_risk`.
    /// Returns `None` if the bird has certainly crashed already.
    #[inline]
    pub(super) fn combined_with(&self, later_risk: f32) -> Option<f32> {
        (self.0 < 1.0).then_some(self.0 + (1.0 - self.0) * later_risk)
    }
}

/// The best moment to aim a flap at.
pub(super) struct SafestWait {
    /// How many steps to wait. It need not be a whole number.
    pub(super) steps: f32,
    /// The risk of aiming at that moment, given the player's timing errors.
    pub(super) risk: f32,
}

/// Finds the wait with the least risk, for a player whose timing is unsteady.
///
/// `risks` has the risk of flapping after each whole number of steps, and after the last of them
/// the bird has crashed. It is overwritten with the risk of *aiming* at each step.
#[inline]
pub(super) fn safest_wait(risks: &mut [f32]) -> SafestWait {
    if risks.is_empty() {
        return SafestWait { steps: 0.0, risk: 1.0 };
    }
    // Exponential smoothing, first forward and then backward, averages the risks over timing
    // errors that have a Laplace distribution.
    let mut smoothed = risks[0];
    for risk in risks.iter_mut() {
        smoothed = (1.0 - ERROR_DECAY) * *risk + ERROR_DECAY * smoothed;
        *risk = smoothed;
    }
    // The backward pass starts as though every step past the end had a risk of 1.
    smoothed = 1.0 + ERROR_DECAY * (smoothed - 1.0) / (1.0 + ERROR_DECAY);
    let mut least_risk = f32::MAX;
    let mut best_step = 0;
    for (step, risk) in risks.iter_mut().enumerate().rev() {
        smoothed = (1.0 - ERROR_DECAY) * *risk + ERROR_DECAY * smoothed;
        *risk = smoothed;
        if smoothed < least_risk {
            least_risk = smoothed;
            best_step = step;
        }
    }

    // Parabolic interpolation through the neighbours places the best moment between two steps.
    let mut steps = best_step as f32;
    if best_step > 0 && best_step + 1 < risks.len() {
        let before = risks[best_step - 1];
        let after = risks[best_step + 1];
        let curvature = before + after - 2.0 * least_risk;
        steps += (before - after) / (2.0 * curvature).max(f32::MIN_POSITIVE);
    }
    SafestWait { steps, risk: least_risk }
}

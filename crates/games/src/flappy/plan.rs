//! When the next flap should land: the moment that keeps furthest from the pipes, two flaps ahead.

use super::course::{LOWEST_Y, Pipe};
use super::flight::{Arc, Physics, greater, lesser};

/// A clearance stops feeling risky this far beyond what a centred flap leaves in the gap.
const COMFORT_PX: f64 = 20.0;
/// The pace of flapping that they count on for a climb.
const CLIMB_INTERVAL_S: f64 = 0.22;
/// With no pipe in view, they flap on sinking to this: level with an average gap.
const HOVER_Y: f64 = 210.0;
/// The flap after next can still be rethought, so it counts for less.
const LATER_FLAP_WEIGHT: f64 = 0.6;
const COARSE_STEPS: u32 = 7;
const REFINEMENTS: u32 = 3;

pub(super) struct Planner<'a> {
    physics: &'a Physics,
    pipes: &'a [Pipe],
    climb_speed: f64,
    comfortable_px: f64,
    flap_interval_s: f64,
}

impl<'a> Planner<'a> {
    pub(super) fn new(physics: &'a Physics, pipes: &'a [Pipe], flap_interval_s: f64) -> Self {
        let climb_speed = -physics.drop_after(CLIMB_INTERVAL_S) / CLIMB_INTERVAL_S;
        let spare_px =
            pipes.first().map_or(0.0, |pipe| pipe.lowest_y - pipe.highest_y - physics.rise());
        let comfortable_px = greater(spare_px, 0.0) / 2.0 + COMFORT_PX;
        Self { physics, pipes, climb_speed, comfortable_px, flap_interval_s }
    }

    /// The best moment, no sooner than `earliest_s`, to end `arc` with a flap.
    pub(super) fn best_flap_s(mut self, arc: Arc, earliest_s: f64) -> f64 {
        let passed = self.pipes.partition_point(|pipe| pipe.leave_s <= earliest_s);
        self.pipes = &self.pipes[passed..self.pipes.len().min(passed + 2)];
        if self.pipes.is_empty() {
            return greater(self.falls_to_s(arc, HOVER_Y), earliest_s);
        }
        let latest_s = greater(self.crash_s(arc, earliest_s), earliest_s);
        let mut step_s = (latest_s - earliest_s) / f64::from(COARSE_STEPS);

        let candidate = |at_s: f64| (self.flap_risk(arc, earliest_s, at_s), at_s);
        let better = |best: (f64, f64), (own_risk, at_s): (f64, f64)| {
            if own_risk >= best.0 {
                return best;
            }
            let total =
                own_risk + LATER_FLAP_WEIGHT * self.next_flap_risk(arc.flap(self.physics, at_s));
            if total < best.0 { (total, at_s) } else { best }
        };
        // The safest comes first, which rules most others out without looking further ahead.
        // Among equally safe moments they flap last.
        let mut coarse: [_; COARSE_STEPS as usize] =
            std::array::from_fn(|step| candidate(latest_s - step_s * (step + 1) as f64));
        let safest = (1..coarse.len())
            .fold(0, |safest, step| if coarse[step].0 < coarse[safest].0 { step } else { safest });
        coarse.swap(0, safest);
        let mut best = coarse.into_iter().fold((f64::MAX, earliest_s), better);
        for _ in 0..REFINEMENTS {
            step_s /= 2.0;
            best = [best.1 + step_s, greater(best.1 - step_s, earliest_s)]
                .map(candidate)
                .into_iter()
                .fold(best, better);
        }
        greater(best.1, earliest_s)
    }

    /// When the bird would hit something below it if it never flapped again.
    fn crash_s(&self, arc: Arc, from_s: f64) -> f64 {
        let on_lip = |pipe: &Pipe| {
            let at_s = greater(self.falls_to_s(arc, pipe.lowest_y), greater(pipe.enter_s, from_s));
            (at_s < pipe.leave_s).then_some(at_s)
        };
        let on_ground_s = self.falls_to_s(arc, LOWEST_Y);
        self.pipes.iter().find_map(on_lip).map_or(on_ground_s, |at_s| lesser(at_s, on_ground_s))
    }

    #[inline]
    fn falls_to_s(&self, arc: Arc, y: f64) -> f64 {
        arc.from_s + self.physics.time_to_drop(y - arc.from_y)
    }

    /// The risk of falling along `arc` until `at_s`, and of the rise that a flap then starts.
    #[inline]
    fn flap_risk(&self, arc: Arc, from_s: f64, at_s: f64) -> f64 {
        let after = arc.flap(self.physics, at_s);
        let (mut below, mut above) = (LOWEST_Y - after.from_y, f64::MAX);
        for pipe in self.pipes {
            if at_s < pipe.enter_s {
                let climbable = self.climb_speed * (pipe.enter_s - at_s);
                below = lesser(below, pipe.lowest_y - after.from_y + climbable);
            } else if from_s < pipe.leave_s {
                let lowest = arc.lowest(
                    self.physics,
                    greater(from_s, pipe.enter_s),
                    lesser(at_s, pipe.leave_s),
                );
                below = lesser(below, pipe.lowest_y - lowest);
            }
            if at_s < pipe.leave_s {
                let highest =
                    after.highest(self.physics, greater(at_s, pipe.enter_s), pipe.leave_s);
                above = lesser(above, highest - pipe.highest_y);
            }
        }
        self.risk(below) + self.risk(above)
    }

    /// Steep, so that the nearest thing outweighs the rest.
    #[inline]
    fn risk(&self, clearance_px: f64) -> f64 {
        let closeness = greater(self.comfortable_px - clearance_px, 0.0);
        (closeness * closeness) * (closeness * closeness)
    }

    /// The least risk among the usual ways to follow a flap: at once, on sinking to the height
    /// that centres the next rise in a gap, or on leaving a pipe.
    #[inline]
    fn next_flap_risk(&self, arc: Arc) -> f64 {
        let earliest_s = arc.from_s + self.flap_interval_s;
        let risk_at = |at_s| self.flap_risk(arc, earliest_s, greater(at_s, earliest_s));
        let ahead = self.pipes.iter().filter(|pipe| pipe.leave_s > earliest_s);
        ahead.enumerate().fold(risk_at(earliest_s), |least, (index, pipe)| {
            let centred_y = (pipe.lowest_y + pipe.highest_y + self.physics.rise()) / 2.0;
            let least = lesser(least, risk_at(self.falls_to_s(arc, centred_y)));
            if index == 0 { lesser(least, risk_at(pipe.leave_s)) } else { least }
        })
    }
}

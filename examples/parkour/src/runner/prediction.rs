//! A runner's prediction of where their last moves will take them.

use bevy::prelude::*;

use super::STEP_S;
use super::hands::Controls;
use super::route::{Aid, Route};
use crate::game::{Footing, Intent, Motion, Movement};

/// A predicted position that is up to this many metres inside a wall counts as touching it.
const MAX_WALL_DEPTH: f32 = 0.5;

/// The climber's state, as it is seen or as it is predicted.
#[derive(Clone, Copy)]
pub(super) struct ClimberState {
    pub at: Vec3,
    pub motion: Motion,
    pub yaw: f32,
    pub stop: usize,
    pub wait_s: f32,
    pub falls: u32,
}

impl ClimberState {
    /// Predicts one step. The runner knows how the climber moves, and expects each jump and catch
    /// to work until they see otherwise.
    pub fn step(&mut self, controls: Controls, route: &Route, rules: &Movement) {
        let Controls { steer, turn, jumps, grabs, holds } = controls;
        self.yaw += turn;
        self.wait_s -= STEP_S;
        if self.wait_s > 0.0 {
            return;
        }
        let next = route.stop(self.stop + 1);
        let catches = grabs && !matches!(self.motion.footing, Footing::Rope { .. });
        if let Some(Aid::Rope { anchor, .. }) = next.aid.filter(|_| catches) {
            self.motion.catch(self.at, anchor, rules);
        }
        let intent = Intent { steer, yaw: self.yaw, pitch: 0.0, jumps, grabs, holds };
        self.motion.accelerate(self.at, &intent, rules, STEP_S);
        let previous_position = self.at;
        self.at += self.motion.velocity * STEP_S;

        let landing = [self.stop + 1, self.stop].into_iter().find(|&number| {
            let stop = route.stop(number);
            previous_position.y > stop.at.y && self.at.y <= stop.at.y && stop.is_under(self.at)
        });
        if let Some(number) = landing {
            let stop = route.stop(number);
            self.stop = number;
            self.at.y = stop.at.y;
            match stop.launch_speed {
                Some(speed) => self.motion.throw(speed),
                None => self.motion.land(),
            }
        } else if let Some(Aid::Wall { start, end, normal }) = next.aid {
            let depth = (start - self.at).dot(normal);
            let share_along_wall = (self.at - start).dot(end - start) / end.distance_squared(start);
            let is_riding = matches!(self.motion.footing, Footing::Wall(_));
            if (0.0..MAX_WALL_DEPTH).contains(&depth)
                && (is_riding || (0.0..1.0).contains(&share_along_wall))
            {
                self.at += normal * depth;
                self.motion.ride(normal, rules);
            }
        }
    }
}

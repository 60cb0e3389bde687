//! The way up, as a list of stops that winds around the shaft.

use bevy::prelude::*;

/// How far the stops lie from the shaft's middle.
const PATH_RADIUS: f32 = 20.0;
const CHECKPOINT_SIZE: f32 = 5.0;

/// How a stop is reached from the one before.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leg {
    /// A plain jump.
    Hop,
    /// A throw from the jump pad before it.
    Launch,
    /// A ride along a wall, on the right at 1 and on the left at -1.
    Wall(f32),
    /// A swing on a rope.
    Rope,
}

/// The kind of a stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopKind {
    /// A platform with a lantern.
    Ledge,
    /// A platform that throws whoever touches it.
    Pad,
    /// Where a segment starts or ends.
    Checkpoint,
}

/// A place to land.
#[derive(Debug, Clone, Copy)]
pub struct Stop {
    /// The kind of platform.
    pub kind: StopKind,
    /// The way in which the stop is reached from the one before.
    pub leg: Leg,
    /// The position of the middle of the stop's top.
    pub at: Vec3,
    /// The stop's width and length, in metres.
    pub size: f32,
}

/// Where a stop lies relative to the one before it. Lengths are in metres.
#[derive(Clone, Copy)]
struct StopPlan {
    leg: Leg,
    /// The horizontal distance from the stop before.
    reach: f32,
    /// The height above the stop before.
    rise: f32,
    /// The distance outward from the circle that the course follows.
    swerve: f32,
    /// The width and length of the stop.
    size: f32,
}

const fn hop(reach: f32, rise: f32, swerve: f32, size: f32) -> StopPlan {
    StopPlan { leg: Leg::Hop, reach, rise, swerve, size }
}

const fn launch(size: f32) -> StopPlan {
    StopPlan { leg: Leg::Launch, reach: 8.0, rise: 5.0, swerve: 0.0, size }
}

const fn wall(side: f32, size: f32) -> StopPlan {
    StopPlan { leg: Leg::Wall(side), reach: 19.0, rise: 2.0, swerve: 0.0, size }
}

const fn rope(size: f32) -> StopPlan {
    StopPlan { leg: Leg::Rope, reach: 14.0, rise: 2.5, swerve: 0.0, size }
}

/// The segments' names, from the bottom up.
pub const SEGMENTS: [&str; 3] = ["Lantern Walk", "The Hanging Gallery", "Daylight"];

const SEGMENT_PLANS: [&[StopPlan]; SEGMENTS.len()] = [
    &[
        hop(7.2, 0.5, 0.0, 3.6),
        hop(6.8, 0.7, 1.0, 3.2),
        hop(6.6, 0.8, -0.5, 3.0),
        hop(6.4, 0.3, 0.0, 2.6),
        launch(3.4),
        hop(6.8, 0.8, 0.0, 3.2),
        wall(1.0, 3.6),
        hop(6.8, 0.8, -1.0, 3.0),
        hop(6.6, 0.7, 0.0, 3.0),
        rope(3.8),
        hop(7.8, 0.8, 0.0, CHECKPOINT_SIZE),
    ],
    &[
        hop(7.4, 0.8, 0.0, 3.0),
        rope(3.2),
        hop(6.6, 0.8, 1.2, 2.6),
        hop(6.2, 0.8, 0.0, 2.8),
        wall(-1.0, 3.0),
        hop(6.4, 0.4, 0.0, 2.4),
        launch(3.0),
        rope(3.2),
        hop(6.6, 0.8, 0.0, 3.0),
        rope(CHECKPOINT_SIZE),
    ],
    &[
        hop(7.4, 0.8, 0.0, 2.4),
        hop(6.0, 0.8, 1.5, 2.2),
        hop(6.0, 0.8, 0.0, 2.6),
        wall(1.0, 2.8),
        rope(2.8),
        hop(6.2, 0.4, 0.0, 2.2),
        launch(2.4),
        launch(2.6),
        hop(6.0, 0.8, 0.0, 2.6),
        wall(-1.0, 2.8),
        rope(CHECKPOINT_SIZE),
    ],
];

/// Every stop, from the floor to the last checkpoint.
#[derive(Resource, Debug, Clone)]
pub struct Course {
    /// The stops, in the order of the climb.
    pub stops: Vec<Stop>,
    /// The number of each checkpoint's stop. Segment `n` runs from the `n`th to the next.
    pub checkpoints: Vec<usize>,
}

impl Default for Course {
    fn default() -> Self {
        let mut angle = 0.0;
        let mut height = 0.0;
        let mut stops = vec![Stop {
            kind: StopKind::Checkpoint,
            leg: Leg::Hop,
            at: Vec3::X * PATH_RADIUS,
            size: CHECKPOINT_SIZE,
        }];
        let mut checkpoints = vec![0];
        for plans in SEGMENT_PLANS {
            for (index, plan) in plans.iter().enumerate() {
                // This is the angle at the centre of a chord whose length is `reach`.
                angle += 2.0 * ops::asin(plan.reach / (2.0 * PATH_RADIUS));
                height += plan.rise;
                let kind = match plans.get(index + 1).map(|next| next.leg) {
                    None => StopKind::Checkpoint,
                    Some(Leg::Launch) => StopKind::Pad,
                    Some(_) => StopKind::Ledge,
                };
                let at = Quat::from_rotation_y(angle)
                    * Vec3::new(PATH_RADIUS + plan.swerve, height, 0.0);
                stops.push(Stop { kind, leg: plan.leg, at, size: plan.size });
            }
            checkpoints.push(stops.len() - 1);
        }
        Self { stops, checkpoints }
    }
}

impl Course {
    /// Returns a stop's position, turned to face the next stop.
    pub fn pose(&self, stop: usize) -> Transform {
        let from = stop.min(self.stops.len() - 2);
        let direction = (self.stops[from + 1].at - self.stops[from].at).with_y(0.0);
        Transform::from_translation(self.stops[stop].at).looking_to(direction, Vec3::Y)
    }

    /// Returns the height of the last checkpoint.
    pub fn height(&self) -> f32 {
        self.stops.last().map_or(0.0, |stop| stop.at.y)
    }
}

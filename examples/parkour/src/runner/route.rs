//! What a runner can see of the way up: sizes as they are drawn, and never a trigger.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::{Course, HALF_HEIGHT, JumpPad, RADIUS, RideWall, Rope, StopNumber};

/// The stops, in order.
#[derive(Default)]
pub(super) struct Route(Vec<Landing>);

/// A stop, as a runner sees it.
pub(super) struct Landing {
    /// Where the body is while it stands in the middle.
    pub at: Vec3,
    facing: Quat,
    pub half_size: Vec2,
    pub launch_speed: Option<f32>,
    /// What lies on the way here.
    pub aid: Option<Aid>,
}

/// A wall or a rope that carries the climber over a gap.
#[derive(Clone, Copy)]
pub(super) enum Aid {
    /// The line that a rider's body follows, and the way that the wall faces.
    Wall {
        start: Vec3,
        end: Vec3,
        normal: Vec3,
    },
    Rope {
        anchor: Vec3,
        knot: Vec3,
    },
}

impl Route {
    /// Returns the stop with this number, or the last stop if there are not that many.
    pub fn stop(&self, number: usize) -> &Landing {
        &self.0[number.min(self.0.len() - 1)]
    }
}

impl Landing {
    /// Returns true if a body at this position is over the stop.
    pub fn is_under(&self, at: Vec3) -> bool {
        let local = (self.facing.inverse() * (at - self.at)).xz();
        local.abs().cmple(self.half_size + RADIUS / 2.0).all()
    }

    /// Returns the number of seconds until a body passes the edge. It is negative once the body
    /// has.
    pub fn time_to_edge(&self, at: Vec3, velocity: Vec3) -> f32 {
        let to_local = self.facing.inverse();
        let offset = (to_local * (at - self.at)).xz();
        let velocity = (to_local * velocity).xz();
        let distances = self.half_size - offset * velocity.signum();
        // A lower limit on the speed avoids a division by zero.
        let speeds = velocity.abs().max(Vec2::splat(1e-3));
        (distances / speeds).min_element()
    }
}

type Part<'a> = (&'a StopNumber, &'a Transform, Option<&'a JumpPad>, Has<RideWall>, Has<Rope>);

/// The parts of the world that a runner looks at.
#[derive(SystemParam)]
pub(super) struct Scenery<'w, 's> {
    course: Res<'w, Course>,
    parts: Query<'w, 's, Part<'static>>,
}

impl Scenery<'_, '_> {
    /// Returns the route as it is now, with whatever sizes Lagfair has given its parts.
    pub fn route(&self) -> Route {
        let landing = |stop: &crate::game::Stop| Landing {
            at: stop.at + Vec3::Y * HALF_HEIGHT,
            facing: Quat::IDENTITY,
            half_size: Vec2::splat(stop.size / 2.0),
            launch_speed: None,
            aid: None,
        };
        let mut stops: Vec<_> = self.course.stops.iter().map(landing).collect();
        for (&StopNumber(number), pose, pad, is_wall, is_rope) in &self.parts {
            let stop = &mut stops[number];
            let middle = pose.translation;
            if is_wall {
                let half = RideWall::SIZE * pose.scale / 2.0;
                let normal = pose.right() * pose.right().dot(stop.at - middle).signum();
                let line = middle + normal * (half.x + RADIUS);
                let along = pose.forward() * half.z;
                stop.aid = Some(Aid::Wall { start: line - along, end: line + along, normal });
            } else if is_rope {
                let knot = pose.transform_point(Vec3::NEG_Y * Rope::LENGTH);
                stop.aid = Some(Aid::Rope { anchor: middle, knot });
            } else {
                stop.facing = pose.rotation;
                stop.half_size *= pose.scale.xz();
                stop.launch_speed = pad.map(|pad| pad.launch_speed);
            }
        }
        Route(stops)
    }
}

//! What a runner means to do next, given where they believe that they are.

use bevy::prelude::*;

use super::prediction::ClimberState;
use super::route::{Aid, Landing, Route};
use crate::game::{Footing, HAND, Movement};

/// They mean to jump this long before an edge.
const EDGE_MARGIN_S: f32 = 0.05;
/// Facing further than this from their way, they stop and turn before they run.
const MAX_FACING_ERROR: f32 = 0.6;
/// They jump before the edge only when moving within this angle of their way.
const MAX_JUMP_ANGLE: f32 = 0.2;
/// They mean to reach a rope this long after jumping, which is just past the top of the jump.
const JUMP_TO_ROPE_S: f32 = 0.5;
/// They do not correct a flight that will land within this share of the way from the middle to the edge.
const LANDING_TOLERANCE: f32 = 0.3;
/// This long before they land, they turn to what comes next.
const LOOK_AHEAD_S: f32 = 0.3;
/// This long before they land, they are running again.
const RUN_AGAIN_S: f32 = 0.15;
/// How far along a wall they mean to meet it.
const WALL_ENTRY: f32 = 1.8;
/// How far past hanging straight they mean to let go, in radians.
const RELEASE_ANGLE: f32 = 0.5;
/// Slower than this, in m/s, a swing will get no further and they let go at once.
const MIN_SWING_SPEED: f32 = 2.0;
/// They aim at a point on a wall that is at least this many metres ahead of them.
const MIN_WALL_LEAD: f32 = 1.0;
/// They aim this many metres into a wall, to be sure of touching it.
const WALL_OVERSHOOT: f32 = 0.1;
/// A rope counts as behind them once they are this many metres past its knot.
const ROPE_PASSED_DISTANCE: f32 = 1.5;
/// They do not correct a flight that will pass within this many metres of a wall or a rope.
const AID_TOLERANCE: f32 = 0.15;
/// This long before they reach a wall or a rope, they stop correcting their flight.
const TOO_LATE_TO_STEER_S: f32 = 0.1;
/// A correction is spread over at least this long, which keeps it finite just before a landing.
const MIN_STEERING_S: f32 = 0.05;
/// Above this share of the running speed, pushing ahead in the air changes almost nothing.
const COASTING_SHARE: f32 = 0.95;

/// An action that needs a well-timed press or release.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    Jump,
    Grab,
    LetGo,
}

/// What a runner wants to do in this frame.
pub(super) struct Plan {
    /// The way to face.
    pub look: Vec3,
    /// The way to push, with the seconds of pushing as its length.
    pub push: Vec3,
    /// The next move to make, if any.
    pub next: Option<PlannedMove>,
}

#[derive(Clone, Copy)]
pub(super) struct PlannedMove {
    pub kind: Move,
    /// The number of seconds until the move should happen.
    pub in_s: f32,
}

/// Returns the number of seconds until a body comes down to `height`, or until it is highest if it
/// never gets there.
fn flight_s(at: Vec3, upward: f32, height: f32, rules: &Movement) -> f32 {
    let discriminant = upward * upward - 2.0 * rules.gravity * (height - at.y);
    (upward + discriminant.max(0.0).sqrt()) / rules.gravity
}

/// Returns what to head for on the way to a stop: its wall or rope until that is behind, and then
/// the stop itself.
fn next_goal(stop: &Landing, from: Vec3) -> (Vec3, Option<Aid>) {
    let is_ahead = |point: Vec3| (point - from).xz().dot((stop.at - point).xz()) > 0.0;
    match stop.aid {
        Some(Aid::Wall { start, end, normal }) if is_ahead(start.midpoint(end)) => {
            let along = (end - start).normalize();
            let entry = WALL_ENTRY.max((from - start).dot(along) + MIN_WALL_LEAD);
            (start + along * entry - normal * WALL_OVERSHOOT, stop.aid)
        }
        Some(Aid::Rope { knot, .. })
            if is_ahead(knot.move_towards(stop.at, ROPE_PASSED_DISTANCE)) =>
        {
            (knot - HAND, stop.aid)
        }
        _ => (stop.at, None),
    }
}

/// Decides where to look, where to push and when to press, for a climber in this state.
pub(super) fn plan(state: &ClimberState, route: &Route, rules: &Movement) -> Plan {
    let ClimberState { at, motion, stop, .. } = *state;
    let next = route.stop(stop + 1);
    let horizontal = motion.velocity.with_y(0.0);
    let (goal, aid) = next_goal(next, at);
    let direction = (goal - at).with_y(0.0);
    // How soon a jump would come down in the middle of the next stop.
    let in_range_s = || {
        (next.at - at).xz().length() / horizontal.length()
            - flight_s(at, rules.jump_speed, next.at.y, rules)
    };
    match (motion.footing, next.aid) {
        (Footing::Ground, _) => {
            let facing = Quat::from_rotation_y(state.yaw) * Vec3::NEG_Z;
            let at_edge_s = route.stop(stop).time_to_edge(at, horizontal) - EDGE_MARGIN_S;
            let jump_s = match aid {
                _ if horizontal.angle_between(direction) > MAX_JUMP_ANGLE => at_edge_s,
                Some(Aid::Wall { .. }) => at_edge_s,
                Some(Aid::Rope { .. }) => {
                    at_edge_s.min(direction.length() / horizontal.length() - JUMP_TO_ROPE_S)
                }
                None => at_edge_s.min(in_range_s()),
            };
            let is_running = horizontal.length() > rules.run_speed / 2.0;
            Plan {
                look: direction,
                push: if facing.angle_between(direction) < MAX_FACING_ERROR {
                    facing
                } else {
                    Vec3::ZERO
                },
                next: is_running.then_some(PlannedMove { kind: Move::Jump, in_s: jump_s }),
            }
        }
        (Footing::Wall(_), Some(Aid::Wall { end, .. })) => {
            let at_end_s = (end - at).dot(horizontal) / horizontal.length_squared() - EDGE_MARGIN_S;
            let look = (next.at - at).with_y(0.0);
            Plan {
                look,
                push: look,
                next: Some(PlannedMove { kind: Move::Jump, in_s: at_end_s.min(in_range_s()) }),
            }
        }
        (Footing::Rope { anchor, length }, _) => {
            let onward = (next.at - anchor).with_y(0.0).normalize();
            let angle = ops::atan2((at - anchor).dot(onward), anchor.y - at.y);
            let release_s = if horizontal.dot(onward) < MIN_SWING_SPEED {
                f32::MIN
            } else {
                (RELEASE_ANGLE - angle) * length / motion.velocity.length()
            };
            Plan {
                look: onward,
                push: Vec3::ZERO,
                next: Some(PlannedMove { kind: Move::LetGo, in_s: release_s }),
            }
        }
        _ => plan_in_air(state, route, rules),
    }
}

/// Returns the plan for a runner who is in the air.
fn plan_in_air(state: &ClimberState, route: &Route, rules: &Movement) -> Plan {
    let ClimberState { at, motion, stop, .. } = *state;
    let next = route.stop(stop + 1);
    let horizontal = motion.velocity.with_y(0.0);
    let (goal, aid) = next_goal(next, at);
    let direction = (goal - at).with_y(0.0);
    let landing_s = flight_s(at, motion.velocity.y, next.at.y, rules).max(MIN_STEERING_S);
    let passing_s = direction.dot(horizontal) / horizontal.length_squared().max(1.0);
    let (left_s, tolerance) = match aid {
        Some(_) => ((direction.length() / rules.run_speed).max(MIN_STEERING_S), AID_TOLERANCE),
        None => (landing_s, LANDING_TOLERANCE * next.half_size.min_element()),
    };
    let miss = direction - horizontal * left_s;
    let is_too_late = aid.is_some() && passing_s < TOO_LATE_TO_STEER_S;
    let look = match aid {
        Some(_) => (next.at - at).with_y(0.0),
        None if landing_s < LOOK_AHEAD_S => {
            (next_goal(route.stop(stop + 2), next.at).0 - next.at).with_y(0.0)
        }
        None => direction,
    };
    let is_coasting = horizontal.length() > COASTING_SHARE * rules.run_speed;
    let push = if miss.length() > tolerance && !is_too_late {
        miss / left_s / rules.air_control
    } else if is_coasting || (aid.is_none() && landing_s < RUN_AGAIN_S) {
        // People keep running where it does no harm, and so land on the move.
        horizontal.normalize_or_zero()
    } else {
        Vec3::ZERO
    };
    let next = matches!(aid, Some(Aid::Rope { .. }))
        .then_some(PlannedMove { kind: Move::Grab, in_s: passing_s });
    Plan { look, push, next }
}

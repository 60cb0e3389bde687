//! What a runner means to do next, given where they believe that they are.

use bevy::prelude::*;

use super::imagination::Picture;
use super::route::{Aid, Landing, Route};
use crate::game::{Footing, HAND, Movement};

/// They mean to jump this long before an edge.
const EDGE_MARGIN_S: f32 = 0.05;
/// Facing further than this from their way, they stop and turn before they run.
const ASKEW: f32 = 0.6;
/// They jump before the edge only when moving within this angle of their way.
const LINED_UP: f32 = 0.2;
/// They mean to reach a rope this long after jumping, which is just past the top of the jump.
const TO_ROPE_S: f32 = 0.5;
/// They leave a landing alone that lies within this share of the way from the middle to the edge.
const GOOD_ENOUGH: f32 = 0.3;
/// This long before they land, they turn to what comes next.
const LOOK_AHEAD_S: f32 = 0.3;
/// This long before they land, they are running again.
const RUN_AGAIN_S: f32 = 0.15;
/// How far along a wall they mean to meet it.
const WALL_ENTRY: f32 = 1.8;
/// How far past hanging straight they mean to let go, in radians.
const RELEASE_ANGLE: f32 = 0.5;
/// Slower than this, in m/s, a swing will get no further and they let go at once.
const DYING_SWING: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    Jump,
    Grab,
    LetGo,
}

pub(super) struct Plan {
    /// The way to face.
    pub look: Vec3,
    /// The way to push, with the seconds of pushing as its length.
    pub push: Vec3,
    /// A move, and how soon it should happen.
    pub next: Option<(Move, f32)>,
}

/// How long until a body comes down to `height`, or else until it is highest.
fn flight_s(at: Vec3, upward: f32, height: f32, rules: &Movement) -> f32 {
    let square = upward * upward - 2.0 * rules.gravity * (height - at.y);
    (upward + square.max(0.0).sqrt()) / rules.gravity
}

/// What to head for on the way to a stop: its wall or rope until that is behind, then the stop.
fn mark(stop: &Landing, from: Vec3) -> (Vec3, Option<Aid>) {
    let is_ahead = |point: Vec3| (point - from).xz().dot((stop.at - point).xz()) > 0.0;
    match stop.aid {
        Some(Aid::Wall { start, end, normal }) if is_ahead(start.midpoint(end)) => {
            let along = (end - start).normalize();
            let entry = WALL_ENTRY.max((from - start).dot(along) + 1.0);
            (start + along * entry - normal * 0.1, stop.aid)
        }
        Some(Aid::Rope { knot, .. }) if is_ahead(knot.move_towards(stop.at, 1.5)) => {
            (knot - HAND, stop.aid)
        }
        _ => (stop.at, None),
    }
}

pub(super) fn plan(picture: &Picture, route: &Route, rules: &Movement) -> Plan {
    let Picture { at, motion, stop, .. } = *picture;
    let (next, level) = (route.stop(stop + 1), motion.velocity.with_y(0.0));
    let (goal, aid) = mark(next, at);
    let way = (goal - at).with_y(0.0);
    // How soon a jump would come down in the middle of the next stop.
    let in_range_s = || {
        (next.at - at).xz().length() / level.length()
            - flight_s(at, rules.jump_speed, next.at.y, rules)
    };
    match (motion.footing, next.aid) {
        (Footing::Ground, _) => {
            let facing = Quat::from_rotation_y(picture.yaw) * Vec3::NEG_Z;
            let at_edge_s = route.stop(stop).time_to_edge(at, level) - EDGE_MARGIN_S;
            let jump_s = match aid {
                _ if level.angle_between(way) > LINED_UP => at_edge_s,
                Some(Aid::Wall { .. }) => at_edge_s,
                Some(Aid::Rope { .. }) => at_edge_s.min(way.length() / level.length() - TO_ROPE_S),
                None => at_edge_s.min(in_range_s()),
            };
            let is_running = level.length() > rules.run_speed / 2.0;
            Plan {
                look: way,
                push: if facing.angle_between(way) < ASKEW { facing } else { Vec3::ZERO },
                next: is_running.then_some((Move::Jump, jump_s)),
            }
        }
        (Footing::Wall(_), Some(Aid::Wall { end, .. })) => {
            let at_end_s = (end - at).dot(level) / level.length_squared() - EDGE_MARGIN_S;
            let look = (next.at - at).with_y(0.0);
            Plan { look, push: look, next: Some((Move::Jump, at_end_s.min(in_range_s()))) }
        }
        (Footing::Rope { anchor, length }, _) => {
            let onward = (next.at - anchor).with_y(0.0).normalize();
            let angle = ops::atan2((at - anchor).dot(onward), anchor.y - at.y);
            let release_s = match level.dot(onward) < DYING_SWING {
                true => f32::MIN,
                false => (RELEASE_ANGLE - angle) * length / motion.velocity.length(),
            };
            Plan { look: onward, push: Vec3::ZERO, next: Some((Move::LetGo, release_s)) }
        }
        _ => fly(picture, route, rules),
    }
}

fn fly(picture: &Picture, route: &Route, rules: &Movement) -> Plan {
    let Picture { at, motion, stop, .. } = *picture;
    let (next, level) = (route.stop(stop + 1), motion.velocity.with_y(0.0));
    let (goal, aid) = mark(next, at);
    let way = (goal - at).with_y(0.0);
    let landing_s = flight_s(at, motion.velocity.y, next.at.y, rules).max(0.05);
    let passing_s = way.dot(level) / level.length_squared().max(1.0);
    let (left_s, tolerance) = match aid {
        Some(_) => ((way.length() / rules.run_speed).max(0.05), 0.15),
        None => (landing_s, GOOD_ENOUGH * next.half_size.min_element()),
    };
    let miss = way - level * left_s;
    let is_over = aid.is_some() && passing_s < 0.1;
    let look = match aid {
        Some(_) => (next.at - at).with_y(0.0),
        None if landing_s < LOOK_AHEAD_S => {
            (mark(route.stop(stop + 2), next.at).0 - next.at).with_y(0.0)
        }
        None => way,
    };
    let is_coasting = level.length() > 0.95 * rules.run_speed;
    let push = match miss.length() > tolerance && !is_over {
        true => miss / left_s / rules.air_control,
        // People keep running where it does no harm, and so land on the move.
        false if is_coasting || (aid.is_none() && landing_s < RUN_AGAIN_S) => {
            level.normalize_or_zero()
        }
        false => Vec3::ZERO,
    };
    let next = matches!(aid, Some(Aid::Rope { .. })).then_some((Move::Grab, passing_s));
    Plan { look, push, next }
}

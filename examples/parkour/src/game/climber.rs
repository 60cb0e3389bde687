//! The climber's body, which Avian moves and slides through the shaft.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{Course, Footing, Intent, JumpPad, Motion, Movement, RideWall, Rope, StopNumber};

/// The radius of the climber's body, in metres.
pub const RADIUS: f32 = 0.35;
/// The distance from the feet to the middle of the body, which is the entity's position.
pub const HALF_HEIGHT: f32 = 0.9;
/// The offset from the middle of the body to the hand that catches a rope.
pub const HAND: Vec3 = Vec3::new(0.0, 0.7, 0.0);
/// A surface that is nearer than this is being touched.
const TOUCH_DISTANCE: f32 = 0.06;
/// A surface can be stood on if its normal points upward by more than this.
const MIN_FLOOR_NORMAL_Y: f32 = 0.6;
/// A surface can be ridden if its normal points up or down by less than this.
const MAX_WALL_NORMAL_Y: f32 = 0.1;

/// The player.
#[derive(Component, Debug, Clone, Copy, Default)]
#[require(Motion)]
pub struct Climber {
    /// The position before the last step.
    pub(super) previous_position: Vec3,
    /// The last stop that they touched.
    pub stop: usize,
}

impl Climber {
    /// Returns the position at which to draw the climber in a frame that falls between two steps.
    pub fn interpolated_position(&self, body: &Transform, steps: &Time<Fixed>) -> Vec3 {
        self.previous_position.lerp(body.translation, steps.overstep_fraction())
    }
}

/// Returns the body's position while it stands in the middle of a stop.
pub(super) fn standing_on(course: &Course, stop: usize) -> Vec3 {
    course.stops[stop].at + Vec3::Y * (HALF_HEIGHT + TOUCH_DISTANCE / 3.0)
}

pub(super) fn spawn(mut commands: Commands, course: Res<Course>) {
    let position = standing_on(&course, 0);
    commands.spawn((
        Name::new("Climber"),
        Climber { previous_position: position, stop: 0 },
        Transform::from_translation(position),
        RigidBody::Kinematic,
        CustomPositionIntegration,
        Collider::capsule(RADIUS, 2.0 * (HALF_HEIGHT - RADIUS)),
    ));
}

/// Catches a rope, if the player asks to and the climber's hand is within the rope's trigger.
pub(super) fn grab(
    climber: Single<(&Transform, &mut Motion)>,
    (intent, rules): (Res<Intent>, Res<Movement>),
    space: SpatialQuery,
    parents: Query<&ChildOf>,
    ropes: Query<&GlobalTransform, With<Rope>>,
) {
    let (transform, mut motion) = climber.into_inner();
    let position = transform.translation;
    if !intent.grabs || matches!(motion.footing, Footing::Rope { .. }) {
        return;
    }
    let within_reach = space.point_intersections(position + HAND, &default());
    let rope = |grab: Entity| ropes.get(parents.get(grab).ok()?.parent()).ok();
    if let Some(rope) = within_reach.into_iter().find_map(rope) {
        motion.catch(position, rope.translation(), &rules);
    }
}

/// Moves the climber by one step, and then finds what they are standing on or riding.
pub(super) fn advance(
    climber: Single<(Entity, &Collider, &mut Transform, &mut Motion, &mut Climber)>,
    (intent, rules, time): (Res<Intent>, Res<Movement>, Res<Time>),
    physics: MoveAndSlide,
    surfaces: Query<(&StopNumber, Has<RideWall>, Option<&JumpPad>)>,
) {
    let (entity, shape, mut transform, mut motion, mut climber) = climber.into_inner();
    climber.previous_position = transform.translation;
    motion.accelerate(climber.previous_position, &intent, &rules, time.delta_secs());
    let is_rising = motion.velocity.y > 0.0;

    let others = SpatialQueryFilter::from_excluded_entities([entity]);
    let moved = physics.move_and_slide(
        shape,
        climber.previous_position,
        Quat::IDENTITY,
        motion.velocity,
        time.delta(),
        &default(),
        &others,
        |_| MoveAndSlideHitResponse::Accept,
    );
    transform.translation = moved.position;
    motion.velocity = moved.projected_velocity;

    let mut floor = None;
    let mut wall_normal = None;
    physics.intersections(
        shape,
        moved.position,
        Quat::IDENTITY,
        TOUCH_DISTANCE,
        &others,
        |hit, _, normal| {
            match surfaces.get(hit) {
                Ok((_, is_wall, _)) if is_wall && normal.y.abs() < MAX_WALL_NORMAL_Y => {
                    wall_normal = Some(normal.with_y(0.0))
                }
                Ok((stop, is_wall, pad)) if normal.y > MIN_FLOOR_NORMAL_Y && !is_rising => {
                    // The top of a wall can be stood on, but it is not a stop.
                    let stop = if is_wall { climber.stop } else { stop.0 };
                    floor = Some((stop, pad));
                }
                _ => {}
            }
            // Go on to the next contact.
            true
        },
    );
    match (floor, wall_normal) {
        (Some((stop, pad)), _) => {
            climber.stop = stop;
            match pad {
                Some(pad) => motion.throw(pad.launch_speed),
                None => motion.land(),
            }
        }
        (None, Some(normal)) if motion.footing != Footing::Ground => motion.ride(normal, &rules),
        (None, _) => motion.slip(),
    }
}

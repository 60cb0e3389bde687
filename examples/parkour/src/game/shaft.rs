//! The course's solid parts and triggers, as named entities.

use std::f32::consts::TAU;

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{Course, Leg, StopKind};

/// The distance from the shaft's middle to its rock, in metres.
pub const SHAFT_RADIUS: f32 = 28.0;
/// The thickness of a platform, in metres.
pub const THICKNESS: f32 = 0.6;
const SHAFT_SIDES: u8 = 20;
/// A rope can be caught within this many metres of its knot.
const GRAB_RADIUS: f32 = 1.0;
const PAD_LAUNCH_SPEED: f32 = 17.0;

// Where the middle of a wall and the knot of a rope lie, in metres from the stop before them.
const WALL_ASIDE: f32 = 1.9;
const WALL_ABOVE: f32 = 2.6;
const WALL_AHEAD: f32 = 8.75;
const KNOT_ABOVE: f32 = 2.9;
const KNOT_AHEAD: f32 = 5.2;

/// A ledge or a jump pad.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Platform;

/// A platform that throws the climber.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct JumpPad {
    /// The upward speed of the throw, in m/s.
    pub launch_speed: f32,
}

/// The wide platform at either end of a segment.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Checkpoint;

/// A wall that the climber can run along.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct RideWall;

/// A rope, whose entity is where it is tied. Its child `Grab` is where it can be caught.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Rope;

/// The stop that an entity is or, for a wall or a rope, that it leads to.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub struct StopNumber(pub usize);

impl RideWall {
    /// A wall's thickness, height and length, in metres.
    pub const SIZE: Vec3 = Vec3::new(0.6, 6.0, 9.5);
}

impl Rope {
    /// The distance from a rope's anchor down to its knot, in metres.
    pub const LENGTH: f32 = 7.0;
}

/// Spawns a named parent, by which a profile can pick all of its children.
fn spawn_group(commands: &mut Commands, name: &'static str) -> ChildOf {
    ChildOf(commands.spawn((Name::new(name), Transform::default())).id())
}

fn static_box(size: Vec3) -> impl Bundle {
    (RigidBody::Static, Collider::cuboid(size.x, size.y, size.z))
}

pub(super) fn build(mut commands: Commands, course: Res<Course>) {
    let [platforms, checkpoints, walls, ropes] =
        ["Platforms", "Checkpoints", "Walls", "Ropes"].map(|name| spawn_group(&mut commands, name));
    for (number, stop) in course.stops.iter().enumerate() {
        let named = |kind: &str| (Name::new(format!("{kind} {number}")), StopNumber(number));
        let mut entity = commands.spawn((
            course.pose(number).with_translation(stop.at - Vec3::Y * THICKNESS / 2.0),
            static_box(Vec3::new(stop.size, THICKNESS, stop.size)),
        ));
        match stop.kind {
            StopKind::Ledge => entity.insert((named("Ledge"), Platform, platforms.clone())),
            StopKind::Pad => entity.insert((
                named("Pad"),
                Platform,
                JumpPad { launch_speed: PAD_LAUNCH_SPEED },
                platforms.clone(),
            )),
            StopKind::Checkpoint => {
                entity.insert((named("Checkpoint"), Checkpoint, checkpoints.clone()))
            }
        };

        let from_previous_stop = |x: f32, y: f32, ahead: f32| {
            course.pose(number - 1) * Transform::from_xyz(x, y, -ahead)
        };
        match stop.leg {
            Leg::Hop | Leg::Launch => {}
            Leg::Wall(side) => {
                let pose = from_previous_stop(side * WALL_ASIDE, WALL_ABOVE, WALL_AHEAD);
                commands.spawn((
                    named("Wall"),
                    RideWall,
                    pose,
                    static_box(RideWall::SIZE),
                    walls.clone(),
                ));
            }
            Leg::Rope => {
                let grab = (
                    Name::new("Grab"),
                    Transform::from_xyz(0.0, -Rope::LENGTH, 0.0),
                    Collider::sphere(GRAB_RADIUS),
                    Sensor,
                );
                let pose = from_previous_stop(0.0, Rope::LENGTH + KNOT_ABOVE, KNOT_AHEAD);
                commands.spawn((named("Rope"), Rope, pose, ropes.clone(), children![grab]));
            }
        }
    }
    spawn_rock(&mut commands, course.height());
}

/// Surrounds the course with a ring of overlapping walls.
fn spawn_rock(commands: &mut Commands, height: f32) {
    let rock = spawn_group(commands, "Rock");
    let size = Vec3::new(1.0, height + 40.0, SHAFT_RADIUS * TAU / f32::from(SHAFT_SIDES) + 1.0);
    for side in 0..SHAFT_SIDES {
        let turn = Quat::from_rotation_y(TAU * f32::from(side) / f32::from(SHAFT_SIDES));
        let pose = Transform::from_rotation(turn)
            * Transform::from_xyz(SHAFT_RADIUS + 0.5, height / 2.0, 0.0);
        commands.spawn((Name::new(format!("Side {side}")), pose, static_box(size), rock.clone()));
    }
}

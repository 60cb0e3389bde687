//! Ropes, which follow the climber's hand and then swing themselves to rest.

use bevy::prelude::*;

use super::{AssetFactory, point_light};
use crate::game::{Climber, Footing, HAND, Motion, Rope, SHAFT_RADIUS};

const KNOT: Color = Color::srgb(1.0, 0.25, 0.2);
/// The spring constant of a loose rope's swing, per second squared.
const STIFFNESS: f32 = 4.0;
/// The damping of that swing, per second.
const DAMPING: f32 = 3.0;

/// A rope as it is drawn, with its loose end's place and velocity in the rope's own frame.
#[derive(Component)]
pub(super) struct Cord {
    end: Vec3,
    velocity: Vec3,
}

/// The position of a rope's end while it hangs straight down.
const AT_REST: Vec3 = Vec3::new(0.0, -Rope::LENGTH, 0.0);

pub(super) fn add_meshes(
    mut commands: Commands,
    ropes: Query<(Entity, &Transform), With<Rope>>,
    mut assets: AssetFactory,
) {
    let hemp = assets.glowing(Color::srgb(0.7, 0.5, 0.3), 0.4);
    let timber = assets.matte(Color::srgb(0.4, 0.26, 0.16));
    let line = assets.mesh(Cylinder::new(0.035, Rope::LENGTH));
    let knot = assets.mesh(Sphere::new(0.13));
    let glow = assets.glowing(KNOT, 4.0);
    for (rope, pose) in &ropes {
        let to_rock = SHAFT_RADIUS + 3.0 - pose.translation.xz().length();
        let beam = (
            Name::new("Beam"),
            assets.mesh(Cuboid::new(to_rock + 0.8, 0.45, 0.45)),
            timber.clone(),
            Transform::from_xyz(to_rock / 2.0 - 0.4, 0.2, 0.0),
        );
        let cord = (
            Name::new("Cord"),
            Cord { end: AT_REST, velocity: Vec3::ZERO },
            Transform::default(),
            children![
                (line.clone(), hemp.clone(), Transform::from_translation(AT_REST / 2.0)),
                (knot.clone(), glow.clone(), Transform::from_translation(AT_REST)),
                (point_light(KNOT, 40_000.0, 5.0), Transform::from_translation(AT_REST * 0.95)),
            ],
        );
        commands.entity(rope).with_child(beam).with_child(cord);
    }
}

pub(super) fn swing(
    mut cords: Query<(&mut Cord, &mut Transform, &ChildOf), Without<Climber>>,
    ropes: Query<&GlobalTransform, With<Rope>>,
    climber: Single<(&Transform, &Climber, &Motion)>,
    (time, steps): (Res<Time>, Res<Time<Fixed>>),
) {
    let (body, climber, motion) = *climber;
    // The rope is drawn to a point ahead and to the right, where the camera can see it.
    let ahead = motion.velocity.with_y(0.0).normalize_or_zero();
    let grip = HAND * 0.6 + ahead * 1.1 + ahead.cross(Vec3::Y) * 0.5;
    let hand = climber.interpolated_position(body, &steps) + grip;
    for (mut cord, mut pose, parent) in &mut cords {
        let Ok(rope) = ropes.get(parent.parent()) else { continue };
        if matches!(motion.footing, Footing::Rope { anchor, .. } if anchor == rope.translation()) {
            *cord =
                Cord { end: rope.affine().inverse().transform_point3(hand), velocity: Vec3::ZERO };
        } else {
            let Cord { end, velocity } = &mut *cord;
            *velocity += ((AT_REST - *end) * STIFFNESS - *velocity * DAMPING) * time.delta_secs();
            *end += *velocity * time.delta_secs();
        }
        pose.rotation = Quat::from_rotation_arc(Vec3::NEG_Y, cord.end.normalize_or(Vec3::NEG_Y));
    }
}

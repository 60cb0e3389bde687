//! The meshes of platforms, pads, checkpoints and walls. Each mesh is a descendant of the entity
//! that it shows, and so follows that entity's size.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use bevy::ecs::relationship::RelatedSpawnerCommands;
use bevy::prelude::*;

use super::mesh_builder::{MeshBuilder, ring};
use super::{AssetFactory, point_light};
use crate::game::{Checkpoint, Course, Platform, RideWall, Stop, StopKind, StopNumber, THICKNESS};

const LANTERN: Color = Color::srgb(1.0, 0.6, 0.32);
const PAD: Color = Color::srgb(0.25, 1.0, 0.4);
const CHECKPOINT: Color = Color::srgb(1.0, 0.85, 0.0);
const WALL: Color = Color::srgb(0.2, 0.5, 1.0);
const STONE: Color = Color::srgb(0.52, 0.5, 0.58);
const IRON: Color = Color::srgb(0.12, 0.11, 0.14);
const TOP: f32 = THICKNESS / 2.0;

type Parts<'a> = RelatedSpawnerCommands<'a, ChildOf>;
type IsStop = Or<(With<Platform>, With<Checkpoint>)>;

pub(super) fn add_meshes(
    mut commands: Commands,
    stops: Query<(Entity, &StopNumber), IsStop>,
    walls: Query<Entity, With<RideWall>>,
    course: Res<Course>,
    mut assets: AssetFactory,
) {
    let mut add_children = |entity: Entity, make: &mut dyn FnMut(&mut Parts)| {
        let group = (Name::new("Look"), Transform::default());
        commands.spawn((group, ChildOf(entity))).with_children(make);
    };
    for (entity, &StopNumber(number)) in &stops {
        add_children(entity, &mut |parts| {
            spawn_stop(parts, &mut assets, number, &course.stops[number])
        });
    }
    for entity in &walls {
        add_children(entity, &mut |parts| spawn_wall(parts, &mut assets));
    }
}

/// Spawns a stop's rock and glowing rim, and the lantern, rings or gate that shows its kind.
fn spawn_stop(parts: &mut Parts, assets: &mut AssetFactory, number: usize, stop: &Stop) {
    let half = stop.size / 2.0;
    let colour = match stop.kind {
        StopKind::Ledge => LANTERN,
        StopKind::Pad => PAD,
        StopKind::Checkpoint => CHECKPOINT,
    };
    let glow = assets.glowing(colour, 2.5);
    let iron = assets.matte(IRON);
    parts.spawn((assets.mesh(boulder(number, half)), assets.matte(STONE)));
    let rim = assets.mesh(Cuboid::new(stop.size, 0.05, 0.05));
    for side in 0..4u8 {
        let turn = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2 * f32::from(side)));
        parts.spawn((rim.clone(), glow.clone(), turn * Transform::from_xyz(0.0, TOP, half)));
    }
    let at = |x: f32, y: f32, z: f32| Transform::from_xyz(x, TOP + y, z);
    match stop.kind {
        StopKind::Ledge => {
            // The lantern stands on the outside of the turn, where nobody runs.
            let x = half - 0.15;
            let z = x;
            parts.spawn((assets.mesh(Cylinder::new(0.035, 1.0)), iron.clone(), at(x, 0.5, z)));
            parts.spawn((
                assets.mesh(Cuboid::new(0.17, 0.26, 0.17)),
                assets.glowing(colour, 14.0),
                at(x, 1.13, z),
            ));
            parts.spawn((assets.mesh(Cone::new(0.18, 0.14)), iron, at(x, 1.33, z)));
            parts.spawn((point_light(colour, 110_000.0, 7.0), at(x - 0.3, 1.6, z - 0.3)));
        }
        StopKind::Pad => {
            for share in [0.25, 0.5, 0.75] {
                let circle = assets.mesh(Torus { minor_radius: 0.04, major_radius: half * share });
                parts.spawn((circle, glow.clone(), at(0.0, 0.0, 0.0)));
            }
            parts.spawn((point_light(colour, 120_000.0, 7.0), at(0.0, 1.2, 0.0)));
        }
        StopKind::Checkpoint => {
            let gate = Torus { minor_radius: 0.09, major_radius: half }.mesh().major_resolution(48);
            let upright = at(0.0, 1.3, 0.0).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
            parts.spawn((assets.mesh(gate), assets.glowing(colour, 2.5), upright));
            parts.spawn((point_light(colour, 260_000.0, 11.0), at(0.0, 2.6, 0.0)));
        }
    }
}

/// Builds a square slab that matches the collider, over a spur of rock that has none.
fn boulder(number: usize, half: f32) -> MeshBuilder {
    let mut builder = MeshBuilder::new(number as u32);
    let corner = half * SQRT_2;
    let mut spur = ring(4, corner * 0.6, -TOP - half * 0.35);
    builder.roughen(&mut spur, half * 0.15);
    let rings = [
        ring(4, 0.0, -TOP - half * 0.9),
        spur,
        ring(4, corner, -TOP),
        ring(4, corner, TOP),
        ring(4, 0.0, TOP),
    ];
    builder.join_rings(&rings, Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_4)), 0.72);
    builder
}

/// Spawns a wall, with glowing chevrons and edges.
fn spawn_wall(parts: &mut Parts, assets: &mut AssetFactory) {
    let size = RideWall::SIZE;
    parts.spawn((assets.mesh(Cuboid::from_size(size)), assets.matte(Color::srgb(0.13, 0.2, 0.42))));
    let glow = assets.glowing(WALL, 5.0);
    let stroke = assets.mesh(Cuboid::new(size.x + 0.04, 1.2, 0.12));
    for ahead in [-3.2, -1.6, 0.0, 1.6, 3.2] {
        for side in [-1.0, 1.0] {
            let slant = Quat::from_rotation_x(side * FRAC_PI_4);
            let pose = Transform::from_xyz(0.0, side * 0.39, ahead).with_rotation(slant);
            parts.spawn((stroke.clone(), glow.clone(), pose));
        }
    }
    let edge = assets.mesh(Cuboid::from_size(size.with_y(0.04) + 0.04));
    for side in [-0.5, 0.5] {
        parts.spawn((edge.clone(), glow.clone(), Transform::from_xyz(0.0, side * size.y, 0.0)));
    }
}

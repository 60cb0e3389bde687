//! The rock, its crystals, the pool below and the daylight above.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::mesh_builder::{MeshBuilder, ring};
use super::{AssetFactory, point_light};
use crate::game::{Course, SHAFT_RADIUS};

const POOL_HEIGHT: f32 = -7.0;
/// The distance from the last checkpoint up to the shaft's mouth.
const HEADROOM: f32 = 16.0;
/// The colours of the crystals, from the bottom of the shaft to its top.
const CRYSTAL_COLOURS: [Color; 3] =
    [Color::srgb(0.1, 0.72, 0.8), Color::srgb(0.55, 0.3, 1.0), Color::srgb(1.0, 0.3, 0.6)];
const CLUSTERS_PER_COLOUR: u32 = 26;
const CLUSTERS_PER_LIGHT: u32 = 3;
const CRYSTALS_PER_CLUSTER: u32 = 7;
/// The golden angle, as a share of a full turn.
const GOLDEN_ANGLE_TURNS: f32 = 0.382;
const ROCK_SIDES: u16 = 44;
const ROCK_RING_SPACING: f32 = 3.6;

pub(super) fn build(mut commands: Commands, course: Res<Course>, mut assets: AssetFactory) {
    let top = course.height() + HEADROOM;
    let scenery = (Name::new("Scenery"), Transform::default());
    commands.spawn(scenery).with_children(|scenery| {
        scenery.spawn((assets.mesh(rock(top)), assets.matte(Color::srgb(0.42, 0.38, 0.52))));
        let water = assets.mesh(Cylinder::new(SHAFT_RADIUS + 4.0, 0.1));
        let water_material = assets.glowing(Color::srgb(0.03, 0.24, 0.34), 1.2);
        scenery.spawn((water, water_material, Transform::from_xyz(0.0, POOL_HEIGHT, 0.0)));
        let sky = assets.mesh(Cylinder::new(SHAFT_RADIUS, 0.1));
        let sky_material = assets.glowing(Color::srgb(0.85, 0.92, 1.0), 9.0);
        scenery.spawn((sky, sky_material, Transform::from_xyz(0.0, top + 8.0, 0.0)));
        let daylight = DirectionalLight { illuminance: 520.0, ..default() };
        scenery
            .spawn((daylight, Transform::default().looking_to(Vec3::new(0.3, -1.0, 0.2), Vec3::X)));

        spawn_crystals(scenery, &mut assets, top);
    });
}

/// Lines the shaft with crystals and their lights, in one band of height for each colour.
fn spawn_crystals(scenery: &mut ChildSpawnerCommands, assets: &mut AssetFactory, top: f32) {
    let band_height = (top - POOL_HEIGHT) / CRYSTAL_COLOURS.len() as f32;
    for (band, colour) in (0u8..).zip(CRYSTAL_COLOURS) {
        let floor = POOL_HEIGHT + band_height * f32::from(band);
        let mut builder = MeshBuilder::new(band.into());
        for cluster in 0..CLUSTERS_PER_COLOUR {
            // The golden angle spreads them evenly, with no pattern to see.
            let turn =
                Quat::from_rotation_y(cluster as f32 * GOLDEN_ANGLE_TURNS * TAU + f32::from(band));
            let height = floor + band_height * cluster as f32 / CLUSTERS_PER_COLOUR as f32;
            let root = turn * Vec3::new(SHAFT_RADIUS + 1.6, height, 0.0);
            add_crystal_cluster(&mut builder, root, turn * Vec3::new(-1.0, 0.7, 0.0), 5.2);
            if cluster % CLUSTERS_PER_LIGHT == 0 {
                let glow = Transform::from_translation(root - turn * Vec3::X * 6.0);
                scenery.spawn((point_light(colour, 1_100_000.0, 17.0), glow));
            }
        }
        // One giant cluster rises from the pool.
        if band == 0 {
            add_crystal_cluster(&mut builder, Vec3::Y * (POOL_HEIGHT - 2.0), Vec3::Y * 3.0, 26.0);
        }
        scenery.spawn((assets.mesh(builder), assets.glowing(colour, 0.3)));
        let band_light = Transform::from_xyz(9.0, floor + band_height * 0.6, -9.0);
        scenery.spawn((point_light(colour, 5_000_000.0, 48.0), band_light));
    }
}

/// Builds the rough wall of the shaft, which narrows to a mouth above `top`.
fn rock(top: f32) -> MeshBuilder {
    let mut builder = MeshBuilder::new(7);
    let heights = std::iter::successors(Some(top), |height| Some(height - ROCK_RING_SPACING));
    let sides = heights.take_while(|&height| height > POOL_HEIGHT - 6.0);
    let mouth = [ring(ROCK_SIDES, 11.0, top + 7.0), ring(ROCK_SIDES, 21.0, top + 4.0)];
    let mut rings: Vec<_> = mouth
        .into_iter()
        .chain(sides.map(|height| ring(ROCK_SIDES, SHAFT_RADIUS + 1.4, height)))
        .collect();
    for ring in &mut rings {
        builder.roughen(ring, 1.0);
    }
    builder.join_rings(&rings, Transform::IDENTITY, 0.45);
    builder
}

/// Adds one large crystal, and smaller ones that splay from its root.
fn add_crystal_cluster(builder: &mut MeshBuilder, root: Vec3, direction: Vec3, length: f32) {
    for crystal in 0..CRYSTALS_PER_CLUSTER {
        let size = length * if crystal == 0 { 1.0 } else { builder.dice.between_f32(0.35..0.75) };
        let lean = builder.random_offset(if crystal == 0 { 0.2 } else { 0.8 });
        let root = root + builder.random_offset(length * 0.08);
        builder.crystal(root, (direction + lean).normalize() * size, size * 0.11);
    }
}

//! Flat-shaded meshes, made from rings of points.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_lagfair::players::Dice;

/// Collects the triangles of a mesh, and gives each a random shade.
pub(super) struct MeshBuilder {
    corners: Vec<Vec3>,
    shades: Vec<[f32; 4]>,
    pub dice: Dice,
}

/// Returns points on a horizontal circle around the y axis, anticlockwise from above.
pub(super) fn ring(sides: u16, radius: f32, height: f32) -> Vec<Vec3> {
    let turn = |side| Quat::from_rotation_y(TAU * f32::from(side) / f32::from(sides));
    (0..sides).map(|side| turn(side) * Vec3::new(radius, height, 0.0)).collect()
}

impl MeshBuilder {
    pub fn new(seed: u32) -> Self {
        Self { corners: Vec::new(), shades: Vec::new(), dice: Dice::new(seed, 0) }
    }

    /// Joins each ring to the next. Rising rings face outward, and falling ones inward.
    pub fn join_rings(&mut self, rings: &[Vec<Vec3>], pose: Transform, min_shade: f32) {
        for pair in rings.windows(2) {
            let low = &pair[0];
            let high = &pair[1];
            for this in 0..low.len() {
                let next = (this + 1) % low.len();
                for corners in
                    [[low[this], low[next], high[next]], [low[this], high[next], high[this]]]
                {
                    self.add_triangle(corners.map(|corner| pose * corner), min_shade);
                }
            }
        }
    }

    fn add_triangle(&mut self, [a, b, c]: [Vec3; 3], min_shade: f32) {
        // Where a ring closes to a point, half of its triangles have no area and so no normal.
        if (b - a).cross(c - a).length_squared() > 1e-10 {
            let shade = self.dice.between_f32(min_shade..1.0);
            self.corners.extend([a, b, c]);
            self.shades.extend([[shade, shade, shade, 1.0]; 3]);
        }
    }

    /// Adds a six-sided prism with a pointed tip, which grows from `root` along `reach`.
    pub fn crystal(&mut self, root: Vec3, reach: Vec3, radius: f32) {
        let length = reach.length();
        let turn = Quat::from_rotation_arc(Vec3::Y, reach / length)
            * Quat::from_rotation_y(self.dice.between_f32(0.0..TAU));
        let rings = [(0.7, 0.0), (1.0, 0.78), (0.0, 1.0)]
            .map(|(width, height)| ring(6, radius * width, length * height));
        self.join_rings(&rings, Transform::from_translation(root).with_rotation(turn), 0.3);
    }

    /// Moves each point by up to `reach` along each axis.
    pub fn roughen(&mut self, points: &mut [Vec3], reach: f32) {
        for point in points {
            *point += self.random_offset(reach);
        }
    }

    /// Returns a random vector of up to `reach` along each axis.
    pub fn random_offset(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.dice.between_f32(-reach..reach)))
    }
}

impl From<MeshBuilder> for Mesh {
    fn from(builder: MeshBuilder) -> Self {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, builder.corners)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, builder.shades)
            .with_computed_flat_normals()
    }
}

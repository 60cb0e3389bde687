//! How the game looks. Every mesh and material is made here, and the rules read none of it.

mod camera;
mod mesh_builder;
mod mine;
mod props;
mod ropes;

use bevy::prelude::*;

/// The colour of the fog and the background.
const FOG_COLOUR: Color = Color::srgb(0.1, 0.09, 0.2);

/// Draws the game.
pub fn plugin(app: &mut App) {
    // The rules spawn entities without `Visibility`, which the parents of meshes need.
    app.register_required_components::<Transform, Visibility>()
        .insert_resource(ClearColor(FOG_COLOUR))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.62, 0.64, 1.0),
            brightness: 520.0,
            ..default()
        })
        .add_systems(Startup, (camera::spawn, mine::build))
        .add_systems(PostStartup, (props::add_meshes, ropes::add_meshes))
        .add_systems(Update, (camera::follow, ropes::swing));
}

/// Makes meshes and materials.
#[derive(bevy::ecs::system::SystemParam)]
struct AssetFactory<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl AssetFactory<'_> {
    fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.meshes.add(mesh))
    }

    fn matte(&mut self, base_color: Color) -> MeshMaterial3d<StandardMaterial> {
        self.material(StandardMaterial { base_color, perceptual_roughness: 0.9, ..default() })
    }

    fn glowing(&mut self, colour: Color, strength: f32) -> MeshMaterial3d<StandardMaterial> {
        self.material(StandardMaterial {
            base_color: colour,
            emissive: colour.to_linear() * strength,
            perceptual_roughness: 0.35,
            ..default()
        })
    }

    fn material(&mut self, material: StandardMaterial) -> MeshMaterial3d<StandardMaterial> {
        MeshMaterial3d(self.materials.add(material))
    }
}

fn point_light(color: Color, intensity: f32, range: f32) -> PointLight {
    PointLight { color, intensity, range, ..default() }
}

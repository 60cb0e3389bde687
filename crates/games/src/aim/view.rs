//! Draws the shooting range through the player's eyes.

use glam::{DVec2, Vec2, Vec3, vec2, vec3};

use crate::live::Canvas;
use crate::live::camera::{Camera, Projection};
use crate::live::canvas::{AMBER, CORAL, CYAN, Colour, LIME, NIGHT, SIZE, WHITE};

const WALL_COLOUR: Colour = Colour::rgb(0x1b2748);
const FLOOR_COLOUR: Colour = Colour::rgb(0x10172e);
const WEAPON_SIDE_COLOUR: Colour = Colour::rgb(0x27304a);
const WEAPON_TOP_COLOUR: Colour = Colour::rgb(0x48557a);

/// The range at one moment, seen by a camera that points at the crosshair.
pub(super) struct View {
    camera: Camera,
    /// The distance from the player to the wall.
    distance_m: f64,
    target: DVec2,
}

impl View {
    pub(super) fn new(distance_m: f64, crosshair: DVec2, target: DVec2) -> Self {
        let camera = Camera::new(Vec3::ZERO, crosshair.extend(distance_m).as_vec3());
        Self { camera, distance_m, target }
    }

    /// Returns where a position on the wall shows.
    pub(super) fn project(&self, position: DVec2) -> Option<Projection> {
        self.camera.project(self.on_wall(position))
    }

    pub(super) fn target_on_canvas(&self) -> Option<Vec2> {
        self.project(self.target).map(|shown| shown.position)
    }

    /// Draws the wall and the floor with their tiles. They look the same at any distance.
    pub(super) fn draw_room(&self, canvas: &mut Canvas) {
        let wall_z = self.distance_m as f32;
        let half_width = 3.0 * wall_z;
        let top_y = -2.0 * wall_z;
        let floor_y = 0.3 * wall_z;
        let tile = 0.15 * wall_z;
        let left = |y, z| vec3(-half_width, y, z);
        let right = |y, z| vec3(half_width, y, z);

        let foot_left = left(floor_y, wall_z);
        let foot_right = right(floor_y, wall_z);
        let wall = [left(top_y, wall_z), right(top_y, wall_z), foot_right, foot_left];
        let floor = [foot_left, foot_right, right(floor_y, -wall_z), left(floor_y, -wall_z)];
        canvas.gradient(0.0, SIZE.y, NIGHT, NIGHT);
        self.camera.polygon(canvas, &wall, WALL_COLOUR);
        self.camera.polygon(canvas, &floor, FLOOR_COLOUR);

        let mut draw_seam =
            |points: &[Vec3]| self.camera.line(canvas, points, 1.0, CYAN.with_opacity(0.16));
        for column in -20..=20_i8 {
            let x = f32::from(column) * tile;
            draw_seam(&[
                vec3(x, top_y, wall_z),
                vec3(x, floor_y, wall_z),
                vec3(x, floor_y, -wall_z),
            ]);
        }
        for row in 0..15_u8 {
            let offset = f32::from(row) * tile;
            draw_seam(&[left(floor_y - offset, wall_z), right(floor_y - offset, wall_z)]);
            draw_seam(&[left(floor_y, wall_z - offset), right(floor_y, wall_z - offset)]);
        }
        self.camera.line(canvas, &[foot_right, foot_left], 3.0, CYAN.with_opacity(0.7));
    }

    /// Draws the target as three squares, each inside the last.
    pub(super) fn draw_target(&self, canvas: &mut Canvas, size_m: f64) {
        for (share, colour) in [(1.0, CORAL), (0.62, WHITE), (0.28, CORAL)] {
            self.camera.polygon(canvas, &self.square_round_target(share * size_m), colour);
        }
    }

    pub(super) fn draw_hitbox(&self, canvas: &mut Canvas, size_m: f64) {
        self.camera.line(canvas, &self.square_round_target(size_m), 2.0, LIME);
    }

    /// Returns a square's corners. The first one comes again at the end, to close an outline.
    fn square_round_target(&self, size_m: f64) -> [Vec3; 5] {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
        corners.map(|corner| self.on_wall(self.target + DVec2::from(corner) * (size_m / 2.0)))
    }

    fn on_wall(&self, position: DVec2) -> Vec3 {
        position.extend(self.distance_m).as_vec3()
    }
}

/// Draws the weapon. `recoil` is 1 at the moment of a shot, and falls to 0.
pub(super) fn draw_weapon(canvas: &mut Canvas, recoil: f32) {
    let muzzle = vec2(610.0, 470.0) + vec2(8.0, 8.0) * recoil;
    if recoil > 0.0 {
        canvas.line([muzzle, SIZE / 2.0], 2.0, AMBER.with_opacity(recoil));
        canvas.disc(muzzle, 26.0 * recoil, AMBER.with_opacity(0.8));
    }
    let side = [[-14.0, 4.0], [-12.0, 40.0], [60.0, 180.0], [130.0, 180.0]];
    let top = [[-14.0, 4.0], [18.0, -4.0], [250.0, 180.0], [130.0, 180.0]];
    let stripe = [[6.0, 8.0], [12.0, 7.0], [196.0, 180.0], [176.0, 180.0]];
    let from_muzzle = |corner: [f32; 2]| muzzle + Vec2::from(corner);
    canvas.polygon(side.map(from_muzzle), WEAPON_SIDE_COLOUR);
    canvas.polygon(top.map(from_muzzle), WEAPON_TOP_COLOUR);
    canvas.polygon(stripe.map(from_muzzle), CYAN.with_opacity(0.8));
}

pub(super) fn draw_crosshair(canvas: &mut Canvas) {
    let centre = SIZE / 2.0;
    for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.line([centre + arm * 4.0, centre + arm * 11.0], 2.0, WHITE);
    }
}

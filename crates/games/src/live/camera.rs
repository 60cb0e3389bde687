//! A perspective camera, for the first-person games. The world is in metres, and its y points down.

use glam::{Vec2, Vec3};

use super::canvas::{Canvas, Colour, SIZE};

/// This focal length gives a field of view that is about 75 degrees across.
const FOCAL_LENGTH_PX: f32 = 625.0;
/// Anything nearer to the eye than this is clipped.
const NEAR_PLANE_M: f32 = 0.3;

/// Where a point shows on the canvas, and how large things look there.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) position: Vec2,
    /// The number of pixels that one unit of the world takes up.
    pub(crate) px_per_unit: f32,
}

impl Projection {
    /// Returns the projection of a point that is already in the canvas's pixels.
    pub(crate) fn flat(position: Vec2) -> Self {
        Self { position, px_per_unit: 1.0 }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Camera {
    eye: Vec3,
    right: Vec3,
    down: Vec3,
    forward: Vec3,
}

impl Camera {
    /// Creates an upright camera at `eye` that looks along `direction`.
    pub(crate) fn new(eye: Vec3, direction: Vec3) -> Self {
        let forward = direction.normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        Self { eye, right, down: forward.cross(right), forward }
    }

    /// Returns where `point` shows, or `None` if it is behind the camera.
    pub(crate) fn project(&self, point: Vec3) -> Option<Projection> {
        let point = self.view_space(point);
        (point.z >= NEAR_PLANE_M).then(|| Projection {
            position: to_canvas(point),
            px_per_unit: FOCAL_LENGTH_PX / point.z,
        })
    }

    /// Returns false only if a sphere is certainly out of view, to one side or behind.
    pub(crate) fn may_see(&self, centre: Vec3, radius: f32) -> bool {
        let centre = self.view_space(centre);
        let half_view_width = (centre.z + radius) * SIZE.x / (2.0 * FOCAL_LENGTH_PX);
        let margin = 1.5 * radius;
        centre.x.abs() - margin < half_view_width
    }

    /// Draws a filled polygon whose corners are in the world.
    pub(crate) fn polygon(&self, canvas: &mut Canvas, corners: &[Vec3], colour: Colour) {
        let closed = corners.iter().chain(corners.first());
        canvas.polygon(self.clip_and_project(closed), colour);
    }

    /// Draws a line through points in the world.
    pub(crate) fn line(&self, canvas: &mut Canvas, points: &[Vec3], stroke: f32, colour: Colour) {
        canvas.line(self.clip_and_project(points.iter()), stroke, colour);
    }

    /// Returns how far `point` lies to the right of the eye, below it and ahead of it.
    fn view_space(&self, point: Vec3) -> Vec3 {
        let offset = point - self.eye;
        Vec3::new(self.right.dot(offset), self.down.dot(offset), self.forward.dot(offset))
    }

    /// Clips a line against the near plane by the Sutherland-Hodgman method, and projects the rest.
    fn clip_and_project<'a>(&self, points: impl Iterator<Item = &'a Vec3>) -> Vec<Vec2> {
        let mut visible = Vec::new();
        let mut previous: Option<Vec3> = None;
        for &point in points {
            let point = self.view_space(point);
            if let Some(previous) = previous
                && (previous.z < NEAR_PLANE_M) != (point.z < NEAR_PLANE_M)
            {
                let share = (NEAR_PLANE_M - previous.z) / (point.z - previous.z);
                visible.push(to_canvas(previous.lerp(point, share)));
            }
            if point.z >= NEAR_PLANE_M {
                visible.push(to_canvas(point));
            }
            previous = Some(point);
        }
        visible
    }
}

/// Projects a point that is in view space.
fn to_canvas(point: Vec3) -> Vec2 {
    SIZE / 2.0 + point.truncate() * (FOCAL_LENGTH_PX / point.z)
}

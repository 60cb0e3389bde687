use glam::Vec2;

use super::canvas::{Canvas, Colour};

const LIFE_S: f64 = 0.45;

/// Short bursts that mark a hit, at places of any kind.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sparks<P>(Vec<(f64, P, f32, Colour)>);

impl<P: Copy> Sparks<P> {
    pub(crate) fn add(&mut self, now_s: f64, at: P, size: f32, colour: Colour) {
        self.0.retain(|spark| now_s - spark.0 < LIFE_S);
        self.0.push((now_s, at, size, colour));
    }

    /// `project` gives a place on the canvas, and the pixels in a unit there.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        now_s: f64,
        project: impl Fn(P) -> Option<(Vec2, f32)>,
    ) {
        for &(from_s, at, size, colour) in &self.0 {
            let left = 1.0 - ((now_s - from_s) / LIFE_S) as f32;
            let Some((centre, scale)) = project(at).filter(|_| left > 0.0) else { continue };
            let radius = size * scale * (1.0 - 0.8 * left * left);
            let spoke = |index: u8| {
                let reach = radius * (1.1 + 0.25 * f32::from(index % 3));
                centre + Vec2::from_angle(2.4 * f32::from(index)) * reach
            };
            canvas.ring(centre, radius, 1.0 + 3.0 * left, colour.faded(left));
            canvas.dots((0..9).map(spoke), 1.0 + 2.0 * left, colour.faded(left));
        }
    }
}

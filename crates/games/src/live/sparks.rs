//! The short bursts that mark a hit or a miss.

use glam::Vec2;

use super::camera::Projection;
use super::canvas::{Canvas, Colour};

const LIFETIME_S: f64 = 0.45;
const DOTS_PER_SPARK: u8 = 9;
/// The golden angle in radians. Dots that are this far apart scatter evenly round a circle.
const GOLDEN_ANGLE: f32 = 2.4;

/// The bursts on screen. `P` is the type of a position in the game's own world.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sparks<P>(Vec<Spark<P>>);

/// A ring of dots that grows and fades.
#[derive(Debug, Clone)]
struct Spark<P> {
    started_s: f64,
    position: P,
    /// The ring's final radius, in the game's own unit.
    radius: f32,
    colour: Colour,
}

impl<P: Copy> Sparks<P> {
    /// Starts a burst that grows to `radius`, and forgets those that have faded.
    pub(crate) fn add(&mut self, now_s: f64, position: P, radius: f32, colour: Colour) {
        self.0.retain(|spark| now_s - spark.started_s < LIFETIME_S);
        self.0.push(Spark { started_s: now_s, position, radius, colour });
    }

    /// Draws the bursts. `project` says where a position in the world shows, if it does.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        now_s: f64,
        project: impl Fn(P) -> Option<Projection>,
    ) {
        for spark in &self.0 {
            let life_left = 1.0 - ((now_s - spark.started_s) / LIFETIME_S) as f32;
            if life_left <= 0.0 {
                continue;
            }
            let Some(shown) = project(spark.position) else { continue };
            let growth = 1.0 - 0.8 * life_left * life_left;
            let radius = spark.radius * shown.px_per_unit * growth;
            let dots = (0..DOTS_PER_SPARK).map(|index| {
                let distance = radius * (1.1 + 0.25 * f32::from(index % 3));
                shown.position + Vec2::from_angle(GOLDEN_ANGLE * f32::from(index)) * distance
            });
            let colour = spark.colour.with_opacity(life_left);
            canvas.ring(shown.position, radius, 1.0 + 3.0 * life_left, colour);
            canvas.discs(dots, 1.0 + 2.0 * life_left, colour);
        }
    }
}

impl Sparks<Vec2> {
    /// Draws bursts whose positions are already in the canvas's pixels.
    pub(crate) fn draw_flat(&self, canvas: &mut Canvas, now_s: f64) {
        self.draw(canvas, now_s, |position| Some(Projection::flat(position)));
    }
}

//! Draws the runtime's [`Decorators`], which show a player their latency: ghosts and gauges.

use std::time::Duration;

use glam::{Vec2, vec2};
use lagfair::Compensator;
use lagfair::technique::{Decorators, Motion, Timeline};

use super::canvas::{AMBER, Align, CORAL, Canvas, Colour, MINT, NIGHT, SIZE, VIOLET, WHITE};
use super::hud;

const TRAIL_LENGTH: Duration = Duration::from_secs(2);
/// Velocity is measured over this long, so that a game's own ticks do not shake it.
const VELOCITY_WINDOW: Duration = Duration::from_millis(40);
const FULL_STRENGTH: f64 = 1.0;
/// How far a ghost's label lies from its centre. One goes above and one below, so they never meet.
const LABEL_OFFSET_PX: f32 = 26.0;
const GAUGE_ROW_PX: f32 = 21.0;

/// The recent positions on the canvas of the object that gets ghosts.
#[derive(Debug, Clone)]
pub(super) struct Trail(Timeline<[f32; 2]>);

impl Default for Trail {
    fn default() -> Self {
        Self(Timeline::new(TRAIL_LENGTH))
    }
}

impl Trail {
    /// Records the object's position. If it has none, the trail starts again.
    pub(super) fn record(&mut self, now: Duration, position: Option<Vec2>) {
        match position {
            Some(position) => self.0.record(now, position.into()),
            None => self.0.clear(),
        }
    }

    /// Marks where the object was, and where it will be, given the latency of `player`.
    pub(super) fn draw_ghosts(&self, canvas: &mut Canvas, now: Duration, player: &Compensator) {
        let Some(position) = self.0.at(now) else { return };
        let Some(earlier) = self.0.at(now.saturating_sub(VELOCITY_WINDOW)) else { return };
        let velocity = (Vec2::from(position) - Vec2::from(earlier)) / VELOCITY_WINDOW.as_secs_f32();
        let motion = Motion { at: now, position, velocity: velocity.into() };

        let decorators = Decorators::default();
        if let Some(ghost) = decorators.past(player, now, &self.0, FULL_STRENGTH) {
            let colour = VIOLET.with_opacity(ghost.opacity);
            draw_ghost(canvas, ghost.position.into(), colour, "past", LABEL_OFFSET_PX);
        }
        if let Some(ghost) = decorators.future(player, motion, FULL_STRENGTH) {
            let colour = AMBER.with_opacity(ghost.opacity);
            draw_ghost(canvas, ghost.position.into(), colour, "future", -LABEL_OFFSET_PX);
        }
    }
}

fn draw_ghost(canvas: &mut Canvas, centre: Vec2, colour: Colour, label: &str, label_below: f32) {
    canvas.ring(centre, 15.0, 2.0, colour);
    canvas.text(centre + vec2(0.0, label_below), 12.0, Align::Center, colour, label);
}

/// Draws a panel of latency gauges in the bottom left corner.
pub(super) fn draw_gauges(canvas: &mut Canvas, player: &Compensator) {
    let decorators = Decorators::default();
    let gauges = [
        ("round trip", decorators.round_trip(player)),
        ("to host", decorators.uplink(player)),
        ("from host", decorators.downlink(player)),
        ("jitter", decorators.jitter(player)),
    ];
    let panel = vec2(12.0, SIZE.y - 108.0);
    canvas.rect(panel, vec2(246.0, 96.0), 10.0, NIGHT.with_opacity(0.7));
    for (row, (label, gauge)) in gauges.into_iter().enumerate() {
        let Some(gauge) = gauge else { continue };
        let row_start = panel + vec2(12.0, 17.0 + GAUGE_ROW_PX * row as f32);
        canvas.text(row_start, 12.0, Align::Left, WHITE.with_opacity(0.8), label);
        let colour = MINT.blend(CORAL, gauge.level);
        hud::draw_bar(canvas, row_start + vec2(92.0, -3.0), vec2(76.0, 6.0), gauge.level, colour);
        let reading = format!("{:.0} ms", gauge.ms);
        canvas.text(row_start + vec2(224.0, 0.0), 12.0, Align::Right, WHITE, reading);
    }
}

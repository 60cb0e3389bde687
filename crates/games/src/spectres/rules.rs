//! The measurements of Spectres, and the parts of it that a trial can set.
//!
//! Positions are in pixels from the top left corner, and speeds are in pixels a second. The length
//! of a round is the paper's. The speeds and the health are Lagfair's own.

use glam::Vec2;

pub(super) const ARENA_SIZE: Vec2 = Vec2::new(960.0, 640.0);
pub(super) const SHIP_START: Vec2 = Vec2::new(ARENA_SIZE.x / 2.0, 0.8 * ARENA_SIZE.y);
pub(super) const SHIP_SPEED: f32 = 260.0;
pub(super) const SHIP_RADIUS: f32 = 10.0;
/// The radius of a *bullet*, which is what an enemy fires.
pub(super) const BULLET_RADIUS: f32 = 5.0;
/// The speed of a *shot*, which is what the player fires.
pub(super) const SHOT_SPEED: f32 = 800.0;
pub(super) const ROUND_S: f32 = 45.0;
/// A shot or a bullet is gone once it is this far outside the arena.
const OFF_SCREEN_MARGIN: f32 = 10.0;

/// A trial's settings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rules {
    /// The number of hits that destroy the ship.
    pub(super) ship_health: u32,
    pub(super) enemy_speed: f32,
}

pub(super) fn is_off_screen(position: Vec2) -> bool {
    let half_size = ARENA_SIZE / 2.0;
    let beyond_edge = (position - half_size).abs() - half_size;
    beyond_edge.max_element() > OFF_SCREEN_MARGIN
}

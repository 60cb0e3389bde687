use glam::Vec2;
use lagfair::technique::Threats;

use super::arena::SIZE;

/// Enemy fire, laid out as steering help reads it.
#[derive(Debug, Clone, Default)]
pub(super) struct Bullets {
    positions: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
    pub(super) fired_at_s: Vec<f32>,
}

impl Bullets {
    pub(super) fn threats(&self) -> Threats<'_, 2> {
        Threats { positions: &self.positions, velocities: &self.velocities }
    }

    pub(super) fn fire(&mut self, now_s: f32, position: Vec2, velocity: Vec2) {
        self.positions.push(position.into());
        self.velocities.push(velocity.into());
        self.fired_at_s.push(now_s);
    }

    /// Moves them on, and says whether any is within `reach` of `ship`.
    #[inline]
    pub(super) fn advance(&mut self, step_s: f32, ship: Vec2, reach: f32) -> bool {
        let mut touches = false;
        for (position, &velocity) in self.positions.iter_mut().zip(&self.velocities) {
            let moved = Vec2::from(*position) + Vec2::from(velocity) * step_s;
            touches |= moved.distance_squared(ship) < reach * reach;
            *position = moved.into();
        }
        touches
    }

    pub(super) fn remove_if(&mut self, spent: impl Fn(Vec2) -> bool) {
        for index in (0..self.positions.len()).rev() {
            if spent(self.positions[index].into()) {
                self.positions.swap_remove(index);
                self.velocities.swap_remove(index);
                self.fired_at_s.swap_remove(index);
            }
        }
    }
}

pub(super) fn is_off_screen(position: Vec2) -> bool {
    ((position - SIZE / 2.0).abs() - SIZE / 2.0).max_element() > 10.0
}

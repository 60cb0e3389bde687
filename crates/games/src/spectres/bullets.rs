//! The bullets that the enemies have fired.

use glam::Vec2;
use lagfair::technique::Threats;
use lagfair_players::Threat;

/// Every bullet in the arena. Each property has its own list, which is how steering help reads
/// them.
#[derive(Debug, Clone, Default)]
pub(super) struct Bullets {
    positions: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
    fired_at_s: Vec<f32>,
}

impl Bullets {
    pub(super) fn threats(&self) -> Threats<'_, 2> {
        Threats { positions: &self.positions, velocities: &self.velocities }
    }

    /// Returns the bullets that were fired at or before `time_s`.
    pub(super) fn fired_by(&self, time_s: f32) -> impl Iterator<Item = Threat> {
        let bullets = self.positions.iter().zip(&self.velocities).zip(&self.fired_at_s);
        bullets
            .filter(move |&(_, &fired_at_s)| fired_at_s <= time_s)
            .map(|((&position, &velocity), _)| Threat { position, velocity })
    }

    /// Adds a bullet.
    pub(super) fn fire(&mut self, now_s: f32, position: Vec2, velocity: Vec2) {
        self.positions.push(position.into());
        self.velocities.push(velocity.into());
        self.fired_at_s.push(now_s);
    }

    /// Moves the bullets, and returns whether any is within `reach` of `ship`.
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

    /// Removes each bullet whose position passes a test. This changes the order of the others.
    pub(super) fn remove_if(&mut self, should_remove: impl Fn(Vec2) -> bool) {
        for index in (0..self.positions.len()).rev() {
            if should_remove(self.positions[index].into()) {
                self.positions.swap_remove(index);
                self.velocities.swap_remove(index);
                self.fired_at_s.swap_remove(index);
            }
        }
    }
}

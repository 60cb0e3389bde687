use super::{share, vector};

/// Reticle friction and adhesion: near a target, the reticle slows and moves with it.
///
/// Distances are in whatever the reticle moves in: pixels, yaw and pitch, or unit vectors of view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reticle {
    /// Help is whole within this distance of the target's centre.
    pub inner: f32,
    /// It fades to nothing at this distance.
    pub outer: f32,
}

/// The player keeps the rest of their movement at any strength, and so can always pull free.
const MOST_FRICTION: f32 = 0.8;

impl Reticle {
    /// How far the reticle moves this frame, where the player asked for `input` and a target at
    /// `offset` from the reticle moved by `target_travel`. Both strengths run from 0 to 1.
    #[inline]
    pub fn travel<const N: usize>(
        &self,
        input: [f32; N],
        offset: [f32; N],
        target_travel: [f32; N],
        friction: f64,
        adhesion: f64,
    ) -> [f32; N] {
        let nearness = (self.outer - vector::length(offset)) / (self.outer - self.inner).max(0.0);
        let weight = MOST_FRICTION * share(nearness.into());
        let slowed = input.map(|part| part * (1.0 - weight * share(friction)));
        vector::finite_or(vector::add(slowed, target_travel, weight * share(adhesion)), input)
    }
}

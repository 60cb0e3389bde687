use std::time::Duration;

use super::{share, vector};

/// Bullet magnetism: a shot bends toward the target nearest the reticle. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Magnetism {
    /// The widest angle between the aim and a target that attracts.
    pub cone: f32,
    /// The furthest that such a target can be.
    pub range: f32,
    /// How far a shot turns in a second, at full strength.
    pub turn_rate: f32,
    /// The target already held counts as this much nearer the aim, so that the choice is steady.
    pub hysteresis: f32,
}

impl Magnetism {
    /// The target nearest the line from `origin` along `aim`, within the cone and range.
    ///
    /// `held` is the last choice. `visible` is asked only about a target that would otherwise lead,
    /// so it can afford a ray cast.
    pub fn pick<K: PartialEq, const N: usize>(
        &self,
        origin: [f32; N],
        aim: [f32; N],
        targets: impl IntoIterator<Item = (K, [f32; N])>,
        held: Option<K>,
        mut visible: impl FnMut(&K) -> bool,
    ) -> Option<K> {
        let aim = vector::unit(aim)?;
        let (mut best, mut narrowest) = (None, self.cone);
        for (key, position) in targets {
            let offset = vector::from_to(origin, position);
            let in_range = vector::length(offset) <= self.range;
            let Some(direction) = vector::unit(offset).filter(|_| in_range) else { continue };
            let head_start = if held.as_ref() == Some(&key) { self.hysteresis } else { 0.0 };
            let angle = vector::angle(aim, direction) - head_start;
            if angle < narrowest && visible(&key) {
                (best, narrowest) = (Some(key), angle);
            }
        }
        best
    }

    /// A shot's velocity after `step` of bending toward a target that lies at `offset` from it.
    ///
    /// Its speed stays the same. A shot that has passed its target flies on, and never orbits.
    #[inline]
    pub fn bend<const N: usize>(
        &self,
        velocity: [f32; N],
        offset: [f32; N],
        step: Duration,
        strength: f64,
    ) -> [f32; N] {
        if vector::dot(velocity, offset) <= 0.0 {
            return velocity;
        }
        turn_toward(velocity, offset, self.turn_rate * share(strength) * step.as_secs_f32())
    }
}

/// `direction`, turned toward `goal` by at most `most` radians. This is magnetism for a hitscan shot.
#[inline]
pub fn turn_toward<const N: usize>(direction: [f32; N], goal: [f32; N], most: f32) -> [f32; N] {
    let turned = || {
        let (ahead, goal) = (vector::unit(direction)?, vector::unit(goal)?);
        let aside = vector::add(goal, ahead, -vector::dot(goal, ahead));
        let (sine, cosine) = libm::sincosf(most.min(std::f32::consts::PI));
        // The sine of what is left to turn.
        let arrives = vector::length(aside) * cosine - vector::dot(goal, ahead) * sine <= 0.0;
        let heading = match arrives {
            true => goal,
            false => vector::add(ahead.map(|part| part * cosine), vector::unit(aside)?, sine),
        };
        let speed = vector::length(direction);
        Some(vector::unit(heading)?.map(|part| part * speed))
    };
    if most > 0.0 { turned().unwrap_or(direction) } else { direction }
}

use std::array::from_fn;

use wide::f32x8;

use super::{share, vector};

const LANES: usize = 8;
/// Keeps a division finite where a threat is at rest, or dead on course.
const TINY: f32 = 1e-12;
/// A threat dead on course has no side to be pushed from. This share of the clearance gives it one.
const TIE_BREAK: f32 = 0.01;

/// Steering help: a bounded push away from threats, which never works against the player's input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Steering {
    /// Threats push while they are, or will pass, within this distance of the player's centre.
    pub clearance: f32,
    /// The fastest push, at full strength, in units a second.
    pub top_speed: f32,
    /// Which threats count.
    pub foresight: Foresight,
}

/// How steering help finds threats.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Foresight {
    /// Those that are near now, as boids keep apart.
    Proximity,
    /// Those whose closest approach is near, and the sooner the more.
    Predictive {
        /// How many seconds ahead to look.
        horizon_s: f32,
    },
}

/// The player.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body<const N: usize> {
    /// Where they are.
    pub position: [f32; N],
    /// The velocity that their input asks for.
    pub velocity: [f32; N],
}

/// Things to keep away from. Any beyond the shorter list are left out.
#[derive(Debug, Clone, Copy)]
pub struct Threats<'a, const N: usize> {
    /// Where each is.
    pub positions: &'a [[f32; N]],
    /// How each moves, in units a second.
    pub velocities: &'a [[f32; N]],
}

/// One vector for each of several threats.
type Lanes<const N: usize> = [f32x8; N];

impl Steering {
    /// The velocity to add to the player's own, no faster than `strength` x `top_speed`.
    pub fn push<const N: usize>(
        &self,
        player: Body<N>,
        threats: Threats<N>,
        strength: f64,
    ) -> [f32; N] {
        let strength = share(strength);
        if strength == 0.0 {
            return [0.0; N];
        }
        let mut away = match self.foresight {
            Foresight::Proximity => sum(threats, |at, _| self.repel(relative(at, player.position))),
            Foresight::Predictive { horizon_s } => sum(threats, |at, moving| {
                let (at, moving) =
                    (relative(at, player.position), relative(moving, player.velocity));
                self.repel_ahead(at, moving, horizon_s)
            }),
        };
        if let Some(wanted) = vector::unit(player.velocity) {
            away = vector::add(away, wanted, -vector::dot(away, wanted).min(0.0));
        }
        let speed = strength * self.top_speed / vector::length(away).max(1.0);
        vector::finite_or(away.map(|part| part * speed), [0.0; N])
    }

    /// Away from each offset: 1 at no distance, and 0 at the clearance. `None` if all are clear.
    #[inline(always)]
    fn repel<const N: usize>(&self, offset: Lanes<N>) -> Option<Lanes<N>> {
        let squared = dot(offset, offset);
        let near = squared.simd_lt(f32x8::splat(self.clearance * self.clearance));
        near.any().then(|| {
            let weight = 1.0 / self.clearance - 1.0 / (squared + TINY).sqrt();
            offset.map(|part| near & (part * weight))
        })
    }

    #[inline(always)]
    fn repel_ahead<const N: usize>(
        &self,
        offset: Lanes<N>,
        velocity: Lanes<N>,
        horizon_s: f32,
    ) -> Option<Lanes<N>> {
        let squared_speed = dot(velocity, velocity) + TINY;
        let closest_in_s = (-dot(offset, velocity) / squared_speed).fast_max(f32x8::ZERO);
        let soon = closest_in_s.simd_lt(f32x8::splat(horizon_s));
        let mut miss: Lanes<N> = from_fn(|axis| offset[axis] + velocity[axis] * closest_in_s);
        let squared_miss = dot(miss, miss);
        let counts = soon & squared_miss.simd_lt(f32x8::splat(self.clearance * self.clearance));
        if !counts.any() {
            return None;
        }
        let nudge = TIE_BREAK * self.clearance;
        let on_course = squared_miss.simd_lt(f32x8::splat(nudge * nudge));
        // No velocity lies along both axes, so in space one of the two turns always finds a side.
        let side = on_course & (nudge / squared_speed.sqrt());
        for axis in 1..N {
            miss[axis - 1] -= velocity[axis] * side;
            miss[axis] += velocity[axis - 1] * side;
        }
        let urgency = 1.0 - closest_in_s / horizon_s;
        Some(self.repel(miss)?.map(|part| counts & (part * urgency)))
    }
}

/// Adds up `push` over every threat, several at a time, in the same order on every platform.
#[inline(always)]
fn sum<const N: usize>(
    Threats { positions, velocities }: Threats<N>,
    push: impl Fn(Lanes<N>, Lanes<N>) -> Option<Lanes<N>>,
) -> [f32; N] {
    let count = positions.len().min(velocities.len());
    let (positions, last_positions) = positions[..count].as_chunks::<LANES>();
    let (velocities, last_velocities) = velocities[..count].as_chunks::<LANES>();
    // NaN is near nothing.
    let padded =
        |last: &[[f32; N]]| from_fn(|lane| last.get(lane).copied().unwrap_or([f32::NAN; N]));
    let mut total = push(lanes(&padded(last_positions)), lanes(&padded(last_velocities)))
        .unwrap_or([f32x8::ZERO; N]);
    for (positions, velocities) in positions.iter().zip(velocities) {
        if let Some(pushes) = push(lanes(positions), lanes(velocities)) {
            total = from_fn(|axis| total[axis] + pushes[axis]);
        }
    }
    total.map(|axis| axis.to_array().iter().sum())
}

#[inline(always)]
fn lanes<const N: usize>(vectors: &[[f32; N]; LANES]) -> Lanes<N> {
    from_fn(|axis| f32x8::from_array(from_fn(|lane| vectors[lane][axis])))
}

#[inline(always)]
fn relative<const N: usize>(vectors: Lanes<N>, origin: [f32; N]) -> Lanes<N> {
    from_fn(|axis| vectors[axis] - origin[axis])
}

#[inline(always)]
fn dot<const N: usize>(a: Lanes<N>, b: Lanes<N>) -> f32x8 {
    (1..N).fold(a[0] * b[0], |sum, axis| sum + a[axis] * b[axis])
}

//! Help with aim and steering.

use godot::prelude::*;
use lagfair::millis;
use lagfair::technique::{Body, Foresight, Magnetism, Reticle, Steering, Threats, turn_toward};

use crate::variant::{points, vector, vector_like};

/// Bullet magnetism: a shot bends toward the target nearest the aim. Angles are in radians.
#[derive(GodotClass)]
#[class(init)]
struct LagfairMagnetism {
    /// The widest angle between the aim and a target that attracts.
    #[var]
    #[init(val = 0.3)]
    cone: f32,
    /// The furthest that such a target can be.
    #[var]
    #[init(val = f32::INFINITY)]
    reach: f32,
    /// How far a shot turns in a second, at full strength.
    #[var]
    #[init(val = 3.0)]
    turn_rate: f32,
    /// The target already held counts as this much nearer the aim.
    #[var]
    #[init(val = 0.03)]
    hysteresis: f32,
}

#[godot_api]
impl LagfairMagnetism {
    /// The index of the position nearest the aim, or -1. `held` is the last choice.
    #[func]
    fn pick(&self, origin: Variant, aim: Variant, positions: Variant, held: i64) -> i64 {
        let targets = (0..).zip(points(&positions));
        self.rule().pick(vector(&origin), vector(&aim), targets, Some(held), |_| true).unwrap_or(-1)
    }

    /// A shot's velocity after `delta` seconds of bending toward a target at `offset` from it.
    #[func]
    fn bend(&self, velocity: Variant, offset: Variant, delta: f64, strength: f64) -> Variant {
        vector_like(
            &velocity,
            self.rule().bend(vector(&velocity), vector(&offset), millis(delta * 1000.0), strength),
        )
    }

    /// `direction`, turned toward `goal` by at most `most`. This is magnetism for a hitscan shot.
    #[func]
    fn turn_toward(direction: Variant, goal: Variant, most: f32) -> Variant {
        vector_like(&direction, turn_toward(vector(&direction), vector(&goal), most))
    }

    fn rule(&self) -> Magnetism {
        Magnetism {
            cone: self.cone,
            range: self.reach,
            turn_rate: self.turn_rate,
            hysteresis: self.hysteresis,
        }
    }
}

/// Reticle friction and adhesion: near a target, the reticle slows and moves with it.
#[derive(GodotClass)]
#[class(init)]
struct LagfairReticle {
    /// Help is whole within this distance of the target's centre.
    #[var]
    #[init(val = 20.0)]
    inner: f32,
    /// It fades to nothing at this distance.
    #[var]
    #[init(val = 60.0)]
    outer: f32,
}

#[godot_api]
impl LagfairReticle {
    /// How far the reticle moves, where the player asked for `input` and a target at `offset`
    /// moved by `target_travel`. Both strengths run from 0 to 1.
    #[func]
    fn travel(
        &self,
        input: Variant,
        offset: Variant,
        target_travel: Variant,
        friction: f64,
        adhesion: f64,
    ) -> Variant {
        let reticle = Reticle { inner: self.inner, outer: self.outer };
        vector_like(
            &input,
            reticle.travel(
                vector(&input),
                vector(&offset),
                vector(&target_travel),
                friction,
                adhesion,
            ),
        )
    }
}

/// Steering help: a bounded push away from threats, which never works against the player's input.
#[derive(GodotClass)]
#[class(init)]
struct LagfairSteering {
    /// Threats push while they are, or will pass, within this distance.
    #[var]
    #[init(val = 40.0)]
    clearance: f32,
    /// The fastest push, in units a second.
    #[var]
    #[init(val = 200.0)]
    top_speed: f32,
    /// How many seconds ahead to look. With 0, only threats that are near now count.
    #[var]
    #[init(val = 0.5)]
    horizon: f32,
}

#[godot_api]
impl LagfairSteering {
    /// The velocity to add to the player's own. The threats come as two arrays of vectors.
    #[func]
    fn push(
        &self,
        position: Variant,
        velocity: Variant,
        positions: Variant,
        velocities: Variant,
        strength: f64,
    ) -> Variant {
        let vectors =
            [vec![vector(&position), vector(&velocity)], points(&positions), points(&velocities)];
        match position.get_type() {
            VariantType::VECTOR3 => {
                Vector3::from_array(self.push_in(vectors, strength)).to_variant()
            }
            _ => Vector2::from_array(self.push_in(vectors, strength)).to_variant(),
        }
    }

    fn push_in<const N: usize>(&self, vectors: [Vec<[f32; 3]>; 3], strength: f64) -> [f32; N] {
        let [own, positions, velocities] = vectors.map(|list| {
            list.into_iter()
                .map(|vector| std::array::from_fn(|axis| vector[axis]))
                .collect::<Vec<[f32; N]>>()
        });
        let foresight = if self.horizon > 0.0 {
            Foresight::Predictive { horizon_s: self.horizon }
        } else {
            Foresight::Proximity
        };
        let threats = Threats { positions: &positions, velocities: &velocities };
        let steering = Steering { clearance: self.clearance, top_speed: self.top_speed, foresight };
        steering.push(Body { position: own[0], velocity: own[1] }, threats, strength)
    }
}

//! Help other than scaling: assistance, forgiveness, time warp, decorators and synchronisation.
//!
//! Each technique takes its strength as a number. Read that from the profile with
//! [`Compensator::strength`](crate::Compensator::strength), and it follows latency and can be
//! calibrated like any attribute. At strength 0 a technique changes nothing.
//!
//! Vectors are arrays of two or three numbers, in the game's own units. Nothing here allocates
//! during a frame, and input that is not finite gets no help.

mod buckets;
mod decorators;
mod forgiveness;
mod magnetism;
mod reckoning;
mod reticle;
mod steering;
mod timeline;
mod vector;
mod warp;

pub use buckets::Buckets;
pub use decorators::{Decorators, Gauge, Ghost};
pub use forgiveness::{Grace, HitWindow, Timing};
pub use magnetism::{Magnetism, turn_toward};
pub use reckoning::{DeadReckoning, Motion};
pub use reticle::Reticle;
pub use steering::{Body, Foresight, Steering, Threats};
pub use timeline::Timeline;
pub use warp::TimeWarp;

/// A strength from 0 to 1, with NaN as 0.
fn share(strength: f64) -> f32 {
    if strength > 0.0 { strength.min(1.0) as f32 } else { 0.0 }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/techniques.md")]
struct Manual;

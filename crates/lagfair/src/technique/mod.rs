//! Kinds of help other than scaling.
//!
//! | To | Use |
//! |---|---|
//! | Help with aiming | [`Magnetism`], [`turn_toward`] and [`Reticle`] |
//! | Help with dodging | [`Steering`] |
//! | Forgive presses that are slightly early or late | [`Grace`] and [`HitWindow`] |
//! | Judge an input against what the player saw | [`TimeWarp`] and [`Timeline`] |
//! | Show the latency to the player | [`Decorators`] |
//! | Give every player the same steady latency | [`Buckets`] |
//! | Send fewer updates about a moving object | [`DeadReckoning`] |
//!
//! A technique takes its strength as a number. Read that number from the profile with
//! [`Compensator::strength`](crate::Compensator::strength), so that it follows the latency and can
//! be calibrated like any attribute. At a strength of 0, a technique changes nothing.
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

/// Clamps a number to between 0 and 1. NaN becomes 0.
fn unit_clamp(strength: f64) -> f32 {
    if strength > 0.0 { strength.min(1.0) as f32 } else { 0.0 }
}

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// Seeded random numbers that are the same on every platform.
#[derive(Debug, Clone)]
pub struct Dice(Pcg64Mcg);

impl Dice {
    /// One of many independent streams for a seed. Giving each kind of chance its own stream keeps
    /// two rounds with one seed alike, even when one draws more of some other kind.
    pub fn new(seed: u32, stream: u32) -> Self {
        Self(Pcg64Mcg::seed_from_u64(u64::from(stream) << 32 | u64::from(seed)))
    }

    /// A normal draw with mean 0 and standard deviation 1.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// A uniform draw.
    #[inline]
    pub fn between(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.0.random::<f64>()
    }

    /// A uniform draw in single precision.
    #[inline]
    pub fn between_f32(&mut self, range: Range<f32>) -> f32 {
        self.between(range.start.into()..range.end.into()) as f32
    }

    /// A factor with median 1, whose logarithm has standard deviation `spread`.
    pub fn factor(&mut self, spread: f64) -> f64 {
        libm::exp(spread * self.normal())
    }
}

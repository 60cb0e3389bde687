use std::sync::Arc;

use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use crate::UnknownName;

/// How a delay varies around its usual value: at random, along a recording, or both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Jitter {
    /// The standard deviation of the random part.
    pub sd_ms: f64,
    /// The shape of the random part.
    pub distribution: Distribution,
    /// `[time in ms from 0, change in ms]`, in order. Each holds until the next, and the whole
    /// repeats.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub trace: Arc<[[f64; 2]]>,
}

/// The shape of random jitter. Each has mean zero, so jitter leaves the mean delay alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Distribution {
    /// A bell.
    #[default]
    Normal,
    /// Even, out to 1.73 standard deviations.
    Uniform,
    /// A floor one standard deviation below the mean, and a tail above, as in a queue.
    Exponential,
    /// A close floor and rare tall spikes, as on Wi-Fi. Its shape parameter is 3.
    Pareto,
}

impl std::str::FromStr for Distribution {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        use Distribution::*;
        let all = [
            ("normal", Normal),
            ("uniform", Uniform),
            ("exponential", Exponential),
            ("pareto", Pareto),
        ];
        let found = all.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found
            .map(|(_, shape)| *shape)
            .ok_or_else(|| UnknownName::new("distribution", name, all.map(|(known, _)| known)))
    }
}

impl Distribution {
    /// A draw with mean 0 and standard deviation 1.
    pub(super) fn draw(self, rng: &mut Pcg64Mcg) -> f64 {
        match self {
            Self::Normal => rng.sample(StandardNormal),
            Self::Uniform => (rng.random::<f64>() - 0.5) * 12.0_f64.sqrt(),
            Self::Exponential => rng.sample::<f64, _>(Exp1) - 1.0,
            Self::Pareto => (libm::exp(rng.sample::<f64, _>(Exp1) / 3.0) - 1.5) / 0.75_f64.sqrt(),
        }
    }
}

impl Jitter {
    /// Whether the delay varies at all.
    pub fn varies(&self) -> bool {
        self.sd_ms > 0.0 || !self.trace.is_empty()
    }

    /// One of the two directions that together make this round trip's jitter.
    pub fn one_way(&self) -> Self {
        let trace =
            self.trace.iter().map(|&[time_ms, change_ms]| [time_ms, change_ms / 2.0]).collect();
        Self {
            sd_ms: self.sd_ms / std::f64::consts::SQRT_2,
            distribution: self.distribution,
            trace,
        }
    }

    /// The last sample lasts as long as an average one.
    pub(super) fn trace_length_ms(&self) -> f64 {
        let gaps = self.trace.len().saturating_sub(1).max(1) as f64;
        self.trace.last().map_or(0.0, |last| last[0] * (1.0 + 1.0 / gaps))
    }

    pub(super) fn trace_at(&self, time_ms: f64) -> f64 {
        let Some(first) = self.trace.first() else { return 0.0 };
        let within_ms = time_ms % self.trace_length_ms();
        self.trace[..self.trace.partition_point(|sample| sample[0] <= within_ms)]
            .last()
            .unwrap_or(first)[1]
    }
}

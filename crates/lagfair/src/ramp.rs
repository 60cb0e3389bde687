use crate::spec::SmoothingSpec;

/// After this many time constants, under 0.1% of a change is left, and the ramp lands on its goal.
const TIME_CONSTANTS_TO_SETTLE: f64 = 7.0;
/// A goal inside the dead band must hold this long before it is worth a write.
const LEAST_SETTLING_MS: f64 = 1000.0;

/// One group's value on its way to the curve's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ramp {
    goal: f64,
    smooth: f64,
    /// What the game sees: `smooth`, in steps no finer than the dead band.
    shown: f64,
    time_constant_ms: f64,
    dead_band: f64,
    settles_in_ms: f64,
}

impl Ramp {
    pub(crate) fn at(value: f64) -> Self {
        Self {
            goal: value,
            smooth: value,
            shown: value,
            time_constant_ms: 0.0,
            dead_band: 0.0,
            settles_in_ms: 0.0,
        }
    }

    #[inline]
    pub(crate) fn value(&self) -> f64 {
        self.shown
    }

    pub(crate) fn goal(&self) -> f64 {
        self.goal
    }

    pub(crate) fn aim(&mut self, goal: f64, neutral: f64, smoothing: &SmoothingSpec) {
        if goal == self.goal {
            return;
        }
        let help_rises = (goal - neutral).abs() > (self.smooth - neutral).abs();
        self.goal = goal;
        self.time_constant_ms = if help_rises { smoothing.rise_ms } else { smoothing.fall_ms };
        self.dead_band = smoothing.dead_band;
        self.settles_in_ms =
            LEAST_SETTLING_MS.max(TIME_CONSTANTS_TO_SETTLE * self.time_constant_ms);
    }
}

/// What a stretch of time did to a set of ramps.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub(crate) changed: bool,
    pub(crate) moving: bool,
}

pub(crate) fn advance(ramps: &mut [Ramp], elapsed_ms: f64) -> Progress {
    let mut progress = Progress::default();
    // Most groups share a time constant, and so the cost of its exponential.
    let (mut time_constant_ms, mut decay) = (0.0, 0.0);
    for ramp in ramps.iter_mut().filter(|ramp| ramp.settles_in_ms > 0.0) {
        if ramp.time_constant_ms != time_constant_ms {
            time_constant_ms = ramp.time_constant_ms;
            decay = if time_constant_ms > 0.0 {
                libm::exp(-elapsed_ms / time_constant_ms)
            } else {
                0.0
            };
        }
        ramp.settles_in_ms -= elapsed_ms;
        let settled = ramp.settles_in_ms <= 0.0;
        ramp.smooth =
            if settled { ramp.goal } else { ramp.goal + (ramp.smooth - ramp.goal) * decay };
        let band = if settled { 0.0 } else { ramp.dead_band * ramp.shown.abs() };
        if (ramp.smooth - ramp.shown).abs() > band {
            ramp.shown = ramp.smooth;
            progress.changed = true;
        }
        progress.moving |= !settled;
    }
    progress
}

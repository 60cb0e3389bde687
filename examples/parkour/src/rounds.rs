//! What a round of this game is, for playtests and calibration.

use std::time::Duration;

use bevy::prelude::*;
use bevy_lagfair::prelude::*;

use crate::game::{Phase, Run};

/// A round ends after this long, so this is the score of someone who is stuck.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Returns the definition of a round, which is one run of a segment. Its score is the time.
pub fn rounds() -> Rounds {
    Rounds::scored_by(Score::lower("seconds"), |run: Res<Run>| run.time.as_secs_f64())
        .measuring(Score::lower("falls"), |run: Res<Run>| f64::from(run.falls))
        .ended_when(|run: Res<Run>| run.phase == Phase::Finished || run.time >= TIME_LIMIT)
}

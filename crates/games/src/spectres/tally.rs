//! The record of a round, and its score.

use lagfair::trial::Outcome;

// The terms of the paper's formula for the score.
const POINTS_PER_SECOND: f64 = 100.0;
const POINTS_PER_KILL: f64 = 1000.0;
const POINTS_FOR_WIN: f64 = 5000.0;
const PENALTY_FOR_DEATH: f64 = 2000.0;
const POINTS_PER_HIT: f64 = 5.0;
const POINTS_FOR_FULL_ACCURACY: f64 = 5000.0;
/// A round that took no time would add this much to the multiplier.
const MAX_SPEED_BONUS: f64 = 4.0;
/// The bonus for speed falls to a tenth in this many seconds.
const SPEED_BONUS_DECAY_S: f64 = 50.0;

/// The figures that the study logged of each round.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Tally {
    /// The number of further hits that destroy the ship.
    pub(super) health: u32,
    pub(super) hits_taken: u32,
    /// The number of enemies destroyed, including the boss.
    pub(super) kills: u32,
    /// Whether the boss died.
    pub(super) won: bool,
    /// How far the ship has gone, in pixels.
    pub(super) distance: f32,
    /// The time spent on each wave, and on the boss.
    pub(super) wave_times_s: [f32; 3],
    pub(super) shots_fired: u32,
    pub(super) shots_hit: u32,
}

impl Tally {
    /// Returns how long the round has lasted.
    pub(super) fn time_s(&self) -> f32 {
        self.wave_times_s.iter().sum()
    }

    /// Returns hits divided by shots. The paper prints it the other way up, which rewards missing.
    pub(super) fn accuracy(&self) -> f64 {
        f64::from(self.shots_hit) / f64::from(self.shots_fired.max(1))
    }

    /// Returns the score, by the paper's formula.
    pub(super) fn score(&self) -> f64 {
        let time_s = f64::from(self.time_s());
        let base = POINTS_PER_SECOND * time_s
            + POINTS_PER_KILL * f64::from(self.kills)
            + POINTS_FOR_WIN * f64::from(self.won);
        let multiplier = MAX_SPEED_BONUS / libm::exp10(time_s / SPEED_BONUS_DECAY_S) + 1.0;
        base * multiplier - PENALTY_FOR_DEATH * f64::from(self.health == 0)
            + POINTS_PER_HIT * f64::from(self.shots_hit)
            + POINTS_FOR_FULL_ACCURACY * self.accuracy()
    }

    pub(super) fn outcome(&self) -> Outcome {
        let [wave_1_s, wave_2_s, boss_s] = self.wave_times_s.map(f64::from);
        Outcome::new(self.score())
            .with("wins", self.won.into())
            .with("deaths", (self.health == 0).into())
            .with("health", self.health.into())
            .with("hits_taken", self.hits_taken.into())
            .with("kills", self.kills.into())
            .with("accuracy", self.accuracy())
            .with("shots_fired", self.shots_fired.into())
            .with("shots_hit", self.shots_hit.into())
            .with("distance", self.distance.into())
            .with("wave_1_s", wave_1_s)
            .with("wave_2_s", wave_2_s)
            .with("boss_s", boss_s)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_follows_the_papers_formula() {
        let tally = Tally {
            kills: 11,
            won: true,
            wave_times_s: [10.0, 15.0, 25.0],
            shots_fired: 200,
            shots_hit: 100,
            health: 3,
            ..Tally::default()
        };
        // At 50 s the multiplier is 4 / 10 + 1.
        assert!((tally.score() - (21_000.0 * 1.4 + 500.0 + 2500.0)).abs() < 1e-6);
        assert!((tally.score() - Tally { health: 0, ..tally }.score() - 2000.0).abs() < 1e-6);
    }
}

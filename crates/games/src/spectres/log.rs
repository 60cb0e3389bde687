use lagfair::trial::Outcome;

/// What the study logged of each round.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Log {
    /// The hits that the ship can still take.
    pub health: u32,
    /// Those that it has taken.
    pub hits_taken: u32,
    /// Enemies destroyed, the boss among them.
    pub kills: u32,
    /// Whether the boss died.
    pub won: bool,
    /// How far the ship has gone, in pixels.
    pub distance: f32,
    /// The time spent on each wave, and on the boss.
    pub phases_s: [f32; 3],
    /// The player's shots.
    pub shots_fired: u32,
    /// Those that hit.
    pub shots_hit: u32,
}

impl Log {
    /// How long the round has lasted.
    pub(crate) fn time_s(&self) -> f32 {
        self.phases_s.iter().sum()
    }

    /// Hits over shots. The paper prints it the other way up, which would reward missing.
    pub(crate) fn accuracy(&self) -> f64 {
        f64::from(self.shots_hit) / f64::from(self.shots_fired.max(1))
    }

    /// The score, by the paper's formula.
    pub(crate) fn score(&self) -> f64 {
        let time_s = f64::from(self.time_s());
        let base = 100.0 * time_s + 1000.0 * f64::from(self.kills) + 5000.0 * f64::from(self.won);
        let haste = 4.0 / libm::exp10(time_s / 50.0) + 1.0;
        base * haste - 2000.0 * f64::from(self.health == 0)
            + 5.0 * f64::from(self.shots_hit)
            + 5000.0 * self.accuracy()
    }

    pub(super) fn outcome(&self) -> Outcome {
        let [wave_1_s, wave_2_s, boss_s] = self.phases_s.map(f64::from);
        let metrics = [
            ("wins", self.won.into()),
            ("deaths", (self.health == 0).into()),
            ("health", self.health.into()),
            ("hits_taken", self.hits_taken.into()),
            ("kills", self.kills.into()),
            ("accuracy", self.accuracy()),
            ("shots_fired", self.shots_fired.into()),
            ("shots_hit", self.shots_hit.into()),
            ("distance", self.distance.into()),
            ("wave_1_s", wave_1_s),
            ("wave_2_s", wave_2_s),
            ("boss_s", boss_s),
        ];
        crate::trials::outcome(self.score(), metrics)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_follows_the_papers_formula() {
        let log = Log {
            kills: 11,
            won: true,
            phases_s: [10.0, 15.0, 25.0],
            shots_fired: 200,
            shots_hit: 100,
            health: 3,
            ..Log::default()
        };
        // At 50 s the multiplier is 4 / 10 + 1.
        assert!((log.score() - (21_000.0 * 1.4 + 500.0 + 2500.0)).abs() < 1e-6);
        assert!((log.score() - Log { health: 0, ..log }.score() - 2000.0).abs() < 1e-6);
    }
}

//! Each tank's record, and the score and metrics that come from those records.

use lagfair::trial::Outcome;

use super::rules::PLAYER;

/// One tank's record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// The number of shots that the tank fired.
    pub(super) shots: u32,
    /// The number of enemies that it destroyed.
    pub(super) kills: u32,
    /// How often an enemy destroyed it.
    pub(super) deaths: u32,
    /// The number of teammates that it destroyed.
    pub(super) team_kills: u32,
    /// How often a teammate destroyed it.
    pub(super) team_deaths: u32,
}

impl Tally {
    /// Returns the share of the tank's shots that hit any tank.
    fn hit_rate(&self) -> f64 {
        f64::from(self.kills + self.team_kills) / f64::from(self.shots.max(1))
    }

    /// Returns the share of its fights that the tank won, which is a half if it had none.
    fn kill_share(&self) -> f64 {
        let fights = self.kills + self.deaths;
        if fights == 0 { 0.5 } else { f64::from(self.kills) / f64::from(fights) }
    }

    /// Returns BZFlag's score, in which a team kill costs a point.
    fn net_kills(&self) -> f64 {
        f64::from(self.kills) - f64::from(self.deaths + self.team_deaths + self.team_kills)
    }
}

/// Returns the player's score and metrics, with a few metrics of the whole match.
pub(super) fn outcome(tallies: &[Tally]) -> Outcome {
    let player = &tallies[PLAYER];
    let others = &tallies[PLAYER + 1..];
    let all_team_kills: u32 = tallies.iter().map(|tally| tally.team_kills).sum();
    Outcome::new(player.kill_share())
        .with("net_kills", player.net_kills())
        .with("kills", player.kills.into())
        .with("deaths", player.deaths.into())
        .with("team_kills", player.team_kills.into())
        .with("all_team_kills", all_team_kills.into())
        .with("shots", player.shots.into())
        .with("hit_rate", player.hit_rate())
        .with("others_hit_rate", mean_hit_rate(others))
        .with("hit_rate_spread", hit_rate_standard_deviation(tallies))
}

fn mean_hit_rate(tallies: &[Tally]) -> f64 {
    tallies.iter().map(Tally::hit_rate).sum::<f64>() / tallies.len() as f64
}

fn hit_rate_standard_deviation(tallies: &[Tally]) -> f64 {
    let mean = mean_hit_rate(tallies);
    let squares: f64 = tallies.iter().map(|tally| (tally.hit_rate() - mean).powi(2)).sum();
    (squares / (tallies.len() - 1) as f64).sqrt()
}

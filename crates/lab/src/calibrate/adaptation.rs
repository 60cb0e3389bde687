//! How much of the latency simulated players allow for, and what hangs on it.

use lagfair::trial::{Adaptation, Values};

use super::Session;
use super::conclusion::positions;
use super::result::{AdaptationBand, Calibration};
use crate::error::Result;
use crate::logs::Playtest;
use crate::runner::Block;
use crate::stats::{self, Estimate};

/// For a game that supports adaptation but states no range.
const USUAL: Adaptation = Adaptation { low: 0.3, default: 0.6, high: 0.9 };
const TRIED: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0];

impl Session<'_> {
    /// The game's own figure and plausible range, with the user's figure if they gave one.
    pub(super) fn plausible_adaptation(&self) -> Option<Estimate> {
        let greeting = self.runner.greeting();
        let Adaptation { low, default, high } = greeting.adaptation.unwrap_or(USUAL);
        let value = self.options.adaptation.unwrap_or(default);
        greeting.supports.adaptation.then_some(Estimate {
            value,
            low: low.min(value),
            high: high.max(value),
        })
    }

    /// The adaptation at which simulated players lose as much to latency as the playtest's people.
    pub(super) fn match_playtest(
        &mut self,
        playtest: &Playtest,
        budget: usize,
        notes: &mut Vec<String>,
    ) -> Result<Estimate> {
        let (latencies_ms, people) = playtest.mean_ratio(&self.measure)?;
        let lagged = TRIED.iter().flat_map(|&share| {
            latencies_ms.iter().map(move |&latency_ms| (latency_ms, Some(share)))
        });
        let trial = |(latency_ms, share)| self.trial(latency_ms, self.path.scales(0.0), share);
        let conditions: Vec<_> = [(0.0, None)].into_iter().chain(lagged).map(trial).collect();
        let players = budget / conditions.len();
        let message = format_args!(
            "matching the playtest takes a --budget of at least {}",
            10 * conditions.len()
        );
        crate::error::require(players >= 2, message)?;
        let blocks: Vec<_> = (0..players)
            .map(|_| Block {
                player: self.cast.player(),
                seed: self.cast.seed(),
                conditions: &conditions,
            })
            .collect();
        let mut scores = vec![Vec::new(); conditions.len()];
        self.play(&blocks, |_, condition, score| scores[condition].push(score))?;

        let mean_ratio = |at_share: &[Vec<f64>]| {
            let by_player = (0..players)
                .map(|player| stats::average(at_share.iter().map(|scores| scores[player])));
            self.measure.paired_ratio(&by_player.collect::<Vec<_>>(), &scores[0])
        };
        let simulated: Vec<Estimate> =
            scores[1..].chunks(latencies_ms.len()).map(mean_ratio).collect();
        let sign = self.measure.sign();
        let by_ease: Vec<(f64, f64)> =
            stats::never_falling(simulated.iter().map(|ratio| sign * ratio.value))
                .into_iter()
                .zip(TRIED)
                .collect();
        let margin = people.margin().hypot(stats::average(simulated.iter().map(Estimate::margin)));
        let ease = Estimate::around(sign * people.value, margin);
        let share = ease.map(|ease| (stats::interpolate(&by_ease, ease) * 100.0).round() / 100.0);

        notes.push(format!(
            "With latency and no help, the playtest's people scored {:.0}% of their local score. That sets the simulated players' adaptation to {} (95% interval {} to {}).",
            people.value * 100.0, share.value, share.low, share.high
        ));
        if ease.high < by_ease[0].0 || ease.low > by_ease[TRIED.len() - 1].0 {
            notes.push("No adaptation from 0 to 1 matches those people, so these simulated players are a poor model of them. Playtest with scaling, and calibrate from that log.".to_owned());
        }
        Ok(share)
    }

    /// Searches again at each end of the range, with `budget` trials each.
    pub(super) fn adaptation_band(
        &mut self,
        calibration: &Calibration,
        share: Estimate,
        budget: usize,
    ) -> Result<AdaptationBand> {
        let latencies_ms: Vec<f64> =
            calibration.curve[1..].iter().map(|point| point.latency_ms).collect();
        let mut curve_at = |adaptation| -> Result<Vec<Values>> {
            let found = self.search(budget, Some(adaptation))?;
            let curve = positions(&found.surface, &found.observations, &self.path, &latencies_ms);
            let curve = std::iter::once(0.0).chain(curve.iter().map(|position| position.value));
            Ok(curve.map(|position| self.path.scales(position)).collect())
        };
        Ok(AdaptationBand {
            share,
            with_least: curve_at(share.low)?,
            with_most: curve_at(share.high)?,
        })
    }
}

//! Rounds for people, under shuffled conditions that they are not told, logged for `calibrate`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use lagfair::trial::{ACHIEVED_MS, Greeting, HelpChoice, HelpRange, Outcome, Trial};
use lagfair::{MAX_LATENCY_MS, Profile};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::playtest_log::PlaytestLog;
use super::{End, Source};

const PLAYER_VARIABLE: &str = "LAGFAIR_PLAYER";
/// One block, as thirds of the highest latency and of the most help. Everything is compared with
/// local play, so that has the most rounds.
const BLOCK: [(u8, u8); 15] = [
    (0, 0),
    (0, 0),
    (0, 0),
    (1, 0),
    (1, 1),
    (1, 2),
    (1, 3),
    (2, 0),
    (2, 1),
    (2, 2),
    (2, 3),
    (3, 0),
    (3, 1),
    (3, 2),
    (3, 3),
];

/// How a playtest goes.
#[derive(Debug, Clone, PartialEq)]
pub struct Playtest {
    /// The log. Rounds are added to it.
    pub file: PathBuf,
    /// The highest latency to try.
    pub top_latency_ms: f64,
    /// Picks the order. Left out, it differs in every run.
    pub seed: Option<u64>,
}

impl Default for Playtest {
    fn default() -> Self {
        Self { file: "playtest.csv".into(), top_latency_ms: 150.0, seed: None }
    }
}

/// One person's playtest, from the start of the game until it exits.
#[derive(Debug)]
struct PlaytestSession {
    plan: Playtest,
    range: HelpRange,
    log: PlaytestLog,
    rng: Pcg64Mcg,
    /// The rest of this block. The last one is played next.
    conditions: Vec<(u8, u8)>,
    /// The number of rounds logged. It is `None` during the practice round, which is not logged.
    logged: Option<usize>,
}

impl Playtest {
    pub(super) fn start(
        &self,
        greeting: &Greeting,
        profile: &Profile,
    ) -> Result<Box<dyn Source>, String> {
        let range = HelpRange::new(greeting, profile, &HelpChoice::default()).map_err(|error| {
            format!("a playtest needs a profile with a group that helps: {error}")
        })?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let mut player = std::env::var(PLAYER_VARIABLE).unwrap_or_default();
        player.retain(char::is_alphanumeric);
        if player.is_empty() {
            player = format!("p{:06}", rng.random_range(0..1_000_000));
        }
        let groups = greeting.attributes.iter().map(|group| group.name.clone()).collect();
        let log = PlaytestLog::open(&self.file, player, groups).map_err(|error| {
            format!("no playtest, since {} cannot be used: {error}", self.file.display())
        })?;
        let practice = vec![(0, 0)];
        Ok(Box::new(PlaytestSession {
            plan: self.clone(),
            range,
            log,
            rng,
            conditions: practice,
            logged: None,
        }))
    }
}

impl Source for PlaytestSession {
    fn next(&mut self) -> Result<Option<Trial>, End> {
        if self.conditions.is_empty() {
            self.conditions.extend(BLOCK);
            self.conditions.shuffle(&mut self.rng);
        }
        let (latency_thirds, help_thirds) = self.conditions.last().copied().unwrap_or_default();
        let latency_ms = f64::from(latency_thirds) / 3.0 * self.plan.top_latency_ms.max(3.0);
        Ok(Some(Trial {
            seed: self.rng.random_range(0..1 << 31),
            latency_ms: latency_ms.min(MAX_LATENCY_MS).round(),
            scales: self.range.scales_at(f64::from(help_thirds) / 3.0),
            ..Trial::default()
        }))
    }

    fn finish(&mut self, trial: &Trial, played: Result<Outcome, String>) -> Result<(), String> {
        let outcome =
            played.map_err(|cause| format!("this round will be played again: {cause}"))?;
        self.conditions.pop();
        let Some(logged) = self.logged.replace(self.logged.map_or(0, |logged| logged + 1)) else {
            return Ok(());
        };
        let latency_ms = outcome.metrics.get(ACHIEVED_MS).map_or(trial.latency_ms, |ms| ms.round());
        self.log.add(latency_ms, outcome.score, &trial.scales).map_err(|error| {
            format!(
                "cannot add round {} to {}: {error}. It will be tried again after the next",
                logged + 1,
                self.plan.file.display()
            )
        })
    }

    fn caption(&self) -> String {
        self.logged.map_or("Playtest: practice".to_owned(), |logged| {
            format!(
                "Playtest: round {} of {}",
                logged + 1,
                (logged + 1).next_multiple_of(BLOCK.len())
            )
        })
    }
}

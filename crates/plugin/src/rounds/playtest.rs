//! Rounds for people, under shuffled conditions that they are not told, logged for `calibrate`.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use lagfair::MAX_LATENCY_MS;
use lagfair::trial::{ACHIEVED_MS, Attribute, Greeting, Outcome, Trial};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{End, Source};

const PLAYER_VARIABLE: &str = "LAGFAIR_PLAYER";
const OWN_COLUMNS: [&str; 3] = ["player", "latency_ms", "score"];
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

#[derive(Debug)]
struct Sitting {
    plan: Playtest,
    groups: Vec<Attribute>,
    player: String,
    log: File,
    /// Rows that could not be written yet, as on a full disk.
    unwritten: Vec<u8>,
    dice: Pcg64Mcg,
    /// The rest of this block, last first.
    conditions: Vec<(u8, u8)>,
    /// `None` during the practice round, which is not logged.
    logged: Option<usize>,
}

impl Playtest {
    pub(super) fn start(&self, greeting: &Greeting) -> Result<Box<dyn Source>, String> {
        let groups = greeting.attributes.clone();
        if groups.iter().all(|group| group.min == group.max) {
            return Err("a playtest needs a profile with a group that helps".to_owned());
        }
        let names = || groups.iter().map(|group| group.name.as_str());
        let misleads = |name: &&str| {
            name.starts_with(['=', '+', '-', '@'])
                || OWN_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        if let Some(name) = names().find(misleads) {
            return Err(format!(
                "a playtest's log cannot have a column `{name}`: rename that group"
            ));
        }
        let log = row(OWN_COLUMNS.into_iter().chain(names()))
            .and_then(|header| open(&self.file, &header))
            .map_err(|error| {
                format!("no playtest, since {} cannot be used: {error}", self.file.display())
            })?;

        let mut dice =
            Pcg64Mcg::seed_from_u64(self.seed.unwrap_or_else(|| RandomState::new().hash_one(0)));
        let mut player = std::env::var(PLAYER_VARIABLE).unwrap_or_default();
        player.retain(char::is_alphanumeric);
        if player.is_empty() {
            player = format!("p{:06}", dice.random_range(0..1_000_000));
        }
        let (plan, conditions) = (self.clone(), vec![(0, 0)]);
        Ok(Box::new(Sitting {
            plan,
            groups,
            player,
            log,
            unwritten: Vec::new(),
            dice,
            conditions,
            logged: None,
        }))
    }
}

fn row(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|error| error.into_error())
}

fn open(path: &Path, header: &[u8]) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut found = Vec::new();
    BufReader::new((&file).take(1 << 20)).read_until(b'\n', &mut found)?;
    if found.is_empty() {
        file.write_all(header)?;
    } else if found.trim_ascii_end() != header.trim_ascii_end() {
        return Err(io::Error::other(
            "it has other columns than this profile's. Move it away first",
        ));
    }
    Ok(file)
}

impl Sitting {
    fn write(&mut self, trial: &Trial, outcome: &Outcome) -> io::Result<()> {
        let latency_ms = outcome.metrics.get(ACHIEVED_MS).map_or(trial.latency_ms, |ms| ms.round());
        let scales = self.groups.iter().filter_map(|group| trial.scales.get(&group.name).copied());
        let numbers = [latency_ms, outcome.score].into_iter().chain(scales);
        self.unwritten.extend(row([self.player.clone()]
            .into_iter()
            .chain(numbers.map(|number| number.to_string())))?);
        while !self.unwritten.is_empty() {
            let written = self.log.write(&self.unwritten)?;
            self.unwritten.drain(..written);
        }
        Ok(())
    }
}

impl Source for Sitting {
    fn next(&mut self) -> Result<Option<Trial>, End> {
        if self.conditions.is_empty() {
            self.conditions.extend(BLOCK);
            self.conditions.shuffle(&mut self.dice);
        }
        let (latency, help) = self.conditions.last().copied().unwrap_or_default();
        let third = |thirds: u8| f64::from(thirds) / 3.0;
        let value = |group: &Attribute| match help {
            3 => group.limit(),
            _ => (group.value_at(third(help)) * 1e4).round() / 1e4,
        };
        Ok(Some(Trial {
            seed: self.dice.random_range(0..1 << 31),
            latency_ms: (third(latency) * self.plan.top_latency_ms.max(3.0))
                .min(MAX_LATENCY_MS)
                .round(),
            scales: self.groups.iter().map(|group| (group.name.clone(), value(group))).collect(),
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
        self.write(trial, &outcome).map_err(|error| {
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

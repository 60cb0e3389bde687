//! Simulated people who stand in for testers and customers in `docs/tutorial.md`.
//!
//! They play the `rhythm` game, through the same playtest and the same records as an engine plugin
//! has. They allow for less of the delay than the game's own bot does, and no file says so.
//!
//!     audience playtest PROFILE TESTERS    adds rounds to playtest.csv
//!     audience ship PROFILE PLAYERS        writes field.csv
//!     audience reveal PROFILE              prints their true scores

use std::error::Error;
use std::time::Duration;

use lagfair::trial::{Trial, Values};
use lagfair::{Compensator, FieldRounds, Profile};
use lagfair_games::SharedGame;
use lagfair_plugin::{Driver, Mode, Next, Playtest, Settings};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The share of the latency that these people allow for.
const HIDDEN_ADAPTATION: f64 = 0.45;
/// Each player of the shipped game plays this many rounds.
const ROUNDS_EACH: usize = 8;
/// The other players of the shipped game play locally.
const SHARE_WHO_STREAM: f64 = 0.6;
/// A true score is the mean over this many players.
const REVEALING_PLAYERS: u32 = 20_000;

/// The simulated people, and the game and profile that they play with.
struct Audience {
    game: SharedGame,
    profile: Profile,
    rng: Pcg64Mcg,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [step, profile, rest @ ..] = arguments.as_slice() else {
        return Err("expected `playtest`, `ship` or `reveal`, and then a profile".into());
    };
    let count =
        || -> Result<u32> { Ok(rest.first().ok_or("expected a number of people")?.parse()?) };
    let mut audience = Audience {
        game: lagfair_games::by_name("rhythm")?,
        profile: Profile::load(profile.as_ref() as &std::path::Path)?,
        rng: Pcg64Mcg::seed_from_u64(1),
    };
    match step.as_str() {
        "playtest" => (0..count()?).try_for_each(|tester| audience.playtest(tester)),
        "ship" => audience.ship(count()?),
        "reveal" => audience.reveal(),
        other => Err(format!("`{other}` is not `playtest`, `ship` or `reveal`").into()),
    }
}

impl Audience {
    /// Has one person play one round, and returns their score.
    fn play(&mut self, player: u32, latency_ms: f64, scales: Values) -> Result<f64> {
        let seed = self.rng.random_range(0..1 << 31);
        let adaptation = Some(HIDDEN_ADAPTATION);
        let trial = Trial { seed, player, latency_ms, scales, adaptation, ..Trial::default() };
        Ok(self.game.play(&trial)?.score)
    }

    /// Has one tester play a whole playtest, which adds their rounds to `playtest.csv`.
    fn playtest(&mut self, tester: u32) -> Result<()> {
        let playtest = Playtest { seed: Some(tester.into()), ..Playtest::default() };
        let settings = Settings {
            development: true,
            mode: Mode::Playtest,
            probe_port: None,
            playtest,
            ..Settings::default()
        };
        let mut driver = Driver::new(settings);
        driver.set_profile(self.profile.clone());
        driver.declare_rounds(self.game.greeting().score.clone());
        while driver.next_round() == Next::Play {
            let trial = driver.trial().cloned().unwrap_or_default();
            let score = self.play(tester, trial.latency_ms, trial.scales)?;
            driver.end_round(Ok(score));
        }
        // A playtest that went well leaves no notices.
        match driver.take_notices().pop() {
            Some(notice) => Err(notice.into()),
            None => Ok(()),
        }
    }

    /// Has this many players play the shipped game, and writes their rounds to `field.csv`.
    fn ship(&mut self, players: u32) -> Result<()> {
        if self.profile.spec().field.is_none() {
            return Err("the profile has no `[field]` table, so the game records nothing".into());
        }
        let mut log = csv::Writer::from_path("field.csv")?;
        let groups = self.profile.groups().iter().map(|group| group.name.as_str());
        log.write_record(
            ["player", "round", "latency_ms", "score", "profile"].into_iter().chain(groups),
        )?;
        for number in 0..players {
            let mut player = Compensator::new(self.profile.clone());
            let mut rounds = FieldRounds::new(self.rng.random(), 0);
            let streams = self.rng.random_bool(SHARE_WHO_STREAM);
            // Most connections are good, and a few are far worse.
            let usual_ms = 15.0 * 12.0_f64.powf(self.rng.random());
            for _ in 0..ROUNDS_EACH {
                let latency_ms =
                    if streams { usual_ms * self.rng.random_range(0.9..1.1) } else { 0.0 };
                player.set_override(Some(latency_ms));
                rounds.begin(&mut player);
                rounds.add(&player, Duration::from_secs(30));
                let scales =
                    player.factors().map(|(name, value)| (name.to_owned(), value)).collect();
                // The numbers start at 1000, so that these are not the testers again.
                let score = self.play(1000 + number, latency_ms, scales)?;
                let record = rounds.end(&mut player, score).ok_or("a round gave no record")?;
                let help: Vec<f64> = record.help.iter().map(|(_, value)| *value).collect();
                log.serialize((
                    record.player,
                    record.round,
                    record.latency_ms,
                    record.score,
                    record.profile,
                    help,
                ))?;
            }
        }
        Ok(log.flush()?)
    }

    /// Prints the people's true score with the profile at several latencies.
    fn reveal(&mut self) -> Result<()> {
        let mut local = None;
        for latency_ms in [0.0, 50.0, 100.0, 150.0] {
            let scales =
                self.game.greeting().scales_from(&self.profile, latency_ms, &Values::new())?;
            let scores =
                (0..REVEALING_PLAYERS).map(|player| self.play(player, latency_ms, scales.clone()));
            let total: f64 = scores.sum::<Result<f64>>()?;
            // The first latency is local play.
            let local_total = *local.get_or_insert(total);
            let percent = 100.0 * total / local_total;
            println!("{latency_ms:>4} ms: {percent:.1}% of the local score");
        }
        Ok(())
    }
}

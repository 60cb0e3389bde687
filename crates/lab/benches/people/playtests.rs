//! What each part of a playtest gains, against a fixed grid of conditions with no prior.

use lagfair::trial::{Attempts, Better, Game};
use lagfair_fit::{Planner, PlayedRound, Prior, Scoring};
use lagfair_lab::{
    Calibration, InProcess, LogOptions, LoggedScale, Options, ProfileFile, RoundLog, RoundRecord,
    calibrate, calibrate_rounds,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::games::{GROUP, Kind, MAX_MS, Scenario, normal, size_under};

const ROUNDS_EACH: usize = 15;
/// People's trouble differs from the bot's by this much, as a standard deviation of its logarithm.
const BOT_ERROR: f64 = 0.4;
/// Each person's own trouble differs from that of all people by this much.
const PERSONAL_ERROR: f64 = 0.08;

/// A way to run a playtest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Shuffled blocks of three local rounds, and of three latencies by four amounts of help.
    Grid,
    /// The grid's rounds start from the bot's profile.
    GridWithPrior,
    /// Conditions are chosen adaptively, with no prior.
    Adaptive,
    /// The adaptive rounds start from the bot's profile.
    AdaptiveWithPrior,
    /// The adaptive rounds start from the bot's profile, and also report their attempts.
    WithAttempts,
}

impl Method {
    /// Returns true if the calibration starts from the bot's profile.
    fn has_prior(self) -> bool {
        !matches!(self, Self::Grid | Self::Adaptive)
    }

    /// Returns true if a planner chooses each round's latency and help.
    fn is_adaptive(self) -> bool {
        !matches!(self, Self::Grid | Self::GridWithPrior)
    }
}

/// The columns of the printed table, with their headings.
const METHODS: [(&str, Method); 5] = [
    ("grid", Method::Grid),
    ("+ prior", Method::GridWithPrior),
    ("adaptive", Method::Adaptive),
    ("+ prior", Method::AdaptiveWithPrior),
    ("+ attempts", Method::WithAttempts),
];

/// One game's people, and a bot that resembles them only roughly.
struct Case {
    people: Scenario,
    bot: Calibration,
    seed: u64,
}

/// What a playtest cost, and what came of it.
#[derive(Default)]
struct PlaytestResult {
    squared_error: f64,
    /// The total play time, where a typical local round takes 1.
    length: f64,
    /// Whether the stated margin held the true error at the top latency.
    is_covered: bool,
}

/// Prints a table for each kind of game. Each seed is one simulated game.
pub fn run(seeds: std::ops::Range<u64>) {
    println!(
        "Root mean square parity error, play time in local rounds, and how often the stated \
         margin held"
    );
    for (kind, testers) in [
        (Kind::Hits, [2, 4, 8]),
        (Kind::Time, [2, 4, 8]),
        (Kind::Points, [4, 8, 16]),
        (Kind::Survival, [8, 16, 32]),
    ] {
        let cases: Vec<Case> =
            seeds.clone().into_par_iter().map(|seed| Case::new(kind, seed)).collect();
        let mean = |total: f64| total / cases.len() as f64;
        let bot_squared_error =
            cases.iter().map(|case| case.squared_error(case.bot.profile())).sum();
        println!("{kind:?}: the bot alone is {:.1}% off", 100.0 * mean(bot_squared_error).sqrt());
        println!("testers{}", METHODS.map(|(name, _)| format!("{name:>19}")).concat());
        for testers in testers {
            let cell = |(_, method)| {
                let all: Vec<PlaytestResult> =
                    cases.par_iter().map(|case| case.playtest(method, testers)).collect();
                let mean_of = |part: fn(&PlaytestResult) -> f64| mean(all.iter().map(part).sum());
                let error = 100.0 * mean_of(|result| result.squared_error).sqrt();
                let length = mean_of(|result| result.length);
                let coverage = 100.0 * mean_of(|result| f64::from(result.is_covered));
                format!("{error:8.1}% {length:4.0} {coverage:3.0}%")
            };
            println!("{testers:7}{}", METHODS.map(cell).concat());
        }
    }
}

impl Case {
    /// Draws a game's people and its bot, and calibrates with the bot.
    fn new(kind: Kind, seed: u64) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let people = Scenario::of_people(kind, &mut rng);
        let bot = Scenario::new(kind, people.trouble * (BOT_ERROR * normal(&mut rng)).exp(), 1.0);
        let options = Options {
            max_latency_ms: MAX_MS,
            budget: Some(4000),
            check: Some(0),
            seed,
            ..Default::default()
        };
        let bot =
            calibrate(&mut InProcess(&bot), &options, &|| {}).expect("the bot can be calibrated");
        Self { people, bot, seed }
    }

    /// Returns a profile's mean squared parity error for the people, over three latencies.
    fn squared_error(&self, profile: &lagfair::Profile) -> f64 {
        let squares = [50.0, 100.0, MAX_MS].map(|ms| self.people.error(profile, ms).powi(2));
        squares.iter().sum::<f64>() / squares.len() as f64
    }

    /// Runs a playtest, calibrates from its log, and measures the result against the truth.
    fn playtest(&self, method: Method, testers: usize) -> PlaytestResult {
        let (log, length) = self.play(method, testers);
        let mut options = LogOptions::default();
        if method.has_prior() {
            options.profile =
                ProfileFile::parse(self.bot.profile_text()).expect("a saved profile loads");
        }
        // A playtest that gives no curve leaves the game with the profile that it had.
        let result = calibrate_rounds(log, &options).ok();
        let profile = result.as_ref().map_or(options.profile.profile(), Calibration::profile);
        let margin = result.as_ref().and_then(|result| result.precision?.margin).unwrap_or(0.0);
        let is_covered = self.people.error(profile, MAX_MS).ln_1p().abs() <= margin;
        PlaytestResult { squared_error: self.squared_error(profile), length, is_covered }
    }

    /// Has the testers play their rounds. Returns the log, and how long it took to play.
    fn play(&self, method: Method, testers: usize) -> (RoundLog, f64) {
        let greeting = self.people.greeting();
        let limit = greeting.attributes[0].max;
        // The planner measures help from 0 to 1, as the size's logarithm over that of its limit.
        let prior_point = |step: u32| {
            let latency_ms = f64::from(step) * 10.0;
            (latency_ms, size_under(self.bot.profile(), latency_ms).ln() / limit.ln())
        };
        let prior = if method.has_prior() {
            Prior::curve((1..=15).map(prior_point).collect())
        } else {
            Prior::steady_rise(MAX_MS)
        };
        let scoring =
            if greeting.score.better == Better::Lower { Scoring::LOWER } else { Scoring::HIGHER };
        let mut planner = Planner::new(scoring, MAX_MS, prior);
        let scale =
            LoggedScale { name: GROUP.to_owned(), declared: Some(greeting.attributes[0].clone()) };
        let mut log = RoundLog::new("playtest", greeting.score.clone(), vec![scale]);
        let mut rng = Pcg64Mcg::seed_from_u64(!self.seed);
        let mut history = Vec::new();
        let mut length = 0.0;
        for player in 0..testers {
            log.players.push(player.to_string());
            let skill = normal(&mut rng);
            let tester_game = Scenario::new(
                self.people.kind,
                self.people.trouble * (PERSONAL_ERROR * normal(&mut rng)).exp(),
                self.people.power,
            );
            let seed = rng.random();
            for (round, on_grid) in grid(&mut rng).into_iter().enumerate() {
                let planned = method.is_adaptive().then(|| planner.next(&history, seed, round));
                let (latency_ms, help) =
                    planned.map_or(on_grid, |next| (next.latency_ms, next.help));
                let size = limit.powf(help);
                // The first round was practice, and is not logged.
                let played = tester_game.play_round(skill, round + 1, latency_ms, size, &mut rng);
                let attempts = if method == Method::WithAttempts {
                    played.attempts
                } else {
                    Attempts::default()
                };
                let score = played.score;
                length += played.length;
                history.push(PlayedRound { player, latency_ms, help, score });
                let order = Some(round as f64);
                log.add(&RoundRecord {
                    player,
                    order,
                    latency_ms,
                    scales: vec![size],
                    score,
                    attempts,
                    ..Default::default()
                });
            }
        }
        (log, length)
    }
}

/// Returns one tester's latencies and shares of the most help on the fixed grid.
fn grid(rng: &mut Pcg64Mcg) -> Vec<(f64, f64)> {
    let crossed = (1..=3).flat_map(|latency| {
        (0..=3).map(move |help| (f64::from(latency) * MAX_MS / 3.0, f64::from(help) / 3.0))
    });
    let mut conditions: Vec<(f64, f64)> = crossed.collect();
    // The remaining rounds are local play.
    conditions.resize(ROUNDS_EACH, (0.0, 0.0));
    conditions.shuffle(rng);
    conditions
}

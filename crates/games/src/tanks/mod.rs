//! A tank battle after BZFlag, as bots played it in the study by Burgess and Roy (2009).
//!
//! Teams of tanks hunt each other among buildings. Only one tank has latency and help. It is called
//! the player's tank, whether a bot or a person drives it.

mod about;
mod battle;
mod bot;
mod controllers;
mod field;
mod instruments;
mod live;
mod orders;
mod round;
mod rules;
mod tally;
mod view;

use std::sync::LazyLock;
use std::time::Duration;

pub(crate) use about::GAME;
use lagfair::trial::{
    Adaptation, Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial, TrialError,
};
use orders::DelayedOrders;
use round::{Settings, TankRound};
use rules::{MAX_TANKS, Rules, TIME_WARP};

use crate::live::Pilot;
use crate::round_help::RoundHelp;
use crate::trials::{self, SUPPORTS_ALL, setting};

static GREETING: LazyLock<Greeting> = LazyLock::new(greeting);

fn greeting() -> Greeting {
    let attributes = [
        Attribute::smaller("own_size", 0.25),
        Attribute::larger("own_speed", 2.0),
        Attribute::larger("own_shot_speed", 4.0),
        Attribute::larger("own_shot_radius", 30.0),
        Attribute::offset("magnetism", 1.0),
        Attribute::offset("time_warp_ms", TIME_WARP.cap.as_millis() as f64),
        Attribute::offset("reckoning_ms", 1000.0),
        Attribute::offset("bucket_ms", 1000.0),
    ];
    let score = Score { span: Some(1.0), ..Score::higher("kill_share") };
    let multiple = |name, about| setting(name, 1.0, 0.1..=10.0, about);
    Greeting {
        metrics: vec![
            Score { span: Some(100.0), ..Score::higher("net_kills") },
            Score::higher("kills"),
            Score::higher("shots"),
            Score::higher("hit_rate"),
            Score::higher("others_hit_rate"),
            Score::lower("deaths"),
            Score::lower("team_kills"),
            Score::lower("all_team_kills"),
            Score::lower("hit_rate_spread"),
        ],
        techniques: vec![
            Technique::new(
                "scaling",
                &["own_size", "own_speed", "own_shot_speed", "own_shot_radius"],
            ),
            Technique::new("assistance", &["magnetism"]),
            Technique::new("time-warp", &["time_warp_ms"]),
            Technique::new("reckoning", &["reckoning_ms"]),
            Technique::new("buckets", &["bucket_ms"]),
        ],
        supports: SUPPORTS_ALL,
        settings: vec![
            multiple("tank_size", "every tank's, as a multiple of 6 m by 2.8 m"),
            multiple("tank_speed", "as a multiple of 25 m/s"),
            multiple("shot_speed", "as a multiple of 100 m/s"),
            multiple("shot_radius", "as a multiple of 0.5 m"),
            setting(
                "fire_threshold",
                0.125,
                0.01..=4.0,
                "the expected miss at which bots fire, in tank lengths",
            ),
            setting("full_latency", 0.0, 0.0..=1.0, "1 delays all input, and 0 only shots"),
            setting("tanks", 8.0, 2.0..=MAX_TANKS as f64, "how many play"),
            setting("teams", 4.0, 2.0..=MAX_TANKS as f64, "how many teams they form"),
            setting("match_s", 300.0, 1.0..=86_400.0, "the length of a match"),
            setting(
                "report_error_m",
                0.0,
                0.0..=100.0,
                "the threshold of the dead reckoning by which bots see each other; 0 for none",
            ),
        ],
        adaptation: Some(Adaptation { low: 0.0, default: DEFAULT_ADAPTATION, high: 0.6 }),
        effort: Some(Effort { budget: 2200, check: 8000 }),
        ..Greeting::new("tanks", attributes, score)
    }
}

/// The bots make no allowance for latency, unless a trial says that they do.
const DEFAULT_ADAPTATION: f64 = 0.0;

/// Checks `trial`, and returns its settings.
fn read_settings(trial: &Trial) -> Result<Settings, TrialError> {
    let [
        tank_size,
        tank_speed,
        shot_speed,
        shot_radius,
        fire_threshold,
        full_latency,
        tanks,
        teams,
        match_s,
        report_error_m,
    ] = trials::read_settings(&GREETING, trial)?.map(|value| value as f32);
    let tanks = tanks as usize;
    let teams = teams as usize;
    Ok(Settings {
        rules: Rules { tanks, teams, tank_size, tank_speed, shot_speed, shot_radius },
        length: Duration::from_secs_f32(match_s),
        fire_threshold,
        adaptation: trial.adaptation.unwrap_or(DEFAULT_ADAPTATION) as f32,
        delayed: if full_latency >= 0.5 { DelayedOrders::All } else { DelayedOrders::Shots },
        report_error_m,
    })
}

/// The tank battle, played by its bots.
struct Tanks;

impl Game for Tanks {
    fn greeting(&self) -> &Greeting {
        &GREETING
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let mut round_help = RoundHelp::new(&GREETING, trial)?;
        let settings = read_settings(trial)?;
        let mut round = TankRound::new(settings, trial, Pilot::Simulated, round_help.player());
        while !round.is_over() {
            round.tick(None);
            if let Some(player) = round_help.update(round.battle.now.as_secs_f64()) {
                round.set_help(player);
            }
        }
        Ok(round.outcome())
    }
}

//! Spectres, the bullet-hell shooter of Monavarti and Srinivasan (2024).
//!
//! The player flies a ship against two waves of enemies and a boss. Help can bend their shots
//! toward enemies, steer the ship away from bullets, or change the hitboxes.

mod about;
mod arena;
mod bot;
mod bullets;
mod enemy;
mod help;
mod live;
mod pattern;
mod rules;
mod tally;

use std::sync::LazyLock;
use std::time::Duration;

pub(crate) use about::GAME;
use arena::Arena;
use bot::Bot;
use help::Help;
use lagfair::trial::{
    Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial, TrialError,
};
use rules::Rules;

use crate::mouse::TICK_S;
use crate::round_help::RoundHelp;
use crate::trials::{self, SUPPORTS_ALL, setting};

static GREETING: LazyLock<Greeting> = LazyLock::new(greeting);

fn greeting() -> Greeting {
    let attributes = [
        Attribute::offset("magnetism", 1.0),
        Attribute::offset("predictive_steering", 1.0),
        Attribute::offset("proximity_steering", 1.0),
        Attribute::smaller("ship_hitbox", 0.2),
        Attribute::larger("enemy_hitbox", 4.0),
    ];
    Greeting {
        metrics: vec![
            Score::higher("wins"),
            Score::higher("health"),
            Score::higher("kills"),
            Score::higher("accuracy"),
            Score::higher("shots_hit"),
            Score::lower("deaths"),
            Score::lower("hits_taken"),
            Score::lower("shots_fired"),
            Score::lower("distance"),
            Score::lower("wave_1_s"),
            Score::lower("wave_2_s"),
            Score::lower("boss_s"),
        ],
        techniques: vec![
            Technique::new("assistance", &["magnetism", "predictive_steering"]),
            Technique::new("magnetism", &["magnetism"]),
            Technique::new("predictive-steering", &["predictive_steering"]),
            Technique::new("proximity-steering", &["proximity_steering"]),
            Technique::new("scaling", &["ship_hitbox", "enemy_hitbox"]),
        ],
        supports: SUPPORTS_ALL,
        settings: vec![
            setting("ship_health", 5.0, 1.0..=1000.0, "the hits that the ship can take"),
            setting("enemy_speed", 120.0, 0.0..=600.0, "in pixels a second"),
        ],
        adaptation: Some(trials::aiming_adaptation()),
        effort: Some(Effort { budget: 16_000, check: 12_000 }),
        ..Greeting::new("spectres", attributes, Score::higher("score"))
    }
}

/// Checks `trial`, and returns the rules that its settings give.
fn read_rules(trial: &Trial) -> Result<Rules, TrialError> {
    let [ship_health, enemy_speed] = trials::read_settings(&GREETING, trial)?;
    Ok(Rules { ship_health: ship_health as u32, enemy_speed: enemy_speed as f32 })
}

/// Spectres, played by its simulated players.
struct Spectres;

impl Game for Spectres {
    fn greeting(&self) -> &Greeting {
        &GREETING
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let mut arena = Arena::new(read_rules(trial)?, trial.seed);
        let mut round_help = RoundHelp::new(&GREETING, trial)?;
        let mut help = Help::new(round_help.player());
        let mut bot = Bot::new(trial);
        let tick = Duration::from_secs_f64(TICK_S);
        let mut now_s = 0.0;
        while !arena.is_over() {
            let controls = bot.tick(&arena);
            arena.advance(tick, controls, &help);
            now_s += TICK_S;
            if let Some(player) = round_help.update(now_s) {
                help = Help::new(player);
            }
        }
        Ok(arena.tally.outcome())
    }
}

//! The aim trainer of Garbaczonek, Hsu and Renzi (2024).
//!
//! The player stands in front of a wall, and shoots at one square target as often as they can. The
//! target moves from side to side, and appears somewhere else when it is hit.

mod about;
mod bot;
mod help;
mod live;
mod range;
mod rules;
mod view;

use std::sync::LazyLock;

pub(crate) use about::GAME;
use bot::Bot;
use help::{Help, TIME_WARP};
use lagfair::Compensator;
use lagfair::trial::{
    Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial, TrialError,
};
use lagfair_players::Person;
use range::ShootingRange;
use rules::Rules;

use crate::round_help::RoundHelp;
use crate::trials::{self, SUPPORTS_ALL, SimulatedPlayer, setting};

static GREETING: LazyLock<Greeting> = LazyLock::new(greeting);

fn greeting() -> Greeting {
    let attributes = [
        Attribute::larger("hitbox", 16.0),
        Attribute::offset("magnetism", 1.0),
        Attribute::offset("friction", 0.5),
        Attribute::offset("adhesion", 0.5),
        Attribute::offset("time_warp_ms", TIME_WARP.cap.as_millis() as f64),
    ];
    let Rules { target_size_m, target_speed, reverse_s, distance_m, fire_interval_s, round_s } =
        Rules::DEFAULT;
    Greeting {
        metrics: vec![Score::higher("accuracy"), Score::higher("shots")],
        techniques: vec![
            Technique::new("scaling", &["hitbox"]),
            Technique::new("assistance", &["magnetism", "friction", "adhesion"]),
            Technique::new("sticky-reticle", &["friction", "adhesion"]),
            Technique::new("time-warp", &["time_warp_ms"]),
        ],
        supports: SUPPORTS_ALL,
        settings: vec![
            setting(
                "target_size",
                target_size_m,
                0.05..=20.0,
                "the side of the square target, in m",
            ),
            setting("target_speed", target_speed, 0.0..=30.0, "its speed along the wall, in m/s"),
            setting("reverse_s", reverse_s, 0.1..=10.0, "how long it travels before turning back"),
            setting("distance", distance_m, 2.0..=80.0, "from the player to the wall, in m"),
            setting(
                "fire_interval_s",
                fire_interval_s,
                0.0..=10.0,
                "the weapon's least time between shots",
            ),
            setting("round_s", round_s, 1.0..=600.0, "the length of a round"),
        ],
        adaptation: Some(trials::aiming_adaptation()),
        effort: Some(Effort { budget: 40_000, check: 30_000 }),
        ..Greeting::new("aim", attributes, Score::higher("hits"))
    }
}

/// Checks `trial`, and returns the rules that its settings give.
fn read_rules(trial: &Trial) -> Result<Rules, TrialError> {
    let [target_size_m, target_speed, reverse_s, distance_m, fire_interval_s, round_s] =
        trials::read_settings(&GREETING, trial)?;
    Ok(Rules { target_size_m, target_speed, reverse_s, distance_m, fire_interval_s, round_s })
}

/// The aim trainer, played by its simulated players.
struct Aim;

impl Game for Aim {
    fn greeting(&self) -> &Greeting {
        &GREETING
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let rules = read_rules(trial)?;
        let mut round_help = RoundHelp::new(&GREETING, trial)?;
        let help = Help::new(round_help.player(), &rules);
        let mut range = ShootingRange::new(rules, trial.seed);
        let mut bot = Bot::warmed_up(SimulatedPlayer::for_trial(trial), trial, &mut range, &help);

        let mut tally = ShotTally::default();
        let mut now_s = 0.0;
        // Each pass plays on until the help may next change.
        while now_s < rules.round_s {
            round_help.update(now_s);
            let until_s = round_help.next_update_s().min(rules.round_s);
            let help = Help::new(round_help.player(), &rules);
            bot.play(until_s - now_s, &mut range, &help, &mut |shot| tally.add(shot.hit));
            now_s = until_s;
        }
        Ok(tally.outcome())
    }
}

/// Returns how many still targets `person` hits in a 30-second round of the aim trainer.
///
/// They play with `latency_ms` of added latency and no help. `seed` picks where the targets appear,
/// and the person's random errors.
#[must_use]
pub fn hits_at_still_targets(person: Person, latency_ms: f64, seed: u32) -> f64 {
    let rules = Rules { target_speed: 0.0, ..Rules::DEFAULT };
    let no_help = Help::new(&Compensator::new(Default::default()), &rules);
    let trial = Trial { latency_ms, ..Trial::default() };
    let mut range = ShootingRange::new(rules, seed);
    let mut bot = Bot::warmed_up(SimulatedPlayer { person, seed }, &trial, &mut range, &no_help);
    let mut tally = ShotTally::default();
    bot.play(rules.round_s, &mut range, &no_help, &mut |shot| tally.add(shot.hit));
    tally.hits.into()
}

/// The shots that count toward a round's score.
#[derive(Debug, Clone, Copy, Default)]
struct ShotTally {
    fired: u32,
    hits: u32,
}

impl ShotTally {
    fn add(&mut self, hit: bool) {
        self.fired += 1;
        self.hits += u32::from(hit);
    }

    /// Returns the share of shots that hit, or 0 before the first shot.
    fn accuracy(&self) -> f64 {
        f64::from(self.hits) / f64::from(self.fired.max(1))
    }

    fn outcome(&self) -> Outcome {
        Outcome::new(self.hits.into())
            .with("accuracy", self.accuracy())
            .with("shots", self.fired.into())
    }
}

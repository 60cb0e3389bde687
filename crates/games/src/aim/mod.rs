//! The aim trainer of Garbaczonek, Hsu and Renzi (2024): hit one target as often as possible.

mod range;

use lagfair::trial::{Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial};
use lagfair_players::{Aimer, Sight, Target};
pub use range::{Help, Range, Rules};

use crate::mouse::{DelayedMouse, TICK_S};
use crate::trials::{self, SUPPORTS_ALL, setting};

/// Unscored play before a round, in which people learn how soon they can fire.
const WARM_UP_S: f64 = 15.0;

/// The aim trainer with its simulated players.
#[derive(Debug, Clone)]
pub struct Aim(Greeting);

impl Default for Aim {
    fn default() -> Self {
        let attributes = [
            Attribute::larger("hitbox", 16.0),
            Attribute::offset("magnetism", 1.0),
            Attribute::offset("friction", 0.5),
            Attribute::offset("adhesion", 0.5),
            Attribute::offset("time_warp_ms", range::WARP.cap.as_millis() as f64),
        ];
        Self(Greeting {
            metrics: vec![Score::higher("accuracy"), Score::higher("shots")],
            techniques: vec![
                Technique::new("scaling", &["hitbox"]),
                Technique::new("assistance", &["magnetism", "friction", "adhesion"]),
                Technique::new("sticky-reticle", &["friction", "adhesion"]),
                Technique::new("time-warp", &["time_warp_ms"]),
            ],
            supports: SUPPORTS_ALL,
            settings: vec![
                setting("target_size", 1.0, 0.05..=20.0, "the side of the square target, in m"),
                setting("target_speed", 5.0, 0.0..=30.0, "its speed along the wall, in m/s"),
                setting("reverse_s", 2.0, 0.1..=10.0, "how long it travels before turning back"),
                setting("distance", 25.0, 2.0..=80.0, "from the player to the wall, in m"),
                setting(
                    "fire_interval_s",
                    0.0,
                    0.0..=10.0,
                    "the weapon's least time between shots",
                ),
                setting("round_s", 30.0, 1.0..=600.0, "the length of a round"),
            ],
            adaptation: Some(trials::aiming_adaptation()),
            effort: Some(Effort { budget: 40_000, check: 30_000 }),
            ..Greeting::new("aim", attributes, Score::higher("hits"))
        })
    }
}

impl Game for Aim {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let [target_size_m, target_speed, reverse_s, distance_m, fire_interval_s, round_s] =
            trials::settings(&self.0, trial)?;
        let rules = Rules { target_size_m, target_speed, reverse_s, distance_m, fire_interval_s };
        let help = Help::of(&self.0.compensator(trial)?, &rules);
        let (mut person, slips) = trials::cast(trial);
        person.click_interval_s = person.click_interval_s.max(fire_interval_s);

        let latency_s = trial.latency_ms / 1000.0;
        let mut range = Range::new(rules, trial.seed);
        let mut aimer =
            Aimer::new(&person, latency_s, TICK_S, slips).with_rewind(help.rewind.as_secs_f64());
        let mut mouse = DelayedMouse::for_trial(trial, person.aiming.local_delay_s);
        let mut play_for = |length_s: f64| {
            let (mut hits, mut shots) = (0.0, 0.0);
            for _ in 0..(length_s / TICK_S).round() as u32 {
                let target = Target {
                    id: range.targets_hit(),
                    position: range.target(),
                    radius: target_size_m / 2.0,
                };
                let action = aimer.step(Sight { cursor: range.crosshair(), target: Some(target) });
                for stretch in mouse.tick(action) {
                    if stretch.fire
                        && let Some(hit) = range.fire(&help)
                    {
                        aimer.learn(hit);
                        hits += f64::from(hit);
                        shots += 1.0;
                    }
                    range.advance(stretch.length_s, stretch.travel.into(), &help);
                }
            }
            (hits, shots)
        };
        play_for(WARM_UP_S);
        let (hits, shots) = play_for(round_s);
        Ok(Outcome::new(hits).with("accuracy", hits / f64::max(shots, 1.0)).with("shots", shots))
    }
}

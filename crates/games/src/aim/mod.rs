//! The aim trainer of Garbaczonek, Hsu and Renzi (2024): hit one target as often as possible.

mod bot;
mod live;
mod range;

use bot::Bot;
use lagfair::trial::{Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial};
pub(crate) use live::TITLE;
use range::{Help, Range, Rules};

use crate::trials::{self, SUPPORTS_ALL, setting};

/// The aim trainer with its simulated players.
#[derive(Debug, Clone)]
pub(crate) struct Aim(Greeting);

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

impl Aim {
    /// A trial's rules, and the length of its round.
    fn rules(&self, trial: &Trial) -> Result<(Rules, f64), String> {
        let [target_size_m, target_speed, reverse_s, distance_m, fire_interval_s, round_s] =
            trials::settings(&self.0, trial)?;
        Ok((Rules { target_size_m, target_speed, reverse_s, distance_m, fire_interval_s }, round_s))
    }
}

impl Game for Aim {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let (rules, round_s) = self.rules(trial)?;
        let help = Help::of(&self.0.compensator(trial)?, &rules);
        let (mut range, mut shots) = (Range::new(rules, trial.seed), Shots::default());
        let mut bot = Bot::new(trial, &rules, &mut range, &help);
        bot.play(round_s, &mut range, &help, &mut |_, hit| shots.add(hit));
        Ok(shots.outcome())
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Shots {
    fired: f64,
    hits: f64,
}

impl Shots {
    fn add(&mut self, hit: bool) {
        (self.fired, self.hits) = (self.fired + 1.0, self.hits + f64::from(hit));
    }

    fn accuracy(&self) -> f64 {
        self.hits / self.fired.max(1.0)
    }

    fn outcome(&self) -> Outcome {
        Outcome::new(self.hits).with("accuracy", self.accuracy()).with("shots", self.fired)
    }
}

//! Flappy Bird, as Salay and Claypool (2020) altered it.
//!
//! The player flaps a bird through the gaps between pipes. Help weakens gravity and the flap, and
//! widens the gaps.

mod about;
mod bot;
mod course;
mod flight;
mod help;
mod live;
mod replay;
mod risk;
mod strategy;
mod training;

use std::sync::LazyLock;

pub(crate) use about::GAME;
use course::{Course, MAX_SCORE};
use help::Help;
use lagfair::trial::{Attribute, Effort, Game, Greeting, Outcome, Score, Trial};

use crate::round_help::RoundHelp;
use crate::trials::{self, SUPPORTS_ALL};

static GREETING: LazyLock<Greeting> = LazyLock::new(greeting);

fn greeting() -> Greeting {
    // The limits are the paper's easiest manual level, and all three move toward it together.
    let attributes = [
        Attribute::smaller("gravity", 0.4),
        Attribute::smaller("flap", 0.67),
        Attribute::larger("gap", 2.4),
    ];
    Greeting {
        metrics: vec![Score::lower("flaps"), Score::higher("finished")],
        supports: SUPPORTS_ALL,
        settings: vec![trials::timing_spread_setting()],
        adaptation: Some(trials::timing_adaptation()),
        effort: Some(Effort { budget: 800_000, check: 4_000_000 }),
        ..Greeting::new("flappy", attributes, Score::higher("pipes"))
    }
}

/// Flappy Bird, played by its simulated players.
struct Flappy;

impl Game for Flappy {
    fn greeting(&self) -> &Greeting {
        &GREETING
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let [timing_spread_ms] = trials::read_settings(&GREETING, trial)?;
        let mut round_help = RoundHelp::new(&GREETING, trial)?;
        let mut course = Course::new(trial.seed, Help::new(round_help.player()));
        bot::play_round(&mut course, trial, timing_spread_ms, |flap_s, course| {
            if let Some(player) = round_help.update(flap_s) {
                course.set_help(Help::new(player));
            }
        });
        Ok(outcome(&course))
    }
}

fn outcome(course: &Course) -> Outcome {
    Outcome::new(course.score().into())
        .with("flaps", course.flaps() as f64)
        .with("finished", f64::from(course.score() == MAX_SCORE))
}

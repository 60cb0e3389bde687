//! Pong, as people played it in the study by Lu (2006).
//!
//! The player's paddle is delayed. A *shadow* can show at once where the paddle will be, and a
//! *river* in mid-field can slow the ball down.

mod about;
mod bot;
mod court;
mod flight;
mod help;
mod live;
mod rules;

use std::sync::LazyLock;

pub(crate) use about::GAME;
use bot::Bot;
use court::Court;
use help::Help;
use lagfair::trial::{
    Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial, TrialError,
};
use rules::Rules;

use crate::round_help::RoundHelp;
use crate::trials::{self, SUPPORTS_ALL, setting};

static GREETING: LazyLock<Greeting> = LazyLock::new(greeting);

fn greeting() -> Greeting {
    let attributes = [
        Attribute::larger("paddle_size", 6.0),
        Attribute::smaller("ball_speed", 0.2),
        Attribute::offset("river_ms", 1000.0),
        Attribute::offset("shadow", 1.0),
    ];
    Greeting {
        metrics: vec![Score::higher("returns"), Score::lower("travel")],
        techniques: vec![
            Technique::new("scaling", &["paddle_size", "ball_speed"]),
            Technique::new("river", &["river_ms"]),
            Technique::new("shadow", &["shadow"]),
        ],
        supports: SUPPORTS_ALL,
        // The defaults of `paddle_px`, `ball_px_s` and `shadow_trust` are fitted to the numbers of
        // misses in the paper, which gives none of the three.
        settings: vec![
            setting("paddle_px", 12.0, 4.0..=200.0, "the length of a paddle"),
            setting("ball_px_s", 190.0, 20.0..=2000.0, "the ball's speed, in pixels a second"),
            setting("round_s", 30.0, 1.0..=600.0, "the length of a round"),
            setting(
                "shadow_gone_ms",
                0.0,
                0.0..=10_000.0,
                "the latency by which the shadow has faded out; 0 for never",
            ),
            setting(
                "shadow_trust",
                0.25,
                0.0..=1.0,
                "how far players take the shadow for the paddle, and forget the delay",
            ),
        ],
        adaptation: Some(trials::aiming_adaptation()),
        effort: Some(Effort { budget: 600_000, check: 700_000 }),
        ..Greeting::new("pong", attributes, Score::lower("misses"))
    }
}

/// A trial's settings.
struct Settings {
    rules: Rules,
    /// How much a simulated player mistakes the shadow for the paddle, from 0 to 1.
    shadow_trust: f64,
}

impl Settings {
    /// Checks `trial`, and returns its settings.
    fn read(trial: &Trial) -> Result<Self, TrialError> {
        let [paddle_px, ball_px_s, round_s, shadow_gone_ms, shadow_trust] =
            trials::read_settings(&GREETING, trial)?;
        let shadow_gone_ms = (shadow_gone_ms > 0.0).then_some(shadow_gone_ms);
        Ok(Self { rules: Rules { paddle_px, ball_px_s, round_s, shadow_gone_ms }, shadow_trust })
    }
}

/// Pong, played by its simulated players.
struct Pong;

impl Game for Pong {
    fn greeting(&self) -> &Greeting {
        &GREETING
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let Settings { rules, shadow_trust } = Settings::read(trial)?;
        let mut round_help = RoundHelp::new(&GREETING, trial)?;
        let help = Help::new(round_help.player(), &rules);
        let mut bot = Bot::new(trial, shadow_trust, &help);
        let mut court = Court::new(rules, trial.seed, &help);
        let mut now_s = 0.0;
        // Each pass plays on until the help may next change.
        while now_s < rules.round_s {
            round_help.update(now_s);
            let help = Help::new(round_help.player(), &rules);
            now_s = round_help.next_update_s().min(rules.round_s);
            bot.play_to(now_s, &mut court, &help);
        }
        Ok(outcome(&court, bot.travel_px()))
    }
}

/// Returns the result of a round in which the player moved their paddle by `travel_px` in all.
fn outcome(court: &Court, travel_px: f64) -> Outcome {
    let tally = court.tally();
    Outcome::new(tally.player_misses.into())
        .with("returns", tally.player_returns.into())
        .with("travel", travel_px)
}

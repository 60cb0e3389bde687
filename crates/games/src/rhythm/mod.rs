//! A rhythm game, in which the player presses within a window of time around each note.
//!
//! It stands for any timed action, such as a parry or a quick-time event.

mod about;
mod bot;
mod help;
mod live;
mod personal;
mod rules;
mod track;

use std::sync::LazyLock;
use std::time::Duration;

pub(crate) use about::GAME;
use bot::Bot;
use help::{Help, TIME_WARP};
use lagfair::technique::Buckets;
use lagfair::trial::{
    Attribute, Effort, Game, Greeting, Outcome, Score, Technique, Trial, TrialError,
};
use personal::{NOTES_PER_BAR, PersonalHelp};
use rules::Rules;
use track::Track;

use crate::round_help::RoundHelp;
use crate::simulated_delay::SimulatedDelay;
use crate::trials::{self, SUPPORTS_ALL, setting};

static GREETING: LazyLock<Greeting> = LazyLock::new(greeting);

fn greeting() -> Greeting {
    let attributes = [
        Attribute::larger("window", 8.0),
        Attribute::larger("warning", 4.0),
        Attribute::offset("coyote_ms", 500.0),
        Attribute::offset("buffer_ms", 100.0),
        Attribute::offset("time_warp_ms", TIME_WARP.cap.as_millis() as f64),
        Attribute::offset("bucket_ms", 1000.0),
    ];
    Greeting {
        metrics: vec![Score::higher("hit_rate"), Score::lower("error_ms")],
        techniques: vec![
            Technique::new("scaling", &["window"]),
            Technique::new("forgiveness", &["coyote_ms", "buffer_ms"]),
            Technique::new("time-warp", &["time_warp_ms"]),
        ],
        supports: SUPPORTS_ALL,
        settings: vec![
            setting("window_ms", 120.0, 5.0..=1000.0, "the whole width of the window"),
            setting("warning_ms", 1200.0, 0.0..=10_000.0, "how long a note shows before it is due"),
            setting("beat_ms", 750.0, 150.0..=10_000.0, "the least time between two notes"),
            setting("notes", 32.0, 1.0..=2000.0, "how many notes a round has"),
            trials::timing_spread_setting(),
            setting(
                "personal_rate",
                0.0,
                0.0..=1.0,
                "how fast help shrinks for a player who beats `intended`",
            ),
            setting(
                "intended",
                0.8,
                0.01..=1.0,
                "the share of notes that a player is meant to hit",
            ),
        ],
        adaptation: Some(trials::timing_adaptation()),
        effort: Some(Effort { budget: 120_000, check: 60_000 }),
        ..Greeting::new("rhythm", attributes, Score::higher("hits"))
    }
}

/// A trial's settings.
struct Settings {
    rules: Rules,
    /// The standard deviation of a typical simulated player's presses.
    timing_spread_ms: f64,
    personal: PersonalHelp,
}

impl Settings {
    /// Checks `trial`, and returns its settings.
    fn read(trial: &Trial) -> Result<Self, TrialError> {
        let [window_ms, warning_ms, beat_ms, notes, timing_spread_ms, rate, intended_hit_rate] =
            trials::read_settings(&GREETING, trial)?;
        Ok(Self {
            rules: Rules { window_ms, warning_ms, beat_ms, notes: notes as usize },
            timing_spread_ms,
            personal: PersonalHelp { rate, intended_hit_rate },
        })
    }
}

/// The rhythm game, played by its simulated players.
struct Rhythm;

impl Game for Rhythm {
    fn greeting(&self) -> &Greeting {
        &GREETING
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let Settings { rules, timing_spread_ms, personal } = Settings::read(trial)?;
        let mut round_help = RoundHelp::new(&GREETING, trial)?;
        // This copy lasts for the whole round, so that it remembers the player's results.
        let mut player = round_help.player().clone();
        personal.apply_rate(&mut player);
        let mut help = Help::new(&player, &rules);
        let mut track = Track::new(rules, trial.seed);
        let mut bot = Bot::new(trial, timing_spread_ms, &rules, &help);
        let mut delay = SimulatedDelay::for_trial(trial);
        // Each press leaves the queue before the next one is made, so it needs room for only one.
        let mut buckets = Buckets::new(Duration::ZERO, 1);

        let mut hits_in_bar = 0;
        for index in 0..rules.notes {
            let due_s = track.notes()[index].due_s;
            if let Some(changed) = round_help.update(due_s) {
                player.set_profile(changed.profile().clone());
                personal.apply_rate(&mut player);
                player.settle();
                help = Help::new(&player, &rules);
            }

            let pressed_s = bot.press_for_note(due_s, &help);
            let mut applied_s = delay.send(pressed_s);
            if buckets.hold(Duration::from_secs_f64(pressed_s), help.bucket_ms, ()).is_ok() {
                let released = buckets.next_due().unwrap_or_default();
                applied_s = applied_s.max(released.as_secs_f64());
                buckets.pop_due(Duration::MAX);
            }
            if track.press(applied_s, &help).is_some_and(|press| press.hit) {
                hits_in_bar += 1;
            }

            let ends_bar = (index + 1) % NOTES_PER_BAR == 0;
            if personal.is_on() && ends_bar {
                personal.report_bar(hits_in_bar, &mut player);
                hits_in_bar = 0;
                player.settle();
                help = Help::new(&player, &rules);
            }
        }

        let mut outcome = track.outcome();
        if personal.is_on() {
            outcome = outcome.with("help_kept", player.personal_share());
        }
        Ok(outcome)
    }
}

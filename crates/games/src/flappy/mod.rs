//! Flappy Bird as Salay and Claypool (2020) altered it: gravity, flap and gap follow latency.

mod course;
mod flight;
mod plan;

use std::collections::VecDeque;
use std::time::Duration;

use course::View;
pub use course::{Course, LAST_PIPE};
use lagfair::trial::{
    Adaptation, Attribute, Effort, Game, Greeting, Outcome, Score, Supports, Trial,
};
use lagfair_players::{Population, Presser};
use plan::Planner;

use crate::setting;

/// Flappy Bird with its simulated players.
#[derive(Debug, Clone)]
pub struct Flappy(Greeting);

impl Default for Flappy {
    fn default() -> Self {
        // The limits are the paper's easiest manual level, and all three move toward it together.
        let attributes = [
            Attribute::smaller("gravity", 0.4),
            Attribute::smaller("flap", 0.67),
            Attribute::larger("gap", 2.4),
        ];
        let timing = Population::default().typical.timing;
        Self(Greeting {
            metrics: vec![Score::lower("flaps"), Score::higher("finished")],
            supports: Supports { settings: true, adaptation: true, jitter: true },
            settings: vec![setting(
                "timing_spread_ms",
                timing.spread_s * 1000.0,
                0.0..=300.0,
                "the standard deviation of a typical player's presses",
            )],
            adaptation: Some(Adaptation { low: 0.25, default: timing.adaptation, high: 0.75 }),
            effort: Some(Effort { budget: 500_000, check: 360_000 }),
            ..Greeting::new("flappy", attributes, Score::higher("pipes"))
        })
    }
}

impl Game for Flappy {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        self.0.check_trial(trial)?;
        let mut course = Course::new(trial.seed, &self.0.compensator(trial)?);
        let (mut person, slips) = crate::cast(trial);
        let spread = &self.0.settings[0];
        person.timing.spread_s *= spread.value_in(trial) / spread.default;
        let latency_s = trial.latency_ms / 1000.0;
        let mut bot = Bot {
            finger: Presser::new(&person, latency_s, slips),
            flap_interval_s: person.click_interval_s,
            presses_s: Vec::with_capacity(64),
        };

        // The course runs one reaction time behind the finger: it is what the player can answer.
        let reaction_s = bot.finger.reaction_s();
        let mut link = trial.jittery_link(trial.latency_ms);
        let (mut now_s, mut flaps_s) = (0.0, VecDeque::new());
        while !course.is_over() {
            let press_s = bot.next_press_s(now_s, &course.view());
            if let Some(flap_s) = flaps_s.pop_front_if(|flap_s| *flap_s + reaction_s <= press_s) {
                now_s = flap_s + reaction_s;
                course.advance_to(flap_s);
                course.flap();
            } else {
                now_s = press_s;
                course.advance_to(press_s - reaction_s);
                bot.finger.press(press_s);
                bot.presses_s.push(press_s);
                let arrival = link.as_mut().map(|link| link.send(Duration::from_secs_f64(press_s)));
                flaps_s.push_back(
                    arrival.map_or(press_s + latency_s, |arrival| arrival.due.as_secs_f64()),
                );
            }
        }
        let outcome = Outcome::new(course.score().into()).with("flaps", course.flaps() as f64);
        Ok(outcome.with("finished", f64::from(course.score() == LAST_PIPE)))
    }
}

struct Bot {
    finger: Presser,
    flap_interval_s: f64,
    presses_s: Vec<f64>,
}

impl Bot {
    /// When they will press next, unless they first see something that changes their mind.
    fn next_press_s(&self, now_s: f64, view: &View) -> f64 {
        // A flap that should have shown by now, and has not, must be just about to.
        let unseen = self.presses_s[view.flaps..].iter();
        let believed_s =
            unseen.map(|&pressed_s| self.finger.believed_effect_s(pressed_s).max(view.at_s));
        let arc = believed_s.fold(view.arc, |arc, at_s| arc.flap(view.physics, at_s));
        let planner = Planner::new(view.physics, view.pipes, self.flap_interval_s);
        self.finger
            .time_press(now_s, planner.best_flap_s(arc, self.finger.earliest_effect_s(now_s)))
    }
}

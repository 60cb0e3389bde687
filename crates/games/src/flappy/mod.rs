//! Flappy Bird as Salay and Claypool (2020) altered it: gravity, flap and gap follow latency.

mod course;
mod flight;
mod plan;

use std::collections::VecDeque;

use course::View;
pub use course::{Course, LAST_PIPE};
use lagfair::trial::{Attribute, Effort, Game, Greeting, Outcome, Score, Trial};
use lagfair_players::Presser;
use plan::Planner;

use crate::trials::{self, SUPPORTS_ALL};
use crate::wire::Wire;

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
        Self(Greeting {
            metrics: vec![Score::lower("flaps"), Score::higher("finished")],
            supports: SUPPORTS_ALL,
            settings: vec![trials::timing_spread()],
            adaptation: Some(trials::timing_adaptation()),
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
        let [spread_ms] = trials::settings(&self.0, trial)?;
        let mut course = Course::new(trial.seed, &self.0.compensator(trial)?);
        let (person, slips) = trials::cast_with_spread(trial, spread_ms);
        let latency_s = trial.latency_ms / 1000.0;
        let mut bot = Bot {
            finger: Presser::new(&person, latency_s, slips),
            flap_interval_s: person.click_interval_s,
            presses_s: Vec::with_capacity(64),
        };

        // The course runs one reaction time behind the finger: it is what the player can answer.
        let reaction_s = bot.finger.reaction_s();
        let mut wire = Wire::for_trial(trial);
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
                flaps_s.push_back(wire.arrival_s(press_s));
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

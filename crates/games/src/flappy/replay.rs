//! A simulated player's flaps, handed out in real time.
//!
//! The simulated player flies a whole round in one call. So the round is flown ahead of time, and
//! flown again if the help changes. The flaps up to the change come out the same each time.

use lagfair::trial::Trial;

use super::bot;
use super::course::Course;
use super::help::Help;

/// The planned flaps of one round.
pub(super) struct Replay {
    /// The course before the first flap.
    start: Course,
    trial: Trial,
    timing_spread_ms: f64,
    /// The time of every flap in the round, if the help stays as it is.
    flaps_s: Vec<f64>,
    /// The help at each flap that has been handed out.
    help_at_flaps: Vec<Help>,
    /// The help that the flaps to come were planned for.
    planned_help: Help,
}

impl Replay {
    pub(super) fn new(start: Course, trial: &Trial, timing_spread_ms: f64, help: Help) -> Self {
        let mut replay = Self {
            start,
            trial: trial.clone(),
            timing_spread_ms,
            flaps_s: Vec::new(),
            help_at_flaps: Vec::new(),
            planned_help: help,
        };
        replay.plan();
        replay
    }

    /// Returns the time of the next flap, if it comes by `now_s`. `help` applies from that flap on.
    pub(super) fn take_due_flap(&mut self, now_s: f64, help: Help) -> Option<f64> {
        let flap_s = *self.flaps_s.get(self.help_at_flaps.len())?;
        if flap_s > now_s {
            return None;
        }
        self.help_at_flaps.push(help);
        if help != self.planned_help {
            self.planned_help = help;
            self.plan();
        }
        Some(flap_s)
    }

    /// Flies the whole round from its start, with the help that each flap so far has had.
    fn plan(&mut self) {
        let mut flaps_s = Vec::new();
        bot::play_round(
            &mut self.start.clone(),
            &self.trial,
            self.timing_spread_ms,
            |flap_s, course| {
                if let Some(&help) = self.help_at_flaps.get(flaps_s.len()) {
                    course.set_help(help);
                }
                flaps_s.push(flap_s);
            },
        );
        self.flaps_s = flaps_s;
    }
}

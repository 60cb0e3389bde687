//! The rhythm game's simulated player.

use lagfair::trial::Trial;
use lagfair_players::Presser;

use super::help::Help;
use super::rules::Rules;
use crate::trials::SimulatedPlayer;

/// A simulated person who presses once for each note.
pub(super) struct Bot {
    presser: Presser,
    beat_s: f64,
}

impl Bot {
    /// Creates the player whom `trial` names, who is used to playing with `help`.
    pub(super) fn new(trial: &Trial, timing_spread_ms: f64, rules: &Rules, help: &Help) -> Self {
        let player = SimulatedPlayer::for_trial(trial).with_timing_spread(timing_spread_ms);
        // People adapt to the delay by which their presses are judged. Bucket synchronisation can
        // lengthen that delay, and time warp shortens it.
        let latency_s = trial.latency_ms / 1000.0;
        let judged_delay_s = latency_s.max(help.bucket_ms / 1000.0) - help.rewind_s;
        Self {
            presser: Presser::new(&player.person, judged_delay_s, player.seed),
            beat_s: rules.beat_ms / 1000.0,
        }
    }

    /// Presses for the note that is due at `due_s`, and returns when the key went down.
    pub(super) fn press_for_note(&mut self, due_s: f64, help: &Help) -> f64 {
        self.presser.set_cue(help.warning_s, Some(self.beat_s));
        let pressed_s = self.presser.time_press(0.0, due_s);
        self.presser.press(pressed_s);
        pressed_s
    }
}

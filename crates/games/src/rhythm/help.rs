//! The help that the rhythm game can give.

use std::time::Duration;

use lagfair::Compensator;
use lagfair::technique::{Grace, HitWindow, TimeWarp, Timing};

use super::rules::Rules;
use crate::round_help::max_time_shift_ms;

pub(super) const TIME_WARP: TimeWarp = TimeWarp { cap: Duration::from_secs(1) };

/// The values that a player's help gives this game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Help {
    window: HitWindow,
    /// Forgives a press that is a little outside the window.
    grace: Grace,
    /// How long a note shows before it is due.
    pub(super) warning_s: f64,
    /// How far in the past time warp judges a press.
    pub(super) rewind_s: f64,
    /// Bucket synchronisation holds each press until this long after it was made.
    pub(super) bucket_ms: f64,
}

impl Help {
    /// Returns the help that `player` gets now.
    pub(super) fn new(player: &Compensator, rules: &Rules) -> Self {
        let bucket_ms = player.strength("bucket_ms");
        // Time warp may also undo the time for which a press was held.
        let max_rewind_ms = max_time_shift_ms(player).map(|shift_ms| shift_ms.max(bucket_ms));
        Self {
            window: HitWindow::centred(player.scale("window", rules.window_ms)),
            grace: Grace::new(player.strength("coyote_ms"), player.strength("buffer_ms")),
            warning_s: player.scale("warning", rules.warning_ms) / 1000.0,
            rewind_s: TIME_WARP
                .rewind(player.strength("time_warp_ms"), max_rewind_ms)
                .as_secs_f64(),
            bucket_ms,
        }
    }

    /// Returns the earliest that a press can arrive and hit, in seconds after its note is due.
    pub(super) fn earliest_hit_s(&self) -> f64 {
        self.rewind_s - (self.window.early_ms + self.grace.buffer_ms) / 1000.0
    }

    /// Returns the latest that a press can arrive and hit, in seconds after its note is due.
    pub(super) fn latest_hit_s(&self) -> f64 {
        self.rewind_s + (self.window.late_ms + self.grace.coyote_ms) / 1000.0
    }

    /// Returns whether a press at the time `pressed` hits a note that is `due`.
    pub(super) fn is_hit(&self, due: Duration, pressed: Duration) -> bool {
        // A fresh timer is told of the press and of the window's edges, in the order they happened.
        let mut grace = self.grace;
        match self.window.judge(due, pressed) {
            Timing::Hit => true,
            Timing::Early => {
                grace.press(pressed) || grace.set_possible(self.window.opens(due), true)
            }
            Timing::Late => {
                grace.set_possible(due, true);
                grace.set_possible(self.window.closes(due), false);
                grace.press(pressed)
            }
        }
    }
}

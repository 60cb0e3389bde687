use std::time::Duration;

use crate::clock::millis;

/// Coyote time and input buffering, for an action that is possible only at times, such as a jump.
///
/// Both methods say whether the action happens now. One chance allows one action.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Grace {
    /// A press still counts this long after the chance has ended.
    pub coyote_ms: f64,
    /// A press waits this long for a chance to begin.
    pub buffer_ms: f64,
    chance: Chance,
    pressed_at: Option<Duration>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Chance {
    #[default]
    None,
    Open,
    /// Taken, though the game may still report it for a frame or two, as after a jump.
    Taken,
    EndedAt(Duration),
}

impl Grace {
    /// No chance yet, and no press.
    pub fn new(coyote_ms: f64, buffer_ms: f64) -> Self {
        Self { coyote_ms, buffer_ms, ..Self::default() }
    }

    /// Says whether the action is possible, as by standing on the ground. Call it every frame, or
    /// at each change. It returns `true` if a buffered press takes effect.
    pub fn set_possible(&mut self, now: Duration, possible: bool) -> bool {
        let buffered = self.pressed_at.is_some_and(|pressed| within(pressed, now, self.buffer_ms));
        let acts = possible && buffered && self.chance != Chance::Taken;
        self.chance = match (self.chance, possible) {
            (Chance::Taken, false) => Chance::None,
            (Chance::Open, false) => Chance::EndedAt(now),
            (chance, false) | (chance @ Chance::Taken, true) => chance,
            (_, true) if acts => Chance::Taken,
            (_, true) => Chance::Open,
        };
        self.pressed_at.take_if(|_| acts);
        acts
    }

    /// The player presses. If that does nothing now, it is buffered.
    pub fn press(&mut self, now: Duration) -> bool {
        let (acts, chance) = match self.chance {
            Chance::Open | Chance::Taken => (true, Chance::Taken),
            Chance::EndedAt(ended) => (within(ended, now, self.coyote_ms), Chance::None),
            Chance::None => (false, Chance::None),
        };
        (self.chance, self.pressed_at) = (chance, (!acts).then_some(now));
        acts
    }
}

fn within(from: Duration, now: Duration, limit_ms: f64) -> bool {
    now.checked_sub(from).is_some_and(|elapsed| elapsed < millis(limit_ms))
}

/// How far from its moment a press may land.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HitWindow {
    /// Before it.
    pub early_ms: f64,
    /// After it.
    pub late_ms: f64,
}

/// Where a press fell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// Before the window.
    Early,
    /// Within it.
    Hit,
    /// After it.
    Late,
}

impl HitWindow {
    /// A window of this whole width, with its moment in the middle.
    pub fn centred(width_ms: f64) -> Self {
        Self { early_ms: width_ms / 2.0, late_ms: width_ms / 2.0 }
    }

    /// When the window around `due` opens.
    pub fn opens(&self, due: Duration) -> Duration {
        due.saturating_sub(millis(self.early_ms))
    }

    /// When it closes.
    pub fn closes(&self, due: Duration) -> Duration {
        due.saturating_add(millis(self.late_ms))
    }

    /// Judges a press `at` one time against a moment `due` at another.
    pub fn judge(&self, due: Duration, at: Duration) -> Timing {
        match at {
            _ if at < self.opens(due) => Timing::Early,
            _ if at > self.closes(due) => Timing::Late,
            _ => Timing::Hit,
        }
    }
}

//! Help with timing.

use std::time::Duration;

use godot::prelude::*;
use lagfair::millis;
use lagfair::technique::{Grace, Timeline};

use crate::session::Session;
use crate::variant::{vector, vector_like};

/// Coyote time and input buffering, for an action that is possible only at times, such as a jump.
#[derive(GodotClass)]
#[class(init)]
struct LagfairGrace {
    grace: Grace,
}

#[godot_api]
impl LagfairGrace {
    /// Says every frame whether the action is possible. True means that a press made in the last
    /// `buffer_ms` takes effect now.
    #[func]
    fn set_possible(&mut self, possible: bool, buffer_ms: f64) -> bool {
        self.grace.buffer_ms = buffer_ms;
        self.grace.set_possible(Session::time(), possible)
    }

    /// The player presses. True means that the action happens: it is possible, or was until
    /// `coyote_ms` ago.
    #[func]
    fn press(&mut self, coyote_ms: f64) -> bool {
        self.grace.coyote_ms = coyote_ms;
        self.grace.press(Session::time())
    }
}

/// The last second of a position, for time warp and for a ghost of the past.
#[derive(GodotClass)]
#[class(init)]
pub(super) struct LagfairTimeline {
    #[init(val = Timeline::new(Duration::from_secs(1)))]
    pub(super) timeline: Timeline<[f32; 3]>,
    pub(super) latest: Variant,
}

#[godot_api]
impl LagfairTimeline {
    /// Adds the position now. Call it every frame.
    #[func]
    fn record(&mut self, position: Variant) {
        self.timeline.record(Session::time(), vector(&position));
        self.latest = position;
    }

    /// The position that long ago, or null if there was none.
    #[func]
    fn rewound(&self, rewind_ms: f64) -> Variant {
        let then =
            Session::time().checked_sub(millis(rewind_ms)).and_then(|time| self.timeline.at(time));
        then.map(|position| vector_like(&self.latest, position)).unwrap_or_default()
    }

    /// Forgets the past, as after a respawn.
    #[func]
    fn clear(&mut self) {
        self.timeline.clear();
    }
}

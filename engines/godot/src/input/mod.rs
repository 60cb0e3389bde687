//! Delays the game's real input, for events and for polling alike.
//!
//! Godot updates what scripts poll before any node sees an event. So while input is delayed, actions
//! are bound to devices that only replayed events have, and each real event's effect on the polled
//! keys, buttons and axes is undone as soon as it has been swallowed.

mod devices;
mod polled;

use std::time::Duration;

use godot::classes::{
    Input, InputEvent, InputEventAction, InputEventMouse, InputEventShortcut, Viewport,
};
use godot::prelude::*;
use lagfair_plugin::InputDelay;
use polled::Polled;

/// The game may add to the input map at any time.
const REBIND_EVERY: Duration = Duration::from_millis(500);
/// The device of an event that the engine makes from another, as a mouse's from a touch.
const EMULATED: i32 = -1;

/// What the events that follow are. Marks carry these as their devices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Stream {
    #[default]
    Real = 7001,
    Replayed,
    Undoing,
}

#[derive(Default)]
pub struct Delayer {
    line: InputDelay<Gd<InputEvent>>,
    /// When actions were last bound to the private devices, while they are.
    rebound_at: Option<Duration>,
    stream: Stream,
    polled: Polled,
    /// Where the game has last seen the mouse.
    pub mouse: Option<Vector2>,
}

impl Delayer {
    /// Prepares the next frame, which will take its input at about `then`.
    pub fn prepare(&mut self, then: Duration, delay: Duration, from_bot: Vec<Gd<InputEvent>>) {
        self.line.begin_frame(then, delay);
        if !delay.is_zero() && self.rebound_at.is_none_or(|at| then.abs_diff(at) >= REBIND_EVERY) {
            if self.rebound_at.replace(then).is_none() {
                devices::release_actions();
            }
            devices::bind_privately();
        } else if delay.is_zero() && self.line.is_empty() && self.rebound_at.take().is_some() {
            devices::bind_as_before();
            devices::release_actions();
            (self.polled, self.mouse) = (Polled::default(), None);
        }
        from_bot.into_iter().for_each(|event| self.line.push(event));
        self.replay_due();
    }

    /// Takes an event before the game does, and says whether to swallow it.
    pub fn intercept(&mut self, event: &Gd<InputEvent>, viewport: &Gd<Viewport>) -> bool {
        let marks = [Stream::Real, Stream::Replayed, Stream::Undoing];
        if let Some(stream) = marks.into_iter().find(|&stream| stream as i32 == event.get_device())
        {
            self.stream = stream;
            return true;
        }
        // An action that the game made itself has had its effect already.
        let is_games = || event.clone().try_cast::<InputEventAction>().is_ok();
        match self.stream {
            Stream::Replayed => {
                let mouse = event.clone().try_cast::<InputEventMouse>().ok();
                self.mouse = mouse.map(|event| event.get_position()).or(self.mouse);
                false
            }
            Stream::Undoing => true,
            Stream::Real if self.rebound_at.is_none() || is_games() => false,
            // It will be made again from the replayed event.
            Stream::Real if event.get_device() == EMULATED => true,
            Stream::Real => {
                let Some(raw) = event.xformed_by(viewport.get_final_transform()) else {
                    return false;
                };
                send(Stream::Undoing, self.polled.undoing(&raw));
                self.line.push(raw);
                self.replay_due();
                true
            }
        }
    }

    /// Drops what is held and lets go of every action, as between rounds or when focus is lost.
    pub fn reset(&mut self) {
        self.line.reset().for_each(drop);
        send(Stream::Undoing, self.polled.releasing());
        devices::release_actions();
    }

    fn replay_due(&mut self) {
        let due: Vec<_> = std::iter::from_fn(|| self.line.pop_due()).collect();
        due.iter().for_each(|event| self.polled.note(event));
        // A replayed event names a private joypad, and scripts poll the real one.
        let of_joypads =
            due.iter().filter(|event| self.rebound_at.is_some() && devices::is_joypad(event));
        send(Stream::Undoing, of_joypads.map(Gd::duplicate_resource));
        let replayed = due.iter().map(|event| match self.rebound_at {
            Some(_) => devices::from_private_device(event),
            None => event.clone(),
        });
        send(Stream::Replayed, replayed);
    }
}

/// Queues events for the engine's next flush, between marks. Those also keep it from merging a
/// real mouse movement into a replayed one.
fn send(stream: Stream, events: impl IntoIterator<Item = Gd<InputEvent>>) {
    let mut events = events.into_iter().peekable();
    if events.peek().is_none() {
        return;
    }
    let mark = |stream: Stream| {
        let mut mark = InputEventShortcut::new_gd();
        mark.set_device(stream as i32);
        mark.upcast()
    };
    let mut input = Input::singleton();
    let accumulates = input.is_using_accumulated_input();
    input.set_use_accumulated_input(true);
    for event in [mark(stream)].into_iter().chain(events).chain([mark(Stream::Real)]) {
        input.parse_input_event(&event);
    }
    input.set_use_accumulated_input(accumulates);
}

//! A person's input to a round.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::canvas::SIZE;

/// No hand moves a mouse by more than this many counts between two reports.
const MAX_COUNTS: f32 = 10_000.0;

/// Something that a person does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The pointer is at this position, in pixels from the canvas's top left corner.
    Point([f32; 2]),
    /// A locked mouse has moved right and down by this many counts.
    Look([f32; 2]),
    /// A key or button has gone down.
    Press(Button),
    /// A key or button has come up.
    Release(Button),
}

/// A key or a mouse button, by its job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    /// Moves or aims up, or drives forward.
    Up,
    /// Moves or aims down, or drives backward.
    Down,
    /// Moves, aims or turns to the left.
    Left,
    /// Moves, aims or turns to the right.
    Right,
    /// Does the game's main action, such as a shot or a flap. It also starts a round.
    Fire,
}

const BUTTON_COUNT: usize = Button::Fire as usize + 1;

/// Where a person points, and which buttons they hold.
#[derive(Debug, Clone)]
pub(crate) struct InputState {
    /// The pointer's position on the canvas.
    pub(crate) pointer: Vec2,
    held: [bool; BUTTON_COUNT],
}

impl Default for InputState {
    fn default() -> Self {
        Self { pointer: SIZE / 2.0, held: [false; BUTTON_COUNT] }
    }
}

impl InputState {
    /// Records an input, and returns it for the game to act on, with any mouse move kept in range.
    ///
    /// Returns `None` if a number in it is not finite, or if it repeats the press of a held button.
    pub(super) fn apply(&mut self, input: Input) -> Option<Input> {
        match input {
            Input::Point(position) => self.pointer = finite(position)?.clamp(Vec2::ZERO, SIZE),
            Input::Look(counts) => {
                let limit = Vec2::splat(MAX_COUNTS);
                let counts = finite(counts)?.clamp(-limit, limit);
                return Some(Input::Look(counts.into()));
            }
            Input::Press(button) if self.is_held(button) => return None,
            Input::Press(button) => self.held[button as usize] = true,
            Input::Release(button) => self.held[button as usize] = false,
        }
        Some(input)
    }

    pub(crate) fn is_held(&self, button: Button) -> bool {
        self.held[button as usize]
    }

    /// Returns how far the direction keys point to the right and down, each from -1 to 1.
    pub(crate) fn direction(&self) -> Vec2 {
        Vec2::new(self.axis(Button::Left, Button::Right), self.axis(Button::Up, Button::Down))
    }

    fn axis(&self, negative: Button, positive: Button) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }
}

fn finite(pair: [f32; 2]) -> Option<Vec2> {
    let vector = Vec2::from(pair);
    vector.is_finite().then_some(vector)
}

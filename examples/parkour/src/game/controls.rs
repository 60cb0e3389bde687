//! Turns the keys and the mouse into what the climber intends to do.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;

use super::{Phase, Run};

/// The movement keys, each with its direction: x is to the right, and y is ahead.
pub const MOVEMENT_KEYS: [(KeyCode, Vec2); 4] = [
    (KeyCode::KeyW, Vec2::Y),
    (KeyCode::KeyA, Vec2::NEG_X),
    (KeyCode::KeyS, Vec2::NEG_Y),
    (KeyCode::KeyD, Vec2::X),
];
/// The key that jumps from the ground or a wall.
pub const JUMP: KeyCode = KeyCode::Space;
/// The key that catches and holds a rope, as the left mouse button does.
pub const GRAB: KeyCode = KeyCode::KeyE;
/// How far the view turns as the mouse moves.
pub const RADIANS_PER_COUNT: f32 = 0.0022;
const MAX_PITCH: f32 = 1.5;

/// What the player's input asks for.
#[derive(Resource, Debug, Clone, Copy, Default)]
pub struct Intent {
    /// The direction of the keys: x is to the right and y is ahead, each from -1 to 1.
    pub steer: Vec2,
    /// The view's angle to the left of -Z, in radians.
    pub yaw: f32,
    /// The view's angle upward, in radians.
    pub pitch: f32,
    /// Whether jump has been pressed since the last step.
    pub jumps: bool,
    /// Whether grab has been pressed since the last step.
    pub grabs: bool,
    /// Whether grab is being held.
    pub holds: bool,
}

impl Intent {
    /// Returns the horizontal direction of the keys in the world, or zero if none is held.
    pub fn direction(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw)
            * Vec3::new(self.steer.x, 0.0, -self.steer.y).normalize_or_zero()
    }
}

pub(super) fn read(
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    mouse: Res<AccumulatedMouseMotion>,
    run: Res<Run>,
    mut intent: ResMut<Intent>,
) {
    if matches!(run.phase, Phase::Idle | Phase::Finished) {
        return;
    }
    let turn = mouse.delta * RADIANS_PER_COUNT;
    intent.yaw = (intent.yaw - turn.x) % std::f32::consts::TAU;
    intent.pitch = (intent.pitch - turn.y).clamp(-MAX_PITCH, MAX_PITCH);
    intent.steer = MOVEMENT_KEYS
        .iter()
        .filter(|(key, _)| keys.pressed(*key))
        .map(|(_, direction)| direction)
        .sum();
    // A frame can pass with no step, so a press waits for one.
    intent.jumps |= keys.just_pressed(JUMP);
    intent.grabs |= keys.just_pressed(GRAB) || buttons.just_pressed(MouseButton::Left);
    intent.holds = keys.pressed(GRAB) || buttons.pressed(MouseButton::Left);
}

pub(super) fn clear_presses(mut intent: ResMut<Intent>) {
    intent.jumps = false;
    intent.grabs = false;
}

//! A runner's hands on the keys and the mouse.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_lagfair::BotInput;
use bevy_lagfair::players::{Aiming, Dice};

use super::STEP_S;
use super::tactics::Plan;
use crate::game::{GRAB, JUMP, MOVEMENT_KEYS, RADIANS_PER_COUNT};

/// A key is pressed if it points within 67.5 degrees of the wanted direction, which gives eight
/// directions. This is the cosine of that angle.
const MIN_KEY_ALIGNMENT: f32 = 0.383;

/// The input that a runner intends in one frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Controls {
    pub steer: Vec2,
    /// The turn to the left, in radians.
    pub turn: f32,
    pub jumps: bool,
    pub grabs: bool,
    pub holds: bool,
}

/// Turns a runner's plans into key presses and mouse movement, with a person's delay and error.
pub(super) struct Hands {
    aiming: Aiming,
    /// How long they take over a turn.
    horizon_s: f32,
    dice: Dice,
    until_replan_s: f32,
    /// The keys and the turn of the present plan.
    planned: Controls,
    /// How much longer to hold the planned keys.
    push_left_s: f32,
    /// How far the mouse really moves, as a multiple of what the runner intends.
    mouse_gain: f32,
    last: Controls,
}

impl Hands {
    pub fn new(aiming: Aiming, latency_s: f64, seed: u32) -> Self {
        Self {
            aiming,
            horizon_s: aiming.horizon_under(latency_s) as f32,
            dice: Dice::new(seed, 1),
            until_replan_s: 0.0,
            planned: Controls::default(),
            push_left_s: 0.0,
            mouse_gain: 1.0,
            last: Controls::default(),
        }
    }

    /// Returns the keys and the turn for this frame. They follow `plan` only each time that the
    /// runner plans again.
    pub fn steer(&mut self, yaw: f32, plan: &Plan) -> Controls {
        if self.until_replan_s <= 0.0 {
            self.until_replan_s += self.aiming.replan_s as f32;
            let wanted_yaw = ops::atan2(-plan.look.x, -plan.look.z);
            // Wrapping the difference makes the runner turn the shorter way round.
            let error = (wanted_yaw - yaw + PI).rem_euclid(TAU) - PI;
            let push = (Quat::from_rotation_y(-yaw) * plan.push).normalize_or_zero();
            let direction = Vec2::new(push.x, -push.z);
            let keys = MOVEMENT_KEYS
                .iter()
                .map(|(_, key)| *key)
                .filter(|key| key.dot(direction) > MIN_KEY_ALIGNMENT);
            let turn = error * STEP_S / self.horizon_s.max(self.aiming.replan_s as f32);
            self.planned = Controls { steer: keys.sum(), turn, ..default() };
            self.push_left_s = plan.push.length();
            self.mouse_gain = 1.0 + (self.aiming.noise_along * self.dice.normal()) as f32;
        }
        let steer = if self.push_left_s > 0.0 { self.planned.steer } else { Vec2::ZERO };
        self.until_replan_s -= STEP_S;
        self.push_left_s -= STEP_S;
        Controls { steer, ..self.planned }
    }

    /// Sends the input events that change the last controls into these.
    pub fn send(&mut self, controls: Controls, input: &mut BotInput) {
        let last = std::mem::replace(&mut self.last, controls);
        let mut key = |key: KeyCode, was_down: bool, is_down: bool| {
            if was_down != is_down {
                input.key(key, is_down);
            }
        };
        for (code, direction) in MOVEMENT_KEYS {
            key(code, last.steer.dot(direction) > 0.0, controls.steer.dot(direction) > 0.0);
        }
        key(JUMP, last.jumps, controls.jumps);
        key(GRAB, last.holds, controls.holds);
        input.move_mouse(Vec2::NEG_X * controls.turn * self.mouse_gain / RADIANS_PER_COUNT);
    }
}

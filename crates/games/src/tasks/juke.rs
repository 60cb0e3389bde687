//! The Juke task of Claypool, Cockburn and Gutwin (MMSys 2019).
//!
//! The player gets one click at a target that stands still, or runs away in a straight line. The
//! measurements in this module are the study's.

use std::f64::consts::TAU;

use glam::DVec2;
use lagfair_players::{Aimer, Dice, Person, Sight, Target};

use crate::mouse::{DelayedMouse, TICK_S};
use crate::trials::GAME_STREAM;

const SCREEN_PX: DVec2 = DVec2::new(1920.0, 1200.0);
/// The cursor starts in the centre of the screen, and the target this far from it.
const START_DISTANCE_PX: f64 = 200.0;
/// The target moves once in each step of this many seconds.
const TARGET_STEP_S: f64 = 0.03;
/// The target's speed grows by 1 px a step, for this many steps.
const STEPS_TO_TOP_SPEED: f64 = 50.0;
/// The delay of the study's equipment, before any latency is added.
const LOCAL_DELAY_S: f64 = 0.05;
/// The target's radius in pixels. A click that misses its centre by more than this is a miss.
pub const RADIUS_PX: f64 = 50.0;

/// One click at the target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Click {
    /// The distance from the click to the target's centre, in pixels.
    pub miss_px: f64,
    /// The time from when the target appeared until the click arrived, in milliseconds.
    pub time_ms: f64,
}

/// Returns how far a moving target has run after `time_s`.
fn distance_run_px(time_s: f64) -> f64 {
    let steps = time_s / TARGET_STEP_S;
    let accelerating_steps = steps.min(STEPS_TO_TOP_SPEED);
    let steady_steps = steps - accelerating_steps;
    accelerating_steps * accelerating_steps / 2.0 + steady_steps * STEPS_TO_TOP_SPEED
}

/// Has `person` click once at a target, with `latency_s` seconds of added latency.
///
/// `seed` picks where the target starts, which way it runs if it is `moving`, and the person's
/// random errors.
#[must_use]
pub fn click(person: &Person, latency_s: f64, moving: bool, seed: u32) -> Click {
    let mut dice = Dice::new(seed, GAME_STREAM);
    let mut random_direction = || DVec2::from_angle(dice.between(0.0..TAU));
    let start = SCREEN_PX / 2.0 + random_direction() * START_DISTANCE_PX;
    let heading = random_direction();
    let target_at = |time_s| if moving { start + heading * distance_run_px(time_s) } else { start };

    let mut aimer = Aimer::new(person, latency_s, TICK_S, seed).aiming_for_centre();
    let mut mouse = DelayedMouse::new(LOCAL_DELAY_S + latency_s);
    let mut cursor = SCREEN_PX / 2.0;
    let mut now_s = 0.0;
    let mut last_visible_s = 0.0;
    loop {
        let position = target_at(now_s);
        let distance_off_screen = position.distance(position.clamp(DVec2::ZERO, SCREEN_PX));
        if distance_off_screen < RADIUS_PX {
            last_visible_s = now_s;
        }
        let target = Some(Target { id: 0, position: position.into(), radius: RADIUS_PX });
        let mut action = aimer.step(Sight { cursor: cursor.into(), target });
        // Once they see that the target has left the screen, there is nothing to wait for.
        action.fire |= now_s > last_visible_s + person.aiming.perception_s;
        for segment in mouse.tick(action) {
            if segment.fire {
                let miss_px = cursor.distance(target_at(now_s));
                return Click { miss_px, time_ms: now_s * 1000.0 };
            }
            cursor = (cursor + segment.travel).clamp(DVec2::ZERO, SCREEN_PX);
            now_s += segment.length_s;
        }
    }
}

//! The Puck Hunt task of Claypool, Eg and Raaen (MMM 2017): click a puck that bounces around the
//! screen, as often as it takes to hit it.
//!
//! The study's data does not give the sizes, the speeds or where the cursor starts, so those are
//! assumed.

use std::f64::consts::TAU;

use glam::DVec2;
use lagfair_players::{Aimer, Dice, Person, Sight, Target};

use crate::mouse::{DelayedMouse, TICK_S};
use crate::trials::GAME_STREAM;

const SCREEN_PX: DVec2 = DVec2::new(1920.0, 1080.0);
const RADIUS_PX: f64 = 62.5;
const TOP_SPEED_PX_S: f64 = 450.0;
/// The delay of the study's equipment, before any latency is added.
const LOCAL_DELAY_S: f64 = 0.1;
/// A round with no hit ends after this long.
const TIME_LIMIT_S: f64 = 30.0;

/// The result of one round, which ends with a hit or after 30 seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hunt {
    /// The time from when the puck appeared until it was hit, in seconds.
    pub time_s: f64,
    /// The number of clicks, including the one that hit.
    pub clicks: u32,
}

/// A simulated person who plays the task. What they learn in one round carries over to the next.
#[derive(Debug, Clone)]
pub struct PuckHunter {
    person: Person,
    aimer: Aimer,
    dice: Dice,
}

impl PuckHunter {
    /// Prepares `person` for their first round.
    ///
    /// `seed` picks the puck's paths, and the person's random errors.
    #[must_use]
    pub fn new(mut person: Person, seed: u32) -> Self {
        person.aiming.local_delay_s = LOCAL_DELAY_S;
        let aimer = Aimer::new(&person, 0.0, TICK_S, seed);
        Self { person, aimer, dice: Dice::new(seed, GAME_STREAM) }
    }

    /// Plays one round with `latency_s` seconds of added latency.
    ///
    /// `speed` is the puck's speed as a share of the study's fastest, from 0 to 1.
    pub fn hunt(&mut self, latency_s: f64, speed: f64) -> Hunt {
        let seed = self.dice.between(0.0..u32::MAX.into()) as u32;
        self.aimer =
            Aimer::new(&self.person, latency_s, TICK_S, seed).with_experience_of(&self.aimer);
        let mut mouse = DelayedMouse::new(LOCAL_DELAY_S + latency_s);
        let free_area = SCREEN_PX - 2.0 * RADIUS_PX;
        let start =
            free_area * DVec2::new(self.dice.between(0.0..1.0), self.dice.between(0.0..1.0));
        let velocity = DVec2::from_angle(self.dice.between(0.0..TAU)) * speed * TOP_SPEED_PX_S;
        let puck_at = |time_s: f64| {
            // Bouncing between two edges is a triangle wave on each axis.
            let phase = (start + velocity * time_s).rem_euclid(2.0 * free_area);
            RADIUS_PX + free_area - (phase - free_area).abs()
        };

        let mut cursor = SCREEN_PX / 2.0;
        let mut hunt = Hunt { time_s: 0.0, clicks: 0 };
        while hunt.time_s < TIME_LIMIT_S {
            let target = Target { id: 0, position: puck_at(hunt.time_s).into(), radius: RADIUS_PX };
            let sight = Sight { cursor: cursor.into(), target: Some(target) };
            for segment in mouse.tick(self.aimer.step(sight)) {
                if segment.fire {
                    let is_hit = cursor.distance(puck_at(hunt.time_s)) <= RADIUS_PX;
                    self.aimer.learn(is_hit);
                    hunt.clicks += 1;
                    if is_hit {
                        return hunt;
                    }
                }
                cursor = (cursor + segment.travel).clamp(DVec2::ZERO, SCREEN_PX);
                hunt.time_s += segment.length_s;
            }
        }
        hunt
    }
}

//! The Juke task of Claypool, Cockburn and Gutwin (MMSys 2019), for testing simulated aiming
//! against people: one click at a target that stands still or runs away in a straight line.

use std::f64::consts::TAU;

use glam::DVec2;
use lagfair_players::{Aimer, Dice, Person, Population, Sight, Target};

use crate::mouse::{DelayedMouse, TICK_S};

const SCREEN: DVec2 = DVec2::new(1920.0, 1200.0);
const START_DISTANCE_PX: f64 = 200.0;
const STEP_S: f64 = 0.03;
const STEPS_TO_TOP_SPEED: f64 = 50.0;
const LOCAL_DELAY_S: f64 = 0.05;
/// The target's radius.
const RADIUS_PX: f64 = 50.0;

/// Many people's clicks under one condition.
#[derive(Debug, Clone)]
pub struct Clicks {
    misses_px: Vec<f64>,
    times_ms: Vec<f64>,
}

impl Clicks {
    /// One click each from `people` people, starting with the person numbered `first`.
    pub fn simulate(
        population: &Population,
        latency_ms: f64,
        moving: bool,
        first: u32,
        people: u32,
    ) -> Self {
        let clicks = (first..first + people)
            .map(|number| click(&population.person(number), latency_ms / 1000.0, moving, number));
        let (mut misses_px, mut times_ms): (Vec<f64>, Vec<f64>) = clicks.unzip();
        misses_px.sort_by(f64::total_cmp);
        times_ms.sort_by(f64::total_cmp);
        Self { misses_px, times_ms }
    }

    /// The miss that this share of clicks stay within.
    pub fn miss_px(&self, share: f64) -> f64 {
        quantile(&self.misses_px, share)
    }

    /// The time that this share of clicks stay within.
    pub fn time_ms(&self, share: f64) -> f64 {
        quantile(&self.times_ms, share)
    }

    /// The factor on the radius that gives these clicks the hit rate of the `local` ones.
    pub fn factor(&self, local: &Self) -> f64 {
        let hits = local.misses_px.partition_point(|&miss| miss <= RADIUS_PX);
        self.miss_px(hits as f64 / local.misses_px.len() as f64) / RADIUS_PX
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// The target gains 1 px a step of speed with every step, up to a limit.
fn distance_run_px(time_s: f64) -> f64 {
    let steps = time_s / STEP_S;
    let speeding = steps.min(STEPS_TO_TOP_SPEED);
    speeding * speeding / 2.0 + (steps - speeding) * STEPS_TO_TOP_SPEED
}

/// Returns the miss in px and the time in ms.
fn click(person: &Person, latency_s: f64, moving: bool, seed: u32) -> (f64, f64) {
    let mut dice = Dice::new(seed, 0);
    let mut direction = || DVec2::from_angle(dice.between(0.0..TAU));
    let (start, heading) = (SCREEN / 2.0 + direction() * START_DISTANCE_PX, direction());
    let target_at = |time_s| if moving { start + heading * distance_run_px(time_s) } else { start };

    let mut aimer = Aimer::new(person, latency_s, TICK_S, seed);
    let mut mouse = DelayedMouse::new(LOCAL_DELAY_S + latency_s);
    let (mut cursor, mut now_s, mut on_screen_at_s) = (SCREEN / 2.0, 0.0, 0.0);
    loop {
        let position = target_at(now_s);
        if position.distance(position.clamp(DVec2::ZERO, SCREEN)) < RADIUS_PX {
            on_screen_at_s = now_s;
        }
        let target = Some(Target { id: 0, position: position.into(), radius: RADIUS_PX });
        let mut action = aimer.step(Sight { cursor: cursor.into(), target });
        // Once they see that it has left the screen, there is nothing to wait for.
        action.fire |= now_s > on_screen_at_s + person.aiming.perception_s;
        for stretch in mouse.tick(action) {
            if stretch.fire {
                return (cursor.distance(target_at(now_s)), now_s * 1000.0);
            }
            cursor = (cursor + stretch.travel).clamp(DVec2::ZERO, SCREEN);
            now_s += stretch.length_s;
        }
    }
}

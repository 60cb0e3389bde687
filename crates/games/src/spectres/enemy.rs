//! The enemies, and the order in which they come.

use std::ops::Range;

use glam::Vec2;
use lagfair_players::Dice;

use super::pattern::{Pattern, Shape};
use super::rules::ARENA_SIZE;

const LINE: Pattern =
    Pattern { shape: Shape::Line, fire_rate: 0.7, count: 3, speed: 300.0, is_aimed: true };
const CIRCLE: Pattern =
    Pattern { shape: Shape::Circle, fire_rate: 0.55, count: 14, speed: 210.0, is_aimed: true };
const SPIRAL: Pattern =
    Pattern { shape: Shape::Spiral(0.37), fire_rate: 3.0, count: 3, speed: 190.0, is_aimed: false };
const BOSS: &[Pattern] = &[
    Pattern { fire_rate: 6.0, count: 4, ..SPIRAL },
    Pattern { count: 24, ..CIRCLE },
    Pattern { fire_rate: 1.1, count: 4, ..LINE },
];
/// The guns of each enemy in each wave. The last wave is the boss alone.
pub(super) const WAVES: [&[&[Pattern]]; 3] = [
    &[&[LINE], &[CIRCLE], &[LINE], &[CIRCLE], &[LINE]],
    &[&[SPIRAL], &[LINE], &[CIRCLE], &[LINE], &[SPIRAL]],
    &[BOSS],
];

const SPECTRE_RADIUS: f32 = 18.0;
const SPECTRE_HEALTH: u32 = 4;
const BOSS_RADIUS: f32 = 36.0;
const BOSS_HEALTH: u32 = 60;
/// Each wave has this many ids set aside for its enemies.
const IDS_PER_WAVE: usize = 10;

/// The range of times from when an enemy appears until a gun first fires.
const FIRST_VOLLEY_S: Range<f32> = 0.4..1.4;
/// The range of times for which an enemy keeps to one course.
const COURSE_S: Range<f32> = 0.6..1.6;
/// The time constant with which an enemy's velocity approaches its course.
const TURN_TIME_S: f32 = 0.3;
// Enemies head for random points within these ranges.
const WANDER_X: Range<f32> = 60.0..ARENA_SIZE.x - 60.0;
const WANDER_Y: Range<f32> = 50.0..0.4 * ARENA_SIZE.y;

#[derive(Debug, Clone)]
struct Gun {
    pattern: Pattern,
    fires_in_s: f32,
    volleys_fired: u32,
}

/// A spectre or the boss, which wanders round the top of the screen.
#[derive(Debug, Clone)]
pub(super) struct Enemy {
    /// No other enemy in the round has this number.
    pub(super) id: u32,
    pub(super) is_boss: bool,
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    /// The radius at which the enemy is drawn. Help can make its hitbox larger.
    pub(super) radius: f32,
    /// The number of further hits that destroy the enemy.
    pub(super) health: u32,
    pub(super) full_health: u32,
    speed: f32,
    /// The velocity that the enemy is turning toward.
    course: Vec2,
    changes_course_in_s: f32,
    guns: Vec<Gun>,
    /// Each enemy has its own random numbers, so its path does not depend on when the others die.
    dice: Dice,
}

impl Enemy {
    /// Creates the enemies of one wave, evenly spaced along the top of the screen.
    pub(super) fn spawn_wave(wave: usize, seed: u32, speed: f32) -> impl Iterator<Item = Self> {
        let count = WAVES[wave].len();
        let is_boss = wave == WAVES.len() - 1;
        let radius = if is_boss { BOSS_RADIUS } else { SPECTRE_RADIUS };
        let health = if is_boss { BOSS_HEALTH } else { SPECTRE_HEALTH };
        WAVES[wave].iter().enumerate().map(move |(index, patterns)| {
            let id = (wave * IDS_PER_WAVE + index) as u32;
            let mut dice = Dice::new(seed, id);
            let guns = patterns.iter().map(|&pattern| Gun {
                pattern,
                fires_in_s: dice.between_f32(FIRST_VOLLEY_S),
                volleys_fired: 0,
            });
            let x = ARENA_SIZE.x * (index as f32 + 0.5) / count as f32;
            Self {
                id,
                is_boss,
                position: Vec2::new(x, WANDER_Y.start),
                velocity: Vec2::ZERO,
                radius,
                health,
                full_health: health,
                speed,
                course: Vec2::ZERO,
                changes_course_in_s: 0.0,
                guns: guns.collect(),
                dice,
            }
        })
    }

    /// Plays one step, and calls `fire` with the position and velocity of each new bullet.
    #[inline]
    pub(super) fn advance(&mut self, step_s: f32, ship: Vec2, mut fire: impl FnMut(Vec2, Vec2)) {
        self.wander(step_s);
        for gun in &mut self.guns {
            gun.fires_in_s -= step_s;
            if gun.fires_in_s <= 0.0 {
                for velocity in gun.pattern.volley(gun.volleys_fired, ship - self.position) {
                    fire(self.position, velocity);
                }
                gun.fires_in_s += 1.0 / gun.pattern.fire_rate;
                gun.volleys_fired += 1;
            }
        }
    }

    #[inline]
    fn wander(&mut self, step_s: f32) {
        self.changes_course_in_s -= step_s;
        if self.changes_course_in_s <= 0.0 {
            let goal = Vec2::new(self.dice.between_f32(WANDER_X), self.dice.between_f32(WANDER_Y));
            self.course = (goal - self.position).normalize_or_zero() * self.speed;
            self.changes_course_in_s = self.dice.between_f32(COURSE_S);
        }
        self.velocity += (self.course - self.velocity) * (step_s / TURN_TIME_S).min(1.0);
        let moved = self.position + self.velocity * step_s;
        self.position = moved.clamp(Vec2::splat(self.radius), ARENA_SIZE - self.radius);
    }
}

//! The enemies, and the order in which they come.

use glam::Vec2;
use lagfair_players::Dice;

use super::arena::SIZE;
use super::pattern::{Pattern, Shape};

const LINE: Pattern =
    Pattern { shape: Shape::Line, fire_rate: 0.7, count: 3, speed: 300.0, lock_on: true };
const CIRCLE: Pattern =
    Pattern { shape: Shape::Circle, fire_rate: 0.55, count: 14, speed: 210.0, lock_on: true };
const SPIRAL: Pattern =
    Pattern { shape: Shape::Spiral(0.37), fire_rate: 3.0, count: 3, speed: 190.0, lock_on: false };
const BOSS: &[Pattern] = &[
    Pattern { fire_rate: 6.0, count: 4, ..SPIRAL },
    Pattern { count: 24, ..CIRCLE },
    Pattern { fire_rate: 1.1, count: 4, ..LINE },
];
/// The guns of each enemy in each phase.
pub(super) const PHASES: [&[&[Pattern]]; 3] = [
    &[&[LINE], &[CIRCLE], &[LINE], &[CIRCLE], &[LINE]],
    &[&[SPIRAL], &[LINE], &[CIRCLE], &[LINE], &[SPIRAL]],
    &[BOSS],
];

/// How quickly an enemy takes up a new course.
const TURNING_S: f32 = 0.3;
const ROAMS_FROM: Vec2 = Vec2::new(60.0, 50.0);
const ROAMS_TO: Vec2 = Vec2::new(SIZE.x - 60.0, 0.4 * SIZE.y);

#[derive(Debug, Clone)]
struct Gun {
    pattern: Pattern,
    fires_in_s: f32,
    volleys: u32,
}

/// A spectre, which wanders the top of the screen.
#[derive(Debug, Clone)]
pub(crate) struct Enemy {
    /// Unique within a round.
    pub id: u32,
    /// Its centre.
    pub position: Vec2,
    /// In pixels a second.
    pub velocity: Vec2,
    /// As drawn.
    pub radius: f32,
    /// The hits that it can still take.
    pub health: u32,
    /// Those that it could take at first.
    pub full_health: u32,
    speed: f32,
    course: Vec2,
    turns_in_s: f32,
    guns: Vec<Gun>,
    /// Its own, so that its path does not depend on when the others die.
    dice: Dice,
}

impl Enemy {
    /// The enemies of one phase.
    pub(super) fn wave(phase: usize, seed: u32, speed: f32) -> impl Iterator<Item = Self> {
        let count = PHASES[phase].len();
        PHASES[phase].iter().enumerate().map(move |(place, patterns)| {
            let id = (phase * 10 + place) as u32;
            let mut dice = Dice::new(seed, id);
            let (radius, health) = if count == 1 { (36.0, 60) } else { (18.0, 4) };
            let gun =
                |&pattern| Gun { pattern, fires_in_s: dice.between_f32(0.4..1.4), volleys: 0 };
            Self {
                id,
                position: Vec2::new(SIZE.x * (place as f32 + 0.5) / count as f32, ROAMS_FROM.y),
                velocity: Vec2::ZERO,
                radius,
                health,
                full_health: health,
                speed,
                course: Vec2::ZERO,
                turns_in_s: 0.0,
                guns: patterns.iter().map(gun).collect(),
                dice,
            }
        })
    }

    /// Moves on, and hands `fire` the velocity of each new bullet.
    #[inline]
    pub(super) fn advance(&mut self, step_s: f32, ship: Vec2, mut fire: impl FnMut(Vec2, Vec2)) {
        self.turns_in_s -= step_s;
        if self.turns_in_s <= 0.0 {
            let goal = Vec2::new(
                self.dice.between_f32(ROAMS_FROM.x..ROAMS_TO.x),
                self.dice.between_f32(ROAMS_FROM.y..ROAMS_TO.y),
            );
            self.course = (goal - self.position).normalize_or_zero() * self.speed;
            self.turns_in_s = self.dice.between_f32(0.6..1.6);
        }
        self.velocity += (self.course - self.velocity) * (step_s / TURNING_S).min(1.0);
        self.position = (self.position + self.velocity * step_s)
            .clamp(Vec2::splat(self.radius), SIZE - self.radius);
        for gun in &mut self.guns {
            gun.fires_in_s -= step_s;
            if gun.fires_in_s <= 0.0 {
                gun.pattern
                    .volley(gun.volleys, ship - self.position)
                    .for_each(|velocity| fire(self.position, velocity));
                gun.fires_in_s += 1.0 / gun.pattern.fire_rate;
                gun.volleys += 1;
            }
        }
    }
}

//! How the ship moves and shoots, and how it is hit.

use std::time::Duration;

use glam::Vec2;
use lagfair::technique::Body;

use super::bullets::Bullets;
use super::enemy::{Enemy, WAVES};
use super::help::{Help, MAGNETISM, PREDICTIVE_STEERING, PROXIMITY_STEERING};
use super::rules::{
    ARENA_SIZE, BULLET_RADIUS, ROUND_S, Rules, SHIP_RADIUS, SHIP_SPEED, SHIP_START, SHOT_SPEED,
    is_off_screen,
};
use super::tally::Tally;

const FIRE_INTERVAL_S: f32 = 0.125;
/// After a hit, the ship cannot be hurt for this long.
const SHIELD_S: f32 = 0.5;
/// Bullets that have left the screen are cleared this often.
const SWEEP_INTERVAL_S: f32 = 0.2;

/// What the player does during a step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Controls {
    /// The direction in which they steer. A length of 1 or more is full speed.
    pub(super) direction: Vec2,
    /// The point at which they aim.
    pub(super) reticle: Vec2,
    /// Whether they hold the trigger.
    pub(super) firing: bool,
}

/// One of the player's shots.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shot {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    /// The id of the enemy toward which magnetism bends the shot.
    attracted_to: Option<u32>,
}

/// One round: two waves and a boss.
#[derive(Debug, Clone)]
pub(super) struct Arena {
    pub(super) rules: Rules,
    seed: u32,
    /// The ship's centre.
    pub(super) ship: Vec2,
    /// The velocity that steering help added to the ship in the last step.
    pub(super) steering_push: Vec2,
    pub(super) enemies: Vec<Enemy>,
    pub(super) bullets: Bullets,
    pub(super) shots: Vec<Shot>,
    /// The id of the enemy that magnetism picked for the last shot.
    pub(super) locked_on: Option<u32>,
    /// The index of the current wave in [`WAVES`].
    pub(super) wave: usize,
    pub(super) shielded_for_s: f32,
    reloads_in_s: f32,
    sweeps_in_s: f32,
    pub(super) tally: Tally,
}

impl Arena {
    /// Starts a round. `seed` picks the enemies' paths, and when they first fire.
    pub(super) fn new(rules: Rules, seed: u32) -> Self {
        Self {
            rules,
            seed,
            ship: SHIP_START,
            steering_push: Vec2::ZERO,
            enemies: Enemy::spawn_wave(0, seed, rules.enemy_speed).collect(),
            bullets: Bullets::default(),
            shots: Vec::new(),
            locked_on: None,
            wave: 0,
            shielded_for_s: 0.0,
            reloads_in_s: 0.0,
            sweeps_in_s: 0.0,
            tally: Tally { health: rules.ship_health, ..Tally::default() },
        }
    }

    /// Returns whether the boss or the player has died, or time is up.
    pub(super) fn is_over(&self) -> bool {
        self.tally.won || self.tally.health == 0 || self.tally.time_s() >= ROUND_S
    }

    /// Plays one step. It must be short, since hits are tested only at its end.
    pub(super) fn advance(&mut self, step: Duration, controls: Controls, help: &Help) {
        if self.is_over() {
            return;
        }
        let step_s = step.as_secs_f32();
        self.tally.wave_times_s[self.wave] += step_s;
        self.move_ship(step_s, controls.direction, help);
        self.shoot(step_s, controls, help);
        self.advance_shots(step, help);
        self.advance_enemies(step_s, help);
        if self.enemies.is_empty() && self.wave + 1 < WAVES.len() {
            self.wave += 1;
            self.enemies.extend(Enemy::spawn_wave(self.wave, self.seed, self.rules.enemy_speed));
        }
        self.tally.won = self.enemies.is_empty();
    }

    fn move_ship(&mut self, step_s: f32, direction: Vec2, help: &Help) {
        let velocity = direction.clamp_length_max(1.0) * SHIP_SPEED;
        let ship = Body { position: self.ship.into(), velocity: velocity.into() };
        let threats = self.bullets.threats();
        let proximity = PROXIMITY_STEERING.push(ship, threats, help.proximity_steering);
        let predictive = PREDICTIVE_STEERING.push(ship, threats, help.predictive_steering);
        self.steering_push = Vec2::from(proximity) + Vec2::from(predictive);
        let moved = self.ship + (velocity + self.steering_push) * step_s;
        let moved = moved.clamp(Vec2::splat(SHIP_RADIUS), ARENA_SIZE - SHIP_RADIUS);
        self.tally.distance += moved.distance(self.ship);
        self.ship = moved;
    }

    fn shoot(&mut self, step_s: f32, controls: Controls, help: &Help) {
        self.reloads_in_s = self.reloads_in_s.max(0.0) - step_s;
        if !controls.firing || self.reloads_in_s > 0.0 {
            return;
        }
        self.reloads_in_s += FIRE_INTERVAL_S;
        let aim = (controls.reticle - self.ship).normalize_or(Vec2::NEG_Y);
        self.locked_on = if help.magnetism > 0.0 { self.pick_magnet_target(aim) } else { None };
        self.shots.push(Shot {
            position: self.ship,
            velocity: aim * SHOT_SPEED,
            attracted_to: self.locked_on,
        });
        self.tally.shots_fired += 1;
    }

    /// Returns the id of the enemy that attracts a shot along `aim`.
    fn pick_magnet_target(&self, aim: Vec2) -> Option<u32> {
        let targets = self.enemies.iter().map(|enemy| (enemy.id, enemy.position.into()));
        // Nothing in the arena blocks the view.
        let is_visible = |_: &u32| true;
        MAGNETISM.pick(self.ship.into(), aim.into(), targets, self.locked_on, is_visible)
    }

    /// Moves the player's shots, and removes those that hit an enemy or leave the screen.
    fn advance_shots(&mut self, step: Duration, help: &Help) {
        let Self { shots, enemies, tally, .. } = self;
        let step_s = step.as_secs_f32();
        shots.retain_mut(|shot| {
            if let Some(target) = enemies.iter().find(|enemy| Some(enemy.id) == shot.attracted_to) {
                let offset = (target.position - shot.position).into();
                shot.velocity =
                    MAGNETISM.bend(shot.velocity.into(), offset, step, help.magnetism).into();
            }
            shot.position += shot.velocity * step_s;
            let is_hit = |enemy: &Enemy| {
                let hitbox_radius = enemy.radius * help.enemy_hitbox_factor;
                enemy.position.distance_squared(shot.position) < hitbox_radius.powi(2)
            };
            let Some(index) = enemies.iter().position(is_hit) else {
                return !is_off_screen(shot.position);
            };
            tally.shots_hit += 1;
            enemies[index].health -= 1;
            if enemies[index].health == 0 {
                enemies.remove(index);
                tally.kills += 1;
            }
            false
        });
    }

    /// Moves the enemies and their bullets, and hurts the ship if a bullet touches it.
    fn advance_enemies(&mut self, step_s: f32, help: &Help) {
        let now_s = self.tally.time_s();
        let ship = self.ship;
        let reach = help.ship_radius + BULLET_RADIUS;
        for enemy in &mut self.enemies {
            enemy.advance(step_s, ship, |from, velocity| self.bullets.fire(now_s, from, velocity));
        }
        self.shielded_for_s -= step_s;
        let is_ship_touched = self.bullets.advance(step_s, ship, reach);
        if is_ship_touched && self.shielded_for_s <= 0.0 {
            self.bullets.remove_if(|bullet| bullet.distance_squared(ship) < reach * reach);
            self.tally.health -= 1;
            self.shielded_for_s = SHIELD_S;
            self.tally.hits_taken += 1;
        }
        self.sweeps_in_s -= step_s;
        if self.sweeps_in_s <= 0.0 {
            self.bullets.remove_if(is_off_screen);
            self.sweeps_in_s = SWEEP_INTERVAL_S;
        }
    }
}

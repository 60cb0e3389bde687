//! How the target moves, and how shots are judged.
//!
//! Positions are in metres on the wall, from the point straight ahead of the player.

use std::time::Duration;

use glam::{DVec2, Vec3};
use lagfair::technique::{Reticle, Timeline, turn_toward};
use lagfair_players::Dice;

use super::help::{Help, TIME_WARP};
use super::rules::Rules;
use crate::trials::{GAME_STREAM, TIME_TOLERANCE_S};

/// The paper's wall is 150 m wide and 100 m high.
const HALF_WALL_M: DVec2 = DVec2::new(75.0, 50.0);
/// Targets appear within about 25 degrees to each side, and 12 degrees up or down. These are the
/// tangents of those angles.
const SPAWN_TANGENTS: DVec2 = DVec2::new(0.47, 0.21);
/// Friction and adhesion are at full strength within this many target widths of its centre.
const STICKY_INNER_WIDTHS: f64 = 0.5;
/// Friction and adhesion fade to nothing at this many target widths from its centre.
const STICKY_OUTER_WIDTHS: f64 = 3.0;

/// A shooting range with one target.
#[derive(Debug, Clone)]
pub(super) struct ShootingRange {
    rules: Rules,
    crosshair: DVec2,
    target: DVec2,
    /// The target's velocity to the right, in m/s.
    target_velocity: f64,
    target_reverses_in_s: f64,
    target_spawned_s: f64,
    weapon_ready_in_s: f64,
    targets_hit: u32,
    now_s: f64,
    /// Recent vectors from the crosshair to the target. They are recorded only for time warp.
    past_offsets: Timeline<[f64; 2]>,
    dice: Dice,
}

impl ShootingRange {
    /// Creates a range with its first target. `seed` picks where the targets appear.
    pub(super) fn new(rules: Rules, seed: u32) -> Self {
        let mut range = Self {
            rules,
            crosshair: DVec2::ZERO,
            target: DVec2::ZERO,
            target_velocity: 0.0,
            target_reverses_in_s: 0.0,
            target_spawned_s: 0.0,
            weapon_ready_in_s: 0.0,
            targets_hit: 0,
            now_s: 0.0,
            past_offsets: TIME_WARP.timeline(),
            dice: Dice::new(seed, GAME_STREAM),
        };
        range.spawn_target();
        range
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Returns the point on the wall at which the player aims.
    pub(super) fn crosshair(&self) -> DVec2 {
        self.crosshair
    }

    /// Returns the target's centre.
    pub(super) fn target(&self) -> DVec2 {
        self.target
    }

    pub(super) fn targets_hit(&self) -> u32 {
        self.targets_hit
    }

    /// Lets `length_s` pass, during which the player moves the crosshair by `travel`.
    #[inline(always)]
    pub(super) fn advance(&mut self, length_s: f64, mut travel: DVec2, help: &Help) {
        let previous_target = self.target;
        self.move_target(length_s);
        if help.friction > 0.0 || help.adhesion > 0.0 {
            travel = self.sticky_travel(travel, previous_target, help);
        }
        self.crosshair = (self.crosshair + travel).clamp(-HALF_WALL_M, HALF_WALL_M);
        self.now_s += length_s;
        self.weapon_ready_in_s -= length_s;
        if !help.rewind.is_zero() {
            self.record_offset();
        }
    }

    /// Fires, and returns whether the shot hit. Returns `None` if the weapon is not ready.
    pub(super) fn fire(&mut self, help: &Help) -> Option<bool> {
        if self.weapon_ready_in_s > TIME_TOLERANCE_S {
            return None;
        }
        self.weapon_ready_in_s = self.rules.fire_interval_s;
        let miss_m = self.judged_offset(help).map(|offset| self.miss_distance(offset, help));
        let hit = miss_m.is_some_and(|miss_m| miss_m <= help.hitbox_m / 2.0);
        if hit {
            self.targets_hit += 1;
            self.spawn_target();
        }
        Some(hit)
    }

    /// Returns how far the crosshair moves under friction and adhesion, if the player moves it by
    /// `travel`.
    fn sticky_travel(&self, travel: DVec2, previous_target: DVec2, help: &Help) -> DVec2 {
        let reticle = Reticle {
            inner: (STICKY_INNER_WIDTHS * self.rules.target_size_m) as f32,
            outer: (STICKY_OUTER_WIDTHS * self.rules.target_size_m) as f32,
        };
        let input = travel.as_vec2().into();
        let to_target = (previous_target - self.crosshair).as_vec2().into();
        let target_travel = (self.target - previous_target).as_vec2().into();
        let helped = reticle.travel(input, to_target, target_travel, help.friction, help.adhesion);
        helped.map(f64::from).into()
    }

    fn record_offset(&mut self) {
        let offset = self.target - self.crosshair;
        self.past_offsets.record(Duration::from_secs_f64(self.now_s), offset.into());
    }

    #[inline]
    fn move_target(&mut self, mut length_s: f64) {
        while length_s >= self.target_reverses_in_s {
            self.target.x += self.target_velocity * self.target_reverses_in_s;
            length_s -= self.target_reverses_in_s;
            self.target_velocity = -self.target_velocity;
            self.target_reverses_in_s = self.rules.reverse_s;
        }
        self.target.x += self.target_velocity * length_s;
        self.target_reverses_in_s -= length_s;
    }

    /// Returns the vector from the crosshair to the target, by which a shot is judged.
    ///
    /// Returns `None` if time warp goes back to before this target appeared.
    fn judged_offset(&self, help: &Help) -> Option<DVec2> {
        let present = self.target - self.crosshair;
        if help.rewind.is_zero() {
            return Some(present);
        }
        let judged_s = self.now_s - help.rewind.as_secs_f64();
        if judged_s < self.target_spawned_s {
            return None;
        }
        let past = self.past_offsets.at(Duration::from_secs_f64(judged_s));
        Some(past.map_or(present, DVec2::from))
    }

    /// Returns how far from the target's centre a shot lands, after magnetism has bent it.
    ///
    /// The hitbox is square, so this is the larger of the distances across and down.
    fn miss_distance(&self, offset: DVec2, help: &Help) -> f64 {
        if help.bend == 0.0 {
            return offset.abs().max_element();
        }
        let aim = (self.target - offset).extend(self.rules.distance_m).as_vec3();
        let target = self.target.extend(self.rules.distance_m).as_vec3();
        let bent = Vec3::from(turn_toward(aim.into(), target.into(), help.bend));
        let impact = bent * (target.z / bent.z);
        (impact - target).abs().max_element().into()
    }

    fn spawn_target(&mut self) {
        self.target_spawned_s = self.now_s;
        self.past_offsets.clear();
        let limit = (SPAWN_TANGENTS * self.rules.distance_m).min(HALF_WALL_M / 2.0);
        self.target.x = self.dice.between(-limit.x..limit.x);
        self.target.y = self.dice.between(-limit.y..limit.y);
        self.target_velocity = self.rules.target_speed.copysign(self.dice.between(-1.0..1.0));
        // The first turn comes at any point of the cycle, as though the target had been moving.
        self.target_reverses_in_s = self.dice.between(0.0..self.rules.reverse_s);
    }
}

//! How tanks drive, shoot, die and return.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::Vec2;
use lagfair::technique::{Magnetism, Timeline};
use lagfair_players::Dice;

use super::field::Field;
use super::rules::{
    MAX_TANKS, PLAYER, RELOAD_S, RESPAWN_S, Rules, TICK, TICK_S, TIME_WARP, TURN_RATE, TankSpec,
};
use super::tally::Tally;
use crate::trials::GAME_STREAM;

const MAGNETISM: Magnetism =
    Magnetism { cone: 0.35, range: 1000.0, turn_rate: 0.6, hysteresis: 0.0 };
/// A tank respawns at least this many metres from every enemy, if a few tries find such a place.
const SAFE_DISTANCE: f32 = 150.0;
const MAX_SPAWN_TRIES: usize = 10;

/// Where a tank or a shot is, and which way it points.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Pose {
    pub(super) position: Vec2,
    /// This is a unit vector.
    pub(super) heading: Vec2,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Tank {
    pub(super) team: usize,
    pub(super) spec: TankSpec,
    pub(super) pose: Pose,
    pub(super) velocity: Vec2,
    /// This is `None` while the tank is alive.
    pub(super) respawns_in_s: Option<f32>,
    /// The tank can fire when this is zero or less.
    pub(super) reloads_in_s: f32,
    pub(super) tally: Tally,
}

impl Tank {
    #[inline]
    pub(super) fn is_alive(&self) -> bool {
        self.respawns_in_s.is_none()
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Shot {
    /// The index of the tank that fired the shot.
    pub(super) owner: usize,
    pub(super) pose: Pose,
    /// How much further the shot can go before its time is up.
    range_left: f32,
    /// How much further it goes on its present heading, given the walls as well as its range.
    clear_distance: f32,
    /// The index of the tank toward which magnetism bends the shot.
    attracted_to: Option<usize>,
}

/// Every tank's pose at one tick, or `None` for a tank that was dead.
type Snapshot = [Option<Pose>; MAX_TANKS];

/// The field, with its tanks and shots.
#[derive(Debug, Clone)]
pub(super) struct Battle {
    pub(super) field: Field,
    pub(super) tanks: Vec<Tank>,
    pub(super) shots: Vec<Shot>,
    /// The time since the battle began.
    pub(super) now: Duration,
    /// Recent snapshots. They are recorded only while the player has time warp.
    history: Timeline<Snapshot>,
    dice: Dice,
}

impl Battle {
    /// Starts a battle. `seed` picks the map, and where the tanks spawn.
    pub(super) fn new(rules: &Rules, seed: u32) -> Self {
        let mut dice = Dice::new(seed, GAME_STREAM);
        let unspawned_tank = |index| Tank {
            team: index % rules.teams.max(1),
            spec: rules.base_spec(),
            pose: Pose::default(),
            velocity: Vec2::ZERO,
            respawns_in_s: Some(0.0),
            reloads_in_s: 0.0,
            tally: Tally::default(),
        };
        let mut battle = Self {
            field: Field::random(&mut dice),
            tanks: (0..rules.tanks.clamp(1, MAX_TANKS)).map(unspawned_tank).collect(),
            shots: Vec::new(),
            now: Duration::ZERO,
            history: TIME_WARP.timeline(),
            dice,
        };
        for index in 0..battle.tanks.len() {
            battle.spawn(index);
        }
        battle
    }

    /// Returns the living tanks that are not in `team`, each with its index.
    #[inline]
    pub(super) fn enemies_of(&self, team: usize) -> impl Iterator<Item = (usize, &Tank)> {
        self.tanks.iter().enumerate().filter(move |(_, tank)| tank.is_alive() && tank.team != team)
    }

    /// Drives a tank for one tick. Both controls run from -1 to 1.
    #[inline]
    pub(super) fn drive(&mut self, index: usize, throttle: f32, turn: f32) {
        let tank = &mut self.tanks[index];
        if !tank.is_alive() {
            return;
        }
        let Pose { position, heading } = tank.pose;
        let turned = heading + heading.perp() * (turn * TURN_RATE * TICK_S);
        // One step of Newton's method keeps the heading a unit vector, without a square root.
        let heading = turned * (1.5 - 0.5 * turned.length_squared());
        let moved = self.field.slide(position, heading * (throttle * tank.spec.speed * TICK_S));
        tank.pose = Pose { position: moved, heading };
        tank.velocity = (moved - position) * (1.0 / TICK_S);
    }

    /// Returns whether a tank has a shot to fire, and if so starts its reload.
    pub(super) fn pull_trigger(&mut self, index: usize) -> bool {
        let tank = &mut self.tanks[index];
        let is_ready = tank.is_alive() && tank.reloads_in_s <= 0.0;
        if is_ready {
            tank.reloads_in_s = RELOAD_S;
        }
        is_ready
    }

    /// Launches a shot of the tank `owner`, unless that tank has died.
    ///
    /// The shot starts at `fired_from`, or else at the tank. Its order arrived `overdue` before
    /// this tick, and time warp starts it earlier still, so the shot first flies until it has
    /// caught up.
    pub(super) fn launch_shot(
        &mut self,
        owner: usize,
        fired_from: Option<Pose>,
        overdue: Duration,
    ) {
        let tank = self.tanks[owner];
        if !tank.is_alive() {
            return;
        }
        let mut shot_time = self.now.saturating_sub(overdue + tank.spec.rewind);
        let rewound_pose = || self.rewound_snapshot(&tank, shot_time)?[owner];
        let pose = fired_from.or_else(rewound_pose).unwrap_or(tank.pose);
        let range = tank.spec.shot_speed * RELOAD_S;
        let mut shot = Shot {
            owner,
            pose,
            range_left: range,
            clear_distance: self.field.clear_distance(pose.position, pose.heading, range),
            attracted_to: self.pick_magnet_target(&tank, pose),
        };
        self.tanks[owner].tally.shots += 1;

        while shot_time < self.now {
            let step = TICK.min(self.now - shot_time);
            shot_time += step;
            let poses = self.rewound_snapshot(&tank, shot_time).unwrap_or_else(|| self.snapshot());
            if !self.move_shot(&mut shot, step, |index, _| Some(poses[index]?.position)) {
                return;
            }
        }
        self.shots.push(shot);
    }

    /// Ends a tick: shots fly, guns reload, and the dead return.
    #[inline]
    pub(super) fn advance(&mut self) {
        self.now += TICK;
        for index in (0..self.shots.len()).rev() {
            let mut shot = self.shots[index];
            if self.move_shot(&mut shot, TICK, |_, tank| Some(tank.pose.position)) {
                self.shots[index] = shot;
            } else {
                self.shots.swap_remove(index);
            }
        }
        for index in 0..self.tanks.len() {
            let tank = &mut self.tanks[index];
            tank.reloads_in_s -= TICK_S;
            if let Some(left_s) = &mut tank.respawns_in_s {
                *left_s -= TICK_S;
                if *left_s <= 0.0 {
                    self.spawn(index);
                }
            }
        }
        if !self.tanks[PLAYER].spec.rewind.is_zero() {
            self.history.record(self.now, self.snapshot());
        }
    }

    fn snapshot(&self) -> Snapshot {
        std::array::from_fn(|index| {
            let tank = self.tanks.get(index)?;
            tank.is_alive().then_some(tank.pose)
        })
    }

    /// Returns the last snapshot up to `time`, if `shooter` has time warp and there is one.
    fn rewound_snapshot(&self, shooter: &Tank, time: Duration) -> Option<Snapshot> {
        if shooter.spec.rewind.is_zero() {
            return None;
        }
        self.history.around(time).map(|(before, ..)| *before)
    }

    /// Returns the index of the visible enemy that attracts a shot which starts at `pose`.
    fn pick_magnet_target(&self, shooter: &Tank, pose: Pose) -> Option<usize> {
        if shooter.spec.magnetism <= 0.0 {
            return None;
        }
        let enemies = self.enemies_of(shooter.team);
        let targets = enemies.map(|(index, tank)| (index, tank.pose.position.into()));
        let is_visible = |&index: &usize| {
            self.field.building_between(pose.position, self.tanks[index].pose.position).is_none()
        };
        MAGNETISM.pick(pose.position.into(), pose.heading.into(), targets, None, is_visible)
    }

    /// Moves a shot for one step, and destroys any tank that it hits. Returns whether it flies on.
    ///
    /// `locate` says where each tank counts as being, which under time warp is where it once was.
    #[inline]
    fn move_shot(
        &mut self,
        shot: &mut Shot,
        step: Duration,
        locate: impl Fn(usize, &Tank) -> Option<Vec2>,
    ) -> bool {
        let spec = self.tanks[shot.owner].spec;
        let Pose { position, mut heading } = shot.pose;
        if let Some(target) = shot.attracted_to
            && self.tanks[target].is_alive()
        {
            let offset = self.tanks[target].pose.position - position;
            heading = MAGNETISM.bend(heading.into(), offset.into(), step, spec.magnetism).into();
            shot.clear_distance = self.field.clear_distance(position, heading, shot.range_left);
        }

        let travel = (spec.shot_speed * step.as_secs_f32()).min(shot.clear_distance);
        let is_hit = |(index, tank): (usize, &Tank)| {
            let Some(centre) = locate(index, tank) else { return false };
            let reach = tank.spec.hit_radius + spec.shot_radius;
            passes_within(heading, travel, centre - position, reach)
                && index != shot.owner
                && tank.is_alive()
        };
        if let Some(victim) = self.tanks.iter().enumerate().position(is_hit) {
            self.destroy(victim, shot.owner);
            return false;
        }
        shot.pose = Pose { position: position + heading * travel, heading };
        shot.range_left -= travel;
        shot.clear_distance -= travel;
        shot.clear_distance > 0.0
    }

    fn destroy(&mut self, victim: usize, killer: usize) {
        self.tanks[victim].respawns_in_s = Some(RESPAWN_S);
        if self.tanks[victim].team == self.tanks[killer].team {
            self.tanks[killer].tally.team_kills += 1;
            self.tanks[victim].tally.team_deaths += 1;
        } else {
            self.tanks[killer].tally.kills += 1;
            self.tanks[victim].tally.deaths += 1;
        }
    }

    /// Brings a tank to life at a random place, with its gun loaded.
    fn spawn(&mut self, index: usize) {
        let team = self.tanks[index].team;
        let mut position = self.field.random_free_position(&mut self.dice);
        for _ in 1..MAX_SPAWN_TRIES {
            let is_near = |enemy: &Tank| enemy.pose.position.distance(position) < SAFE_DISTANCE;
            if !self.enemies_of(team).any(|(_, enemy)| is_near(enemy)) {
                break;
            }
            position = self.field.random_free_position(&mut self.dice);
        }
        let heading = Vec2::from_angle(self.dice.between_f32(0.0..TAU));
        let tank = &mut self.tanks[index];
        tank.pose = Pose { position, heading };
        tank.velocity = Vec2::ZERO;
        tank.respawns_in_s = None;
        tank.reloads_in_s = 0.0;
    }
}

/// Returns whether a shot that goes `travel` along `heading` comes within `reach` of the point that
/// lies `offset` from its start.
#[inline]
fn passes_within(heading: Vec2, travel: f32, offset: Vec2, reach: f32) -> bool {
    // This cheap test rules out most tanks, which are far from the shot's line.
    if heading.perp_dot(offset).abs() >= reach {
        return false;
    }
    let nearest = heading * heading.dot(offset).clamp(0.0, travel.max(0.0));
    (offset - nearest).length_squared() < reach * reach
}

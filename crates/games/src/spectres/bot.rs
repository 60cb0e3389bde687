//! The simulated player of Spectres.

use std::collections::VecDeque;

use glam::{DVec2, Vec2};
use lagfair::trial::Trial;
use lagfair_players::{Aimer, Dodger, Ship, Sight, Target};

use super::arena::{Arena, Controls};
use super::enemy::Enemy;
use super::rules::{ARENA_SIZE, BULLET_RADIUS, SHIP_RADIUS, SHIP_SPEED, SHIP_START, SHOT_SPEED};
use crate::mouse::{DelayedMouse, TICK_S};
use crate::simulated_delay::SimulatedDelay;
use crate::trials::SimulatedPlayer;

/// A simulated person who aims with the mouse and dodges with the keys.
pub(super) struct Bot {
    aimer: Aimer,
    mouse: DelayedMouse,
    reticle: DVec2,
    /// The enemy at which they shoot until it dies.
    target_id: Option<u32>,
    /// They hold the trigger from their first shot on.
    firing: bool,
    dodger: Dodger,
    key_delay: SimulatedDelay,
    /// The time from something happening until their key press leaves their machine.
    response_s: f64,
    /// A new bullet goes unnoticed for this long.
    notice_s: f32,
    now_s: f64,
    next_dodge_s: f64,
    pending_keys: VecDeque<KeyChange>,
    /// The direction of the keys that the game last received.
    keys: Vec2,
}

/// A change of the direction keys that is on its way to the game.
struct KeyChange {
    arrives_s: f64,
    direction: Vec2,
}

impl Bot {
    /// Creates the player whom `trial` names.
    pub(super) fn new(trial: &Trial) -> Self {
        let SimulatedPlayer { person, seed } = SimulatedPlayer::for_trial(trial);
        let latency_s = trial.latency_ms / 1000.0;
        let dodger = Dodger::new(&person, latency_s, seed);
        Self {
            aimer: Aimer::new(&person, latency_s, TICK_S, seed),
            mouse: DelayedMouse::for_trial(trial, person.aiming.local_delay_s),
            reticle: (ARENA_SIZE / 2.0).into(),
            target_id: None,
            firing: false,
            response_s: dodger.perception_s() + person.aiming.local_delay_s,
            notice_s: (person.timing.reaction_s - dodger.perception_s()) as f32,
            dodger,
            key_delay: SimulatedDelay::for_trial(trial),
            now_s: 0.0,
            next_dodge_s: 0.0,
            pending_keys: VecDeque::new(),
            keys: Vec2::ZERO,
        }
    }

    /// Plays one tick, and returns the controls that reach the game during it.
    #[inline]
    pub(super) fn tick(&mut self, arena: &Arena) -> Controls {
        let sight = Sight { cursor: self.reticle.into(), target: self.target(arena) };
        for segment in self.mouse.tick(self.aimer.step(sight)) {
            self.reticle = (self.reticle + segment.travel).clamp(DVec2::ZERO, ARENA_SIZE.into());
            self.firing |= segment.fire;
        }
        if self.now_s >= self.next_dodge_s {
            self.dodge(arena);
        }
        self.now_s += TICK_S;
        let direction = self.receive_keys();
        Controls { direction, reticle: self.reticle.as_vec2(), firing: self.firing }
    }

    /// Returns the mean direction of the keys that the game had during the tick that just ended.
    ///
    /// A change counts for the share of the tick after its arrival, so that even a latency of less
    /// than a tick has an effect.
    #[inline]
    fn receive_keys(&mut self) -> Vec2 {
        let mut mean = self.keys;
        while let Some(change) = self.pending_keys.pop_front_if(|next| next.arrives_s < self.now_s)
        {
            let share_of_tick = ((self.now_s - change.arrives_s) / TICK_S).min(1.0) as f32;
            mean += (change.direction - self.keys) * share_of_tick;
            self.keys = change.direction;
        }
        mean
    }

    /// Picks an enemy, and returns the point ahead of it where a shot would meet it.
    #[inline]
    fn target(&mut self, arena: &Arena) -> Option<Target> {
        let from_reticle = |enemy: &Enemy| enemy.position.distance_squared(self.reticle.as_vec2());
        let nearest =
            || arena.enemies.iter().min_by(|a, b| from_reticle(a).total_cmp(&from_reticle(b)));
        let current = arena.enemies.iter().find(|enemy| Some(enemy.id) == self.target_id);
        let enemy = current.or_else(nearest)?;
        self.target_id = Some(enemy.id);
        let flight_s = enemy.position.distance(arena.ship) / SHOT_SPEED;
        let ahead = enemy.position + enemy.velocity * flight_s;
        Some(Target {
            id: enemy.id,
            position: ahead.as_dvec2().into(),
            radius: enemy.radius.into(),
        })
    }

    /// Decides which keys to hold next, and sends them.
    fn dodge(&mut self, arena: &Arena) {
        let ship = Ship {
            position: arena.ship.into(),
            speed: SHIP_SPEED,
            reach: SHIP_RADIUS + BULLET_RADIUS,
            home: SHIP_START.into(),
        };
        let noticed = arena.bullets.fired_by(arena.tally.time_s() - self.notice_s);
        let hold = self.dodger.decide(ship, noticed);
        let arrives_s = self.key_delay.send(self.now_s + self.response_s);
        self.pending_keys.push_back(KeyChange { arrives_s, direction: hold.direction.into() });
        self.next_dodge_s += hold.length_s;
    }
}

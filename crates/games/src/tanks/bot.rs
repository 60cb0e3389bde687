//! A bot after BZFlag's. It hunts the nearest enemy, leads its shots, and dodges.

use std::collections::VecDeque;

use glam::Vec2;

use super::battle::{Battle, Pose, Tank};
use super::orders::Order;
use super::rules::{HIT_RADIUS, RELOAD_S, TICK_S, TURN_RATE};

/// Like BZFlag's bots, this one picks the nearest enemy about once a second.
const RETARGET_TICKS: u32 = 67;
/// The route round buildings is planned again this often.
const REPLAN_TICKS: u32 = 20;
/// Each bot's clock starts this far ahead of the one before, so that they plan on different ticks.
const STAGGER_TICKS: u32 = 7;
/// Like BZFlag's bots, this one dodges shots within this many metres.
const DODGE_RANGE: f32 = 150.0;
/// A shot is heading at a tank when the cosine of the angle between them is above this.
const DODGE_MIN_COSINE: f32 = 0.97;
/// After finding its line of fire blocked, a bot waits this long to look again.
const BLOCKED_TICKS: u32 = 6;
/// A bot changes between forward and reverse only once its goal is past its side by an angle with
/// this tangent. Without that, it would keep changing its mind.
const REVERSE_HYSTERESIS: f32 = 0.15;

/// Equal bots can chase each other in a circle for ever. To break that up, a bot pauses after it
/// has hunted one tank for this many ticks, which is 30 seconds.
const STALEMATE_TICKS: u32 = 2000;
/// A pause lasts two, three or four times this long, so that two bots seldom start again together.
const PAUSE_UNIT_TICKS: u32 = 130;

/// What a bot knows of another tank.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sighting {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
}

/// The settings that all the bots in a battle share.
#[derive(Debug, Clone, Copy)]
pub(super) struct BotSettings {
    pub(super) tank_length: f32,
    /// A bot fires when it expects to miss by less than this many tank lengths.
    pub(super) fire_threshold: f32,
    /// The share of its delay that a bot allows for.
    pub(super) adaptation: f32,
}

/// The driver of one tank.
#[derive(Debug, Clone)]
pub(super) struct Bot {
    /// The index of the bot's own tank.
    index: usize,
    settings: BotSettings,
    /// How much further into the future it pictures its target than its shot's flight needs.
    extra_lead_s: f32,
    /// How late its steering takes effect.
    steering_delay_s: f32,
    ticks: u32,
    /// The index of the tank that it hunts.
    target: Option<usize>,
    /// The point to head for first, if a building is in the way.
    waypoint: Option<Vec2>,
    /// How long it has hunted its target since its last pause.
    hunted_ticks: u32,
    is_reversing: bool,
    holds_fire_until_tick: u32,
    /// The turns that it has ordered, and believes have yet to take effect.
    pending_turns: VecDeque<f32>,
    pending_turns_sum: f32,
}

impl Bot {
    /// Creates the bot of the tank with this index.
    pub(super) fn new(index: usize, settings: BotSettings) -> Self {
        Self {
            index,
            settings,
            extra_lead_s: 0.0,
            steering_delay_s: 0.0,
            ticks: index as u32 * STAGGER_TICKS,
            target: None,
            waypoint: None,
            hunted_ticks: 0,
            is_reversing: false,
            holds_fire_until_tick: 0,
            pending_turns: VecDeque::new(),
            pending_turns_sum: 0.0,
        }
    }

    /// Tells the bot how late its shots and its steering take effect, and how far into the future
    /// it is shown the other tanks.
    pub(super) fn set_delays(
        &mut self,
        shot_delay_s: f32,
        steering_delay_s: f32,
        reckoning_s: f32,
    ) {
        self.extra_lead_s = self.settings.adaptation * shot_delay_s + reckoning_s;
        self.steering_delay_s = steering_delay_s;
    }

    /// Returns the order for this tick. `sight` says what the bot knows of the tank with an index.
    #[inline]
    pub(super) fn decide(&mut self, battle: &Battle, sight: impl Fn(usize) -> Sighting) -> Order {
        self.ticks += 1;
        let own = &battle.tanks[self.index];
        let mut order = Order::default();
        if !own.is_alive() {
            self.target = None;
            self.holds_fire_until_tick = 0;
        } else if let Some(target) = self.update_plan(battle, own) {
            order = self.hunt(battle, own, sight(target));
        }
        self.remember_turn(order.turn);
        order
    }

    /// Picks a target and a route to it, each now and then. Returns the target's index.
    #[inline]
    fn update_plan(&mut self, battle: &Battle, own: &Tank) -> Option<usize> {
        let previous = self.target;
        let needs_target = previous.is_none_or(|target| !battle.tanks[target].is_alive());
        if needs_target || self.ticks.is_multiple_of(RETARGET_TICKS) {
            let distance = |tank: &Tank| tank.pose.position.distance_squared(own.pose.position);
            let enemies = battle.enemies_of(own.team);
            let nearest = enemies.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
            self.target = nearest.map(|(index, _)| index);
        }
        let is_new_target = self.target != previous;
        if needs_target || is_new_target {
            self.hunted_ticks = 0;
        }
        let target = self.target?;
        if is_new_target || self.ticks.is_multiple_of(REPLAN_TICKS) {
            let goal = battle.tanks[target].pose.position;
            self.waypoint = battle.field.waypoint(own.pose.position, goal);
        }
        Some(target)
    }

    /// Returns the order that chases `target` and shoots at it, unless a shot must be dodged.
    #[inline]
    fn hunt(&mut self, battle: &Battle, own: &Tank, target: Sighting) -> Order {
        let pose = self.predicted_pose(own);
        let aim = self.lead_target(pose.position, target, own.spec.shot_speed);
        let dodge = self.dodge_direction(battle, own.pose);
        let to_waypoint = self.waypoint.map(|waypoint| waypoint - pose.position);
        let wanted = dodge.or(to_waypoint).unwrap_or(aim);
        let ahead = pose.heading.dot(wanted);
        let aside = pose.heading.perp_dot(wanted);

        // It backs up while it turns to face something that is behind it.
        let margin = REVERSE_HYSTERESIS * aside.abs();
        let reverse_threshold = if self.is_reversing { margin } else { -margin };
        self.is_reversing = dodge.is_none() && ahead < reverse_threshold;

        let turn = if ahead > 0.0 {
            // Steering that acts late must be gentler, or the tank would swing from side to side.
            let settling_s = TICK_S + self.steering_delay_s;
            (aside / (ahead * TURN_RATE * settling_s)).clamp(-1.0, 1.0)
        } else {
            aside.signum()
        };
        let fire = self.should_fire(battle, own, pose, aim);
        Order { throttle: self.next_throttle(), turn, fire }
    }

    /// Returns the vector from `position` to where a shot would meet `target`.
    #[inline]
    fn lead_target(&self, position: Vec2, target: Sighting, shot_speed: f32) -> Vec2 {
        let offset = target.position + target.velocity * self.extra_lead_s - position;
        let after_flight = |distance: f32| offset + target.velocity * (distance / shot_speed);
        // The time of flight depends on the answer, so a first guess is refined once.
        let first_guess = after_flight(offset.length());
        after_flight(first_guess.length())
    }

    /// Counts one more tick of hunting, and returns the throttle for it.
    #[inline]
    fn next_throttle(&mut self) -> f32 {
        let pause_ticks = PAUSE_UNIT_TICKS * (2 + self.index as u32 % 3);
        self.hunted_ticks = (self.hunted_ticks + 1) % (STALEMATE_TICKS + pause_ticks);
        if self.hunted_ticks >= STALEMATE_TICKS {
            0.0
        } else if self.is_reversing {
            -1.0
        } else {
            1.0
        }
    }

    /// Returns the direction across the path of a shot that is heading at the tank, if one is.
    #[inline]
    fn dodge_direction(&self, battle: &Battle, pose: Pose) -> Option<Vec2> {
        let shot = battle.shots.iter().find(|shot| {
            // This runs for every bot and shot on every tick. It therefore compares squares to
            // avoid a square root, and uses `&` to avoid branches.
            let offset = pose.position - shot.pose.position;
            let distance_squared = offset.length_squared();
            let along = shot.pose.heading.dot(offset);
            let is_near = distance_squared < DODGE_RANGE * DODGE_RANGE;
            let is_heading_here =
                along * along.abs() > DODGE_MIN_COSINE * DODGE_MIN_COSINE * distance_squared;
            is_near & is_heading_here & (shot.owner != self.index)
        })?;
        // Of the two ways across, it takes the one that needs less of a turn.
        let across = shot.pose.heading.perp();
        Some(across * across.dot(pose.heading).signum())
    }

    /// Returns whether to fire from `pose` at the point that lies `aim` away.
    #[inline]
    fn should_fire(&mut self, battle: &Battle, own: &Tank, pose: Pose, aim: Vec2) -> bool {
        let BotSettings { tank_length, fire_threshold, .. } = self.settings;
        let distance = pose.heading.dot(aim);
        let aside = pose.heading.perp_dot(aim).abs();
        // The expected miss is the angle off target, `aside / distance`, times the distance from
        // the muzzle to the target's hull. Both sides are multiplied by `distance`.
        let is_on_target = distance > 0.0
            && aside * (distance - tank_length) < fire_threshold * tank_length * distance;
        if !is_on_target
            || own.reloads_in_s > 0.0
            || self.ticks < self.holds_fire_until_tick
            || distance > own.spec.shot_speed * RELOAD_S
        {
            return false;
        }
        let is_clear = self.is_line_of_fire_clear(battle, own.team, pose, distance);
        // After firing, it waits until the order has had time to arrive.
        let order_ticks = (self.steering_delay_s / TICK_S) as u32 + 1;
        self.holds_fire_until_tick =
            self.ticks + if is_clear { order_ticks } else { BLOCKED_TICKS };
        is_clear
    }

    /// Returns whether no teammate or building lies within `distance` straight ahead.
    fn is_line_of_fire_clear(
        &self,
        battle: &Battle,
        team: usize,
        pose: Pose,
        distance: f32,
    ) -> bool {
        let Pose { position, heading } = pose;
        let is_in_the_way = |tank: &Tank| {
            let offset = tank.pose.position - position;
            (0.0..distance).contains(&heading.dot(offset))
                && heading.perp_dot(offset).abs() < HIT_RADIUS
        };
        let endangers_teammate = battle.tanks.iter().enumerate().any(|(index, tank)| {
            tank.team == team && index != self.index && tank.is_alive() && is_in_the_way(tank)
        });
        !endangers_teammate && battle.field.cast_ray(position, heading, distance).is_none()
    }

    /// Returns where the bot believes that its tank will be when an order given now takes effect.
    #[inline]
    fn predicted_pose(&self, own: &Tank) -> Pose {
        if self.pending_turns.is_empty() {
            return own.pose;
        }
        let pending_s = self.pending_turns.len() as f32 * TICK_S;
        let rotation = Vec2::from_angle(self.pending_turns_sum * TURN_RATE * TICK_S);
        Pose {
            position: own.pose.position + own.velocity * pending_s,
            heading: rotation.rotate(own.pose.heading),
        }
    }

    /// Records this tick's turn, and forgets those that the bot believes have taken effect.
    #[inline]
    fn remember_turn(&mut self, turn: f32) {
        let believed_delay_s = self.settings.adaptation * self.steering_delay_s;
        if believed_delay_s > 0.0 || !self.pending_turns.is_empty() {
            self.pending_turns.push_back(turn);
            self.pending_turns_sum += turn;
            while self.pending_turns.len() as f32 * TICK_S > believed_delay_s {
                self.pending_turns_sum -= self.pending_turns.pop_front().unwrap_or_default();
            }
        }
    }
}

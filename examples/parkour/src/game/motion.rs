//! How the climber's velocity answers the controls, before anything is hit.

use bevy::prelude::*;

use super::{HAND, Intent, Rope};

/// From where a rope is tied to a climber who holds its knot.
const AT_THE_KNOT: f32 = Rope::LENGTH + HAND.y;
/// Keeps a rider against the wall, in m/s.
const CLING: f32 = 0.5;

/// The constants of movement, in metres and seconds.
#[derive(Resource, Reflect, Debug, Clone)]
#[reflect(Resource)]
pub struct Movement {
    /// On the ground.
    pub run_speed: f32,
    /// Acceleration on the ground.
    pub grip: f32,
    /// Acceleration in the air.
    pub air_control: f32,
    /// Downward.
    pub gravity: f32,
    /// Upward, as a jump starts.
    pub jump_speed: f32,
    /// How long a jump still works after leaving a ledge or a wall.
    pub coyote_time: f32,
    /// How long a jump that was pressed too soon waits for a footing.
    pub jump_buffer: f32,
    /// Along a wall.
    pub ride_speed: f32,
    /// Upward, as a ride starts.
    pub ride_lift: f32,
    /// In place of gravity, on a wall.
    pub ride_gravity: f32,
    /// Away from a wall, in a jump from it.
    pub wall_kick: f32,
    /// The least speed at which a swing starts.
    pub swing_speed: f32,
    /// Up to the knot, after catching a rope from below it.
    pub haul_speed: f32,
    /// Upward, on letting go of a rope.
    pub swing_lift: f32,
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            run_speed: 8.0,
            grip: 60.0,
            air_control: 12.0,
            gravity: 22.0,
            jump_speed: 8.2,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            ride_speed: 9.5,
            ride_lift: 2.5,
            ride_gravity: 5.0,
            wall_kick: 2.5,
            swing_speed: 11.0,
            haul_speed: 4.0,
            swing_lift: 3.0,
        }
    }
}

/// What holds the climber up.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Footing {
    /// A platform.
    #[default]
    Ground,
    /// Nothing.
    Air,
    /// A wall that faces this way.
    Wall(Vec3),
    /// A rope.
    Rope {
        /// Where it is tied.
        anchor: Vec3,
        /// From there to the climber.
        length: f32,
    },
}

/// The climber's movement.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Motion {
    /// In m/s.
    pub velocity: Vec3,
    /// What holds them up now.
    pub footing: Footing,
    /// The footing that they slipped from, and how long ago.
    slipped: Option<(Footing, f32)>,
    /// How long ago a jump was pressed that has yet to happen.
    jump_waited_s: Option<f32>,
}

impl Motion {
    /// Sets the velocity for a step of `seconds` from `at`.
    pub fn accelerate(&mut self, at: Vec3, intent: &Intent, rules: &Movement, seconds: f32) {
        let waited = self.jump_waited_s.map(|s| s + seconds).filter(|&s| s <= rules.jump_buffer);
        self.jump_waited_s = if intent.jumps { Some(0.0) } else { waited };
        // Half a step's leeway rounds the allowance to the nearest step.
        let slipped = self.slipped.map(|(footing, s)| (footing, s + seconds));
        self.slipped = slipped.filter(|&(_, s)| s - seconds / 2.0 <= rules.coyote_time);
        if self.jump_waited_s.is_some() {
            self.jump(rules);
        }

        let (way, level) = (intent.direction(), self.velocity.with_y(0.0));
        self.velocity = match self.footing {
            Footing::Ground => level.move_towards(way * rules.run_speed, rules.grip * seconds),
            Footing::Air => (level + way * rules.air_control * seconds)
                .clamp_length_max(level.length().max(rules.run_speed))
                .with_y(self.velocity.y - rules.gravity * seconds),
            Footing::Wall(normal) => {
                let along = level.reject_from_normalized(normal);
                let fastest = along.normalize_or_zero() * rules.ride_speed;
                (along.move_towards(fastest, rules.grip * seconds) - normal * CLING)
                    .with_y(self.velocity.y - rules.ride_gravity * seconds)
            }
            Footing::Rope { anchor, length } if intent.holds => {
                let length = length.min((length - rules.haul_speed * seconds).max(AT_THE_KNOT));
                self.footing = Footing::Rope { anchor, length };
                let free = at + (self.velocity - Vec3::Y * rules.gravity * seconds) * seconds;
                (anchor + (free - anchor).clamp_length_max(length) - at) / seconds
            }
            Footing::Rope { .. } => {
                self.footing = Footing::Air;
                self.velocity + Vec3::Y * rules.swing_lift
            }
        };
    }

    fn jump(&mut self, rules: &Movement) {
        let kick = match self.slipped.map_or(self.footing, |(footing, _)| footing) {
            Footing::Ground => Vec3::ZERO,
            Footing::Wall(normal) => normal * (rules.wall_kick + CLING),
            Footing::Air | Footing::Rope { .. } => return,
        };
        self.velocity += kick;
        self.throw(rules.jump_speed);
    }

    /// Sends the climber up at this speed, with no jump left to make.
    pub fn throw(&mut self, speed: f32) {
        *self = Self { velocity: self.velocity.with_y(speed), footing: Footing::Air, ..default() };
    }

    /// Comes down on a platform.
    pub fn land(&mut self) {
        (self.footing, self.slipped, self.velocity.y) = (Footing::Ground, None, 0.0);
    }

    /// Starts or goes on with a ride, if moving fast enough along the wall and not away from it.
    pub fn ride(&mut self, normal: Vec3, rules: &Movement) {
        let along = self.velocity.with_y(0.0).reject_from_normalized(normal);
        let can_ride = along.length() > rules.run_speed / 2.0 && self.velocity.dot(normal) < 1.0;
        if self.footing == Footing::Air && can_ride {
            (self.footing, self.slipped) = (Footing::Wall(normal), None);
            self.velocity.y = rules.ride_lift;
        }
    }

    /// Catches the rope that is tied at `anchor`.
    pub fn catch(&mut self, at: Vec3, anchor: Vec3, rules: &Movement) {
        let level = self.velocity.with_y(0.0);
        let way = level.reject_from(anchor - at).normalize_or_zero();
        *self = Self {
            velocity: way * level.length().max(rules.swing_speed),
            footing: Footing::Rope { anchor, length: at.distance(anchor) },
            ..default()
        };
    }

    /// Loses the ground or the wall, which starts coyote time.
    pub fn slip(&mut self) {
        if matches!(self.footing, Footing::Ground | Footing::Wall(_)) {
            (self.footing, self.slipped) = (Footing::Air, Some((self.footing, 0.0)));
        }
    }
}

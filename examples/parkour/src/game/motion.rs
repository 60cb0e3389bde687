//! How the climber's velocity responds to the controls, before any collision.

use bevy::prelude::*;

use super::{HAND, Intent, Rope};

/// The distance from a rope's anchor to a climber who holds its knot.
const SWING_LENGTH: f32 = Rope::LENGTH + HAND.y;
/// A rider moves toward the wall at this many m/s, to stay against it.
const CLING_SPEED: f32 = 0.5;
/// A climber who is moving away from a wall at this many m/s, or faster, does not start a ride.
const MAX_SPEED_AWAY_FROM_WALL: f32 = 1.0;

/// The constants of movement, in metres and seconds.
#[derive(Resource, Reflect, Debug, Clone)]
#[reflect(Resource)]
pub struct Movement {
    /// The top speed on the ground.
    pub run_speed: f32,
    /// The acceleration on the ground.
    pub grip: f32,
    /// The acceleration in the air.
    pub air_control: f32,
    /// The downward acceleration.
    pub gravity: f32,
    /// The upward speed at the start of a jump.
    pub jump_speed: f32,
    /// How long a jump still works after leaving a ledge or a wall.
    pub coyote_time: f32,
    /// How long a jump that was pressed too soon waits for a footing.
    pub jump_buffer: f32,
    /// The top speed along a wall.
    pub ride_speed: f32,
    /// The upward speed at the start of a wall ride.
    pub ride_lift: f32,
    /// The downward acceleration during a wall ride.
    pub ride_gravity: f32,
    /// The speed away from a wall in a jump from it.
    pub wall_kick: f32,
    /// The least speed at which a swing starts.
    pub swing_speed: f32,
    /// The speed at which a climber who catches a rope below its knot climbs up to it.
    pub haul_speed: f32,
    /// The upward speed that is added on letting go of a rope.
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
    /// The climber stands on a platform.
    #[default]
    Ground,
    /// The climber is in the air.
    Air,
    /// The climber rides a wall that has this normal.
    Wall(Vec3),
    /// The climber hangs from a rope.
    Rope {
        /// The point at which the rope is tied.
        anchor: Vec3,
        /// The distance from the anchor to the climber.
        length: f32,
    },
}

/// The climber's movement.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Motion {
    /// The velocity in m/s.
    pub velocity: Vec3,
    /// What holds them up now.
    pub footing: Footing,
    /// The last slip, for as long as coyote time allows a jump after it.
    slip: Option<Slip>,
    /// How long ago a jump was pressed that has yet to happen.
    jump_waited_s: Option<f32>,
}

/// The loss of a footing without a jump.
#[derive(Debug, Clone, Copy)]
struct Slip {
    footing: Footing,
    elapsed_s: f32,
}

impl Motion {
    /// Sets the velocity for a step of `seconds` from `at`.
    pub fn accelerate(&mut self, at: Vec3, intent: &Intent, rules: &Movement, seconds: f32) {
        self.advance_timers(rules, seconds);
        if intent.jumps {
            self.jump_waited_s = Some(0.0);
        }
        if self.jump_waited_s.is_some() {
            self.jump(rules);
        }

        let direction = intent.direction();
        let horizontal = self.velocity.with_y(0.0);
        self.velocity = match self.footing {
            Footing::Ground => {
                horizontal.move_towards(direction * rules.run_speed, rules.grip * seconds)
            }
            Footing::Air => (horizontal + direction * rules.air_control * seconds)
                .clamp_length_max(horizontal.length().max(rules.run_speed))
                .with_y(self.velocity.y - rules.gravity * seconds),
            Footing::Wall(normal) => {
                let along = horizontal.reject_from_normalized(normal);
                let fastest = along.normalize_or_zero() * rules.ride_speed;
                (along.move_towards(fastest, rules.grip * seconds) - normal * CLING_SPEED)
                    .with_y(self.velocity.y - rules.ride_gravity * seconds)
            }
            Footing::Rope { anchor, length } if intent.holds => {
                let length = length.min((length - rules.haul_speed * seconds).max(SWING_LENGTH));
                self.footing = Footing::Rope { anchor, length };
                // Let the climber fall freely for a step, and pull them back to the rope's length.
                let unconstrained =
                    at + (self.velocity - Vec3::Y * rules.gravity * seconds) * seconds;
                let constrained = anchor + (unconstrained - anchor).clamp_length_max(length);
                (constrained - at) / seconds
            }
            Footing::Rope { .. } => {
                self.footing = Footing::Air;
                self.velocity + Vec3::Y * rules.swing_lift
            }
        };
    }

    /// Ages the buffered jump and the last slip, and drops each once its time is up.
    fn advance_timers(&mut self, rules: &Movement, seconds: f32) {
        self.jump_waited_s = self
            .jump_waited_s
            .map(|waited_s| waited_s + seconds)
            .filter(|&waited_s| waited_s <= rules.jump_buffer);
        // Half a step's leeway rounds coyote time to the nearest step.
        self.slip = self
            .slip
            .map(|slip| Slip { elapsed_s: slip.elapsed_s + seconds, ..slip })
            .filter(|slip| slip.elapsed_s - seconds / 2.0 <= rules.coyote_time);
    }

    /// Jumps, if the climber has a footing or has only just lost one.
    fn jump(&mut self, rules: &Movement) {
        let kick = match self.slip.map_or(self.footing, |slip| slip.footing) {
            Footing::Ground => Vec3::ZERO,
            Footing::Wall(normal) => normal * (rules.wall_kick + CLING_SPEED),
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
        self.footing = Footing::Ground;
        self.slip = None;
        self.velocity.y = 0.0;
    }

    /// Starts or goes on with a ride, if moving fast enough along the wall and not away from it.
    pub fn ride(&mut self, normal: Vec3, rules: &Movement) {
        let along = self.velocity.with_y(0.0).reject_from_normalized(normal);
        let can_ride = along.length() > rules.run_speed / 2.0
            && self.velocity.dot(normal) < MAX_SPEED_AWAY_FROM_WALL;
        if self.footing == Footing::Air && can_ride {
            self.footing = Footing::Wall(normal);
            self.slip = None;
            self.velocity.y = rules.ride_lift;
        }
    }

    /// Catches the rope that is tied at `anchor`.
    pub fn catch(&mut self, at: Vec3, anchor: Vec3, rules: &Movement) {
        let horizontal = self.velocity.with_y(0.0);
        let direction = horizontal.reject_from(anchor - at).normalize_or_zero();
        *self = Self {
            velocity: direction * horizontal.length().max(rules.swing_speed),
            footing: Footing::Rope { anchor, length: at.distance(anchor) },
            ..default()
        };
    }

    /// Loses the ground or the wall, which starts coyote time.
    pub fn slip(&mut self) {
        if matches!(self.footing, Footing::Ground | Footing::Wall(_)) {
            self.slip = Some(Slip { footing: self.footing, elapsed_s: 0.0 });
            self.footing = Footing::Air;
        }
    }
}

//! Help other than scaling. Vectors may be 2D or 3D, and results are of the same kind.

use std::time::Duration;

use godot::prelude::*;
use lagfair::millis;
use lagfair::technique::{
    Body, Decorators, Foresight, Gauge, Ghost, Grace, Magnetism, Motion, Reticle, Steering,
    Threats, Timeline, turn_toward,
};

use crate::player::read_player;
use crate::session::Session;
use crate::variant::{points, vector, vector_like};

/// Bullet magnetism: a shot bends toward the target nearest the aim. Angles are in radians.
#[derive(GodotClass)]
#[class(init)]
struct LagfairMagnetism {
    /// The widest angle between the aim and a target that attracts.
    #[var]
    #[init(val = 0.3)]
    cone: f32,
    /// The furthest that such a target can be.
    #[var]
    #[init(val = f32::INFINITY)]
    reach: f32,
    /// How far a shot turns in a second, at full strength.
    #[var]
    #[init(val = 3.0)]
    turn_rate: f32,
    /// The target already held counts as this much nearer the aim.
    #[var]
    #[init(val = 0.03)]
    hysteresis: f32,
}

#[godot_api]
impl LagfairMagnetism {
    /// The index of the position nearest the aim, or -1. `held` is the last choice.
    #[func]
    fn pick(&self, origin: Variant, aim: Variant, positions: Variant, held: i64) -> i64 {
        let targets = (0..).zip(points(&positions));
        self.rule().pick(vector(&origin), vector(&aim), targets, Some(held), |_| true).unwrap_or(-1)
    }

    /// A shot's velocity after `delta` seconds of bending toward a target at `offset` from it.
    #[func]
    fn bend(&self, velocity: Variant, offset: Variant, delta: f64, strength: f64) -> Variant {
        vector_like(
            &velocity,
            self.rule().bend(vector(&velocity), vector(&offset), millis(delta * 1000.0), strength),
        )
    }

    /// `direction`, turned toward `goal` by at most `most`. This is magnetism for a hitscan shot.
    #[func]
    fn turn_toward(direction: Variant, goal: Variant, most: f32) -> Variant {
        vector_like(&direction, turn_toward(vector(&direction), vector(&goal), most))
    }

    fn rule(&self) -> Magnetism {
        Magnetism {
            cone: self.cone,
            range: self.reach,
            turn_rate: self.turn_rate,
            hysteresis: self.hysteresis,
        }
    }
}

/// Reticle friction and adhesion: near a target, the reticle slows and moves with it.
#[derive(GodotClass)]
#[class(init)]
struct LagfairReticle {
    /// Help is whole within this distance of the target's centre.
    #[var]
    #[init(val = 20.0)]
    inner: f32,
    /// It fades to nothing at this distance.
    #[var]
    #[init(val = 60.0)]
    outer: f32,
}

#[godot_api]
impl LagfairReticle {
    /// How far the reticle moves, where the player asked for `input` and a target at `offset`
    /// moved by `target_travel`. Both strengths run from 0 to 1.
    #[func]
    fn travel(
        &self,
        input: Variant,
        offset: Variant,
        target_travel: Variant,
        friction: f64,
        adhesion: f64,
    ) -> Variant {
        let reticle = Reticle { inner: self.inner, outer: self.outer };
        vector_like(
            &input,
            reticle.travel(
                vector(&input),
                vector(&offset),
                vector(&target_travel),
                friction,
                adhesion,
            ),
        )
    }
}

/// Steering help: a bounded push away from threats, which never works against the player's input.
#[derive(GodotClass)]
#[class(init)]
struct LagfairSteering {
    /// Threats push while they are, or will pass, within this distance.
    #[var]
    #[init(val = 40.0)]
    clearance: f32,
    /// The fastest push, in units a second.
    #[var]
    #[init(val = 200.0)]
    top_speed: f32,
    /// How many seconds ahead to look. With 0, only threats that are near now count.
    #[var]
    #[init(val = 0.5)]
    horizon: f32,
}

#[godot_api]
impl LagfairSteering {
    /// The velocity to add to the player's own. The threats come as two arrays of vectors.
    #[func]
    fn push(
        &self,
        position: Variant,
        velocity: Variant,
        positions: Variant,
        velocities: Variant,
        strength: f64,
    ) -> Variant {
        let vectors =
            [vec![vector(&position), vector(&velocity)], points(&positions), points(&velocities)];
        match position.get_type() {
            VariantType::VECTOR3 => {
                Vector3::from_array(self.push_in(vectors, strength)).to_variant()
            }
            _ => Vector2::from_array(self.push_in(vectors, strength)).to_variant(),
        }
    }

    fn push_in<const N: usize>(&self, vectors: [Vec<[f32; 3]>; 3], strength: f64) -> [f32; N] {
        let [own, positions, velocities] = vectors.map(|list| {
            list.into_iter()
                .map(|vector| std::array::from_fn(|axis| vector[axis]))
                .collect::<Vec<[f32; N]>>()
        });
        let foresight = if self.horizon > 0.0 {
            Foresight::Predictive { horizon_s: self.horizon }
        } else {
            Foresight::Proximity
        };
        let threats = Threats { positions: &positions, velocities: &velocities };
        let steering = Steering { clearance: self.clearance, top_speed: self.top_speed, foresight };
        steering.push(Body { position: own[0], velocity: own[1] }, threats, strength)
    }
}

/// Coyote time and input buffering, for an action that is possible only at times, such as a jump.
#[derive(GodotClass)]
#[class(init)]
struct LagfairGrace {
    grace: Grace,
}

#[godot_api]
impl LagfairGrace {
    /// Says every frame whether the action is possible. True means that a press made in the last
    /// `buffer_ms` takes effect now.
    #[func]
    fn set_possible(&mut self, possible: bool, buffer_ms: f64) -> bool {
        self.grace.buffer_ms = buffer_ms;
        self.grace.set_possible(Session::time(), possible)
    }

    /// The player presses. True means that the action happens: it is possible, or was until
    /// `coyote_ms` ago.
    #[func]
    fn press(&mut self, coyote_ms: f64) -> bool {
        self.grace.coyote_ms = coyote_ms;
        self.grace.press(Session::time())
    }
}

/// The last second of a position, for time warp and for a ghost of the past.
#[derive(GodotClass)]
#[class(init)]
struct LagfairTimeline {
    #[init(val = Timeline::new(Duration::from_secs(1)))]
    timeline: Timeline<[f32; 3]>,
    latest: Variant,
}

#[godot_api]
impl LagfairTimeline {
    /// Adds the position now. Call it every frame.
    #[func]
    fn record(&mut self, position: Variant) {
        self.timeline.record(Session::time(), vector(&position));
        self.latest = position;
    }

    /// The position that long ago, or null if there was none.
    #[func]
    fn rewound(&self, rewind_ms: f64) -> Variant {
        let then =
            Session::time().checked_sub(millis(rewind_ms)).and_then(|time| self.timeline.at(time));
        then.map(|position| vector_like(&self.latest, position)).unwrap_or_default()
    }

    /// Forgets the past, as after a respawn.
    #[func]
    fn clear(&mut self) {
        self.timeline.clear();
    }
}

/// Delay made visible. `player` is `Lagfair` or a `LagfairPlayer`. A gauge is a dictionary of `ms`
/// and `level`, and a ghost one of `position` and `opacity`. Each is empty with nothing to show.
#[derive(GodotClass)]
#[class(init)]
struct LagfairDecorators {
    /// The delay at which a gauge is full.
    #[var]
    #[init(val = Decorators::default().full_ms)]
    full_ms: f64,
    /// The jitter at which its gauge is full.
    #[var]
    #[init(val = Decorators::default().full_jitter_ms)]
    full_jitter_ms: f64,
    /// The share of a round trip that input takes to reach the game.
    #[var]
    #[init(val = Decorators::default().uplink_share)]
    uplink_share: f64,
    /// The latencies between which a future ghost fades out. With zeros, it never does.
    #[var]
    fade_ms: Vector2,
}

#[godot_api]
impl LagfairDecorators {
    /// From an input to its showing on screen.
    #[func]
    fn round_trip(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().round_trip(player)))
    }

    /// How much the round trip varies.
    #[func]
    fn jitter(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().jitter(player)))
    }

    /// One way, from the player to the game.
    #[func]
    fn uplink(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().uplink(player)))
    }

    /// One way, from the game to the player.
    #[func]
    fn downlink(&self, player: Gd<Node>) -> VarDictionary {
        gauge(read_player(&player, |player| self.rule().downlink(player)))
    }

    /// From one player's acting to another's seeing it.
    #[func]
    fn between(&self, actor: Gd<Node>, watcher: Gd<Node>) -> VarDictionary {
        gauge(
            read_player(&actor, |actor| {
                read_player(&watcher, |watcher| self.rule().between(actor, watcher))
            })
            .flatten(),
        )
    }

    /// Where an object was in the frame that this player's input now answers.
    #[func]
    fn past(
        &self,
        player: Gd<Node>,
        timeline: Gd<LagfairTimeline>,
        strength: f64,
    ) -> VarDictionary {
        let LagfairTimeline { timeline, latest } = &*timeline.bind();
        ghost(
            latest,
            read_player(&player, |player| {
                self.rule().past(player, Session::time(), timeline, strength)
            }),
        )
    }

    /// Where an object will be when an input that this player makes now takes effect.
    #[func]
    fn future(
        &self,
        player: Gd<Node>,
        position: Variant,
        velocity: Variant,
        strength: f64,
    ) -> VarDictionary {
        let motion =
            Motion { at: Duration::ZERO, position: vector(&position), velocity: vector(&velocity) };
        ghost(
            &position,
            read_player(&player, |player| self.rule().future(player, motion, strength)),
        )
    }

    fn rule(&self) -> Decorators {
        let Self { full_ms, full_jitter_ms, uplink_share, fade_ms } = *self;
        let fade_ms = (fade_ms != Vector2::ZERO).then(|| fade_ms.to_array().map(f64::from));
        Decorators { full_ms, full_jitter_ms, uplink_share, fade_ms }
    }
}

fn gauge(gauge: Option<Option<Gauge>>) -> VarDictionary {
    gauge
        .flatten()
        .map(|Gauge { ms, level }| vdict! { "ms" => ms, "level" => level })
        .unwrap_or_default()
}

fn ghost(model: &Variant, ghost: Option<Option<Ghost<3>>>) -> VarDictionary {
    let entries = |Ghost { position, opacity }| vdict! { "position" => &vector_like(model, position), "opacity" => opacity };
    ghost.flatten().map(entries).unwrap_or_default()
}

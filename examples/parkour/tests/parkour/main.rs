//! The real game, with no window, in virtual time.
#![allow(clippy::unwrap_used)]

mod help;
mod rules;
mod runner;
#[cfg(feature = "window")]
mod screens;

use std::time::Duration;

use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_lagfair::prelude::*;
use parkour::game::{self, Climber, Course, HALF_HEIGHT, Motion, Run, StartRun};

/// The game under test. Each of its frames is exactly one step of the rules.
struct Game(App);

impl Game {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(more: impl FnOnce(&mut App)) -> Self {
        let mut lagfair = LagfairPlugin::default().in_development();
        lagfair.settings.probe_port = None;
        lagfair.settings.editor_port = None;
        let step = Duration::from_secs(1) / game::STEPS_PER_SECOND;
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin, TransformPlugin, game::plugin, lagfair))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step));
        more(&mut app);
        app.finish();
        let mut game = Self(app);
        game.wait(2);
        game
    }

    fn running(mut self, segment: usize) -> Self {
        self.0.world_mut().trigger(StartRun { segment, countdown_s: 0.0 });
        self.wait(3);
        self
    }

    fn helped_as_at(mut self, latency_ms: f64) -> Self {
        let mut lagfair = self.0.world_mut().resource_mut::<Lagfair>();
        lagfair.set_override(Some(latency_ms));
        lagfair.settle();
        self.wait(3);
        self
    }

    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.update();
        }
    }

    /// Runs frames until the condition holds, and returns how many that took.
    #[track_caller]
    fn wait_until(&mut self, condition: impl Fn(&mut Self) -> bool) -> u32 {
        for frame in 0..600 {
            if condition(self) {
                return frame;
            }
            self.wait(1);
        }
        panic!("the condition never held")
    }

    fn key(&mut self, key: KeyCode, pressed: bool) {
        self.0.world_mut().resource_mut::<BotInput>().key(key, pressed);
    }

    fn tap(&mut self, key: KeyCode) {
        self.key(key, true);
        self.key(key, false);
        self.wait(1);
    }

    fn run(&self) -> &Run {
        self.0.world().resource()
    }

    fn course(&self) -> Course {
        self.0.world().resource::<Course>().clone()
    }

    fn position(&mut self) -> Vec3 {
        let mut query = self.0.world_mut().query_filtered::<&Transform, With<Climber>>();
        query.single(self.0.world()).unwrap().translation
    }

    fn motion(&mut self) -> Motion {
        let mut query = self.0.world_mut().query::<&Motion>();
        *query.single(self.0.world()).unwrap()
    }

    /// Puts the climber in the air, at this position and with this velocity.
    fn teleport(&mut self, at: Vec3, velocity: Vec3) {
        let mut query =
            self.0.world_mut().query_filtered::<(&mut Transform, &mut Motion), With<Climber>>();
        let (mut transform, mut motion) = query.single_mut(self.0.world_mut()).unwrap();
        motion.throw(0.0);
        transform.translation = at;
        motion.velocity = velocity;
    }

    fn drop_onto(&mut self, stop: usize) {
        self.teleport(self.course().stops[stop].at + Vec3::Y * (HALF_HEIGHT + 0.08), Vec3::ZERO);
        self.wait(5);
    }

    fn pose(&mut self, name: &str) -> Transform {
        let mut query = self.0.world_mut().query::<(&Name, &Transform)>();
        *query.iter(self.0.world()).find(|(each, _)| each.as_str() == name).unwrap().1
    }

    /// Returns true if a jump still works this many frames after running off the first checkpoint.
    fn jumps_late(mut self, frames: u32) -> bool {
        self.key(KeyCode::KeyS, true);
        self.wait_until(|game| game.motion().footing == game::Footing::Air);
        self.wait(frames - 1);
        self.tap(game::JUMP);
        self.motion().velocity.y > 0.0
    }

    /// Returns true if the first rope is caught by a hand this far below its knot.
    fn catches_from(&mut self, below: f32) -> bool {
        self.drop_onto(9);
        let rope = self.pose("Rope 10");
        let knot = rope.translation - Vec3::Y * game::Rope::LENGTH;
        self.teleport(knot - game::HAND - Vec3::Y * below, rope.forward() * 8.0);
        self.key(game::GRAB, true);
        self.wait(1);
        matches!(self.motion().footing, game::Footing::Rope { .. })
    }
}

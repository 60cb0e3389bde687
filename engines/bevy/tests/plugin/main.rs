//! The plugin in headless apps, in virtual time. A frame is 20 ms.
#![allow(clippy::unwrap_used)]

mod golden;
mod input;
mod links;
mod motion;
mod physics;
mod scaling;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_lagfair::Settings;
use bevy_lagfair::prelude::*;

#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component)]
struct Enemy {
    speed: f32,
    lives: u8,
    box_size: Vec2,
    stun: Duration,
}

const ENEMY: Enemy = Enemy {
    speed: 10.1,
    lives: 3,
    box_size: Vec2::new(0.1, 0.3),
    stun: Duration::from_nanos(123_456_789),
};

/// Returns a profile with one group, which doubles these targets at 100 ms.
fn doubling_profile(targets: &str) -> String {
    format!("version = 1\n[[group]]\nname = 'g'\ncurve.points = [[100, 2]]\ntargets = [{targets}]")
}

/// Returns the plugin with this profile, in development, and with no sockets.
fn plugin(profile: &str) -> LagfairPlugin {
    let settings = Settings { probe_port: None, editor_port: None, development: true, ..default() };
    LagfairPlugin { settings, ..LagfairPlugin::with_profile(Profile::from_toml(profile).unwrap()) }
}

fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins).add_plugins(plugins).register_type::<Enemy>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    app.finish();
    app
}

fn lagfair(app: &mut App) -> Mut<'_, Lagfair> {
    app.world_mut().resource_mut()
}

fn run_frames(app: &mut App, count: usize) {
    for _ in 0..count {
        app.update();
    }
}

/// Sets the latency, skips the smoothing, and runs one frame.
fn set_latency(app: &mut App, latency_ms: f64) {
    lagfair(app).set_override(Some(latency_ms));
    lagfair(app).settle();
    app.update();
}

fn speed(app: &App, enemy: Entity) -> f32 {
    app.world().get::<Enemy>(enemy).unwrap().speed
}

/// Runs frames until another thread has done its part, for a minute at most.
#[track_caller]
fn run_until(app: &mut App, mut condition: impl FnMut(&mut App) -> bool) {
    for _ in 0..60_000 {
        std::thread::sleep(Duration::from_millis(1));
        app.update();
        if condition(app) {
            return;
        }
    }
    panic!("the condition never held");
}

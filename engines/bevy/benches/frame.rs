//! Measures the cost of a frame with 10,000 scaled entities, or as many as `OBJECTS` says. It compares
//! the plugin with a system that writes each value in every frame. The cost of the same frames with
//! nothing scaled is subtracted from both.
//!
//! Arguments are files from `lagfair eval --trace --json`.
#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use avian3d::prelude::Collider;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_lagfair::prelude::*;

const FRAMES: usize = 3600;
const FRAMES_PER_MS: f64 = 0.06;
const WARM_UP_FRAMES: usize = 250;
const RUNS: usize = 7;
/// The share of the way to its goal that the hand-written factor moves in each frame.
const SMOOTHING: f32 = 0.08;
const KINDS: [(&str, &str); 3] = [
    ("property", "{ class = 'Enemy', property = 'speed' }"),
    ("size", "{ class = 'Enemy' }"),
    ("hitbox", "{ class = 'Enemy', components = ['Collider'] }"),
];

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Enemy {
    speed: f32,
}

#[derive(Resource, Default)]
struct Factor(f32);

/// A sample for each frame that has one.
type Trace = Vec<Option<f64>>;

fn main() {
    // The latency steps by 80 ms every 5 s.
    let steps =
        (0..FRAMES).map(|frame| Some(if frame % 600 < 300 { 120.0 } else { 40.0 })).collect();
    let files = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .map(|path| (read(&path), path));
    println!("value     plugin mean, worst (us)   system mean, worst (us)   idle");
    for (trace, name) in [(steps, "steps".to_owned())].into_iter().chain(files) {
        println!("{name}");
        for (kind, target) in KINDS {
            let mut apps = [scene(), by_plugin(target), by_hand(kind)];
            // Each frame counts by its quickest run, which leaves out the machine's own hiccups.
            let mut quickest_us = [(); 3].map(|()| vec![f64::MAX; FRAMES]);
            for _ in 0..RUNS {
                for (app, quickest_us) in apps.iter_mut().zip(&mut quickest_us) {
                    run(app, &trace, quickest_us);
                }
            }
            let [idle, plugin, system] = quickest_us.map(|times_us| Cost::of(&times_us));
            println!(
                "{kind:9} {:11.1} {:8.1} {:16.1} {:8.1} {:9.1}",
                plugin.mean_us - idle.mean_us,
                plugin.worst_us - idle.mean_us,
                system.mean_us - idle.mean_us,
                system.worst_us - idle.mean_us,
                idle.mean_us,
            );
        }
    }
}

/// The time that a run's frames took.
struct Cost {
    mean_us: f64,
    worst_us: f64,
}

impl Cost {
    fn of(times_us: &[f64]) -> Self {
        Self {
            mean_us: times_us.iter().sum::<f64>() / times_us.len() as f64,
            worst_us: times_us.iter().copied().fold(0.0, f64::max),
        }
    }
}

/// Reads the output of `lagfair eval --trace --json`, and gives each sample to its frame.
fn read(path: &str) -> Trace {
    let mut trace = vec![None; FRAMES];
    let mut start_ms = None;
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let sample: serde_json::Value = serde_json::from_str(line).unwrap();
        let time_ms = sample["time_ms"].as_f64().unwrap();
        let elapsed_ms = time_ms - *start_ms.get_or_insert(time_ms);
        if let Some(frame) = trace.get_mut((elapsed_ms * FRAMES_PER_MS) as usize) {
            *frame = sample["sample_ms"].as_f64();
        }
    }
    trace
}

fn scene() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .register_type::<Enemy>()
        .init_resource::<Factor>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    // Waking other threads would cost more than all that is measured.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
    }
    for _ in 0..std::env::var("OBJECTS").map_or(10_000, |count| count.parse().unwrap()) {
        app.world_mut().spawn((Enemy { speed: 10.0 }, Transform::IDENTITY, Collider::sphere(1.0)));
    }
    app
}

fn by_plugin(target: &str) -> App {
    let text = format!(
        "version = 1\n[[group]]\nname = 'g'\ncurve.points = [[100, 2]]\ntargets = [{target}]"
    );
    let mut app = scene();
    app.add_plugins(LagfairPlugin::with_profile(Profile::from_toml(&text).unwrap()));
    app
}

fn by_hand(kind: &str) -> App {
    let mut app = scene();
    match kind {
        "property" => app.add_systems(Update, |factor: Res<Factor>, mut all: Query<&mut Enemy>| {
            for mut enemy in &mut all {
                enemy.speed = 10.0 * factor.0;
            }
        }),
        "size" => app.add_systems(
            Update,
            |factor: Res<Factor>, mut all: Query<&mut Transform, With<Enemy>>| {
                for mut transform in &mut all {
                    transform.scale = Vec3::splat(factor.0);
                }
            },
        ),
        _ => app.add_systems(Update, |factor: Res<Factor>, mut all: Query<&mut Collider>| {
            for mut collider in &mut all {
                *collider = Collider::sphere(factor.0);
            }
        }),
    };
    app.edit_schedule(Update, |update| {
        _ = update.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new())
    });
    app
}

/// Plays a trace, and lowers each entry of `quickest` to the time that its frame took, in microseconds.
fn run(app: &mut App, trace: &Trace, quickest: &mut [f64]) {
    for _ in 0..WARM_UP_FRAMES {
        app.update();
    }
    let mut latency_ms = 0.0;
    for (sample, quickest) in trace.iter().zip(quickest) {
        let began = Instant::now();
        latency_ms = sample.unwrap_or(latency_ms);
        let factor = &mut app.world_mut().resource_mut::<Factor>().0;
        *factor += (1.0 + latency_ms as f32 / 100.0 - *factor) * SMOOTHING;
        if let (Some(mut lagfair), Some(ms)) =
            (app.world_mut().get_resource_mut::<Lagfair>(), sample)
        {
            lagfair.sample(*ms);
        }
        app.update();
        *quickest = quickest.min(began.elapsed().as_secs_f64() * 1e6);
    }
}

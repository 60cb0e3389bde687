//! The cost of a frame with 10,000 scaled entities, or `OBJECTS`: by the plugin, and by a system that writes each
//! one every frame. Both are less the cost of the same frames with nothing scaled.
//!
//! Arguments are files from `lagfair eval --trace --json`.
#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use avian3d::prelude::Collider;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_lagfair::prelude::*;

const FRAMES: usize = 3600;
const RUNS: usize = 7;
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
            let mut quickest = [(); 3].map(|()| vec![f64::MAX; FRAMES]);
            for _ in 0..RUNS {
                apps.iter_mut()
                    .zip(&mut quickest)
                    .for_each(|(app, quickest)| run(app, &trace, quickest));
            }
            let idle = quickest[0].iter().sum::<f64>() / FRAMES as f64;
            let [_, plugin, hand] = quickest.map(|times| {
                (
                    times.iter().sum::<f64>() / FRAMES as f64 - idle,
                    times.into_iter().fold(0.0, f64::max) - idle,
                )
            });
            println!(
                "{kind:9} {:11.1} {:8.1} {:16.1} {:8.1} {idle:9.1}",
                plugin.0, plugin.1, hand.0, hand.1
            );
        }
    }
}

fn read(path: &str) -> Trace {
    let (mut trace, mut start_ms) = (vec![None; FRAMES], None);
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let sample: serde_json::Value = serde_json::from_str(line).unwrap();
        let time_ms = sample["time_ms"].as_f64().unwrap();
        if let Some(frame) =
            trace.get_mut(((time_ms - *start_ms.get_or_insert(time_ms)) * 0.06) as usize)
        {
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
            all.iter_mut().for_each(|mut enemy| enemy.speed = 10.0 * factor.0);
        }),
        "size" => app.add_systems(
            Update,
            |factor: Res<Factor>, mut all: Query<&mut Transform, With<Enemy>>| {
                all.iter_mut().for_each(|mut transform| transform.scale = Vec3::splat(factor.0));
            },
        ),
        _ => app.add_systems(Update, |factor: Res<Factor>, mut all: Query<&mut Collider>| {
            all.iter_mut().for_each(|mut collider| *collider = Collider::sphere(factor.0));
        }),
    };
    app.edit_schedule(Update, |update| {
        _ = update.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new())
    });
    app
}

fn run(app: &mut App, trace: &Trace, quickest: &mut [f64]) {
    (0..250).for_each(|_| app.update());
    let mut latency_ms = 0.0;
    for (sample, quickest) in trace.iter().zip(quickest) {
        let began = Instant::now();
        latency_ms = sample.unwrap_or(latency_ms);
        let factor = &mut app.world_mut().resource_mut::<Factor>().0;
        *factor += (1.0 + latency_ms as f32 / 100.0 - *factor) * 0.08;
        if let (Some(mut lagfair), Some(ms)) =
            (app.world_mut().get_resource_mut::<Lagfair>(), sample)
        {
            lagfair.sample(*ms);
        }
        app.update();
        *quickest = quickest.min(began.elapsed().as_secs_f64() * 1e6);
    }
}

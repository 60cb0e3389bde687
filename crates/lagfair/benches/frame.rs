//! What the runtime costs a frame: `cargo bench -p lagfair --bench frame`.
#![allow(clippy::unwrap_used)]

use std::hint::black_box;
use std::time::Duration;

use divan::Bencher;
use lagfair::spec::{Curve, GroupSpec, ProfileSpec};
use lagfair::{Compensator, Profile, Scaler};

/// One frame at 60 Hz.
const FRAME: Duration = Duration::from_micros(16_667);
/// The numbers of scaled values to measure with.
const COUNTS: [usize; 3] = [10, 10_000, 1_000_000];

fn main() {
    divan::main();
}

/// A game with one player and a list of scaled values.
struct Scene {
    now: Duration,
    player: Compensator,
    scaler: Scaler<usize, f32>,
    values: Vec<f32>,
}

impl Scene {
    /// Creates a scene at a steady 60 ms. Each group scales an equal, contiguous part of the
    /// values.
    fn new(groups: usize, values: usize) -> Self {
        let group = |index| GroupSpec::new(format!("a{index}"), Curve::Points(vec![[250.0, 4.0]]));
        let mut spec =
            ProfileSpec { groups: (0..groups).map(group).collect(), ..Default::default() };
        spec.smoothing.dead_band = 0.0;
        let mut player = Compensator::new(Profile::new(spec).unwrap());
        player.set_override(Some(60.0));
        player.settle();
        let mut scene =
            Self { now: Duration::ZERO, player, scaler: Scaler::new(), values: vec![1.5; values] };
        for key in 0..values {
            let rule =
                scene.player.profile().attribute(&format!("a{}", key * groups / values)).unwrap();
            scene.scaler.bind(key, rule, &scene.player, &mut scene.values).unwrap();
        }
        scene.frame();
        scene
    }

    /// Advances the clock by a frame and updates the factors, without writing any value.
    fn tick(&mut self) {
        self.now += FRAME;
        self.player.update(black_box(self.now));
    }

    /// Updates the factors, and then writes the values that have changed.
    fn frame(&mut self) {
        self.tick();
        let _ = self.scaler.sync(&self.player, black_box(&mut self.values));
    }

    /// Switches the latency every second, so that every factor changes in every frame.
    fn vary_latency(&mut self) {
        let is_even_second = self.now.as_secs().is_multiple_of(2);
        let latency_ms = if is_even_second { 20.0 } else { 200.0 };
        self.player.set_override(Some(latency_ms));
    }
}

/// The usual frame: the latency is steady, so no value needs writing.
#[divan::bench(args = COUNTS)]
fn steady_frame(bencher: Bencher, values: usize) {
    let mut scene = Scene::new(10, values);
    bencher.bench_local(|| scene.frame());
}

/// A game that reads its values through `scale` pays only for the update.
#[divan::bench(args = [10, 10_000])]
fn steady_curves(bencher: Bencher, groups: usize) {
    let mut scene = Scene::new(groups, 0);
    bencher.bench_local(|| scene.tick());
}

/// The factors keep changing, and a `Scaler` rewrites the game's values.
#[divan::bench(args = COUNTS)]
fn changing_in_place(bencher: Bencher, values: usize) {
    let mut scene = Scene::new(10, values);
    bencher.bench_local(|| {
        scene.vary_latency();
        scene.frame();
    });
}

/// The factors keep changing, and the game works out its values from base values that it keeps.
#[divan::bench(args = COUNTS)]
fn changing_from_bases(bencher: Bencher, values: usize) {
    let mut scene = Scene::new(10, 0);
    let bases = vec![1.5_f32; values];
    let mut effective = bases.clone();
    bencher.bench_local(|| {
        scene.vary_latency();
        scene.tick();
        let adjustment = scene.player.adjustment(black_box("a3"));
        effective.iter_mut().zip(&bases).for_each(|(value, &base)| *value = adjustment.apply(base));
        black_box(&mut effective);
    });
}

/// The worst case: every attribute has a curve of its own.
#[divan::bench(args = [10, 10_000])]
fn changing_curves(bencher: Bencher, groups: usize) {
    let mut scene = Scene::new(groups, 0);
    bencher.bench_local(|| {
        scene.vary_latency();
        scene.tick();
    });
}

/// The baseline: what a hand-written script does, working out every value in every frame.
#[divan::bench(args = COUNTS)]
fn baseline_every_value_every_frame(bencher: Bencher, values: usize) {
    let scene = Scene::new(10, 0);
    let bases = vec![1.5_f32; values];
    let mut effective = bases.clone();
    bencher.bench_local(|| {
        let groups = scene.player.profile().groups();
        for (index, (value, base)) in effective.iter_mut().zip(&bases).enumerate() {
            *value = base * groups[index % 10].value_at(black_box(60.0), &|_| None) as f32;
        }
        black_box(&mut effective);
    });
}

/// The cost of one sample, at a slow and at a fast sampling rate.
#[divan::bench(args = [1.5, 1000.0])]
fn sample(bencher: Bencher, per_second: f64) {
    let mut scene = Scene::new(10, 0);
    scene.player.set_override(None);
    let interval = Duration::from_secs_f64(1.0 / per_second);
    bencher.bench_local(|| {
        scene.now += interval;
        scene.player.sample(scene.now, 60.0 + f64::from(scene.now.subsec_micros() % 7));
    });
}

/// The cost of scaling one value, including the look-up of its attribute's name.
#[divan::bench]
fn scale_by_name(bencher: Bencher) {
    let scene = Scene::new(10, 0);
    bencher.bench_local(|| scene.player.scale(black_box("a7"), black_box(1.5_f32)));
}

//! Steering among bullets, beside a plain loop: `cargo bench -p lagfair --bench steering`.

mod plain_steering;

use divan::{Bencher, black_box};
use lagfair::technique::{Body, Foresight, Steering, Threats};
use rand::{RngExt, SeedableRng};

/// The numbers of bullets to measure with.
const COUNTS: [usize; 3] = [100, 10_000, 100_000];
const FORESIGHTS: [Foresight; 2] = [Foresight::Proximity, Foresight::Predictive { horizon_s: 0.4 }];

fn main() {
    divan::main();
}

/// Times `push` with bullets all over a 1920 x 1080 screen, and a player who is somewhere else in
/// each frame.
fn bench(
    bencher: Bencher,
    count: usize,
    foresight: Foresight,
    push: fn(&Steering, Body<2>, Threats<2>) -> [f32; 2],
) {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let mut random_point = |half: [f32; 2]| half.map(|half| rng.random_range(-half..half));
    let positions: Vec<_> = (0..count).map(|_| random_point([960.0, 540.0])).collect();
    let velocities: Vec<_> = (0..count).map(|_| random_point([300.0; 2])).collect();
    let steering = Steering { clearance: 50.0, top_speed: 260.0, foresight };
    let threats = Threats { positions: &positions, velocities: &velocities };
    bencher
        .with_inputs(|| Body {
            position: random_point([900.0, 500.0]),
            velocity: random_point([260.0; 2]),
        })
        .bench_local_values(|player| push(black_box(&steering), player, black_box(threats)));
}

#[divan::bench(consts = COUNTS, args = FORESIGHTS, sample_count = 1000)]
fn lagfair<const COUNT: usize>(bencher: Bencher, foresight: Foresight) {
    bench(bencher, COUNT, foresight, |steering, player, threats| {
        steering.push(player, threats, 1.0)
    });
}

#[divan::bench(consts = COUNTS, args = FORESIGHTS, sample_count = 1000)]
fn plain_loop<const COUNT: usize>(bencher: Bencher, foresight: Foresight) {
    bench(bencher, COUNT, foresight, |steering, player, threats| {
        plain_steering::push(steering, player, threats, 1.0)
    });
}

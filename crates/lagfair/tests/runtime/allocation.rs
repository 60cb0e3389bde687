//! Checks that nothing that a game calls in every frame allocates memory.

use std::hint::black_box;

use lagfair::technique::*;
use lagfair::{Compensator, Scaler};

use crate::{HITBOX, ms, profile};

#[test]
fn no_frame_allocates() {
    let body = format!("{HITBOX}targets = [{{ attribute = 'hitbox', writes = 'relative' }}]");
    let mut player = Compensator::new(profile(&body));
    let mut scaler = Scaler::new();
    let mut sizes = vec![1.0_f32; 1000];
    let rule = player.profile().attribute("hitbox").unwrap();
    for key in 0..1000 {
        scaler.bind(key, rule, &player, &mut sizes).unwrap();
    }
    player.set_variable("speed", 0.0);

    let mut largest = 0.0_f32;
    // The latency rises and then the samples stop, while the game keeps writing some values.
    let counted = allocation_counter::measure(|| {
        for frame in 0..2000 {
            let now = ms(f64::from(frame) * 16.0);
            if frame < 1500 {
                player.sample(now, f64::from(frame / 200 * 30 + frame % 7));
            }
            player.set_variable("speed", f64::from(frame));
            player.update(now);
            sizes[frame as usize % 50] += 0.01;
            assert!(!scaler.sync(&player, &mut sizes));
            largest = largest.max(player.scale("hitbox", 1.0)).max(sizes[999]);
        }
    });
    assert_eq!(counted.count_total, 0);
    // The help really did rise to its full factor and fall back to none.
    assert_eq!(largest, 2.0);
    assert_eq!(sizes[999], 1.0);
}

#[test]
fn no_technique_allocates_in_a_frame() {
    let mut player = crate::player_at(&format!("personal = {{}}\n{HITBOX}"), 100.0);
    let magnetism = Magnetism { cone: 0.5, range: 100.0, turn_rate: 1.0, hysteresis: 0.1 };
    let foresight = Foresight::Predictive { horizon_s: 1.0 };
    let steering = Steering { clearance: 5.0, top_speed: 1.0, foresight };
    let positions = vec![[3.0, 1.0]; 1001];
    let velocities = vec![[-1.0, 0.0]; 1001];
    let reticle = Reticle { inner: 1.0, outer: 9.0 };
    let decorators = Decorators::default();
    let mut timeline = TimeWarp { cap: ms(500.0) }.timeline();
    let mut grace = Grace::new(50.0, 50.0);
    let mut buckets = Buckets::new(ms(10.0), 64);
    let mut reckoning = DeadReckoning::new(0.1, ms(99.0));

    let counted = allocation_counter::measure(|| {
        for now in (0..5000).map(|frame| ms(f64::from(frame))) {
            let strength = player.strength("hitbox");
            let origin = [0.0; 2];
            let aim = [1.0, 0.0];
            let threats = Threats { positions: &positions, velocities: &velocities };
            let motion = Motion { at: now, position: origin, velocity: aim };
            timeline.record(now, aim);
            player.report_result(1.001);

            let targets = positions.iter().copied().enumerate().take(9);
            assert!(magnetism.pick(origin, aim, targets, None, |_| true).is_some());
            black_box(magnetism.bend(aim, positions[0], ms(1.0), strength));
            black_box(reticle.travel(aim, positions[0], aim, strength, strength));
            black_box(steering.push(Body { position: origin, velocity: aim }, threats, strength));
            black_box(grace.press(now));
            black_box(grace.set_possible(now, now.as_millis() % 9 == 0));
            let _ = black_box(buckets.hold(now, 100.0, now));
            black_box(buckets.pop_due(now));
            black_box(reckoning.update(motion));
            black_box(decorators.past(&player, now, &timeline, strength));
            black_box(decorators.future(&player, motion, strength));
        }
    });
    assert_eq!(counted.count_total, 0);
}

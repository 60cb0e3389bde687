use lagfair::technique::{Magnetism, Reticle, turn_toward};
use proptest::prelude::*;

use crate::{cases, ms};

const MAGNETISM: Magnetism =
    Magnetism { cone: 0.3, range: 100.0, turn_rate: 2.0, hysteresis: 0.05 };

fn at(angle: f32, distance: f32) -> [f32; 2] {
    [distance * angle.cos(), distance * angle.sin()]
}

fn pick(targets: &[[f32; 2]], held: Option<usize>, hidden: usize) -> Option<usize> {
    MAGNETISM
        .pick([0.0; 2], [1.0, 0.0], targets.iter().copied().enumerate(), held, |&key| key != hidden)
}

fn angle(a: [f32; 3], b: [f32; 3]) -> f64 {
    let dot = |a: [f32; 3], b: [f32; 3]| {
        (0..3).map(|axis| f64::from(a[axis]) * f64::from(b[axis])).sum::<f64>()
    };
    (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).clamp(-1.0, 1.0).acos()
}

#[test]
fn the_target_nearest_the_reticle_wins_if_it_is_in_the_cone_in_range_and_in_view() {
    let targets = [at(0.2, 5.0), at(-0.1, 90.0), at(0.0, 101.0), at(0.31, 1.0), [f32::NAN; 2]];
    assert_eq!(pick(&targets, None, 9), Some(1));
    assert_eq!(pick(&targets, None, 1), Some(0));
    assert_eq!(pick(&targets[2..], None, 9), None);
}

#[test]
fn a_held_target_is_kept_until_another_is_clearly_nearer() {
    assert_eq!(pick(&[at(0.10, 9.0), at(0.06, 9.0)], Some(0), 9), Some(0));
    assert_eq!(pick(&[at(0.10, 9.0), at(0.04, 9.0)], Some(0), 9), Some(1));
}

#[test]
fn a_shot_turns_at_its_share_of_the_rate_and_not_at_all_once_past() {
    let bent = MAGNETISM.bend([10.0, 0.0], [1.0, 1.0], ms(100.0), 0.5);
    assert!((bent[1].atan2(bent[0]) - 0.1).abs() < 1e-6);
    assert_eq!(MAGNETISM.bend([10.0, 0.0], [-1.0, 1.0], ms(100.0), 1.0), [10.0, 0.0]);
    assert_eq!(MAGNETISM.bend([10.0, 0.0], [1.0, 1.0], ms(100.0), f64::NAN), [10.0, 0.0]);
}

#[test]
fn the_reticle_slows_and_follows_only_near_a_target_and_can_always_pull_free() {
    let travel = |distance, friction, adhesion| {
        Reticle { inner: 1.0, outer: 3.0 }.travel(
            [1.0, 0.0],
            [distance, 0.0],
            [0.0, 1.0],
            friction,
            adhesion,
        )
    };
    assert_eq!(
        [travel(0.0, 0.0, 0.0), travel(3.0, 1.0, 1.0), travel(f32::NAN, 1.0, 1.0)],
        [[1.0, 0.0]; 3]
    );
    assert_eq!(travel(2.0, 1.0, 1.0), [0.6, 0.4]);
    assert!(travel(0.0, 1e9, 0.0)[0] > 0.19);
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn a_turn_in_space_keeps_its_speed_and_never_overshoots(
        direction in prop::array::uniform3(-9.0..9.0_f32),
        goal in prop::array::uniform3(-9.0..9.0_f32),
        most in 0.0..4.0_f32,
    ) {
        let turned = turn_toward(direction, goal, most);
        let left = (angle(direction, goal) - f64::from(most)).max(0.0);
        prop_assert!((angle(turned, goal) - left).abs() < 1e-3);
        let [before, after] = [direction, turned].map(|[x, y, z]| x.hypot(y).hypot(z));
        prop_assert!((after / before - 1.0).abs() < 1e-5);
    }
}

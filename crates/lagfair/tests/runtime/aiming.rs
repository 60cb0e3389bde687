//! Tests the aiming techniques: bullet magnetism, and the reticle's friction and adhesion.

use lagfair::technique::{Magnetism, Reticle, turn_toward};
use proptest::prelude::*;

use crate::{ms, seeded_cases};

const MAGNETISM: Magnetism =
    Magnetism { cone: 0.3, range: 100.0, turn_rate: 2.0, hysteresis: 0.05 };

/// Returns the position at an angle in radians from the aim, and at a distance from the shooter.
fn polar(angle: f32, distance: f32) -> [f32; 2] {
    [distance * angle.cos(), distance * angle.sin()]
}

/// Returns the index of the target that magnetism picks for a shot from the origin along the x
/// axis.
///
/// `held` is the target that it picked last time, and `hidden` is one that is out of view.
fn pick(targets: &[[f32; 2]], held: Option<usize>, hidden: Option<usize>) -> Option<usize> {
    let candidates = targets.iter().copied().enumerate();
    let is_visible = |&index: &usize| Some(index) != hidden;
    MAGNETISM.pick([0.0; 2], [1.0, 0.0], candidates, held, is_visible)
}

/// Returns the angle between two directions, in radians.
fn angle_between(a: [f32; 3], b: [f32; 3]) -> f64 {
    let dot = |a: [f32; 3], b: [f32; 3]| {
        (0..3).map(|axis| f64::from(a[axis]) * f64::from(b[axis])).sum::<f64>()
    };
    (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).clamp(-1.0, 1.0).acos()
}

#[test]
fn the_target_nearest_the_reticle_wins_if_it_is_in_the_cone_in_range_and_in_view() {
    let targets = [
        polar(0.2, 5.0),
        polar(-0.1, 90.0),
        polar(0.0, 101.0), // Out of range.
        polar(0.31, 1.0),  // Outside the cone.
        [f32::NAN; 2],
    ];
    assert_eq!(pick(&targets, None, None), Some(1));
    assert_eq!(pick(&targets, None, Some(1)), Some(0));
    assert_eq!(pick(&targets[2..], None, None), None);
}

#[test]
fn a_held_target_is_kept_until_another_is_clearly_nearer() {
    // The other target must be nearer by the hysteresis, which is 0.05 radians.
    assert_eq!(pick(&[polar(0.10, 9.0), polar(0.06, 9.0)], Some(0), None), Some(0));
    assert_eq!(pick(&[polar(0.10, 9.0), polar(0.04, 9.0)], Some(0), None), Some(1));
}

#[test]
fn a_shot_turns_in_proportion_to_the_strength_and_not_once_it_has_passed_the_target() {
    // Half of 2 radians a second, for 100 ms, is 0.1 radians.
    let bent = MAGNETISM.bend([10.0, 0.0], [1.0, 1.0], ms(100.0), 0.5);
    assert!((bent[1].atan2(bent[0]) - 0.1).abs() < 1e-6);
    assert_eq!(MAGNETISM.bend([10.0, 0.0], [-1.0, 1.0], ms(100.0), 1.0), [10.0, 0.0]);
    assert_eq!(MAGNETISM.bend([10.0, 0.0], [1.0, 1.0], ms(100.0), f64::NAN), [10.0, 0.0]);
}

#[test]
fn the_reticle_slows_and_follows_only_near_a_target_and_can_always_pull_free() {
    let reticle = Reticle { inner: 1.0, outer: 3.0 };
    let input = [1.0, 0.0];
    let target_motion = [0.0, 1.0];
    let travel = |distance, friction, adhesion| {
        reticle.travel(input, [distance, 0.0], target_motion, friction, adhesion)
    };
    assert_eq!(travel(0.0, 0.0, 0.0), input);
    assert_eq!(travel(3.0, 1.0, 1.0), input);
    assert_eq!(travel(f32::NAN, 1.0, 1.0), input);
    // Halfway between the inner and the outer radius, both effects act at half their strength.
    assert_eq!(travel(2.0, 1.0, 1.0), [0.6, 0.4]);
    // However strong the friction is, a fifth of the input gets through.
    assert!(travel(0.0, 1e9, 0.0)[0] > 0.19);
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn a_turn_in_3d_keeps_its_speed_and_never_overshoots(
        direction in prop::array::uniform3(-9.0..9.0_f32),
        goal in prop::array::uniform3(-9.0..9.0_f32),
        max_turn in 0.0..4.0_f32,
    ) {
        let turned = turn_toward(direction, goal, max_turn);
        let remaining_angle = (angle_between(direction, goal) - f64::from(max_turn)).max(0.0);
        prop_assert!((angle_between(turned, goal) - remaining_angle).abs() < 1e-3);
        let [before, after] = [direction, turned].map(|[x, y, z]| x.hypot(y).hypot(z));
        prop_assert!((after / before - 1.0).abs() < 1e-5);
    }
}

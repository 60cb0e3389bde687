//! Tests `MotionScaler`, which changes an object's speed by scaling each step of its position.

use lagfair_plugin::MotionScaler;
use proptest::prelude::*;

const FRAME_S: f64 = 1.0 / 60.0;

/// Runs `game_code` and then the scaler in each frame, and returns the final position. The game's
/// code is given the frame's number and the position, and returns the new position.
fn run(
    scaler: &mut MotionScaler,
    factor: f64,
    frames: usize,
    mut game_code: impl FnMut(usize, f32) -> f32,
) -> f32 {
    let mut x = 0.0;
    assert_eq!(scaler.step([x, 0.0, 0.0], factor, FRAME_S), None);
    for frame in 0..frames {
        x = game_code(frame, x);
        if let Some(corrected) = scaler.step([x, 0.0, 0.0], factor, FRAME_S) {
            x = corrected[0];
        }
    }
    x
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_steady_movement_covers_its_distance_times_the_factor(
        step in -20.0..20.0_f32,
        factor in 0.1..3.0,
        frames in 2..300_usize,
    ) {
        let mut scaler = MotionScaler::default();
        let end = run(&mut scaler, factor, frames, |_, x| x + step);
        let expected = step * frames as f32 * factor as f32;
        prop_assert!((end - expected).abs() <= 1e-3 * expected.abs(), "{end} for {expected}");
        prop_assert!(!scaler.is_set_outright());
    }
}

#[test]
fn wrapping_round_the_screen_lands_exactly_where_the_game_put_it() {
    let mut starts = Vec::new();
    let mut has_wrapped = false;
    run(&mut MotionScaler::default(), 0.5, 500, |_, x| {
        if has_wrapped {
            starts.push(x);
        }
        has_wrapped = x > 400.0;
        if has_wrapped { -20.0 } else { x + 4.0 }
    });
    // At 2 units a frame, 500 frames cross the screen twice.
    assert_eq!(starts, [-20.0; 2]);
}

#[test]
fn something_that_moves_toward_a_place_arrives_there() {
    let end = run(&mut MotionScaler::default(), 0.5, 100, |_, x| (x + 5.0).min(100.0));
    assert_eq!(end, 100.0);
}

#[test]
fn a_position_that_a_formula_sets_is_recognised_as_not_scalable() {
    let mut scaler = MotionScaler::default();
    run(&mut scaler, 0.5, 60, |frame, _| 3.0 * (frame + 1) as f32);
    assert!(scaler.is_set_outright());
}

#[test]
fn moving_on_a_grid_is_recognised_as_not_scalable() {
    let mut scaler = MotionScaler::default();
    run(&mut scaler, 0.5, 200, |frame, x| if frame % 30 == 0 { x + 16.0 } else { x });
    assert!(scaler.is_set_outright());
}

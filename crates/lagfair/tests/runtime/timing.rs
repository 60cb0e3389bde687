//! Tests the techniques that deal in time: coyote time, input buffering, hit windows, time warp,
//! input buckets and dead reckoning.

use std::time::Duration;

use lagfair::technique::{
    Buckets, DeadReckoning, Grace, HitWindow, Motion, TimeWarp, Timeline, Timing,
};
use proptest::prelude::*;

use crate::{ms, seeded_cases};

#[test]
fn coyote_time_allows_one_late_press() {
    // The player leaves the ledge at 100 ms, so 80 ms of coyote time end at 180 ms.
    for (pressed_ms, acts) in [(179.0, true), (181.0, false)] {
        let mut grace = Grace::new(80.0, 0.0);
        grace.set_possible(ms(0.0), true);
        grace.set_possible(ms(100.0), false);
        assert_eq!(grace.press(ms(pressed_ms)), acts);
        assert!(!grace.press(ms(pressed_ms)), "a second press acted");
    }
}

#[test]
fn a_jump_leaves_no_coyote_time_for_a_second_jump() {
    let mut grace = Grace::new(80.0, 0.0);
    grace.set_possible(ms(0.0), true);
    assert!(grace.press(ms(10.0)));
    grace.set_possible(ms(16.0), true);
    grace.set_possible(ms(32.0), false);
    assert!(!grace.press(ms(40.0)));
}

#[test]
fn every_press_acts_while_the_action_is_possible_and_forgiveness_adds_none() {
    // A low ceiling blocks the jump, so the player stays on the ground and tries again.
    for mut grace in [Grace::new(0.0, 0.0), Grace::new(80.0, 100.0)] {
        for pressed_ms in [10.0, 20.0, 5000.0] {
            assert!(!grace.set_possible(ms(pressed_ms), true));
            assert!(grace.press(ms(pressed_ms)));
        }
        assert!(!grace.set_possible(ms(5010.0), true));
        assert!(!grace.set_possible(ms(5020.0), false));
        assert!(!grace.press(ms(5030.0)));
    }
}

#[test]
fn a_buffered_press_acts_once_on_landing() {
    for (landed_ms, acts) in [(49.0, true), (51.0, false)] {
        let mut grace = Grace::new(0.0, 50.0);
        assert!(!grace.press(ms(0.0)));
        assert_eq!(grace.set_possible(ms(landed_ms), true), acts);
        assert!(!grace.set_possible(ms(landed_ms), true), "the press acted twice");
    }
}

#[test]
fn a_window_has_its_own_width_to_each_side() {
    let judge = |at_ms| HitWindow { early_ms: 10.0, late_ms: 50.0 }.judge(ms(1000.0), ms(at_ms));
    assert_eq!(judge(989.0), Timing::Early);
    assert_eq!(judge(991.0), Timing::Hit);
    assert_eq!(judge(1049.0), Timing::Hit);
    assert_eq!(judge(1051.0), Timing::Late);
}

#[test]
fn a_rewind_is_the_smallest_of_the_request_the_latency_and_the_cap() {
    let warp = TimeWarp { cap: ms(200.0) };
    assert_eq!(warp.rewind(50.0, Some(90.0)), ms(50.0));
    assert_eq!(warp.rewind(150.0, Some(90.0)), ms(90.0));
    assert_eq!(warp.rewind(900.0, Some(900.0)), ms(200.0));
    assert_eq!(warp.rewind(50.0, None), Duration::ZERO);
    assert_eq!(warp.rewind(f64::NAN, Some(9.0)), Duration::ZERO);
}

#[test]
fn a_full_bucket_hands_the_input_back() {
    let mut buckets = Buckets::new(Duration::ZERO, 1);
    assert_eq!(buckets.hold(ms(0.0), 9.0, 'a'), Ok(()));
    assert_eq!(buckets.hold(ms(0.0), 9.0, 'b'), Err('b'));
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn a_timeline_answers_for_its_whole_length_at_any_frame_rate(
        frame_ms in 0.1..100.0_f64,
        back_ms in 0.0..500.0_f64,
    ) {
        let mut timeline = Timeline::new(ms(500.0));
        let frames = (2000.0 / frame_ms) as u32;
        for now_ms in (0..=frames).map(|frame| f64::from(frame) * frame_ms) {
            timeline.record(ms(now_ms), 3.0 * now_ms);
        }
        let then_ms = f64::from(frames) * frame_ms - back_ms;
        prop_assert!((timeline.at(ms(then_ms)).unwrap() - 3.0 * then_ms).abs() < 1e-3);
        // A clock that goes back empties the timeline.
        timeline.record(ms(5.0), 0.0);
        prop_assert_eq!(timeline.at(ms(4.0)), None);
    }

    #[test]
    fn inputs_leave_their_buckets_in_order_and_after_one_delay(
        delays in prop::collection::vec(0..100_u64, 1..50),
    ) {
        let mut buckets = Buckets::new(ms(20.0), 64);
        // An input is made every 7 ms, and reaches the buckets after its own delay.
        let made_at_ms: Vec<u64> = (0..delays.len() as u64).map(|index| 7 * index).collect();
        let mut released = Vec::new();
        for now_ms in 0..600 {
            for (&made_ms, delay_ms) in made_at_ms.iter().zip(&delays) {
                if made_ms + delay_ms == now_ms {
                    buckets.hold(Duration::from_millis(made_ms), 100.0, made_ms).unwrap();
                }
            }
            while let Some(made_ms) = buckets.pop_due(Duration::from_millis(now_ms)) {
                released.push((made_ms, now_ms));
            }
        }
        // Each leaves 100 ms after it was made, rounded up to the end of a 20 ms bucket.
        let expected =
            made_at_ms.iter().map(|&made_ms| (made_ms, (made_ms + 100).next_multiple_of(20)));
        prop_assert_eq!(released, expected.collect::<Vec<_>>());
    }

    #[test]
    fn dead_reckoning_never_strays_further_than_its_threshold(
        threshold in 0.05..5.0_f32,
        turn in 0.0..2.0_f32,
    ) {
        let mut reckoning = DeadReckoning::new(threshold, ms(1000.0));
        let mut reports = Vec::new();
        // The object circles at a radius of 9, turning `turn` radians a second.
        for time_s in (0..500).map(|tick| tick as f32 / 100.0) {
            let (sine, cosine) = (turn * time_s).sin_cos();
            let truth = Motion {
                at: Duration::from_secs_f32(time_s),
                position: [9.0 * cosine, 9.0 * sine],
                velocity: [-9.0 * turn * sine, 9.0 * turn * cosine],
            };
            reports.extend(reckoning.update(truth));
            let [x, y] = reports.last().unwrap().position_at(truth.at);
            prop_assert!((x - truth.position[0]).hypot(y - truth.position[1]) <= threshold * 1.001);
        }
        // There is a report at least once a second, but in fewer than a quarter of the ticks.
        prop_assert!((5..125).contains(&reports.len()));
    }
}

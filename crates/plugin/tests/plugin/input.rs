//! Tests `InputDelay`, which holds input events back to imitate latency.

use std::time::Duration;

use lagfair::millis;
use lagfair_plugin::InputDelay;
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_mean_delay_is_the_one_asked_for_at_any_frame_rate(
        delay_ms in 0.0..300.0,
        frame_rate in 30_u32..240,
    ) {
        let mut delay = InputDelay::default();
        let mut waits_ms = Vec::new();
        for frame in 1..60 * frame_rate {
            let now = Duration::from_secs(1) / frame_rate * frame;
            delay.begin_frame(now, millis(delay_ms));
            delay.push(now);
            while let Some(sent) = delay.pop_due() {
                waits_ms.push((now - sent).as_secs_f64() * 1000.0);
            }
        }
        let mean_ms = waits_ms.iter().sum::<f64>() / waits_ms.len() as f64;
        prop_assert!((mean_ms - delay_ms).abs() < 0.5, "{mean_ms}");
        // Events leave only at a frame, so a single one can be out by up to a frame.
        let frame_ms = 1000.0 / f64::from(frame_rate);
        prop_assert!(waits_ms.iter().all(|ms| (ms - delay_ms).abs() <= frame_ms));
    }

    #[test]
    fn events_keep_their_order_while_the_delay_changes(
        delays_ms in prop::collection::vec(0.0..300.0, 1..200),
    ) {
        let mut delay = InputDelay::default();
        let mut seen = Vec::new();
        for (frame, &delay_ms) in delays_ms.iter().enumerate() {
            delay.begin_frame(Duration::from_millis(16) * frame as u32, millis(delay_ms));
            delay.push(frame);
            seen.extend(std::iter::from_fn(|| delay.pop_due()));
        }
        seen.extend(delay.reset());
        prop_assert!(seen.into_iter().eq(0..delays_ms.len()));
    }
}

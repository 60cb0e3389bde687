//! Tests the link model, which simulates a connection's delay, jitter and loss.

use std::time::Duration;

use lagfair::link::{DelayLine, Distribution, Jitter, Link, LinkSpec};
use proptest::prelude::*;

use crate::{ms, seeded_cases};

/// Returns a link with a mean delay of 100 ms and this jitter.
fn jittery_link(sd_ms: f64, distribution: Distribution, reorder: bool) -> LinkSpec {
    LinkSpec {
        delay_ms: 100.0,
        jitter: Jitter { sd_ms, distribution, ..Default::default() },
        reorder,
        ..Default::default()
    }
}

/// Sends packets at a steady interval, and returns the delay of each.
fn delays_ms(link: &mut Link, packets: u32, interval_ms: f64) -> Vec<f64> {
    let sent = (0..packets).map(|packet| ms(f64::from(packet) * interval_ms));
    sent.map(|now| (link.send(now).due - now).as_secs_f64() * 1000.0).collect()
}

/// Returns the mean and the standard deviation.
fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let variance = squares / values.len() as f64;
    (mean, variance.sqrt())
}

#[test]
fn every_distribution_has_the_stated_mean_and_deviation() {
    for name in ["normal", "uniform", "exponential", "Pareto"] {
        let mut link = Link::new(jittery_link(10.0, name.parse().unwrap(), true), 1);
        let (mean, deviation) = mean_and_deviation(&delays_ms(&mut link, 400_000, 1.0));
        assert!((mean - 100.0).abs() < 0.1, "{name}: {mean} {deviation}");
        assert!((deviation - 10.0).abs() < 0.7, "{name}: {mean} {deviation}");
    }
}

#[test]
fn keeping_a_fast_stream_in_order_barely_raises_its_delay() {
    let mut link = Link::new(jittery_link(10.0, Distribution::Normal, false), 1);
    let (mean, deviation) = mean_and_deviation(&delays_ms(&mut link, 1_000_000, 0.1));
    assert!((mean - 100.0).abs() < 1.5, "{mean} {deviation}");
    assert!((deviation - 10.0).abs() < 1.0, "{mean} {deviation}");
}

#[test]
fn losses_come_at_the_stated_rate_in_runs_of_the_stated_length() {
    // Even independent losses come in runs, whose mean length is 1 / (1 - loss). A shorter burst
    // than that is lengthened to it, as in the first and the last case.
    for (loss, burst, expected_run) in [(0.05, 1.0, 1.0 / 0.95), (0.05, 4.0, 4.0), (0.9, 2.0, 10.0)]
    {
        let mut link = Link::new(LinkSpec { loss, burst, ..Default::default() }, 1);
        let is_lost: Vec<bool> = (0..400_000).map(|_| link.loses()).collect();
        let lost = is_lost.iter().filter(|lost| **lost).count() as f64;
        let runs = is_lost.windows(2).filter(|pair| !pair[0] && pair[1]).count() as f64;
        let loss_rate = lost / 400_000.0;
        let mean_run = lost / runs;
        assert!((loss_rate / loss - 1.0).abs() < 0.05, "{loss_rate}");
        assert!((mean_run / expected_run - 1.0).abs() < 0.05, "{mean_run}");
    }
}

#[test]
fn a_trace_is_replayed_and_repeats() {
    // Each point is a time, and what to add to the delay from then on. No delay goes below zero.
    let jitter = Jitter {
        trace: [[0.0, 0.0], [1000.0, 50.0], [2000.0, -200.0]].into(),
        ..Default::default()
    };
    let mut link = Link::new(LinkSpec { delay_ms: 100.0, jitter, ..Default::default() }, 1);
    assert_eq!(
        delays_ms(&mut link, 8, 500.0),
        [100.0, 100.0, 150.0, 150.0, 0.0, 0.0, 100.0, 100.0]
    );
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn packets_keep_their_order_through_any_change(
        // Each change is a delay, a jitter, and the time since the last packet, all in ms.
        changes in prop::collection::vec(
            (any::<f64>(), prop_oneof![0.0..50.0, any::<f64>()], 0.0..20.0),
            1..100,
        ),
        seed: u64,
    ) {
        let mut link = Link::new(LinkSpec::default(), seed);
        // A second link with the same seed must give the same arrivals.
        let mut twin = Link::new(LinkSpec::default(), seed);
        let mut line = DelayLine::default();
        let mut now = Duration::ZERO;
        for (number, &(delay_ms, sd_ms, gap_ms)) in changes.iter().enumerate() {
            now += ms(gap_ms);
            let [arrival, same] = [&mut link, &mut twin].map(|link| {
                link.set_spec(LinkSpec {
                    delay_ms,
                    ..jittery_link(sd_ms, Distribution::Pareto, false)
                });
                link.send(now)
            });
            prop_assert!(arrival == same);
            prop_assert!(arrival.due >= now);
            prop_assert!(arrival.due <= now + ms(10_000.0));
            line.push(arrival.due, number);
        }
        prop_assert!(std::iter::from_fn(|| line.pop_due(Duration::MAX)).eq(0..changes.len()));
    }

    #[test]
    fn a_delay_line_releases_by_due_time_and_then_by_arrival(
        dues in prop::collection::vec(0..20_u32, 0..60),
    ) {
        let mut line = DelayLine::default();
        // Each item is its due time in ms and its place in the order of arrival.
        let mut items: Vec<(u32, u32)> = dues.into_iter().zip(0..).collect();
        for &(due_ms, place) in &items {
            line.push(ms(due_ms.into()), (due_ms, place));
        }
        items.sort_unstable();
        items.retain(|&(due_ms, _)| due_ms <= 10);
        let released: Vec<_> = std::iter::from_fn(|| line.pop_due(ms(10.0))).collect();
        prop_assert_eq!(released, items);
    }
}

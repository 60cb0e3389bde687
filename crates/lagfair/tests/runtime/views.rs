//! Tests the decorators, which show a player their latency: gauges, ghosts and a shadow.

use lagfair::Compensator;
use lagfair::technique::{Decorators, Gauge, Motion, Timeline};

use crate::{ms, player_at, profile};

#[test]
fn gauges_split_the_round_trip_and_show_nothing_without_one() {
    let decorators = Decorators { uplink_share: 0.25, ..Default::default() };
    let near = player_at("", 100.0);
    let far = player_at("", 400.0);
    assert_eq!(decorators.round_trip(&near), Some(Gauge { ms: 100.0, level: 0.4 }));
    assert_eq!(decorators.downlink(&far), Some(Gauge { ms: 300.0, level: 1.0 }));
    // A message takes the near player's uplink, and then the far player's downlink.
    assert_eq!(decorators.between(&near, &far).unwrap().ms, 25.0 + 300.0);
    assert_eq!(decorators.round_trip(&Compensator::new(profile(""))), None);
}

#[test]
fn ghosts_lie_one_round_trip_behind_and_ahead() {
    let decorators = Decorators::default();
    let player = player_at("", 250.0);
    let mut timeline = Timeline::new(ms(1000.0));
    timeline.record(ms(0.0), [0.0, 0.0]);
    timeline.record(ms(1000.0), [8.0, 0.0]);
    // The object is at 8 and moves 8 units a second, which is 2 in a round trip.
    assert_eq!(decorators.past(&player, ms(1000.0), &timeline, 1.0).unwrap().position, [6.0, 0.0]);
    let motion = Motion { at: ms(1000.0), position: [8.0, 0.0], velocity: [8.0, 0.0] };
    assert_eq!(decorators.future(&player, motion, 1.0).unwrap().position, [10.0, 0.0]);
    assert_eq!(decorators.future(&player, motion, 0.0), None);
}

#[test]
fn the_shadow_fades_out_at_high_delay() {
    let decorators = Decorators { fade_ms: Some([200.0, 400.0]), ..Default::default() };
    let opacity = |latency_ms| decorators.shadow_opacity(&player_at("", latency_ms), 1.0);
    assert_eq!([100.0, 300.0, 500.0].map(opacity), [1.0, 0.5, 0.0]);
}

//! Tests steering, which nudges a player away from bullets.

use lagfair::technique::{Body, Foresight, Steering, Threats};
use proptest::prelude::*;

use crate::seeded_cases;

#[path = "../../benches/plain_steering/mod.rs"]
mod plain_steering;

const PROXIMITY: Steering =
    Steering { clearance: 10.0, top_speed: 5.0, foresight: Foresight::Proximity };
const PREDICTIVE: Steering =
    Steering { foresight: Foresight::Predictive { horizon_s: 1.0 }, ..PROXIMITY };

/// Returns the push on a player who stands still at the origin, from one bullet.
fn push<const N: usize>(steering: Steering, position: [f32; N], velocity: [f32; N]) -> [f32; N] {
    let still = Body { position: [0.0; N], velocity: [0.0; N] };
    steering.push(still, Threats { positions: &[position], velocities: &[velocity] }, 1.0)
}

#[test]
fn only_prediction_sees_a_far_bullet_that_is_on_its_way() {
    assert_eq!(push(PROXIMITY, [50.0, 2.0], [-100.0, 0.0]), [0.0; 2]);
    let [along, aside] = push(PREDICTIVE, [50.0, 2.0], [-100.0, 0.0]);
    assert!(along.abs() < 1e-4);
    assert!(aside < -1.0);
    assert_eq!(push(PREDICTIVE, [50.0, 2.0], [100.0, 0.0]), [0.0; 2]);
}

#[test]
fn a_bullet_aimed_exactly_at_the_player_is_sidestepped_along_any_axis() {
    for axis in 0..3 {
        let along = |length| {
            std::array::from_fn::<f32, 3, _>(|each| if each == axis { length } else { 0.0 })
        };
        let away = push(PREDICTIVE, along(50.0), along(-100.0));
        assert!(away[axis].abs() < 1e-3, "{away:?}");
        assert!(away.iter().any(|part| part.abs() > 1.0), "{away:?}");
    }
}

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn a_push_is_bounded_never_opposes_the_player_and_matches_a_plain_loop(
        // Each bullet is a position and a velocity.
        bullets in prop::collection::vec(
            prop::array::uniform2(prop::array::uniform2(-30.0..30.0_f32)),
            0..40,
        ),
        velocity in prop::array::uniform2(-9.0..9.0_f32),
        strength in 0.0..1.0_f64,
        steering in prop_oneof![Just(PROXIMITY), Just(PREDICTIVE)],
    ) {
        let (positions, velocities): (Vec<_>, Vec<_>) = bullets
            .into_iter()
            .map(|[threat_position, threat_velocity]| (threat_position, threat_velocity))
            .unzip();
        let player = Body { position: [1.0, 2.0], velocity };
        let threats = Threats { positions: &positions, velocities: &velocities };
        let [x, y] = steering.push(player, threats, strength);
        // The top speed is 5.
        prop_assert!(x.hypot(y) <= 5.001 * strength as f32);
        let along_motion = x * velocity[0] + y * velocity[1];
        prop_assert!(along_motion >= -1e-3);
        let plain = plain_steering::push(&steering, player, threats, strength as f32);
        prop_assert!((x - plain[0]).hypot(y - plain[1]) < 1e-2, "{x} {y} {plain:?}");
    }

    #[test]
    fn no_input_gives_a_push_that_is_not_finite(
        numbers in prop::array::uniform4(prop::array::uniform2(prop::num::f32::ANY)),
        strength in prop::num::f64::ANY,
    ) {
        let [position, velocity, threat_position, threat_velocity] = numbers;
        for steering in [PROXIMITY, PREDICTIVE] {
            let threats = Threats { positions: &[threat_position], velocities: &[threat_velocity] };
            let push = steering.push(Body { position, velocity }, threats, strength);
            prop_assert!(push.iter().all(|part| part.is_finite()));
        }
    }
}

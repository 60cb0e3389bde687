//! Checks the factors that each kind of curve gives.

use proptest::prelude::*;

use crate::{hitbox_factor, player_at, seeded_cases};

/// Returns the TOML of a `hitbox` group that has this curve, limited to factors from 0.2 to 9.
fn group(curve: &str) -> String {
    format!("[[group]]\nname = 'hitbox'\nmin = 0.2\nmax = 9\ncurve = {{ {curve} }}\n")
}

/// Each curve's TOML, with pairs of a latency in ms and the factor that its formula gives there.
const CURVES: [(&str, &[(f64, f64)]); 9] = [
    ("points = [[20, 1.0], [60, 1.4], [120, 2.0]]", &[(10.0, 1.0), (40.0, 1.2), (900.0, 2.0)]),
    ("points = [[100, 2]]", &[(25.0, 1.25)]),
    ("steps = [[50, 1.5], [100, 2]]", &[(49.0, 1.0), (50.0, 1.5), (99.0, 1.5), (500.0, 2.0)]),
    ("steps = [[0, 1.3]]", &[(1.0, 1.3)]),
    ("linear = { gain = -0.2, from_ms = 50 }", &[(30.0, 1.0), (150.0, 0.8), (5000.0, 0.2)]),
    ("exponential = { gain = 0.5, doubling_ms = 100 }", &[(100.0, 1.5), (200.0, 2.5), (1e4, 9.0)]),
    ("logarithmic = { gain = 0.5, knee_ms = 40 }", &[(40.0, 1.5), (120.0, 2.0)]),
    ("power = { gain = 0.25, exponent = 2 }", &[(100.0, 1.25), (200.0, 2.0)]),
    // At t = 1/4: ms = 3 * 9/64 * 60 + 3 * 3/64 * 60 + 120/64, and the value is 1 + 10/64.
    (
        "bezier = [[0, 1], [60, 1], [60, 2], [120, 2]]",
        &[(35.625, 1.15625), (60.0, 1.5), (300.0, 2.0)],
    ),
];

#[test]
fn each_curve_gives_the_values_of_its_formula() {
    for (curve, expected) in CURVES {
        for &(latency_ms, value) in expected {
            let found = hitbox_factor(&player_at(&group(curve), latency_ms));
            assert!((found - value).abs() < 1e-9, "{curve} at {latency_ms} ms: {found}");
        }
    }
}

#[test]
fn no_curve_changes_anything_at_zero_latency() {
    for (curve, _) in CURVES {
        assert_eq!(hitbox_factor(&player_at(&group(curve), 0.0)), 1.0, "{curve}");
    }
}

#[test]
fn a_blend_follows_a_game_variable_and_gives_the_least_help_without_it() {
    let curve = "blend = { variable = 'speed', stops = [
        { at = 0, curve.points = [[100, 1.2]] }, { at = 5, curve.points = [[100, 2.2]] }] }";
    let mut player = player_at(&group(curve), 100.0);
    assert_eq!(hitbox_factor(&player), 1.2);
    for (speed, factor) in [(2.5, 1.7), (f64::NAN, 1.7), (50.0, 2.2), (-1.0, 1.2)] {
        player.set_variable("speed", speed);
        player.settle();
        assert!((hitbox_factor(&player) - factor).abs() < 1e-12, "at speed {speed}");
    }
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn any_formula_stays_within_the_groups_limits(
        kind in prop::sample::select(vec![
            ("linear", "from_ms"), ("exponential", "doubling_ms"),
            ("logarithmic", "knee_ms"), ("power", "exponent"),
        ]),
        gain in prop_oneof![Just(0.0), -1e9..1e9],
        shape in prop_oneof![1.0..2.0, 1.0..1e9],
        latency_ms in 0.0..1e5,
    ) {
        let (name, shape_key) = kind;
        let curve = format!("{name} = {{ gain = {gain:?}, {shape_key} = {shape:?} }}");
        let value = hitbox_factor(&player_at(&group(&curve), latency_ms));
        prop_assert!((0.2..=9.0).contains(&value));
        prop_assert!(gain != 0.0 || value == 1.0);
    }

    #[test]
    fn a_bezier_with_rising_handles_rises(
        handles in (0.0..100.0, 0.0..100.0, 1.0..1.5, 1.5..2.0),
        latency_ms in 0.0..120.0,
    ) {
        let (first_ms, second_ms, low, high): (f64, f64, f64, f64) = handles;
        let handles = format!("[{first_ms:?}, {low:?}], [{second_ms:?}, {high:?}]");
        let body = group(&format!("bezier = [[0, 1], {handles}, [100, 2]]"));
        let factor_at = |latency_ms| hitbox_factor(&player_at(&body, latency_ms));
        prop_assert!(factor_at(latency_ms) <= factor_at(latency_ms + 1.0));
    }
}

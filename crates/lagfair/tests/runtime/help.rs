//! Checks the help that a player gets: smoothing, modes, axes, manual levels and personal help.

use lagfair::Compensator;

use crate::{HITBOX, hitbox_factor, ms, player_at, profile};

/// Steps the latency from `from_ms` to `to_ms`, and returns the player `length_ms` later. That time
/// is divided into `frames` equal frames.
fn after_step(body: &str, from_ms: f64, to_ms: f64, frames: u32, length_ms: f64) -> Compensator {
    let mut player = player_at(body, from_ms);
    player.update(ms(0.0));
    player.set_override(Some(to_ms));
    for frame in 1..=frames {
        player.update(ms(length_ms * f64::from(frame) / f64::from(frames)));
    }
    player
}

#[test]
fn smoothing_does_not_depend_on_the_frame_rate() {
    let body = format!("[smoothing]\ndead_band = 0\n{HITBOX}");
    // The default rise time is 200 ms, after which 1 / e of the step from 1 to 2 remains.
    for frames in [1, 6, 48, 1000] {
        let value = hitbox_factor(&after_step(&body, 0.0, 120.0, frames, 200.0));
        let expected = 2.0 - (-1.0_f64).exp();
        assert!((value - expected).abs() < 1e-6, "{value} in {frames} frames");
    }
}

#[test]
fn help_falls_faster_than_it_rises_whichever_way_the_curve_goes() {
    let shrinking = "[[group]]\nname = 'hitbox'\ncurve.points = [[120, 0.5]]";
    for (body, full) in [(HITBOX, 2.0), (shrinking, 0.5)] {
        let risen = (hitbox_factor(&after_step(body, 0.0, 120.0, 10, 150.0)) - 1.0) / (full - 1.0);
        let fallen =
            (full - hitbox_factor(&after_step(body, 120.0, 0.0, 10, 150.0))) / (full - 1.0);
        assert!(fallen > risen + 0.2, "{risen} {fallen}");
    }
}

#[test]
fn a_change_within_the_dead_band_is_delayed_and_then_applied_exactly() {
    assert_eq!(hitbox_factor(&after_step(HITBOX, 60.0, 61.0, 60, 900.0)), 1.5);
    assert_eq!(
        hitbox_factor(&after_step(HITBOX, 60.0, 61.0, 60, 1500.0)),
        hitbox_factor(&player_at(HITBOX, 61.0))
    );
}

#[test]
fn a_group_can_have_its_own_smoothing() {
    let body = format!(
        "{HITBOX}smoothing = {{ rise_ms = 0 }}\n[[group]]\nname = 'b'\ncurve.points = [[120, 2]]"
    );
    let player = after_step(&body, 0.0, 120.0, 1, 16.0);
    assert_eq!(hitbox_factor(&player), 2.0);
    assert!(player.scale("b", 1.0) < 1.1);
}

#[test]
fn offsets_are_added_and_integers_are_rounded_and_saturate() {
    let body =
        format!("{HITBOX}[[group]]\nname = 'grace'\nmode = 'offset'\ncurve.points = [[100, 50]]");
    let player = player_at(&body, 60.0);
    assert_eq!(player.scale("grace", 0.0), 30.0);
    assert_eq!(player.scale("hitbox", 3), 5);
    assert_eq!(player.scale("hitbox", 200_u8), 255);
    assert_eq!(player.scale("unknown", 7), 7);
}

#[test]
fn each_axis_can_follow_its_own_group_and_limit() {
    let body = "
        [[group]]
        name = 'wide'
        curve.points = [[100, 3]]
        targets = [
            { attribute = 'platform', axes = 'x' },
            { attribute = 'platform', axes = 'z', max = 1.5 },
        ]
        [[group]]
        name = 'thin'
        curve.points = [[100, 0.25]]
        min = 0.5
        targets = [{ attribute = 'platform', axes = 'y' }]";
    assert_eq!(player_at(body, 100.0).scale("platform", [2.0_f32; 3]), [6.0, 1.0, 3.0]);
}

#[test]
fn a_manual_level_replaces_latency() {
    let levels = "
        [[level]]
        name = 'some'
        latency_ms = 60
        [[level]]
        name = 'most'
        values = { hitbox = 2.5 }
        [[level]]
        name = 'off'";
    let mut player = player_at(&format!("{HITBOX}{levels}"), 120.0);
    for (level, factor) in
        [(Some("some"), 1.5), (Some("most"), 2.5), (Some("off"), 1.0), (None, 2.0)]
    {
        player.set_level(level).unwrap();
        player.settle();
        assert_eq!(hitbox_factor(&player), factor);
    }
    let unknown = player.set_level(Some("mots")).unwrap_err();
    assert_eq!(unknown.to_string(), "unknown level `mots`: did you mean `most`?");
}

#[test]
fn players_who_share_a_profile_share_nothing_else() {
    let shared = profile(HITBOX);
    let mut near = Compensator::new(shared.clone());
    let mut far = Compensator::new(shared);
    near.sample(ms(0.0), 0.0);
    far.sample(ms(0.0), 120.0);
    near.update(ms(2000.0));
    far.update(ms(2000.0));
    assert_eq!(hitbox_factor(&near), 1.0);
    assert_eq!(hitbox_factor(&far), 2.0);
}

#[test]
fn results_change_nothing_unless_the_profile_asks() {
    let mut player = player_at(HITBOX, 120.0);
    player.report_result(5.0);
    player.settle();
    assert_eq!(hitbox_factor(&player), 2.0);
}

#[test]
fn good_results_reduce_personal_help_and_bad_ones_never_raise_it_past_the_profile() {
    let mut player =
        player_at(&format!("personal = {{ rate = 0.25, least = 0.5 }}\n{HITBOX}"), 120.0);
    // A result above 1 is better than expected. Each result moves the help by at most a quarter.
    let after = [2.0, 1000.0, 2.0, f64::NAN, 0.0, 0.0, 0.0].map(|result| {
        player.report_result(result);
        player.settle();
        hitbox_factor(&player)
    });
    assert_eq!(after, [1.75, 1.5, 1.5, 1.5, 1.75, 2.0, 2.0]);
}

#[test]
fn held_factors_ignore_latency_until_they_are_released() {
    let mut player = player_at(HITBOX, 120.0);
    for (held, expected) in
        [(Some(vec![("hitbox".to_owned(), 1.2)]), 1.2), (Some(vec![]), 1.0), (None, 2.0)]
    {
        player.hold(held.map(|values| values.into_iter().collect()));
        player.settle();
        assert_eq!(hitbox_factor(&player), expected);
        assert_eq!(player.latency_ms(), Some(120.0));
    }
}

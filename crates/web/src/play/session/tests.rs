//! Plays free play over a simulated connection, in virtual time.

use lagfair::Profile;
use serde_json::{Value, json};

use super::*;
use crate::play::OwnProfile;
use crate::play::virtual_page::VirtualPage;

fn open_with(
    options: PlayOptions,
    game: &str,
    real_ms: u64,
    controls: Value,
) -> VirtualPage<PlaySession> {
    let game = lagfair_games::find(game).unwrap();
    let mut page = VirtualPage::new(PlaySession::new(game, options.into(), 1).unwrap(), real_ms);
    page.send(json!({ "controls": controls }));
    page
}

fn open(game: &str, real_ms: u64, controls: Value) -> VirtualPage<PlaySession> {
    open_with(PlayOptions::default(), game, real_ms, controls)
}

#[test]
fn help_follows_the_real_round_trip_and_the_added_one_alike() {
    for (real_ms, added_ms) in [(150, 0), (0, 150), (50, 100)] {
        let mut page = open(
            "aim",
            real_ms,
            json!({ "delay_ms": added_ms, "help": "automatic", "profile": "scaling" }),
        );
        page.wait(3000);
        assert!((page.session.help.player().latency_ms().unwrap() - 150.0).abs() < 0.01);
        assert!(page.session.help.player().scale("hitbox", 1.0) > 2.0);
    }
}

#[test]
fn an_input_shows_after_the_added_latency_and_at_most_a_tick() {
    let mut page = open("flappy", 0, json!({ "delay_ms": 100 }));
    page.wait(1003);
    page.send(json!({ "input": { "press": "fire" } }));
    page.wait(500);
    let (shown_at, frame) =
        page.frames.iter().find(|(_, frame)| frame["phase"] == "countdown").unwrap();
    // The input was sent at 1003 ms and delayed by 100 ms. A tick at 120 Hz lasts 8.3 ms.
    let extra_ms = shown_at.as_secs_f64() * 1000.0 - 1103.0;
    assert!((0.0..8.4).contains(&extra_ms), "{extra_ms}");
    assert!((extra_ms - frame["waited_ms"].as_f64().unwrap()).abs() < 0.01);
}

#[test]
fn manual_help_holds_without_latency_and_within_the_attributes_limits() {
    let mut page = open(
        "aim",
        0,
        json!({ "help": "manual", "manual": { "hitbox": 1e9, "magnetism": 0.5, "other": 1 } }),
    );
    page.wait(2000);
    let player = page.session.help.player();
    assert_eq!(player.scale("hitbox", 1.0), 16.0);
    assert_eq!(player.strength("magnetism"), 0.5);
}

#[test]
fn frames_come_a_whole_number_of_times_for_each_refresh() {
    for (screen_hz, frames) in
        [(60.0, 120), (144.0, 144), (240.0, 240), (360.0, 180), (1e300, 250), (-1.0, 5)]
    {
        let mut page = open("pong", 0, json!({}));
        page.send(json!({ "screen_hz": screen_hz }));
        page.wait(999);
        assert_eq!(page.frames.len(), frames, "{screen_hz}");
    }
}

#[test]
fn a_page_that_does_not_answer_is_sent_next_to_nothing() {
    let mut page = open("pong", 60_000, json!({}));
    page.wait(11_000);
    // It gets a second of frames at 120 Hz, and after that only four a second.
    assert!(page.frames.len() < 120 + 45, "{}", page.frames.len());
}

#[test]
fn a_watched_player_has_the_latency_that_their_help_is_for() {
    let controls =
        |ms| json!({ "delay_ms": ms, "watch": true, "help": "automatic", "profile": "scaling" });
    let mut outcomes = Vec::new();
    for (real_ms, added_ms) in [(200, 0), (0, 200)] {
        let mut page = open("rhythm", real_ms, controls(added_ms));
        page.wait_for("playing");
        // The watcher's connection changes, but the simulated player's does not.
        page.real_round_trip = Duration::from_millis(400);
        page.wait_for("over");
        assert!((page.session.help.player().latency_ms().unwrap() - 200.0).abs() < 0.01);
        outcomes.push(page.frame()["outcome"].clone());
    }
    assert_eq!(outcomes[0]["score"], outcomes[1]["score"]);
}

#[test]
fn the_card_of_results_names_the_latency_and_the_help_of_its_own_round() {
    let controls = |help| json!({ "delay_ms": 100, "help": help, "profile": "scaling" });
    for (before, during, expected) in [
        ("automatic", "automatic", "at 120 ms of latency, with help (Wider gaps)"),
        ("off", "off", "at 120 ms of latency, without help"),
        ("off", "automatic", "changed during the round"),
    ] {
        let mut page = open("flappy", 20, controls(before));
        page.click();
        page.wait_for("playing");
        page.send(json!({ "controls": controls(during) }));
        page.wait_for("over");
        page.send(json!({ "controls": { "delay_ms": 300, "help": "manual" } }));
        page.wait(1000);
        assert!(page.frame().to_string().contains(expected), "{expected}");
    }
}

#[test]
fn a_blend_follows_the_games_setting_and_a_part_that_does_nothing_is_named() {
    let text = "version = 1
        [[group]]
        name = 'hitbox'
        curve.blend.variable = 'target_speed'
        curve.blend.stops = [
            { at = 0, curve.points = [[100, 1]] },
            { at = 10, curve.points = [[100, 3]] },
        ]
        [[group]]
        name = 'gap'
        curve.points = [[100, 2]]";
    let own = OwnProfile {
        game: lagfair_games::find("aim").unwrap(),
        name: "mine".to_owned(),
        profile: Profile::from_toml(text).unwrap(),
        file: None,
    };
    let options = PlayOptions { own_profile: Some(own), ..PlayOptions::default() };
    let flappy = options.profile_choices(lagfair_games::find("flappy").unwrap());
    assert!(flappy.iter().all(|choice| choice.label != "mine"));

    let mut page = open_with(options, "aim", 100, json!({ "help": "automatic", "profile": "own" }));
    page.wait(5000);
    assert!((page.session.help.player().scale("hitbox", 1.0_f64) - 2.0).abs() < 0.01);
    assert!(page.html.contains("parts of the profile: gap."));
    assert!(!page.html.contains("data-factor=\"gap"));
}

//! Five ordinary games, taken from a fresh addon to an applied curve in Godot's own editor.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::project::{Project, assert_no_errors, godot};

/// The editor cannot draw a scene's thumbnail without a window.
const NO_THUMBNAIL: &str = "ERROR: Parameter \"t\" is null.";

/// Opens a game in the editor, and has the dock accept one suggestion. `variable` is set to `value`
/// for the plugin that presses the buttons. Returns the project, and all that the editor printed.
fn run_dock(game: &str, suggestion: &str, variable: &str, value: &str) -> (Project, String) {
    let project = Project::new(&format!("games/{game}"));
    let plugin = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/walkthrough");
    project.run(Command::new("cp").args(["-r", plugin, "addons"]));
    let settings = project.read("project.godot");
    let enabled =
        "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/walkthrough/plugin.cfg\")";
    project.write("project.godot", &format!("{settings}\n{enabled}\n"));

    let mut editor = project.command(&godot());
    editor
        .args(["--headless", "--editor"])
        .env("WALKTHROUGH_PICK", suggestion)
        .env(variable, value);
    let output = project.run(&mut editor);
    assert_no_errors(&output.replace(NO_THUMBNAIL, ""));
    (project, output)
}

/// Accepts one suggestion, adds the guessed round and bot, calibrates with few trials, and applies the result.
fn walk_through(game: &str, suggestion: &str) -> Project {
    let (project, output) = run_dock(game, suggestion, "WALKTHROUGH_TRIALS", "100");
    assert!(output.contains("applied, undone and redone"), "{output}");
    // The summary has a sentence such as "In local play, the mean of score is 4.2."
    let local = output.split("In local play, the mean of").nth(1).unwrap();
    let mean: f64 = local.split_whitespace().nth(2).unwrap().trim_end_matches('.').parse().unwrap();
    assert!(mean >= 2.0, "the bot cannot play: {output}");
    project
}

#[test]
fn a_dodger_whose_mobs_are_rigid_bodies() {
    walk_through("dodger", "Mob: motion");
}

#[test]
fn pong_whose_trials_score_the_same_in_any_order() {
    let project = walk_through("pong", "Paddle: hitbox");
    let replies = |ids: Vec<u32>| {
        let request = |id: &u32| {
            format!(r#"{{"id":{id},"seed":{id},"player":{id},"latency_ms":75,"scales":{{}}}}"#)
        };
        project.write("requests", &(ids.iter().map(request).collect::<Vec<_>>().join("\n") + "\n"));
        let mut game = project.command(&godot());
        game.args(["--headless", "--fixed-fps", "60", "res://level.tscn"])
            .env("LAGFAIR_MODE", "trials")
            .stdin(fs::File::open(project.path("requests")).unwrap());
        let output = project.run(&mut game);
        output
            .lines()
            .filter(|line| line.starts_with(r#"{"id""#))
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    let forward = replies((0..60).collect());
    assert_eq!(forward.iter().filter(|reply| reply.contains("score")).count(), 60);
    assert_eq!(forward, replies((0..60).rev().collect()));
}

#[test]
fn pong_with_its_speed_in_a_constant() {
    // It is not calibrated, because a slower ball gives fewer returns, which is Pong's score.
    let (project, _) = run_dock("pong", "Ball: SPEED", "WALKTHROUGH_ONLY_PICK", "1");
    assert!(project.read("lagfair.toml").contains("SPEED"));
    assert!(project.read("ball.gd").contains("var SPEED := 720"));
}

#[test]
fn a_runner_that_starts_by_a_button() {
    walk_through("runner", "Obstacle: hitbox");
}

#[test]
fn a_gallery_that_is_aimed_with_the_mouse() {
    let project = walk_through("gallery", "Duck: hit_radius");
    let crosshair = project.read("crosshair.gd");
    assert!(crosshair.contains("Lagfair.get_global_mouse_position(self)"));
}

#[test]
fn a_racer_in_three_dimensions() {
    walk_through("racer", "Coin: hitbox");
}

#[test]
fn a_playtest_stops_where_the_mouse_would_not_be_delayed() {
    let project = Project::new("games/gallery");
    let settings = project.read("project.godot");
    project.write(
        "project.godot",
        &format!("{settings}\n[autoload]\nLagfair=\"*res://addons/lagfair/lagfair.gd\"\n"),
    );
    project.add_settings("playtest/enabled=true\nprobe/port=0");
    let mut game = project.command(&godot());
    let finished = game
        .args(["--headless", "res://level.tscn"])
        .current_dir(project.path(""))
        .output()
        .unwrap();
    let output = String::from_utf8_lossy(&finished.stderr);
    assert_eq!(finished.status.code(), Some(1), "{output}");
    assert!(
        output.contains("crosshair.gd:11")
            && output.contains("Lagfair.get_global_mouse_position(self)"),
        "{output}"
    );
}

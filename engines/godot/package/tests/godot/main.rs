//! The addon in real Godot. `GODOT` names the program, and `GODOT_TEMPLATE` a Linux release template.
#![allow(clippy::unwrap_used)]
#![cfg(target_os = "linux")]

mod dock;
mod project;

use std::fs;
use std::io::BufReader;
use std::net::{TcpListener, UdpSocket};
use std::process::Command;

use lagfair::edit::{Catalogue, FromEditor, FromGame, Sample, read_message, write_message};
use project::{Project, godot};

#[test]
fn scaling() {
    let output = Project::for_scripts().run_script(&godot(), "scaling");
    assert!(
        output.contains("lagfair.toml: No such file") && output.contains("runs unscaled"),
        "{output}"
    );
}

#[test]
fn input_delay() {
    Project::for_scripts().run_script(&godot(), "input");
}

/// Acts as `lagfair edit`: doubles the enemy's speed, waits until the game reports that, and then
/// asks for the game's catalogue.
fn act_as_editor(listener: &TcpListener) -> Catalogue {
    let (mut link, _) = listener.accept().unwrap();
    let targets = "{ class = 'Enemy', property = 'speed' }, { object = 'Orc', property = 'JUMP' }, { object = 'Floor' }";
    let profile = format!(
        "version = 1\n[[group]]\nname = 'g'\ncurve.points = [[100, 2]]\ntargets = [{targets}]"
    );
    let sample = Sample { delay_ms: 100.0, help_at_ms: Some(100.0) };
    for message in [FromEditor::Profile(profile), FromEditor::Sample(sample)] {
        write_message(&mut link, &message).unwrap();
    }
    let mut reader = BufReader::new(link.try_clone().unwrap());
    loop {
        if let FromGame::Status(status) = read_message(&mut reader).unwrap()
            && status.values.iter().any(|value| value.effective == [20.2])
        {
            break;
        }
    }
    write_message(&mut link, &FromEditor::List).unwrap();
    loop {
        if let FromGame::Catalogue(catalogue) = read_message(&mut reader).unwrap() {
            return catalogue;
        }
    }
}

#[test]
fn the_editor_lists_what_cannot_be_scaled_and_tunes_the_rest() {
    let project = Project::for_scripts();
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    project
        .add_settings(&format!("development/editor_port={}", editor.local_addr().unwrap().port()));
    let editing = std::thread::spawn(move || act_as_editor(&editor));
    let output = project.run_script(&godot(), "edited");
    assert!(
        output.contains("Change `const` to `var`") && output.contains("tiles cannot be resized"),
        "{output}"
    );

    let catalogue = editing.join().unwrap();
    let object = |name: &str| {
        catalogue.objects.iter().find(|entry| entry.path == format!("/Run/Case/{name}")).unwrap()
    };
    let property =
        |name: &str| object("Orc").properties.iter().find(|each| each.name == name).unwrap();
    assert_eq!(object("Orc").classes[..2], ["Enemy", "Node2D"]);
    assert_eq!(property("speed").value, [10.1]);
    assert_eq!(property("stats:speed").value, [5.0]);
    assert!(property("JUMP").fix.is_some() && object("Floor").fix.is_some());
    assert!(
        object("Bullets")
            .properties
            .iter()
            .any(|each| each.name.contains("server") && each.fix.is_some())
    );
    assert!(catalogue.attributes.iter().map(|each| &each.name).eq(["game_speed", "window"]));
}

#[test]
fn a_playtest_gives_the_curve_that_its_player_needs() {
    let project = Project::for_scripts();
    project.add_settings("playtest/enabled=true\nplaytest/rounds=30");
    project.run_script(&godot(), "playtest");
    let result = project.lagfair(&["calibrate", "--log", "playtest.csv", "--profile", "case.toml"]);
    assert_eq!(result["trials"], 30);
    let factor =
        project.lagfair(&["eval", "calibration/profile.toml", "--latency", "100"])["factors"]["g"]
            .as_f64();
    assert!((factor.unwrap() - 2.0).abs() < 0.1, "{factor:?}");
    assert!(project.read("calibration/profile.toml").contains("class = 'Enemy'"));
}

#[test]
fn a_playtest_measures_how_narrowly_bullets_pass_a_scaled_shape() {
    let project = Project::for_scripts();
    project.add_settings("playtest/enabled=true");
    project.run_script(&godot(), "attempts");
    let log = project.read("playtest.csv");
    assert_eq!(log.lines().skip(1).filter(|row| row.ends_with(",3,1.5")).count(), 3, "{log}");
}

#[test]
fn a_shipped_games_rounds_are_signalled_and_kept_under_one_id() {
    let project = Project::for_scripts();
    project.run_script(&godot(), "field");
    project.run_script(&godot(), "field");
    let rows = project.run(Command::new("find").args([
        ".home",
        "-name",
        "rounds-*.csv",
        "-exec",
        "cat",
        "{}",
        "+",
    ]));
    let rows: Vec<Vec<&str>> = rows.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(rows[0], ["player", "round", "latency_ms", "score", "profile", "g"]);
    // Both runs have the same player id, and the second goes on counting rounds from the first.
    assert_eq!(rows.len(), 7);
    assert_eq!(rows[6][0], rows[1][0]);
    assert_eq!(rows[6][1], "6");
}

#[test]
fn the_demos_bot_repeats_suffers_from_latency_and_gains_from_help() {
    let project = Project::new("demo");
    let game = format!("{} --headless --fixed-fps 60", godot());
    let scores = |more: &[&str]| -> Vec<f64> {
        let result = project.lagfair(
            &[&["simulate", "--exec", &game, "--latency", "0,150", "--rounds", "8"], more].concat(),
        );
        result["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["score"].as_f64().unwrap())
            .collect()
    };
    let plain = scores(&["--jobs", "1"]);
    assert_eq!(plain, scores(&["--jobs", "2"]));
    let helped = scores(&["--profile", "lagfair.toml"]);
    assert!(
        plain[1] < plain[0] && helped[0] == plain[0] && helped[1] > plain[1],
        "{plain:?} {helped:?}"
    );
}

#[test]
fn an_export_has_its_profile_starts_its_probe_and_delays_nothing() {
    let project = Project::for_scripts();
    let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    project.add_settings(&format!(
        "profile=\"res://golden/profile.toml\"\nprobe/port={port}\nprobe/bundle=true\n\
         probe/arguments=PackedStringArray(\"--trace\", \"../trace.txt\", \"--loop\")"
    ));
    project.write("trace.txt", "time_ms,rtt_ms\n0,60\n100,60\n");
    project.export();
    fs::remove_dir_all(project.path("golden")).unwrap();
    let output = project.run_script(".out/game.x86_64", "shipped");
    assert!(output.contains("hitbox 15.0"), "{output}");
    // The port is free again only if the probe stopped with the game.
    UdpSocket::bind(("127.0.0.1", port)).unwrap();
}

#[test]
fn values_that_are_copied_rewritten_saved_or_moved() {
    let project = Project::for_scripts();
    let output = project.run_script(&godot(), "values");
    assert!(output.contains("`Playr`") && output.contains("slot.json"), "{output}");
    let output = project.run_script(&godot(), "motion");
    assert_eq!(output.matches("the motion of").count(), 1, "{output}");
    assert!(output.contains("the motion of MoverByTween is not scaled"), "{output}");
    project.run_script(&godot(), "sources");
    project.run_script(&godot(), "multiplayer");
}

#[test]
fn each_round_starts_afresh_in_a_level_that_a_menu_added() {
    let project = Project::for_scripts();
    project.add_settings("playtest/enabled=true");
    project.run_script(&godot(), "rounds");
    let log = project.read("playtest.csv");
    let scores: Vec<_> = log.lines().skip(1).filter_map(|row| row.split(',').nth(3)).collect();
    assert!(scores.len() > 2 && scores.iter().all(|score| *score == "10"), "{log}");
    assert!(project.read("playtest.csv.import").contains("skip"));
}

#[test]
fn an_export_for_a_platform_with_no_library_runs_unscaled_and_without_errors() {
    let project = Project::for_scripts();
    // The editor keeps its library, which an export for Linux then does not match.
    let extension = project.read("addons/lagfair/lagfair.gdextension");
    project.write(
        "addons/lagfair/lagfair.gdextension",
        &extension.replace("linux.x86_64 =", "linux.editor.x86_64 ="),
    );
    project.export();
    project.run_script(".out/game.x86_64", "unscaled");
}

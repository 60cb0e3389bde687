//! The simulated runner, through the trial protocol.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// Plays trials, and returns the runner's greeting followed by its reply to each.
fn play(mut runner: Command, trials: &[Value]) -> Vec<Value> {
    let mut child = runner.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    for trial in trials {
        writeln!(input, "{trial}").unwrap();
    }
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn runner() -> Command {
    Command::new(env!("CARGO_BIN_EXE_runner"))
}

fn trial(seed: u32, latency_ms: u32, scales: Value) -> Value {
    json!({"id": 1, "seed": seed, "player": 3, "latency_ms": latency_ms, "scales": scales})
}

#[test]
fn a_runner_finishes_each_segment_by_keys_and_mouse() {
    for segment in ["1", "2", "3"] {
        let mut runner = runner();
        runner.args(["--segment", segment]);
        let reply = &play(runner, &[trial(1, 0, json!({}))])[1];
        assert!((10.0..30.0).contains(&reply["score"].as_f64().unwrap()), "{segment}: {reply}");
        assert!(reply["metrics"]["falls"].is_number());
    }
}

#[test]
fn a_round_does_not_depend_on_the_one_before() {
    let helped = trial(3, 120, json!({"platforms": 1.5, "rope_grab": 2}));
    let replies = play(runner(), &[helped.clone(), trial(4, 60, json!({})), helped]);
    assert!(replies[1] == replies[3] && replies[1] != replies[2], "{replies:?}");
}

#[test]
fn the_environment_can_name_another_profile() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "version = 1\n[[group]]\nname = 'other'\ncurve.points = [[9, 2]]")
        .unwrap();
    let mut runner = runner();
    runner.env("LAGFAIR_PROFILE", file.path());
    let greeting = &play(runner, &[])[0];
    assert_eq!(greeting["attributes"][0]["name"], "other");
    assert_eq!(greeting["metrics"][0]["name"], "falls");
}

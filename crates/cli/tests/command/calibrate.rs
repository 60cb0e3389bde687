//! `calibrate` and `simulate` with the reference games.

use serde_json::json;

use crate::{WorkDir, number};

#[test]
fn a_calibration_gives_a_table_a_profile_and_a_report() {
    let dir = WorkDir::new();
    let result = dir.json("calibrate flappy --out out --budget 20000 --check 0");
    let row = &result["rows"][2];
    assert_eq!(row["latency_ms"], json!(100.0));
    assert_eq!(result["reachable_up_to_ms"], json!(250.0));
    assert!(result["trials"].as_u64().unwrap() <= 20_000);
    assert!(number(&row["uncompensated"]) < 0.6);
    assert_eq!(dir.json("eval out/profile.toml --latency 100")["factors"], row["scales"]);
    assert!(dir.read("out/report.html").contains("Simulated players"));

    // The saved profile must also give parity between the rows, in rounds with another seed.
    let simulated = dir
        .json("simulate flappy --latency 0,137 --profile out/profile.toml --rounds 20000 --seed 9");
    let score = |row: usize| number(&simulated["rows"][row]["score"]);
    assert!((score(1) / score(0) - 1.0).abs() < 0.1, "{simulated}");
}

#[test]
fn the_result_is_the_same_for_any_number_of_jobs() {
    let output_with = |options: &str| {
        WorkDir::new().output(&format!("calibrate aim --budget 400 --check 120 --json {options}"))
    };
    assert_eq!(output_with("--jobs 1"), output_with("--jobs 3"));
    assert_ne!(output_with("--jobs 1"), output_with("--seed 2"));
}

#[test]
fn simulate_has_a_row_for_each_combination() {
    let simulated =
        WorkDir::new().json("simulate aim --latency 0,75 --set target_speed=0,5 --rounds 20");
    let rows = simulated["rows"].as_array().unwrap();
    let conditions: Vec<_> = rows
        .iter()
        .map(|row| json!([row["latency_ms"], row["settings"]["target_speed"]]))
        .collect();
    assert_eq!(json!(conditions), json!([[0.0, 0.0], [75.0, 0.0], [0.0, 5.0], [75.0, 5.0]]));
    assert!(number(&rows[3]["score"]) < number(&rows[2]["score"]));
    assert!(rows[0]["metrics"]["accuracy"].is_f64());
}

#[test]
fn simulations_and_checks_run_under_jitter_or_a_trace() {
    let dir = WorkDir::new().with("t.csv", "time_ms,rtt_ms\n0,60\n400,60\n800,400\n");
    let rows = |options: &str| {
        dir.json(&format!("simulate flappy --rounds 2000 {options}"))["rows"].clone()
    };
    let steady = rows("--latency 0,60");
    for varying in [rows("--latency 0,60 --jitter 40"), rows("--trace t.csv")] {
        // Local play is unchanged, and a varying 60 ms is harder than a steady 60 ms.
        assert!(varying[0] == steady[0]);
        assert!(varying[1]["latency_ms"] == 60.0);
        assert!(number(&varying[1]["score"]) < 0.9 * number(&steady[1]["score"]));
    }
    let printed = dir.failed_check("calibrate flappy --budget 5000 --check 5000 --trace t.csv");
    assert!(printed.starts_with("Check FAILED"), "{printed}");
    assert!(!printed.contains("can restore"), "{printed}");
    assert!(dir.read("calibration/profile.toml").contains("Check FAILED"));
}

#[test]
fn a_log_of_misses_gives_a_group_with_the_chosen_name() {
    // The first 200 shots are local, and miss by 1 to 200 in a scrambled order. The next 200 are at
    // 100 ms and miss by twice as much, so parity takes a factor of 2.
    let mut shots = String::new();
    for shot in 0..400 {
        let player = shot % 5;
        let local_miss = shot % 200 * 37 % 200 + 1;
        let (latency_ms, miss) = if shot < 200 { (0, local_miss) } else { (100, 2 * local_miss) };
        shots += &format!("{player},{latency_ms},{miss}\n");
    }
    let dir = WorkDir::new().with("shots.csv", &format!("who,lag,miss\n{shots}"));
    let result = dir.json(
        "calibrate --log shots.csv --latency-column lag --player-column who --miss-column miss \
         --radius 100 --attribute reach",
    );
    let factor = number(&result["rows"][1]["scales"]["reach"]);
    assert!((factor - 2.0).abs() < 0.3, "{result}");
    assert!(dir.read("calibration/profile.toml").contains("name = \"reach\""));
}

#[test]
fn a_mistake_is_named_before_any_trial() {
    let dir = WorkDir::new().with("log.csv", "player,latency_ms,points\n1,0,3\n");
    for (line, cause) in [
        ("calibrate", "name a game"),
        ("calibrate flapy", "did you mean `flappy`?"),
        ("calibrate aim --set target_sped=1", "did you mean `target_speed`?"),
        ("calibrate aim --attribute gap", "unknown attribute `gap`"),
        ("calibrate aim --budget 3", "the budget must be"),
        ("calibrate aim --max-latency 0", "must be from 1"),
        ("calibrate aim --compare flappy-2020", "drives none of aim's attributes"),
        ("calibrate aim --out log.csv", "cannot make the folder log.csv"),
        ("calibrate --log log.csv", "--miss-column with --radius"),
        (
            "calibrate --log log.csv --miss-column pionts --radius 1",
            "log.csv: line 1: unknown column `pionts`",
        ),
        ("simulate aim --set target_speed=99", "from 0 to 30"),
        ("simulate aim --rounds 999999999999", "at most"),
    ] {
        dir.assert_fails(line, &[cause]);
    }
}

//! `calibrate` with the user's own files: profiles, earlier results and logs.

use crate::{WorkDir, number};

/// A user's profile, whose `max` is too low for parity at high latencies.
const CAPPED: &str = "version = 1

# The art breaks above this size.
[[group]]
name = 'targets'
max = 1.5
targets = [{ attribute = 'hitbox' }]
curve.points = [[100, 1.1]]
";

#[test]
fn a_profile_keeps_its_limit_and_gives_the_values_in_the_table() {
    let dir = WorkDir::new().with("capped.toml", CAPPED);
    let result = dir.json("calibrate aim --profile capped.toml --budget 1500 --check 0");
    assert!(number(&result["unreachable_from_ms"]) < 150.0);
    assert_eq!(result["rows"][5]["scales"]["hitbox"], 1.5);
    for row in result["rows"].as_array().unwrap() {
        let saved =
            dir.json(&format!("eval calibration/profile.toml --latency {}", row["latency_ms"]));
        assert_eq!(saved["factors"]["targets"], row["scales"]["hitbox"]);
    }
    assert!(dir.read("calibration/profile.toml").contains("# The art breaks above this size."));
    assert_eq!(dir.read("capped.toml"), CAPPED);
}

#[test]
fn an_existing_profile_and_report_are_renamed_rather_than_overwritten() {
    let dir =
        WorkDir::new().with("profile.toml", "edited by hand").with("report.html", "its report");
    assert!(dir.output("calibrate aim --budget 100 --check 0 --out .").contains("without help"));
    assert_eq!(dir.read("profile.1.toml"), "edited by hand");
    assert_eq!(dir.read("report.1.html"), "its report");
}

#[test]
fn a_log_in_pixels_asks_for_its_base_and_then_gives_factors() {
    let mut text = "player,latency_ms,width_px,hits\n".to_owned();
    for round in 0..72 {
        let latency_ms = f64::from(round % 3) * 50.0;
        let width = 40.0 * f64::from(1 + round / 3 % 3);
        let noise = 1.0 + f64::from(round * 7 % 5) / 100.0;
        // The base width is 40 pixels, and parity takes twice that at 100 ms.
        let hits = width / (1.0 + latency_ms / 100.0) * noise;
        text += &format!("p{},{latency_ms},{width},{hits}\n", round / 18);
    }
    let dir = WorkDir::new().with("log.csv", &text);
    let line = "calibrate --log log.csv --score-column hits --scale-column width_px";
    dir.assert_fails(line, &["--base 40"]);
    let result = dir.json(&format!("{line} --base 40 --attribute width"));
    let factor = number(&result["rows"][2]["scales"]["width"]);
    assert!((factor - 2.0).abs() < 0.05, "{result}");
}

#[test]
fn a_playtest_log_of_the_first_release_gives_its_curve() {
    let dir = WorkDir::new()
        .with("playtest.csv", include_str!("../released/playtest.csv"))
        .with("lagfair.toml", include_str!("../released/playtest.toml"));
    let result = dir.json("calibrate --log playtest.csv --profile lagfair.toml");
    assert_eq!(result["trials"], 90);
    // The score in these rounds is the size divided by 1 + ms / 100, with a little noise.
    let factor = number(&result["rows"][3]["scales"]["size"]);
    assert!((factor - 2.5).abs() < 0.1, "{result}");
}

#[test]
fn a_results_file_of_the_first_release_gives_its_curve() {
    let dir = WorkDir::new();
    let results = include_bytes!("../released/results.db");
    std::fs::write(dir.path().join("results.db"), results).unwrap();
    let result = dir.json("calibrate --log results.db");
    assert_eq!(result["trials"], 63);
    assert!(number(&result["rows"][2]["scales"]["hitbox"]) > 1.1, "{result}");
}
